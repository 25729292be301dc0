"""The `.song` project file: JSON that holds a song exactly.

Every field is named here by hand, so that renaming something in `songstudio.song` cannot change
the format. A change to the format takes a new `VERSION`, and older versions must still open.
"""

import json
from typing import Any, TypeVar

from songstudio.formats.contract import ExportOptions, Opened, Written
from songstudio.song import (
    Chord,
    Key,
    Line,
    Link,
    Meter,
    Note,
    Section,
    Song,
    SongError,
    Stress,
    Style,
    Syllable,
    Tempo,
    Word,
)

SIGNATURE = "songstudio"
VERSION = 1
_STRESSES = {"none": Stress.NONE, "primary": Stress.PRIMARY, "secondary": Stress.SECONDARY}
_STRESS_NAMES = {stress: name for name, stress in _STRESSES.items()}
_STYLES = {"pop": Style.POP, "standard": Style.STANDARD, "hymn": Style.HYMN}
_STYLE_NAMES = {style: name for name, style in _STYLES.items()}

Json = dict[str, Any]
T = TypeVar("T")


def read(data: bytes, track: str | None) -> Opened:
    return Opened(loads_song(data))


def write(song: Song, options: ExportOptions) -> Written:
    return Written(dumps_song(song))


def dumps_song(song: Song) -> bytes:
    document = {
        "format": SIGNATURE,
        "version": VERSION,
        "title": song.title,
        "style": _STYLE_NAMES[song.style],
        "key": song.key and {"sharps": song.key.sharps, "minor": song.key.minor},
        "meters": [
            {"tick": m.start_tick, "top": m.numerator, "bottom": m.denominator} for m in song.meters
        ],
        "tempos": [{"tick": t.start_tick, "bpm": float(t.bpm)} for t in song.tempos],
        "chords": [
            {"tick": c.start_tick, "symbol": c.symbol, "locked": c.locked} for c in song.chords
        ],
        "sections": [
            {"name": section.name, "lines": [_dump_line(line) for line in section.lines]}
            for section in song.sections
        ],
    }
    # backslashreplace writes half a surrogate pair, which a clipboard can hold, as JSON's escape.
    return json.dumps(document, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _dump_line(line: Line) -> Json:
    return {
        "locked": line.locked,
        "words": [
            {"text": w.text, "custom": w.custom, "syllables": [*map(_dump_syllable, w.syllables)]}
            for w in line.words
        ],
        "notes": [
            {"tick": n.start_tick, "length": n.length_ticks, "pitch": n.pitch} for n in line.notes
        ],
    }


def _dump_syllable(syllable: Syllable) -> Json:
    link = syllable.link
    return {
        "text": syllable.text,
        "stress": _STRESS_NAMES[syllable.stress],
        "phonemes": syllable.phonemes,
        "link": link and {"note": link.first_note, "count": link.note_count, "pinned": link.pinned},
        "chord": syllable.chord,
    }


def loads_song(data: bytes) -> Song:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise SongError("It is cut off, or not a SongStudio song. Open another copy.") from error
    if not isinstance(document, dict) or document.get("format") != SIGNATURE:
        raise SongError("It is not a SongStudio song. Give it the ending of its real format.")
    version = _field(document, "version", int)
    if version > VERSION:
        raise SongError(
            f"It was saved by a newer SongStudio (format version {version}; this one reads up to "
            f"{VERSION}). Update SongStudio to open it."
        )
    key = _optional(document, "key", dict)
    return Song(
        sections=tuple(
            Section(_field(s, "name", str), tuple(map(_load_line, _list(s, "lines", dict))))
            for s in _list(document, "sections", dict)
        ),
        title=_field(document, "title", str),
        key=None if key is None else Key(_field(key, "sharps", int), _field(key, "minor", bool)),
        meters=tuple(
            Meter(_field(m, "top", int), _field(m, "bottom", int), _field(m, "tick", int))
            for m in _list(document, "meters", dict)
        ),
        tempos=tuple(
            Tempo(_field(t, "bpm", float), _field(t, "tick", int))
            for t in _list(document, "tempos", dict)
        ),
        chords=tuple(
            Chord(_field(c, "tick", int), _field(c, "symbol", str), _field(c, "locked", bool))
            for c in _list(document, "chords", dict)
        ),
        style=_choice(document, "style", _STYLES),
    )


def _load_line(line: Json) -> Line:
    words = tuple(
        Word(
            _field(word, "text", str),
            tuple(map(_load_syllable, _list(word, "syllables", dict))),
            _field(word, "custom", bool),
        )
        for word in _list(line, "words", dict)
    )
    notes = tuple(
        Note(_field(note, "tick", int), _field(note, "length", int), _field(note, "pitch", int))
        for note in _list(line, "notes", dict)
    )
    return Line(words, notes, _field(line, "locked", bool))


def _load_syllable(syllable: Json) -> Syllable:
    link = _optional(syllable, "link", dict)
    return Syllable(
        _field(syllable, "text", str),
        _choice(syllable, "stress", _STRESSES),
        tuple(_list(syllable, "phonemes", str)),
        None
        if link is None
        else Link(
            _field(link, "note", int), _field(link, "count", int), _field(link, "pinned", bool)
        ),
        _optional(syllable, "chord", str),
    )


def _field(record: Json, name: str, kind: type[T]) -> T:
    value: Any = record.get(name)
    if type(value) is not kind and (type(value), kind) != (int, float):  # JSON has one number type
        raise _damaged(name)
    return value


def _optional(record: Json, name: str, kind: type[T]) -> T | None:
    return None if record.get(name) is None else _field(record, name, kind)


def _list(record: Json, name: str, kind: type[T]) -> list[T]:
    items = _field(record, name, list)
    if any(type(item) is not kind for item in items):
        raise _damaged(name)
    return items


def _choice(record: Json, name: str, choices: dict[str, T]) -> T:
    if _field(record, name, str) not in choices:
        raise _damaged(name)
    return choices[record[name]]


def _damaged(name: str) -> SongError:
    return SongError(f'It is damaged: a "{name}" field is missing or wrong. Open another copy.')
