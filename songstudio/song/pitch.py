"""Pitch names, keys and vocal ranges. Pitches are MIDI numbers: 60 is C4, middle C."""

import re
from dataclasses import dataclass

from songstudio.song.errors import SongError, require_range

NOTE_NAME = r"[A-Ga-g][#b♯♭]{0,2}"
_LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_FIFTHS = "FCGDAEB"


def _semitones(name: str) -> int:
    sharps = sum(1 if sign in "#♯" else -1 for sign in name[1:])
    return _LETTERS[name[0].upper()] + sharps


def pitch_class(name: str) -> int:
    """0 for "C", 10 for "Bb"."""
    return _semitones(name) % 12


def parse_pitch(text: str) -> int:
    match = re.fullmatch(rf"\s*({NOTE_NAME})(\d)\s*", text)
    if not match:
        raise SongError(f"{text!r} is not a note. Write it like A3, F#4 or Bb4.")
    return _semitones(match[1]) + 12 * (int(match[2]) + 1)


def _name_by_fifths(fifths: int) -> str:
    """The note that many fifths above C."""
    sharps, letter = divmod(fifths + 1, 7)
    return _FIFTHS[letter] + ("#" * sharps or "b" * -sharps)


@dataclass(frozen=True, slots=True)
class Key:
    """A key as its signature: `sharps` is negative for flats."""

    sharps: int = 0
    minor: bool = False

    def __post_init__(self) -> None:
        require_range("The number of sharps in a key", self.sharps, -7, 7)

    @classmethod
    def on(cls, tonic: int, minor: bool = False) -> "Key":
        """The usual spelling of the key on a pitch class."""
        return cls(((tonic + 3 * minor) * 7 + 5) % 12 - 5, minor)

    @classmethod
    def parse(cls, text: str) -> "Key":
        match = re.fullmatch(rf"\s*({NOTE_NAME})\s*((?i:major|maj|minor|min)|m|M)?\s*", text)
        if not match:
            raise SongError(f'{text!r} is not a key. Write it like "G major" or "F# minor".')
        name, mode = match[1], match[2] or ""
        minor = mode == "m" or mode.lower().startswith("min")
        accidentals = _semitones(name) - _semitones(name[0])
        sharps = _FIFTHS.index(name[0].upper()) - 1 + 7 * accidentals - 3 * minor
        return cls(sharps, minor) if abs(sharps) <= 7 else cls.on(pitch_class(name), minor)

    def __str__(self) -> str:
        return f"{self.tonic_name} {'minor' if self.minor else 'major'}"

    @property
    def tonic_name(self) -> str:
        return _name_by_fifths(self.sharps + 3 * self.minor)

    @property
    def tonic(self) -> int:
        return pitch_class(self.tonic_name)

    @property
    def scale(self) -> frozenset[int]:
        """The pitch classes of the signature."""
        return frozenset((self.sharps + fifths) * 7 % 12 for fifths in range(-1, 6))

    def spell(self, pitch: int) -> str:
        """The pitch's name in this key, without an octave."""
        lowest = self.sharps - (2 if self.minor else 4)
        fifths = lowest + (pitch * 7 - lowest) % 12
        if pitch % 12 not in self.scale and not -6 <= fifths <= 10:
            fifths += 12 if fifths < 0 else -12  # Cb, E# and beyond only where the key has them
        return _name_by_fifths(fifths)


def pitch_name(pitch: int, key: Key | None = None) -> str:
    name = (key or Key()).spell(pitch)
    return f"{name}{(pitch - _semitones(name)) // 12 - 1}"


@dataclass(frozen=True, slots=True)
class VocalRange:
    lowest: int = 57
    highest: int = 76

    def __post_init__(self) -> None:
        require_range("The lowest note of a range", self.lowest, 0, 127)
        require_range("The highest note of a range", self.highest, 0, 127)
        if self.highest - self.lowest < 7:
            raise SongError(f"The range {self} is too narrow. Give at least a fifth, low to high.")

    @classmethod
    def parse(cls, text: str) -> "VocalRange":
        ends = re.split("[-–]", text)
        if len(ends) != 2:
            raise SongError(f"{text!r} is not a range. Write it like A3-E5.")
        return cls(parse_pitch(ends[0]), parse_pitch(ends[1]))

    def __str__(self) -> str:
        return f"{pitch_name(self.lowest)}-{pitch_name(self.highest)}"
