"""A take's chords while it is written. Most are planned; a chord sheet's follow the words."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from songstudio.engine.plan.timeline import Slot
from songstudio.engine.prosody import EIGHTH
from songstudio.model.chords import ChordStep, chord_id
from songstudio.model.codec import Conditions
from songstudio.model.grid import Grid, MeterKind
from songstudio.song import MAX_TICK, Chord, Key, Line, Note, parse_chord


def _tick(chord: Chord) -> int:
    return chord.start_tick


class ChordTrack:
    def __init__(self, chords: Sequence[Chord]) -> None:
        self.chords = list(chords)

    def steps(self, conditions: Conditions, grid: Grid) -> list[ChordStep]:
        return conditions.chord_steps(self.finished(), grid)

    def over_syllables(self, line: Line, grid: Grid, semitones: int) -> list[int]:
        """For `Brief.syllable_chords`, if chords are written over the line's words."""
        if not any(syllable.chord for syllable in line.syllables):
            return []
        sounding = self._at(grid.downbeat_tick)
        harmony = sounding.harmony if sounding else None
        ids = []
        for syllable in line.syllables:
            harmony = parse_chord(syllable.chord) if syllable.chord else harmony
            ids.append(chord_id(harmony, semitones))
        return ids

    def place_from_words(self, line: Line, slot: Slot) -> None:
        """Start each chord with its syllable, or on the beat that the syllable anticipates."""
        grid, chords = slot.grid, []
        beat_ticks = grid.beat_steps * grid.step_ticks
        for syllable in line.syllables:
            if syllable.chord and syllable.link:
                note = line.notes[syllable.link.first_note]
                early = (grid.origin_tick - note.start_tick) % beat_ticks
                anticipates = early < note.length_ticks and early <= EIGHTH * grid.step_ticks
                chords.append(Chord(note.start_tick + early * anticipates, syllable.chord, True))
        start_tick = min(
            chords[0].start_tick, max(grid.downbeat_tick, line.notes[0].start_tick) + 1
        )
        stop_tick = max(min(slot.end_tick, slot.limit_tick), chords[-1].start_tick + 1)
        self._put(start_tick, stop_tick, chords)

    def cadence(self, last: Note, slot: Slot, key: Key, ends_song: bool) -> None:
        """Puts the tonic chord under a section's last note if that needs it, or ends the song."""
        grid, home = slot.grid, _tonic_chord(0, key)
        stride = grid.bar_ticks // (1 if grid.meter_kind is MeterKind.THREE else 2)
        tick = last.start_tick + EIGHTH * grid.step_ticks
        tick = min(tick - (tick - grid.origin_tick) % stride, slot.end_tick - stride)
        sounding = self._at(tick)
        if not sounding or sounding.locked:
            return
        later = self.chords[bisect_right(self.chords, tick, key=_tick) :]
        if ends_song and not any(chord.locked for chord in later):
            if not _holds(home, last.pitch):  # it comes home once the singer has finished
                tick = last.end_tick + (grid.origin_tick - last.end_tick) % stride
            if not _can_end(sounding, key):
                self._come_home(tick, key)
            self._put(tick + 1, MAX_TICK, [])
        elif _holds(home, last.pitch) and not _holds(sounding, last.pitch):
            self._come_home(tick, key)

    def resolve(self, tick: int, key: Key) -> bool:
        """Adds the tonic chord after a progression that stops away from it, and says so."""
        sounding = self._at(tick - 1)
        if sounding and sounding.harmony and sounding.harmony.root == key.tonic:
            return False
        self._put(tick, MAX_TICK, [_tonic_chord(tick, key)])
        return True

    def finished(self) -> tuple[Chord, ...]:
        """The first chord also sounds from tick 0, under the pickup."""
        if self.chords and self.chords[0].start_tick > 0:
            return Chord(0, self.chords[0].symbol), *self.chords
        return tuple(self.chords)

    def _come_home(self, tick: int, key: Key) -> None:
        before, home = self._at(tick - 1), _tonic_chord(tick, key)
        there_already = before and not before.locked and before.symbol == home.symbol
        self._put(tick, tick + 1, [] if there_already else [home])

    def _at(self, tick: int) -> Chord | None:
        index = bisect_right(self.chords, tick, key=_tick)
        return self.chords[index - 1] if index else None

    def _put(self, start_tick: int, stop_tick: int, chords: Sequence[Chord]) -> None:
        """Replaces the chords that start in a span."""
        first, stop = (bisect_left(self.chords, t, key=_tick) for t in (start_tick, stop_tick))
        self.chords[first:stop] = chords


def _tonic_chord(tick: int, key: Key) -> Chord:
    return Chord(tick, key.tonic_name + "m" * key.minor)


def _holds(chord: Chord, pitch: int) -> bool:
    return bool(chord.harmony and pitch % 12 in chord.harmony.pitch_classes)


def _can_end(chord: Chord, key: Key) -> bool:
    """The tonic chord will do with a sixth or a major seventh, but not as C7 or Csus4."""
    harmony, home = chord.harmony, _tonic_chord(0, key).harmony
    assert home
    return bool(
        harmony
        and harmony.bass == harmony.root == key.tonic
        and home.pitch_classes <= harmony.pitch_classes <= key.scale
    )
