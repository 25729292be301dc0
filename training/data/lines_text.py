"""What words say about line breaks: their spelling, their habits, and the song's typed lyric."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

Record = dict[str, Any]
_NOT_A_LETTER = re.compile(r"[^\w\s]")
_HEADING = re.compile(r"\[.*?\]")
# Words before and after a join that must match the typed lyric, the surest first.
_CONTEXTS = ((3, 3), (2, 2), (1, 2), (2, 1), (3, 0), (0, 3))
_PRIOR_COUNT = 10


def sung_words(record: Record) -> tuple[list[int], list[str]]:
    """Each word's first note, and its text."""
    notes: list[int] = []
    words: list[str] = []
    for note, text, starts_word in record.get("syllables") or []:
        if not words or (starts_word and note > notes[-1]):
            notes.append(note)
            words.append("")
        words[-1] += text
    return notes, words


class TypedLyrics:
    """Habits of words are counted on the train split. A song of any split may use its own text."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._texts: dict[str, list[str]] = defaultdict(list)
        self._uses: Counter[str] = Counter()
        self._opens: Counter[str] = Counter()
        self._closes: Counter[str] = Counter()
        for record in records:
            self._texts[record["family"]].append(record["text"])
            if record["split"] == "train":
                lines = set(_lines(record["text"]))
                self._uses.update(word for line in lines for word in line)
                self._opens.update(line[0] for line in lines)
                self._closes.update(line[-1] for line in lines)
        self._usual = (self._opens.total() + 1) / (self._uses.total() + 8)

    def cues(self, words: Sequence[str]) -> np.ndarray:
        """[words, cues]: signs that a line starts at each word."""
        plain = [_plain(word) for word in words]
        opens, closes = self._habit(self._opens, plain), self._habit(self._closes, plain)
        capital = np.array([word.lstrip("\"'“‘(")[:1].isupper() for word in words])
        telling = np.array([word not in ("i", "im", "ill", "ive", "id") for word in plain])
        # Capitals mark lines only where about one word a line has one.
        marks_lines = 0.07 < (capital & telling).mean() < 0.4
        endings = ["", *(word.rstrip("\"'”’)")[-1:] for word in words[:-1])]
        stop = np.isin(endings, list(".!?;:"))
        comma = np.isin(endings, list(",—"))
        return np.column_stack(
            [
                opens,
                np.roll(closes, 1),
                closes,
                np.roll(opens, 1),
                capital & telling & marks_lines,
                ~capital & marks_lines,
                stop,
                comma,
                ~(stop | comma) & ((stop | comma).mean() > 0.08),
            ]
        )

    def breaks(self, family: str, words: Sequence[str]) -> np.ndarray:
        """How often the family's texts break the line before each word; NaN where none matches."""
        shares = np.full(len(words), np.nan)
        lines = [line for text in self._texts.get(family, [])[:3] for line in _lines(text)]
        typed = tuple(word for line in lines for word in line)
        opens = [i == 0 for line in lines for i in range(len(line))]
        places = defaultdict(list)
        for place, word in enumerate(typed):
            places[word, 0].append(place)
            places[typed[place - 1], 1].append(place)
        plain = tuple(_plain(word) for word in words)
        for i in range(1, len(plain) if typed else 0):
            for before, after in _CONTEXTS:
                if not before <= i <= len(plain) - after:
                    continue
                context = plain[i - before : i + after]
                near = places.get((plain[i], 0) if after else (plain[i - 1], 1), [])
                if found := [opens[p] for p in near if typed[p - before : p + after] == context]:
                    shares[i] = sum(found) / len(found)
                    break
        return shares

    def _habit(self, counts: Counter[str], words: Sequence[str]) -> np.ndarray:
        """Log-odds, above the usual, that each word stands at one end of a line."""
        hits, uses = np.array([(counts[word], self._uses[word]) for word in words]).T
        share = (hits + _PRIOR_COUNT * self._usual) / (uses + _PRIOR_COUNT)
        return np.log(share / (1 - share) * (1 - self._usual) / self._usual).clip(-4, 4)


def _plain(text: str) -> str:
    return _NOT_A_LETTER.sub("", text.lower())


def _lines(text: str) -> list[tuple[str, ...]]:
    lines = _plain(_HEADING.sub("", text)).splitlines()
    return [words for line in lines if (words := tuple(line.split()))]
