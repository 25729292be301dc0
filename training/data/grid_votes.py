"""The ways to bar a song, and the evidence for each from a small network that votes by note."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax
from sklearn.neural_network import MLPClassifier

from training.data.grid_cues import bar_profile, rhythm_cues, sung_stress, tune_cues
from training.data.grid_pulse import STEPS_PER_BAR, STEPS_PER_QUARTER, Grid, candidate_grids
from training.data.grid_slips import repeats_on_bars, slip_path
from training.data.grid_truth import FEWEST_NOTES, Degraded, Record

_SHARE_ON_GRID = 0.88
_WRONG_GRID = 4  # the network's class after the four beats of the bar
_EPOCHS = 4
_READINGS_A_TEMPO = 4


@dataclass(frozen=True)
class Reading:
    """One way to bar a song in 4/4. `onsets` and `ends` are in steps, with 0 on a bar line."""

    tempo: float
    onsets: np.ndarray
    ends: np.ndarray
    evidence: np.ndarray
    profile: np.ndarray


def voter_examples(song: Degraded, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    """Cues and classes: half of the notes that are right in their beat, and a few of the rest."""
    examples = []
    tune = tune_cues(song.record)
    for grid in (grid for phases in fitting_grids(song.record) for grid in phases):
        right = song.in_place(grid.onsets, grid.tempo, STEPS_PER_QUARTER) & song.in_four
        beats = np.rint((song.bar_steps - grid.onsets % STEPS_PER_QUARTER) / STEPS_PER_QUARTER)
        classes = np.where(right, beats.astype(int) % 4, _WRONG_GRID)
        kept = rng.random(len(right)) < np.where(right, 0.5, 0.07)
        examples.append((np.hstack([rhythm_cues(grid), tune])[kept], classes[kept]))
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
    """Every tempo and every barring, with the time that the song has lost put back."""
    tempos = fitting_grids(record)
    if not tempos:
        return []
    tune, stress = tune_cues(record), sung_stress(record)
    pitches = np.array([note[2] for note in record["notes"]])
    readings = []
    for phases in tempos:
        cues = np.concatenate([np.hstack([rhythm_cues(grid), tune]) for grid in phases])
        chances = np.log(np.mean([voter.predict_proba(cues) for voter in voters], axis=0) + 1e-3)
        odds = chances[:, :_WRONG_GRID] - chances[:, _WRONG_GRID:]
        readings += _barrings(phases, odds.reshape(len(phases), -1, 4), pitches, stress)
    return readings


def fitting_grids(record: Record) -> list[list[Grid]]:
    if len(record["notes"]) < FEWEST_NOTES:
        return []
    onsets, lengths, _ = np.array(record["notes"], float).T
    tempos = candidate_grids(onsets, onsets + lengths)
    return [phases for phases in tempos if phases[0].share_on_grid >= _SHARE_ON_GRID]


def _barrings(
    phases: Sequence[Grid], odds: np.ndarray, pitches: np.ndarray, stress: np.ndarray
) -> list[Reading]:
    """The likeliest readings at one tempo. `odds` are log-odds, [phases, notes, beats of a bar]."""
    order, grid = np.arange(len(pitches)), phases[0]
    all_onsets = np.array([phase.onsets for phase in phases])
    all_lengths = np.array([phase.ends - phase.onsets for phase in phases])
    # A delay, in pulses, is so many whole beats and a phase. `support` is [notes, delays].
    beats, phase = np.divmod(np.arange(4 * len(phases)), len(phases))
    in_bar = (all_onsets[phase].T // STEPS_PER_QUARTER + beats) % 4
    support = odds[phase, order[:, None], in_bar]
    votes = log_softmax(support, axis=1) + np.log(len(phase))
    path = slip_path(votes, grid.onsets)
    # Now column d holds the votes for delaying the whole mended song by d more pulses.
    delays = path[:, None] + np.arange(len(phase))
    votes, support = (x[order[:, None], delays % len(phase)] for x in (votes, support))
    switches = _switch_gains(votes)
    octaves, size = np.log2(grid.tempo / 110), np.log(len(order) / 150)
    slips = np.sqrt(100 * np.count_nonzero(np.diff(path)) / len(order))
    shared = [octaves, octaves**2, grid.swung, 10 * (grid.share_on_grid - 1), size, slips]
    readings: list[Reading] = []
    for delay in np.argsort(-votes.mean(axis=0))[:_READINGS_A_TEMPO]:
        beats, phase = np.divmod(delays[:, delay], len(phases))
        onsets = all_onsets[phase, order] + beats * STEPS_PER_QUARTER
        onsets -= onsets[0] // STEPS_PER_BAR * STEPS_PER_BAR
        ends = onsets + all_lengths[phase, order]
        ends[:-1] = np.minimum(ends[:-1], onsets[1:])
        if (ends <= onsets).any():
            continue
        if not readings:
            shared += [_prefers_three(onsets), *repeats_on_bars(onsets, pitches)]
        vote = votes[:, delay].mean()
        own = [support[:, delay].mean(), vote, vote * size, switches[delay]]
        evidence = np.array(shared + own)
        readings.append(Reading(grid.tempo, onsets, ends, evidence, bar_profile(onsets, stress)))
    return readings


def _switch_gains(votes: np.ndarray) -> np.ndarray:
    """For each barring, how much better another suits some stretch, as after an odd bar."""
    gains = np.cumsum(votes[:, None, :] - votes[:, :, None], axis=0)
    best_stretch = (gains - np.minimum.accumulate(np.minimum(gains, 0))).max(axis=(0, 2))
    return np.sqrt(best_stretch / len(votes))


def _prefers_three(onsets: np.ndarray) -> float:
    """How much better the rhythm repeats after multiples of three beats than of four."""
    lags = np.array([6, 12, 24, 8, 16, 32]) * STEPS_PER_QUARTER
    weight = np.zeros(onsets[-1] + lags.max() + 1)
    weight[onsets[:-1]] = np.minimum(np.diff(onsets), 2 * STEPS_PER_QUARTER)
    repeats = weight[onsets] @ weight[onsets[:, None] + lags] / (weight @ weight)
    return float(repeats[:3].max() - repeats[3:].max())
