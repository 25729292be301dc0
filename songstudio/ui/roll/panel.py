"""The roll with its ruler, chord lane and scroll bars, kept on what matters."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollBar, QWidget

from songstudio.editing.lookup import last_tick, notes_between
from songstudio.song import Song
from songstudio.ui.roll.chord_lane import ChordLane
from songstudio.ui.roll.commands import NoteCommands
from songstudio.ui.roll.ruler import Ruler
from songstudio.ui.roll.syllable_lane import SyllableLane
from songstudio.ui.roll.view import RollView
from songstudio.ui.roll.viewport import GRIDS, KEYS_PX, USUAL_TICK_PX, Viewport
from songstudio.ui.session import Session
from songstudio.ui.transport import Transport
from songstudio.ui.widgets import BAR_HEIGHT, Choice, configured, label, row

_OPENING_NOTES = 16


class RollPanel(QWidget):
    def __init__(self, session: Session, transport: Transport) -> None:
        super().__init__()
        self._session, self._transport = session, transport
        self.view = view = Viewport(self)
        self.roll = RollView(session, transport, view)
        self.ruler = Ruler(session, transport, view)
        self.chords = ChordLane(session, transport, view)
        self.syllables = SyllableLane(session, transport, view)
        self.syllables.edit_wanted.connect(self.roll.edit_syllable)
        session.picked.connect(self.roll.setFocus)
        self.commands = NoteCommands(session, transport, view)
        self.grid = Choice("Snap", "The grid that notes snap to. Hold Alt to ignore it.", GRIDS)
        self.grid.show_value(view.grid_ticks)
        self.grid.currentIndexChanged.connect(self._set_grid)
        self._had_notes = self._drafting = self._playhead_in_sight = False
        self._last_shown = session.shown
        self._across = configured(
            QScrollBar(Qt.Orientation.Horizontal), accessibleName="Time", singleStep=40
        )
        self._down = configured(
            QScrollBar(Qt.Orientation.Vertical), accessibleName="Pitch", singleStep=17
        )
        self._layout = layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for number, widget in enumerate(
            (self.ruler, self.chords, self.roll, self.syllables, self._across), 1
        ):
            layout.addWidget(widget, number, 0)
        layout.addWidget(self._down, 3, 1)
        layout.setRowStretch(3, 1)
        self._across.valueChanged.connect(lambda px: view.scroll_to(px, view.top_px))
        self._down.valueChanged.connect(lambda px: view.scroll_to(view.left_px, px))
        view.changed.connect(self._set_scroll_bars)
        session.opened.connect(self._forget_song)
        session.changed.connect(self._show_song)
        session.proposal_changed.connect(self._show_song)
        session.reveal_wanted.connect(self._reveal)
        transport.moved.connect(self._follow)
        transport.state_changed.connect(self._start_following)

    def set_tools(self, left: list[QWidget], right: list[QWidget]) -> None:
        tools = row(*left, label("  Snap ", "muted"), self.grid, None, *right, margin=8, spacing=2)
        tools.setFixedHeight(BAR_HEIGHT)
        self._layout.addWidget(tools, 0, 0, 1, 2)

    def rewind(self) -> None:
        self._transport.place_cursor(0)
        self.view.scroll_to(0, self.view.top_px)

    def follow_cursor(self) -> None:
        """While recording, the cursor moves as a playhead would."""
        x = self.view.x(self._transport.cursor_tick) - KEYS_PX
        if not 0 <= x <= self.view.width_px - 24:
            self.view.scroll_by(x - 24, 0)

    def zoom_to_fit(self) -> None:
        chosen = self.commands.selected
        self.view.frame(chosen if len(chosen) > 1 else self._session.shown.notes, in_time=True)

    def frame_song(self) -> None:
        self.view.frame(self._session.shown.notes[:400], in_time=False)

    def _set_grid(self) -> None:
        self.view.grid_ticks = self.grid.value
        self.view.changed.emit()

    def _forget_song(self) -> None:
        self._had_notes, self._last_shown = False, self._session.shown
        self.view.tick_px = USUAL_TICK_PX
        self.frame_song()

    def _show_song(self) -> None:
        song = self._session.shown
        if song.end_tick and not self._had_notes and len(song.notes) > 1:
            self.frame_song()
        elif song.end_tick and self._drafting and not self._session.proposal:
            self.view.frame_pitches(song.notes[:400])  # the first draft had only its first line
        else:
            self._keep_tune_in_sight(self._last_shown, song)
        self._last_shown = song
        self._drafting = bool(self._session.proposal) and not self._session.song.end_tick
        self._had_notes = bool(song.end_tick)
        self._set_scroll_bars()

    def _keep_tune_in_sight(self, before: Song, song: Song) -> None:
        """The rows follow a tune that is transposed out of them."""
        view = self.view
        span, rows = (view.tick(0), view.tick(self.roll.width())), range(view.height_px)
        was, now = ([p.note.pitch for p in notes_between(each, *span)] for each in (before, song))
        seen, still = (sum(view.y(pitch) in rows for pitch in each) for each in (was, now))
        if len(now) == len(was) and still < 0.75 * seen:
            view.scroll_by(0, (view.y(max(now)) + view.y(min(now) - 1) - view.height_px) / 2)

    def _reveal(self) -> None:
        if (number := self._session.line) is not None:
            self.view.reveal(self._session.song.lines[number].notes)

    def _start_following(self) -> None:
        self._playhead_in_sight = True
        if heard := self._transport.auditioned:
            notes = tuple(p.note for p in notes_between(self._session.audible, *heard))
            self.view.reveal(notes[:_OPENING_NOTES])
        self._follow()

    def _follow(self) -> None:
        """Turn the page when the playhead leaves it, unless the writer has scrolled away."""
        view, tick = self.view, self._transport.playhead_tick
        typing = self.roll.editor.isVisible() or self.chords.editor.isVisible()
        if tick is None or not self._transport.followed or self.roll.gesture or typing:
            return
        if (heard := self._transport.auditioned) and not heard[0] <= tick < heard[1]:
            return  # the bars around a take are heard, but the view stays on the take
        x, song = view.x(tick) - KEYS_PX, self._session.audible
        if not 0 <= x <= view.width_px - 24 and (self._playhead_in_sight or heard):
            last_page = view.x(heard[1] if heard else last_tick(song)) - KEYS_PX - view.width_px
            view.scroll_by(x - 24 if x < 0 else max(0, min(x - 24, last_page + 32)), 0)
        self._playhead_in_sight = 0 <= view.x(tick) - KEYS_PX <= view.width_px
        if sounding := self._transport.sounding:
            y = view.y(sounding.note.pitch)
            if self._playhead_in_sight and not 0 <= y <= view.height_px - view.row_px:
                view.scroll_by(0, y - max(view.row_px, min(y, view.height_px - 2 * view.row_px)))

    def _set_scroll_bars(self) -> None:
        view = self.view
        if (tick := self._transport.playhead_tick) is not None:
            self._playhead_in_sight = 0 <= view.x(tick) - KEYS_PX <= view.width_px
        length_px = round(last_tick(self._session.audible) * view.tick_px)
        for bar, value, most, page in (
            (self._across, view.left_px, length_px, view.width_px),
            (self._down, view.top_px, 128 * view.row_px - view.height_px, view.height_px),
        ):
            bar.blockSignals(True)
            bar.setRange(0, max(most, value))
            bar.setPageStep(page)
            bar.setValue(value)
            bar.blockSignals(False)
