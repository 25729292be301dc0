"""The ways to bar a song, and the evidence for each from a small network that votes by note."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax
from sklearn.neural_network import MLPClassifier

from training.data.grid_cues import bar_profile, rhythm_cues, sung_stress, tune_cues
from training.data.grid_pulse import STEPS_PER_BAR, STEPS_PER_QUARTER, Grid, candidate_grids
from training.data.grid_truth import FEWEST_NOTES, Degraded, Record

_SHARE_ON_GRID = 0.88
_WRONG_GRID = 4  # the network's class after the four beats of the bar
_EPOCHS = 4


@dataclass(frozen=True)
class Reading:
    """One way to bar a song in 4/4. `onsets` and `ends` are in steps, with 0 on a bar line."""

    tempo: float
    onsets: np.ndarray
    ends: np.ndarray
    evidence: np.ndarray
    profile: np.ndarray


def _grids(record: Record) -> list[tuple[Grid, np.ndarray]]:
    """Each grid that the notes lie on, with its [notes, cues]."""
    if len(record["notes"]) < FEWEST_NOTES:
        return []
    onsets, lengths, _ = np.array(record["notes"], float).T
    grids = candidate_grids(onsets, onsets + lengths)
    grids = [grid for grid in grids if grid.share_on_grid >= _SHARE_ON_GRID]
    tune = tune_cues(record) if grids else None
    return [(grid, np.hstack([rhythm_cues(grid), np.asarray(tune)])) for grid in grids]


def voter_examples(song: Degraded, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    """Cues and classes: half of the notes on the right grid, and a few on each wrong one."""
    examples = []
    for grid, cues in _grids(song.record):
        if song.in_four and song.beat_right(grid.onsets, grid.tempo):
            beats = np.rint((song.bar_steps - grid.onsets % STEPS_PER_QUARTER) / STEPS_PER_QUARTER)
            classes, share = beats.astype(int) % 4, 0.5
        else:
            classes, share = np.full(len(cues), _WRONG_GRID), 0.05
        kept = rng.random(len(cues)) < share
        examples.append((cues[kept], classes[kept]))
    return examples


def fit_voter(examples: Sequence[tuple[np.ndarray, np.ndarray]]) -> MLPClassifier:
    cues, classes = (np.concatenate(part) for part in zip(*examples, strict=True))
    voter = MLPClassifier(
        (64,), alpha=0.03, batch_size=256, learning_rate_init=0.003, random_state=0
    )
    for _ in range(_EPOCHS):
        voter.partial_fit(cues, classes, classes=range(_WRONG_GRID + 1))
    return voter


def all_readings(record: Record, voters: Sequence[MLPClassifier]) -> list[Reading]:
    grids = _grids(record)
    if not grids:
        return []
    cues = np.concatenate([cues for _, cues in grids])
    chances = np.mean([voter.predict_proba(cues) for voter in voters], axis=0)
    stress = sung_stress(record)
    readings = []
    for (grid, _), log_chances in zip(
        grids, np.split(np.log(chances + 1e-3), len(grids)), strict=True
    ):
        beats = (grid.onsets[:, None] // STEPS_PER_QUARTER + np.arange(4)) % 4
        # [notes, 4]: each note's vote for moving the song later by 0 to 3 beats.
        votes = np.take_along_axis(log_softmax(log_chances[:, :4], axis=1), beats, axis=1)
        right_grid = (np.log(np.exp(log_chances[:, :4]).sum(axis=1)) - log_chances[:, 4]).mean()
        octaves = np.log2(grid.tempo / 110)
        size = np.log(len(votes) / 150)
        shared = [right_grid, octaves, octaves**2, grid.swung, 10 * (grid.share_on_grid - 1)]
        shared += [size, _prefers_three(grid)]
        for shift, (vote, switch) in enumerate(
            zip(votes.mean(axis=0), _switch_gains(votes), strict=True)
        ):
            moved = shift * STEPS_PER_QUARTER
            moved -= (grid.onsets[0] + moved) // STEPS_PER_BAR * STEPS_PER_BAR
            lead = vote - votes.mean()
            evidence = np.array([*shared, vote + np.log(4), lead, lead * size, switch])
            onsets = grid.onsets + moved
            profile = bar_profile(onsets, stress)
            readings.append(Reading(grid.tempo, onsets, grid.ends + moved, evidence, profile))
    return readings


def _switch_gains(votes: np.ndarray) -> np.ndarray:
    """For each barring, how much better another suits some stretch, as after an odd bar."""
    gains = np.cumsum(votes[:, None, :] - votes[:, :, None], axis=0)
    best_stretch = (gains - np.minimum.accumulate(np.minimum(gains, 0))).max(axis=(0, 2))
    return np.sqrt(best_stretch / len(votes))


def _prefers_three(grid: Grid) -> float:
    """How much better the rhythm repeats after multiples of three beats than of four."""
    lags = np.array([6, 12, 24, 8, 16, 32]) * STEPS_PER_QUARTER
    weight = np.zeros(grid.onsets[-1] + lags.max() + 1)
    weight[grid.onsets[:-1]] = np.minimum(np.diff(grid.onsets), 2 * STEPS_PER_QUARTER)
    repeats = weight[grid.onsets] @ weight[grid.onsets[:, None] + lags] / (weight @ weight)
    return float(repeats[:3].max() - repeats[3:].max())
