"""What our MIDI and MusicXML files add, in a place that other programs ignore.

Neither format can say where a wordless line begins, or hold a syllable without a note. The outline
says those things, and nothing of pitch, time or which syllable is on which note. It is JSON:

    [[section name, [[note count, [word, ...]], ...]], ...]

A word lists its syllables: 0 for one that is in the file, or the text of one that has no note.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from songstudio.formats.escaping import one_line
from songstudio.formats.underlay import Sung, make_line
from songstudio.song import Line, Note, Section, Song, SongError


def describe(song: Song) -> str:
    def words(line: Line) -> list[list[int | str]]:
        return [[0 if s.link else one_line(s.text) for s in w.syllables] for w in line.words]

    outline = [
        [one_line(section.name), [[len(line.notes), words(line)] for line in section.lines]]
        for section in song.sections
    ]
    return json.dumps(outline, separators=(",", ":"))


def restore(
    outline: str | bytes, tune: Sequence[Note], syllables: Sequence[Sung]
) -> tuple[Section, ...] | None:
    """The sections, or None if another program has changed the file and the outline is stale."""
    remaining = iter(syllables)
    sections = []
    start = 0
    try:
        for name, described in json.loads(outline):
            lines = []
            for note_count, words in described:
                span = range(start, start + note_count)
                if not start <= span.stop <= len(tune):
                    return None
                pieces = [piece for slots in words for piece in _word(slots, remaining)]
                lines.append(make_line(pieces, tune, span))
                start = span.stop
            sections.append(Section(str(name), tuple(lines)))
    except (ValueError, TypeError, RecursionError, SongError):
        return None
    return tuple(sections) if start == len(tune) and next(remaining, None) is None else None


def _word(slots: list[Any], remaining: Iterator[Sung]) -> Iterator[Sung]:
    to_come = slots.count(0) if isinstance(slots, list) else 0
    for number, slot in enumerate(slots, 1):
        piece = next(remaining, None) if slot == 0 else Sung(str(slot))
        to_come -= slot == 0
        if piece is None or not (slot or piece.ends_in_dash or piece.ends_word == (to_come == 0)):
            raise ValueError("the words have changed")
        yield Sung(piece.text, number == len(slots), piece.notes)
