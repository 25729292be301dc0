"""Songs whose bars are known, damaged as LMD is, to fit and to score grid recovery."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from training.data.grid_pulse import STEPS_PER_BAR, STEPS_PER_QUARTER

Record = dict[str, Any]
FEWEST_NOTES = 24
_WORDS_DROPPED = 0.1
_NOTES_RIGHT = 0.9


@dataclass(frozen=True)
class Degraded:
    """`record` is in seconds. `steps` and `bar_steps` are its true onsets in the song and bar."""

    record: Record
    tempo: float
    steps: np.ndarray
    bar_steps: np.ndarray
    in_four: bool

    def beat_right(self, steps: np.ndarray, tempo: float) -> bool:
        """Whether the metrical level is right, and nine notes in ten are in place in the beat."""
        return self._agrees(steps, tempo, STEPS_PER_QUARTER)

    def bar_right(self, steps: np.ndarray, tempo: float) -> bool:
        """The same, in the bar. A song that is not in four is never right."""
        return self.in_four and self._agrees(steps, tempo, STEPS_PER_BAR)

    def _agrees(self, steps: np.ndarray, tempo: float, period: int) -> bool:
        near = (steps - self.bar_steps + 1.5) % period < 3
        return bool(abs(tempo / self.tempo - 1) < 0.03 and near.mean() >= _NOTES_RIGHT)


def degrade(record: Record, rng: np.random.Generator) -> Degraded | None:
    """An excerpt in seconds, played loosely, one note a syllable, with words missing.

    None where the song has no tempo or too few notes.
    """
    syllables = record.get("syllables") or [[i, "", True] for i in range(len(record["notes"]))]
    word = np.cumsum([starts_word for _, _, starts_word in syllables])
    kept = np.flatnonzero(rng.random(len(word) + 1)[word] > _WORDS_DROPPED)
    count = int(rng.integers(80, 280))
    first = rng.integers(max(1, len(kept) - count)) if rng.random() < 0.5 else 0
    syllables = [syllables[i] for i in kept[first : first + count]]
    if len(syllables) < FEWEST_NOTES or not record.get("tempo"):
        return None
    onsets, lengths, pitches = np.array([record["notes"][s[0]] for s in syllables], float).T
    beats, unit = record["meter"]
    bar_quarters = 4 * beats / unit
    in_bar = onsets % bar_quarters
    if barlines := record.get("barlines"):
        bar = np.maximum(np.searchsorted(barlines, onsets + 1e-3) - 1, 0)
        in_bar = (onsets - np.array(barlines)[bar]) % bar_quarters
    # A sequencer holds 12/8 as 4/4 with triplets.
    beat_quarters = 1.5 if (beats, unit) == (12, 8) else 1.0
    tempo = record["tempo"] * rng.uniform(0.95, 1.05)
    jitter = rng.normal(0, rng.choice([0.001, 0.001, 0.012, 0.022]), len(onsets))
    seconds = np.sort(onsets * 60 / tempo + jitter)
    held = lengths * 60 / tempo * rng.uniform(0.6, 1) * rng.uniform(0.85, 1, len(onsets))
    damaged: Record = {"notes": np.column_stack([seconds - seconds[0], held, pitches]).tolist()}
    if record.get("syllables"):
        damaged["syllables"] = [[i, text, starts] for i, (_, text, starts) in enumerate(syllables)]
    scale = STEPS_PER_QUARTER / beat_quarters
    in_four = bar_quarters / beat_quarters == 4
    return Degraded(damaged, tempo / beat_quarters, onsets * scale, in_bar * scale, in_four)
