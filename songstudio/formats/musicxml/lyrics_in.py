"""`<lyric>` elements as syllables."""

import re
from xml.etree.ElementTree import Element

from songstudio.formats.escaping import NO_BREAK_SPACE, UNDERTIE
from songstudio.formats.underlay import Break, Sung

# The three private characters are music fonts' own elision signs.
_ELISION = re.compile(rf"[\s_~{UNDERTIE}\ue550-\ue552]+")
_VERSE_NUMBER = re.compile(r"^\s*\d\d?\.\s*(?!\d)")


class LyricReader:
    """Collects syllables note by note. In a `literal` file of ours, text is never a mark."""

    def __init__(self, literal: bool) -> None:
        self.syllables: list[Sung] = []
        self._literal = literal
        self._opens = Break.NONE
        self._section_name = ""
        self._hyphenated = False

    def open_section(self, name: str) -> None:
        self._opens, self._section_name = Break.SECTION, name

    def hold(self, note: int) -> None:
        for last in self.syllables[-1:]:
            last.hold_through(note)

    def read(self, lyric: Element, note: int) -> None:
        before = len(self.syllables)
        for syllabic, text in _parts(lyric):
            if self._literal:
                words = [text.replace(NO_BREAK_SPACE, " ")] if text.strip() else []
            else:
                words = [w for w in _ELISION.split(_VERSE_NUMBER.sub("", text)) if w.strip("-–")]
            for number, word in enumerate(words, 1):
                starts = number > 1 or syllabic in ("single", "begin")
                ends = number < len(words) or syllabic not in ("begin", "middle")
                self._add(word, starts, ends, note)
        if len(self.syllables) == before and lyric.find("extend") is not None:
            self.hold(note)
        if lyric.find("end-paragraph") is not None:
            self._opens = Break.SECTION
        elif lyric.find("end-line") is not None:
            self._opens = max(self._opens, Break.LINE)

    def _add(self, text: str, starts_word: bool, ends_word: bool, note: int) -> None:
        if self.syllables and starts_word and not self._hyphenated:
            self.syllables[-1].ends_word = True
        self._hyphenated = not self._literal and text.endswith("-") and text[-2:-1].isalpha()
        if self._hyphenated:
            text, ends_word = text[:-1], False
        mid_word = self.syllables and not self.syllables[-1].ends_word
        opens = Break.NONE if mid_word else self._opens
        self.syllables.append(
            Sung(text, ends_word, range(note, note + 1), opens, self._section_name)
        )
        self._opens, self._section_name = Break.NONE, ""


def _parts(lyric: Element) -> list[tuple[str, str]]:
    """The `syllabic` and text of each syllable. Only an elision parts one from the next."""
    parts = [["single", ""]]
    for child in lyric:
        if child.tag == "elision":
            parts.append(["single", ""])
        elif child.tag == "syllabic":
            parts[-1][0] = (child.text or "").strip()
        elif child.tag == "text":
            parts[-1][1] += child.text or ""
    return [(syllabic, text) for syllabic, text in parts]
