"""Finds each section its bars, and each line to be written its place in them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from songstudio.analysis import fit_sections, place_instrumentals
from songstudio.analysis.placing import usual_bars
from songstudio.engine.options import Keep
from songstudio.engine.plan.bars import draw_bars, fewest_bars
from songstudio.engine.plan.form import Form
from songstudio.engine.plan.model import PlanModel
from songstudio.engine.prosody import SIXTEENTH
from songstudio.model.codec import frame_bars
from songstudio.model.grid import Grid, knows_meter
from songstudio.model.phrase import Phrase
from songstudio.song import Clock, Song, SongError, count_bars, downbeat, meter_at
from songstudio.song.moving import Move, insert_bars, rearranged, with_parts_looped


@dataclass(frozen=True)
class Slot:
    """A frame of whole bars of the grid. The line's notes must end by `limit_tick`."""

    grid: Grid
    bars: int
    limit_tick: int

    @property
    def end_tick(self) -> int:
        return self.grid.later(self.bars).downbeat_tick


class Timeline:
    """After laying out, `song` has its sections placed and `slots` has each target."""

    def __init__(self, form: Form, model: PlanModel, rng: np.random.Generator) -> None:
        self.form, self.model, self.rng = form, model, rng
        self.song = form.song
        self.slots: dict[int, Slot] = {}
        self._grids: dict[int, Grid] = {}
        self._bars: dict[int, int] = {}

    def lay_out_afresh(self) -> None:
        """Every sung section gets new bars. An instrumental keeps its own, with its chords."""
        song = without_notes(self.song, self.form.targets)
        meter = song.meters[0]
        sections, moves = [], []
        # Without an intro, one bar holds the pickup and gives the singer the key.
        tick = 0 if song.sections[0].instrumental else meter.bar_ticks
        for index, section in enumerate(song.sections):
            ticks = meter.bar_ticks * (usual_bars(section) if section.instrumental else 0)
            if numbers := self.form.sung[index]:
                ticks = self._place_run(index, numbers, tick, None) - tick
            if ticks and (span := song.span(section)):
                moves.append(Move(span[0], min(span[1], span[0] + ticks), tick - span[0]))
            start_tick = tick if ticks else None
            sections.append(replace(section, start_tick=start_tick, bars=ticks // meter.bar_ticks))
            tick += ticks
        locked = replace(song, chords=tuple(chord for chord in song.chords if chord.locked))
        moved = (
            rearranged(locked, moves, sections)
            if moves
            else replace(song, sections=tuple(sections))
        )
        # A chord that was carried past the end of its own section is not the writer's there.
        played = [range(*span) for s in sections if s.instrumental and (span := moved.span(s))]
        own = {
            m.by_ticks + c.start_tick
            for m in moves
            for c in locked.chords
            if m[0] <= c.start_tick < m[1]
        }
        chords = (
            c
            for c in moved.chords
            if c.start_tick in own and any(c.start_tick in x for x in played)
        )
        self.song = replace(moved, chords=tuple(chords), meters=song.meters, key=song.key)
        self._find_limits(Keep.NOTHING)

    def lay_out_in_place(self, keep: Keep) -> None:
        """Lines with notes stay. Where a line lacks room, all after it moves by whole bars."""
        for index in range(self.form.written[-1] + 1):
            section = self.song.sections[index]
            if section.instrumental and section.start_tick is None:
                self.song = place_instrumentals(self.song)
            if index in self.form.written:
                self._place_section(index, keep)
        self.song = place_instrumentals(self.song)
        self._find_limits(keep)

    def _place_section(self, index: int, keep: Keep) -> None:
        tick = self._start_of(index)
        for has_notes, run in groupby(
            self.form.sung[index], lambda n: bool(self.song.lines[n].notes)
        ):
            numbers = list(run)
            if has_notes:
                for number in numbers:
                    tick = self._keep_place(number, keep)
            else:
                tick = self._fill_gap(index, numbers, tick)
        section = self.song.sections[index]
        if self._next_tick(index, None) is None and section.start_tick is not None:
            self._set(
                index,
                bars=max(section.bars, count_bars(self.song.meters, section.start_tick, tick)),
            )

    def _start_of(self, index: int) -> int:
        song = self.song
        if (start := song.sections[index].start_tick) is not None:
            return start
        spans = (song.span(section) for section in reversed(song.sections[:index]))
        if span := next(filter(None, spans), None):
            return span[1]
        ticks = [song.meters[0].bar_ticks, self._next_tick(index, None)]
        ticks += [downbeat(song.meters, chord.start_tick) for chord in song.chords[:1]]
        return min(tick for tick in ticks if tick is not None)

    def _next_tick(self, index: int, after: int | None) -> int | None:
        """Where the section's next line with notes begins, or else the next placed section."""
        song = self.song
        later = () if after is None else song.lines[after + 1 : song.section_lines[index].stop]
        if notes := next((line.notes for line in later if line.notes), None):
            return downbeat(song.meters, notes[0].start_tick)
        starts = (section.start_tick for section in song.sections[index + 1 :])
        return next((tick for tick in starts if tick is not None), None)

    def _keep_place(self, number: int, keep: Keep) -> int:
        """Returns where the frame of a line that has notes ends."""
        form, line = self.form, self.song.lines[number]
        index, phrase = form.section_of[number], Phrase.of(line, self.song.meters, 0)
        grid, bars = phrase.grid, frame_bars(phrase, None)
        if number in form.targets and line.words and not line.sung:
            bars = max(bars, self._fewest(number, grid) + self._fewest(number, grid) % 2)
            if keep is Keep.OPENING:
                left = sum(not syllable.link for syllable in line.syllables)
                needed = grid.step_from(line.notes[-1].end_tick) + 2 * SIXTEENTH * (left + 1)
                bars = max(bars, 2 * -((grid.bar_steps - needed) // (2 * grid.bar_steps)))
        stop_tick, span = self._next_tick(index, number), self.song.span(self.song.sections[index])
        if stop_tick is None and span and number == form.sung[index][-1] and line.sung:
            stop_tick = span[1]
        if stop_tick is not None:
            room = max(0, round((stop_tick - grid.downbeat_tick) / grid.bar_ticks))
            following = form.sung[index][form.sung[index].index(number) + 1 :][:1]
            shared = any(not self.song.lines[n].notes for n in following)
            bars = room if room < bars or (room <= 2 * bars and not shared) else bars
        self._grids[number], self._bars[number] = grid, bars
        return grid.later(bars).downbeat_tick

    def _fill_gap(self, index: int, numbers: list[int], tick: int) -> int:
        """Places lines that have no notes, from `tick` on, and returns where they end."""
        song, section = self.song, self.song.sections[index]
        next_tick, span = self._next_tick(index, numbers[-1]), song.span(section)
        # Bars that are theirs already, as after Clear Melody or in an imported arrangement.
        own_tick = next_tick if next_tick is not None else span[1] if span else None
        end_tick = self._place_run(index, numbers, tick, own_tick if span else None)
        if next_tick is not None and end_tick > next_tick:
            count = count_bars(song.meters, next_tick, end_tick)
            self.song = insert_bars(song, next_tick, count, numbers[-1] + 1)
            like = index if span else song.source_of(section)
            if like is not None and like <= index and (played := song.span(song.sections[like])):
                opened = (
                    next_tick,
                    next_tick + count * meter_at(song.meters, next_tick - 1).bar_ticks,
                )
                self.song = with_parts_looped(self.song, played, opened)
        if numbers[0] == self.form.sung[index][0]:
            self._set(
                index,
                start_tick=tick,
                bars=max(section.bars, count_bars(song.meters, tick, end_tick)),
            )
        return end_tick

    def _place_run(self, index: int, numbers: list[int], tick: int, stop_tick: int | None) -> int:
        form, sung = self.form, self.form.sung[index]
        _require_known(self.song, tick)
        grid = Grid.around(self.song.meters, tick)
        whole = len(numbers) == len(sung)
        leader = form.leader(index) if whole else None
        like = [] if leader is None else self._bars_like(numbers, leader)
        fewest, least = [self._fewest(number, grid) for number in numbers], 0
        total = None if stop_tick is None else round((stop_tick - tick) / grid.bar_ticks)
        per_bar = meter_at(self.song.meters, tick).bar_ticks // grid.bar_ticks
        multiple = (per_bar * len(self.song.sections[index].progression) or 4) if whole else 2
        if whole and leader is None:  # it must also hold the words of its repeats
            for other in form.kin(index):
                theirs = [self._fewest(number, grid) for number in form.sung[other]]
                if len(theirs) == len(numbers):
                    fewest = [b if b == a + 1 else a for a, b in zip(fewest, theirs, strict=True)]
                least = max(least, sum(theirs) * form.could_fill(index, other))
        elif leader is not None and like and total is None and form.could_fill(index, leader):
            # It keeps its leader's bars or, with too many words for them, had best go round again.
            total, multiple = sum(like) if sum(fewest) <= sum(like) else None, sum(like)
        lines = range(sung.index(numbers[0]), sung.index(numbers[-1]) + 1)
        stanza = form.stanza(index)
        bars = draw_bars(self.model, stanza, lines, fewest, self.rng, total, like, multiple, least)
        for number, count in zip(numbers, bars, strict=True):
            self._grids[number], self._bars[number] = grid, count
            grid = grid.later(count)
        return grid.downbeat_tick

    def _bars_like(self, numbers: list[int], leader: int) -> list[int]:
        """The leader's bars. Where our lines mostly have its words, each has those of its line."""
        theirs = dict(zip(self.form.sung[leader], self._bars_of(leader), strict=False))
        sources = [self.form.refrain_line(number) for number in numbers]
        if len(theirs) == len(numbers) or 2 * sum(n in theirs for n in sources) <= len(numbers):
            return list(theirs.values())
        bars = [theirs.get(source, 2) if source is not None else 2 for source in sources]
        return [*bars[:-1], bars[-1] + sum(bars) % 2]

    def _bars_of(self, index: int) -> list[int]:
        """Of each line of a section, or nothing if that is not known."""
        song, numbers = self.song, self.form.sung[index]
        if all(number in self._bars for number in numbers):
            bars = [self._bars[number] for number in numbers]
        elif all(song.lines[n].notes for n in numbers) and (
            span := song.span(song.sections[index])
        ):
            grids = [Grid.around(song.meters, song.lines[n].notes[0].start_tick) for n in numbers]
            ticks = [*(grid.downbeat_tick for grid in grids), span[1]]
            bars = [round((b - a) / grids[0].bar_ticks) for a, b in pairwise(ticks)]
        else:
            bars = []
        return bars if min(bars, default=0) > 0 else []

    def _fewest(self, number: int, grid: Grid) -> int:
        clock, size = Clock(self.song.tempos), self.form.sizes[number]
        bar_s = clock.seconds(grid.later(1).downbeat_tick) - clock.seconds(grid.downbeat_tick)
        return max(fewest_bars(size, bar_s), -(-(size + 1) * SIXTEENTH // grid.bar_steps))

    def _find_limits(self, keep: Keep) -> None:
        """Each target may run up to the next line's notes, which move if it still cannot fit."""
        order, targets = self.form.order, self.form.targets
        free_tick = 0  # the line before is sure to have ended by here
        by_ticks = 0
        for number, following in zip(order, [*order[1:], None], strict=True):
            line = self.song.lines[number]
            if number not in targets:
                free_tick = line.notes[-1].end_tick
                continue
            grid, bars = self._grids[number], self._bars[number]
            grid = replace(grid, origin_tick=grid.origin_tick + by_ticks)
            _require_known(self.song, grid.downbeat_tick)
            needed_tick = self._needed_tick(number, grid, free_tick, keep)
            if following is not None and (notes := self.song.lines[following].notes):
                by_ticks += self._make_room(following, notes[0].start_tick, needed_tick)
                limit_tick = self.song.lines[following].notes[0].start_tick
            else:
                limit_tick = max(
                    grid.later(bars).downbeat_tick, line.notes[-1].end_tick if line.notes else 0
                )
                moved = self._make_room(number + 1, limit_tick, needed_tick)
                bars, limit_tick = bars + moved // grid.bar_ticks, limit_tick + moved
                by_ticks += moved
            self.slots[number] = Slot(grid, bars, limit_tick)
            free_tick = limit_tick

    def _needed_tick(self, number: int, grid: Grid, free_tick: int, keep: Keep) -> int:
        line, size = self.song.lines[number], self.form.sizes[number]
        start_tick, steps = max(free_tick, grid.tick(grid.bar_steps // 2)), (size + 1) * SIXTEENTH
        if line.notes and (line.sung or not line.words):  # it has shown that it fits, however fast
            steps = max(size, len(line.notes))
        elif line.notes and keep is Keep.OPENING:
            start_tick = line.notes[-1].end_tick
            steps -= SIXTEENTH * sum(bool(syllable.link) for syllable in line.syllables)
        return start_tick + steps * grid.step_ticks

    def _make_room(self, first_line: int, start_tick: int, needed_tick: int) -> int:
        """Moves a line, and all after it, from `start_tick` to past `needed_tick`. Says how far."""
        if needed_tick <= start_tick:
            return 0
        bar_line = downbeat(self.song.meters, start_tick)
        bar_ticks = meter_at(self.song.meters, bar_line - 1).bar_ticks
        count = -((start_tick - needed_tick) // bar_ticks)
        count += count % 2
        self.song = insert_bars(self.song, bar_line, count, first_line)
        return count * bar_ticks

    def _set(self, index: int, **changes: int) -> None:
        sections = list(self.song.sections)
        sections[index] = replace(sections[index], **changes)  # type: ignore[arg-type]
        self.song = fit_sections(replace(self.song, sections=tuple(sections)))


def without_notes(song: Song, numbers: Mapping[int, object] | list[int]) -> Song:
    lines = ((n, song.lines[n]) for n in numbers if song.lines[n].notes)
    return song.with_lines(
        {n: line.with_notes((), [None] * len(line.syllables)) for n, line in lines}
    )


def _require_known(song: Song, tick: int) -> None:
    if not knows_meter(meter := meter_at(song.meters, tick)):
        raise SongError(f"Melodies cannot be written in {meter}. Choose 4/4, 3/4 or 6/8.")
