"""Notices eight words in a row from a training lyric, by the same kind of index as for tunes."""

import zlib
from collections.abc import Iterable

import numpy as np

from songstudio.engine.originality import RunIndex
from songstudio.model.fields import Ints
from songstudio.text import plain

FILE = "lyric-originality.safetensors"
RUN_WORDS = 8


class WordRuns(RunIndex):
    """Runs go on over line ends, and ignore capitals, punctuation and apostrophes."""

    file = FILE
    size = RUN_WORDS

    @classmethod
    def runs(cls, values: Ints) -> Ints:
        return cls.windows(values)


def numbered(text: str) -> Ints:
    words = (plain(word).replace("'", "") for word in text.split())
    return np.array([zlib.crc32(word.encode()) for word in words if word], dtype=np.int64)


def index_of(texts: Iterable[str]) -> WordRuns:
    return WordRuns.of(map(numbered, texts))
