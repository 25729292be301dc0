"""Moving played notes onto values that can be written down.

Each bar is cut into cells of a quarter note (an eighth in meters such as 6/8), and each cell
takes the simplest even division that explains the notes in it.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from songstudio.song import TICKS_PER_QUARTER, Meter, Note

SIXTEENTH = TICKS_PER_QUARTER // 4
SHORTEST = TICKS_PER_QUARTER // 16
# Step in ticks: how unlikely it is, as a negative log. 160, 80 and 40 are triplets.
_STEPS = {120: 0.0, 160: 2.5, 60: 4.0, 80: 5.0, 40: 7.0, 30: 7.0}
_COLLISION_COST = 20.0


class Cell(NamedTuple):
    start_tick: int
    length_ticks: int


def nearest(tick: float, step_ticks: int) -> int:
    return int(tick / step_ticks + 0.5) * step_ticks


def writable_meters(meters: Iterable[Meter]) -> tuple[Meter, ...]:
    """The meters on whole 32nd notes, without those that only restate the one before."""
    by_tick = {0: Meter()} | {nearest(m.start_tick, 2 * SHORTEST): m for m in meters}
    kept: list[Meter] = []
    for tick, meter in sorted(by_tick.items()):
        same = kept and str(kept[-1]) == str(meter)
        if not same or (tick - kept[-1].start_tick) % meter.bar_ticks:
            kept.append(replace(meter, start_tick=tick))
    return tuple(kept)


class Grid:
    """The divisions that suit some notes. `meters` must come from `writable_meters`."""

    def __init__(self, notes: Sequence[Note], meters: Sequence[Meter]) -> None:
        self._notes = notes
        self._meters = meters
        self._meter_ticks = [meter.start_tick for meter in meters]
        starts: defaultdict[Cell, list[int]] = defaultdict(list)
        ends: defaultdict[Cell, list[int]] = defaultdict(list)
        for note in notes:
            for offsets, tick in ((starts, note.start_tick), (ends, note.end_tick)):
                cell = self.cell(tick)
                offsets[cell].append(tick - cell.start_tick)
        # How loosely it was played: a tight player's odd note is meant, a loose one's is not.
        errors = [min(_error(o, 120), _error(o, 160)) for cell in starts.values() for o in cell]
        spread_ticks = max(4.0, 1.5 * median(errors or [0]))
        self._steps = {
            cell: _best_step(cell, starts[cell], ends[cell], spread_ticks)
            for cell in starts.keys() | ends.keys()
        }

    def cell(self, tick: int) -> Cell:
        i = bisect_right(self._meter_ticks, tick) - 1
        meter = self._meters[i]
        bar_tick = tick - (tick - meter.start_tick) % meter.bar_ticks
        bar_end_tick = min([bar_tick + meter.bar_ticks, *self._meter_ticks[i + 1 : i + 2]])
        size = TICKS_PER_QUARTER if meter.denominator <= 4 else TICKS_PER_QUARTER // 2
        start_tick = tick - (tick - bar_tick) % size
        return Cell(start_tick, min(size, bar_end_tick - start_tick))

    def snapped(self) -> list[Note]:
        """Every note, in order: two that would land on one step take a step each."""
        starts: list[int] = []
        for note in self._notes:
            earliest = self._round(starts[-1], 1) if starts else 0
            starts.append(max(self._round(note.start_tick, 0.5), earliest))
        notes = []
        for i, (note, start) in enumerate(zip(self._notes, starts, strict=True)):
            # Players lift a key early far more often than late.
            end = max(self._round(note.end_tick, 0.7), self._round(start, 1))
            notes.append(Note(start, min([end, *starts[i + 1 : i + 2]]) - start, note.pitch))
        return notes

    def _round(self, tick: int, bias: float) -> int:
        """With a `bias` of 0.5 the nearest step, and with 1 the first one after the tick."""
        cell = self.cell(tick)
        step = self._steps.get(cell) or _steps_in(cell)[0]
        return cell.start_tick + int((tick - cell.start_tick) / step + bias) * step


def _error(offset_ticks: int, step_ticks: int) -> int:
    return abs(offset_ticks - nearest(offset_ticks, step_ticks))


def _steps_in(cell: Cell) -> list[int]:
    whole = cell.length_ticks in (TICKS_PER_QUARTER, TICKS_PER_QUARTER // 2)
    return [s for s in _STEPS if cell.length_ticks % s == 0 and (whole or s % SHORTEST == 0)]


def _best_step(cell: Cell, starts: list[int], ends: list[int], spread_ticks: float) -> int:
    steps = _steps_in(cell)
    for step in steps:
        if step >= 2 * SHORTEST and not any(offset % step for offset in starts + ends):
            return step

    def cost(step: int) -> float:
        collisions = len(starts) - len({nearest(offset, step) for offset in starts})
        misfit = sum((_error(offset, step) / spread_ticks) ** 2 / 2 for offset in starts)
        return _STEPS[step] + misfit + _COLLISION_COST * collisions

    return min(steps, key=cost)
