"""The main window: its menus, and what it does on starting, on Escape, on a drop and on closing."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import (
    QAbstractButton,
)

from songstudio import formats
from songstudio.bundled import RESOURCES
from songstudio.song import Song
from songstudio.ui import commands, dialogs
from songstudio.ui.menus import Menus
from songstudio.ui.pages import PLAYLISTS, SONG, Pages
from songstudio.ui.parts import Parts
from songstudio.ui.song_commands import SongCommands
from songstudio.ui.theme import ART, THEMES, apply_palette, apply_style_sheet
from songstudio.ui.tools import add_tools
from songstudio.ui.widgets import configured, is_play_key
from songstudio.ui.workspace import Workspace

EXAMPLE = RESOURCES / "example.song"


class MainWindow(Parts):
    def __init__(self, folder: Path, device: str | None = None, model: Path | None = None) -> None:
        super().__init__(folder, device, model)
        configured(self, acceptDrops=True, windowIcon=QIcon(str(ART / "logo.svg")))
        self.menus = self._make_menus()
        add_tools(self, self.menus)
        self.workspace = Workspace(self, self.menus)
        self.pages = Pages(self, self.menus, self.workspace, self.playlists)
        self.addToolBar(self.song_bar)
        self.setCentralWidget(self.pages.stack)
        self.setStatusBar(self.status)
        self.resize(1440, 860)
        self.workspace.restore()
        apply_style_sheet()
        self.playlists.song_wanted.connect(self._write_song)
        self.pages.song_shown.connect(self._switch_page)
        self.session.changed.connect(self._show_title)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.files.new()

    def start(self, path: Path | None) -> None:
        """Open the first song: the one named, work that a crash left, the last, or the example."""
        if path:
            self.files.open(path)
            self.recovery_bar.offer()
        elif self.recovery.abandoned():
            self.recovery_bar.recover_newest()
        elif (last := Path(self.preferences.get("last", ""))).is_file():
            self.files.open(last)
        else:
            self.open_example()

    def open_example(self) -> None:
        song = formats.read(EXAMPLE).song
        if self.files.new(song):
            self.melody.borrowed_title = song.title
            self.session.hinted.emit(
                "This is an example. Replace its words with your own, and press Write."
            )

    def set_theme(self, name: str | None = None) -> None:
        """Without a name, apply the chosen theme again, as when the system's has changed."""
        if name:
            self.preferences.set("theme", name)
        apply_palette(self.preferences.get("theme", THEMES[0]))
        apply_style_sheet()
        self.menus.redraw_icons()

    def escape(self) -> None:
        """Back out of one thing, the most pressing first."""
        draggable = (
            self.form,
            self.roll.roll,
            self.roll.chords,
            self.roll.ruler,
            self.alignment.links,
        )
        if any(view.cancel_gesture() for view in draggable):
            return
        if self.recorder.busy:
            self.recorder.cancel()
        elif self.files.tasks.running:
            self.files.tasks.cancel()
        elif self.transport.playing and self.jobs.current and self.jobs.current.run:
            self.transport.stop()  # a draft that is half written is not thrown away for that
        elif self.jobs.current or self.session.proposal or self.transport.playing:
            self.jobs.cancel()
            self.session.propose(None)
            self.transport.stop()
        else:
            self.notice.hide()
            self.session.select_notes(())

    def about(self) -> None:
        from importlib.metadata import version  # not at launch, which it would slow

        text = "An offline partner for writing songs. Nothing that you write leaves this computer."
        dialogs.message(self, f"SongStudio {version('songstudio')}\n\n{text}")

    def fit_screen(self) -> None:
        """On a small screen the usual size, with a title bar, would run off the edge."""
        room = self.screen().availableSize()
        if self.width() >= room.width() or self.height() >= room.height():
            self.showMaximized()

    def event(self, event: QEvent) -> bool:
        # Space plays, except on a button reached with Tab, which has no other key.
        if is_play_key(event) and isinstance(self.focusWidget(), QAbstractButton):
            event.accept()
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self.pages.tabs.currentIndex() == PLAYLISTS:
            self.playlists.dropEvent(event)
        elif path := _dropped_file(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.files.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.playlists.may_discard() and self.files.may_discard()):
            event.ignore()
            return
        self.preferences.set(
            "last", str(path.absolute()) if (path := self.session.document.path) else ""
        )
        self.workspace.remember()
        self.preferences.save_mix(self.transport.mix)
        self.preferences.flush()
        self.close_parts()

    def _write_song(self, song: Song) -> None:
        if self.files.new(song):
            self.pages.show(SONG)
            self.menus.actions["write"].trigger()

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] – SongStudio")
        self.setWindowModified(self.session.document.modified)

    def _switch_page(self, to_song: bool) -> None:
        self.recorder.stop()
        self.transport.stop()
        self.song_bar.setVisible(to_song)
        self.status.setVisible(to_song)

    def _make_menus(self) -> Menus:
        session, roll, melody = self.session, self.roll, self.melody
        table = [
            commands.file_menu(self.files, self.preferences, self.open_example, self.close),
            commands.edit_menu(session, roll.commands, self.escape),
            commands.notes_menu(roll, self.band),
            commands.words_menu(
                self.word_commands, melody, self.lyrics, roll, self.alignment, self.files
            ),
            commands.song_menu(
                self.write.run,
                melody,
                self.takes,
                SongCommands(session),
                self.song_model,
                self.song_bar.fit_voice,
                self.ideas.save_version,
            ),
            commands.section_menu(self.sections, self.form, self.chord_commands),
            commands.play_menu(
                self.transport, roll, self.recorder, self.recording_bar, self.placing
            ),
            commands.view_menu(
                roll, self.preferences, self.set_theme, lambda: self.workspace.reset()
            ),
            commands.help_menu(self.about),
        ]
        menus = Menus(self, table, note_views=(roll.roll, self.alignment.links))
        self.form.menu_wanted.connect(lambda at: menus.menus["section"].popup(at))
        roll.roll.menu_wanted.connect(partial(menus.pop_up, commands.ROLL_MENU))
        self.lyrics.editor.menu_wanted.connect(partial(menus.pop_up, commands.LYRIC_MENU))
        for signal in (
            session.changed,
            self.takes.changed,
            self.transport.state_changed,
            self.recorder.state_changed,
        ):
            signal.connect(menus.refresh)
        return menus


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
