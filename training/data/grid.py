"""Put a song that is timed in seconds back on a beat grid with bar lines.

The song's pulse gives a few candidate grids, and each can be barred in several ways. A ranker
picks one of these readings, and a judge estimates the share of notes that the pick places right.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit, logsumexp, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from training.data.grid_pulse import STEPS_PER_QUARTER
from training.data.grid_truth import Record, degrade
from training.data.grid_votes import Reading, all_readings, fit_voter, voter_examples

SURE = 0.65  # the least expected share of right notes; higher buys precision with songs
_FOLDS = 3
_TAKES = 3


@dataclass(frozen=True)
class GridFinder:
    voters: Sequence[MLPClassifier]
    weights: np.ndarray
    judge: LogisticRegression

    @classmethod
    def fit(cls, records: Iterable[Record]) -> "GridFinder":
        """Learn from pop songs with true bars and a tempo; other styles teach other habits."""
        rng = np.random.default_rng(0)
        songs = list(records)
        folds = [
            [d for song in songs[fold::_FOLDS] for _ in range(_TAKES) if (d := degrade(song, rng))]
            for fold in range(_FOLDS)
        ]
        examples = [[e for song in fold for e in voter_examples(song, rng)] for fold in folds]
        voters, choices = [], []
        for held_out, fold in enumerate(folds):
            voter = fit_voter([e for i in range(_FOLDS) if i != held_out for e in examples[i]])
            voters.append(voter)
            # The ranker must see votes on songs that the voter has not learnt.
            for song in fold:
                if readings := all_readings(song.record, [voter]):
                    right = np.array([song.bar_right(r.onsets, r.tempo) for r in readings])
                    choices.append((readings, right))
        weights = _fit_ranker(
            [(_features(r), right.argmax()) for r, right in choices if right.max() > 0.5]
        )
        picks = [(*_pick(readings, weights), right) for readings, right in choices]
        judge = LogisticRegression(max_iter=500)
        # Each pick counts as right and as wrong, by its share of notes of each kind.
        shares = np.array([right[best] for best, _, right in picks])
        cases = [case for _, case, _ in picks]
        judge.fit(cases * 2, np.repeat([1, 0], len(cases)), np.append(shares, 1 - shares))
        return cls(voters, weights, judge)

    def best_reading(self, record: Record) -> tuple[Reading, float] | None:
        """The likeliest reading and its expected share of right notes; None if no grid fits."""
        readings = all_readings(record, self.voters)
        if not readings:
            return None
        best, case = _pick(readings, self.weights)
        return readings[best], float(self.judge.predict_proba([case])[0, 1])

    def recover(self, record: Record) -> Record | None:
        """A copy in quarter notes, with meter, tempo and `bars_sure`; None if no grid fits."""
        found = self.best_reading(record)
        if found is None:
            return None
        reading = found[0]
        notes = [
            [int(onset) / STEPS_PER_QUARTER, int(end - onset) / STEPS_PER_QUARTER, note[2]]
            for onset, end, note in zip(reading.onsets, reading.ends, record["notes"], strict=True)
        ]
        timing = {"meter": [4, 4], "tempo": round(reading.tempo, 1), "bars_sure": found[1] >= SURE}
        return {**record, "notes": notes, **timing}


def score_grid(finder: GridFinder, records: Iterable[Record], takes: int = 4) -> dict[str, float]:
    """Recovery on songs whose bars are known, each degraded `takes` times.

    "Right" is an excerpt's share of notes in their true place, at the true tempo, averaged over
    excerpts. An excerpt is "whole" when nine notes in ten are right in the bar.
    """
    rng = np.random.default_rng(1)
    rows = []
    for song in [d for record in records for _ in range(takes) if (d := degrade(record, rng))]:
        if found := finder.best_reading(song.record):
            placing = found[0].onsets, found[0].tempo
            octave = abs(abs(np.log2(found[0].tempo / song.tempo)) - 1) < 0.05
            rows.append([found[1], song.beat_right(*placing), song.bar_right(*placing), octave])
        else:
            rows.append([0, 0, 0, 0])
    sureness, beat, bar, octaves = np.array(rows).T
    accepted = sureness >= SURE
    figures = {"excerpts": len(rows), "accepted": float(accepted.mean())}
    measures = {
        "beat_right": beat,
        "bar_right": bar,
        "whole": bar >= 0.9,
        "half_or_double_time": octaves,
    }
    for name, values in measures.items():
        figures[name] = float(values.mean())
        figures[f"{name}_among_accepted"] = float(values[accepted].sum() / max(1, accepted.sum()))
    return figures


def _features(readings: Sequence[Reading]) -> np.ndarray:
    return np.array([np.concatenate([r.evidence, r.profile]) for r in readings])


def _pick(readings: Sequence[Reading], weights: np.ndarray) -> tuple[int, np.ndarray]:
    """The best reading's index, and the case for it that the judge hears."""
    chances = softmax(_features(readings) @ weights)
    best = int(chances.argmax())
    return best, np.append(readings[best].evidence, logit(min(chances[best], 0.999)))


def _fit_ranker(choices: Sequence[tuple[np.ndarray, np.intp]]) -> np.ndarray:
    """A conditional logit, given each song's [readings, features] and the right reading."""
    width = max(len(rows) for rows, _ in choices)
    features = np.zeros((len(choices), width, choices[0][0].shape[1]))
    padding = np.full((len(choices), width), -np.inf)
    for song, (rows, right) in enumerate(choices):
        features[song, : len(rows)] = rows - rows[right]
        padding[song, : len(rows)] = 0

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = features @ weights + padding
        slope = np.tensordot(softmax(scores, axis=1), features)
        return logsumexp(scores, axis=1).sum() + 0.05 * weights @ weights, slope + 0.1 * weights

    return minimize(loss, np.zeros(features.shape[2]), jac=True, method="L-BFGS-B", tol=1e-6).x
