"""A section of a song: its lines, its place in the form, and how the band plays it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from songstudio.song.chords import parse_chord
from songstudio.song.errors import require_range
from songstudio.song.line import Line, Note
from songstudio.song.pickling import pickled_by_fields
from songstudio.song.timing import MAX_TICK

MAX_SECTION_BARS = 100_000
MAX_ENERGY = 5


class SectionKind(StrEnum):
    INTRO = "intro"
    VERSE = "verse"
    PRE_CHORUS = "pre-chorus"
    CHORUS = "chorus"
    BRIDGE = "bridge"
    SOLO = "solo"
    OUTRO = "outro"
    OTHER = "other"


class Instrument(StrEnum):
    DRUMS = "drums"
    BASS = "bass"
    KEYS = "keys"
    GUITAR = "guitar"
    PAD = "pad"


class RowKind(StrEnum):
    """What a row of typed or imported lyrics is taken as."""

    WORDS = "words"
    HEADING = "heading"
    CHORDS = "chords"
    DIRECTION = "direction"
    TITLE = "title"
    PAGE = "page"  # credits, a web page's own text, and notes to self


@dataclass(frozen=True, slots=True)
class Aside:
    """A row of the lyrics that is not sung. It is kept so that the writer can see and correct it.

    `before` is the index of the section's line that comes under it, or -1 for the heading.
    One of the kind WORDS is that line as it was typed, with marks such as "(x2)" still in it.
    """

    text: str
    kind: RowKind
    before: int = 0


@pickled_by_fields
@dataclass(frozen=True, slots=True)
class Band:
    """How the band plays a section. What is None follows the style and the section's kind."""

    instruments: frozenset[Instrument] | None = None
    energy: int | None = None
    take: int = 0

    def __post_init__(self) -> None:
        if self.energy is not None:
            require_range("The band's energy", self.energy, 1, MAX_ENERGY)
        require_range("The band's take", self.take, 0, 2**31)


@pickled_by_fields
@dataclass(frozen=True, slots=True)
class Repeat:
    """A section's link to the section with the id `source`, which itself repeats nothing.

    It has that section's tune and chords, `semitones` higher. With `words` it has its words too.
    """

    source: int
    words: bool = False
    semitones: int = 0

    def __post_init__(self) -> None:
        require_range("The transposition of a repeat", self.semitones, -127, 127)


@pickled_by_fields
@dataclass(frozen=True, slots=True)
class Section:
    """`name` is the writer's heading, such as "Verse 1", or empty where they gave none.

    `analysis.infer_form` gives a section its `id`, which is 0 until then, its `kind` and what it
    `repeats`. It leaves those two alone once the writer has `corrected` them.

    `start_tick` is the bar line where the section begins, or None while it has no place in time.
    A pickup may come before it. `progression` holds the chords of each bar, as typed under the
    heading, until the section has a place and they become the song's chords.
    """

    name: str = ""
    lines: tuple[Line, ...] = ()
    id: int = 0
    kind: SectionKind = SectionKind.OTHER
    repeats: Repeat | None = None
    corrected: bool = False
    start_tick: int | None = None
    bars: int = 0
    progression: tuple[tuple[str, ...], ...] = ()
    band: Band = Band()
    asides: tuple[Aside, ...] = ()

    def __post_init__(self) -> None:
        require_range("The start of a section", self.start_tick or 0, 0, MAX_TICK)
        require_range("The number of bars in a section", self.bars, 0, MAX_SECTION_BARS)
        for bar in self.progression:
            for symbol in bar:
                parse_chord(symbol)

    def with_lines_replaced(self, replacements: Iterable[Iterable[Line]]) -> "Section":
        """The section with any number of lines in place of each of its own.

        Each aside stays above what takes its line's place. One that spells out a line, or holds
        its chords, goes when that line goes.
        """
        lines: list[Line] = []
        starts: list[int] = []
        gone = set()
        for index, replacement in enumerate(replacements):
            starts.append(len(lines))
            lines += replacement
            if len(lines) == starts[-1]:
                gone.add(index)
        places = {-1: -1} | dict(enumerate(starts))
        asides = (
            replace(aside, before=places.get(max(aside.before, -1), len(lines)))
            for aside in self.asides
            if aside.before not in gone or aside.kind not in (RowKind.WORDS, RowKind.CHORDS)
        )
        return replace(self, lines=tuple(lines), asides=tuple(asides))

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(note for line in self.lines for note in line.notes)

    @property
    def has_notes(self) -> bool:
        return any(line.notes for line in self.lines)

    @property
    def instrumental(self) -> bool:
        """Whether it is bars for the band alone, and not a heading that awaits its words."""
        wordless = self.kind in (SectionKind.INTRO, SectionKind.SOLO, SectionKind.OUTRO)
        return not self.lines and (wordless or bool(self.bars or self.progression))
