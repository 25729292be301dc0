"""The lyrics as rows of editable text, and what typing in them does to the song.

Typing never changes a note. A row whose words are deleted keeps its phrase as a wordless line,
hidden if the row itself goes, and words typed in its place take the phrase back. The same words
pasted elsewhere take the phrase with them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import zip_longest

from songstudio.editing.phrase import joined, parted
from songstudio.editing.words import reworded
from songstudio.song import Line, Section, Song, SongError
from songstudio.text import heading, lyrics_text, parse_line, parse_lyrics


@dataclass(frozen=True, slots=True)
class Row:
    """`origin` is the line before the typing began, so a half-typed word disturbs no link."""

    text: str | None  # None once the row is deleted
    name: str | None = None  # of the section that it heads
    line: Line | None = None
    origin: Line = Line()  # noqa: RUF009 (frozen)
    lost: str = ""  # the words that were last cut from it

    @property
    def latest_words(self) -> str:
        return (self.line.text if self.line else "") or self.lost


@dataclass(frozen=True)
class Sheet:
    rows: tuple[Row, ...]

    @classmethod
    def of(cls, song: Song) -> "Sheet":
        rows: list[Row] = []
        for section in song.sections:
            after_bare_heading = bool(rows) and rows[-1].name is not None
            rows += [Row("")] if rows else []
            if section.name or after_bare_heading:
                rows.append(Row(f"[{' '.join(section.name.split())}]", section.name))
            rows += [Row(" ".join(x.text.split()), None, x, x) for x in section.lines]
        return cls(tuple(rows or [Row("")]))

    @cached_property
    def visible(self) -> tuple[tuple[Row, int | None], ...]:
        """Each row of the text, with its line's number if it has a line."""
        numbers = iter(range(len(self.rows)))
        numbered = [(row, next(numbers) if row.line else None) for row in self.rows]
        return tuple((row, number) for row, number in numbered if row.text is not None)

    @cached_property
    def row_of(self) -> dict[int, int]:
        """The row of the text that shows each line."""
        return {number: i for i, (_, number) in enumerate(self.visible) if number is not None}

    @property
    def text(self) -> str:
        return "\n".join(row.text or "" for row, _ in self.visible)

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        sections: list[tuple[str, list[Line]]] = [("", [])]
        for row in self.rows:
            if row.name is not None:
                sections.append((row.name, []))
            if row.line:
                sections[-1][1].append(row.line)
            elif row.name is None and sections[-1][1]:
                sections.append(("", []))
        return tuple(Section(name, tuple(lines)) for name, lines in sections if name or lines)

    def following(self, song: Song) -> "Sheet":
        """The sheet for a song that changed elsewhere, keeping the text as typed if it can."""
        if len(song.lines) != sum(row.line is not None for row in self.rows):
            return Sheet.of(song)
        rows, lines = [], iter(song.lines)
        for row in self.rows:
            if row.line and (line := next(lines)) is not row.line:
                if line.text != row.line.text:
                    return Sheet.of(song)
                row = replace(row, line=line, origin=line)
            rows.append(row)
        sheet = Sheet(tuple(rows))
        return sheet if sheet.sections == song.sections else Sheet.of(song)

    def retyped(self, text: str, cursor: int | None = None) -> "Sheet":
        """The sheet with new text. Where the edit ended, at `cursor`, tells equal rows apart."""
        shown = [i for i, row in enumerate(self.rows) if row.text is not None]
        old, new = [self.rows[i].text for i in shown], text.split("\n")
        limit = min(len(old), len(new))
        after = limit
        if cursor is not None:
            after = text.count("\n", cursor) + (text[cursor - 1 : cursor] in ("", "\n"))
        tail = head = 0
        while tail < min(limit, after) and old[-1 - tail] == new[-1 - tail]:
            tail += 1
        while head < limit - tail and old[head] == new[head]:
            head += 1
        start = shown[head - 1] + 1 if head else 0
        stop = shown[-tail] if tail else len(self.rows)
        middle = _retype(self.rows[start:stop], new[head : len(new) - tail])
        return Sheet((*self.rows[:start], *middle, *self.rows[stop:]))

    def reunited(self, before: "Sheet") -> "Sheet":
        """The sheet with each phrase at the row where its words were pasted since `before`.

        Unless it is this same sheet, its notes are out of time order: see `reordered`.
        """
        rows: dict[int, Row] = dict(enumerate(self.rows))
        bereft: dict[str, list[int]] = {}
        for i, row in rows.items():
            if row.line and not row.line.words:
                bereft.setdefault(row.lost, []).append(i)
        known, found = set(map(id, before.rows)), False
        for i, row in enumerate(self.rows):
            new = row.line and not row.line.notes and id(row) not in known
            if new and (homes := bereft.get(row.latest_words)):
                at, found = homes.pop(0), True
                home = rows.pop(at)
                rows[i] = _typed(home.origin, row.text or "")
                if home.text is not None:
                    rows[at] = Row(home.text, home.name)
        return Sheet(tuple(rows[i] for i in sorted(rows))) if found else self

    def phrase_waits_below(self, index: int) -> bool:
        """Whether the very next phrase after a row of the text has a blank row of its own."""
        shown = [i for i, row in enumerate(self.rows) if row.text is not None]
        below = self.rows[shown[index] + 1 : shown[index] + 2]
        return any(row.line and row.text == "" for row in below)


def spelt_out(song: Song) -> Song:
    """The song with shorthand written in full: a bare second "[Chorus]", or "(x2)"."""
    if all(section.lines for section in song.sections) and all(x.notes for x in song.lines):
        return song
    try:
        full = parse_lyrics(lyrics_text(song))
    except SongError:
        return song
    if [line.text for line in full.lines] == [line.text for line in song.lines if line.words]:
        return song
    result = replace(song, sections=Sheet.of(song).retyped(lyrics_text(full)).sections)
    sung = [[line for line in each.lines if line.notes] for each in (song, result)]
    return result if sung[0] == sung[1] else song


def _retype(old: Sequence[Row], texts: list[str]) -> list[Row]:
    if rows := _rebroken(old, texts):
        return rows
    rows = []
    # A hidden row answers to the words that it had. Blank rows are too alike to go by.
    keys = [row.origin.text if row.text is None else row.text or None for row in old]
    matcher = SequenceMatcher[str | None](None, keys, texts, autojunk=False)
    for tag, i, i_stop, j, j_stop in matcher.get_opcodes():
        if tag == "equal":
            for row, text in zip(old[i:i_stop], texts[j:j_stop], strict=True):
                rows.append(row if row.text == text else _typed(row.origin, text))
        else:
            rows += _paired(old[i:i_stop], texts[j:j_stop])
    return rows


def _paired(old: Sequence[Row], texts: list[str]) -> list[Row]:
    """New rows in place of old: lyrics take over the phrases in order."""
    shown = [row for row in old if row.text is not None]
    fresh = [_typed(Line(), text) for text in texts]
    if len(shown) == len(texts) == 1 and fresh[0].name is None and shown[0].origin.notes:
        retyped = replace(_typed(shown[0].origin, texts[0]), lost=shown[0].latest_words)
        return [retyped if row is shown[0] else row for row in old]
    if len(old) == len(texts) == 1 and not old[0].origin.notes:
        return [_typed(old[0].origin, texts[0])]
    takers = [i for i, row in enumerate(fresh) if row.line]
    spare = []
    for row, i in zip_longest((row for row in old if row.line), takers):
        if row and i is not None:
            fresh[i] = _typed(row.origin, texts[i])
        elif row and row.origin.notes:
            spare.append(Row(None, None, reworded(row.origin, ()), row.origin, row.latest_words))
    at = takers[-1] + 1 if takers else 0
    if not shown or (len(shown) == 1 and shown[0] is old[0]):
        at = len(fresh)  # spare phrases stay ahead of the typing, past headings and blank rows
    return [*fresh[:at], *spare, *fresh[at:]]


def _rebroken(old: Sequence[Row], texts: list[str]) -> list[Row]:
    """Where only line breaks changed, the notes part or join with their words."""
    lines = [row.line for row in old if row.line]
    if "".join("".join(texts).split()) != "".join("".join(row.text or "" for row in old).split()):
        return []
    fresh = [_typed(Line(), text) for text in texts]
    takers = [i for i, row in enumerate(fresh) if row.line]
    if not takers or not lines or not (lines[0].words and lines[-1].words):
        return []
    if len(takers) == sum(bool(line.words) for line in lines):
        return []
    rest = joined(lines)
    for i in takers:
        part = rest
        if i != takers[-1]:
            part, rest = parted(rest, len(fresh[i].line.words))  # type: ignore[union-attr]
        fresh[i] = _typed(part, texts[i])
    return fresh


def _typed(origin: Line, text: str) -> Row:
    name = heading(text)
    line = reworded(origin, parse_line(text, strict=False) if name is None else ())
    return Row(text, name, line if line.words or line.notes else None, origin)
