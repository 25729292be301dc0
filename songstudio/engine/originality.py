"""Notices a long run of a training melody, using a Bloom filter that holds no songs."""

from collections.abc import Iterable
from pathlib import Path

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

    def __init__(self, bits: NDArray[np.uint8]) -> None:
        self.bits = bits

    @classmethod
    def of(cls, melodies: Iterable[Ints]) -> "RunIndex":
        hashes = np.unique(np.concatenate([_hashes(pitches) for pitches in melodies]))
        bits = np.zeros(8 * (len(hashes) * _BITS_A_RUN // 8 + 64), dtype=bool)
        bits[_places(hashes, len(bits))] = True
        return cls(np.packbits(bits, bitorder="little"))

    @classmethod
    def load(cls, folder: Path) -> "RunIndex":
        return cls(read_tables(folder, FILE, {"bits": None})["bits"])

    def found(self, pitches: Ints) -> set[int]:
        """The hashes of those runs of the pitches that the index knows."""
        hashes = _hashes(pitches)
        byte, bit = np.divmod(_places(hashes, 8 * len(self.bits)), 8)
        return set(hashes[(self.bits[byte] >> bit & 1).all(axis=1)].tolist())


def _hashes(pitches: Ints) -> NDArray[np.uint64]:
    """One for each distinctive run."""
    if len(pitches) < RUN_NOTES:
        return np.zeros(0, dtype=np.uint64)
    runs = sliding_window_view(np.diff(pitches), RUN_NOTES - 1)
    kinds = 1 + np.count_nonzero(np.diff(np.sort(runs)), axis=1)
    distinctive = (np.count_nonzero(runs, axis=1) >= _FEWEST_MOVES) & (kinds >= _FEWEST_INTERVALS)
    mixed = ((runs[distinctive] + 128).astype(np.uint64) * _POWERS).sum(axis=1)
    return (mixed ^ mixed >> np.uint64(29)) * _POWERS[0]


def _places(hashes: NDArray[np.uint64], size: int) -> Ints:
    """[run, probe]"""
    first, stride = np.divmod(hashes[:, None], np.uint64(2**32))
    return ((first + _PROBES * stride) % np.uint64(size)).astype(np.int64)
