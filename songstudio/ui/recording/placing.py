"""Where a recorded tune goes, whether it was just performed or is in a file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject

from songstudio import formats
from songstudio.editing import recorded
from songstudio.editing.lookup import bar_number, bar_start
from songstudio.editing.notes import Edited
from songstudio.engine.phrases import split_phrases
from songstudio.song import Note, Song, meter_at
from songstudio.ui.recording import questions
from songstudio.ui.widgets import counted

if TYPE_CHECKING:
    from songstudio.ui.window import MainWindow


class Placing(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        window.recorder.recorded.connect(self.place)
        window.recorder.state_changed.connect(self._make_ready)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A take is not yet in the song, so closing would lose it without asking to save."""
        if event.type() != QEvent.Type.Close or not self._window.recorder.busy:
            return False
        self._window.recorder.stop()
        self._window.session.hinted.emit("The take is being kept first. Then close again.")
        event.ignore()
        return True

    def add_from_file(self) -> None:
        window = self._window
        if window.recorder.busy:
            window.session.hinted.emit("Finish this take first.")
            return
        folder = Path(window.preferences.get("folder", str(Path.home())))
        if answer := questions.choose_recording(window, folder, window.session.song):
            path, pulse = answer
            window.recorder.listen(lambda: formats.read(path, pulse=pulse), self._place_opened)

    def place(self, notes: Sequence[Note], remark: str = "", timing: Song | None = None) -> None:
        """A song without notes or chords takes the tempo and the meter of `timing`."""
        window, song = self._window, self._window.session.song
        replaceable = recorded.can_replace(song, notes)
        if not replaceable:
            remark += " A locked line was in the way."
        if not replaceable or (
            recorded.in_the_way(song, notes) and not questions.ask_to_replace(window, song, notes)
        ):
            notes = recorded.at_the_end(window.session.song, notes)

        def change(song: Song) -> Edited:
            if timing:
                song = replace(song, meters=timing.meters, tempos=timing.tempos)
            bar_ticks = meter_at(song.meters, notes[0].start_tick).bar_ticks
            return recorded.place(song, notes, split_phrases(notes, bar_ticks))

        if window.session.edit("Record", change):
            self._announce(notes, remark)

    def _make_ready(self) -> None:
        if self._window.recorder.recording:
            self._window.notice.hide()  # it may be about the last take
            self._window.roll.roll.setFocus()  # or Space would be typed into the lyrics

    def _place_opened(self, opened: formats.Opened) -> None:
        song, tune = self._window.session.song, opened.song
        timing = None if song.notes or song.chords else tune
        tick = 0 if timing else bar_start(song, self._window.transport.cursor_tick)
        notes = [replace(note, start_tick=note.start_tick + tick) for note in tune.notes]
        self.place(notes, " ".join(opened.notices), timing)

    def _announce(self, notes: Sequence[Note], remark: str) -> None:
        window, session = self._window, self._window.session
        song, tick = session.song, notes[0].start_tick
        window.transport.place_cursor(bar_start(song, tick), seek=False)
        session.reveal_wanted.emit()
        text = f"{remark} Recorded {counted(len(notes), 'note')} from bar {bar_number(song, tick)}."
        session.tell(text.strip(), "Write words", self._write_words)

    def _write_words(self) -> None:
        self._window.menus.actions["Write Words"].trigger()
