"""A chord as anyone writes it, turned into the symbol that a song stores.

Roots may be letters, German or Latin note names, Nashville numbers or Roman numerals.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from songstudio.song.chords.symbols import NO_CHORD, not_a_chord, suffix_parts
from songstudio.song.pitch import Key, pitch_class

_LONGEST = 32  # characters
_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII")
_LATIN = {"do": "C", "re": "D", "ré": "D", "mi": "E", "fa": "F", "sol": "G", "la": "A", "si": "B"}
_DEGREE = re.compile(r"([#b♯♭]?)([1-7]|VI{0,2}|I(?:V|I{0,2})|vi{0,2}|i(?:v|i{0,2}))")
_LETTER = re.compile(r"([A-Ha-h])([#b♯♭]|[ie]s|(?<=[AEae])s(?!us))?")
_LATIN_NAME = re.compile(rf"((?i:{'|'.join(_LATIN)}))([#b♯♭])?")
_SHARPS = {"": 0, "#": 1, "♯": 1, "is": 1, "b": -1, "♭": -1, "es": -1, "s": -1}
_SCALES = {False: (0, 2, 4, 5, 7, 9, 11), True: (0, 2, 3, 5, 7, 8, 10)}
# Stand-ins for signs that a keyboard lacks, and abbreviations that few players read.
_SHORTHAND = re.compile(r"\^|^[h0]|^mi(?!n)")


@dataclass(frozen=True, slots=True)
class Notation:
    """How one sheet names its chords, which only all of them together can show."""

    key: Key = Key()  # noqa: RUF009 (frozen)
    german: bool = False  # H is B, and B is B flat
    small_is_minor: bool = False  # "a" is A minor, and not a hurried "A"
    latin: bool = False  # "Do" is C, and not D diminished
    numbered: bool = False  # "b7" is the flat seventh degree, and not a hurried "B7"

    @classmethod
    def of(cls, marks: Iterable[str], key: Key | None = None) -> "Notation":
        """Without a key, numbers count from C major, or from A minor if there is a minor "i"."""
        known = {_bare(mark) for mark in marks}
        latin = any(cls(latin=True).read(m) and not cls().read(m) for m in known)
        known = {mark for mark in known if cls(latin=latin).read(mark)}
        roots = [root for mark in known if (root := _LETTER.match(mark))]
        german = any(root[1] in "Hh" or "s" in (root[2] or "") for root in roots)
        minor = any(re.match(r"i(?![iv])|1(?:m(?!a)|-)", mark) for mark in known)
        return cls(
            key or Key(0, minor),
            german and not any(mark.startswith(("Bb", "B♭")) for mark in known),
            any(root[1].isupper() for root in roots) and not latin,
            latin,
            any(_DEGREE.match(mark) and not _LETTER.match(mark) for mark in known),
        )

    def read(self, mark: str) -> str | None:
        """The symbol, or None if the mark is not a chord."""
        return _read(self, _bare(mark)) if len(mark) <= _LONGEST else None

    def counts_from_key(self, mark: str) -> bool:
        """Whether the chord is a number or a numeral."""
        mark = _bare(mark)
        return bool(_DEGREE.match(mark)) and (self.numbered or not _LETTER.match(mark))


def read_chord(typed: str, key: Key | None = None) -> str:
    """The symbol for one typed chord, such as "f#m", "H7", "C^7", "6m" or "V7"."""
    if symbol := Notation.of([typed], key).read(typed):
        return symbol
    raise not_a_chord(typed)


def _bare(mark: str) -> str:
    """A passing chord may stand in parentheses, and a star may point to a footnote."""
    mark = mark.strip().rstrip("*")
    return mark[1:-1] if mark.startswith("(") and mark.endswith(")") else mark


@lru_cache(maxsize=4096)
def _read(notation: Notation, mark: str) -> str | None:
    if re.fullmatch(r"n[./]?c\.?", mark, re.IGNORECASE):
        return NO_CHORD
    chord, slash, under = mark.rpartition("/")
    numbered = notation.counts_from_key(mark)
    bass = _root(notation, under, numbered) if slash else None
    if not bass or bass[2]:  # as in "C6/9"
        chord, bass = mark, None
    elif numbered and under[-1] in "IViv":  # "V/ii" is the dominant of the second degree
        notation, bass = Notation(Key.parse(bass[0] + "m" * bass[1]), numbered=True), None
    if not (root := _root(notation, chord, numbered)):
        return None
    name, small, suffix = root
    parts = suffix_parts(suffix)
    if parts is None or parts.count("m") + parts.count("dim") > 1:  # "Boom" is a word
        return None
    if suffix.count("(") != suffix.count(")") or suffix.endswith(("/", ",")):
        return None
    if _SHORTHAND.search(suffix):
        suffix = "".join(parts)
    if suffix.startswith(tuple("#b♯♭")):  # or it would read as part of the root
        suffix = f"({suffix})"
    minor = small and not {"m", "dim"} & set(parts)
    return name + "m" * minor + suffix + (f"/{bass[0]}" if bass else "")


def _root(notation: Notation, text: str, numbered: bool) -> tuple[str, bool, str] | None:
    """The note that the text starts with, whether its case makes a chord minor, and the rest."""
    if numbered and (match := _DEGREE.match(text)):
        sign, number = match.groups()
        degree = int(number) - 1 if number.isdigit() else _NUMERALS.index(number.upper())
        return _degree_name(notation.key, degree, sign), number.islower(), text[match.end() :]
    if notation.latin and (match := _LATIN_NAME.match(text)):
        return _LATIN.get(match[1].lower(), "B") + (match[2] or ""), False, text[match.end() :]
    if numbered or not (match := _LETTER.match(text)):
        return None
    letter, sign = match[1].upper(), match[2] or ""
    if sign.endswith("s"):
        sign = "#" if sign == "is" else "b"
    if letter == "B" and notation.german:
        sign = sign or "b"
    small = match[1].islower() and notation.small_is_minor
    return letter.replace("H", "B") + sign, small, text[match.end() :]


def _degree_name(key: Key, degree: int, sign: str) -> str:
    """A plain degree is the key's own. A sharp or flat alters the major scale's, as in "bVII"."""
    pitch = key.tonic + _SCALES[key.minor and not sign][degree] + _SHARPS[sign]
    letter = "ABCDEFG"[(ord(key.tonic_name[0]) - ord("A") + degree) % 7]
    accidental = {0: "", 1: "#", 11: "b"}.get((pitch - pitch_class(letter)) % 12)
    return Key().spell(pitch) if accidental is None else letter + accidental
