"""Chord symbols as a song stores them, and the notes that they stand for.

A symbol is a root from A to G, a suffix in any common spelling, and perhaps a bass note.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from songstudio.song.errors import SongError, require_range
from songstudio.song.pickling import pickled_by_fields
from songstudio.song.pitch import Key, pitch_class
from songstudio.song.timing import MAX_TICK

NO_CHORD = "N.C."
_ROOT = "[A-G][#b♯♭]?"
_SYMBOL = re.compile(rf"({_ROOT})(.*?)(?:/({_ROOT}))?")
# Other spellings of a suffix's parts, each with the usual one. They apply in order.
_SYNONYMS = tuple(
    (re.compile(pattern), usual)
    for pattern, usual in (
        ("♯", "#"),
        ("♭", "b"),
        ("(?i:dim|aug|sus|add|alt)", lambda word: word[0].lower()),
        ("(?i:omit)", "no"),
        (r"(?i:minor|min|mi)", "m"),
        (r"[Δ∆△^](?!\d)", "maj7"),
        (r"(?i:major|maj|ma(?=\d))|[MΔ∆△^]|j(?=\d)", "maj"),
        (r"(?<!maj)7maj(?!\d)", "maj7"),
        (r"(?<!n)o|[°º]|^0", "dim"),
        (r"[øØ]7?|^h7?", "m7b5"),
        # After the chord's quality, a minus or a plus alters the number beside it.
        (r"(?<=[\dm(,/])-(?=9|11|13)|-(?=5)", "b"),
        (r"(?<=[\dm(,/])\+(?=5|9|11|13)", "#"),
        (r"(5|(?<=[7(,/])(?:9|11|13))-(?!\d)", r"b\1"),
        (r"(5|(?<=[7(,/])(?:9|11|13))\+(?!\d)", r"#\1"),
        ("-", "m"),
        (r"\+", "aug"),
    )
)
_PART = re.compile(
    r"maj(?:7|9|11|13)?|m|dim|aug|sus[24]?|alt|no[35]|(?:add)?[#b]?(?:13|11|[1-79])|[(),/ ]"
)
_DEGREES = {1: 0, 2: 2, 3: 4, 4: 5, 5: 7, 6: 9, 7: 10, 9: 2, 11: 5, 13: 9}


@dataclass(frozen=True, slots=True)
class Harmony:
    """What a symbol means. `intervals` are semitones above the root, within the octave."""

    root: int
    intervals: tuple[int, ...]
    bass: int

    @property
    def pitch_classes(self) -> frozenset[int]:
        return frozenset((self.root + interval) % 12 for interval in self.intervals)


def not_a_chord(text: str) -> SongError:
    return SongError(f"{text[:40]!r} is not a chord. Write chords like C, F#m, Bb7 or G/B.")


def split_symbol(symbol: str) -> tuple[str, str, str]:
    """The root, suffix and bass of "F#m7/A". The last two may be empty."""
    if not (match := _SYMBOL.fullmatch(symbol)):
        raise not_a_chord(symbol)
    return match[1], match[2], match[3] or ""


def suffix_parts(suffix: str) -> list[str] | None:
    """The parts in their usual spellings, as ["m", "7", "b5"] for "-7-5", if it is a suffix."""
    for pattern, usual in _SYNONYMS:
        suffix = pattern.sub(usual, suffix)
    parts = _PART.findall(suffix)
    return parts if "".join(parts) == suffix else None


@lru_cache(maxsize=4096)
def parse_chord(symbol: str) -> Harmony | None:
    """The meaning of "F#m7/A", or None for "N.C."."""
    if symbol == NO_CHORD:
        return None
    root, suffix, bass = split_symbol(symbol)
    if (parts := suffix_parts(suffix)) is None:
        raise not_a_chord(symbol)
    tones = {1: 0, 3: 4, 5: 7}  # degree: semitones
    for i, part in enumerate(parts):
        added = "add" if part.isdigit() and "(" in parts[:i] else ""  # C(9) has no seventh
        _apply(added + part, tones, diminished="dim" in parts)
    if parts == ["5"]:
        del tones[3]
    intervals = tuple(sorted(set(tones.values())))
    return Harmony(pitch_class(root), intervals, pitch_class(bass or root))


def transposed(symbol: str, semitones: int, key: Key | None) -> str:
    """The chord moved, and spelled for `key`."""
    if symbol == NO_CHORD:
        return symbol
    root, suffix, bass = split_symbol(symbol)
    spell = (key or Key()).spell
    moved = spell(pitch_class(root) + semitones)
    if suffix.startswith(tuple("#b♯♭")):  # or "F#b5" moved to G would read as a G flat
        suffix = f"({suffix})"
    return moved + suffix + (bass and "/" + spell(pitch_class(bass) + semitones))


def _apply(part: str, tones: dict[int, int], diminished: bool) -> None:
    number = re.search(r"\d+", part)
    degree = int(number[0]) if number else 0
    if part == "m":
        tones[3] = 3
    elif part == "dim":
        tones.update({3: 3, 5: 6})
    elif part in ("aug", "alt"):
        tones[5] = 8
    elif part.startswith("sus") or (part == "4" and tones.get(3) == 4):
        tones[3] = 2 if degree == 2 else 5
    elif part.startswith("no"):
        tones.pop(degree, None)
    elif part.startswith("maj"):
        if degree:
            tones[7] = 11
        if degree > 7:
            tones[degree] = _DEGREES[degree]
    elif degree == 7:
        tones.setdefault(7, 9 if diminished else 10)
    elif degree:
        shift = ("#" in part) - ("b" in part)
        if shift or degree not in tones:
            tones[degree] = (_DEGREES[degree] + shift) % 12
        if degree > 7 and part.isdigit() and 6 not in tones:
            tones.setdefault(7, 10)


@pickled_by_fields
@dataclass(frozen=True, slots=True)
class Chord:
    """Sounds until the next chord. The engine follows a locked chord and never replaces it."""

    start_tick: int
    symbol: str
    locked: bool = False

    def __post_init__(self) -> None:
        require_range("The tick of a chord", self.start_tick, 0, MAX_TICK)
        parse_chord(self.symbol)

    @property
    def harmony(self) -> Harmony | None:
        return parse_chord(self.symbol)
