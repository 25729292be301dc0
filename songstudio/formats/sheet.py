"""Building a song's sections row by row, for the text formats that mark their own structure."""

import re
from collections.abc import Sequence
from itertools import pairwise

from songstudio.song import Line, Section, Song, SongError
from songstudio.text import SectionKind, parse_line, section_kind

MAX_LINES = 2_000
MAX_LINE_CHARACTERS = 1_000
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")


class Sheet:
    def __init__(self, rows: Sequence[str]) -> None:
        self.row_number = 0
        self._sections: list[tuple[str, list[Line]]] = [("", [])]
        self._line_count = 0
        self._blanks = 0
        self._times = 1
        # Some editors and web pages put a blank row after every row.
        filled = [number for number, row in enumerate(rows) if row.strip()]
        self._spacing = min((after - before for before, after in pairwise(filled)), default=1)
        if any(len(row) > MAX_LINE_CHARACTERS for row in rows):
            raise SongError(f"A line has over {MAX_LINE_CHARACTERS:,} characters. Break it up.")

    @property
    def between_sections(self) -> bool:
        return not self._sections[-1][1]

    def begin(self, name: str, times: int = 1) -> None:
        """A heading with no words under it calls back the section of that name."""
        self._blanks = 0
        current, lines = self._sections[-1]
        if current and not lines and section_kind(current) is not section_kind(name):
            self._call_back(current)
        for _ in range(self._times - 1 if lines else 0):
            self._sections.append((current, []))
            for line in lines:
                self.add(line)
        self._times = times
        if self.between_sections:
            self._sections.pop()
        self._sections.append((name, []))

    def blank(self) -> None:
        self._blanks += 1
        if self._blanks >= self._spacing and not self.between_sections:
            self.begin("")

    def repeat(self, name: str) -> None:
        self.begin(name)
        self._call_back(name if section_kind(name) is SectionKind.CHORUS else "Chorus")
        self.begin("")

    def parse(self, text: str) -> Line:
        if _CONTROL.search(text):
            raise SongError(f"Line {self.row_number} has a character that is not text. Remove it.")
        try:
            return Line(parse_line(text))
        except SongError as error:
            raise SongError(f"Line {self.row_number}: {error}") from None

    def add(self, line: Line) -> None:
        self._blanks = 0
        self._line_count += 1
        if self._line_count > MAX_LINES:
            raise SongError(f"It has over {MAX_LINES:,} lines. Split it into several songs.")
        self._sections[-1][1].append(line)

    def song(self) -> Song:
        self.begin("")
        if not self._line_count:
            raise SongError("It has no words. Choose a file with at least one line of lyrics.")
        return Song(tuple(Section(name, tuple(lines)) for name, lines in self._sections if lines))

    def _call_back(self, name: str) -> None:
        """The latest section of that name or, for a chorus or pre-chorus, of that kind."""
        kind = section_kind(name)
        earlier = self._sections[-2::-1]
        found = [lines for other, lines in earlier if other.casefold() == name.casefold()]
        if kind in (SectionKind.CHORUS, SectionKind.PRE_CHORUS):
            found += [lines for other, lines in earlier if section_kind(other) is kind]
        for line in found[0] if found else ():
            self.add(line)
