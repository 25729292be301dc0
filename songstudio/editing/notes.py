"""Edits to notes. A changed note trims the notes of its own line, and stops at other lines."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from songstudio.editing import arrange
from songstudio.editing.links import seat_leftovers
from songstudio.editing.lookup import (
    Placed,
    lines_between,
    misfit,
    note_at,
    notes_between,
    notes_named,
)
from songstudio.editing.phrase import Traced, overlaid, rebuilt, traced
from songstudio.song import MAX_TICK, TICKS_PER_QUARTER, Author, Line, Note, Song

SHORTEST_TICKS = TICKS_PER_QUARTER // 16


class Edited(NamedTuple):
    """A song, and the notes that an edit made or moved in it."""

    song: Song
    ticks: frozenset[int]


class Leeway(NamedTuple):
    """How far a group of notes can move before one of them meets a limit."""

    earliest: int
    latest: int
    lowest: int
    highest: int

    def clamp(self, by_ticks: int, semitones: int) -> tuple[int, int]:
        return (
            max(self.earliest, min(by_ticks, self.latest)),
            max(self.lowest, min(semitones, self.highest)),
        )


def leeway(song: Song, ticks: Collection[int]) -> Leeway:
    chosen = {
        number: notes
        for number in (lines_between(song, min(ticks), max(ticks) + 1) if ticks else ())
        if (notes := [note for note in song.lines[number].notes if note.start_tick in ticks])
    }
    if not chosen:
        return Leeway(0, 0, 0, 0)
    pitches = {note.pitch for notes in chosen.values() for note in notes}
    floors, ceilings = _rooms(song, min(chosen), max(chosen), frozenset(ticks))
    return Leeway(
        max(floors[number] - notes[0].start_tick for number, notes in chosen.items()),
        min(ceilings[number] - notes[-1].end_tick for number, notes in chosen.items()),
        -min(pitches),
        127 - max(pitches),
    )


def move(song: Song, ticks: Collection[int], by_ticks: int = 0, semitones: int = 0) -> Edited:
    """Move notes as a group, which stops whole at the first limit that any of them meets."""
    by_ticks, semitones = leeway(song, ticks).clamp(by_ticks, semitones)

    def moved(note: Note, _floor: int, _ceiling: int) -> Note:
        return Note(note.start_tick + by_ticks, note.length_ticks, note.pitch + semitones)

    return _reshape(song, notes_named(song, ticks), moved)


def resize(song: Song, ticks: Collection[int], start_by: int = 0, end_by: int = 0) -> Edited:
    """Move the start or the end of notes. A neighbour is shortened, never swallowed."""

    def resized(note: Note, floor: int, ceiling: int) -> Note:
        shortest = min(SHORTEST_TICKS, note.length_ticks)
        start = max(floor, min(note.start_tick + start_by, note.end_tick - shortest))
        end = min(ceiling, max(note.end_tick + end_by, start + shortest))
        for other, _, _ in notes_between(song, start, end):
            spared = min(SHORTEST_TICKS, other.length_ticks)
            if other.start_tick in ticks:
                spared = other.length_ticks
            if other.start_tick < note.start_tick:
                start = max(start, other.start_tick + spared)
            elif other.start_tick > note.start_tick:
                end = min(end, other.end_tick - spared)
        return Note(start, end - start, note.pitch)

    if start_by and end_by:
        raise ValueError("Resize one end at a time.")
    return _reshape(song, notes_named(song, ticks), resized)


def quantise(song: Song, ticks: Collection[int], grid_ticks: int) -> Edited:
    """Snap both ends of notes to the grid. A note that has no room there stays as it is."""
    notes = list(song.notes)
    snapped = set()
    for i, note in enumerate(notes):
        if note.start_tick not in ticks:
            continue
        start, end = (round(t / grid_ticks) * grid_ticks for t in (note.start_tick, note.end_tick))
        end = min(max(end, start + grid_ticks), MAX_TICK)
        if i and start < notes[i - 1].end_tick:
            start = max(note.start_tick, notes[i - 1].end_tick)
        if i + 1 < len(notes):
            after = notes[i + 1]
            limit = after.start_tick
            if limit in ticks and (there := round(limit / grid_ticks) * grid_ticks) > start:
                limit = there if there < after.end_tick else limit
            end = min(end, limit)
        if start >= end:
            start, end = max(note.start_tick, notes[i - 1].end_tick if i else 0), note.end_tick
        notes[i] = Note(start, end - start, note.pitch)
        snapped.add(start)
    supply = iter(notes)
    lines = [_on(line, (next(supply) for _ in line.notes)) for line in song.lines]
    return Edited(song.with_lines(dict(enumerate(lines))), frozenset(snapped))


def delete(song: Song, ticks: Collection[int]) -> Song:
    """Remove notes. Their syllables stay in the line, without a note."""
    changed = {}
    for number, _ in _by_line(notes_named(song, ticks)):
        line = song.lines[number]
        changed[number] = rebuilt(line, (t for t in traced(line) if t.note.start_tick not in ticks))
    return arrange.without_empty_lines(song.with_lines(changed))


def split(song: Song, cuts: Collection[int]) -> Edited:
    """Cut notes in two at these ticks. A new piece takes a leftover syllable, or holds the old."""
    ticks, changed = set(), {}
    sounding = ((note_at(song, cut), cut) for cut in sorted(cuts))
    inside = {p: cut for p, cut in sounding if p and p.note.start_tick < cut}
    for number, group in _by_line(list(inside)):
        line, pieces = song.lines[number], []
        for i, placed in enumerate(group):
            (note, _, position), cut = placed, inside[placed]
            source = None if i < misfit(line) else position
            pieces.append(
                Traced(Note(note.start_tick, cut - note.start_tick, note.pitch), position)
            )
            pieces.append(Traced(Note(cut, note.end_tick - cut, note.pitch), source))
            ticks |= {note.start_tick, cut}
        changed[number] = seat_leftovers(rebuilt(line, overlaid(traced(line), pieces)))
    return Edited(song.with_lines(changed), frozenset(ticks))


def merge(song: Song, ticks: Collection[int]) -> Edited:
    """Join each run of chosen neighbours in a line into one note, at the pitch of its first."""
    changed, merged = {}, set()
    for number, _ in _by_line(notes_named(song, ticks)):
        kept: list[Traced] = []
        for item in traced(song.lines[number]):
            if kept and item.note.start_tick in ticks and kept[-1].note.start_tick in ticks:
                first, source = kept.pop()
                length = item.note.end_tick - first.start_tick
                item = Traced(replace(first, length_ticks=length), source)
            kept.append(item)
        merged |= {item.note.start_tick for item in kept if item.note.start_tick in ticks}
        changed[number] = rebuilt(song.lines[number], kept)
    return Edited(song.with_lines(changed), frozenset(merged))


def _on(line: Line, notes: Iterable[Note]) -> Line:
    """The line with each note replaced. Once changed, they are the writer's."""
    if (notes := tuple(notes)) == line.notes:
        return line
    return replace(line, notes=notes, notes_by=Author.WRITER, written_for="")


def _by_line(chosen: Sequence[Placed]) -> Iterator[tuple[int, list[Placed]]]:
    return ((number, list(group)) for number, group in groupby(chosen, lambda p: p.line))


def _rooms(
    song: Song, first: int, last: int, moving: frozenset[int] = frozenset()
) -> tuple[dict[int, int], dict[int, int]]:
    """For each line from `first` to `last`, the ticks between which other lines leave it room."""
    floors, ceilings = {}, {}
    floor = next((x.notes[-1].end_tick for x in reversed(song.lines[:first]) if x.notes), 0)
    ceiling = next((x.notes[0].start_tick for x in song.lines[last + 1 :] if x.notes), MAX_TICK)
    for number in range(first, last + 1):
        floors[number], notes = floor, song.lines[number].notes
        floor = next((n.end_tick for n in reversed(notes) if n.start_tick not in moving), floor)
    for number in range(last, first - 1, -1):
        ceilings[number], notes = ceiling, song.lines[number].notes
        ceiling = next((n.start_tick for n in notes if n.start_tick not in moving), ceiling)
    return floors, ceilings


def _reshape(
    song: Song, chosen: Sequence[Placed], change: Callable[[Note, int, int], Note]
) -> Edited:
    """Replace each chosen note by `change(note, floor, ceiling)`."""
    changed, ticks = {}, set()
    floors, ceilings = _rooms(song, chosen[0].line, chosen[-1].line) if chosen else ({}, {})
    for number, group in _by_line(chosen):
        line, floor, ceiling = song.lines[number], floors[number], ceilings[number]
        over = [Traced(change(note, floor, ceiling), position) for note, _, position in group]
        if len(over) == len(line.notes):
            line = _on(line, (item.note for item in over))
        else:
            taken = {item.source for item in over}
            line = rebuilt(line, overlaid((t for t in traced(line) if t.source not in taken), over))
        changed[number] = line
        ticks |= {item.note.start_tick for item in over}
    return Edited(song.with_lines(changed), frozenset(ticks))
