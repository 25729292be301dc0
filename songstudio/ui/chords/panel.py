"""A section's progression and takes of it, chords to try at the cursor, and their guitar shapes."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QSpinBox, QVBoxLayout, QWidget

from songstudio.audio import guitar_frets
from songstudio.editing.chords import chord_at, guessed_key, progression
from songstudio.editing.form import section_names
from songstudio.editing.lookup import bar_number
from songstudio.editing.palette import key_chords, voiced
from songstudio.editing.takes import Varies
from songstudio.engine.worker import messages as m
from songstudio.song import Key, parse_chord
from songstudio.song.chords import transposed
from songstudio.ui.chords.commands import ChordCommands
from songstudio.ui.chords.palette import CHIPS, Palette
from songstudio.ui.chords.shape import Shape
from songstudio.ui.engine_client import EngineClient
from songstudio.ui.panels.take_cards import TakeCards
from songstudio.ui.session import Session
from songstudio.ui.takes import TakeList
from songstudio.ui.transport import Transport
from songstudio.ui.widgets import button, column, configured, describe, label, row

_SETTLE_MS = 80


class ChordPanel(QWidget):
    def __init__(
        self,
        session: Session,
        transport: Transport,
        engine: EngineClient,
        takes: TakeList,
        commands: ChordCommands,
    ) -> None:
        super().__init__()
        self._session, self._transport, self._engine = session, transport, engine
        self._commands = commands
        self._symbol = ""  # the chord that was last heard, or else the one at the cursor
        self._tick = -1
        self._request_id: int | None = None
        self.heading = label(style="heading")
        self.progression = QLineEdit(placeholderText="C G Am F, or 1 5 6m 4")
        describe(self.progression, "Progression", "Type a loop and press Enter to fill the section")
        self.offers = TakeCards(session, takes, Varies.CHORDS, empty="")
        self._key_heading, self._likely_heading = label(style="muted"), label(style="muted")
        self.in_key, self.likely = Palette(), Palette()
        self.shape, self.shape_name = Shape(), label(style="heading")
        self.use = button("Use chord", "Put this chord at the cursor", self._use, "primary")
        self.capo = configured(
            QSpinBox(), maximum=11, specialValueText="None", keyboardTracking=False
        )
        describe(self.capo, "Capo", "The fret of the capo. Shapes and charts follow it")
        ask = button("Get chord takes", "Hear other progressions here", commands.ask_for_takes)
        about = column(self.shape_name, row(label("Capo", "muted"), self.capo), self.use)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 10, 10, 10)
        for widget in (self.heading, self.progression, ask, self.offers):
            layout.addWidget(widget)
        layout.addSpacing(6)
        for pair in ((self._key_heading, self.in_key), (self._likely_heading, self.likely)):
            layout.addWidget(column(*pair))
            layout.addSpacing(4)
        layout.addWidget(row(self.shape, about, spacing=12))
        layout.addStretch()
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._ask)
        self.progression.editingFinished.connect(self._fill)
        self.progression.returnPressed.connect(session.picked)  # so that Space then plays
        self.capo.valueChanged.connect(self._set_capo)
        for palette in (self.in_key, self.likely):
            palette.heard.connect(self._hear)
            palette.used.connect(commands.use)
        session.changed.connect(self._show_song)
        session.selection_changed.connect(self._follow_section)
        transport.moved.connect(self._follow_cursor)

    @property
    def _key(self) -> Key:
        song = self._session.song
        return song.key_at(self._commands.tick) or guessed_key(song) or Key()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_song()

    def _fill(self) -> None:
        if self.progression.isModified() and self.progression.text().strip():
            self.progression.setModified(False)
            if self._commands.fill(self.progression.text()):
                self._show_section()

    def _set_capo(self, fret: int) -> None:
        self._session.edit("Capo", lambda song: replace(song, capo=fret), self.capo)

    def _hear(self, symbol: str) -> None:
        if harmony := parse_chord(symbol):
            self._transport.player.preview_chord(voiced(harmony))
        self._show_chord(symbol)

    def _use(self) -> None:
        self._commands.use(self._symbol)

    def _follow_section(self) -> None:
        """The palette acts at the cursor, so that comes along to the section being worked on."""
        song, index = self._session.song, self._session.section
        span = None if index is None else song.span(song.sections[index])
        if self.isVisible() and span and not span[0] <= self._commands.tick < span[1]:
            self._transport.place_cursor(span[0], seek=False)
        self._show_section()

    def _follow_cursor(self) -> None:
        if self._commands.tick != self._tick:
            self._show_song()

    def _show_song(self) -> None:
        if not self.isVisible():
            return
        song, self._tick = self._session.song, self._commands.tick
        chord, bar = chord_at(song, self._tick), bar_number(song, self._tick)
        here = chord is not None and chord.start_tick == self._tick
        key = self._key
        self._key_heading.setText(f"In {key}")
        self._likely_heading.setText(
            f"In place of {chord.symbol}, bar {bar}"
            if chord and here
            else f"Likely next, bar {bar}"
        )
        self.use.setText(f"Use at bar {bar}")
        self.in_key.offer(key_chords(key), key)
        self.capo.blockSignals(True)
        self.capo.setValue(song.capo)
        self.capo.blockSignals(False)
        self._show_chord(chord.symbol if chord else "")
        self._show_section()
        self._engine.cancel(self._request_id)
        self._timer.start()

    def _show_section(self) -> None:
        song, index = self._session.song, self._commands.section()
        if self.isVisible() and not self.progression.isModified():
            bars = [] if index is None else progression(song, index)
            self.heading.setText("Chords" if index is None else section_names(song)[index])
            self.progression.setText((" | " if any(" " in bar for bar in bars) else " ").join(bars))
            self.progression.setCursorPosition(0)

    def _show_chord(self, symbol: str) -> None:
        self._symbol, capo = symbol, self._session.song.capo
        harmony = parse_chord(symbol) if symbol else None
        self.shape.show_frets(guitar_frets(harmony, capo) if harmony else ())
        key = self._key
        open_key = Key.on(key.tonic - capo, key.minor)
        held = f", as {transposed(symbol, -capo, open_key)}" if harmony and capo else ""
        self.shape_name.setText(symbol + held)
        self.use.setEnabled(harmony is not None)
        for palette in (self.in_key, self.likely):
            palette.mark(symbol)

    def _ask(self) -> None:
        def answered(symbols: list[str]) -> None:
            there = chord.symbol if chord and chord.start_tick == self._tick else None
            self.likely.offer([symbol for symbol in symbols if symbol != there], self._key)
            self.likely.mark(self._symbol)

        song = self._session.song
        chord = chord_at(song, self._tick)
        task = m.LikelyChords(
            song if song.key else replace(song, key=self._key), self._tick, CHIPS + 1
        )
        if self.isVisible():
            self._request_id = self._engine.ask(task, answered, lambda _: None)
