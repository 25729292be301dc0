"""Songs whose bars are known, damaged as LMD is, to fit and to score grid recovery."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from training.data.grid_pulse import STEPS_PER_BAR, STEPS_PER_QUARTER

Record = dict[str, Any]
FEWEST_NOTES = 24
_WORDS_DROPPED = 0.1


@dataclass(frozen=True)
class Degraded:
    """`record` is in seconds. `bar_steps` are its notes' true places in their bars."""

    record: Record
    tempo: float
    bar_steps: np.ndarray
    in_four: bool

    def in_place(self, steps: np.ndarray, tempo: float, period: int) -> np.ndarray:
        """Which notes are where they belong in a period. At another tempo, none is."""
        near = (steps - self.bar_steps + 1.5) % period < 3
        return near & (abs(tempo / self.tempo - 1) < 0.03)

    def beat_right(self, steps: np.ndarray, tempo: float) -> float:
        """The share of notes that have the right place in the beat."""
        return float(self.in_place(steps, tempo, STEPS_PER_QUARTER).mean())

    def bar_right(self, steps: np.ndarray, tempo: float) -> float:
        """The same, in the bar. A song that is not in four is never right."""
        return float(self.in_place(steps, tempo, STEPS_PER_BAR).mean()) * self.in_four


def degrade(record: Record, rng: np.random.Generator) -> Degraded | None:
    """An excerpt in seconds, played loosely, one note a syllable, with words and time missing.

    None where the song has no tempo or too few notes.
    """
    syllables = record.get("syllables") or [[i, "", True] for i in range(len(record["notes"]))]
    word = np.cumsum([starts_word for _, _, starts_word in syllables])
    kept = np.flatnonzero(rng.random(len(word) + 1)[word] > _WORDS_DROPPED)
    count = int(rng.integers(80, 280))
    first = rng.integers(max(1, len(kept) - count)) if rng.random() < 0.5 else 0
    kept = kept[first : first + count]
    # Some missing words take with them the time that led up to them.
    sung_onsets = [record["notes"][syllable[0]][0] for syllable in syllables]
    slips = (np.diff(kept) > 1) & (rng.random(len(kept[1:])) < rng.choice([0, 0.1, 0.3]))
    lost = np.cumsum([0, *(np.diff(sung_onsets)[kept[:-1]] * slips)])
    syllables = [syllables[i] for i in kept]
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
    seconds = np.sort((onsets - lost) * 60 / tempo + jitter)
    held = lengths * 60 / tempo * rng.uniform(0.6, 1) * rng.uniform(0.85, 1, len(onsets))
    damaged: Record = {"notes": np.column_stack([seconds - seconds[0], held, pitches]).tolist()}
    if record.get("syllables"):
        if rng.random() < 0.5:  # from some note on, the words run one note early
            del syllables[rng.integers(len(syllables))]
        damaged["syllables"] = [[i, text, starts] for i, (_, text, starts) in enumerate(syllables)]
    scale = STEPS_PER_QUARTER / beat_quarters
    in_four = bar_quarters / beat_quarters == 4
    return Degraded(damaged, tempo / beat_quarters, in_bar * scale, in_four)
