"""What our MIDI and MusicXML files add, in a place that other programs ignore.

Neither format can say where a wordless line begins, or which section repeats which. The outline
says those things. It holds no words, so nothing travels that other programs hide. It is JSON:

    [[section name, [[note count, [word, ...], own], ...], form], ...]

A word has a 0 for each syllable. `form` is the section's id, kind, start, bars, whether the writer
corrected it, and its link. The first release wrote no `own` or `form`, and put the text of a
syllable without a note in place of its 0.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from typing import Any

from songstudio.analysis import with_form
from songstudio.formats.escaping import one_line
from songstudio.formats.underlay import Sung, make_line, sung_words
from songstudio.song import Note, Repeat, Section, SectionKind, Song, SongError
from songstudio.song.document import mend_repeats


def describe(song: Song) -> str:
    outline = [
        [
            one_line(s.name),
            [
                [len(line.notes), [[0] * len(w.syllables) for w in sung_words(line)], line.own]
                for line in s.lines
                if line.notes
            ],
            [s.id, s.kind, s.start_tick, s.bars, s.corrected, s.repeats and astuple(s.repeats)],
        ]
        for s in mend_repeats(s for s in with_form(song).sections if s.start_tick is not None)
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
        for name, described, *form in json.loads(outline):
            lines = []
            for note_count, words, *own in described:
                span = range(start, start + note_count)
                if not start <= span.stop <= len(tune):
                    return None
                pieces = [piece for slots in words for piece in _word(slots, remaining)]
                line = make_line(pieces, tune, span)
                lines.append(replace(line, own=True) if own == [True] else line)
                start = span.stop
            section = Section(str(name), tuple(lines))
            sections.append(_formed(section, *form[0]) if form else section)
        whole = start == len(tune) and next(remaining, None) is None
        return Song(mend_repeats(sections)).sections if whole else None
    except (ValueError, TypeError, OverflowError, RecursionError, SongError):
        return None


def _formed(
    section: Section, number: int, kind: str, tick: int, bars: int, corrected: bool, link: Any
) -> Section:
    return replace(
        section,
        id=int(number),
        kind=SectionKind(kind),
        start_tick=int(tick),
        bars=int(bars),
        corrected=bool(corrected),
        repeats=_repeat(*link) if link else None,
    )


def _repeat(source: int, words: bool, semitones: int) -> Repeat:
    return Repeat(int(source), bool(words), int(semitones))


def _word(slots: list[Any], remaining: Iterator[Sung]) -> Iterator[Sung]:
    to_come = slots.count(0) if isinstance(slots, list) else 0
    for number, slot in enumerate(slots, 1):
        piece = next(remaining, None) if slot == 0 else Sung(str(slot))
        to_come -= slot == 0
        if piece is None or not (slot or piece.ends_in_dash or piece.ends_word == (to_come == 0)):
            raise ValueError("the words have changed")
        yield Sung(piece.text, number == len(slots), piece.notes)
