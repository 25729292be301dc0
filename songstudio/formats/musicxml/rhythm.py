"""Notes and rests as written values: split at bar lines and beats, tied, in triplets and beams."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from songstudio.formats.grid import SHORTEST, Grid
from songstudio.song import TICKS_PER_QUARTER, Meter, Note

TYPES = {1920: "whole", 960: "half", 480: "quarter", 240: "eighth", 120: "16th", 60: "32nd"}
TYPES[SHORTEST] = "64th"
_VALUES = sorted([*TYPES, *(3 * ticks // 2 for ticks in TYPES if ticks > SHORTEST)], reverse=True)


@dataclass(slots=True)
class Value:
    """One notehead or rest. `note` is its index in the tune, and None for a rest."""

    start_tick: int
    length_ticks: int
    note: int | None
    triplet: range | None = None  # the ticks of its whole group
    beam: str | None = None

    @property
    def end_tick(self) -> int:
        return self.start_tick + self.length_ticks

    @property
    def written_ticks(self) -> int:
        return self.length_ticks * 3 // 2 if self.triplet else self.length_ticks

    @property
    def dotted(self) -> bool:
        return self.written_ticks not in TYPES

    @property
    def type(self) -> str:
        return TYPES[self.written_ticks * 2 // 3 if self.dotted else self.written_ticks]


class Speller:
    def __init__(self, notes: Sequence[Note], meters: Sequence[Meter]) -> None:
        self._grid = Grid(notes, meters)
        self.notes = self._grid.snapped()
        self._starts = [note.start_tick for note in self.notes]
        self._edges = sorted({*self._starts, *(note.end_tick for note in self.notes)})

    def bar(self, ticks: range, meter: Meter) -> list[Value]:
        """The values that fill a bar, or none if it is silent."""
        triplets = list(self._triplets(ticks))
        cuts = {ticks.start, ticks.stop, *self._edges_in(ticks)}
        cuts.update(edge for group in triplets for edge in (group.start, group.stop))
        values = []
        for start, stop in pairwise(sorted(cuts)):
            i = bisect_right(self._starts, start) - 1
            note = i if i >= 0 and start < self.notes[i].end_tick else None
            triplet = next((group for group in triplets if start in group), None)
            while start < stop:
                if triplet:
                    length = next(v for v in _VALUES if v <= (stop - start) * 3 // 2) * 2 // 3
                else:
                    length = _longest(start - ticks.start, stop - start, meter, note is None)
                values.append(Value(start, length, note, triplet))
                start += length
        _beam(values, ticks.start, meter)
        return values if any(value.note is not None for value in values) else []

    def _edges_in(self, ticks: range) -> list[int]:
        first = bisect_right(self._edges, ticks.start)
        return self._edges[first : bisect_left(self._edges, ticks.stop)]

    def _triplets(self, ticks: range) -> Iterator[range]:
        tick = ticks.start
        while tick < ticks.stop:
            span = range(tick, tick + self._grid.cell(tick).length_ticks)
            half_note = range(tick, tick + 2 * TICKS_PER_QUARTER)
            offsets = {edge - tick for edge in self._edges_in(half_note)}
            fits = half_note.stop <= ticks.stop and (tick - ticks.start) % len(half_note) == 0
            if fits and offsets and offsets <= {320, 640}:
                span = half_note
            middle = tick + len(span) // 2
            halved = len(span) == TICKS_PER_QUARTER and middle in self._edges_in(span)
            for group in (range(tick, middle), range(middle, span.stop)) if halved else (span,):
                if any((edge - tick) % SHORTEST for edge in self._edges_in(group)):
                    yield group
            tick = span.stop


def _longest(place: int, room: int, meter: Meter, is_rest: bool) -> int:
    """The longest value at a place in the bar that leaves the beats plain to see."""
    beat = meter.beat_ticks
    middle = meter.bar_ticks // 2 if meter.bar_ticks % (4 * beat) == 0 else 0

    def suits(value: int) -> bool:
        end = place + value
        if is_rest and not (meter.compound and value % beat == 0):
            in_beat = place % beat + value <= beat
            aligned = (place % beat if in_beat else place) % value == 0
            return value in TYPES and aligned and (in_beat or not meter.compound)
        if place % beat + value <= beat:
            return True
        if meter.compound:
            return place % beat == 0 and value % beat == 0
        if 0 < place < middle < end:
            return place % beat == 0 and end % beat == 0
        return (
            2 * place % beat == 0
            and 2 * end % beat == 0
            and (place % beat == 0 or value < 2 * beat)
        )

    return next((value for value in _VALUES if value <= room and suits(value)), SHORTEST)


def _beam(values: Sequence[Value], bar_tick: int, meter: Meter) -> None:
    group_ticks = (
        meter.bar_ticks if str(meter) == "3/8" else max(meter.beat_ticks, TICKS_PER_QUARTER)
    )

    def group(value: Value) -> tuple[int, range | None] | None:
        if value.note is None or value.written_ticks >= TICKS_PER_QUARTER:
            return None
        return (value.start_tick - bar_tick) // group_ticks, value.triplet

    for key, run in groupby(values, key=group):
        first, *others = run
        if key and others:
            for value in others:
                value.beam = "continue"
            first.beam, others[-1].beam = "begin", "end"
