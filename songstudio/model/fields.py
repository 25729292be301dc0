"""Named integer features, and their places in one embedding table."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Rows = NDArray[np.int16]

# So far from any real value that it stays unknown when one is added to it or taken from it.
UNKNOWN = -1_000_000


class Fields:
    """The columns of a feature matrix. Id 0 means unknown, so zeroing a column hides it."""

    def __init__(self, **values: range) -> None:
        self.values = values
        self._column = {name: i for i, name in enumerate(values)}
        self._lowest = np.array([span[0] for span in values.values()])
        self._highest = np.array([span[-1] for span in values.values()])
        sizes = [len(span) + 1 for span in values.values()]
        self.offsets = np.cumsum([0, *sizes[:-1]])
        self.size = sum(sizes)

    def __getitem__(self, name: str) -> int:
        return self._column[name]

    def columns(self, *names: str) -> list[int]:
        return [self._column[name] for name in names]

    def rows(self, count: int, **values: ArrayLike) -> Rows:
        """Ids, [count, column]. Values are clipped to their range; fields left out are unknown."""
        raw = np.full((count, len(self._column)), UNKNOWN)
        for name, value in values.items():
            raw[:, self._column[name]] = value
        ids = np.minimum(np.maximum(raw, self._lowest), self._highest) - self._lowest + 1
        return (ids * (np.abs(raw) < -UNKNOWN // 2)).astype(np.int16)
