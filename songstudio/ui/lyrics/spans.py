"""Where a line's syllables stand in its row of text, in Qt's UTF-16 positions."""

from functools import lru_cache
from typing import NamedTuple

from songstudio.editing.sheet import Row


class Span(NamedTuple):
    start: int
    stop: int
    word: int


def qt_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def syllable_spans(row: Row) -> tuple[Span, ...]:
    """One span a syllable. Those that are not spelt out, as in "1999", share their word evenly."""
    words = row.line.words if row.line else ()
    return _spans(row.text or "", tuple((w.text, *(s.text for s in w.syllables)) for w in words))


@lru_cache(maxsize=256)
def _spans(text: str, words: tuple[tuple[str, ...], ...]) -> tuple[Span, ...]:
    """Each of `words` is a word's text, followed by its syllables'."""
    spans, at = [], 0
    for number, (word, *syllables) in enumerate(words):
        tokens = word.split() or [""]
        start = at = max(at, text.find(tokens[0], at))
        for token in tokens:
            at = min(max(at, text.find(token, at)) + len(token), len(text))
        edges, found = [], start
        for syllable in syllables:
            found = text.find(syllable, found, at)
            if found < 0:
                count = len(syllables)
                edges = [start + (at - start) * i // count for i in range(count)]
                break
            edges.append(found)
            found += len(syllable)
        for left, right in zip(edges, [*edges[1:], at], strict=True):
            spans.append(Span(qt_length(text[:left]), qt_length(text[:right]), number))
    return tuple(spans)
