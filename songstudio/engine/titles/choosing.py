"""From many draws to a few titles that differ from each other and from the library's others.

The weights here were tuned on the `valid` part of the listeners' playlists.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from songstudio.engine.titles.facts import Facts
from songstudio.engine.titles.sampling import Draw
from songstudio.model.titles import words as w
from songstudio.playlists.titled import Suggestion

_SMALL = {*("a", "an", "and", "the", "of", "in", "on", "for", "to", "with", "by", "at"), *",:"}
# How much it tells a listener to have each of these in a title.
_TELLING = {w.GENRE: 1.0, w.SOLO: 1.8, w.LEAD: 1.4, w.BROAD_GENRE: 0.9}
_DATED, _THEMED = 1.2, 1.5
_SPLIT = 0.5  # for naming two genres where neither is clearly ahead, or both hold for nearly all
_WORD_COST = 0.25
# Listeners call a playlist "indie" or "indie songs", and seldom "indie essentials".
_USAGE = {
    **{"songs": 0.35, "some": 0.2, "music": 0.15, "tunes": 0.15, "favorites": 0.1},
    **dict.fromkeys(("essentials", "playlist", "repeat", "mostly", "keep", "good", "great"), -0.5),
}
# Always on offer, whether or not they happen to be drawn.
_PLAINEST = (
    (w.PLAIN, (w.GENRE,)),
    (w.PLAIN, (w.GENRE, "songs")),
    (w.PLAIN, (w.GENRE, "and", w.SECOND_GENRE)),
    (w.PLAIN, (w.DECADE, w.GENRE)),
    (w.ARTISTS, (w.SOLO,)),
)
_USUAL_LOG_CHANCE = -3.0
_CLEAR_SHARE, _PAIRED_SHARE = 0.7, 0.85
_CLUMSY = re.compile(
    r"music (?:songs|tunes)|music and .* (?:music|songs)|\b(?:electronica?|house|techno|trance"
    r"|ambient|dubstep|breakbeat|and bass|downtempo|idm|psychedelia|chanson|(?:be)?bop) songs",
    re.IGNORECASE,
)
_JOINED_NAME = re.compile(r",| (?:and|&|\+) ", re.IGNORECASE)
_LONGEST = 60
# What it costs a title to be of the same style as one already chosen.
_SAME_STYLE = {w.PLAIN: 5.5, w.SCENE: 3.5, w.IMAGE: 3.5, w.ARTISTS: 4.5}
_APART = 30  # playlists, about a screenful
_MOST_REPEATS = 0.2


class Candidate(NamedTuple):
    text: str
    style: str
    wording: frozenset[str]  # what would make another title seem the same: its words and shape
    specific: bool
    score: float
    clear: bool  # the playlist is plainly of one genre or one artist


class Library:
    """The titles offered so far, without regard to case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._last_top: dict[str, int] = {}
        self._size = 0
        self.offered: Counter[str] = Counter()
        for title in taken:
            self.add([title])

    def add(self, titles: Sequence[str]) -> None:
        if titles:
            self._last_top[titles[0].casefold()] = self._size
            self._size += 1
            self.offered.update(title.casefold() for title in titles)

    def cost_as_top(self, key: str, clear: bool) -> float:
        """A large library has more jazz playlists than there are plain ways to say "jazz".

        So a few clear cases, far apart, share a title before one is contrived for them.
        """
        if key not in self._last_top:
            return 0.0
        spare = self._size - len(self._last_top) < _MOST_REPEATS * self._size
        return 0.2 if clear and spare and self._size - self._last_top[key] >= _APART else 5.0


def candidates(draws: Iterable[Draw], facts: Facts) -> list[Candidate]:
    share = facts.genres[facts.genre_slots[w.GENRE]] if facts.genres else 0.0
    clear = share >= _CLEAR_SHARE or w.SOLO in facts.slots
    second = facts.genre_slots.get(w.SECOND_GENRE)
    paired = not clear or (second is not None and facts.genres[second] >= _PAIRED_SHARE)
    found = []
    for style, words, log_chance in set(draws):
        text = w.spelt_out(words, facts.slots)
        wording = frozenset(word for word in words if word not in _SMALL and word not in w.SLOTS)
        spoken = text.lower().split()
        echoed = style != w.IMAGE and any(spoken.count(word) > 1 for word in wording)
        if echoed or len(text) > _LONGEST or _CLUMSY.search(text) or _misleads(style, words, facts):
            continue
        if words[0] not in w.NAMES:  # a name keeps its own case
            text = text[:1].upper() + text[1:]
        specific = any(word in w.SLOTS and word != w.TRACK for word in words)
        score = 0.05 * log_chance + sum(_USAGE.get(word, 0) - _WORD_COST for word in words)
        score += max(_TELLING.get(word, 0) for word in words) + _DATED * (w.DECADE in words)
        score += _SPLIT * (paired and w.SECOND_GENRE in words) + _THEMED * (style == facts.theme)
        shape = {f"{style} {words[0] in w.SLOTS}"} if style == w.SCENE else {w.TRACK} & {*words}
        found.append(Candidate(text, style, wording | shape, specific, score, clear))
    return found


def _misleads(style: str, words: Sequence[str], facts: Facts) -> bool:
    names = [facts.slots[word] for word in words if word in w.NAMES]
    if len(names) > 1 and "and" in words:  # where would one name end and the next begin?
        return any(map(_JOINED_NAME.search, names))
    # The mood is the narrow genre's: Sinatra is "after-hours", but he is not "after-hours pop".
    return (
        style == w.SCENE
        and w.BROAD_GENRE in words
        and facts.slots[w.BROAD_GENRE] in ("pop", "rock")
    )


def plainest(facts: Facts, styles: Sequence[str]) -> list[Candidate]:
    draws = (
        Draw(style, words, _USUAL_LOG_CHANCE)
        for style, words in _PLAINEST
        if style in styles and all(word in facts.slots for word in words if word in w.SLOTS)
    )
    return candidates(draws, facts)


def choose(
    pool: Sequence[Candidate], styles: Sequence[str], count: int, library: Library
) -> list[Suggestion]:
    """Takes the styles roughly in turn, and shuns a title that already tops another playlist."""
    left = {c.text.casefold(): c for c in sorted(pool, key=lambda c: (c.score, c.text, c.style))}
    # Each candidate's worth is kept up to date as others are chosen.
    worth = {}
    for key, c in left.items():
        lateness = 0.4 * styles.index(c.style) + 0.8 * (c.style != styles[0])
        worth[key] = c.score - lateness - 2 * (c.style == w.BORROWED)
        worth[key] -= library.cost_as_top(key, c.clear)
    chosen: list[Candidate] = []
    while left and len(chosen) < count:
        key = max(worth, key=worth.__getitem__)
        best = left.pop(key)
        del worth[key]
        taken = best.text.casefold()
        for key, other in left.items():
            worth[key] -= 3 * (other.style == best.style and (key in taken or taken in key))
            worth[key] -= _SAME_STYLE.get(best.style, 4) * (other.style == best.style)
            worth[key] -= 2 * bool(other.wording & best.wording)
            worth[key] -= 1.5 * (not other.specific and not best.specific)
            if not chosen:
                worth[key] -= min(1.5, 0.5 * library.offered[key])
        chosen.append(best)
    return [Suggestion(c.text, c.style) for c in chosen]
