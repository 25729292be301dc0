"""Plans what each line does: which line it takes after, where it starts, its height and its end."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace

import numpy as np

from songstudio.analysis import wording
from songstudio.analysis.repeats import Wording, reworded
from songstudio.engine.plan import cues
from songstudio.engine.plan.cues import ECHOES, HEIGHTS, STARTS, Stanza
from songstudio.engine.plan.form import Form
from songstudio.engine.plan.model import PlanModel, draw
from songstudio.engine.plan.timeline import Slot
from songstudio.engine.prosody import EIGHTH
from songstudio.engine.weights import WEIGHTS
from songstudio.model.chords import CHORD_TONES, tonic_chord
from songstudio.model.codec import frame_bars
from songstudio.model.grid import STEPS_PER_QUARTER
from songstudio.model.phrase import Echo, Phrase
from songstudio.song import Clock, Key, SectionKind, Song, Style

_NEVER = -1e3
_HEIGHTS = np.array(HEIGHTS)
_LEADS_ON = (SectionKind.PRE_CHORUS, SectionKind.BRIDGE)
_IN_KEY = np.isin(range(12), list(Key().scale))


@dataclass(frozen=True)
class LinePlan:
    """`parent` is a line number. Pitches are as the network has them, in C major or A minor."""

    parent: int | None
    echo: Echo
    start: int  # a step of its grid
    height: int | None = None  # semitones above the song's centre
    goal: int | None = None  # the pitch class on which it closes its section
    refrain: bool = False  # it has its parent's words, and so its tune whatever the cost
    final: bool = False  # its tune ends the song


class LinePlanner:
    """`song` has its bars and chords. `phrases` has the lines that have notes, by number.

    `new_chords` are the sections whose chords will repeat wherever their lines do.
    """

    def __init__(
        self,
        song: Song,
        form: Form,
        slots: Mapping[int, Slot],
        phrases: Mapping[int, Phrase],
        new_chords: Set[int],
        model: PlanModel,
        rng: np.random.Generator,
    ) -> None:
        self.song, self.form, self.slots, self.phrases = song, form, slots, phrases
        self.new_chords, self.model, self.rng = new_chords, model, rng
        self.plans: dict[int, LinePlan] = {}
        self._heights: dict[int, float] = {}
        self._levels: dict[SectionKind, float] = {}
        self._first_sung: dict[Wording, int] = {}
        self._clock = Clock(song.tempos)

    def plan(self) -> dict[int, LinePlan]:
        form = self.form
        for index, numbers in enumerate(form.sung):
            if form.keeps_notes(index) and form.kinds[index] not in self._levels:
                kept = [self._height_of(n) for n in numbers if n not in form.targets]
                self._levels[form.kinds[index]] = float(np.mean(kept))
        for index, numbers in enumerate(form.sung[: form.written[-1] + 1]):
            if index in form.written:
                self._plan_section(index)
            for number in numbers:
                self._first_sung.setdefault(wording(self.song.lines[number]), number)
        self._end_at_home()
        return self.plans

    def _plan_section(self, index: int) -> None:
        form, stanza, numbers = self.form, self.form.stanza(index), self.form.sung[index]
        for number, following in zip(numbers, [*numbers[1:], None], strict=True):
            if slot := self.slots.get(number):
                grid, bars = slot.grid, slot.bars
            else:
                phrase = self.phrases[number]
                grid, bars = phrase.grid, frame_bars(phrase, self.phrases.get(following or -1))
            stanza.bars.append(bars)
            stanza.chords.append(cues.half_bar_chords(self.song, stanza.conditions, grid, bars))
        stanza.chords_follow = index in self.new_chords
        level = self._level(index, stanza)
        for i, number in enumerate(numbers):
            if number in form.targets:
                self.plans[number] = self._plan_line(stanza, numbers, i, level)
            else:
                stanza.parents.append(None)
                stanza.echoes.append(Echo.NEW)
                stanza.starts.append(cues.start_of(self.phrases[number]))
            stanza.rises.append(self._height_of(number) - level)
        if plan := self.plans.get(numbers[-1]):
            self.plans[numbers[-1]] = replace(plan, goal=self._goal(stanza))
        self._levels.setdefault(stanza.kind, level)

    def _plan_line(self, stanza: Stanza, numbers: list[int], i: int, level: float) -> LinePlan:
        number = numbers[i]
        parent, echo = self._repeated_line(number), Echo.SAME
        if parent is None or (number in self.form.renewed and parent not in self.form.targets):
            index, echo = self._echo(stanza, i, number in self.form.hook)
            parent = None if index is None else numbers[index]
        stanza.parents.append(numbers.index(parent) if parent in numbers[:i] else None)
        stanza.echoes.append(echo)
        stanza.starts.append(self._start(stanza, i, number, parent if echo >= Echo.CLOSE else None))
        height = None
        if parent is None or echo is Echo.RHYTHM:
            scores = self.model.logits("rise", stanza.rise_cues(i)) / WEIGHTS.rise_temperature
            scores += _NEVER * ((_HEIGHTS < 0) & (number in self.form.hook))
            height = round(level + HEIGHTS[draw(scores, self.rng)])
        self._heights[number] = self._height_of(parent) if height is None else height
        start = cues.start_step(stanza.starts[i], self.slots[number].grid)
        return LinePlan(parent, echo, start, height, refrain=self._is_refrain(number, parent))

    def _height_of(self, number: int | None) -> float:
        assert number is not None
        if number not in self._heights:
            conditions = self.form.conditions[self.form.section_of[number]]
            centre = conditions.centre_pitch + conditions.semitones
            self._heights[number] = float(self.phrases[number].pitch.mean()) - centre
        return self._heights[number]

    def _level(self, index: int, stanza: Stanza) -> float:
        """A section's height above the song's centre. The verse is lowest, and a chorus lifts."""
        form, numbers = self.form, self.form.sung[index]
        known = [n for n in numbers if n not in form.targets]
        known = known or [
            n for n in map(form.source_line, numbers) if n is not None and n not in numbers
        ]
        if known:
            return float(np.mean([self._height_of(number) for number in known]))
        if len(form.order) == len(numbers):
            return 0.0
        scores = (
            self.model.logits("level", stanza.level_cues(self._levels)) / WEIGHTS.level_temperature
        )
        verse, chorus = (self._levels.get(kind) for kind in (SectionKind.VERSE, SectionKind.CHORUS))
        lift = round(WEIGHTS.least_chorus_lift * (stanza.conditions.character.range or 12))
        if stanza.kind is SectionKind.CHORUS:
            scores += _NEVER * np.maximum(
                (lift // 2 if verse is None else verse + lift) - _HEIGHTS, 0
            )
        elif stanza.kind is SectionKind.VERSE:
            scores += _NEVER * np.maximum(_HEIGHTS - (0 if chorus is None else chorus - lift), 0)
        elif verse is not None:
            scores += _NEVER * np.maximum(verse - _HEIGHTS, 0)
        return HEIGHTS[draw(scores, self.rng)]

    def _repeated_line(self, number: int) -> int | None:
        """By the song's links, or else by having the words of a line in an earlier section."""
        form, line = self.form, self.song.lines[number]
        index, source = form.section_of[number], form.source_line(number)
        if form.refrain_line(number) is not None:
            return source
        first = self._first_sung.get(wording(line)) if line.words and not line.own else None
        if first is not None and self.song.lines[first].own:
            first = None
        if first is not None and source is not None and form.source_line(first) == source:
            return first  # which has already fitted these words to that tune
        leader = form.leader(index)
        if leader is not None and not line.own and len(form.sung[leader]) != len(form.sung[index]):
            return self._in_the_same_bars(number, leader)
        if source is not None or first is None:
            return source
        kinds = {form.kinds[form.section_of[n]] for n in (number, first)}
        in_chorus = form.kinds[index] is SectionKind.CHORUS
        return None if in_chorus and len(kinds) > 1 else first

    def _in_the_same_bars(self, number: int, leader: int) -> int | None:
        """The leader's line that starts where ours does, or that closes as ours closes."""
        song, form = self.song, self.form
        index, theirs = form.section_of[number], form.sung[leader]
        ours, span = song.span(song.sections[index]), song.span(song.sections[leader])
        if not ours or not span:
            return None
        tick = self.slots[number].grid.downbeat_tick
        offset = (tick - ours[0]) % (span[1] - span[0])
        for other in theirs:
            if place := self.slots.get(other) if other < number else None:
                start = place.grid.downbeat_tick
            elif other not in form.targets:
                start = self.phrases[other].grid.downbeat_tick
            else:
                continue
            if start - span[0] == offset:
                return other
        return None

    def _is_refrain(self, number: int, parent: int | None) -> bool:
        if parent is None or self.form.section_of[parent] == self.form.section_of[number]:
            return False
        related = self.form.section_of[parent] in self.form.kin(self.form.section_of[number])
        ours, theirs = (wording(self.song.lines[n]) for n in (number, parent))
        return related and (not ours or reworded(ours, theirs))

    def _echo(self, stanza: Stanza, i: int, hook: bool) -> tuple[int | None, Echo]:
        """The index of the line to take after, and how.

        Words that were just sung take after themselves, and so do parallel ones. A hook borrows
        no more than a rhythm.
        """
        if not i:
            return None, Echo.NEW
        scores = self.model.logits("echo", stanza.echo_cues(i))
        by_style = {Style.HYMN: 0, Style.STANDARD: WEIGHTS.standard_echo_rewards}
        scores += np.array(by_style.get(stanza.style, WEIGHTS.echo_rewards))
        same, parallel = stanza.likenesses(i)
        bound = same if same.any() else parallel
        if bound.any():
            scores[~bound] = _NEVER
        if hook and not same.any():
            scores[:, 1:] += _NEVER
        tunes = _tunes(stanza)
        worn = np.array([tunes.count(tunes[j]) - 1 for j in cues.earlier(i)]) * ~same
        scores[:, ECHOES.index(Echo.CLOSE) :] -= WEIGHTS.worn_tune_cost * worn[:, None] ** 2
        by_line = np.logaddexp.reduce(scores, axis=1)
        if not bound.any() and draw(np.array([np.logaddexp.reduce(by_line), 0]), self.rng):
            return None, Echo.NEW
        choice = draw(by_line / WEIGHTS.parent_temperature, self.rng)
        index, echo = cues.earlier(i)[choice], ECHOES[draw(scores[choice], self.rng)]
        # A singer's small changes make a repeat only close. On paper it is the same where it fits.
        fits = echo is Echo.CLOSE and stanza.sizes[index] == stanza.sizes[i]
        return index, Echo.SAME if fits else echo

    def _start(self, stanza: Stanza, i: int, number: int, followed: int | None) -> int:
        """One of STARTS that leaves the line before, and this one, time to be sung."""
        grid = self.slots[number].grid
        if followed is not None:
            if plan := self.plans.get(followed):
                return (plan.start - grid.bar_steps // 2) // EIGHTH
            return cues.start_of(self.phrases[followed])
        scores = self.model.logits("start", stanza.start_cues(i)) / WEIGHTS.start_temperature
        steps = np.array([cues.start_step(start, grid) for start in STARTS])
        ticks = grid.origin_tick + grid.step_ticks * steps
        scores += _NEVER * (steps >= grid.bar_steps * 3 // 2)
        short = np.maximum(ticks + self._sung_ticks(number) - self._latest_end(number), 0)
        position = self.form.order.index(number)
        before = self.form.order[position - 1] if position else None
        if before in self.plans:
            start_tick = self.slots[before].grid.tick(self.plans[before].start)
            short += np.maximum(start_tick + self._sung_ticks(before) - ticks, 0)
        else:
            free_tick = 0 if before is None else self.song.lines[before].notes[-1].end_tick
            short += np.maximum(free_tick - ticks, 0)
        return draw(scores - WEIGHTS.crowding_cost * short / (EIGHTH * grid.step_ticks), self.rng)

    def _latest_end(self, number: int) -> int:
        """Where the next line starts if that is known. A new one in the section may start late."""
        slot, following = self.slots[number], self.slots.get(number + 1)
        if not following:
            return slot.limit_tick
        if (source := self.form.source_line(number + 1)) in self.plans:
            return following.grid.tick(self.plans[source].start)
        runs_on = self.form.section_of[number + 1] == self.form.section_of[number]
        return slot.limit_tick + slot.grid.bar_ticks // 4 * runs_on

    def _sung_ticks(self, number: int) -> int:
        """The time that a line and its breath take at the song's pace, or at the fastest."""
        size, grid = self.form.sizes[number], self.slots[number].grid
        seconds = size / WEIGHTS.most_syllables_a_second + WEIGHTS.breath_s
        tick, pace = grid.downbeat_tick, self.form.conditions[0].character.pace or np.inf
        steps = (size - 1) / pace * STEPS_PER_QUARTER + WEIGHTS.breath_bars * grid.bar_steps
        fastest = self._clock.tick(self._clock.seconds(tick) + seconds) - tick
        return round(max(fastest, steps * grid.step_ticks))

    def _goal(self, stanza: Stanza) -> int:
        """A note of the closing chords. A section that leads on does not end at home."""
        scores = self.model.logits("ending", stanza.ending_cues()) / WEIGHTS.ending_temperature
        minor, chords = stanza.conditions.key.minor, stanza.chords[-1]
        known = np.array([chord for chord in chords[len(chords) // 2 :][:2] if chord > 0])
        held = CHORD_TONES[tonic_chord(minor)]
        if len(known):
            held = (known[:, None] >> np.arange(12) & 1).any(0)
        scores += _NEVER * ~held + _NEVER / 4 * ~_IN_KEY
        scores[_tonic(minor)] += _NEVER / 2 * (stanza.kind in _LEADS_ON)
        return draw(scores, self.rng)

    def _end_at_home(self) -> None:
        """The last line ends on the tonic, and so do the closing lines whose tune it takes."""
        number: int | None = self.form.order[-1]
        while number in self.plans and (plan := self.plans[number]).goal is not None:
            minor = self.form.conditions[self.form.section_of[number]].key.minor
            refrain = plan.refrain and self.form.closes(plan.parent)
            self.plans[number] = replace(plan, goal=_tonic(minor), final=True, refrain=refrain)
            number = plan.parent if refrain else None


def _tunes(stanza: Stanza) -> list[int]:
    """For each line so far, the first that had its tune."""
    tunes: list[int] = []
    for i, (parent, echo) in enumerate(zip(stanza.parents, stanza.echoes, strict=True)):
        tunes.append(i if parent is None or echo < Echo.CLOSE else tunes[parent])
    return tunes


def _tonic(minor: bool) -> int:
    return tonic_chord(minor) % 12
