"""The model-written songs in `verse/`, which teach plain grammar, themes and rhymes."""

import re
import zlib
from pathlib import Path
from typing import NamedTuple

from songstudio.song import SectionKind
from songstudio.text import section_kind

FOLDER = Path(__file__).with_name("verse")
_HELD_OUT = 40  # one song in so many


class Verses(NamedTuple):
    title: str  # a single verse has none
    theme: str
    stanzas: list[tuple[SectionKind, list[str]]]

    @property
    def text(self) -> str:
        return "\n\n".join("\n".join(lines) for _, lines in self.stanzas)


def read_verse(split: str) -> list[Verses]:
    """Each song starts with "# Title | theme" or "# theme"."""
    texts = (path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.txt")))
    songs = (_song(part) for text in texts for part in re.split(r"(?m)^# ", text)[1:])
    return [
        song
        for song in songs
        if (zlib.crc32(song.text.encode()) % _HELD_OUT == 0) == (split == "valid")
    ]


def _song(text: str) -> Verses:
    header, *rows = filter(None, map(str.strip, text.splitlines()))
    title, _, theme = header.rpartition("|")
    stanzas: list[tuple[SectionKind, list[str]]] = []
    for row in rows if title else ["[Verse]", *rows]:
        if row.startswith("["):
            stanzas.append((section_kind(row.strip("[]")), []))
        else:
            stanzas[-1][1].append(row)
    return Verses(title.strip(), theme.strip(), stanzas)
