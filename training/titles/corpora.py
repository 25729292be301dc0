"""Titled playlists from disk: our own corpora, and the paper's two sets as they are published."""

import json
import lzma
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from songstudio.playlists import Track
from songstudio.song import SongError

COMPILATIONS = ("freedb-compilations", "netlabel-compilations", "genre-lists")
TAGGED_TITLES = "titles-with-tags"
LISTENERS = "listeners-evaluation-only"
MUSIC_WORDS = "music-words.txt"
# The first day of the paper's validation and test data.
MPD_CUTOFF, MELON_CUTOFF = "2017-10-01", "2020-01-01"
_MELON_FEWEST_USES = 50
_MELON_EMPTY_TAGS = {"추천", "모음", "노래", "음악", "추천곡", "플레이리스트"}


@dataclass(frozen=True)
class Record:
    title: str
    tracks: tuple[Track, ...]
    date: str = ""  # as 2017-10-01
    tags: tuple[str, ...] = ()
    split: str = "train"


def read_corpus(folder: Path, name: str) -> list[Record]:
    with lzma.open(folder / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [
            Record(
                row["title"],
                tuple(Track(name, tuple(artists)) for name, artists in row["tracks"]),
                row["modified"] or "",
                tuple(row.get("tags", ())),
                row.get("split", "train"),
            )
            for row in map(json.loads, lines)
        ]


def read_words(path: Path) -> set[str]:
    return {line.strip().lower() for line in path.read_text("utf-8-sig").splitlines()} - {""}


def _load(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise SongError(f"{path} is not whole JSON ({error}). Unpack the set again.") from error


def read_mpd(folder: Path) -> Iterator[Record]:
    """The Million Playlist Dataset, a slice at a time. URIs stand for tracks and artists."""
    slices = sorted(folder.rglob("mpd.slice.*.json"))
    if not slices:
        raise SongError(f"{folder} holds no mpd.slice.*.json. Give the unpacked set's folder.")
    for path in slices:
        for row in _load(path)["playlists"]:
            tracks = tuple(Track(t["track_uri"], (t["artist_uri"],)) for t in row["tracks"])
            date = datetime.fromtimestamp(row["modified_at"], UTC).date().isoformat()
            yield Record(row["name"], tracks, date)


def read_melon(folder: Path) -> Iterator[Record]:
    """The Melon Playlist Dataset. Its numbers stand for tracks and artists."""
    songs = {
        song["id"]: Track(str(song["id"]), tuple(map(str, song["artist_id_basket"])))
        for song in _load(folder / "song_meta.json")
    }
    others = [path for name in ("val.json", "test.json") if (path := folder / name).exists()]
    for path in [folder / "train.json", *others]:
        for row in _load(path):
            tracks = tuple(songs[song] for song in row["songs"] if song in songs)
            yield Record(row["plylst_title"], tracks, row["updt_date"][:10], tuple(row["tags"]))


def melon_words(records: Iterable[Record]) -> set[str]:
    """The paper's Korean list is the set's common tags, less some that say nothing of music."""
    uses = Counter(tag.lower() for record in records for tag in record.tags)
    return {tag for tag, n in uses.items() if n >= _MELON_FEWEST_USES} - _MELON_EMPTY_TAGS


def passes_filter(record: Record, music_words: Collection[str]) -> bool:
    """The paper's four rules. As in its code, a tag may lie inside a word, as Korean needs."""
    title = record.title.lower()
    words = title.split()
    return (
        len(words) >= 3
        and sum(map(len, words)) >= 2 * len(words)
        and len(record.tracks) >= 2
        and any(word in title for word in music_words)
    )


def split_by_date(records: Iterable[Record], cutoff: str) -> dict[str, list[Record]]:
    """Playlists from `cutoff` on are held out, and dealt in turn to `valid` and `test`."""
    ordered = sorted(records, key=lambda record: record.date)
    train = [record for record in ordered if record.date < cutoff]
    later = ordered[len(train) :]
    return {"train": train, "valid": later[::2], "test": later[1::2]}
