"""Which of a line's words stay while the rest is written."""

import re
from dataclasses import replace

from songstudio.engine.words.options import LyricOptions
from songstudio.engine.words.spelling import between
from songstudio.song import Line, Link, SongError, Word

_OPENS, _CLOSES = '[("“]*', '[,.;:!?…)"”]*'  # marks that belong to the words in a blank
_BLANK = re.compile(rf"\s*{_OPENS}_{{2,}}{_CLOSES}\s*")
_MARKS = re.compile(rf"({_OPENS})__+(?:[^\w]*__+)*({_CLOSES})")


def has_blank(line: Line) -> bool:
    """Whether a blank such as "___" is typed among the words."""
    return bool(_BLANK.search(line.text))


def has_gap(line: Line) -> bool:
    """Whether some notes have no word, or the line has a blank."""
    spans = ([s.link.notes for s in word.syllables if s.link] for word in line.words)
    sung = {note for span in spans if span for note in range(span[0].start, span[-1].stop)}
    return bool(line.notes) and (len(sung) < len(line.notes) or has_blank(line))


def has_ending(line: Line) -> bool:
    """Whether a line's last word is there, with no gap after it."""
    if not line.words or not _BLANK.split(line.text)[-1]:
        return False
    link = line.syllables[-1].link
    return not link or link.notes.stop == len(line.notes)


def kept_words(line: Line, number: int, options: LyricOptions) -> tuple[Word, ...]:
    """With their links: the locked words or, where only gaps are filled, all of them."""
    blanks = has_blank(line)
    kept = tuple(
        word
        for i, word in enumerate((_around_blanks(line, number) if blanks else line).words)
        if word.locked
        or ((number, i) not in options.only if options.only else options.fill or blanks)
    )
    if not all(syllable.link for word in kept for syllable in word.syllables):
        raise _crowded(line, number)
    return kept


def with_marks(written: Line, typed: Line, number: int) -> Line:
    """The words that fill each blank take its punctuation, as in "___," or "(___)"."""
    if not has_blank(typed):
        return written
    stops, starts = _edges(_around_blanks(typed, number))
    gaps = dict(zip(_blanks(typed), _MARKS.findall(typed.text), strict=False))
    opening = {stops[blank]: marks[0] for blank, marks in gaps.items()}
    closing = {starts[blank]: marks[1] for blank, marks in gaps.items()}

    def with_its_marks(word: Word) -> Word:
        first, last = word.syllables[0].link, word.syllables[-1].link
        assert first and last
        return between(opening.get(first.first_note, ""), word, closing.get(last.notes.stop, ""))

    return replace(written, words=tuple(map(with_its_marks, written.words)))


def _blanks(line: Line) -> list[int]:
    """Each as the number of syllables before it."""
    blanks, done = [], 0
    for word in line.words:
        first, last = _BLANK.split(word.text)[0], _BLANK.split(word.text)[-1]
        blanks += [done] * (not re.search(r"\w", first))
        done += len(word.syllables)
        blanks += [done] * (not re.search(r"\w", last))
    return blanks


def _edges(line: Line) -> tuple[list[int], list[int]]:
    """Before each linked syllable and after the last, where the free notes begin and end."""
    links = [syllable.link for syllable in line.syllables if syllable.link]
    stops = [0, *(link.notes.stop for link in links)]
    return stops, [*(link.first_note for link in links), len(line.notes)]


def _around_blanks(line: Line, number: int) -> Line:
    """The line without its blanks, and with free notes where they were."""
    if re.search(r"[^\W_]__+[^\W_]", line.text):
        raise SongError(f"Line {number + 1} has a blank inside a word. Put spaces around it.")
    words, blanks = [], _blanks(line)
    for word in line.words:
        pieces = (replace(s, text=_BLANK.sub("", s.text) or s.text) for s in word.syllables)
        words.append(Word(_BLANK.sub("", word.text), tuple(pieces), word.custom))
    line = replace(line, words=tuple(words))
    stops, starts = _edges(line)
    if line.sung and all(stops[blank] < starts[blank] for blank in blanks):
        return line
    return _parted_at(line, blanks, number)


def _parted_at(line: Line, blanks: list[int], number: int) -> Line:
    """Shares the spare notes among the blanks. Melismas give theirs up only if there are none."""
    old = [syllable.link or Link(0) for syllable in line.syllables]
    sizes = [link.note_count for link in old]
    if len(line.notes) - sum(sizes) < len(blanks):
        sizes = [link.note_count if link.pinned else 1 for link in old]
    if (spare := len(line.notes) - sum(sizes)) < len(blanks):
        raise _crowded(line, number)
    links = [
        Link(sum(sizes[:i]) + sum(b <= i for b in blanks) * spare // len(blanks), size, link.pinned)
        for i, (link, size) in enumerate(zip(old, sizes, strict=True))
    ]
    if any(link.pinned and link != new for link, new in zip(old, links, strict=True)):
        raise SongError(f"The gap in line {number + 1} would move a locked word. Unlock it first.")
    return line.with_notes(line.notes, links)


def _crowded(line: Line, number: int) -> SongError:
    return SongError(
        f"Line {number + 1}, “{line.text}”, leaves no notes for more words. "
        "Delete some words, or add notes."
    )
