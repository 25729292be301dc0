"""The lyrics as rows of editable text, and what typing in them does to the song.

Typing never changes a note. A row whose words are deleted keeps its phrase as a wordless line,
hidden if the row itself goes, and words typed in its place take the phrase back. The same words
pasted elsewhere take the phrase with them.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import zip_longest

from songstudio.editing.phrase import joined, parted
from songstudio.editing.words import reworded
from songstudio.song import Aside, Key, Line, RowKind, Section, Song, SongError
from songstudio.song.caching import cached
from songstudio.song.chords import parse_progression
from songstudio.text import heading, parse_line
from songstudio.text.lines import tidy
from songstudio.text.lyrics import section_rows
from songstudio.text.repeat_marks import split_repeat
from songstudio.text.rows import is_aside, is_plainly_sung, row_kind, sung_words


@dataclass(frozen=True, slots=True, eq=False)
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
    key: Key | None = None  # of chords that are typed as numbers

    @classmethod
    def of(cls, song: Song) -> "Sheet":
        rows: list[Row] = []
        for block in section_rows(song.sections):
            rows += [Row("")] if rows else []
            rows += [Row(row.text, row.name, row.line, row.line or Line()) for row in block]
        return cls(tuple(rows or [Row("")]), song.key)

    @cached
    def visible(self) -> tuple[tuple[Row, int | None], ...]:
        """Each row of the text, with its line's number if it has a line."""
        numbers = iter(range(len(self.rows)))
        numbered = [(row, next(numbers) if row.line else None) for row in self.rows]
        return tuple((row, number) for row, number in numbered if row.text is not None)

    @cached
    def row_of(self) -> dict[int, int]:
        """The row of the text that shows each line."""
        return {number: i for i, (_, number) in enumerate(self.visible) if number is not None}

    @cached
    def text(self) -> str:
        return "\n".join(row.text or "" for row, _ in self.visible)

    @cached
    def sections(self) -> tuple[Section, ...]:
        """The headings, lines and rows of chords. `lyrics.retyped` makes them the song's."""
        return tuple(_section(tuple(rows), self.key) for _, rows in self._stanzas)

    @cached
    def _stanzas(self) -> list[tuple[int, list[Row]]]:
        """For each section, the row of the text where it starts, and its filled rows."""
        stanzas: list[tuple[int, list[Row]]] = []
        shown, closed, has_lines = 0, True, False
        above: list[Row] = []  # asides that stand before their section
        for row in self.rows:
            if row.name is not None or row.line or _bars(row.text or "", self.key):
                if closed or row.name is not None:
                    stanzas.append((shown, above))
                    closed, has_lines, above = False, False, []
                stanzas[-1][1].append(row)
                has_lines = has_lines or row.line is not None
            elif row.text and is_aside(row.text):
                (above if closed else stanzas[-1][1]).append(row)
            elif has_lines:
                closed = True
            shown += row.text is not None
        for _, rows in stanzas[-1:]:
            rows += above
        return stanzas

    def section_at(self, index: int) -> int | None:
        """The section that a row of the text is in, or follows."""
        passed = bisect_right(self._stanzas, index, key=lambda stanza: stanza[0])
        return passed - 1 if passed else None

    def first_row_of(self, section: int) -> int:
        return min(self._stanzas[section][0], len(self.visible) - 1)

    def shows(self, song: Song) -> bool:
        ours, theirs = (
            [(s.name, s.lines, s.progression, s.asides) for s in x.sections] for x in (self, song)
        )
        return ours == theirs

    def following(self, song: Song) -> "Sheet":
        """The sheet for a song that changed elsewhere, keeping the text as typed if it can."""
        if len(song.lines) != sum(row.line is not None for row in self.rows):
            return Sheet.of(song)
        rows, lines = [], iter(song.lines)
        for row in self.rows:
            if row.line and (line := next(lines)) is not row.line:
                if line.text != row.line.text:
                    return Sheet.of(song)
                typing = line.own != row.line.own and replace(row.line, own=line.own) == line
                row = replace(
                    row, line=line, origin=replace(row.origin, own=line.own) if typing else line
                )
            rows.append(row)
        same = (tuple(rows), song.key) == (self.rows, self.key)
        sheet = self if same else Sheet(tuple(rows), song.key)
        return sheet if sheet.shows(song) else Sheet.of(song)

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
        return Sheet((*self.rows[:start], *middle, *self.rows[stop:]), self.key)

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
        return Sheet(tuple(rows[i] for i in sorted(rows)), self.key) if found else self

    def phrase_waits_below(self, index: int) -> bool:
        """Whether the very next phrase after a row of the text has a blank row of its own."""
        shown = [i for i, row in enumerate(self.rows) if row.text is not None]
        below = self.rows[shown[index] + 1 : shown[index] + 2]
        return any(row.line and row.text == "" for row in below)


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
    if name and (times := split_repeat(tidy(text))[1]) > 1:
        name = f"{name} x{times}"  # it stays in the song until it is spelt out
    line = reworded(origin, parse_line(sung_words(text), strict=False))
    return Row(text, name, line if line.words or line.notes else None, origin)


@lru_cache(maxsize=4096)
def _section(rows: tuple[Row, ...], key: Key | None) -> Section:
    """Rows that are not yet words or bars are kept as typed, until they are spelt out."""
    name = next((row.name for row in rows if row.name is not None), None)
    chord_rows = sum(row_kind(row.text or "") is RowKind.CHORDS for row in rows)
    all_bars = chord_rows == 1 or not any(row.line for row in rows)
    lines: list[Line] = []
    bars: list[str] = []
    asides = []
    headed = name is None
    for row in rows:
        text = row.text or ""
        if row.name is not None:
            headed = True
        elif all_bars and not lines and (found := _bars(text, key)):
            bars += found
        elif is_aside(text):
            kind = row_kind(text) or RowKind.DIRECTION
            asides.append(Aside(text, kind, len(lines) if headed else -1))
        elif sung_words(text) and (
            not is_plainly_sung(tidy(text)) or (chord_rows and "  " in f" {text}")
        ):
            asides.append(Aside(text, RowKind.WORDS, len(lines)))
        lines += [row.line] if row.line else []
    progression = tuple(tuple(bar.split()) for bar in bars)
    return Section(name or "", tuple(lines), progression=progression, asides=tuple(asides))


def _bars(text: str, key: Key | None) -> tuple[str, ...]:
    """The bars of a row such as "| C | F G |", and none for any other row."""
    try:
        return parse_progression(text, key or Key()) if text.count("|") > 1 else ()
    except SongError:
        return ()
