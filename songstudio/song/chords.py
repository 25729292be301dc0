"""Chord symbols, and the notes that they stand for."""

import re
from dataclasses import dataclass
from functools import lru_cache

from songstudio.song.errors import SongError, require_range
from songstudio.song.pitch import Key, pitch_class
from songstudio.song.timing import MAX_TICK

NO_CHORD = "N.C."
_ROOT = "[A-G][#b♯♭]?"
_SYMBOL = re.compile(rf"({_ROOT})(.*?)(?:/({_ROOT}))?")
_PART = re.compile(
    r"(?:[Mm]aj|M|Δ)(?:7|9|11|13)?|min|m|-|dim|°|o|ø|aug|\+|sus[24]?|alt|no[35]"
    r"|(?:add)?[#b♯♭]?(?:13|11|[1-79])|[(),/ ]"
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


@lru_cache(maxsize=4096)
def parse_chord(symbol: str) -> Harmony | None:
    """The meaning of "F#m7/A", or None for "N.C."."""
    if symbol == NO_CHORD:
        return None
    match = _SYMBOL.fullmatch(symbol)
    parts = _PART.findall(match[2]) if match else []
    if not match or "".join(parts) != match[2]:
        raise SongError(f"{symbol!r} is not a chord. Write chords like C, F#m, Bb7 or G/B.")
    tones = {1: 0, 3: 4, 5: 7}  # degree: semitones
    for i, part in enumerate(parts):
        added = "add" if part.isdigit() and "(" in parts[:i] else ""  # C(9) has no seventh
        _apply(added + part, tones, diminished=bool({"dim", "°", "o"} & set(parts)))
    if parts == ["5"]:
        del tones[3]
    root = pitch_class(match[1])
    bass = pitch_class(match[3]) if match[3] else root
    return Harmony(root, tuple(sorted(set(tones.values()))), bass)


def parse_progression(text: str) -> tuple[str, ...]:
    """The symbols of "C G Am F", which may also be set apart by bar lines, commas or dashes."""
    pieces = (piece.strip(",") for piece in re.split(r"[\s|;]+|[,–-](?=[A-G])", text))
    symbols = tuple(piece[0].upper() + piece[1:] for piece in pieces if piece.strip("-–"))
    for symbol in symbols:
        parse_chord(symbol)
    return symbols


def transposed(symbol: str, semitones: int, key: Key | None) -> str:
    """The chord moved, and spelled for `key`."""
    if symbol == NO_CHORD:
        return symbol
    return re.sub(
        _ROOT, lambda name: (key or Key()).spell(pitch_class(name[0]) + semitones), symbol
    )


def _apply(part: str, tones: dict[int, int], diminished: bool) -> None:
    number = re.search(r"\d+", part)
    degree = int(number[0]) if number else 0
    if part in ("m", "min", "-"):
        tones[3] = 3
    elif part in ("dim", "°", "o"):
        tones.update({3: 3, 5: 6})
    elif part == "ø":
        tones.update({3: 3, 5: 6, 7: 10})
    elif part in ("aug", "+", "alt"):
        tones[5] = 8
    elif part.startswith("sus"):
        tones[3] = 2 if degree == 2 else 5
    elif part.startswith("no"):
        tones.pop(degree, None)
    elif part[0] in "MmΔ":
        if degree or part == "Δ":
            tones[7] = 11
        if degree > 7:
            tones[degree] = _DEGREES[degree]
    elif degree == 7:
        tones.setdefault(7, 9 if diminished else 10)
    elif degree:
        shift = any(sign in part for sign in "#♯") - any(sign in part for sign in "b♭")
        if shift or degree not in tones:
            tones[degree] = (_DEGREES[degree] + shift) % 12
        if degree > 7 and part.isdigit() and 6 not in tones:
            tones.setdefault(7, 10)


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
