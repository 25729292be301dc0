"""The words of titles. A title opens with its style, and may hold slots for facts."""

import re
from collections.abc import Iterable, Mapping, Sequence

PAD, UNKNOWN, END = range(3)
MARKS = ("[pad]", "[unknown]", "[end]")

GENRE, SECOND_GENRE, BROAD_GENRE, DECADE = "<genre>", "<genre2>", "<broad>", "<decade>"
SOLO, LEAD, ARTIST, SECOND_ARTIST, TRACK = "<solo>", "<lead>", "<artist>", "<artist2>", "<track>"
EXAMPLE, SECOND_EXAMPLE = "<example>", "<example2>"  # leading artists whose main genre is GENRE
NAMES = (SOLO, LEAD, ARTIST, SECOND_ARTIST, EXAMPLE, SECOND_EXAMPLE)
SLOTS = (GENRE, SECOND_GENRE, BROAD_GENRE, DECADE, *NAMES, TRACK)

# Each theme of track names is a style too. FREE is for titles as people wrote them, names and
# all: the paper's models write in it, and ours learns from it without suggesting in it.
PLAIN, ARTISTS, SCENE, IMAGE, BORROWED, FREE = (
    "plain", "artists", "scene", "image", "borrowed", "free",
)  # fmt: skip

_TOKEN = re.compile(r"<\w+>|\w+(?:['’&.-]\w+)*|[,:&]")


def tokens(title: str) -> list[str]:
    return _TOKEN.findall(title)


def opening(style: str) -> str:
    return f"[{style}]"


def spelt_out(words: Iterable[str], slots: Mapping[str, str]) -> str:
    return "".join(w if w in ",:" else " " + slots.get(w, w) for w in words).lstrip()


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._numbers = {word.lower(): number for number, word in enumerate(words)}

    def number(self, word: str) -> int:
        return self._numbers.get(word.lower(), UNKNOWN)

    def encode(self, style: str, words: Iterable[str]) -> list[int]:
        return [self.number(opening(style)), *map(self.number, words), END]
