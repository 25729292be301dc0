"""The lyrics of one split as stanzas of plain words, without asides, chants and repeated lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from songstudio.text import heading, is_known, plain
from training.data.corpora import Record, of_split
from training.data.tidy import read_tidy
from training.words.verse import read_verse

POEMS, MODEL_WRITTEN = "verse", "model-written"
_POOLS = (POEMS, "standard", "pop", "wikifonia", "rockband", "hymn-lyrics", "pop-lyrics")
_CHANTS = re.compile(r"o+h*|a+h+|u+h+|ye+a+h*|wh?o+a*h*|he+y+|h?m+|ha|huh|la|na|da|yo|ay+|eh|hoo")
_RESPELT = {"til": "till", "cuz": "cause", "ya": "you", "thru": "through", "em": "them"} | {
    word.replace("'", ""): word
    for word in (
        *("i'm", "i've", "don't", "can't", "won't", "ain't", "didn't", "doesn't", "isn't"),
        *("couldn't", "wouldn't", "you're", "you'll", "you've", "that's", "there's", "what's"),
    )
}

_MOST_WORDS = 16  # in a line

Stanza = list[list[str]]


class Lyric(NamedTuple):
    pool: str
    stanzas: list[Stanza]
    theme: Sequence[str] = ()  # its words, if it is known

    @property
    def lines(self) -> list[list[str]]:
        return [line for stanza in self.stanzas for line in stanza]


def read_lyrics(data: Path, split: str) -> list[Lyric]:
    """One for each family of songs. A typed lyric is preferred to the words under a tune."""
    chosen = {
        record["family"]: (pool, record)
        for pool in _POOLS
        for record in of_split(read_tidy(data, pool), split)
    }
    lyrics = (Lyric(pool, list(_stanzas(_text(record)))) for pool, record in chosen.values())
    return [lyric for lyric in lyrics if lyric.stanzas]


def model_written(split: str) -> list[Lyric]:
    return [
        Lyric(MODEL_WRITTEN, list(_stanzas(song.text)), list(map(plain, song.theme.split())))
        for song in read_verse(split)
    ]


def _text(record: Record) -> str:
    if "syllables" not in record:
        return str(record["text"])
    starts = set(record["line_starts"])
    return "".join(
        ("\n" if note in starts else " ") * bool(opens) + text
        for note, text, opens in record["syllables"]
    )


def _stanzas(text: str) -> Iterator[Stanza]:
    seen: set[str] = set()
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", "\n", text)  # scraping has run some lines together
    for block in re.split(r"\n\s*\n", re.sub(r"\([^)]{,80}\)|\[[^]]{,80}]", " ", text)):
        stanza = []
        for row in block.splitlines():
            words = [_respelt(word) for word in map(plain, re.split(r"[\s,;/—]+|--", row)) if word]
            words = [word for word in words if not _CHANTS.fullmatch(word)]
            stutters = any(a == b for a, b in pairwise(words))
            if 1 < len(words) <= _MOST_WORDS and not (
                stutters or " ".join(words) in seen or heading(row)
            ):
                seen.add(" ".join(words))
                stanza.append(words)
        if stanza:
            yield stanza


def _respelt(word: str) -> str:
    word = word.replace("ev'r", "ever").replace("heav'n", "heaven").removeprefix("a-")
    if len(word) > 3 and word.endswith("in") and word not in ("thin", "basin", "robin", "ruin"):
        return f"{word}g" if is_known(f"{word}g") else word
    return _RESPELT.get(word, word)
