"""Sorting the notes and syllables of another program's file into lines and sections."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from songstudio.formats.notices import counted, quoted
from songstudio.formats.phrasing import guess_holds, guess_lines
from songstudio.formats.underlay import Break, Sung, make_line
from songstudio.song import Line, Note, Section

_FEWEST_WORDLESS = 3  # fewer notes between two lines are no line of their own


@dataclass(slots=True)
class _Draft:
    """A line. `section` is the name of the section that it opens, if it opens one."""

    span: range
    syllables: list[Sung] = field(default_factory=list)
    section: str | None = None


def arrange(
    tune: Sequence[Note], syllables: Sequence[Sung], markers: Sequence[tuple[int, str]]
) -> tuple[tuple[Section, ...], list[str]]:
    """The sections, and notices. `markers` are the ticks and names of sections, in time order."""
    notices = []
    guess_holds(tune, syllables)
    if guess_lines(tune, syllables):
        notices.append("The file does not mark its lines, so they follow rests and punctuation.")
    if loose := sum(not syllable.notes for syllable in syllables):
        notices.append(f"{counted(loose, 'syllable')} fell on no note, and came in without one.")
    starts = [note.start_tick for note in tune]
    marked = sorted({bisect_left(starts, tick) for tick, _ in markers})
    drafts = _with_wordless(list(_worded(syllables)), len(tune), marked)
    _name_sections(tune, [draft for draft in drafts if draft.span], markers)
    sections: list[tuple[str, list[Line]]] = []
    for draft in drafts:
        if draft.section is not None or not sections:
            sections.append((draft.section or "", []))
        sections[-1][1].append(make_line(draft.syllables, tune, draft.span))
    names = {name for name, _ in sections}
    if unused := [name for _, name in markers if name not in names]:
        notices.append(f"Left out markers that begin no section of the tune: {quoted(unused)}.")
    return tuple(Section(name, tuple(lines)) for name, lines in sections), notices


def _worded(syllables: Sequence[Sung]) -> Iterator[_Draft]:
    draft = None
    for syllable in syllables:
        # A note belongs to one line, so a break cannot fall inside an elision.
        elided = draft and draft.span and syllable.notes and syllable.notes[0] < draft.span.stop
        if draft is None or (syllable.opens and not elided):
            if draft:
                yield draft
            opens_section = syllable.opens is Break.SECTION
            draft = _Draft(range(0), [], syllable.section_name if opens_section else None)
        draft.syllables.append(syllable)
        if syllable.notes:
            draft.span = range((draft.span or syllable.notes).start, syllable.notes.stop)
    if draft:
        yield draft


def _with_wordless(worded: list[_Draft], note_count: int, marked: list[int]) -> list[_Draft]:
    """Gives every note a line. A wordless run is cut where a section begins."""
    drafts: list[_Draft] = []
    previous = None
    end = _Draft(range(note_count, note_count + 1))
    for draft in [*worded, end]:
        if draft.span:
            gap = range(previous.span.stop if previous else 0, draft.span.start)
            if len(gap) < _FEWEST_WORDLESS and previous:
                previous.span = range(previous.span.start, gap.stop)
            elif len(gap) < _FEWEST_WORDLESS and draft is not end:
                draft.span = range(draft.span.stop)
            else:
                cuts = marked[bisect_right(marked, gap.start) : bisect_left(marked, gap.stop)]
                drafts += [_Draft(range(*ends)) for ends in pairwise([gap.start, *cuts, gap.stop])]
            previous = draft
        drafts.append(draft)
    return drafts[:-1]


def _name_sections(
    tune: Sequence[Note], drafts: list[_Draft], markers: Sequence[tuple[int, str]]
) -> None:
    """A marker names the first line that is mostly after it, so a pickup goes with its section."""
    middles = [(tune[d.span[0]].start_tick + tune[d.span[-1]].end_tick) / 2 for d in drafts]
    names = {bisect_left(middles, tick): name for tick, name in markers}
    for number, draft in enumerate(drafts):
        if number in names and not draft.section:
            draft.section = names[number]
