"""The song: frozen, and valid from the moment it is made."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import accumulate, pairwise

from songstudio.song.caching import cached
from songstudio.song.chords import Chord
from songstudio.song.errors import SongError, require_range
from songstudio.song.line import Line, Note, require_one_voice
from songstudio.song.parts import Part
from songstudio.song.pickling import pickled_by_fields
from songstudio.song.pitch import Key, VocalRange
from songstudio.song.section import Repeat, Section
from songstudio.song.timing import MAX_TICK, Meter, Tempo, bars_later

MAX_TAKES = 1_000


class Style(StrEnum):
    POP = "pop"
    STANDARD = "standard"
    HYMN = "hymn"
    ROCK = "rock"
    COUNTRY = "country"
    FOLK = "folk"


class Feel(StrEnum):
    """How the band plays the beat."""

    STRAIGHT = "straight"
    SWING = "swing"
    HALF_TIME = "half-time"
    BALLAD = "ballad"


@dataclass(frozen=True, slots=True)
class KeyChange:
    start_tick: int
    key: Key

    def __post_init__(self) -> None:
        require_range("The tick of a key change", self.start_tick, 1, MAX_TICK)


@dataclass(frozen=True, slots=True)
class Credits:
    words: str = ""
    music: str = ""
    copyright: str = ""


@dataclass(frozen=True, slots=True)
class SavedTake:
    """An idea that the writer kept: some `lines` of `song` or, with none, the whole version."""

    name: str
    song: "Song"
    lines: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if self.song.desk.takes:
            raise SongError("A saved take cannot hold saved takes.")
        for number in self.lines:
            require_range("The line of a saved take", number, 0, len(self.song.lines) - 1)


@dataclass(frozen=True, slots=True)
class Desk:
    """The writer's private things. A `.song` file holds them, and no export does."""

    theme: str = ""
    vocal_range: VocalRange | None = None
    scratchpad: str = ""
    takes: tuple[SavedTake, ...] = ()

    def __post_init__(self) -> None:
        if len(self.takes) > MAX_TAKES:
            raise SongError(f"A song holds {MAX_TAKES:,} takes and versions at most. Remove some.")


@pickled_by_fields
@dataclass(frozen=True)
class Song:
    """Notes form one voice, in time order through the lines. Tick 0 is a bar line.

    `key` is the opening key, and None until someone chooses it. Without a `feel`, the style's
    usual one is played.
    """

    sections: tuple[Section, ...] = ()
    title: str = ""
    key: Key | None = None
    meters: tuple[Meter, ...] = (Meter(),)
    tempos: tuple[Tempo, ...] = (Tempo(),)
    chords: tuple[Chord, ...] = ()
    style: Style = Style.POP
    key_changes: tuple[KeyChange, ...] = ()
    parts: tuple[Part, ...] = ()
    feel: Feel | None = None
    capo: int = 0
    credits: Credits = Credits()
    desk: Desk = Desk()

    def __post_init__(self) -> None:
        phrases = [line.notes for line in self.lines if line.notes]
        require_one_voice((before[-1], after[0]) for before, after in pairwise(phrases))
        _require_rising("chords", self.chords)
        _require_rising("key changes", self.key_changes)
        for name, changes in (("meters", self.meters), ("tempos", self.tempos)):
            if not changes or changes[0].start_tick != 0:
                raise SongError(f"The song's {name} must begin at tick 0.")
            _require_rising(name, changes)
        require_range("The fret of a capo", self.capo, 0, 11)
        _require_sound_repeats(self.sections)

    @cached
    def lines(self) -> tuple[Line, ...]:
        """Every line. A line's number is its index here."""
        return tuple(line for section in self.sections for line in section.lines)

    @cached
    def notes(self) -> tuple[Note, ...]:
        return tuple(note for line in self.lines for note in line.notes)

    @cached
    def section_lines(self) -> tuple[range, ...]:
        """The line numbers of each section."""
        starts = accumulate((len(section.lines) for section in self.sections), initial=0)
        return tuple(range(start, stop) for start, stop in pairwise(starts))

    @property
    def end_tick(self) -> int:
        """Where the last sung note ends."""
        return next((line.notes[-1].end_tick for line in reversed(self.lines) if line.notes), 0)

    def key_at(self, tick: int) -> Key | None:
        passed = bisect_right(self.key_changes, tick, key=lambda change: change.start_tick)
        return self.key_changes[passed - 1].key if passed else self.key

    def span(self, section: Section) -> tuple[int, int] | None:
        """The ticks at which a section's bars start and stop, if it has a place in time."""
        if section.start_tick is None:
            return None
        return section.start_tick, bars_later(self.meters, section.start_tick, section.bars)

    def source_of(self, section: Section) -> int | None:
        """The index of the section that this one repeats."""
        if section.repeats is None:
            return None
        return self._index_of_id[section.repeats.source]

    @cached
    def _index_of_id(self) -> dict[int, int]:
        return {section.id: index for index, section in enumerate(self.sections)}

    def with_lines(self, changed: Mapping[int, Line]) -> "Song":
        """The song with some lines replaced, by line number."""
        sections = (
            section
            if changed.keys().isdisjoint(numbers)
            else replace(section, lines=tuple(changed.get(n, self.lines[n]) for n in numbers))
            for section, numbers in zip(self.sections, self.section_lines, strict=True)
        )
        return replace(self, sections=tuple(sections))

    def with_sections(self, sections: Iterable[Section]) -> "Song":
        """The song with sections added, copied, removed or relinked, and their repeats mended.

        A copy gets an id of its own. Where a source is gone, its first repeat takes its place.
        """
        return replace(self, sections=mend_repeats(sections))


def mend_repeats(sections: Iterable[Section]) -> tuple[Section, ...]:
    """The sections with unique ids, and each repeat linked to a section that repeats nothing."""
    mended = list(sections)
    index_of: dict[int, int] = {}
    last_id = max((max(s.id, s.repeats.source if s.repeats else 0) for s in mended), default=0)
    for index, section in enumerate(mended):
        if section.id and section.id in index_of:
            last_id += 1
            mended[index] = replace(section, id=last_id)
        index_of[mended[index].id] = index
    heirs: dict[int, Repeat] = {}  # for each source that is gone, the way to its first repeat
    for index, section in enumerate(mended):
        link, seen = section.repeats, {section.id}
        while link and link.source not in seen:
            seen.add(link.source)
            source = mended[index_of[link.source]] if link.source in index_of else None
            if source and not source.repeats:
                break
            if onward := source.repeats if source else heirs.get(link.source):
                words = link.words and onward.words
                link = Repeat(onward.source, words, link.semitones + onward.semitones)
            else:
                if section.id:
                    heirs[link.source] = Repeat(section.id, link.words, -link.semitones)
                link = None
        else:
            link = None  # it has no link, or the links go round in a circle
        if link != section.repeats:
            mended[index] = replace(section, repeats=link)
    return tuple(mended)


def _require_sound_repeats(sections: Sequence[Section]) -> None:
    ids = [section.id for section in sections if section.id]
    if len(set(ids)) < len(ids):
        raise SongError("Two sections have the same id.")
    sources = {section.id for section in sections if section.id and not section.repeats}
    for number, section in enumerate(sections, 1):
        if section.repeats and section.repeats.source not in sources:
            raise SongError(f"Section {number} repeats one that is missing or is itself a repeat.")


def _require_rising(name: str, changes: Sequence[Chord | KeyChange | Meter | Tempo]) -> None:
    if any(after.start_tick <= before.start_tick for before, after in pairwise(changes)):
        raise SongError(f"The song's {name} must be in time order, one at a tick.")
