"""What the writer can do to a section's chords, and to the chord at the cursor."""

from collections.abc import Callable
from dataclasses import replace

from songstudio.editing import chords, form
from songstudio.editing.takes import Varies, Wish
from songstudio.engine.worker import messages as m
from songstudio.song import Key, Song, bar_start, bars_later, meter_at
from songstudio.song.chords import parse_progression
from songstudio.ui.jobs import Jobs
from songstudio.ui.session import Session
from songstudio.ui.takes import TAKE_COUNT
from songstudio.ui.transport import Transport


class ChordCommands:
    def __init__(
        self,
        session: Session,
        jobs: Jobs,
        transport: Transport,
        section: Callable[[], int | None],
    ) -> None:
        """`section` gives the one being worked on."""
        self._session, self._jobs = session, jobs
        self._transport, self.section = transport, section

    @property
    def tick(self) -> int:
        """The beat at the cursor."""
        tick = self._transport.cursor_tick
        meter = meter_at(self._session.song.meters, tick)
        return tick - (tick - meter.start_tick) % meter.beat_ticks

    def fill(self, text: str) -> bool:
        """Repeat a typed progression through the section."""
        index = self.section() or 0

        def filled(song: Song) -> Song:
            song = chords.with_key_for(form.with_a_section(song), text)
            key = song.key_at(song.sections[index].start_tick or 0)
            return form.with_progression(song, index, parse_progression(text, key))

        return self._session.edit("Set Chords", filled)

    def use(self, symbol: str) -> None:
        """Put a chord at the cursor, and move that on to where the next would go.

        It settles a key that says Auto, or the palette would change with each chord taken from it.
        """
        tick = self.tick

        def with_chord(song: Song) -> Song:
            song = replace(song, key=song.key or chords.guessed_key(song) or Key())
            return chords.set_chord(song, tick, symbol)

        if self._session.edit("Set Chord", with_chord):
            song = self._session.song
            later = [chord.start_tick for chord in song.chords if chord.start_tick > tick]
            next_bar = bars_later(song.meters, bar_start(song.meters, tick), 1)
            self._transport.place_cursor(min([next_bar, *later[:1]]), seek=False)

    def ask_for_takes(self) -> None:
        session = self._session
        if not session.edit("Add Section", form.with_a_section):
            return
        song, index = session.song, self.section() or 0
        if not (span := song.span(song.sections[index])):
            session.refuse("This section has no bars yet.", *session.write_offer)
            return
        # Takes are offers, so they may differ even where the writer typed the chords.
        task = m.ChordTakes(chords.unlocked(song, span), index, TAKE_COUNT)
        self._jobs.offer("Choosing chords", task, Wish(song, Varies.CHORDS, section=index))
