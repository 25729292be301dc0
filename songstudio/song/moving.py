"""Moving a song's material by whole bars: notes, chords, meters, tempos, keys and parts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from songstudio.song.chords import Chord
from songstudio.song.document import KeyChange, Song, mend_repeats
from songstudio.song.errors import SongError
from songstudio.song.line import Line
from songstudio.song.parts import Part
from songstudio.song.pitch import Key
from songstudio.song.section import Section
from songstudio.song.timing import MAX_TICK, Meter, Tempo, count_bars, meter_at

Change = TypeVar("Change", Chord, Meter, Tempo, "_KeyFrom")
FOREVER = MAX_TICK + 1


class Move(NamedTuple):
    """A stretch of whole bars, and how far it goes."""

    start_tick: int
    stop_tick: int
    by_ticks: int


class _KeyFrom(NamedTuple):
    """Like a `KeyChange`, but it can stand for the opening key too."""

    start_tick: int
    key: Key | None


def rearranged(song: Song, moves: Sequence[Move], sections: Sequence[Section]) -> Song:
    """The song rebuilt from stretches of itself, given in their new order, around `sections`.

    A stretch may be left out or used twice. The caller has moved the sections and their notes.
    """
    keys = [_KeyFrom(0, song.key), *(_KeyFrom(c.start_tick, c.key) for c in song.key_changes)]
    opening, *key_changes = _carried(keys, moves) or keys[:1]
    return replace(
        song,
        sections=mend_repeats(sections),
        chords=_carried(song.chords, moves),
        meters=_from_zero(_carried(song.meters, moves) or song.meters[:1]),
        tempos=_from_zero(_carried(song.tempos, moves) or song.tempos[:1]),
        key=opening.key,
        key_changes=tuple(KeyChange(tick, key) for tick, key in key_changes if key),
        parts=tuple(_carried_part(part, moves) for part in song.parts),
    )


def insert_bars(song: Song, bar_line: int, count: int, first_line: int | None = None) -> Song:
    """Opens empty bars, in the meter of the bar before. They lengthen the section before.

    Notes from the bar line on move later. Given `first_line`, that line and all after it move
    instead, so that a pickup stays with its line.
    """
    by_ticks = count * meter_at(song.meters, bar_line - 1).bar_ticks
    moves = [Move(0, bar_line, 0), Move(bar_line, FOREVER, by_ticks)]
    sections = []
    for section in _with_notes_moved(song, bar_line, by_ticks, first_line):
        span = song.span(section)
        if span and span[0] >= bar_line:
            section = replace(section, start_tick=span[0] + by_ticks)
        elif span and span[1] >= bar_line:
            section = replace(section, bars=section.bars + count)
        sections.append(section)
    return rearranged(song, moves, sections)


def remove_bars(song: Song, start_tick: int, stop_tick: int, first_line: int | None = None) -> Song:
    """Cuts out the bars between two bar lines. `first_line` is as in `insert_bars`."""
    if first_line is None and any(start_tick <= n.start_tick < stop_tick for n in song.notes):
        raise SongError("Those bars have notes in them. Move or delete them first.")
    by_ticks = start_tick - stop_tick
    moves = [Move(0, start_tick, 0)]
    if _goes_on(song, stop_tick):  # or the last chord would be struck again after the end
        moves.append(Move(stop_tick, FOREVER, by_ticks))
    sections = []
    for section in _with_notes_moved(song, stop_tick, by_ticks, first_line):
        if span := song.span(section):
            lost = count_bars(song.meters, max(span[0], start_tick), min(span[1], stop_tick))
            start = min(span[0], max(start_tick, span[0] + by_ticks))
            section = replace(section, start_tick=start, bars=section.bars - lost)
        sections.append(section)
    return rearranged(song, moves, sections)


def with_parts_looped(song: Song, source: tuple[int, int], span: tuple[int, int]) -> Song:
    """Fills newly opened bars with what an arrangement plays in others, and with its chords.

    They stay empty if it is silent there, or in another key or meter.
    """
    ours, theirs = ((song.key_at(t), str(meter_at(song.meters, t))) for t, _ in (span, source))
    played = (note for part in song.parts if not part.sung for note in part.notes)
    if ours != theirs or not any(source[0] <= note.start_tick < source[1] for note in played):
        return song
    loops = [
        Move(source[0], min(source[1], source[0] + span[1] - tick), tick - source[0])
        for tick in range(*span, source[1] - source[0])
    ]
    moves = [Move(0, span[0], 0), *loops, Move(span[1], FOREVER, 0)]
    parts = (part if part.sung else _carried_part(part, moves) for part in song.parts)
    return replace(song, parts=tuple(parts), chords=_carried(song.chords, moves))


def _goes_on(song: Song, tick: int) -> bool:
    ends = [span[1] for span in map(song.span, song.sections) if span]
    ends += [each.start_tick + 1 for part in song.parts for each in part.notes]
    return max([song.end_tick, *ends, *(chord.start_tick + 1 for chord in song.chords)]) > tick


def _with_notes_moved(
    song: Song, from_tick: int, by_ticks: int, first_line: int | None
) -> list[Section]:
    def moved(number: int, line: Line) -> Line:
        if first_line is not None:
            return line.moved(by_ticks * (number >= first_line))
        if not line.notes or line.notes[-1].start_tick < from_tick:
            return line
        notes = (
            replace(note, start_tick=note.start_tick + by_ticks * (note.start_tick >= from_tick))
            for note in line.notes
        )
        return replace(line, notes=tuple(notes))

    return [
        replace(section, lines=tuple(moved(n, song.lines[n]) for n in numbers))
        for section, numbers in zip(song.sections, song.section_lines, strict=True)
    ]


def _carried(changes: Sequence[Change], moves: Sequence[Move]) -> tuple[Change, ...]:
    """Each stretch has its own changes, and opens with the one that was in force there."""
    placed: list[Change] = []
    for start, stop, by_ticks in moves:
        if start >= stop:
            continue
        inside = [change for change in changes if start <= change.start_tick < stop]
        earlier = [change for change in changes if change.start_tick < start]
        for change in earlier[-1:] + inside:
            tick = max(start, change.start_tick) + by_ticks
            if placed and placed[-1].start_tick == tick:
                placed.pop()
            # A chord is struck again, and a meter starts a new bar, even where nothing changes.
            restated = change.start_tick >= start + (not isinstance(change, Chord))
            if restated or not placed or _at(placed[-1], change.start_tick) != change:
                placed.append(_at(change, tick))
    return tuple(placed)


def _at(change: Change, tick: int) -> Change:
    if isinstance(change, _KeyFrom):
        return _KeyFrom(tick, change.key)
    return replace(change, start_tick=tick)


def _from_zero(changes: tuple[Change, ...]) -> tuple[Change, ...]:
    return tuple(_at(c, c.start_tick if i else 0) for i, c in enumerate(changes))


def _carried_part(part: Part, moves: Sequence[Move]) -> Part:
    notes = (
        note._replace(start_tick=note.start_tick + by_ticks)
        for start, stop, by_ticks in moves
        for note in part.notes
        if start <= note.start_tick < stop
    )
    return replace(part, notes=tuple(notes))
