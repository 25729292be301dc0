"""The chords that the model tells apart: six kinds on each of twelve roots."""

from functools import lru_cache

import numpy as np

from songstudio.model.fields import UNKNOWN
from songstudio.song import Harmony

KINDS = {
    "": {0, 4, 7},
    "m": {0, 3, 7},
    "7": {0, 4, 7, 10},
    "m7": {0, 3, 7, 10},
    "maj7": {0, 4, 7, 11},
    "dim": {0, 3, 6},
}
CHORDS = range(12 * len(KINDS))  # 12 * kind + root
# [chord, pitch class]
CHORD_TONES = np.array(
    [
        [(pitch - root) % 12 in intervals for pitch in range(12)]
        for intervals in KINDS.values()
        for root in range(12)
    ]
)


@lru_cache(maxsize=4096)
def chord_id(harmony: Harmony | None, semitones: int) -> int:
    """The nearest chord that the model knows, transposed."""
    if harmony is None:
        return UNKNOWN
    distances = [len(intervals ^ set(harmony.intervals)) for intervals in KINDS.values()]
    return 12 * distances.index(min(distances)) + (harmony.root + semitones) % 12


def tonic_chord(minor: bool) -> int:
    """C or Am."""
    return 12 + 9 if minor else 0
