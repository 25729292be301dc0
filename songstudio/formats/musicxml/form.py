"""The order in which a score is sung: its repeats, endings, jumps and verses."""

from collections import Counter
from collections.abc import Iterator, Sequence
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
    visits: list[Visit] = []
    turn = 0
    while not visits or any(turns[number] < verse_counts[number] for number in turns):
        for number in _once_through(measures, repeats):
            if not measures[number].endings:  # an ending goes with the bars that led to it
                turn = turns[number]
                turns[number] += 1
            visits.append(Visit(number, turn))
            require_length(bar_count=len(visits))
        if not turns:
            break
    return visits


def _repeats(measures: Sequence[Measure], verse_counts: Sequence[int]) -> list[_Repeat]:
    """The repeated passage that each bar is in. Its endings are part of it."""
    jumps_back = any(m.jumps & {"dacapo", "dalsegno"} for m in measures)
    repeats: list[_Repeat] = []
    closed, verses = True, 0
    for number, measure in enumerate(measures):
        if not repeats or measure.starts_repeat or (closed and not measure.endings):
            repeat, verses = _Repeat(number), 0
        verses = max(verses, 0 if jumps_back else verse_counts[number])
        ending = max(measure.endings, default=0)
        if measure.times is not None:
            repeat.times = max(repeat.times, measure.times or max(2, verses), ending + 1)
        if ending:
            repeat.last_ending = max(repeat.last_ending, ending + (measure.times is not None))
        closed = measure.times is not None or bool(ending)
        repeats.append(repeat)
    for repeat in repeats:
        require_length(bar_count=repeat.times)
    return repeats


def _once_through(measures: Sequence[Measure], repeats: Sequence[_Repeat]) -> Iterator[int]:
    marks = {jump: n for n, m in reversed(list(enumerate(measures))) for jump in m.jumps}
    coda = max((n for n, m in enumerate(measures) if "coda" in m.jumps), default=0)
    number, turn, jumped = 0, 1, False
    while number < len(measures):
        measure, repeat = measures[number], repeats[number]
        # After D.C. or D.S., repeats are not taken.
        ending = repeat.ending(repeat.times if jumped else turn)
        following = number + 1
        if not measure.endings or ending in measure.endings or repeat.times == 1:
            yield number
            if measure.times is not None and not jumped and turn < repeat.times:
                following, turn = repeat.start, turn + 1
            elif jumped and "fine" in measure.jumps:
                return
            elif jumped and "tocoda" in measure.jumps:
                following = max(coda, following)
            elif not jumped and measure.jumps & {"dacapo", "dalsegno"}:
                following = marks.get("segno", 0) if "dalsegno" in measure.jumps else 0
                jumped = True
        if following < len(measures) and repeats[following] is not repeat:
            turn = 1
        number = following
