"""Guessing what other programs' files leave unsaid: held syllables, and where lines begin."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import inf, log2
from statistics import median

from songstudio.formats.underlay import Break, Sung, split_words
from songstudio.song import TICKS_PER_QUARTER, Note

_BREATH_TICKS = TICKS_PER_QUARTER // 2
_LONGEST_MELISMA = 24  # notes; a longer run is an instrument playing on
_USUAL_LINE, _LONGEST_LINE = 8, 30  # syllables
_MOST_WORDS = 20


def guess_holds(tune: Sequence[Note], syllables: Sequence[Sung]) -> None:
    """Holds each syllable over the wordless notes after it, up to the first rest."""
    linked = [syllable for syllable in syllables if syllable.notes]
    limits = [syllable.notes.start for syllable in linked[1:]] + [len(tune)]
    for syllable, limit in zip(linked, limits, strict=False):
        stop = syllable.notes.stop
        while stop < limit and (
            not syllable.ends_word
            or tune[stop].start_tick - tune[stop - 1].end_tick < _BREATH_TICKS
        ):
            stop += 1
        if stop - syllable.notes.stop <= _LONGEST_MELISMA:
            syllable.hold_through(stop - 1)


def guess_lines(tune: Sequence[Note], syllables: Sequence[Sung]) -> bool:
    """Breaks up whatever the file left as one long line. True if that was needed."""
    marked = [i for i, syllable in enumerate(syllables) if syllable.opens and i]
    guessed = False
    for start, stop in pairwise([0, *marked, len(syllables)]):
        if stop - start > (_LONGEST_LINE if marked else 2 * _USUAL_LINE):
            _break_up(tune, list(split_words(syllables[start:stop])))
            guessed = True
    return guessed


def _break_up(tune: Sequence[Note], words: list[list[Sung]]) -> None:
    """Finds the breaks with the best evidence, less a cost for lines of unusual length."""
    lengths = [_length_ticks(tune, s) for word in words for s in word if s.notes]
    usual_ticks = median(lengths or [1])
    gains = [0.0, *(_evidence(tune, a[-1], b[0], usual_ticks) for a, b in pairwise(words)), 0.0]
    counts = [0, *accumulate(map(len, words))]
    best = [(0.0, 0)] + [(-inf, 0)] * len(words)  # to each word: score, start of the last line
    for stop in range(1, len(words) + 1):
        best[stop] = max(
            (best[i][0] + gains[i] - 1.5 * log2((counts[stop] - counts[i]) / _USUAL_LINE) ** 2, i)
            for i in range(max(0, stop - _MOST_WORDS), stop)
        )
    start = len(words)
    while start := best[start][1]:
        words[start][0].opens = Break.LINE


def _length_ticks(tune: Sequence[Note], syllable: Sung) -> int:
    return tune[syllable.notes[-1]].end_tick - tune[syllable.notes[0]].start_tick


def _evidence(tune: Sequence[Note], before: Sung, after: Sung, usual_ticks: float) -> float:
    """Above zero if a line more likely than not ends between two words."""
    mark = before.text.rstrip("\"'”’)")[-1:]
    opening = after.text.lstrip("\"'“‘(")
    is_i = opening[:2].rstrip("'’,") == "I"
    score = -2.5 + (2.0 if mark in set(".!?;:。") else 1.2 if mark in set(",—、") else 0.0)
    score += (0.6 if is_i else 2.2) * (opening[:1].isupper() and not opening[1:2].isupper())
    if before.notes and after.notes:
        rest_ticks = tune[after.notes[0]].start_tick - tune[before.notes[-1]].end_tick
        if rest_ticks < 0:
            return -100.0  # they share a note
        score += 1.5 * min(rest_ticks / usual_ticks, 3)
        score += 0.7 * min(log2(_length_ticks(tune, before) / usual_ticks), 2)
    return score
