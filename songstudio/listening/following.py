"""Following a performer: which step of the bar each note began on.

A beam search over written rhythms. Each rhythm in the beam has its own Kalman filter for when its
last note was due and how long a step lasts, so the tempo may wander (after Cemgil and Kappen's
switching state-space model). A rhythm that has been heard once is expected again.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from songstudio.listening.accents import bar_steps, gap_chances, opening_chances
from songstudio.song import Meter

Floats = NDArray[np.float64]
Steps = NDArray[np.intp]

_BEAM = 160
_CHOICES = np.arange(-6, 7)  # steps around where a note fell
_SLIP_S = 0.03  # how far a note usually is from when it was due
_BREATH_S = 0.9  # after a longer gap, a singer without a metronome may come in early or late
_HABIT = 3.0  # what is usual in any tune counts as much as this many bars of this one
_REMEMBERED = 64  # notes


@dataclass(frozen=True)
class Opening:
    """The ways in which a tune may begin, one a row, and how steadily it goes on.

    Each row has a step counted from a bar line, when that was due, the length of a step, and the
    log of how likely it is. `*_doubt` are standard deviations; those of the tempo are ratios.
    """

    steps: Steps
    due_s: Floats
    step_s: Floats
    scores: Floats
    due_doubt_s: float
    tempo_doubt: float
    due_wander_s: float  # in a second
    tempo_wander: float  # in a second
    free: bool


class Followed(NamedTuple):
    """For each note: its step, when it was due, and the length of a step there."""

    steps: Steps
    due_s: Floats
    step_s: Floats
    score: float


def opening_scores(meter: Meter, steps: Steps) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(opening_chances(meter)[steps % bar_steps(meter)])


def follow(starts_s: Floats, meter: Meter, opening: Opening) -> Followed:
    bar, usual = bar_steps(meter), gap_chances(meter)
    steps, due_s, step_s, scores = opening.steps, opening.due_s, opening.step_s, opening.scores
    # The covariance of (due_s, step_s), as its three different entries.
    due_var = np.full(len(steps), opening.due_doubt_s**2)
    both_var, step_var = np.zeros(len(steps)), (opening.tempo_doubt * step_s) ** 2
    past = np.zeros((len(steps), 0), np.intp)  # recent notes: step in the bar * 3 bars + gap
    trail = [(np.arange(len(steps)), steps, due_s, step_s)]
    for start_s, gap_s in zip(starts_s[1:], np.diff(starts_s), strict=True):
        # Shaped (rhythm, choice) until the best are picked.
        around = np.rint((start_s - due_s) / step_s).astype(np.intp).clip(min=-_CHOICES[0] + 1)
        gaps, places = around[:, None] + _CHOICES, steps[:, None] % bar
        wrapped = np.where(gaps < 3 * bar, gaps, 2 * bar + gaps % bar)
        figures = places * 3 * bar + wrapped
        heard = (past[:, None, :] == figures[:, :, None]).sum(axis=2)
        visits = (past // (3 * bar) == places).sum(axis=1, keepdims=True)
        chances = (_HABIT * usual[places, wrapped] + heard) / (_HABIT + visits)
        wander_var = gap_s * opening.due_wander_s**2
        wander_var += opening.free * (0.1 * max(0, gap_s - _BREATH_S)) ** 2
        step_var = step_var + gap_s * (opening.tempo_wander * step_s) ** 2
        cross = both_var[:, None] + gaps * step_var[:, None]
        ahead_var = due_var[:, None] + gaps * (both_var[:, None] + cross) + wander_var
        spread = ahead_var + _SLIP_S**2
        error_s = start_s - due_s[:, None] - gaps * step_s[:, None]
        # Student's t, since now and then a note is far out.
        fits = -0.5 * np.log(spread) - 3.5 * np.log1p(error_s**2 / spread / 6)
        with np.errstate(divide="ignore"):
            totals = scores[:, None] + np.log(chances) + fits
        picked = _best_distinct(totals, (places + gaps) % bar, gaps, step_s)
        rows = picked[0]
        spread, error_s, cross, ahead_var = (a[picked] for a in (spread, error_s, cross, ahead_var))
        spread = spread * np.maximum(1, error_s**2 / spread / 6)
        steps, scores = steps[rows] + gaps[picked], totals[picked]
        due_s = start_s - error_s + ahead_var / spread * error_s
        step_s = step_s[rows] * (1 + cross / spread * error_s / step_s[rows]).clip(0.8, 1.25)
        due_var, both_var = ahead_var * (1 - ahead_var / spread), cross * (1 - ahead_var / spread)
        step_var = step_var[rows] - cross**2 / spread
        past = np.column_stack([past[rows, -_REMEMBERED:], figures[picked]])
        trail.append((rows, steps, due_s, step_s))
    row, path = int(scores.argmax()), []
    for rows, *values in reversed(trail):
        path.append([each[row] for each in values])
        row = rows[row]
    found = np.array(path[::-1]).T
    return Followed(found[0].astype(np.intp), found[1], found[2], float(scores.max()))


def _best_distinct(
    totals: Floats, places: Steps, gaps: Steps, step_s: Floats
) -> tuple[Steps, Steps]:
    """Of rhythms that now agree in place, last gap and tempo, only the best is worth keeping."""
    order = np.argsort(-totals, axis=None)[: 8 * _BEAM]
    rows, columns = np.divmod(order[np.isfinite(totals.ravel()[order])], totals.shape[1])
    tempos = np.rint(-25 * np.log(step_s[rows])).astype(np.intp)
    kinds = (places[rows, columns] * 1000 + gaps[rows, columns] % 1000) * 1000 + tempos
    kept = np.sort(np.unique(kinds, return_index=True)[1])[:_BEAM]
    return rows[kept], columns[kept]
