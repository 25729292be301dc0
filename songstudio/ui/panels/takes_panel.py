"""Asking for takes, the list of them, and the engine's finer controls."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QIntValidator
from PySide6.QtWidgets import QFormLayout, QLineEdit, QVBoxLayout, QWidget

from songstudio.editing.chords import capitalised
from songstudio.editing.lookup import section_ranges
from songstudio.engine.options import Keep, MelodyOptions
from songstudio.song import Note, Song
from songstudio.song.chords import parse_progression
from songstudio.ui.panels.take_card import TakeCard
from songstudio.ui.session import Session
from songstudio.ui.takes import TAKE_COUNT, TakeList
from songstudio.ui.widgets import Choice, counted, describe, label, row, slider

_SCOPES = ("Selected lines", "This section", "Whole song")
_KEEPS = {
    "Nothing": Keep.NOTHING,
    "The rhythm": Keep.RHYTHM,
    "The pitches": Keep.PITCHES,
    "My first notes": Keep.OPENING,
}
_EMPTY = "Put the cursor in a line and ask for takes. Nothing changes until you keep one."


class TakesPanel(QWidget):
    def __init__(self, session: Session, takes: TakeList) -> None:
        super().__init__()
        self._session, self._takes = session, takes
        self.scope = Choice("Takes for", "Which lines to write takes for", _SCOPES)
        self.keep = Choice("Keep", "What takes and Rewrite keep of the lines' notes", _KEEPS)
        self.adventure = slider("Adventure", "From safe to surprising", MelodyOptions().adventure)
        self.chords = QLineEdit(placeholderText="Auto, or C G Am F")
        describe(self.chords, "Chords", "Chords for the melody to follow, one a bar, repeated")
        self.seed = QLineEdit(placeholderText="Random", maxLength=9)
        self.seed.setValidator(QIntValidator(0, 10**9, self))
        describe(self.seed, "Seed", "The same seed and song give the same melody")
        self.caption = label(_EMPTY, "muted", wrap=True)
        self.current = TakeCard("Now", "Hear the lines as the song has them", None)
        self.current.clicked.connect(lambda: takes.hear(None))
        self.cards = []
        for index in range(TAKE_COUNT):
            tip = f"Hear this take in its place (Ctrl+{index + 1})"
            self.cards.append(TakeCard(f"Take {index + 1}", tip, partial(takes.keep, index)))
            self.cards[-1].clicked.connect(lambda _=False, index=index: takes.hear(index))
        form = QFormLayout()
        form.setSpacing(6)
        for control in (self.keep, self.adventure, self.chords, self.seed):
            form.addRow(label(control.accessibleName(), "muted"), control)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 10, 10, 10)
        for widget in (self.caption, self.current, *self.cards):
            layout.addWidget(widget)
        layout.addStretch()
        layout.addWidget(label("Melody", "heading"))
        layout.addLayout(form)
        takes.changed.connect(self._show_takes)
        session.opened.connect(self.chords.clear)  # they were for another song
        self._show_takes()

    def set_tools(self, ask_button: QWidget) -> None:
        self._layout.insertWidget(0, row(self.scope, ask_button))

    @property
    def lines(self) -> list[int]:
        """The lines that the scope stands for."""
        song, chosen = self._session.song, set(self._session.selection.lines)
        if self.scope.value == "Whole song":
            return list(range(len(song.lines)))
        if self.scope.value == "This section":
            return [
                n for lines in section_ranges(song) if chosen.intersection(lines) for n in lines
            ]
        return sorted(chosen)

    def refine(self, options: MelodyOptions) -> MelodyOptions:
        """Raises `SongError` for a chord that cannot be read."""
        digits = "".join(filter(str.isdecimal, self.seed.text()))
        return replace(
            options,
            chords=parse_progression(capitalised(self.chords.text())),
            adventure=self.adventure.value() / 100,
            seed=int(digits) if digits else None,
            keep=self.keep.value,
        )

    def _show_takes(self) -> None:
        takes, song = self._takes, self._session.song

        def notes(version: Song) -> tuple[Note, ...]:
            return tuple(note for n in takes.lines[:40] for note in version.lines[n].notes)

        if len(takes.lines) == 1:
            self.caption.setText(f"Takes for line {takes.lines[0] + 1}")
        else:
            self.caption.setText(
                f"Takes for {counted(len(takes.lines), 'line')}" if takes.lines else _EMPTY
            )
        self.current.setVisible(bool(notes(song)))
        self.current.show_take(notes(song), takes.heard is None, False)
        kept = takes.kept
        for index, card in enumerate(self.cards):
            card.setVisible(index < len(takes.songs))
            if index < len(takes.songs):
                card.show_take(notes(takes.songs[index]), index == takes.heard, index == kept)
