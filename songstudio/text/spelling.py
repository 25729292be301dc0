"""Which letters of a word make which of its phonemes."""

import re
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from songstudio.text.sounds import VOWELS

_VOWEL_SPELLINGS = (
    "a e i o u y ai ay au aw ea ee ei ey eu ew ie oa oe oi oo ou ow oy ue ui uy eau eye iew "
    "igh eigh augh ough '"
)
_SPELLINGS = {
    phoneme: tuple(spellings.split())
    for phoneme, spellings in (
        dict.fromkeys(VOWELS, _VOWEL_SPELLINGS)
        | {"ɚ": "er ir ur or ar yr ear our eur err urr arr orr irr r re"}
        | {"b": "b bb", "d": "d dd", "f": "f ff ph gh", "ɡ": "g gg gh gu x", "h": "h wh j"}
        | {"j": "y i j", "k": "k c ck cc ch q qu x", "l": "l ll", "m": "m mm", "n": "n nn kn"}
        | {"ŋ": "ng n", "p": "p pp", "ɹ": "r rr wr rh", "s": "s ss c sc ps z", "t": "t tt th d"}
        | {"v": "v f ph", "w": "w wh u", "z": "z zz s ss x", "θ": "th", "ð": "th"}
        | {"ʃ": "sh ti ci si ssi ch ce sci s ss c t", "ʒ": "si s g z j"}
        | {"t͡ʃ": "ch tch t ti c si", "d͡ʒ": "j g dg dj gg gi d"}
    ).items()
}

# What each irregularity costs. A usual spelling is free.
_SILENCES = {"e": 2, "'": 3}
_HELD, _SILENT_LETTER, _UNWRITTEN_PHONEME, _ODD_SPELLING = 2, 4, 5, 8

_HELD_VOWEL = re.compile("[aeiouy]{3,}")  # looove

Span = tuple[int, int]


def letter_spans(letters: str, phonemes: Sequence[str]) -> tuple[Span, ...]:
    """Each phoneme's start and end in `letters`, by the least irregular reading.

    Silent letters fall between the spans, and a phoneme that is not written has an empty one.
    """
    # Cheapest first. Among equals, earlier phonemes take more letters: "see-ing", not "se-eing".
    queue: list[tuple[int, tuple[Span, ...], int]] = [(0, (), 0)]
    seen = set()
    while True:
        cost, negated, at = heappop(queue)
        done = len(negated)
        if (at, done) == (len(letters), len(phonemes)):
            return tuple((-start, -end) for start, end in negated)
        if (at, done) in seen:
            continue
        seen.add((at, done))
        if at < len(letters):
            silence = _SILENCES.get(letters[at], _SILENT_LETTER)
            heappush(queue, (cost + silence, negated, at + 1))
        if done < len(phonemes):
            for extra, end in _readings(letters, at, phonemes[done]):
                heappush(queue, (cost + extra, (*negated, (-at, -end)), end))


def _readings(letters: str, at: int, phoneme: str) -> Iterator[tuple[int, int]]:
    yield _UNWRITTEN_PHONEME, at
    if at < len(letters):
        yield _ODD_SPELLING, at + 1
    if phoneme in VOWELS and (held := _HELD_VOWEL.match(letters, at)):
        yield _HELD, held.end()
    for spelling in _SPELLINGS[phoneme]:
        if letters.startswith(spelling, at):
            yield 0, at + len(spelling)
