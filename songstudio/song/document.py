"""The song: frozen, and valid from the moment it is made.

A line owns both its words and its notes, so an edit to one line cannot shift another's alignment.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from functools import cached_property
from itertools import pairwise

from songstudio.song.chords import Chord, parse_chord
from songstudio.song.errors import SongError, require_range
from songstudio.song.pitch import Key
from songstudio.song.timing import MAX_TICK, Meter, Tempo


class Style(StrEnum):
    POP = "pop"
    STANDARD = "standard"
    HYMN = "hymn"


class Stress(IntEnum):
    NONE = 0
    PRIMARY = 1
    SECONDARY = 2


@dataclass(frozen=True, slots=True)
class Note:
    start_tick: int
    length_ticks: int
    pitch: int

    def __post_init__(self) -> None:
        require_range("The start of a note", self.start_tick, 0, MAX_TICK)
        require_range("The length of a note", self.length_ticks, 1, MAX_TICK - self.start_tick)
        require_range("The pitch of a note", self.pitch, 0, 127)

    @property
    def end_tick(self) -> int:
        return self.start_tick + self.length_ticks


@dataclass(frozen=True, slots=True)
class Link:
    """The notes of its own line that a syllable is sung on. Re-aligning keeps a pinned link."""

    first_note: int
    note_count: int = 1
    pinned: bool = False

    @property
    def notes(self) -> range:
        return range(self.first_note, self.first_note + self.note_count)


@dataclass(frozen=True, slots=True)
class Syllable:
    """`text` is what stands under the note, punctuation included.

    `phonemes` are IPA without stress marks, and empty for words that we cannot pronounce.
    `chord` is a symbol written over a syllable that has no note yet, as on a chord sheet.
    """

    text: str
    stress: Stress = Stress.NONE
    phonemes: tuple[str, ...] = ()
    link: Link | None = None
    chord: str | None = None

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise SongError("A syllable cannot be blank.")
        if self.chord is not None:
            parse_chord(self.chord)


@dataclass(frozen=True, slots=True)
class Word:
    """`text` is as the writer typed it; `custom` marks their own split or pronunciation."""

    text: str
    syllables: tuple[Syllable, ...]
    custom: bool = False

    def __post_init__(self) -> None:
        if not self.syllables:
            raise SongError(f"The word {self.text!r} needs at least one syllable.")

    @property
    def locked(self) -> bool:
        """Whether it is pinned to its notes, so that new words are written around it."""
        links = [syllable.link for syllable in self.syllables]
        return all(links) and any(link and link.pinned for link in links)


@dataclass(frozen=True)
class Line:
    """A lyric line and its phrase. Either may be empty, and any note or syllable may be unlinked.

    Links run in order. Two syllables share a note (an elision) only where the first one ends.
    """

    words: tuple[Word, ...] = ()
    notes: tuple[Note, ...] = ()
    locked: bool = False

    def __post_init__(self) -> None:
        _require_one_voice(pairwise(self.notes))
        earliest = 0
        for syllable in self.syllables:
            if link := syllable.link:
                last = link.first_note + link.note_count - 1
                if not earliest <= link.first_note <= last < len(self.notes):
                    raise SongError(f"{syllable.text!r} is linked out of order or to no note.")
                earliest = last

    @cached_property
    def syllables(self) -> tuple[Syllable, ...]:
        return tuple(syllable for word in self.words for syllable in word.syllables)

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def sung(self) -> bool:
        """Whether there are words, and each syllable has a note."""
        return bool(self.words) and all(syllable.link for syllable in self.syllables)

    def with_notes(self, notes: Iterable[Note], links: Iterable[Link | None]) -> "Line":
        """The same words on other notes, given one link a syllable."""
        syllables = iter(
            [replace(s, link=link) for s, link in zip(self.syllables, links, strict=True)]
        )
        words = tuple(
            Word(word.text, tuple(next(syllables) for _ in word.syllables), word.custom)
            for word in self.words
        )
        return Line(words, tuple(notes), self.locked)


@dataclass(frozen=True, slots=True)
class Section:
    """`name` is the writer's heading, such as "Verse 1", or empty where they gave none."""

    name: str = ""
    lines: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Song:
    """Notes form one voice, in time order through the lines. Tick 0 is a bar line.

    `key` is None until someone chooses it.
    """

    sections: tuple[Section, ...] = ()
    title: str = ""
    key: Key | None = None
    meters: tuple[Meter, ...] = (Meter(),)
    tempos: tuple[Tempo, ...] = (Tempo(),)
    chords: tuple[Chord, ...] = ()
    style: Style = Style.POP

    def __post_init__(self) -> None:
        phrases = [line.notes for line in self.lines if line.notes]
        _require_one_voice((before[-1], after[0]) for before, after in pairwise(phrases))
        _require_rising("chords", self.chords)
        for name, changes in (("meters", self.meters), ("tempos", self.tempos)):
            if not changes or changes[0].start_tick != 0:
                raise SongError(f"The song's {name} must begin at tick 0.")
            _require_rising(name, changes)

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """Every line. A line's number is its index here."""
        return tuple(line for section in self.sections for line in section.lines)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return tuple(note for line in self.lines for note in line.notes)

    @property
    def end_tick(self) -> int:
        return next((line.notes[-1].end_tick for line in reversed(self.lines) if line.notes), 0)

    def with_lines(self, changed: Mapping[int, Line]) -> "Song":
        """The song with some lines replaced, by line number."""
        lines = iter([changed.get(number, line) for number, line in enumerate(self.lines)])
        sections = tuple(
            Section(section.name, tuple(next(lines) for _ in section.lines))
            for section in self.sections
        )
        return replace(self, sections=sections)


def _require_one_voice(neighbours: Iterable[tuple[Note, Note]]) -> None:
    for before, after in neighbours:
        if after.start_tick < before.end_tick:
            raise SongError(f"Notes overlap or are out of order at tick {after.start_tick}.")


def _require_rising(name: str, changes: Sequence[Chord | Meter | Tempo]) -> None:
    if any(after.start_tick <= before.start_tick for before, after in pairwise(changes)):
        raise SongError(f"The song's {name} must be in time order, one at a tick.")
