"""What the search asks of a model, and what the model is told about the line."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from songstudio.engine.words.pairs import Floats
from songstudio.engine.words.slots import Slots
from songstudio.model.codec import Conditions
from songstudio.model.fields import Ints
from songstudio.song import Line, Meter, SectionKind, Word

NEXT_LINE_WORDS = 3  # that a line must lead into


class Stanza(NamedTuple):
    kind: SectionKind
    lines: tuple[Line, ...]


@dataclass(frozen=True, eq=False)
class Context:
    """A line to write. `before` has the words so far, and ends with the line's own section."""

    slots: Slots
    conditions: Conditions
    meters: Sequence[Meter]
    theme: str
    before: tuple[Stanza, ...]
    after: Line | None  # the next line of its section, if that has its words
    ends_sentence: bool
    endings: tuple[int, ...] = ()  # in the lexicon, the last words to head for, best first


class Extension(NamedTuple):
    """Words that follow a scorer's `state` from a slot. No words at all stand for a comma."""

    state: Any
    slot: int
    words: tuple[Word, ...]


class Scorer(ABC):
    """Gives the log chances of words. Its states are its own, and last until the next `begin`."""

    @abstractmethod
    def begin(self, contexts: Sequence[Context]) -> list[Any]:
        """The state at the start of each line."""

    @abstractmethod
    def extend(self, extensions: Sequence[Extension], closing: bool) -> tuple[list[Any], Floats]:
        """The new states, and the log chance of each extension; if `closing`, as a line's end."""

    @abstractmethod
    def next_words(self, states: Sequence[Any], places: Ints) -> Floats:
        """[state, place]: about the log chance that each of these words comes next."""

    def likeliest(self, states: Sequence[Any]) -> Floats:
        """For each word of the lexicon, its highest log chance after any of the states."""
        raise NotImplementedError(f"{type(self).__name__} cannot lead a search.")

    def views(self, states: Sequence[Any]) -> Floats:
        """[state, channel]: what the model holds after each state's last word, for a critic."""
        raise NotImplementedError(f"{type(self).__name__} cannot lead a search.")

    def guidance(self, states: Sequence[Any], places: Ints) -> Floats | float:
        """[state, place]: the log of how much likelier a word makes it that the line ends well."""
        return 0.0

    def comma(self, states: Sequence[Any]) -> Floats:
        """The log chance of a comma after each state."""
        return np.full(len(states), -np.inf)

    def mark(self, state: Any) -> str | None:
        """The punctuation that best ends a closed line, if the scorer knows any."""
        return None
