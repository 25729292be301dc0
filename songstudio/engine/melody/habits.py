"""Keeps a song to its character, by counting the traits that single notes show.

The network follows a character only part of the way, and a ranker that prefers plain lines would
give every song the same one. Rests are left out, since asking for them breaks up the words.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from songstudio.engine.plan.cues import Floats
from songstudio.engine.weights import WEIGHTS
from songstudio.model.character import Character
from songstudio.model.fields import Ints
from songstudio.model.grid import STEPS_PER_QUARTER, Grid
from songstudio.model.phrase import Phrase
from songstudio.song import Key

_TRAITS = ("pace", "syncopation", "repeated_pitches", "skips", "long_notes", "melisma", "chromatic")
_SPREADS = np.array([0.3, 0.1, 0.12, 0.07, 0.08, 0.1, 0.04])  # about how far real songs differ
_OUT_OF_KEY = ~np.isin(range(12), list(Key().scale))
_LINE_NOTES = 16


@dataclass(frozen=True)
class Habits:
    """Each array has a value for each trait. The pace is counted as its logarithm."""

    wanted: Floats  # a note, or NaN where the character does not say
    excess: Floats  # over all the notes so far
    notes: int

    @classmethod
    def of(cls, character: Character, sung: Sequence[Phrase]) -> "Habits":
        wanted = np.array([getattr(character, trait) for trait in _TRAITS], dtype=float)
        wanted[0] = np.log(wanted[0])
        wanted[-2:] = np.minimum(wanted[-2:], (WEIGHTS.most_melisma, WEIGHTS.most_chromatic))
        notes = sum(len(phrase) - 1 for phrase in sung)
        return cls(wanted, sum(map(_counts, sung)) - notes * wanted, notes)

    def distance(self, counts: Floats, notes: Ints) -> Floats:
        """From the character, after each candidate of `notes` and `counts` [candidate, trait]."""
        excess = self.excess + counts - notes[:, None] * self.wanted
        return np.nansum((excess / _SPREADS) ** 2, 1) / (self.notes + _LINE_NOTES)


def marks(grid: Grid, onset: Ints, length: Ints, pitch: Ints, syllable: Ints) -> Floats:
    """[..., note] -> [..., note after the first, trait]: how much of each trait a note shows."""
    gap, move = np.diff(onset), np.abs(np.diff(pitch))
    late = onset[..., :-1] % grid.beat_steps
    pace = np.log(STEPS_PER_QUARTER / np.maximum(gap, 1))
    pushed = (late > 0) & (late + gap > grid.beat_steps)
    long = 2 * length[..., 1:] >= 3 * STEPS_PER_QUARTER
    held, chromatic = np.diff(syllable) == 0, _OUT_OF_KEY[pitch[..., 1:] % 12]
    return np.stack([pace, pushed, move == 0, move > 4, long, held, chromatic], -1)


@lru_cache(maxsize=256)
def _counts(phrase: Phrase) -> Floats:
    return marks(phrase.grid, phrase.onset, phrase.length, phrase.pitch, phrase.syllable).sum(0)
