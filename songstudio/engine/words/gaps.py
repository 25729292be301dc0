"""Which of a line's words stay while the rest is written."""

import re
from dataclasses import replace

from songstudio.song import Line, Link, SongError, Word

_BLANK = re.compile(r"\s*_{2,}\s*")


def has_gap(line: Line) -> bool:
    """Whether some notes have no word, or a blank such as "___" is typed among the words."""
    sung = {note for s in line.syllables if s.link for note in s.link.notes}
    return bool(line.notes) and (len(sung) < len(line.notes) or bool(_BLANK.search(line.text)))


def kept_words(line: Line, number: int, fill: bool) -> tuple[Word, ...]:
    """With their links: the locked words or, where only gaps are filled, all of them."""
    if _BLANK.search(line.text):
        return _around_blanks(line, number).words
    if fill and line.words and not line.sung:
        raise _crowded(line, number)
    return tuple(word for word in line.words if fill or word.locked)


def _around_blanks(line: Line, number: int) -> Line:
    """The line without its blanks, and with free notes where they were."""
    words: list[Word] = []
    blanks: list[int] = []  # each as the number of syllables before it
    for word in line.words:
        done = sum(len(earlier.syllables) for earlier in words)
        first, last = _BLANK.split(word.text)[0], _BLANK.split(word.text)[-1]
        blanks += [done] * (not re.search(r"\w", first))
        blanks += [done + len(word.syllables)] * (not re.search(r"\w", last))
        pieces = (replace(s, text=_BLANK.sub("", s.text) or s.text) for s in word.syllables)
        words.append(Word(_BLANK.sub("", word.text), tuple(pieces), word.custom))
    line = replace(line, words=tuple(words))
    links = [syllable.link for syllable in line.syllables if syllable.link]
    stops = [0, *(link.notes.stop for link in links)]
    starts = [*(link.first_note for link in links), len(line.notes)]
    if line.sung and all(stops[blank] < starts[blank] for blank in blanks):
        return line
    spare = len(line.notes) - len(line.syllables)
    if spare < len(blanks):
        raise _crowded(line, number)
    shifts = (
        sum(b <= i for b in blanks) * spare // len(blanks) for i in range(len(line.syllables))
    )
    return line.with_notes(line.notes, [Link(i + shift) for i, shift in enumerate(shifts)])


def _crowded(line: Line, number: int) -> SongError:
    return SongError(
        f"Line {number + 1}, “{line.text}”, leaves no notes for more words. "
        "Delete some words, or add notes."
    )
