"""Where a word's spelling breaks into syllables, much as sheet music breaks it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from songstudio.song import Stress
from songstudio.text.lexicon import is_known
from songstudio.text.sounds import SHORT_VOWELS, Sound
from songstudio.text.spelling import Span, letter_spans

_ENDING = re.compile("(ing|in|er|ed|es|est|eth|en)('?s|ly)?$")


def cuts(letters: str, sounds: Sequence[Sound]) -> list[int]:
    """Where each syllable after the first starts. There must be a letter for each syllable."""
    if len(sounds) == 1:
        return []
    spans = iter(letter_spans(letters, [p for sound in sounds for p in sound.phonemes]))
    spelled = [(sound, [next(spans) for _ in sound.phonemes]) for sound in sounds]
    found = [0]
    for number, (before, after) in enumerate(pairwise(spelled), 1):
        latest = len(letters) - (len(sounds) - number)
        found.append(min(max(_cut(letters, *before, *after), found[-1] + 1), latest))
    return found[1:]


def _cut(
    letters: str, before: Sound, before_spans: list[Span], after: Sound, after_spans: list[Span]
) -> int:
    gap = range(before_spans[before.vowel_index][1], after_spans[after.vowel_index][0] + 1)
    cut = _cut_by_sound(letters, before, before_spans, after, after_spans)
    if after.stress:
        for place in (cut, *gap):
            if _is_compound(letters[:place], letters[place:]):
                return place
    elif _ENDING.match(letters, gap[-1]) and _is_stem(letters[: gap[-1]], letters[gap[-1] :]):
        return gap[-1]
    return cut


def _cut_by_sound(
    letters: str, before: Sound, before_spans: list[Span], after: Sound, after_spans: list[Span]
) -> int:
    start, end = after_spans[0]
    if re.fullmatch("[^aeioulrw]le[sd]?", letters[-3 - (letters[-1] in "sd") :]):
        ending = letters.rindex("le") - 1
        if before_spans[before.vowel_index][1] <= ending <= end:
            return ending + (letters[ending] in "kx")  # lit-tle, pick-le
    if not after.vowel_index:
        if before.phonemes[-1] == "ɚ" and letters[:start].endswith("r"):
            keeps_r = before.stress or re.search("(er|for)$", letters[:start])
            return start if keeps_r and letters[start - 2] != "r" else start - 1  # a-round
        return start
    onset = letters[start:end]
    if len(onset) == 2 and onset[0] == onset[1]:
        return start + 1  # hap-py
    if onset in ("ck", "x"):
        return end
    if onset == "tch":
        return start + 1 if letters[end:].startswith("en") else end
    if before.stress is not Stress.NONE and onset not in ("ti", "ci", "si", "q", "qu"):
        last = before.phonemes[-1]
        if last in SHORT_VOWELS and (after.vowel_index == 1 or onset == "s"):
            return start + 1 if onset == "ssi" else end  # nev-er, but ba-by
        if onset == "s" and after.vowel_index > 1 and not after.stress:
            return end  # mon-ster
    return start


def _is_compound(left: str, right: str) -> bool:
    return min(len(left), len(right)) >= 3 and is_known(left) and is_known(right)


def _is_stem(stem: str, ending: str) -> bool:
    """Whether "amaz" and "ing" are a word and its ending, as "wat" and "er" are not."""
    if re.search(r"([^lsfz])\1$|[^aeioulrw]l$", stem):
        return False  # run-ning, trem-bling
    if ending.startswith(("er", "en")) or ending == "in":
        return is_known(stem + "ing") or is_known(stem + "est")
    return is_known(stem) or is_known(stem + "e")
