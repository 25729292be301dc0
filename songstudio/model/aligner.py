"""A small network that scores which syllable is sung on which note.

It reads the words and the tune separately, and scores a pair by a dot product. A way through a
whole song scores the sum of its moves, so the best one is found by dynamic programming.
"""

import zlib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from songstudio.analysis.phrases import boundary_scores
from songstudio.bundled import RESOURCES
from songstudio.model.fields import UNKNOWN, Fields, Ints, Rows
from songstudio.model.grid import FIRST_POSITION, POSITIONS, Grid
from songstudio.model.layers import FieldEmbedding
from songstudio.model.location import read_tables
from songstudio.model.lyric import COUNTS, SYLLABLE, Lyric
from songstudio.song import Line, Meter, Note
from songstudio.text import plain

FILE = "aligner.safetensors"
WIDTH, RANK = 96, 32
_DROPOUT = 0.2
_SPELLINGS = 1024
_PADDING = 4
_SIZES = range(17)  # a time in steps, as twice its logarithm
_PACES = range(-6, 13)  # the same, against the tune's usual gap
_MOVES = range(-8, 9)
_SPARE = range(-1, 10)  # a line's notes, less its syllables

TUNE = Fields(
    position=POSITIONS,
    gap=_SIZES,
    next_gap=_SIZES,
    length=_SIZES,
    rest=_SIZES,
    next_rest=_SIZES,
    pace=_PACES,
    next_pace=_PACES,
    interval=_MOVES,
    next_interval=_MOVES,
    height=range(-10, 11),
    phrase_odds=range(-6, 7),
    # The rest are known once the notes have been dealt out to lines.
    index=COUNTS,
    left=COUNTS,
    spare=_SPARE,
)
WORDS = Fields(
    spelling=range(_SPELLINGS),
    **{name: SYLLABLE.values[name] for name in ("accent", "place", "vowel", "pause")},
    index=COUNTS,
    left=COUNTS,
    spare=_SPARE,
)
DEALT_COLUMNS = TUNE.columns("index", "left", "spare")
_Array = TypeVar("_Array", Tensor, np.ndarray)


class Scores(NamedTuple, Generic[_Array]):
    """A move's score is `syllables[i, move] @ notes[j, move]`. A note without words scores 0."""

    syllables: _Array  # [syllable, move, RANK]
    notes: _Array  # [note, move, RANK]
    wordless: _Array  # [note, 2]: for a wordless run that starts on it, and that ends before it


# Syllable i starts on note j, carries on over it, or shares it with the syllable before.
START, HOLD, SHARE = range(3)


class _Reader(nn.Module):
    def __init__(self, fields: Fields, outputs: int) -> None:
        super().__init__()
        self.embedding = FieldEmbedding(fields, WIDTH)
        self.context = nn.LSTM(WIDTH, WIDTH // 2, 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(_DROPOUT)
        self.hidden = nn.Linear(2 * WIDTH, 2 * WIDTH)
        self.out = nn.Linear(2 * WIDTH, outputs)

    def forward(self, rows: Tensor) -> Tensor:  # [B, T, field] -> [B, T, outputs]
        x = self.dropout(self.embedding(rows))
        x = self.dropout(torch.cat([x, self.context(x)[0]], -1))
        return self.out(F.gelu(self.hidden(x)))


class Aligner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words = _Reader(WORDS, 3 * RANK)
        self.tune = _Reader(TUNE, 3 * RANK + 2)

    @classmethod
    def load(cls, folder: Path) -> "Aligner":
        aligner = cls()
        shapes = {name: tuple(x.shape) for name, x in aligner.state_dict().items()}
        tables = read_tables(folder, FILE, shapes)
        aligner.load_state_dict({name: torch.from_numpy(tables[name]) for name in shapes})
        return aligner.requires_grad_(False).eval()

    def forward(self, words: Tensor, tune: Tensor) -> Scores[Tensor]:
        notes, wordless = self.tune(tune).split([3 * RANK, 2], -1)
        return Scores(
            self.words(words).unflatten(-1, (3, RANK)), notes.unflatten(-1, (3, RANK)), wordless
        )

    @torch.inference_mode()
    def scores(self, words: Rows, tune: Rows) -> Scores[np.ndarray]:
        """The inputs are padded, as they were in training."""
        padded = (np.pad(rows, ((0, _PADDING), (0, 0))) for rows in (words, tune))
        found = self(*(torch.from_numpy(rows).long()[None] for rows in padded))
        return Scores(*(x[0, :-_PADDING].numpy() for x in found))


@cache
def bundled_aligner() -> Aligner:
    """It is so small that it runs on the CPU, and it serves every song model."""
    return Aligner.load(RESOURCES)


def word_rows(lines: Sequence[Line], dealt: bool) -> Rows:
    """The input for the lines that have words. `dealt` says that each has its own notes."""
    rows = []
    for line in filter(lambda line: line.words, lines):
        lyric, index = Lyric.of(line), np.arange(len(line.syllables))
        spellings = [zlib.crc32(ascii(plain(s.text)).encode()) % _SPELLINGS for s in line.syllables]
        spare = len(line.notes) - len(lyric) if dealt else UNKNOWN
        places: dict[str, Ints | int] = {"index": index, "left": index[::-1], "spare": spare}
        rows.append(WORDS.rows(len(lyric), spelling=spellings, **vars(lyric), **places))
    return np.concatenate(rows)


def tune_rows(notes: Sequence[Note], meters: Sequence[Meter], lines: Sequence[Line] = ()) -> Rows:
    """The input for some notes. Give `lines` if the notes have been dealt out to them."""
    start, end, pitch = np.array([(n.start_tick, n.end_tick, n.pitch) for n in notes]).T
    grids = [Grid.around(meters, meter.start_tick) for meter in meters]
    origin, step, bar, first = np.array(
        [(g.origin_tick, g.step_ticks, g.bar_steps, FIRST_POSITION[g.meter_kind]) for g in grids]
    )[np.searchsorted([meter.start_tick for meter in meters], start, side="right") - 1].T
    silence = 4 * bar[0] * step[0]
    gaps = np.diff(start, prepend=start[0] - silence, append=end[-1] + silence)
    rests = np.concatenate([[silence], start[1:] - end[:-1], [silence]])
    paces = np.rint(2 * np.log2(gaps / np.median(gaps)))
    moves = np.concatenate([[UNKNOWN], np.diff(pitch), [UNKNOWN]])

    def size(ticks: Ints) -> Ints:
        return np.rint(2 * np.log2(1 + ticks / step))

    return TUNE.rows(
        len(notes),
        position=first + np.rint((start - origin) / step) % bar,
        gap=size(gaps[:-1]),
        next_gap=size(gaps[1:]),
        length=size(end - start),
        rest=size(rests[:-1]),
        next_rest=size(rests[1:]),
        pace=paces[:-1],
        next_pace=paces[1:],
        interval=moves[:-1],
        next_interval=moves[1:],
        height=pitch - np.median(pitch),
        phrase_odds=np.rint(boundary_scores(notes, int(bar[-1] * step[-1]))),
        **(_places(lines) if lines else {}),
    )


def _places(lines: Sequence[Line]) -> dict[str, Ints]:
    sizes = [len(line.notes) for line in lines]
    edges = list(pairwise(np.cumsum([0, *sizes])))
    first, stop = np.repeat(edges, sizes, axis=0).T
    spare = [len(x.notes) - len(x.syllables) if x.words else UNKNOWN for x in lines]
    note = np.arange(sum(sizes))
    return {"index": note - first, "left": stop - 1 - note, "spare": np.repeat(spare, sizes)}
