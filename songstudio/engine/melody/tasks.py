"""Turns a line's plan into its task, now that the lines before it are written."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from songstudio.engine.melody import notes
from songstudio.engine.melody.chord_track import ChordTrack
from songstudio.engine.melody.habits import Habits
from songstudio.engine.melody.ranker import alike
from songstudio.engine.melody.task import Given, LineTask
from songstudio.engine.options import Keep
from songstudio.engine.plan.song_plan import SongPlan
from songstudio.engine.prosody import EIGHTH, SIXTEENTH
from songstudio.engine.weights import WEIGHTS
from songstudio.model.codec import Conditions, describe, frame_bars
from songstudio.model.fields import UNKNOWN
from songstudio.model.grid import Grid
from songstudio.model.lyric import Lyric
from songstudio.model.melody import Brief
from songstudio.model.phrase import Echo, Phrase
from songstudio.song import Clock, Line

_MOST_STRETCH = 1.3  # past this ratio of syllables, one tune cannot be kept for two lines
_PARENTS_TRIED = 8  # for a line that stays
_RECENT = 12  # lines that show how well a song has kept to its character
_HEADROOM = 2.5  # semitones between a line's height and the ends of the range
_FOOTROOM = 2  # more at the singer's lowest note, where a line would mumble
_NARROWEST = 10  # semitones, which making room for a transposed repeat must leave


class LineTasks:
    """`lines`, `phrases`, `chords` and `heard` are the take's own, and change as it is written."""

    def __init__(
        self,
        plan: SongPlan,
        keep: Keep,
        lines: Sequence[Line],
        phrases: Mapping[int, Phrase],
        chords: ChordTrack,
        heard: Mapping[int, Sequence[Phrase]],
        rng: np.random.Generator,
    ) -> None:
        self.plan, self.form, self.keep, self.rng = plan, plan.form, keep, rng
        self.lines, self.phrases, self.chords, self.heard = lines, phrases, chords, heard
        self._clock = Clock(plan.song.tempos)
        self._position = {number: i for i, number in enumerate(plan.form.order)}
        self._repeats = defaultdict(list)
        for number, line_plan in plan.lines.items():
            if line_plan.echo is Echo.SAME:
                self._repeats[line_plan.parent].append(number)

    def task(self, number: int) -> LineTask:
        line, plan, grid = self.lines[number], self.plan.lines[number], self.plan.slots[number].grid
        after = self.neighbours(number)[1]
        given = notes.given_by(line, self.phrases[number], self.keep) if line.notes else Given()
        parent, echo, heard = self._echo(number)
        brief = self._brief(number, parent, echo)
        earliest, latest = self._bounds(number, given)
        step_s = self._clock.seconds(grid.tick(grid.bar_steps + 1)) - self._clock.seconds(
            grid.downbeat_tick
        )
        return LineTask(
            replace(brief, next_start=self._next_start(number, latest)),
            earliest,
            latest,
            self._pitches(number),
            self._reach(number),
            step_s,
            start=None if echo >= Echo.CLOSE else max(plan.start, earliest),
            given=given,
            habits=None if echo >= Echo.CLOSE else self._habits(number),
            chords_yield=plan.final and self.owns_chords(number),
            hook=number in self.form.hook,
            next_pitch=None
            if after is None or after in self.plan.slots
            else self.phrases[after].pitch[0],
            heard=heard,
        )

    def described(self, number: int) -> Brief:
        """The brief that would have asked for a line that stays."""
        phrase, position = self.phrases[number], self._position[number]
        earlier = self.form.order[max(0, position - _PARENTS_TRIED) : position]
        following = self.phrases.get(self.neighbours(number)[1] or -1)
        setting = self._setting(number, phrase.grid)
        setting["bars"] = frame_bars(phrase, following)
        brief = describe(self.lines[number], phrase, [self.phrases[n] for n in earlier], setting)
        return replace(brief, chords=self.chords.steps(self.conditions(number), phrase.grid))

    def conditions(self, number: int) -> Conditions:
        return self.form.conditions[self.form.section_of[number]]

    def neighbours(self, number: int) -> tuple[int | None, int | None]:
        order, position = self.form.order, self._position[number]
        return order[position - 1] if position else None, next(
            iter(order[position + 1 : position + 2]), None
        )

    def owns_chords(self, number: int) -> bool:
        """Whether the chords under a line were made for this take, so that it may mend them."""
        return self.form.section_of[number] in self.plan.harmonized

    def limit_tick(self, number: int) -> int:
        """A line may run past its bars while the next, in the same section, has yet to come in."""
        slot, after = self.plan.slots[number], self.neighbours(number)[1]
        if after is None or after not in self.plan.slots or self.plan.song.lines[after].notes:
            return slot.limit_tick
        next_slot = self.plan.slots[after]
        start_tick = next_slot.grid.tick(self.plan.lines[after].start)
        needed = SIXTEENTH * (self.form.sizes[after] + 1) * next_slot.grid.step_ticks
        runs_on = (
            self.plan.lines[number].goal is None and start_tick + needed <= next_slot.limit_tick
        )
        return max(slot.limit_tick, start_tick) if runs_on else slot.limit_tick

    def _brief(self, number: int, parent: Phrase | None, echo: Echo) -> Brief:
        line, slot, plan = self.lines[number], self.plan.slots[number], self.plan.lines[number]
        conditions, before = self.conditions(number), self.neighbours(number)[0]
        setting = self._setting(number, slot.grid) | {"bars": slot.bars, "echo": echo}
        if plan.height is not None and self.keep is Keep.NOTHING and echo <= Echo.RHYTHM:
            pitches, reach = (
                np.array(self._pitches(number)) - setting["centre"],
                self._reach(number),
            )
            lowest, highest = max(pitches[0] + _FOOTROOM, -reach), min(pitches[-1], reach)
            setting["register"] = round(
                min(max(plan.height, lowest + _HEADROOM), highest - _HEADROOM)
            )
        if plan.goal is not None:
            setting["goal"] = plan.goal
            repeats_a_close = (
                plan.parent is not None
                and plan.parent == self.form.sung[self.form.section_of[plan.parent]][-1]
            )
            if parent and echo >= Echo.CLOSE and repeats_a_close and not plan.final:
                setting["goal"] = int(parent.pitch[-1]) % 12
        over_syllables = self.chords.over_syllables(line, slot.grid, conditions.semitones)
        return Brief(
            slot.grid,
            Lyric.of(line) if line.words else Lyric.unknown(self.form.sizes[number]),
            setting,
            None if before is None else self.phrases[before],
            parent,
            () if over_syllables else self.chords.steps(conditions, slot.grid),
            over_syllables,
        )

    def _setting(self, number: int, grid: Grid) -> dict[str, int]:
        conditions = replace(self.conditions(number), character=self.plan.settings.told)
        return conditions.setting(grid) | self.form.role(number)

    def _habits(self, number: int) -> Habits:
        position = self._position[number]
        recent = self.form.order[max(0, position - _RECENT) : position]
        return Habits.of(self.conditions(number).character, [self.phrases[n] for n in recent])

    def _reach(self, number: int) -> float:
        return (self.conditions(number).character.range or 12) / 2 + WEIGHTS.reach_margin

    def _pitches(self, number: int) -> range:
        """The singer's range, less what a repeat in another key would take out of it."""
        sung, index = self.plan.settings.vocal_range, self.form.section_of[number]
        shifts = [self.form.conditions[other].semitones for other in self.form.kin(index)]
        shared = range(sung.lowest + max(shifts), sung.highest + min(shifts) + 1)
        own = self.form.conditions[index].semitones
        return (
            shared if len(shared) > _NARROWEST else range(sung.lowest + own, sung.highest + own + 1)
        )

    def _echo(self, number: int) -> tuple[Phrase | None, Echo, Sequence[Phrase]]:
        """The line's parent, how closely to follow it, and the takes to steer clear of."""
        line, plan = self.lines[number], self.plan.lines[number]
        heard, echo = self.heard.get(number, ()), plan.echo
        parent = None if plan.parent is None else self.phrases.get(plan.parent)
        edited = line.notes and line.words and not line.sung and self.keep is Keep.NOTHING
        if edited and not (plan.refrain and plan.parent in self.plan.slots):
            parent, echo = self.phrases[number], Echo.CLOSE  # it adapts its own tune
        elif plan.parent in self.plan.slots and echo > Echo.RHYTHM:
            heard = ()  # its parent is new in this take, so it is too
        if parent and echo > Echo.RHYTHM and any(alike(take, parent) for take in heard):
            echo = Echo(self.rng.choice([Echo.NEW, Echo.RHYTHM]))
        if parent and echo > Echo.VARIED:
            sizes = sorted([self.form.sizes[number], parent.syllable[-1] + 1])
            echo = echo if sizes[1] <= _MOST_STRETCH * sizes[0] + 1 else Echo.VARIED
        return (parent, echo, heard) if parent and echo is not Echo.NEW else (None, Echo.NEW, heard)

    def _bounds(self, number: int, given: Given) -> tuple[int, int]:
        """The steps between which the line's onsets must lie."""
        grid, before = self.plan.slots[number].grid, self.neighbours(number)[0]
        free_tick = 0
        if before is not None:
            last = self.lines[before].notes[-1]
            free_tick = last.end_tick
            if before in self.plan.slots:  # then its last note can still be cut short
                free_tick = min(last.start_tick + EIGHTH * grid.step_ticks, self.limit_tick(before))
        earliest = max(grid.bar_steps // 2, grid.step_from(free_tick))
        if given.onset:
            earliest = grid.step_from(self.lines[number].notes[-1].end_tick)
        limit = grid.step_from(self.limit_tick(number))
        # Wherever its tune comes back, it must end before the line that follows it there.
        starts = [self._start_after(each) for each in (number, *self._repeats[number])]
        comfortable = min([limit, *(start for start in starts if start is not None)]) - EIGHTH
        needed = earliest + SIXTEENTH * (max(self.form.sizes[number], len(given.advance)) - 1)
        return earliest, min(limit - 1, max(comfortable, needed))

    def _next_start(self, number: int, latest: int) -> int:
        start, slot = self._start_after(number), self.plan.slots[number]
        if start is None:
            return UNKNOWN if slot.bars > 4 else slot.grid.step(slot.end_tick) + 2 * EIGHTH
        return max(min(start, latest + slot.grid.bar_steps // 2), latest + 1)

    def _start_after(self, number: int) -> int | None:
        """The step of a line's own grid at which the next line comes in."""
        grid, after = self.plan.slots[number].grid, self.neighbours(number)[1]
        if after is None:
            return None
        if after not in self.plan.slots or (
            self.lines[after].notes and self.keep is not Keep.NOTHING
        ):
            return grid.step(self.lines[after].notes[0].start_tick)
        plan, start = self.plan.lines[after], self.plan.lines[after].start
        known = plan.parent is not None and (
            plan.parent not in self.plan.slots or plan.parent < number
        )
        if known and plan.echo >= Echo.CLOSE and (parent := self.phrases.get(plan.parent or 0)):
            start = int(parent.onset[0])
        return grid.step(self.plan.slots[after].grid.tick(start))
