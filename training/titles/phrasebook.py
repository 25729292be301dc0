"""Model-written titles for playlists that have none."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from random import Random

from songstudio.engine.titles.facts import Facts
from songstudio.engine.titles.styles import styles_for
from songstudio.model.titles import words as w
from songstudio.model.titles.genres import Genres

PHRASEBOOK = Path(__file__).parent / "phrasebook.toml"
_PARTS = ("mood", "scene", "image")
_PART = re.compile(r"\{(\w+)\}")
_SLOT = re.compile(r"<\w+>")
# Titles that use these are drawn more often, being the more telling where they can be used.
_WEIGHTS = {w.DECADE: 3.0, w.LEAD: 3.0, w.SECOND_GENRE: 1.3}

Title = tuple[str, list[str]]  # a style, and words with slots


def _listed(table: Mapping[str, str]) -> dict[str, list[str]]:
    return {name: [title.strip() for title in text.split("|")] for name, text in table.items()}


class Phrasebook:
    def __init__(self, genres: Genres) -> None:
        book = tomllib.loads(PHRASEBOOK.read_text(encoding="utf-8"))
        self._styles = _listed(book["styles"] | book["themes"])
        patterns = [re.compile(rf"\b(?:{family.pop('genres')})\b") for family in book["families"]]
        self._families = [_listed(family) for family in [*book["families"], book["mixed"]]]
        self._family_of = [
            next(n for n, pattern in enumerate(patterns) if pattern.search(key))
            for key in genres.keys
        ]
        self._usable = cache(self._find_usable)

    def every_title(self) -> Iterator[Title]:
        for style, titles in self._styles.items():
            for title in titles:
                part = _PART.search(title)
                phrases = (
                    [p for family in self._families for p in family[part[1]]] if part else [""]
                )
                for phrase in phrases:
                    yield style, w.tokens(_PART.sub(phrase, title))

    def titles(self, facts: Facts, count: int, random: Random) -> list[Title]:
        genre = facts.genre_slots.get(w.GENRE)
        family = self._families[-1 if genre is None else self._family_of[genre]]
        styles, slots = styles_for(facts), frozenset(facts.slots)
        # Moods and images depend on the music, so there is the most to learn in them.
        weights = [{w.SCENE: 3, w.IMAGE: 3, w.BORROWED: 0.3}.get(style, 1.2) for style in styles]
        found = []
        for style in random.choices(styles, weights, k=count) if styles else ():
            titles, chances = self._usable(style, slots)
            if titles:
                (title,) = random.choices(titles, chances)
                title = _PART.sub(lambda part: random.choice(family[part[1]]), title)
                found.append((style, w.tokens(title)))
        return found

    def _find_usable(self, style: str, slots: frozenset[str]) -> tuple[list[str], list[float]]:
        titles = [title for title in self._styles[style] if slots >= set(_SLOT.findall(title))]
        chances = [max([1, *(_WEIGHTS.get(s, 1) for s in _SLOT.findall(t))]) for t in titles]
        return titles, chances
