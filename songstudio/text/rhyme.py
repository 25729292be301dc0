"""Rhyme between words, and the rhyme scheme of lines."""

from collections.abc import Sequence
from enum import IntEnum
from string import ascii_uppercase

from songstudio.song import Line, Syllable, Word
from songstudio.text.sounds import VOWELS, Sound
from songstudio.text.words import plain


class Rhyme(IntEnum):
    NONE = 0
    NEAR = 1
    EXACT = 2
    SAME = 3


# Differences that the dictionary records, but that do not spoil a rhyme.
_ALIKE = {"ə": "ʌ", "ɔ": "ɑ"}
_FAMILIES = {
    phoneme: family
    for family, phonemes in {
        "stop": "p t k b d ɡ",
        "breath": "f v θ ð s z ʃ ʒ t͡ʃ d͡ʒ",
        "nasal": "m n ŋ",
    }.items()
    for phoneme in phonemes.split()
}
_Key = tuple[str, ...]
RhymeKey = tuple[Rhyme, _Key]


def rhymes(a: Word, b: Word) -> Rhyme:
    shared = _keys(a).keys() & _keys(b).keys()
    return max((rhyme for rhyme, _ in shared), default=Rhyme.NONE)


def rhyme_letters(lines: Sequence[Line]) -> list[str]:
    """A letter for each line, shared by lines whose last words rhyme. After Z comes AA."""
    groups: dict[RhymeKey, int] = {}
    letters = []
    group_count = 0
    for line in lines:
        if not line.words:
            letters.append("")
            continue
        keys = _keys(line.words[-1])
        group = next((groups[key] for key in keys if key in groups), group_count)
        group_count = max(group_count, group + 1)
        for key in keys:
            groups.setdefault(key, group)
        letters.append(_letter(group))
    return letters


def sound_keys(sounds: Sequence[Syllable | Sound]) -> list[RhymeKey]:
    """Two words rhyme in each way that they have a key in common. The closest way comes first."""
    last = len(sounds) - 1
    stressed = max((i for i, sound in enumerate(sounds) if sound.stress), default=last)
    if not (tail := _tail(sounds[stressed:])):
        return []
    keys = [(Rhyme.EXACT, tail)]
    if last - stressed >= 2:  # A tune leans on the end of "memory", so it rhymes with "free".
        keys.append((Rhyme.NEAR, _near(_tail(sounds[last:]))))
    return [*keys, (Rhyme.NEAR, _near(tail))]


def _keys(word: Word) -> dict[RhymeKey, None]:
    same = (Rhyme.SAME, (plain(word.text) or word.text,))
    return dict.fromkeys([same, *sound_keys(word.syllables)])


def _tail(sounds: Sequence[Syllable | Sound]) -> _Key:
    """The phonemes from the first vowel to the end."""
    phonemes = [phoneme for sound in sounds for phoneme in sound.phonemes]
    start = next((i for i, p in enumerate(phonemes) if p in VOWELS), len(phonemes))
    tail: list[str] = []
    for phoneme, after in zip(phonemes[start:], [*phonemes[start + 1 :], ""], strict=False):
        if phoneme == "ɚ" and tail and tail[-1] in ("aɪ", "aʊ"):
            tail.append("ɹ")  # higher, fire
        elif phoneme == "ɪ" and tail:
            tail.append("ʌ")  # Unstressed, the dictionary has this and ə almost at random.
        else:
            tail.append(phoneme if after == "ɹ" else _ALIKE.get(phoneme, phoneme))
    return tuple(tail)


def _near(tail: _Key) -> _Key:
    """The same vowels and, in a last stressed syllable, a like consonant: "time" and "mind"."""
    vowels = tuple(phoneme for phoneme in tail if phoneme in VOWELS)
    if len(vowels) != 1:
        return vowels
    ending = tail[1:]
    if ending in (("z",), ("d",)) and vowels[0] not in "æɛɪʊʌɑ":
        ending = ()  # eyes, cried, sky
    return (*vowels, *(_FAMILIES.get(phoneme, phoneme) for phoneme in ending[:1]))


def _letter(number: int) -> str:
    rounds, index = divmod(number, len(ascii_uppercase))
    return (_letter(rounds - 1) if rounds else "") + ascii_uppercase[index]
