"""A measure's value over songs, and whether a difference from the full system is more than luck."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

_RESAMPLES = 2000
_TAIL = 0.975  # a two-sided test at 95%


def value(runs: Sequence[np.ndarray]) -> float:
    """The mean over runs, each [song, (total, count)]."""
    return float(_resampled(runs, np.ones((1, len(runs[0]))))[0])


def seed_spread(runs: Sequence[np.ndarray]) -> float:
    return float(np.std([value([run]) for run in runs], ddof=1))


def within_noise(runs: Sequence[np.ndarray], full: Sequence[np.ndarray]) -> bool:
    """Joins two margins: for the draw of songs, and for the seed.

    The first is a paired bootstrap. For the second, every system is taken to vary by seed as the
    full one does, with Student's t since the seeds are few.
    """
    songs = len(full[0])
    picks = np.random.default_rng(0).multinomial(songs, np.full(songs, 1 / songs), _RESAMPLES)
    by_songs = stats.norm.ppf(_TAIL) * np.nanstd(_resampled(runs, picks) - _resampled(full, picks))
    seeds_error = seed_spread(full) * np.sqrt(1 / len(runs) + 1 / len(full))
    by_seed = stats.t.ppf(_TAIL, len(full) - 1) * seeds_error
    return bool(abs(value(runs) - value(full)) <= np.hypot(by_songs, by_seed))


def _resampled(runs: Sequence[np.ndarray], picks: np.ndarray) -> np.ndarray:
    """The value for each row of `picks`, which says how often each song counts."""
    sums = picks @ np.array(runs)  # [run, resample, (total, count)]
    with np.errstate(invalid="ignore"):  # a resample may lack songs that have this measure
        return (sums[..., 0] / sums[..., 1]).mean(0)
