"""The first half of `prepare`: give every tune true bars and lines, and score how well."""

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from tqdm import tqdm

from songstudio.song import SongError
from songstudio.text import is_known, plain
from training.data.corpora import CORPORA, LYRIC_POOLS, UNBARRED, Record, of_split, read_records
from training.data.grid import GridFinder, score_grid
from training.data.lines import LineFinder, score_lines
from training.data.lines_text import sung_words
from training.folders import make_folder

TUNE_POOLS = tuple(pool for pool in CORPORA if pool not in LYRIC_POOLS)
_VERSIONS_TRIED = 3
_LONGEST_MARKED_LINE = 16  # syllables; a longer one is two sung lines


def tidy(corpora: Path, data: Path) -> dict[str, Any]:
    """Write each pool's records, tunes with `line_starts` (note indices), and return the scores."""
    records = {pool: read_records(corpora, pool) for pool in TUNE_POOLS}
    barred_pop = records["pop"] + records["rock"] + records["pop-tunes"]
    paired = [record for pool in ("pop", "rock", "standard", "hymn") for record in records[pool]]
    grids = GridFinder.fit(of_split(barred_pop, "train"))
    # A family's typed text only places the breaks of its own tunes, so no split sees another.
    lines = LineFinder.fit(of_split(paired, "train"), read_records(corpora, *LYRIC_POOLS))
    records["karaoke"], records[UNBARRED] = _on_grid(records["karaoke"], grids)
    for pool, songs in records.items():
        tunes = [song for song in songs if len(song["notes"]) > 1]
        progress = tqdm(tunes, f"lines: {pool}", unit="song", mininterval=2)
        write_tidy(data, pool, (x | {"line_starts": _line_starts(x, lines)} for x in progress))
    for pool in LYRIC_POOLS:
        write_tidy(data, pool, read_records(corpora, pool))
    return {
        "grid": score_grid(grids, of_split(barred_pop, "test")),
        "lines": score_lines(lines, of_split(paired, "test")),
    }


def write_tidy(data: Path, pool: str, records: Iterable[Record]) -> None:
    make_folder(data / "records")
    with (data / "records" / f"{pool}.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


def read_tidy(data: Path, *pools: str) -> list[Record]:
    paths = [data / "records" / f"{pool}.jsonl" for pool in pools]
    if not all(path.is_file() for path in paths):
        raise SongError(f"{data} lacks prepared songs. Run `python -m training prepare` first.")
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def _on_grid(songs: list[Record], grids: GridFinder) -> tuple[list[Record], list[Record]]:
    """One English version of each family, as those with sure bar lines and those without."""
    families = defaultdict(list)
    for song in sorted(songs, key=lambda song: -len(song["notes"])):
        families[song["family"]].append(song)
    barred, unbarred = [], []
    for versions in tqdm(families.values(), "bars: karaoke", unit="family", mininterval=2):
        tries = map(grids.recover, filter(_english, versions[:_VERSIONS_TRIED]))
        recovered = [song | {"lines": None} for song in tries if song]
        sure = [song for song in recovered if song["bars_sure"]]
        barred += sure[:1]
        unbarred += [] if sure else recovered[:1]
    return barred, unbarred


def _english(song: Record) -> bool:
    words = sung_words(song)[1]
    return sum(is_known(plain(word)) for word in words) >= 0.9 * len(words)


def _line_starts(song: Record, finder: LineFinder) -> list[int]:
    if not song.get("lines"):
        return finder.split(song)
    notes = [note for note, _, _ in song["syllables"]]
    marks = [*song["lines"], len(notes)]
    starts = {0, *(notes[mark] for mark in song["lines"][1:])}
    for first, stop in pairwise(marks):
        if stop - first > _LONGEST_MARKED_LINE:
            starts |= set(finder.split(song)) & set(notes[first + 4 : stop - 3])
    return sorted(starts)
