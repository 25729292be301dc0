"""A line of a song: its words, its notes, and which syllable is sung on which notes.

A line owns both its words and its notes, so an edit to one line cannot shift another's alignment.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from itertools import pairwise

from songstudio.song.caching import cached
from songstudio.song.chords import parse_chord
from songstudio.song.errors import SongError, require_range
from songstudio.song.pickling import pickled_by_fields, pickled_once
from songstudio.song.timing import MAX_TICK


class Author(StrEnum):
    WRITER = "writer"
    ENGINE = "engine"


class Stress(IntEnum):
    NONE = 0
    PRIMARY = 1
    SECONDARY = 2


@pickled_by_fields
@dataclass(frozen=True, slots=True)
class Note:
    start_tick: int
    length_ticks: int
    pitch: int

    def __post_init__(self) -> None:
        start = self.start_tick
        if 0 <= start < start + self.length_ticks <= MAX_TICK and 0 <= self.pitch <= 127:
            return  # a long song makes thousands at a time
        require_range("The start of a note", self.start_tick, 0, MAX_TICK)
        require_range("The length of a note", self.length_ticks, 1, MAX_TICK - self.start_tick)
        require_range("The pitch of a note", self.pitch, 0, 127)

    @property
    def end_tick(self) -> int:
        return self.start_tick + self.length_ticks


@pickled_by_fields
@dataclass(frozen=True, slots=True)
class Link:
    """The notes of its own line that a syllable is sung on. Re-aligning keeps a pinned link."""

    first_note: int
    note_count: int = 1
    pinned: bool = False

    @property
    def notes(self) -> range:
        return range(self.first_note, self.first_note + self.note_count)


@pickled_by_fields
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

    def with_link(self, link: Link | None) -> "Syllable":
        return Syllable(self.text, self.stress, self.phonemes, link, self.chord)


@pickled_by_fields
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


@pickled_once
@dataclass(frozen=True)
class Line:
    """A lyric line and its phrase. Either may be empty, and any note or syllable may be unlinked.

    Links run in order. Two syllables share a note (an elision) only where the first one ends.
    A line that is its `own` neither follows a line that it repeats, nor is followed.
    `written_for` is the text that the line had when the engine wrote its notes.
    """

    words: tuple[Word, ...] = ()
    notes: tuple[Note, ...] = ()
    locked: bool = False
    own: bool = False
    words_by: Author = Author.WRITER
    notes_by: Author = Author.WRITER
    written_for: str = ""

    def __post_init__(self) -> None:
        require_one_voice(pairwise(self.notes))
        earliest = 0
        for syllable in self.syllables:
            if link := syllable.link:
                last = link.first_note + link.note_count - 1
                if not earliest <= link.first_note <= last < len(self.notes):
                    raise SongError(f"{syllable.text!r} is linked out of order or to no note.")
                earliest = last

    @cached
    def syllables(self) -> tuple[Syllable, ...]:
        return tuple(syllable for word in self.words for syllable in word.syllables)

    @cached
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def sung(self) -> bool:
        """Whether there are words, and each syllable has a note."""
        return bool(self.words) and all(syllable.link for syllable in self.syllables)

    def with_notes(self, notes: Iterable[Note], links: Iterable[Link | None]) -> "Line":
        """The same words on other notes, given one link a syllable. New notes are the writer's."""
        syllables = iter([s.with_link(link) for s, link in zip(self.syllables, links, strict=True)])
        words = tuple(
            Word(word.text, tuple(next(syllables) for _ in word.syllables), word.custom)
            for word in self.words
        )
        notes = tuple(notes)
        if notes == self.notes:
            return replace(self, words=words)
        return Line(words, notes, self.locked, self.own, self.words_by)

    def with_chords(self, symbols: Iterable[str | None]) -> "Line":
        """The line with these chords over its first syllables, and none over the rest."""
        given = iter(symbols)

        def marked(word: Word) -> Word:
            pairs = [(s, next(given, None)) for s in word.syllables]
            if all(s.chord == chord for s, chord in pairs):
                return word
            syllables = (Syllable(s.text, s.stress, s.phonemes, s.link, c) for s, c in pairs)
            return Word(word.text, tuple(syllables), word.custom)

        return replace(self, words=tuple(map(marked, self.words)))

    def by_engine(self) -> "Line":
        """The line with its notes marked as the engine's, written for its present words."""
        return replace(self, notes_by=Author.ENGINE, written_for=self.text)

    def moved(self, by_ticks: int) -> "Line":
        notes = (Note(n.start_tick + by_ticks, n.length_ticks, n.pitch) for n in self.notes)
        return replace(self, notes=tuple(notes)) if by_ticks and self.notes else self


def require_one_voice(neighbours: Iterable[tuple[Note, Note]]) -> None:
    for before, after in neighbours:
        if after.start_tick < before.end_tick:
            raise SongError(f"Notes overlap or are out of order at tick {after.start_tick}.")
