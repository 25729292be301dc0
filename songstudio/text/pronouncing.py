"""The sound of a word: from the dictionary, else from a related word in it, else by a guess."""

# Lists of words read best as running text.
# ruff: noqa: SIM905

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product

from songstudio.text.guessing import guess
from songstudio.text.lexicon import Role, look_up
from songstudio.text.sounds import Sound, count_vowels, syllabify, unmarked
from songstudio.text.sung_words import LETTER_NAMES, SUNG, SUNG_AS_VERBS

_HISSES = frozenset("s z ʃ ʒ t͡ʃ d͡ʒ".split())
_VOICELESS = frozenset("p t k f θ s ʃ t͡ʃ".split())
_ENDINGS = {
    "'s": "z", "'ll": "l", "'ve": "v", "'d": "d", "'re": "ɚ", "'st": "s t", "s": "z", "es": "z",
    "ed": "d", "ing": "ɪ ŋ", "in": "ɪ n", "er": "ɚ", "est": "ə s t", "eth": "ə θ", "ly": "l i",
    "ness": "n ə s", "less": "l ə s", "ful": "f ə l", "y": "i",
}  # fmt: skip
_PREFIXES = {"un": "ʌ n", "o'er": "ɔ ɹ"}
_BRITISH = (("our", "or"), ("ise", "ize"), ("isi", "izi"), ("tre", "ter"), ("ll", "l"))


@lru_cache(maxsize=1 << 16)
def pronounce(letters: str, role: Role | None = None) -> tuple[Sound, ...]:
    """`letters` are a to z and apostrophes, with a letter at each end."""
    found = transcribe(letters, role)
    if found is None:
        bare = re.sub(r"(.)\1\1+", r"\1\1", letters.replace("'", ""))
        found = _initials(bare) if re.fullmatch("[^aeiouy]{,3}", bare) else guess(bare)
    if re.search("(ir|yr|our)(?!er|est)", letters):
        # The dictionary gives "fire" and "hour" two syllables. They are spelled with one.
        found = re.sub("(aɪ|aʊ) ɚ", r"\1 ɹ", found, count=1)
    if re.search("[^aeioul]l(in|er|ish)", letters):
        found = re.sub("ə l (?=[ɪɚ])", "l ", found)  # tum-bling, not tum-b-ling
    return syllabify(found)


def transcribe(letters: str, role: Role | None = None) -> str | None:
    """The phonemes of a word that is in the dictionary, or is a form of one that is."""
    return _listed(letters, role) or next(filter(None, _from_relatives(letters)), None)


def _listed(letters: str, role: Role | None = None) -> str | None:
    if role is Role.VERB and letters in SUNG_AS_VERBS:
        return SUNG_AS_VERBS[letters]
    return SUNG.get(letters) or look_up(letters, role)


def _from_relatives(letters: str) -> Iterator[str | None]:
    """Readings, likeliest first, with None for each that the dictionary does not bear out."""
    if letters.endswith("in") and (full := _listed(letters + "g")):
        yield full.removesuffix("ŋ") + "n"
    if contraction := re.fullmatch("(.+?)(t|ll|ve|re)", letters):
        yield _listed("'".join(contraction.groups()))
    if re.search(r"(.)\1\1", letters):
        yield from map(_listed, _unstretched(letters))
    yield from (_listed(letters.replace(*pair)) for pair in _BRITISH if pair[0] in letters)
    yield from _with_ending(letters)
    if "'" in letters:
        yield from _elided(letters)
    if re.search(r"(.)\1", letters):
        yield from map(_listed, _unstretched(letters))
    for prefix, sound in _PREFIXES.items():
        rest = letters.removeprefix(prefix)
        if 3 < len(rest) < len(letters) and (stem := _listed(rest)):
            yield f"{sound} {stem}"
    for cut in range(len(letters) - 4, 3, -1):
        if (left := _listed(letters[:cut])) and (right := _listed(letters[cut:])):
            yield f"{left} {right}"


def _unstretched(letters: str) -> Iterator[str]:
    """Spellings with each run of a letter cut to two or one: "sooo" may be "soo" or "so"."""
    runs = [match[0] for match in re.finditer(r"(.)\1*", letters)]
    choices = [(run[:2], run[0]) if len(run) > 1 else (run,) for run in runs]
    if re.fullmatch("[^aeiou]o+", letters):
        yield letters[:2]
    yield from map("".join, islice(product(*choices), 16))


def _with_ending(letters: str) -> Iterator[str]:
    for ending, sound in _ENDINGS.items():
        stem = letters.removesuffix(ending)
        if stem == letters or len(stem) < (1 if "'" in ending else 3):
            continue
        stems = [stem]
        if ending[0] in "eiy" or ending in ("'d", "'st"):
            stems.insert(0 if re.search("[^aeiou][aeiou][^aeiouwy]$", stem) else 1, stem + "e")
        if stem.endswith("i"):
            stems.insert(0, stem[:-1] + "y")
        if stem[-1:] == stem[-2:-1]:
            stems.append(stem[:-1])
        if found := next(filter(None, map(_listed, stems)), None):
            yield f"{found} {_after(unmarked(found.split()[-1]), sound)}"


def _after(last: str, ending: str) -> str:
    """An ending's sound, which depends on the phoneme before it: "cats", "dogs", "horses"."""
    if (ending == "z" and last in _HISSES) or (ending == "d" and last in ("t", "d")):
        return "ɪ " + ending
    if ending in ("l", "v") and not count_vowels(last):
        return "ə " + ending
    return {"z": "s", "d": "t"}.get(ending, ending) if last in _VOICELESS else ending


def _elided(letters: str) -> Iterator[str | None]:
    """An apostrophe inside a word stands for a vowel that is not sung: "heav'n", "wand'ring"."""
    if letters.endswith("e'er") and (full := _listed(letters.replace("e'er", "ever"))):
        yield full.replace("v ɚ", "ɹ")
    written = len(re.findall("[aeiouy]+", re.sub("e[sd]?$", "", letters)))
    for missing in "eoiauv":
        if full := _listed(letters.replace("'", missing, 1)):
            if count_vowels(full) > written:
                weak = re.compile(" (ə|ɚ|ɪ(?! ŋ))(?= |$)")
                full = weak.sub(lambda vowel: " ɹ" if vowel[1] == "ɚ" else "", full, count=1)
            yield full
    yield _listed(letters.replace("'", ""))


def _initials(letters: str) -> str:
    return " ".join(LETTER_NAMES[letter] for letter in letters)
