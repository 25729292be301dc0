"""Which notes of a line to be written carry on a syllable, and so which slots it has."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from songstudio.engine.words.pairs import Floats
from songstudio.engine.words.slots import Slots, find_slots, follows_rest
from songstudio.engine.words.songmass_scorer import SongMassScorer
from songstudio.model.codec import Conditions
from songstudio.model.phrase import Phrase
from songstudio.song import Line, Song, Word

SURE_HOLD = 0.7  # log odds; a melisma in the wrong place is worse than none
_POSSIBLE_HOLD = -4.0  # from here up, the words may have one if they read better with it
_DOUBT = 0.7  # the weight of those odds, which leaves about as many melismas as people have


class Melismas:
    """`kept` has the words that stay in each line."""

    def __init__(
        self, songmass: SongMassScorer, song: Song, kept: Mapping[int, Sequence[Word]]
    ) -> None:
        self._songmass, self._song, self._kept = songmass, song, kept
        self.conditions = Conditions.of(song)
        self.odds, self.slots = cache(self._odds), cache(self._slots)

    def phrase(self, line: Line) -> Phrase:
        return Phrase.of(Line(notes=line.notes), self._song.meters, self.conditions.semitones)

    def choices(self, number: int) -> list[tuple[Slots, float]]:
        """The usual slots and perhaps those with one more melisma, each with its score."""
        usual, held = self.slots(number), self._held(number)
        odds = np.where(held, -np.inf, self.odds(number))
        if self._song.lines[number].words or odds.max() < _POSSIBLE_HOLD:
            return [(usual, 0.0)]
        held[odds.argmax()] = True
        return [(usual, 0.0), (find_slots(usual.line, usual.phrase, held), _DOUBT * odds.max())]

    def of_size(self, number: int, syllables: int) -> Slots | None:
        """With as many of the likeliest melismas as leave this many slots, if the rests allow."""
        odds = self.odds(number)
        if not np.isinf(odds).sum() <= syllables <= len(odds):
            return None
        held = np.zeros(len(odds), dtype=bool)
        held[np.argsort(-odds, kind="stable")[: len(odds) - syllables]] = True
        line = self._song.lines[number]
        return find_slots(line, self.phrase(line), held)

    def _slots(self, number: int) -> Slots:
        line = self._song.lines[number]
        return find_slots(line, self.phrase(line), self._held(number), self._kept[number])

    def _held(self, number: int) -> np.ndarray:
        """Melismas stay where the line has them. Elsewhere they go where the model expects one."""
        held = self.odds(number) > SURE_HOLD
        for link in (s.link for s in self._song.lines[number].syllables if s.link):
            held[link.notes] = np.arange(link.note_count) > 0
        return held

    def _odds(self, number: int) -> Floats:
        """From the line's own notes alone, so that a tune has the same odds each time."""
        phrase = self.phrase(self._song.lines[number])
        odds = self._songmass.held_odds(phrase, self.conditions)
        odds[0] = -np.inf
        return np.where(follows_rest(phrase), -np.inf, odds)
