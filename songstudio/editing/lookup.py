"""Finding notes, syllables and bars in a song."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from songstudio.song import Line, Note, Song, bar_start, bars_later, downbeat


class Placed(NamedTuple):
    """A note, its line's number and its position in that line."""

    note: Note
    line: int
    position: int


def notes_between(song: Song, start_tick: float, end_tick: float) -> Iterator[Placed]:
    """The notes that sound at some time from `start_tick` up to `end_tick`."""
    for number, line in enumerate(song.lines):
        notes = line.notes
        if not notes or notes[-1].end_tick <= start_tick:
            continue
        if notes[0].start_tick >= end_tick:
            return
        first = bisect_right(notes, start_tick, key=lambda note: note.end_tick)
        stop = bisect_left(notes, end_tick, key=lambda note: note.start_tick)
        for position in range(first, stop):
            yield Placed(notes[position], number, position)


def lines_between(song: Song, start_tick: float, end_tick: float) -> Iterator[int]:
    """The lines whose phrases reach into this stretch."""
    for number, line in enumerate(song.lines):
        if line.notes and line.notes[-1].end_tick > start_tick:
            if line.notes[0].start_tick >= end_tick:
                return
            yield number


def note_at(song: Song, tick: float) -> Placed | None:
    return next(notes_between(song, int(tick), int(tick) + 1), None)


def notes_named(song: Song, ticks: Collection[int]) -> list[Placed]:
    if not ticks:
        return []
    nearby = notes_between(song, min(ticks), max(ticks) + 1)
    return [placed for placed in nearby if placed.note.start_tick in ticks]


def line_ticks(song: Song, lines: Iterable[int]) -> frozenset[int]:
    return frozenset(note.start_tick for number in lines for note in song.lines[number].notes)


def line_span(song: Song, lines: Iterable[int]) -> tuple[int, int] | None:
    """From the first note of these lines to the end of their last."""
    phrases = [notes for number in sorted(lines) if (notes := song.lines[number].notes)]
    return (phrases[0][0].start_tick, phrases[-1][-1].end_tick) if phrases else None


def last_tick(song: Song) -> int:
    """The end of the last bar in which anything happens."""
    span = next(filter(None, map(song.span, reversed(song.sections))), (0, 0))
    tick = max(song.end_tick - 1, span[1] - 1, last_backing_onset(song))
    return bars_later(song.meters, bar_start(song.meters, tick), 1) if tick >= 0 else 0


def last_backing_onset(song: Song) -> int:
    """Where the last chord or note of a part starts, or -1."""
    notes = (part.notes[-1].start_tick for part in song.parts if part.notes)
    return max([-1, *notes, *(chord.start_tick for chord in song.chords[-1:])])


def section_of(song: Song, number: int) -> int:
    """The index of the section that holds a line."""
    return bisect_right(song.section_lines, number, key=lambda lines: lines.stop)


def section_at(song: Song, tick: int) -> int | None:
    starts = ((section.start_tick, i) for i, section in enumerate(song.sections))
    return max((i for start, i in starts if start is not None and start <= tick), default=None)


def line_frames(song: Song) -> dict[int, tuple[int, int]]:
    """The bars that go with each line that has notes: a section's are shared among its lines."""
    frames: dict[int, tuple[int, int]] = {}
    for section, lines in zip(song.sections, song.section_lines, strict=True):
        numbers = [number for number in lines if song.lines[number].notes]
        if numbers and (span := song.span(section)):
            firsts = (downbeat(song.meters, song.lines[n].notes[0].start_tick) for n in numbers[1:])
            cuts = [span[0], *(max(span[0], min(tick, span[1])) for tick in firsts), span[1]]
            frames |= zip(numbers, pairwise(cuts), strict=True)
    return frames


def loop_span(song: Song, index: int) -> tuple[int, int] | None:
    """A section's bars, begun and ended early by its pickup unless that would lose a note."""
    span, notes = song.span(song.sections[index]), song.sections[index].notes
    early = span[0] - notes[0].start_tick if span and notes else 0
    if span and early > 0 and notes[-1].start_tick < span[1] - early:
        return span[0] - early, span[1] - early
    return span


def syllable_on(line: Line, position: int) -> int | None:
    """The first syllable that is sung on a line's note."""
    singing = (i for i, s in enumerate(line.syllables) if s.link and position in s.link.notes)
    return next(singing, None)


def syllable_labels(line: Line) -> list[str]:
    """Each syllable as a score prints it, with a hyphen where its word goes on."""
    return [
        syllable.text if i == len(word.syllables) - 1 else syllable.text.rstrip("-") + "-"
        for word in line.words
        for i, syllable in enumerate(word.syllables)
    ]


def note_labels(line: Line) -> list[str]:
    """For each note, the syllables that begin on it; "_" where one is held; else nothing."""
    labels = [""] * len(line.notes)
    for syllable, label in zip(line.syllables, syllable_labels(line), strict=True):
        if link := syllable.link:
            before = labels[link.first_note].strip("_")
            labels[link.first_note] = f"{before} {label}".strip()
            for position in link.notes[1:]:
                labels[position] = "_"
    return labels


def misfit(line: Line) -> int:
    """How many syllables lack a note or, if negative, notes a syllable. 0 unless it has both."""
    if not line.words or not line.notes:
        return 0
    links = [syllable.link for syllable in line.syllables]
    sung = {position for link in links if link for position in link.notes}
    return links.count(None) or len(sung) - len(line.notes)


def bar_number(song: Song, tick: int) -> int:
    """Counted from 1."""
    stops = [meter.start_tick for meter in song.meters[1:]] + [tick + 1]
    return sum(
        len(range(meter.start_tick, min(stop, tick + 1), meter.bar_ticks))
        for meter, stop in zip(song.meters, stops, strict=True)
    )
