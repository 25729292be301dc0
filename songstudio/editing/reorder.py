"""Lines that change places take their bars along: notes, chords, meter and tempo."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from songstudio.editing.arrange import Change
from songstudio.editing.lookup import bar_start
from songstudio.song import MAX_TICK, Chord, Line, Section, Song, meter_at


class _Move(NamedTuple):
    """A stretch of whole bars, and how far it goes."""

    start_tick: int
    stop_tick: int
    by_ticks: int


def reordered(song: Song, sections: Sequence[Section]) -> Song:
    """`song` with these sections, which hold its phrases in another order."""
    phrases = [line.notes for section in sections for line in section.lines if line.notes]
    firsts = sorted(notes[0].start_tick for notes in phrases)
    starts = [_downbeat(song, tick) for tick in firsts]
    last_bar = bar_start(song, song.end_tick - 1)
    end_tick = last_bar + meter_at(song.meters, last_bar).bar_ticks
    frames = dict(zip(firsts, zip(starts, [*starts[1:], end_tick], strict=True), strict=True))
    moves: dict[int, _Move] = {}
    at, sung_until, meter = starts[0], 0, meter_at(song.meters, starts[0])
    for notes in phrases:
        start, stop = frames[notes[0].start_tick]
        while notes[0].start_tick + at - start < sung_until:  # a pickup with no room gets a bar
            at += meter.bar_ticks
        moves[notes[0].start_tick] = _Move(start, stop, at - start)
        sung_until, meter = notes[-1].end_tick + at - start, meter_at(song.meters, stop - 1)
        at += stop - start
    intro, outro = _Move(0, max(1, starts[0]), 0), _Move(end_tick, MAX_TICK + 1, at - end_tick)

    def moved(line: Line) -> Line:
        by_ticks = moves[line.notes[0].start_tick].by_ticks if line.notes else 0
        notes = tuple(replace(note, start_tick=note.start_tick + by_ticks) for note in line.notes)
        return replace(line, notes=notes)

    stretches = [intro, *moves.values(), outro]
    return replace(
        song,
        sections=tuple(Section(s.name, tuple(map(moved, s.lines))) for s in sections),
        chords=_carried(song.chords, stretches),
        meters=_carried(song.meters, stretches),
        tempos=_carried(song.tempos, stretches),
    )


def _downbeat(song: Song, tick: int) -> int:
    """Where the bars of a phrase begin. Notes in the second half of a bar lead into the next."""
    start, bar_ticks = bar_start(song, tick), meter_at(song.meters, tick).bar_ticks
    return start if 2 * (tick - start) < bar_ticks else bar_start(song, start + bar_ticks)


def _carried(changes: tuple[Change, ...], moves: Sequence[_Move]) -> tuple[Change, ...]:
    """Each stretch has its own changes, and opens with the one that was in force there."""
    placed: list[Change] = []
    for move in moves:
        start, stop, by_ticks = move
        inside = [change for change in changes if start <= change.start_tick < stop]
        earlier = [change for change in changes if change.start_tick < start]
        opening = earlier[-1:] if start < stop and move is not moves[-1] else []
        for change in opening + inside:
            tick = max(start, change.start_tick) + by_ticks
            if placed and placed[-1].start_tick == tick:
                placed.pop()
            struck_again = isinstance(change, Chord) and change.start_tick >= start
            news = not placed or replace(placed[-1], start_tick=change.start_tick) != change
            if struck_again or news:
                placed.append(replace(change, start_tick=tick))
    return tuple(placed)
