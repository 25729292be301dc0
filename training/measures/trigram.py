"""The baseline for note likelihood: counts, on the very tokens that the network predicts."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from songstudio.model.melody import GAPS, STEP, TARGETS
from songstudio.model.phrase import PITCHES, Advance
from training.data.pool import Window

_DISCOUNT = 0.8
_CLASSES = (len(GAPS), len(PITCHES), len(Advance), len(GAPS), len(GAPS))  # by TARGETS
Event = tuple[
    int, list[Hashable], int
]  # which of TARGETS, its contexts from the shortest, its class


class Trigram:
    """Each part of a note given that part of the two notes before, with absolute discounting.

    Like the network, it knows where lines start and which syllable is the last, and it sees a
    note's gap before predicting the rest inside that gap.
    """

    def __init__(self, windows: Iterable[Window]) -> None:
        self._counts: dict[Hashable, Counter[int]] = defaultdict(Counter)
        for window in windows:
            for part, contexts, value in _events(window):
                for context in contexts:
                    self._counts[part, context][value] += 1
        self._totals = {context: seen.total() for context, seen in self._counts.items()}

    def nats(self, window: Window) -> np.ndarray:
        """The total for each of TARGETS."""
        totals = np.zeros(len(TARGETS))
        for part, contexts, value in _events(window):
            chance = 1 / _CLASSES[part]
            for context in contexts:
                if seen := self._counts.get((part, context)):
                    kept = max(seen[value] - _DISCOUNT, 0)
                    chance = (kept + _DISCOUNT * len(seen) * chance) / self._totals[part, context]
            totals[part] -= math.log(chance)
        return totals


def _events(window: Window) -> Iterator[Event]:
    notes = [[-1] * len(TARGETS)] * 2 + window["targets"].tolist()
    firsts, lefts = window["steps"][:, STEP.columns("first", "left")].T.tolist()
    for older, old, note, first, left in zip(
        notes, notes[1:], notes[2:], firsts, lefts, strict=False
    ):
        for part, known in enumerate((first, None, left == 1, note[0], None)):
            if note[part] >= 0:
                yield (
                    part,
                    [(known,), (known, old[part]), (known, old[part], older[part])],
                    note[part],
                )
