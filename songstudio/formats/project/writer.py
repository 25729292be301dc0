"""A song as the JSON of a `.song` file."""

import json
from collections.abc import Sequence
from itertools import zip_longest

from songstudio.formats.limits import MAX_FILE_BYTES, require_few_values
from songstudio.formats.project.fields import Json, T
from songstudio.song import Key, Line, Part, Section, Song, SongError, Stress, Syllable

SIGNATURE = "songstudio"
VERSION = 2
STRESS_NAMES = {Stress.NONE: "none", Stress.PRIMARY: "primary", Stress.SECONDARY: "secondary"}


def dumps_song(song: Song) -> bytes:
    """Refuses a song that would be too large to open again."""
    document = {"format": SIGNATURE, "version": VERSION, **_song(song, Song())}
    # Other threads can run only while `default` does, so it is left to take each line and part.
    text = json.dumps(document, ensure_ascii=False, check_circular=False, default=_piece)
    # backslashreplace writes half a surrogate pair, which a clipboard can hold, as JSON's escape.
    data = text.encode(errors="backslashreplace") + b"\n"
    if len(data) > MAX_FILE_BYTES:
        raise SongError(
            f"It would hold over {MAX_FILE_BYTES // 1_000_000} MB, and not open again. "
            "Remove some of the takes and versions in Ideas, then save."
        )
    require_few_values(data)
    return data


def _piece(piece: Section | Line | Part) -> Json:
    if isinstance(piece, Line):
        return _line(piece)
    return _section(piece) if isinstance(piece, Section) else _part(piece)


def _song(song: Song, last: Song) -> Json:
    credits = song.credits
    return {
        "title": song.title,
        "credits": {"words": credits.words, "music": credits.music, "copyright": credits.copyright},
        "style": song.style,
        "feel": song.feel,
        "capo": song.capo,
        "key": song.key and _key(song.key),
        "key_changes": [{"tick": c.start_tick, **_key(c.key)} for c in song.key_changes],
        "meters": [
            {"tick": m.start_tick, "top": m.numerator, "bottom": m.denominator} for m in song.meters
        ],
        "tempos": [
            {"tick": t.start_tick, "bpm": float(t.bpm), "stated": t.stated} for t in song.tempos
        ],
        "chords": [
            {"tick": c.start_tick, "symbol": c.symbol, "locked": c.locked} for c in song.chords
        ],
        "sections": _changed(song.sections, last.sections),
        "parts": _changed(song.parts, last.parts),
        "desk": _desk(song),
    }


def _changed(ours: Sequence[T], last: Sequence[T]) -> list[T | None]:
    """A take has null for a section or part that is as in the last take, or the song."""
    pairs = zip_longest(ours, last[: len(ours)])
    return [None if item == earlier else item for item, earlier in pairs]


def _key(key: Key) -> Json:
    return {"sharps": key.sharps, "minor": key.minor}


def _section(section: Section) -> Json:
    repeat, band = section.repeats, section.band
    return {
        "id": section.id,
        "name": section.name,
        "kind": section.kind,
        "repeats": repeat
        and {"source": repeat.source, "words": repeat.words, "semitones": repeat.semitones},
        "corrected": section.corrected,
        "tick": section.start_tick,
        "bars": section.bars,
        "progression": section.progression,
        "band": {
            "instruments": None if band.instruments is None else sorted(band.instruments),
            "energy": band.energy,
            "take": band.take,
        },
        "asides": [{"text": a.text, "kind": a.kind, "before": a.before} for a in section.asides],
        "lines": section.lines,
    }


def _line(line: Line) -> Json:
    return {
        "locked": line.locked,
        "own": line.own,
        "words_by": line.words_by,
        "notes_by": line.notes_by,
        "written_for": line.written_for,
        "words": [
            {"text": w.text, "custom": w.custom, "syllables": [*map(_syllable, w.syllables)]}
            for w in line.words
        ],
        "notes": [(note.start_tick, note.length_ticks, note.pitch) for note in line.notes],
    }


def _syllable(syllable: Syllable) -> Json:
    link = syllable.link
    return {
        "text": syllable.text,
        "stress": STRESS_NAMES[syllable.stress],
        "phonemes": syllable.phonemes,
        "link": link and {"note": link.first_note, "count": link.note_count, "pinned": link.pinned},
        "chord": syllable.chord,
    }


def _part(part: Part) -> Json:
    return {
        "name": part.name,
        "program": part.program,
        "channel": part.channel,
        "sung": part.sung,
        "muted": part.muted,
        "notes": [(n.start_tick, n.length_ticks, n.pitch, n.velocity) for n in part.notes],
    }


def _desk(song: Song) -> Json:
    desk, span = song.desk, song.desk.vocal_range
    takes = zip(desk.takes, (song, *(take.song for take in desk.takes)), strict=False)
    return {
        "theme": desk.theme,
        "range": span and {"lowest": span.lowest, "highest": span.highest},
        "scratchpad": desk.scratchpad,
        "takes": [
            {"name": t.name, "lines": t.lines, "song": _song(t.song, last)} for t, last in takes
        ],
    }
