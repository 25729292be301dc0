"""What makes one word better than another, beyond being likely. All scores are in nats."""

# Lists of words read best as running text.
# ruff: noqa: SIM905

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from songstudio.engine.words.lexicon import Lexicon
from songstudio.engine.words.options import LyricOptions
from songstudio.engine.words.pairs import Floats
from songstudio.engine.words.prompts import EXAMPLES
from songstudio.model.fields import Ints
from songstudio.song import Line

# The likeliest line is also the emptiest, so a word gains for being rarer than is usual.
_RARITY, _USUAL, RAREST = 0.45, 3.5, 9.0
_FILLER = -1.5
_THEME = 3.3
_USED_WORD, _USED_PAIR, _USED_OPENING, _USED_ENDING = -2.2, -1.5, -1.2, -6.0
_BORROWED = -3.0  # for three words in a row from the examples that a language model is shown
_TWICE_IN_A_LINE = -1.3  # for a function word; no other may come twice
_STRANGER = -2.0  # for "he" or "she", once a song has got going without them
_SETTLED = 2  # lines
_PEOPLE = ("he he's he'd he'll him his".split(), "she she's she'd she'll her".split())
_FRAGMENT = -3.0  # for opening a sentence with a word that hangs on the one before
_HANGING = "that to of than which who and or for with as like where into from until till".split()
_TURN = 3.0  # for opening a bridge with one of these
_TURNING = "but maybe now someday still".split()


@cache
def _shown(lexicon: Lexicon) -> dict[tuple[int, ...], list[int]]:
    """The words that follow each pair in the examples."""
    places = list(map(lexicon.place, EXAMPLES.split()))
    following: dict[tuple[int, ...], list[int]] = {}
    for i in range(2, len(places)):
        following.setdefault(tuple(places[i - 2 : i]), []).append(places[i])
    return following


class Rewards:
    """For one line. `others` are the lines around it, and the takes of it so far."""

    def __init__(
        self,
        lexicon: Lexicon,
        options: LyricOptions,
        boldness: float,
        related: Floats,
        others: Iterable[Line],
    ) -> None:
        self._lexicon = lexicon
        self.noise = 0.1 + 1.0 * options.adventure
        lines = [lexicon.places(line.words) for line in others if line.words]
        used, uses = np.unique([place for line in lines for place in line], return_counts=True)
        used = used.astype(np.int64)
        self._theme = _THEME * related
        self._theme[used] = 0
        self.anywhere: Floats = boldness * _RARITY * (lexicon.rarity.clip(max=RAREST) - _USUAL)
        self.anywhere += self._theme
        self.anywhere[lexicon.filler] += _FILLER
        self.anywhere[used] += _USED_WORD * np.sqrt(uses) * lexicon.content[used]
        self.anywhere[~lexicon.real | (lexicon.profane & (not options.profanity))] = -np.inf
        for person in map(lexicon.among, _PEOPLE):
            if len(lines) >= _SETTLED and not person[used].any():
                self.anywhere[person] += _STRANGER
        self.ending: Floats = np.where(lexicon.dangling, -np.inf, 0.0)
        self.ending[[line[-1] for line in lines]] += _USED_ENDING
        self.rhymes: Ints = np.zeros(0, dtype=np.int64)  # all that may end it, if it must rhyme
        openings = np.bincount([line[0] for line in lines], minlength=lexicon.size)
        self._opening: Floats = _USED_OPENING * np.sqrt(openings)
        self._followers = defaultdict(list)
        for line in lines:
            for first, second in pairwise(line):
                self._followers[first].append(second)

    def after(self, earlier: Sequence[int], places: Ints) -> Floats:
        """What each of `places`, which are sorted, gains or loses for following these words."""
        if not earlier:
            return self._opening[places]
        # One image a line brings the theme to mind, and three are a shopping list.
        scores = -self._theme[places] * (1 - 0.4 ** np.count_nonzero(self._theme[list(earlier)]))
        changes = dict.fromkeys(self._followers.get(earlier[-1], ()), _USED_PAIR)
        for i, place in enumerate(earlier):
            # No three words come twice, or a long line would go round in circles.
            circling = i > 1 and earlier[i - 2 : i] == earlier[-2:]
            barred = circling or self._lexicon.content[place] or place == earlier[-1]
            changes[place] = changes.get(place, 0) + (-np.inf if barred else _TWICE_IN_A_LINE)
        for place in _shown(self._lexicon).get(tuple(earlier[-2:]), ()):
            changes[place] = changes.get(place, 0) + _BORROWED
        columns = places.searchsorted(list(changes)).clip(max=len(places) - 1)
        for column, (place, change) in zip(columns, changes.items(), strict=True):
            scores[column] += change if places[column] == place else 0
        return scores

    def vary(self, luck: Floats) -> None:
        """Favours some first words at random, and more so the more adventure is asked for."""
        self._opening += self.noise * luck

    def open_sentence(self, turning: bool) -> None:
        self._opening[self._lexicon.among(_HANGING)] += _FRAGMENT
        self._opening[self._lexicon.among(_TURNING)] += _TURN * turning

    def rhyme(self, scores: Floats) -> None:
        """The line must end on a word whose score is finite."""
        self.ending = self.ending + scores
        self.rhymes = np.flatnonzero(np.isfinite(self.ending + self.anywhere))

    def steer_from(self, line: Line) -> None:
        """For the next search. A refused run may reach only one word into the line."""
        places = self._lexicon.places(line.words)
        self._opening[places[0]] = -np.inf
        self.ending[places[-1]] += _USED_WORD
