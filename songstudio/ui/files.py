"""New, open, save and export. A file that fails to open or save leaves the song as it was."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QFileDialog, QLineEdit, QWidget

from songstudio import formats
from songstudio.editing.document import Document
from songstudio.editing.lyrics import read_ahead
from songstudio.editing.sheet import Sheet
from songstudio.formats.replacing import Risk, claim, fingerprint, risk
from songstudio.song import Song, SongError
from songstudio.ui import conflicts, dialogs
from songstudio.ui.background import Background
from songstudio.ui.export import ExportDialog
from songstudio.ui.file_task import FileTask, FileTasks
from songstudio.ui.preferences import Preferences
from songstudio.ui.recording.timing import timing_tweaks
from songstudio.ui.session import Notice, Session
from songstudio.ui.transport import Transport
from songstudio.ui.widgets import InlineEditor

PROJECT = ".song"
T = TypeVar("T")


class _Read(NamedTuple):
    opened: formats.Opened
    seen: str | None  # the fingerprint of a song's file
    sheet: Sheet


class Files(QObject):
    opened = Signal()  # a file's song has just become the session's

    def __init__(
        self, window: QWidget, session: Session, transport: Transport, preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._transport = window, session, transport
        self._preferences = preferences
        self._save_failed = False
        self._background = Background(self, hurried=True)
        self.tasks = FileTasks(self)
        self.tasks.cancelled.connect(session.hinted)

    @property
    def name(self) -> str:
        path = self._session.document.path or self._session.document.source
        return path.stem if path else self._session.song.title.strip() or "Untitled"

    def new(self, song: Song | None = None) -> bool:
        if not self.may_discard():
            return False
        self._session.open(Document(song or Song()))
        return True

    def choose_and_open(self) -> None:
        if path := self._choose_file("Open"):
            self.open(path)

    def open(self, path: Path, track: str | None = None) -> None:
        self._read(path, track, partial(self._show, path))

    def choose_tune(self, then: Callable[[Song], None]) -> None:
        """Read a file only for its melody."""

        def chosen(path: Path, opened: formats.Opened) -> None:
            self._session.hinted.emit("")
            self._report(path, opened, lambda track: read(path, track))
            then(opened.song)

        def read(path: Path, track: str | None) -> None:
            self._read(path, track, lambda read: chosen(path, read.opened))

        if path := self._choose_file("Choose a Tune"):
            read(path, None)

    def save(self) -> bool:
        self._commit_editors()
        path = self._session.document.path
        return self._save_to(path) if path else self.save_as()

    def save_as(self) -> bool:
        self._commit_editors()
        path = dialogs.choose_target(self._window, self._suggestion(PROJECT), "SongStudio song")
        return path is not None and self._save_to(path)

    def export(self) -> None:
        self._commit_editors()
        dialog = ExportDialog(self._window, self._session.song, self._preferences)
        if not dialogs.run(dialog):
            return
        kind, write = dialog.format, dialog.writer
        song, mix = self._session.song, self._transport.mix
        path = dialogs.choose_target(self._window, self._suggestion(kind.extensions[0]), kind.name)
        if path is None:
            return
        source = self._session.document.source
        if risk(path, inputs=[source] if source else [], named=True) is Risk.INPUT:
            refusal = f"{path.name} is the file that this song came from. Choose another name."
            self._session.tell(refusal, "Export…", self.export)
            return

        def exported(notices: tuple[str, ...]) -> None:
            self._preferences.set("folder", str(path.parent))
            self._session.hinted.emit(f"Exported {path.name}.")
            if notices:
                self._session.tell("\n".join([f"Exported {path.name}.", *notices]))

        self._run(
            f"Exporting {path.name}", lambda task: write(song, mix, path, task.report), exported
        )

    def may_discard(self) -> bool:
        """Asks about a song that is nowhere else: it is changed, or its file has gone."""
        self._commit_editors()
        document = self._session.document
        if document.modified:
            answer = dialogs.ask_to_save(self._window, self.name)
        elif document.path and not fingerprint(document.path):
            answer = conflicts.ask_about_missing_file(self._window, document.path)
        else:
            return True
        return answer == dialogs.Button.Discard or (answer == dialogs.Button.Save and self.save())

    def close(self) -> None:
        self._background.close()

    def _commit_editors(self) -> None:
        """What is being typed in a box counts, as if the writer had left the box."""
        for editor in self._window.findChildren(InlineEditor):
            editor.finish()
        focus = self._window.focusWidget()
        if isinstance(focus, QLineEdit | QAbstractSpinBox | QComboBox):
            focus.clearFocus()
            focus.setFocus()

    def _read(self, path: Path, track: str | None, then: Callable[[_Read], None]) -> None:
        def read() -> _Read:
            # Taken first, so that a change during the reading counts as a change after it.
            seen = fingerprint(path) if path.suffix.lower() == PROJECT else None
            opened = formats.read(path, track)
            return _Read(opened, seen, read_ahead(opened.song))

        self._run(f"Opening {path.name}", lambda _: read(), then)

    def _run(self, caption: str, work: Callable[[FileTask], T], then: Callable[[T], None]) -> None:
        """Do slow work in the background. Once it is cancelled, nothing more comes of it."""
        task = self.tasks.begin(caption)

        def attempt() -> T | SongError:
            try:
                return work(task)
            except SongError as error:
                return error

        def finish(result: T | SongError) -> None:
            self.tasks.end(task)
            if not task.cancelled:
                self._session.tell(str(result)) if isinstance(result, SongError) else then(result)

        self._background.run(attempt, finish)

    def _show(self, path: Path, read: _Read) -> None:
        opened, seen, sheet = read
        document, song = self._session.document, opened.song
        self._session.hinted.emit("")
        if not self.may_discard():
            return
        if path.suffix.lower() != PROJECT:
            # Save never writes to an imported file, which holds things that a song does not.
            self._session.open(Document(song, source=path), sheet)
        elif fingerprint(path) in (seen, None):
            self._session.open(Document(song, path, seen=seen), sheet)
        else:  # it has been saved since it was read, perhaps by the question just asked
            self._session.open(Document(document.song))
            self.open(path)
            return
        self.opened.emit()
        self._remember(path)
        if song.notes and not any(line.words for line in song.lines):
            self._session.hinted.emit("Press Write for words to this tune, or type your own.")
        self._report(path, opened, lambda track: self.open(path, track))

    def _report(self, path: Path, opened: formats.Opened, reopen: Callable[[str], None]) -> None:
        def choose_track() -> None:
            if track := dialogs.choose_track(self._window, opened.tracks, opened.track):
                reopen(track)

        tweaks = timing_tweaks(self._session) if opened.timing_guessed else ()
        if len(opened.tracks) > 1:
            if not any(str(opened.track) in notice for notice in opened.notices):
                picked = f"The melody is from the track “{opened.track}” of {path.name}."
                opened = replace(opened, notices=(picked, *opened.notices))
            self._session.tell("\n".join(opened.notices), "Choose track…", choose_track, tweaks)
        elif opened.notices:
            self._session.tell("\n".join(opened.notices), tweaks=tweaks)

    def _save_to(self, path: Path) -> bool:
        """The file dialog has asked about replacing any file but the song's own."""
        document = self._session.document
        if path == document.path and risk(path, seen=document.seen):
            answer = conflicts.ask_about_newer_file(self._window, path)
            if answer == conflicts.KEEP_BOTH:
                other = dialogs.choose_target(self._window, _unused(path), "SongStudio song")
                return other is not None and self._save_to(other)
            if answer != conflicts.REPLACE:
                return False
        try:
            formats.write(self._session.song, path)
        except SongError as error:
            self._session.tell(str(error), "Save as…", self.save_as)
            self._save_failed = True
            return False
        claim(path)
        document.mark_saved(path, fingerprint(path))
        self._remember(path)
        self._session.changed.emit()
        self._session.hinted.emit(f"Saved {path.name}.")
        if self._save_failed:  # or the notice would go on saying that the song is not saved
            self._save_failed = False
            self._session.noticed.emit(Notice(f"Saved {path.name}.", passing=True))
        return True

    def _remember(self, path: Path) -> None:
        if path == self._session.document.path:  # now, since a crash never closes the window
            self._preferences.set("last", str(path.absolute()))
        self._preferences.add_recent(path)
        self._preferences.set("folder", str(path.absolute().parent))

    def _choose_file(self, title: str) -> Path | None:
        patterns = " ".join(f"*{e}" for f in formats.FORMATS if f.reader for e in f.extensions)
        kinds = f"Songs, tunes and lyrics ({patterns});;All files (*)"
        name, _ = QFileDialog.getOpenFileName(self._window, title, str(self._folder), kinds)
        return Path(name) if name else None

    @property
    def _folder(self) -> Path:
        return Path(self._preferences.get("folder", str(Path.home())))

    def _suggestion(self, extension: str) -> Path:
        stem = re.sub(r'[\\/:*?"<>|\x00-\x1f]+', " ", self.name).strip(" .")[:60] or "Untitled"
        path = self._folder / (stem + extension)
        return path if path == self._session.document.path else _unused(path)


def _unused(path: Path) -> Path:
    """`path`, with a number added if that is needed to replace nothing."""
    numbered = (path.with_stem(f"{path.stem} {number}") for number in count(2))
    return next(each for each in numbered if not risk(each)) if risk(path) else path
