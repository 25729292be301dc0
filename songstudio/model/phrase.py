"""A line's notes as the model sees them, and how one phrase relates to an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from songstudio.model.fields import UNKNOWN, Ints
from songstudio.model.grid import Grid
from songstudio.song import Key, Line, Meter

PITCHES = range(44, 92)
CENTRES = range(62, 74)  # every song is moved so that its median pitch is one of these


class Advance(IntEnum):
    """What follows a note. END is the paper's [SEP]."""

    NEXT_SYLLABLE = 0
    HOLD = 1
    END = 2


class Echo(IntEnum):
    """How much a phrase takes from its parent, the earlier phrase that is most like it."""

    NEW = 0
    RHYTHM = 1  # its rhythm, on other pitches
    VARIED = 2  # a good half of its tune
    CLOSE = 3  # its tune, give or take a note
    SAME = 4


def transposition(key: Key, centre_pitch: int) -> int:
    """The semitones that move a song to C major or A minor, in the model's octave."""
    to_c = -7 * key.sharps
    return CENTRES.start + (centre_pitch + to_c - CENTRES.start) % 12 - centre_pitch


@dataclass(frozen=True, eq=False)
class Phrase:
    """One entry a note in each array. Times are steps of `grid`, and pitches are transposed."""

    grid: Grid
    onset: Ints
    length: Ints
    pitch: Ints
    syllable: Ints  # in a line without words, each note counts as one

    @classmethod
    def of(cls, line: Line, meters: Sequence[Meter], semitones: int) -> "Phrase":
        grid = Grid.around(meters, line.notes[0].start_tick)
        index = np.arange(len(line.notes))
        onset = np.array([grid.step(note.start_tick) for note in line.notes])
        onset = np.maximum.accumulate(onset - index) + index  # no two notes on one step
        length = np.array([grid.step(note.end_tick) for note in line.notes]) - onset
        pitch = np.array([note.pitch for note in line.notes]) + semitones
        syllable = np.zeros_like(index) if line.words else index
        for number, sung in enumerate(line.syllables):
            if sung.link:
                syllable[sung.link.first_note :] = number
        return cls(grid, onset, np.maximum(length, 1), pitch, syllable)

    def __len__(self) -> int:
        return len(self.onset)

    @cached_property
    def gap(self) -> Ints:
        """Steps since the previous onset; for the first note, since the grid's origin."""
        return self.onset - previous(self.onset, 0)

    @cached_property
    def interval(self) -> Ints:
        return self.pitch - previous(self.pitch, UNKNOWN)

    @cached_property
    def held(self) -> Ints:
        """1 where a note carries on the previous note's syllable."""
        return (self.syllable == previous(self.syllable, -1)).astype(np.int64)

    @cached_property
    def advance(self) -> Ints:
        return np.append(self.held[1:], Advance.END)

    @cached_property
    def _midpoints(self) -> Ints:
        return (self.onset[:-1] + self.onset[1:]) // 2

    def nearest(self, onset: Ints) -> Ints:
        """The index of the note that starts closest to each onset."""
        return self._midpoints.searchsorted(onset)

    def likeness(self, parent: "Phrase") -> tuple[float, float]:
        """The shares of rhythm and of tune that the two have in common, each from 0 to 1."""
        near = parent.nearest(self.onset)
        offset = np.abs(parent.onset[near] - self.onset)
        same_pitch = (parent.pitch[near] == self.pitch) & (offset <= 6)
        size = max(len(self), len(parent))
        return np.count_nonzero(offset == 0) / size, np.count_nonzero(same_pitch) / size

    def find_parent(self, earlier: Sequence["Phrase"]) -> tuple[Echo, "Phrase | None"]:
        best, rhythm, tune = None, 0.0, 0.0
        for parent in reversed(earlier):
            if 3 * abs(len(parent) - len(self)) <= len(self) + 3:
                shared = self.likeness(parent)
                if shared[0] + 2 * shared[1] > rhythm + 2 * tune:
                    best, (rhythm, tune) = parent, shared
                if rhythm == tune == 1:
                    return Echo.SAME, best
        if tune >= 0.75:
            return Echo.CLOSE, best
        if tune >= 0.5 and rhythm >= 0.5:
            return Echo.VARIED, best
        return (Echo.RHYTHM, best) if rhythm >= 0.75 else (Echo.NEW, None)


def previous(values: Ints, first: int) -> Ints:
    """Each value's predecessor."""
    return np.concatenate(([first], values[:-1]))
