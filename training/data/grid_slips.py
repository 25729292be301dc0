"""Find where a song has lost time.

LMD's clock skips at some of its missing words, so that all later notes come a few pulses early.
"""

import numpy as np

from training.data.grid_pulse import STEPS_PER_BAR

_SLIP_COST = 30.0  # high, because neighbouring notes' votes are far from independent
_FIGURE_NOTES = 6


def slip_path(votes: np.ndarray, onsets: np.ndarray) -> np.ndarray:
    """Each note's delay in pulses, never falling, given [notes, delays in a bar] log-votes.

    Viterbi's algorithm over runs of notes: the delay may change only across a longish gap.
    """
    gaps = np.diff(onsets)
    firsts = np.append(0, 1 + np.flatnonzero(gaps > 1.4 * np.median(gaps)))
    runs = np.add.reduceat(votes, firsts)
    for run in range(1, len(runs)):
        runs[run] += np.maximum(runs[run - 1], runs[run - 1].max() - _SLIP_COST)
    delays = runs.argmax(axis=1)
    for run in reversed(range(len(runs) - 1)):
        if runs[run, delays[run + 1]] >= runs[run, delays[run]] - _SLIP_COST:
            delays[run] = delays[run + 1]
    rising = np.cumsum(np.diff(delays, prepend=0) % votes.shape[1])
    return np.repeat(rising, np.diff(firsts, append=len(votes)))


def repeats_on_bars(onsets: np.ndarray, pitches: np.ndarray) -> list[float]:
    """How much of the tune comes back after an even, an odd, or no whole number of bars."""
    moves = list(zip(np.diff(onsets).tolist(), np.diff(pitches).tolist(), strict=True))
    heard: dict[tuple[tuple[int, int], ...], int] = {}
    counts = np.zeros(3)
    for first, onset in enumerate(onsets[:-_FIGURE_NOTES].tolist()):
        figure = tuple(moves[first : first + _FIGURE_NOTES])
        if figure in heard and onset - heard[figure] >= STEPS_PER_BAR:
            bars, steps = divmod(onset - heard[figure], STEPS_PER_BAR)
            counts[2 if steps else bars % 2] += 1
        heard[figure] = onset
    return np.sqrt(counts / (counts.sum() + 5)).tolist()
