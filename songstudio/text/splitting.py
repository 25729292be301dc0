"""Where a word's spelling breaks into syllables, much as sheet music breaks it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from songstudio.text.lexicon import is_known
from songstudio.text.sounds import SHORT_VOWELS, VOWELS, Sound
from songstudio.text.spelling import Span, letter_spans

_FIRST_PARTS = re.compile(
    "with(?!er)|wher(?=e[v'])|where|there|here(?=[aio])|when|what|some|every|eve(?=ning)|up(?!p)"
    "|un(?!i)|out(?!t)|an(?=oth)|(?:[dm]is|sub)(?=[^aeiouhs])"
)
_LAST_PARTS = re.compile("(?:thing?|self|selves|where|ness|less|ful|fully|ward)(?:'?s)?$")
_ENDING = re.compile("(?:ing|in|er|ed|es|est|eth|en|ish|y)(?:'?s|ly)?$")
_CONSONANT_LE = re.compile("[^aeioulrw]le[sd]?$")
_DOUBLED = re.compile(r"([^aeiouy])\1")


def cuts(letters: str, sounds: Sequence[Sound]) -> list[int]:
    """Where each syllable after the first starts. There must be a letter for each syllable."""
    if len(sounds) == 1:
        return []
    spans = iter(letter_spans(letters, [p for sound in sounds for p in sound.phonemes]))
    spelled = [(sound, [next(spans) for _ in sound.phonemes]) for sound in sounds]
    found = [0]
    for number, ((before, left), (after, right)) in enumerate(pairwise(spelled), 1):
        gap = range(left[before.vowel_index][1], right[after.vowel_index][0] + 1)
        cut = _cut_by_sound(letters, gap, before, after, right)
        if before.stress and after.stress:
            cut = _compound_seam(letters, [cut, *gap]) or cut
        cut = _cut_by_parts(letters, gap, after) or cut
        latest = len(letters) - (len(sounds) - number)
        found.append(min(max(cut, found[-1] + 1), latest))
    return found[1:]


def _cut_by_parts(letters: str, gap: range, after: Sound) -> int | None:
    """A seam between parts of the word, among the places in the `gap` between two vowels."""
    if (first := _FIRST_PARTS.match(letters)) and first.end() in gap:
        return first.end()
    if (last := _LAST_PARTS.search(letters)) and last.start() in gap and last.start() > 2:
        return last.start()
    if after.stress:
        return None
    stem, ending = letters[: gap[-1]], letters[gap[-1] :]
    return gap[-1] if _ENDING.match(ending) and _is_stem(stem, ending) else None


def _compound_seam(letters: str, places: list[int]) -> int | None:
    """The first place with a word on each side. Short scraps are too often in the dictionary."""
    for place in places:
        left, right = letters[:place], letters[place:]
        shortest = 2 if place == places[0] else 4
        if min(len(left), len(right)) >= shortest and is_known(left) and is_known(right):
            return place
    return None


def _is_stem(stem: str, ending: str) -> bool:
    """Whether "amaz" and "ing" are a word and its ending, as "wat" and "er" are not."""
    if re.search(r"([^lsfz])\1$|[^aeioulrw]l$", stem):
        return False  # run-ning, trem-bling
    if re.search("(st|ft|[aeou].)en|[nm][db]er", stem[-2:] + ending[:2]):
        return False  # lis-ten, bro-ken, won-der
    if ending.startswith("y"):  # rain-y, but par-ty
        return is_known(stem) and bool(re.search("(ai|ea|ee|ou|oo|igh)[^aeiouls]+$", stem))
    if ending.startswith(("er", "en")) or ending == "in":
        return is_known(stem + "ing") or is_known(stem + "est")
    return is_known(stem) or is_known(stem + "e")


def _cut_by_sound(letters: str, gap: range, before: Sound, after: Sound, spans: list[Span]) -> int:
    start, end = spans[0]
    onset = letters[start:end] if after.vowel_index else ""
    if (ending := _CONSONANT_LE.search(letters)) and gap[0] <= ending.start() <= end:
        return ending.start() + (ending[0][0] in "kx")  # lit-tle, pick-le
    for (_, onset_end), (resumed, _) in pairwise(spans[: after.vowel_index]):
        if letters[onset_end:resumed].strip("'"):
            return resumed  # A silent letter ends a syllable: safe-ly, Christ-mas.
    doubled = _DOUBLED.search(letters, max(start - 2, 0), gap[-1])
    if doubled and (doubled.start() >= start or doubled.end() >= gap[-1] - (onset == "i")):
        return doubled.start() + 1  # hap-py, mil-lion
    if not onset:
        weak_r = before.phonemes[-1] == "ɚ" and not before.stress
        return start - bool(weak_r and re.search("([aiu]|(?<!f)o)r$", letters[:start]))  # a-round
    if onset == "r" and re.search("[^aeiour][aeo']$", letters[gap[0] : start]):
        return start - 1  # ev-ery, ev-'ry
    if onset in ("ck", "x", "tch"):
        return end
    last = before.phonemes[-1]
    is_short = last in SHORT_VOWELS and (last, letters[start - 1]) != ("ɑ", "a")
    if is_short and before.stress and onset not in ("ti", "ci", "si", "q", "qu"):
        return end  # nev-er, but ba-by and fa-ther
    if onset == "s" and after.vowel_index > 1 and last in VOWELS and not after.stress:
        return end  # maj-es-ty
    return start
