"""The order in which a score is sung: its repeats, endings, jumps and verses."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from songstudio.formats.limits import require_length
from songstudio.formats.musicxml.measures import Measure, Voice, WrittenNote

_FEWEST_SHARED = 4  # fewer syllables in one verse only are extras, not a refrain


@dataclass(frozen=True, slots=True)
class Stretch:
    """Notes with the same rows of words under them: several in a verse, one in a refrain."""

    verses: tuple[str, ...]
    first: WrittenNote


class Visit(NamedTuple):
    """A bar as it is sung. `turn` counts the times through this music, from 0."""

    number: int
    turn: int


@dataclass(slots=True)
class _Repeat:
    start: int
    times: int = 1
    last_ending: int = 0
    verse_count: int = 0
    signed: bool = False  # it opens with a repeat sign

    def ending(self, turn: int) -> int:
        """Turns beyond those that the endings number take the last that leads back."""
        return self.last_ending if turn >= self.times else min(turn, self.last_ending - 1)


def verses_of(note: WrittenNote) -> frozenset[str]:
    return frozenset(verse for verse, lyric in note.lyrics.items() if lyric.findtext("text"))


def stretches(measures: Sequence[Measure], voice: Voice) -> dict[int, Stretch]:
    """The stretch of each note that has words, by the note's `id`."""
    worded = [note for m in measures for note in m.voices.get(voice, ()) if verses_of(note)]
    runs: list[tuple[bool, list[WrittenNote]]] = []
    for only, group in groupby(worded, key=lambda n: len(v := verses_of(n)) == 1 and v):
        notes = list(group)
        shared = bool(only) and len(notes) >= _FEWEST_SHARED
        if runs and not shared and not runs[-1][0]:
            runs[-1][1].extend(notes)
        else:
            runs.append((shared, notes))
    found: dict[int, Stretch] = {}
    for _, notes in runs:
        verses = sorted(set().union(*map(verses_of, notes)), key=lambda name: (len(name), name))
        if len(verses) > 1 and all(len(verses_of(note)) == 1 for note in notes):
            found |= {id(note): Stretch(tuple(verses_of(note)), note) for note in notes}
        else:
            found |= dict.fromkeys(map(id, notes), Stretch(tuple(verses), notes[0]))
    return found


def singing_order(measures: Sequence[Measure], verse_counts: Sequence[int]) -> list[Visit]:
    """Every repeat written out, and the whole again until each verse has been sung."""
    repeats = _repeats(measures, verse_counts)
    turns: Counter[int] = Counter()
    owed: set[int] = set()  # bars that have been sung, but not in every verse
    visits: list[Visit] = []
    turn = 0
    while not visits or owed:
        for number in _once_through(measures, repeats, owed):
            if not measures[number].endings:  # an ending goes with the bars that led to it
                turn = turns[number]
                turns[number] += 1
                (owed.add if turns[number] < verse_counts[number] else owed.discard)(number)
            visits.append(Visit(number, turn))
            require_length(bar_count=len(visits))
        if not turns:
            break
    return visits


def jumps_back(measures: Sequence[Measure]) -> range:
    """The bars that a D.C. or D.S. brings round again. A D.S. without its sign brings none."""
    segno = None
    for number, measure in enumerate(measures):
        if segno is None and "segno" in measure.jumps:
            segno = number
        if "dalsegno" in measure.jumps and segno is not None:
            return range(segno, number + 1)
        if "dacapo" in measure.jumps:
            return range(number + 1)
    return range(0)


def _repeats(
    measures: Sequence[Measure], verse_counts: Sequence[int]
) -> list[tuple[_Repeat, _Repeat]]:
    """For each bar, the innermost passage that it is in, and the one that its ending belongs to.

    They differ where a last ending opens the next repeat.
    """
    jumps = bool(jumps_back(measures))
    repeats = []
    outer: list[_Repeat] = []
    repeat = ended = _Repeat(0)
    closed, before = False, frozenset[int]()
    for number, measure in enumerate(measures):
        later_ending = measure.endings and (1 not in measure.endings or measure.endings == before)
        if closed and not (later_ending and ended is repeat):
            repeat = outer.pop() if outer else _Repeat(number)
        ended = ended if later_ending else repeat
        if measure.starts_repeat and repeat.start < number:
            outer += [repeat] * (repeat.signed and repeat.times == 1)
            repeat = _Repeat(number)
        repeat.signed |= measure.starts_repeat
        repeat.verse_count = max(repeat.verse_count, 0 if jumps else verse_counts[number])
        ending = max(measure.endings, default=0) if ended is repeat else 0
        if measure.times is not None:
            repeat.times = max(
                repeat.times, measure.times or max(2, repeat.verse_count), ending + 1
            )
            require_length(bar_count=repeat.times)
        if measure.endings:
            leads_back = measure.times is not None and ended is repeat
            ended.last_ending = max(ended.last_ending, max(measure.endings) + leads_back)
        closed, before = measure.times is not None or bool(ending), measure.endings
        repeats.append((repeat, ended))
    return repeats


def _once_through(
    measures: Sequence[Measure], repeats: Sequence[tuple[_Repeat, _Repeat]], owed: Collection[int]
) -> Iterator[int]:
    """The caller keeps `owed` up to date: a jump is taken again while its bars have verses left."""
    again = jumps_back(measures)
    codas = [number for number, measure in enumerate(measures) if "coda" in measure.jumps]
    coda = max([again.stop, *codas])
    exits = {number for number in again if "tocoda" in measures[number].jumps}
    exits = exits or {number - 1 for number in codas if number in again[1:]}
    turns: dict[int, int] = {}  # by the repeat's first bar
    stops_early = bool(exits) or any("fine" in measures[number].jumps for number in again)
    number, jumped, must_jump = 0, False, True
    while number < len(measures):
        measure, (repeat, ended) = measures[number], repeats[number]
        # Inside a D.C. or D.S., repeats are not taken.
        hurried = jumped and number in again
        ending = ended.ending(ended.times if hurried else turns.get(ended.start, 1))
        following = number + 1
        if not measure.endings or ending in measure.endings or ended.times == 1:
            yield number
            turn = turns.get(repeat.start, 1)
            marked = number in exits or number == again.stop - 1 or "fine" in measure.jumps
            verses_left = marked and any(bar in again for bar in owed)
            last_time = jumped and not verses_left
            if measure.times is not None and not hurried and turn < repeat.times:
                following = repeat.start
                turns = {start: turns[start] for start in turns if start < following}
                turns[following] = turn + 1
            elif last_time and "fine" in measure.jumps:
                return
            elif last_time and number in exits:
                following = coda
            elif number == again.stop - 1 and (must_jump or verses_left):
                following, jumped, must_jump = again.start, True, stops_early and verses_left
        number = following
