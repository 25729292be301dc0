"""The baseline for note likelihood: counts, on the very tokens that the network predicts."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from statistics import fmean

import numpy as np

from songstudio.model.melody import GAPS, STEP, TARGETS
from songstudio.model.phrase import PITCHES, Advance
from training.data.pool import Window

_DISCOUNT = 0.8
_CLASSES = (len(GAPS), len(PITCHES), len(Advance), len(GAPS), len(GAPS))  # by TARGETS
Chain = list[Hashable]  # contexts, from the shortest


class Trigram:
    """Each part of a note given that part of the two notes before, with absolute discounting.

    Like the network, it knows where lines start and which syllable is the last, and it sees a
    note's gap before predicting the rest inside that gap. It is the mean of two such models, one
    of which also knows the place in the bar.
    """

    def __init__(self, windows: Iterable[Window]) -> None:
        self._counts: dict[Hashable, Counter[int]] = defaultdict(Counter)
        for window in windows:
            for part, chains, value in _events(window):
                for context in {*chains[0], *chains[1]}:
                    self._counts[part, context][value] += 1
        self._totals = {context: seen.total() for context, seen in self._counts.items()}

    def nats(self, window: Window) -> np.ndarray:
        """The total for each of TARGETS."""
        totals = np.zeros(len(TARGETS))
        for part, chains, value in _events(window):
            totals[part] -= math.log(fmean(self._chance(part, chain, value) for chain in chains))
        return totals

    def _chance(self, part: int, chain: Chain, value: int) -> float:
        chance = 1 / _CLASSES[part]
        for context in chain:
            if seen := self._counts.get((part, context)):
                kept = max(seen[value] - _DISCOUNT, 0)
                chance = (kept + _DISCOUNT * len(seen) * chance) / self._totals[part, context]
        return chance


def _events(window: Window) -> Iterator[tuple[int, list[Chain], int]]:
    """Which of TARGETS, its contexts in each model, and its class."""
    notes = [[-1] * len(TARGETS)] * 2 + window["targets"].tolist()
    told = window["steps"][:, STEP.columns("first", "left", "position")].tolist()
    for older, old, note, (first, left, place) in zip(
        notes, notes[1:], notes[2:], told, strict=False
    ):
        for part, known in enumerate((first, None, left == 1, note[0], None)):
            if note[part] >= 0:
                pasts = [(), (old[part],), (old[part], older[part])]
                blind: Chain = [(known, past) for past in pasts]
                placed: Chain = [blind[0], *((known, past, place) for past in pasts)]
                yield part, [blind, placed], note[part]
