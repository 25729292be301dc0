"""From many draws to a few titles that differ from each other and from the library's others."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from songstudio.engine.titles.facts import Facts
from songstudio.engine.titles.sampling import Draw
from songstudio.model.titles import words as w
from songstudio.playlists.titled import Suggestion

_SMALL = {*("a", "an", "and", "the", "of", "in", "on", "for", "to", "with", "by", "at"), *",:"}
# How much it tells a listener to have each of these in a title. Tuned on the `valid` playlists.
_TELLING = {w.GENRE: 1.0, w.SOLO: 1.8, w.LEAD: 1.2, w.BROAD_GENRE: 0.7}
_DATED, _THEMED = 1.2, 1.5
_SPLIT = 0.5  # for naming two genres where neither is clearly ahead
_SONGS = 0.9  # "indie songs" is how listeners themselves put it
_WORD_COST = 0.2
_CLEAR_SHARE = 0.55  # a genre with less is better named together with the next
_CLUMSY = re.compile(r"music (?:songs|tunes)|music and .* (?:music|songs)", re.IGNORECASE)
_LONGEST = 60
# What it costs a title to be of the same style as one already chosen.
_SAME_STYLE = {w.PLAIN: 5.5, w.SCENE: 3.5, w.IMAGE: 3.5, w.ARTISTS: 4.5}


class Candidate(NamedTuple):
    text: str
    style: str
    wording: frozenset[str]  # what would make another title seem the same: its words and shape
    specific: bool
    score: float


class Library:
    """The titles offered so far, without regard to case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.tops = {title.casefold() for title in taken}
        self.offered = Counter(self.tops)

    def add(self, suggestions: Sequence[Suggestion]) -> None:
        self.tops.update(top.text.casefold() for top in suggestions[:1])
        self.offered.update(suggestion.text.casefold() for suggestion in suggestions)


def candidates(draws: Iterable[Draw], facts: Facts) -> list[Candidate]:
    split = bool(facts.genres) and facts.genres[facts.genre_slots[w.GENRE]] < _CLEAR_SHARE
    found = []
    for style, words, log_chance in set(draws):
        text = w.spelt_out(words, facts.slots)
        wording = frozenset(word for word in words if word not in _SMALL and word not in w.SLOTS)
        spoken = text.lower().split()
        echoed = style != w.IMAGE and any(spoken.count(word) > 1 for word in wording)
        if echoed or len(text) > _LONGEST or _CLUMSY.search(text):
            continue
        if words[0] not in w.NAMES:  # a name keeps its own case
            text = text[:1].upper() + text[1:]
        specific = any(word in w.SLOTS and word != w.TRACK for word in words)
        score = 0.1 * log_chance - _WORD_COST * len(words)
        score += max(_TELLING.get(word, 0) for word in words)
        score += _DATED if w.DECADE in words else _SONGS * ("songs" in words)
        score += _SPLIT * (split and w.SECOND_GENRE in words) + _THEMED * (style == facts.theme)
        shape = {f"{style} {words[0] in w.SLOTS}"} if style == w.SCENE else {w.TRACK} & {*words}
        found.append(Candidate(text, style, wording | shape, specific, score))
    return found


def choose(
    pool: Sequence[Candidate], styles: Sequence[str], count: int, library: Library
) -> list[Suggestion]:
    """Takes the styles roughly in turn, and shuns a title that already tops another playlist."""
    left = {c.text.casefold(): c for c in sorted(pool, key=lambda c: (c.score, c.text, c.style))}
    # Each candidate's worth is kept up to date as others are chosen.
    worth = {
        key: c.score
        - 0.4 * styles.index(c.style)
        - 0.8 * (c.style != styles[0])
        - 2 * (c.style == w.BORROWED)
        - 5 * (key in library.tops)
        for key, c in left.items()
    }
    chosen: list[Candidate] = []
    while left and len(chosen) < count:
        key = max(worth, key=worth.__getitem__)
        best = left.pop(key)
        del worth[key]
        for key, other in left.items():
            worth[key] -= _SAME_STYLE.get(best.style, 4) * (other.style == best.style)
            worth[key] -= 2 * bool(other.wording & best.wording)
            worth[key] -= 1.5 * (not other.specific and not best.specific)
            if not chosen:
                worth[key] -= min(1.5, 0.5 * library.offered[key])
        chosen.append(best)
    return [Suggestion(c.text, c.style) for c in chosen]
