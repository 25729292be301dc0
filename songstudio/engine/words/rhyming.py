"""Scores for a line's last word: by the rhyme that it closes, or by the rhymes that it leaves."""

import re
from collections.abc import Sequence

import numpy as np

from songstudio.engine.words.lexicon import Lexicon
from songstudio.engine.words.pairs import Floats
from songstudio.engine.words.slots import Slots, pattern_fits
from songstudio.song import Line, Word
from songstudio.text import Rhyme, plain
from songstudio.text.pronouncing import pronounce

_NEAR_RHYME, _SELF_RHYME = -0.8, -4.0  # the second is "night" with "tonight" or "knight"
_WORN = -2.5
_INFLECTIONS = ("", "s", "'s", "ed", "ing")
_PLENTY = 0.015  # the chance that a line ends on some rhyme of a word
_SCARCE, _STOCK = -1.3, -0.6  # for each nat below that, and above it, as with "day" and "you"


def closing_scores(lexicon: Lexicon, words: Sequence[Word], near: bool) -> Floats:
    """A word must rhyme with the first of these, and be no form of any of them."""
    first, *others = (
        np.append(lexicon.listed.rhymes(word.syllables)[: lexicon.unlisted], Rhyme.NONE)
        for word in words
    )
    scores = np.array([-np.inf, _NEAR_RHYME if near else -np.inf, 0.0])[first]
    for place in np.flatnonzero((first == Rhyme.EXACT) & (lexicon.share == 0)):
        sound = pronounce(lexicon.words[place].lower())[-1]
        if sound.stress and sound.phonemes == words[0].syllables[-1].phonemes:
            scores[place] += _SELF_RHYME
    for rhymes in others:  # better still if it rhymes with them all
        scores[rhymes == Rhyme.NONE] += _NEAR_RHYME
    for stem in (re.sub("('s|s|ed|ing)$", "", plain(word.text)) for word in words):
        scores[lexicon.among(stem + ending for ending in _INFLECTIONS)] = -np.inf
    scores[lexicon.places(words)] = -np.inf
    return scores


def opening_scores(lexicon: Lexicon, partners: Floats, near: bool) -> Floats:
    """A word should have rhymes, but not stock ones. `partners` scores the next endings."""
    worth = np.exp(partners - partners.max(initial=-99))
    worth /= worth.sum() or 1
    exact, close = (np.bincount(groups, worth)[groups] - worth for groups in lexicon.rhyme_groups)
    offered = exact + near * np.exp(2 * _NEAR_RHYME) * (close - exact)
    usual = np.bincount(groups := lexicon.rhyme_groups[0], np.exp(lexicon.ending - lexicon.rarity))
    scarce, stock = _PLENTY / offered.clip(min=1e-8), usual[groups] / usual.sum() / _PLENTY
    return _SCARCE * np.log(scarce.clip(min=1)) + _STOCK * np.log(stock.clip(min=1))


def worn_scores(lexicon: Lexicon, lines: Sequence[Line]) -> Floats:
    """An easy sound, such as that of "day", should not come back in section after section."""
    groups = lexicon.rhyme_groups[0]
    used = groups[lexicon.places([line.words[-1] for line in lines])]
    return np.where(np.isin(groups, used), _WORN, 0.0)


def last_word_fits(lexicon: Lexicon, slots: Slots) -> Floats:
    """How well each word's stresses sit at the end of the line."""
    starts = (len(slots) - lexicon.syllables).clip(min=0)
    return pattern_fits(slots, lexicon)[starts, lexicon.pattern]
