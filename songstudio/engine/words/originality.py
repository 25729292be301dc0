"""Notices eight words in a row from a training lyric, by the same kind of index as for tunes."""

import re
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from songstudio.engine.originality import RunIndex
from songstudio.engine.words.slots import Slots
from songstudio.model.fields import Ints
from songstudio.model.location import BUNDLED
from songstudio.song import Line
from songstudio.text import common, plain

FILE = "lyric-originality.safetensors"
RUN_WORDS = 8
_UNWRITTEN = "unwritten"
_DROPPED_G = r"(?<=\w\w\win)g\b"


class WordRuns(RunIndex):
    """Runs go on over line ends, and ignore capitals, punctuation and apostrophes."""

    file = FILE
    size = RUN_WORDS

    @classmethod
    def runs(cls, values: Ints) -> Ints:
        return cls.windows(values)

    def copies(
        self, before: Sequence[Line], line: Line, slots: Slots, after: Sequence[Line]
    ) -> bool:
        """Whether new words complete a known run. The writer's own runs are their business."""

        def known(middle: str) -> set[int]:
            around = (before[-RUN_WORDS:], after[:RUN_WORDS])
            head, tail = (" ".join(x.text or _UNWRITTEN for x in lines) for lines in around)
            text = f"{head} {middle} {tail}"
            dropped = re.sub(_DROPPED_G, "", text)  # the line model read "lovin'" as "loving"
            return self.found(numbered(text)) | self.found(numbered(dropped))

        if not (runs := known(line.text)):
            return False
        own = (
            slots.fixed[i].text if i in slots.fixed else _UNWRITTEN * free
            for i, free in enumerate(slots.free.tolist())
        )
        return not runs <= known(" ".join(own))


class VerseRuns(WordRuns):
    """Those of the model-written verse, which the line model has learnt."""

    file = "verse-originality.safetensors"


def known_runs(song_model: Path) -> tuple[WordRuns, ...]:
    """A song model's folder may lack an index of its own."""
    lyrics = WordRuns.load(song_model if (song_model / FILE).exists() else BUNDLED)
    return lyrics, VerseRuns.load(common.FOLDER)


def numbered(text: str) -> Ints:
    words = (plain(word).replace("'", "") for word in text.split())
    return np.array([zlib.crc32(word.encode()) for word in words if word], dtype=np.int64)


def index_of(texts: Iterable[str]) -> WordRuns:
    return WordRuns.of(map(numbered, texts))
