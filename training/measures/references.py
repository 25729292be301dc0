"""The human songs of each style, and their words as a writer would type them."""

from pathlib import Path
from typing import NamedTuple

from songstudio.song import Meter, Section, Song, Style
from songstudio.text import SectionKind, lyrics_text, parse_lyrics, section_kind
from training.data.corpora import of_split
from training.data.records import to_song
from training.data.tidy import read_tidy
from training.measures.shape import SHAPE_NOTES

PAIRED_POOLS = {Style.POP: ("pop", "rock"), Style.STANDARD: ("standard",), Style.HYMN: ("hymn",)}
_WORDLESS_POOLS = {Style.POP: ("pop-tunes",), Style.STANDARD: ("standard-tunes",), Style.HYMN: ()}


class Sample(NamedTuple):
    family: str
    song: Song


def human_songs(data: Path, style: Style, splits: tuple[str, ...]) -> list[Sample]:
    """Those in regular 4/4 that are long enough to measure."""
    pools = PAIRED_POOLS[style] + _WORDLESS_POOLS[style]
    records = [
        record
        for record in of_split(read_tidy(data, *pools), *splits)
        if Meter(*record["meter"]) == Meter() and not record.get("barlines")
    ]
    return [
        Sample(record["family"], to_song(record, record["line_starts"]))
        for record in records
        if len(record["notes"]) >= SHAPE_NOTES
    ]


def typed_lyrics(data: Path, style: Style, split: str) -> list[Sample]:
    """The words of a split's songs, read as typed text, where there are enough to measure."""
    samples = []
    for record in of_split(read_tidy(data, *PAIRED_POOLS[style]), split):
        sections = tuple(
            Section("" if section_kind(part.name) is SectionKind.OTHER else part.name, part.lines)
            for part in to_song(record, record["line_starts"]).sections
        )
        song = parse_lyrics(lyrics_text(Song(sections)))
        if sum(len(line.syllables) for line in song.lines) >= SHAPE_NOTES:
            samples.append(Sample(record["family"], song))
    return samples
