"""Which rhythms are likely in a meter. Time is counted in steps, 12 to a quarter note."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from songstudio.song import TICKS_PER_QUARTER, Meter

STEP_TICKS = TICKS_PER_QUARTER // 12
_EIGHTH, _SIXTEENTH, _TRIPLET = 6, 3, 4
# By the kind of place in the bar, weakest first: the chance that a note starts there, and how
# willingly a note that starts there is held over a stronger place.
_NOWHERE, _ON_TRIPLET, _ON_SIXTEENTH, _ON_EIGHTH, _ON_BEAT, _MID_BAR, _DOWNBEAT = range(7)
_STARTS = np.array([0, 0.006, 0.04, 0.36, 0.55, 0.62, 0.75])
_HELD_OVER = np.array([0, 0.03, 0.3, 0.45, 0.6, 0.8, 1])
_TRIPLET_GOES_ON = 0.9
_REST = 0.004  # long silences between phrases are commoner than skipping every place would be


def bar_steps(meter: Meter) -> int:
    return max(1, meter.bar_ticks // STEP_TICKS)


@lru_cache(maxsize=32)
def strengths(meter: Meter) -> NDArray[np.intp]:
    """The kind of each step of a bar."""
    steps, beat = np.arange(bar_steps(meter)), max(1, meter.beat_ticks // STEP_TICKS)
    kinds = np.full(len(steps), _NOWHERE)
    if meter.denominator <= 4:
        kinds[steps % _TRIPLET == 0] = _ON_TRIPLET
    kinds[steps % _SIXTEENTH == 0] = _ON_SIXTEENTH
    kinds[steps % _EIGHTH == 0] = _ON_EIGHTH
    kinds[steps % (beat if meter.denominator > 2 else 2 * _EIGHTH) == 0] = _ON_BEAT
    if len(steps) % (2 * beat) == 0:
        kinds[len(steps) // 2] = _MID_BAR
    kinds[0] = _DOWNBEAT
    return kinds


def opening_chances(meter: Meter) -> NDArray[np.float64]:
    """The chance that a tune begins on each step of the bar."""
    kinds = strengths(meter)
    chances = _STARTS[kinds] ** 2 * np.where(kinds == _DOWNBEAT, 3, 1)
    return chances / chances.sum()


@lru_cache(maxsize=32)
def gap_chances(meter: Meter) -> NDArray[np.float64]:
    """Shaped (step in the bar, steps to the next note). Longer gaps wrap round in the last bar."""
    kinds, bar = strengths(meter), bar_steps(meter)
    steps, gaps = np.arange(bar)[:, None], np.arange(1, 3 * bar)
    here, ahead = kinds[steps], kinds[(steps + gaps) % bar]
    starts = _STARTS[ahead]
    # Triplets and sixteenths do not mix in a beat.
    same_beat = steps // 12 == (steps + gaps) // 12
    starts[same_beat & (here == _ON_TRIPLET)] = 0
    starts[same_beat & (ahead == _ON_TRIPLET) & (steps % _TRIPLET > 0)] = 0
    starts[(here == _ON_TRIPLET) & (gaps == _TRIPLET)] = _TRIPLET_GOES_ON
    passed = np.cumprod(1 - starts, axis=1) / (1 - starts)
    stronger = np.cumsum(ahead > here, axis=1) > (ahead > here)
    chances = starts * (passed + _REST * (gaps > 12)) * np.where(stronger, _HELD_OVER[here], 1)
    chances = np.pad(chances, ((0, 0), (1, 0)))
    return chances / chances.sum(axis=1, keepdims=True).clip(1e-9)
