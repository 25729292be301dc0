"""Groups the versions of one song into a family, and holds out whole families."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from songstudio.song import Song
from songstudio.text import plain

_RUN_WORDS, _RUN_INTERVALS = 4, 12
_SHARED = 0.25  # of the runs of the song that has fewer
_FEWEST_SHARED = 8  # or fragments would chain all songs into one family
_FEWEST_KINDS = 3  # "la la la la" and a trill belong to nobody


def find_families(songs: Sequence[Song]) -> list[int]:
    """For each song, the index of the first one that it is joined to by shared words or intervals.

    Intervals ignore key, rhythm and repeated notes, which change with the singer and the verse.
    """
    words = _links([_runs(_words(song), _RUN_WORDS) for song in songs])
    tunes = _links([_runs(_intervals(song), _RUN_INTERVALS) for song in songs])
    labels = connected_components(words + tunes, directed=False)[1]
    return np.unique(labels, return_index=True)[1][labels].tolist()


def held_out(families: Iterable[str], share: float) -> set[str]:
    """That share of the families, but at least one and never all. Adding songs moves few."""
    ordered = sorted(set(families), key=lambda name: (zlib.crc32(ascii(name).encode()), name))
    return set(ordered[: min(max(1, round(share * len(ordered))), len(ordered) - 1)])


def _words(song: Song) -> list[str]:
    return [plain(word.text).replace("'", "") for line in song.lines for word in line.words]


def _intervals(song: Song) -> list[int]:
    """Doubled, because Python hashes -1 and -2 alike."""
    pitches = [pitch for pitch, _ in groupby(note.pitch for note in song.notes)]
    return [2 * (after - before) for before, after in pairwise(pitches)]


def _runs(values: Sequence[object], size: int) -> set[int]:
    """Hashes. What has no distinctive run counts as one, so that exact copies still meet."""
    runs = (tuple(values[i : i + size]) for i in range(len(values) - size + 1))
    found = {hash(run) for run in runs if len(set(run)) >= _FEWEST_KINDS}
    return found or ({hash(tuple(values))} if values else set())


def _links(runs: Sequence[set[int]]) -> csr_array:
    """[song, song]: which pairs share enough."""
    sizes = np.array([len(song) for song in runs])
    hashes = np.fromiter((run for song in runs for run in song), np.int64)
    kinds, columns = np.unique(hashes, return_inverse=True)
    rows = np.repeat(np.arange(len(runs)), sizes)
    has = csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(runs), len(kinds)))
    shared = (has @ has.T).tocoo()
    fewer, more = np.sort([sizes[shared.row], sizes[shared.col]], axis=0)
    near = shared.data >= np.maximum(_SHARED * fewer, np.minimum(more, _FEWEST_SHARED))
    return csr_array((shared.data[near], (shared.row[near], shared.col[near])), shape=shared.shape)
