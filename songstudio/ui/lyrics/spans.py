"""Where a line's syllables stand in its row of text, in Qt's UTF-16 positions."""

from typing import NamedTuple

from songstudio.editing.sheet import Row


class Span(NamedTuple):
    start: int
    stop: int
    word: int


def qt_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def syllable_spans(row: Row) -> list[Span]:
    """One span a syllable. Those that are not spelt out, as in "1999", share their word evenly."""
    text, spans, at = row.text or "", [], 0
    for number, word in enumerate(row.line.words if row.line else ()):
        tokens = word.text.split() or [""]
        start = at = max(at, text.find(tokens[0], at))
        for token in tokens:
            at = min(max(at, text.find(token, at)) + len(token), len(text))
        edges, found = [], start
        for syllable in word.syllables:
            found = text.find(syllable.text, found, at)
            if found < 0:
                count = len(word.syllables)
                edges = [start + (at - start) * i // count for i in range(count)]
                break
            edges.append(found)
            found += len(syllable.text)
        for left, right in zip(edges, [*edges[1:], at], strict=True):
            spans.append(Span(qt_length(text[:left]), qt_length(text[:right]), number))
    return spans
