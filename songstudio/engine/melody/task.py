"""One line to be written, and the candidates that come back for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from songstudio.engine.melody import scansion
from songstudio.engine.melody.habits import Habits
from songstudio.engine.prosody import strengths
from songstudio.model.fields import Ints
from songstudio.model.grid import Grid
from songstudio.model.melody import Brief
from songstudio.model.phrase import Echo, Phrase

Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Given:
    """What is fixed of a line's first notes. Each list holds for as long as it lasts."""

    onset: tuple[int, ...] = ()
    pitch: tuple[int, ...] = ()
    advance: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class LineTask:
    """What the network is told, and what it must obey. Times are steps of the brief's grid."""

    brief: Brief
    earliest: int  # for the first onset that is not given
    latest: int  # for the last onset
    pitches: range  # the singer's, transposed
    reach: float  # how far from its centre the song's character goes, in semitones
    step_s: float
    start: int | None = None  # the first sixteenth of the eighth in which it should come in
    given: Given = field(default_factory=Given)
    habits: Habits | None = None  # None where it only has to keep to its parent
    hook: bool = False
    chords_yield: bool = False  # the chord under its last note can be changed to suit the goal
    next_pitch: int | None = None  # where the following line is known to start
    heard: Sequence[Phrase] = ()  # earlier takes, which it must not be like
    attempt: int = 0

    @cached_property
    def strengths(self) -> Ints:
        return strengths(self.brief.lyric)

    @cached_property
    def kinds(self) -> Ints:
        return scansion.kinds(self.brief.lyric)

    @property
    def goal(self) -> int | None:
        """The pitch class on which a line that closes a section should end."""
        return self.brief.setting.get("goal")

    @property
    def followed(self) -> Phrase | None:
        """The parent, if the line should keep close to its tune."""
        return self.brief.parent if self.brief.setting["echo"] >= Echo.CLOSE else None


@dataclass(frozen=True, eq=False)
class Candidates:
    """Arrays of [candidate, note]. Past a candidate's size, each repeats its last note."""

    grid: Grid
    size: Ints
    onset: Ints
    length: Ints
    pitch: Ints
    syllable: Ints
    surprise: Floats  # the network's own nats for each note's onset and pitch

    @classmethod
    def of(cls, phrase: Phrase) -> "Candidates":
        arrays = (phrase.onset, phrase.length, phrase.pitch, phrase.syllable)
        onset, length, pitch, syllable = (array[None] for array in arrays)
        size = np.array([len(phrase)])
        return cls(phrase.grid, size, onset, length, pitch, syllable, np.zeros(onset.shape))

    def phrase(self, index: int) -> Phrase:
        arrays = (self.onset, self.length, self.pitch, self.syllable)
        return Phrase(self.grid, *(array[index, : self.size[index]] for array in arrays))

    @cached_property
    def real(self) -> Flags:
        return np.arange(self.onset.shape[1]) < self.size[:, None]

    @cached_property
    def syllable_onset(self) -> Ints:
        """[candidate, syllable]"""
        starts = np.diff(self.syllable, prepend=-1) > 0
        return self.onset[starts].reshape(len(self.size), -1)

    def likeness(self, other: Phrase) -> tuple[Floats, Floats]:
        """`Phrase.likeness` for each candidate."""
        near = other.nearest(self.onset)
        offset = np.abs(other.onset[near] - self.onset)
        same_pitch = (other.pitch[near] == self.pitch) & (offset <= 6)
        size = np.maximum(self.size, len(other))
        return ((offset == 0) & self.real).sum(1) / size, (same_pitch & self.real).sum(1) / size
