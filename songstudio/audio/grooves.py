"""Rhythm patterns for each style, and how they are laid over a bar of any meter.

A pattern has one character for each eighth note. "-" holds and "." stops. The others are:

    chords  X the chord, x the chord softly, 1 2 3 one of its notes from the bottom up
    bass    R the root, r the root softly, 5 the fifth
    drums   K kick, S snare, s side stick, h hi-hat, p pedal hi-hat, c ride cymbal
"""

from functools import cache
from typing import NamedTuple

from songstudio.song import TICKS_PER_QUARTER, Meter, Style

HOLD, REST = "-", "."
DRUMS = {"K": (36, 88), "S": (38, 72), "s": (37, 76), "h": (42, 58), "p": (44, 60), "c": (51, 56)}


class Groove(NamedTuple):
    chords: str
    bass: str
    drums: str
    cymbals: str


class Step(NamedTuple):
    """One column of a groove, at a tick."""

    tick: int
    chords: str
    bass: str
    drums: str
    cymbals: str


# (verse, chorus). Standards keep to the beat, so that they suit swung and straight tunes alike.
_GROOVES = {
    (Style.POP, "4/4"): (
        Groove("X-x-X-x-", "R--rR---", "K.s.K.s.", "h.h.h.h."),
        Groove("X-x1X-x1", "R--rR-5r", "K.SKK.S.", "hhhhhhhh"),
    ),
    (Style.POP, "3/4"): (
        Groove("X-x-x-", "R-----", "K...s.", "h.h.h."),
        Groove("X-x1x1", "R---5-", "K...S.", "hhhhhh"),
    ),
    (Style.POP, "6/8"): (
        Groove("X12321", "R-----", "K..s..", "h.hh.h"),
        Groove("X-xX1x", "R-rR-5", "K.KS..", "hhhhhh"),
    ),
    (Style.STANDARD, "4/4"): (
        Groove("X-x.X-x.", "R---5---", "K.......", "c.p.c.p."),
        Groove("X-x-X-x-", "R-r-5-5-", "K.s.K.s.", "c.c.c.c."),
    ),
    (Style.STANDARD, "3/4"): (
        Groove("..x-x.", "R-----", "K.....", "c.p.p."),
        Groove("X-x-x-", "R---5-", "K.s.s.", "c.c.c."),
    ),
    (Style.STANDARD, "6/8"): (
        Groove("X--x--", "R--5--", "K.....", "c..p.."),
        Groove("X-xX-x", "R--5-5", "K..s..", "c.cc.c"),
    ),
    (Style.HYMN, "4/4"): (
        Groove("X---x---", "R---r---", "K.......", "....p..."),
        Groove("X-x-X-x-", "R---R---", "K...K...", "..p...p."),
    ),
    (Style.HYMN, "3/4"): (
        Groove("X---x-", "R-----", "K.....", "....p."),
        Groove("X-x-x-", "R---r-", "K.....", "..p.p."),
    ),
    (Style.HYMN, "6/8"): (
        Groove("X--x--", "R-----", "K.....", "...p.."),
        Groove("X-xX-x", "R--r--", "K..K..", "...p.."),
    ),
}


@cache
def bar_steps(style: Style, meter: Meter, chorus: bool) -> tuple[Step, ...]:
    """One bar, with ticks counted from its bar line."""
    step_ticks, pieces = _pieces(meter)
    columns = [
        column
        for name, piece in pieces
        for column in list(zip(*_GROOVES[style, name][chorus], strict=True))[piece]
    ]
    return tuple(Step(i * step_ticks, *column) for i, column in enumerate(columns))


def _pieces(meter: Meter) -> tuple[int, list[tuple[str, slice]]]:
    """The length of a step, and the pieces of patterns that fill a bar: 5/4 is 3/4 and 2/4."""
    count, unit_ticks = meter.numerator, meter.bar_ticks // meter.numerator
    if meter.denominator >= 8:
        threes = count // 3 if count % 3 == 0 else count % 2
        groups = [2] * ((count - 3 * threes) // 2) + [min(3, count)] * threes
        halves = [slice(i % 2 * 3, i % 2 * 3 + size) for i, size in enumerate(groups)]
        return unit_ticks, [("6/8", half) for half in halves]
    if count <= 2:  # cut time is played as 4/4
        count, unit_ticks = meter.bar_ticks // TICKS_PER_QUARTER, TICKS_PER_QUARTER
    pieces = []
    while count:
        beats = 3 if count in (3, 5, 6, 9) else min(4, count)
        pieces.append(("3/4" if beats == 3 else "4/4", slice(2 * beats)))
        count -= beats
    return unit_ticks // 2, pieces
