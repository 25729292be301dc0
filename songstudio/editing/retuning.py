"""Singing one line's words to another line's tune, whatever their numbers of syllables."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import inf

from songstudio.editing.links import links_of
from songstudio.editing.room import halves
from songstudio.song import TICKS_PER_QUARTER, Line, Link, Note, Stress
from songstudio.text import is_weak

_SHORTEST_TICKS = TICKS_PER_QUARTER // 4  # that a syllable is comfortably sung in


def sung_to(line: Line, tune: Line) -> Line:
    """`line` on the notes of `tune`, split or held where that best keeps the stresses in place."""
    if len(line.syllables) == len(tune.syllables):
        notes, links = tune.notes, [x and replace(x, pinned=False) for x in links_of(tune)]
    elif line.words and tune.notes:
        notes, links = _adapted(line, tune)
    else:
        notes, links = tune.notes, [None] * len(line.syllables)
    written_for = line.text if tune.written_for else ""
    return replace(line.with_notes(notes, links), notes_by=tune.notes_by, written_for=written_for)


def _adapted(line: Line, tune: Line) -> tuple[tuple[Note, ...], list[Link | None]]:
    notes: list[Note] = []
    firsts: list[int] = []
    for note, count in zip(tune.notes, _shares(line, tune), strict=True):
        if not count and notes[-1].pitch == note.pitch:
            notes[-1] = replace(notes[-1], length_ticks=note.end_tick - notes[-1].start_tick)
            continue
        firsts += range(len(notes), len(notes) + count)
        notes += _pieces(note, count)
    stops = [*firsts[1:], len(notes)]
    links: list[Link | None] = [Link(a, b - a) for a, b in zip(firsts, stops, strict=True)]
    return tuple(notes), links + [None] * (len(line.syllables) - len(links))


def _pieces(note: Note, count: int) -> list[Note]:
    pieces = [note]
    while len(pieces) < count:
        i = max(range(len(pieces)), key=lambda i: pieces[i].length_ticks)
        pieces[i : i + 1] = halves(pieces[i])
    return pieces


def _shares(line: Line, tune: Line) -> Sequence[int]:
    """How many syllables start in each note, by dynamic programming. 0 holds the one before.

    The last stress carries the rhyme, so it should land where the tune's did.
    """
    ours = _stresses(line)
    theirs = {x.first_note: s for x, s in zip(links_of(tune), _stresses(tune), strict=True) if x}
    rhyme = max((i for i, stressed in enumerate(ours) if stressed), default=-1)
    landing = max((position for position, stressed in theirs.items() if stressed), default=-1)
    most = [max(1, min(4, 2 * note.length_ticks // _SHORTEST_TICKS)) for note in tune.notes]

    def cost(position: int, first: int, count: int) -> float:
        beats = tune.notes[position].length_ticks / TICKS_PER_QUARTER
        if count == 0:  # a long note is missed more than a short one
            return inf if first == 0 else (1 + beats) * (position in theirs)
        clash = ours[first] != theirs.get(position, False)
        hurried = count > beats * TICKS_PER_QUARTER / _SHORTEST_TICKS
        splitting = (count - 1) * (1 + 0.5 / beats + 4 * hurried)
        buried = sum(ours[first + 1 : first + count])
        astray = first <= rhyme < first + count and (first, position) != (rhyme, landing)
        return clash + splitting + buried + 3 * astray + (position not in theirs) / 2

    @cache
    def best(position: int, first: int) -> tuple[float, tuple[int, ...]]:
        if position == len(most):
            return 100.0 * (len(ours) - first), ()
        options = []
        for count in range(min(most[position], len(ours) - first) + 1):
            onward, shares = best(position + 1, first + count)
            options.append((cost(position, first, count) + onward, (count, *shares)))
        return min(options)

    for position in reversed(range(len(most))):  # from the end, so the recursion stays shallow
        for first in range(len(ours) + 1):
            best(position, first)
    return best(0, 0)[1]


def _stresses(line: Line) -> list[bool]:
    return [
        syllable.stress is Stress.PRIMARY and not is_weak(word)
        for word in line.words
        for syllable in word.syllables
    ]
