"""Notices a long run of a training melody, using a Bloom filter that holds no songs."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from songstudio.model.fields import Ints
from songstudio.model.location import read_tables

FILE = "originality.safetensors"
RUN_NOTES = 16
_BITS_A_RUN = 14  # about one false alarm in 800 runs, which costs one candidate
_PROBES = np.arange(9, dtype=np.uint64)
_FEWEST_MOVES, _FEWEST_INTERVALS = 8, 4  # a run with fewer belongs to nobody
_POWERS = np.cumprod(np.full(RUN_NOTES - 1, 0x9E3779B97F4A7C15, dtype=np.uint64))


class RunIndex:
    """Runs are compared by their intervals, so another key or rhythm does not hide one."""

    file = FILE
    size = RUN_NOTES - 1

    def __init__(self, bits: NDArray[np.uint8]) -> None:
        self.bits = bits

    @classmethod
    def of(cls, sequences: Iterable[Ints]) -> Self:
        hashes = np.unique(np.concatenate([np.zeros(0, np.uint64), *map(cls._hashes, sequences)]))
        bits = np.zeros(8 * (len(hashes) * _BITS_A_RUN // 8 + 64), dtype=bool)
        bits[_places(hashes, len(bits))] = True
        return cls(np.packbits(bits, bitorder="little"))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(read_tables(folder, cls.file, {"bits": None})["bits"])

    def found(self, values: Ints) -> set[int]:
        """The hashes of those runs of the values that the index knows."""
        hashes = self._hashes(values)
        byte, bit = np.divmod(_places(hashes, 8 * len(self.bits)), 8)
        return set(hashes[(self.bits[byte] >> bit & 1).all(axis=1)].tolist())

    @classmethod
    def runs(cls, values: Ints) -> Ints:
        """[run, size]: the distinctive runs of some pitches."""
        runs = cls.windows(np.diff(values))
        kinds = 1 + np.count_nonzero(np.diff(np.sort(runs)), axis=1)
        moves = np.count_nonzero(runs, axis=1)
        return runs[(moves >= _FEWEST_MOVES) & (kinds >= _FEWEST_INTERVALS)] + 128

    @classmethod
    def windows(cls, values: Ints) -> Ints:
        if len(values) < cls.size:
            return np.zeros((0, cls.size), dtype=np.int64)
        return sliding_window_view(values, cls.size)

    @classmethod
    def _hashes(cls, values: Ints) -> NDArray[np.uint64]:
        mixed = (cls.runs(values).astype(np.uint64) * _POWERS[: cls.size]).sum(axis=1)
        return (mixed ^ mixed >> np.uint64(29)) * _POWERS[0]


def _places(hashes: NDArray[np.uint64], size: int) -> Ints:
    """[run, probe]"""
    first, stride = np.divmod(hashes[:, None], np.uint64(2**32))
    return ((first + _PROBES * stride) % np.uint64(size)).astype(np.int64)
