"""From the corpora to encoded pools, one file for each split of each."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from songstudio.model.codec import Encoded, Voice, encode_lyrics, encode_melody
from songstudio.model.lyric import MAX_WORDS, Vocabulary
from songstudio.song import Song, SongError
from songstudio.text import is_known, parse_lyrics, plain
from training.data.borrowed import write_borrowed
from training.data.corpora import (
    CORPORA,
    LYRIC_POOLS,
    SPLITS,
    UNBARRED,
    Record,
    of_split,
    read_records,
)
from training.data.pool import Pool
from training.data.records import regular_lines, to_song
from training.data.tidy import read_tidy, tidy
from training.data.unbarred import encode_unbarred

REPORT = "report.json"
_WORDS = "words.txt"
_LONGEST_LYRIC_LINE = 32  # syllables; a longer one is prose, or has lost its line breaks


def prepare(corpora: Path, data: Path) -> None:
    report = tidy(corpora, data)
    write_vocabulary(of_split(read_records(corpora, *LYRIC_POOLS), "train"), data)
    report["pools"] = {
        pool: encode_pool(
            read_records(corpora, pool) if pool in LYRIC_POOLS else read_tidy(data, pool),
            pool,
            data,
        )
        for pool in CORPORA
    }
    write_borrowed(data)
    (data / REPORT).write_text(json.dumps(report, indent=1), encoding="utf-8")


def write_vocabulary(lyrics: list[Record], data: Path) -> None:
    """The words that the most songs use, leaving out those that the dictionary does not know."""
    songs_using: Counter[str] = Counter()
    for record in lyrics:
        songs_using.update({plain(word) for word in set(record["text"].split())})
    ranked = sorted(songs_using, key=lambda word: (-songs_using[word], word))
    words = [word for word in ranked[: 2 * MAX_WORDS] if _real(word)]
    (data / _WORDS).write_text("\n".join(Vocabulary(words).words), encoding="utf-8")


def read_vocabulary(data: Path) -> Vocabulary:
    return Vocabulary((data / _WORDS).read_text(encoding="utf-8").split())


def encode_pool(records: list[Record], pool: str, data: Path) -> dict[str, int]:
    """Write the pool's splits, and count the songs of each and those that were skipped."""
    vocabulary = read_vocabulary(data)
    counts = {"skipped": len(records)}
    for split in SPLITS:
        songs, families = [], []
        for record in tqdm(of_split(records, split), f"{pool}, {split}", mininterval=2):
            if lines := _encode(record, pool, vocabulary):
                songs.append(lines)
                families.append(record["family"])
        if songs:
            Pool.of(songs, families).save(data / split / f"{pool}.npz")
        counts[split] = len(songs)
        counts["skipped"] -= len(songs)
    return counts


def tidy_songs(records: list[Record]) -> Iterator[tuple[Record, Song]]:
    """Each tidied record that has regular lines, with the song of those lines."""
    for record in records:
        song = regular_lines(to_song(record, record["line_starts"]), record)
        if song.lines:
            yield record, song


def _real(word: str) -> bool:
    return is_known(word) or (word.endswith("in") and is_known(f"{word}g"))


def _encode(record: Record, pool: str, vocabulary: Vocabulary) -> list[Encoded]:
    genre = CORPORA[pool].genre
    if pool in LYRIC_POOLS:
        try:
            lines = encode_lyrics(parse_lyrics(record["text"]), genre, vocabulary).values()
        except SongError:
            return []
        return [line for line in lines if len(line["syllables"]) <= _LONGEST_LYRIC_LINE]
    for _, song in tidy_songs([record]):
        voice = replace(Voice.of(song), genre=genre, tempo_bpm=record.get("tempo"))
        if pool == UNBARRED:
            return encode_unbarred(song, voice, vocabulary)
        return list(encode_melody(song, voice, vocabulary).values())
    return []
