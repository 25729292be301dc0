"""From the corpora to encoded pools, one file for each split of each."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from tqdm import tqdm

from songstudio.analysis import split_at_repeats
from songstudio.formats import write_atomically
from songstudio.model.codec import Conditions, Encoded, encode_lyrics, encode_melody
from songstudio.model.lyric import MAX_WORDS, Vocabulary
from songstudio.model.melody import Genre
from songstudio.song import Meter, Section, SectionKind, Song, SongError
from songstudio.song.collecting import collection_paused
from songstudio.text import is_known, parse_lyrics, plain, section_kind
from training.data.borrowed import LENDERS, write_borrowed
from training.data.corpora import (
    CORPORA,
    LYRIC_POOLS,
    SPLITS,
    UNBARRED,
    Record,
    corpus_paths,
    of_split,
    read_records,
)
from training.data.lines import LineFinder, score_lines
from training.data.pool import Pool, pool_path
from training.data.records import regular_lines, to_song
from training.data.stamps import stamp
from training.data.tidy import tidy, tidy_path, write_tidy
from training.data.unbarred import encode_unbarred
from training.folders import make_folder

REPORT = "report.json"
CATALOGUE = "catalogue"  # the records of a folder of songs
_WORDS = "words.txt"
_LINE_TEACHERS = ("pop", "rock", "standard", "hymn", "rockband")
_WORTH_PROCESSES = 1 << 20  # bytes of corpus; less is done before they would have started
_LONGEST_STANZA = 8  # lines
LONGEST_LYRIC_LINE = 32  # syllables; a longer one is prose, or has lost its line breaks


def prepare(corpora: Path, data: Path) -> list[str]:
    """Prepares the pools that are missing or out of date, and returns their names."""
    if is_from_folder(data):
        raise SongError(f"{data} was prepared from your own songs. Give another folder to --data.")
    # The vocabulary and the line finder are learnt from these, and serve every pool.
    shared = (*LYRIC_POOLS, *_LINE_TEACHERS)
    stamps = {pool: stamp(corpora, (*shared, pool)) for pool in CORPORA}
    report = _read_report(data)
    stale = [pool for pool in CORPORA if not _is_fresh(data, pool, report, stamps[pool])]
    if not stale and all(pool_path(data, "train", f"{name}-set").is_file() for name in LENDERS):
        return []
    finder, report["lines"] = _learn_from_all(corpora, data)
    for name, split in product(LENDERS, SPLITS):
        pool_path(data, split, f"{name}-set").unlink(missing_ok=True)
    largest_first = sorted(stale, key=lambda pool: -_file_size(corpora, pool))
    jobs = (delayed(_prepare_pool)(corpora, data, pool, finder) for pool in largest_first)
    cores = -1 if _file_size(corpora, *stale) > _WORTH_PROCESSES else 1
    finished = Parallel(cores, return_as="generator_unordered")(jobs)
    for pool, counts, scores in tqdm(finished, "pools", len(stale)):
        report["pools"][pool], report["stamps"][pool] = counts, stamps[pool]
        report |= scores
        write_atomically(data / REPORT, json.dumps(report, indent=1, sort_keys=True).encode())
    write_borrowed(data)
    return stale


def _file_size(corpora: Path, *pools: str) -> int:
    return sum(path.stat().st_size for path in corpus_paths(corpora, *pools))


@collection_paused()
def _learn_from_all(corpora: Path, data: Path) -> tuple[LineFinder, dict[str, float]]:
    """Writes the vocabulary, and returns the line finder with its scores."""
    lyrics, marked = read_records(corpora, *LYRIC_POOLS), read_records(corpora, *_LINE_TEACHERS)
    make_folder(data)
    write_vocabulary(of_split(lyrics, "train"), data)
    # A family's typed text only places the breaks of its own tunes, so no split sees another.
    finder = LineFinder.fit(of_split(marked, "train"), lyrics)
    return finder, score_lines(finder, of_split(marked, "test"))


@collection_paused()
def _prepare_pool(
    corpora: Path, data: Path, pool: str, finder: LineFinder
) -> tuple[str, dict[str, int], dict[str, Any]]:
    records, scores = tidy(pool, read_records(corpora, pool), finder)
    write_tidy(data, pool, records)
    return pool, _encode_pool(records, pool, data), scores


def _read_report(data: Path) -> dict[str, Any]:
    blank: dict[str, Any] = {"pools": {}, "stamps": {}}
    try:
        return blank | json.loads((data / REPORT).read_bytes())
    except (OSError, TypeError, ValueError):
        return blank


def _is_fresh(data: Path, pool: str, report: dict[str, Any], stamp: str) -> bool:
    if report["stamps"].get(pool) != stamp:
        return False
    paths = [pool_path(data, split, pool) for split in SPLITS if report["pools"][pool][split]]
    return all(path.is_file() for path in (*paths, tidy_path(data, pool), data / _WORDS))


def is_from_folder(data: Path) -> bool:
    """Whether it was prepared from a folder of songs, and not from the corpora."""
    return tidy_path(data, CATALOGUE).is_file()


def write_vocabulary(lyrics: list[Record], data: Path) -> None:
    """The words that the most songs use, leaving out those that the dictionary does not know."""
    songs_using: Counter[str] = Counter()
    for record in lyrics:
        songs_using.update({plain(word) for word in set(record["text"].split())})
    ranked = sorted(songs_using, key=lambda word: (-songs_using[word], word))
    words = [word for word in ranked[: 2 * MAX_WORDS] if is_real(word)]
    (data / _WORDS).write_text("\n".join(Vocabulary(words).words), encoding="utf-8")


def read_vocabulary(data: Path) -> Vocabulary:
    return Vocabulary((data / _WORDS).read_text(encoding="utf-8").split())


def _encode_pool(records: list[Record], pool: str, data: Path) -> dict[str, int]:
    """Write the pool's splits, and count the songs of each and those that were skipped."""
    vocabulary, counts = read_vocabulary(data), {"skipped": len(records)}
    for split in SPLITS:
        songs, families = [], []
        for record in of_split(records, split):
            if lines := _encode(record, pool, vocabulary):
                songs.append(lines)
                families.append(record["family"])
        if songs:
            Pool.of(songs, families).save(pool_path(data, split, pool))
        counts[split] = len(songs)
        counts["skipped"] -= len(songs)
    return counts


def tidy_songs(records: list[Record]) -> Iterator[tuple[Record, Song]]:
    """Each tidied record that has regular lines, with the song of those lines."""
    for record in records:
        whole = to_song(record, record["line_starts"])
        song = regular_lines(whole, Meter(*record["meter"]), "syllables" in record)
        if song.lines:
            yield record, song


def lyric_lines(song: Song, genre: Genre, vocabulary: Vocabulary) -> list[Encoded]:
    lines = encode_lyrics(song, genre, vocabulary).values()
    return [line for line in lines if len(line["syllables"]) <= LONGEST_LYRIC_LINE]


def is_real(word: str) -> bool:
    return is_known(word) or (word.endswith("in") and is_known(f"{word}g"))


def _encode(record: Record, pool: str, vocabulary: Vocabulary) -> list[Encoded]:
    genre = Genre[record["style"].upper()]
    if pool in LYRIC_POOLS:
        try:
            return lyric_lines(parse_lyrics(record["text"]), genre, vocabulary)
        except SongError:
            return []
    for _, song in tidy_songs([record]):
        song = _with_sound_sections(song, pool)
        conditions = replace(Conditions.of(song), genre=genre, tempo_bpm=record.get("tempo"))
        if pool == UNBARRED:
            return encode_unbarred(song, conditions, vocabulary)
        return list(encode_melody(song, conditions, vocabulary).values())
    return []


def _with_sound_sections(song: Song, pool: str) -> Song:
    """Rock Band marks none. Wikifonia's "Verse 2" is often a second time through the whole song."""
    if pool == "rockband":
        return split_at_repeats(song)
    has_chorus = any(section_kind(x.name) is SectionKind.CHORUS for x in song.sections)
    too_long = max(len(section.lines) for section in song.sections) > _LONGEST_STANZA
    if pool == "wikifonia" and too_long and not has_chorus:
        return song.with_sections([Section("", song.lines)])
    return song
