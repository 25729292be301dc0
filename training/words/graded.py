"""The lines in `graded/`, which our models wrote and another model graded.

A choice is a theme, the song so far, and some lines that might come next, each after its grade:

    # the ocean
    [Verse]
    > I walk along the shore
    3 And watch the waves roll in.
    0 And watch the waves of more.
"""

import re
from pathlib import Path
from typing import NamedTuple

from songstudio.engine.words.scorer import Stanza
from songstudio.song import Line
from songstudio.text import parse_line, section_kind

FOLDER = Path(__file__).with_name("graded")
KEPT = 2  # the lowest grade of a line that a writer would keep


class Choice(NamedTuple):
    theme: str
    before: tuple[Stanza, ...]
    grades: dict[str, int | None]

    @property
    def text(self) -> str:
        rows = [f"# {self.theme}"]
        for kind, lines in self.before:
            rows += [f"[{kind.title()}]", *(f"> {line.text}" for line in lines)]
        rows += [f"{'?' if grade is None else grade} {text}" for text, grade in self.grades.items()]
        return "\n".join(rows) + "\n\n"


def read_choices(path: Path) -> list[Choice]:
    return list(map(_choice, re.split(r"(?m)^# ", path.read_text(encoding="utf-8"))[1:]))


def _choice(text: str) -> Choice:
    theme, *rows = filter(None, text.splitlines())
    before: list[Stanza] = []
    grades = {}
    for row in rows:
        mark, _, words = row.partition(" ")
        if row.startswith("["):
            before.append(Stanza(section_kind(row.strip("[]")), ()))
        elif mark == ">":
            line = Line(parse_line(words, strict=False))
            before[-1] = Stanza(before[-1].kind, (*before[-1].lines, line))
        else:
            grades[words] = None if mark == "?" else int(mark)
    return Choice(theme, tuple(before), grades)
