"""Playing, looping and the cursor. What plays is the song as it stands, or the take heard."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from songstudio.audio import Mix, Player
from songstudio.editing.lookup import Placed, last_tick, line_span, loop_span, note_at
from songstudio.song import Song, SongError, bar_start, meter_at
from songstudio.ui.session import Session

_FRAME_MS = 25
_VOICE_NEWS_MS = 200


class Transport(QObject):
    state_changed = Signal()  # playing, the loop or the mix
    moved = Signal()  # the playhead or the cursor
    sounding_changed = Signal()
    rehearsed = Signal(int)  # how many lines the voice has still to learn

    def __init__(self, session: Session, mix: Mix) -> None:
        super().__init__(session)
        self._session = session
        self.player = Player(mix)
        self.mix = mix
        self.cursor_tick = 0
        self.playhead_tick: int | None = None
        self.sounding: Placed | None = None
        self.followed = True  # whether the views scroll with the playhead
        self.auditioned: tuple[int, int] | None = None  # the ticks of the take being heard
        self.loop: tuple[int, int] | None = None
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._follow)
        self._voice_timer = QTimer(self, interval=_VOICE_NEWS_MS)
        self._voice_timer.timeout.connect(self._follow_voice)
        self._watch_voice()
        session.opened.connect(self._reset)
        session.changed.connect(self._update)
        session.proposal_changed.connect(self._update)

    @property
    def song(self) -> Song:
        return self._session.audible

    @property
    def playing(self) -> bool:
        return self.playhead_tick is not None

    def toggle(self) -> None:
        song = self._session.audible
        if self.playing:
            self.stop()
        elif not (song.notes or song.chords or song.parts):
            self._session.hinted.emit("There is nothing to play yet. Type a line and press Write.")
        elif self.loop:
            inside = self.loop[0] <= self.cursor_tick < self.loop[1]
            self.play(self.cursor_tick if inside else self.loop[0], loop=self.loop)
        else:
            tick = self.cursor_tick if self.cursor_tick < last_tick(song) else 0
            starting = (section for section in song.sections if section.start_tick == tick)
            pickups = (note.start_tick for section in starting for note in section.notes[:1])
            self.play(min([tick, *pickups]))

    def play(
        self,
        tick: int,
        until_tick: int | None = None,
        loop: tuple[int, int] | None = None,
        auditioned: tuple[int, int] | None = None,
    ) -> None:
        self.auditioned = auditioned
        try:
            self.player.play(self._session.audible, tick, loop, until_tick)
        except SongError as error:
            self._session.tell(str(error))
            return
        self._timer.start()
        self._show(tick)
        self.state_changed.emit()

    def audition(self, lines: frozenset[int], to_the_end: bool = False) -> None:
        """Play lines in context: from a bar before them to a bar after, or round the loop."""
        song = self._session.audible
        if not (span := line_span(song, lines)):
            return
        bar = meter_at(song.meters, span[0]).bar_ticks
        if self.loop and self.loop[0] <= span[0] < self.loop[1]:
            self.play(self.loop[0], loop=self.loop)
        else:
            start = span[0] if span[0] == song.notes[0].start_tick else max(0, span[0] - bar)
            until = None if to_the_end else span[1] + bar
            self.play(start, until, auditioned=None if to_the_end else span)

    def audition_span(self, span: tuple[int, int]) -> None:
        """Play some bars, or go on round the loop if they start inside it."""
        if self.loop and self.loop[0] <= span[0] < self.loop[1]:
            self.play(self.loop[0], loop=self.loop)
        else:
            self.play(*span, auditioned=span)

    def stop(self) -> None:
        self.auditioned = None
        self.player.stop()
        self._timer.stop()
        self._show(None)
        self.state_changed.emit()

    def place_cursor(self, tick: int, seek: bool = True) -> None:
        self.cursor_tick = max(0, tick)
        if seek and self.playing:
            self.stop()
            self.toggle()
        self.moved.emit()

    def loop_selection(self, on: bool) -> None:
        """Loop the bars of the selected notes, or else of the selected lines or the song."""
        song, selection = self._session.song, self._session.selection
        span = line_span(song, selection.lines) or line_span(song, range(len(song.lines)))
        if len(selection.ticks) > 1 and (last := note_at(song, max(selection.ticks))):
            span = min(selection.ticks), last.note.end_tick
        if on and selection.section is not None:
            span = loop_span(song, selection.section)
        elif on and span:
            last_bar = bar_start(song.meters, span[1] - 1)
            span = (
                bar_start(song.meters, span[0]),
                last_bar + meter_at(song.meters, last_bar).bar_ticks,
            )
        self.set_loop(span if on else None)

    def set_loop(self, loop: tuple[int, int] | None) -> None:
        self.loop = loop
        self.player.set_loop(loop)
        self.state_changed.emit()

    def change_mix(self, **changes: Any) -> None:
        mix = replace(self.mix, **changes)
        try:
            self.player.set_mix(mix)
            self.mix = mix
        except SongError as error:
            self._session.tell(str(error))
        self._watch_voice()
        self.state_changed.emit()

    def close(self) -> None:
        self._voice_timer.stop()
        self._timer.stop()
        self.player.close()

    def _reset(self) -> None:
        song = self._session.song
        first = song.notes[:1] + song.chords[:1]  # an imported tune may follow many silent bars
        self.cursor_tick = bar_start(
            song.meters, min((each.start_tick for each in first), default=0)
        )
        self.set_loop(None)
        self.stop()

    def _update(self) -> None:
        self.player.update(self._session.audible)

    def _follow(self) -> None:
        if self.player.playing:
            self._show(self.player.position_tick)
            return
        if error := self.player.error:
            self._session.tell(error)
        self.stop()

    def _watch_voice(self) -> None:
        self._voice_timer.start() if self.mix.sing else self._voice_timer.stop()

    def _follow_voice(self) -> None:
        news = self.player.singing
        self.rehearsed.emit(news.phrases_waiting if news else 0)
        if news and news.error:
            self._session.tell(news.error)
            self.change_mix(sing=False, voice=None)

    def _show(self, tick: int | None) -> None:
        self.playhead_tick = tick
        sounding = None if tick is None else note_at(self._session.audible, tick)
        if sounding != self.sounding:
            self.sounding = sounding
            self.sounding_changed.emit()
        self.moved.emit()
