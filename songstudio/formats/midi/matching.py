"""Putting timed syllables on the notes that they were meant for."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median_low

from songstudio.formats.midi.lyrics_in import NEXT_SYLLABLE, Piece
from songstudio.formats.underlay import Break, Sung
from songstudio.song import TICKS_PER_QUARTER
from songstudio.text import parse_line

_NEAR_TICKS = TICKS_PER_QUARTER // 2
_ON_TICKS = TICKS_PER_QUARTER // 12


def lyric_fit(ticks: Sequence[int], onsets: Sequence[int]) -> float:
    """1 if each lyric has a note and each note a lyric. A missing note counts for more."""
    if not ticks:
        return 0.0
    errors = _errors(ticks, onsets)
    hits = len({note for note, error in errors if abs(error) <= _ON_TICKS})
    return hits / len(ticks) * (hits / len(onsets)) ** 0.5


def place(pieces: Sequence[Piece], onsets: Sequence[int]) -> list[Sung]:
    """Each piece finds its own note by time, so one miss never shifts the rest."""
    notes = _notes_by_tick(sorted({piece.tick for piece in pieces if piece.text}), onsets)
    following = sorted(notes.values())
    syllables: list[Sung] = []
    for piece in pieces:
        if piece.text:
            note = notes.get(piece.tick)
            span = range(0) if note is None else range(note, note + 1)
            syllables.append(
                Sung(piece.text, piece.ends_word, span, piece.opens, piece.section_name)
            )
        elif syllables and syllables[-1].notes:
            held = _nearest(onsets, piece.tick)
            i = bisect_left(following, syllables[-1].notes.start + 1)
            # It may reach the next syllable's note only from that syllable's own event.
            free = i == len(following) or held < following[i] or notes.get(piece.tick) == held
            if free and abs(onsets[held] - piece.tick) <= _ON_TICKS:
                syllables[-1].hold_through(held)
    return _resolve_pluses(syllables)


def spread_whole_words(syllables: list[Sung], note_count: int) -> list[Sung]:
    """For a file that times words or lines, not syllables: deals them out over the notes."""
    groups = [list(group) for _, group in groupby(syllables, key=lambda s: s.notes)]
    starts = [group[0].notes.start for group in groups if group[0].notes]
    limits = dict(pairwise([*starts, note_count]))
    spread: list[Sung] = []
    for group in groups:
        first = group[0]
        split = [(text, word) for word in group for text in _dictionary_split(word.text)]
        room = limits[first.notes.start] - first.notes.start if first.notes else 0
        if room < 2 or (len(group) == 1 and room < len(split)):
            spread += group
            continue
        for i, (text, word) in enumerate(split):
            note = first.notes.start + min(i, room - 1)
            ends_word = i + 1 == len(split) or split[i + 1][1] is not word
            opens = first.opens if i == 0 else Break.NONE
            spread.append(Sung(text, ends_word, range(note, note + 1), opens, first.section_name))
    return spread


def _nearest(onsets: Sequence[int], tick: int) -> int:
    i = bisect_left(onsets, tick)
    return i - 1 if i == len(onsets) or (i and tick - onsets[i - 1] < onsets[i] - tick) else i


def _errors(ticks: Sequence[int], onsets: Sequence[int]) -> list[tuple[int, int]]:
    """Each tick's nearest note and its distance, allowing for words that all show early."""
    lead = median_low(onsets[_nearest(onsets, tick)] - tick for tick in ticks)
    lead = lead if abs(lead) <= _NEAR_TICKS else 0
    notes = [_nearest(onsets, tick + lead) for tick in ticks]
    return [(note, onsets[note] - tick - lead) for note, tick in zip(notes, ticks, strict=True)]


def _notes_by_tick(ticks: Sequence[int], onsets: Sequence[int]) -> dict[int, int]:
    """A note goes to the nearest tick; a tick that loses may take a free neighbour."""
    errors = _errors(ticks, onsets) if ticks else []
    owners: dict[int, int] = {}
    for i, (note, error) in enumerate(errors):
        if abs(error) <= _NEAR_TICKS and (
            note not in owners or abs(error) < abs(errors[owners[note]][1])
        ):
            owners[note] = i
    notes: dict[int, int] = {}
    last = -1
    for i, (note, _) in enumerate(errors):
        if note in owners and owners[note] != i:
            note += 1 if i > owners[note] else -1
            if note in owners or not last < note < len(onsets):
                continue
            if abs(onsets[note] - ticks[i]) > _NEAR_TICKS:
                continue
        elif note not in owners:
            continue
        notes[ticks[i]] = last = note
    return notes


def _resolve_pluses(syllables: list[Sung]) -> list[Sung]:
    """A synthesiser has the whole word on its first note, and "+" for each further syllable."""
    starts = [i for i, s in enumerate(syllables) if s.text != NEXT_SYLLABLE]
    resolved = []
    for start, stop in pairwise([*starts, len(syllables)]):
        word = syllables[start:stop]
        if len(word) > 1:
            texts = _split(word[0].text, len(word))
            for spare in word[len(texts) :]:
                word[len(texts) - 1].hold_through(spare.notes.stop - 1)
            del word[len(texts) :]
            for syllable, text in zip(word, texts, strict=True):
                syllable.text, syllable.ends_word = text, syllable is word[-1]
        resolved += word
    return resolved


def _dictionary_split(word: str) -> list[str]:
    return [s.text for parsed in parse_line(word, strict=False) for s in parsed.syllables] or [word]


def _split(word: str, count: int) -> list[str]:
    """The word in `count` pieces, or in fewer if it is too short."""
    by_vowel = re.findall(r"(?i)[^aeiouy]*[aeiouy]+(?:[^aeiouy]+$)?", word)
    for texts in (_dictionary_split(word), by_vowel):
        if len(texts) == count:
            return texts
    cuts = [len(word) * i // count for i in range(count + 1)]
    return [word[a:b] for a, b in pairwise(cuts) if word[a:b].strip()]
