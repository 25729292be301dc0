"""The paper's three melody scores: PD, DD and MD."""

from typing import NamedTuple

import numpy as np

from songstudio.model.fields import Ints
from songstudio.model.grid import STEPS_PER_QUARTER

REST = 0  # counts as a pitch of its own
_SIXTEENTH_STEPS = STEPS_PER_QUARTER // 4
_LONGEST_SIXTEENTHS = 16
_HOME_OCTAVE = 5  # MIDI 60 to 71


class Tune(NamedTuple):
    """One entry a note. Times are steps from a bar line, and the key is C major or A minor."""

    start: Ints
    stop: Ints
    pitch: Ints
    line: Ints


def events(tune: Tune) -> Ints:
    """[note or rest, (pitch, sixteenths)], moved so that the commonest octave is middle C's."""
    following = np.append(tune.start[1:], tune.stop[-1])
    rests = following - tune.stop >= _SIXTEENTH_STEPS  # less is articulation
    stop = np.where(rests, tune.stop, following)
    pitch = tune.pitch + 12 * (_HOME_OCTAVE - np.bincount(tune.pitch // 12).argmax())
    pitches = np.column_stack([pitch, np.full_like(pitch, REST)])
    steps = np.column_stack([stop - tune.start, following - stop])
    lengths = np.rint(steps / _SIXTEENTH_STEPS).astype(int).clip(1, _LONGEST_SIXTEENTHS)
    return np.stack([pitches, lengths], -1)[np.column_stack([np.ones_like(rests), rests])]


def similarity(written: Ints, true: Ints) -> dict[str, float]:
    """Of two arrays of `events`."""
    curve = _curve(written)
    return {
        "PD": _overlap(written[:, 0], true[:, 0]),
        "DD": _overlap(written[:, 1], true[:, 1]),
        "MD": warping_cost(curve, _curve(true)) / len(curve),
    }


def warping_cost(first: np.ndarray, second: np.ndarray) -> float:
    """Dynamic time warping, on absolute differences."""
    costs = np.abs(first[:, None] - second)
    sums = costs.cumsum(1)
    best = sums[0]
    for cost, total in zip(costs[1:], sums[1:], strict=True):
        entered = cost + best
        entered[1:] = np.minimum(entered[1:], cost[1:] + best[:-1])
        best = total + np.minimum.accumulate(entered - total)  # then any way along the row
    return float(best[-1])


def _overlap(first: Ints, second: Ints) -> float:
    size = max(first.max(), second.max()) + 1
    shares = [np.bincount(values, minlength=size) / len(values) for values in (first, second)]
    return float(np.minimum(*shares).sum())


def _curve(melody: Ints) -> np.ndarray:
    """The pitch at each eighth, centred. A rest holds the pitch before it."""
    pitch, sixteenths = melody.T
    sounding = np.flatnonzero(pitch != REST)
    latest = np.maximum(sounding.searchsorted(np.arange(len(pitch)), side="right") - 1, 0)
    curve = np.repeat(pitch[sounding[latest]], sixteenths)[::2]
    return curve - curve.mean()
