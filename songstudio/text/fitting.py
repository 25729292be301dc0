"""A word's sound, shared out over a split that someone else chose."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from songstudio.song import Stress
from songstudio.text.sounds import BY_STRENGTH, VOWELS, Sound
from songstudio.text.spelling import letter_spans

_GLIDES = {"ɚ": ("ɹ",), "i": ("j",), "u": ("w",)}


def fit(pieces: Sequence[str], sounds: Sequence[Sound]) -> tuple[Sound, ...]:
    """One sound a piece. The pieces, joined, spell the word that `sounds` pronounce."""
    if len(pieces) == len(sounds):
        return tuple(sounds)
    marked = [(p, sound.stress) for sound in sounds for p in sound.phonemes]
    spans = letter_spans("".join(pieces), [phoneme for phoneme, _ in marked])
    starts = list(accumulate(map(len, pieces[:-1])))
    shares: list[list[tuple[str, Stress]]] = [[] for _ in pieces]
    for phoneme, (start, _) in zip(marked, spans, strict=True):
        shares[bisect_right(starts, start)].append(phoneme)
    fitted: list[Sound] = []
    for piece, share in zip(pieces, shares, strict=True):
        if any(phoneme in VOWELS for phoneme, _ in share):
            fitted.append(_with_one_vowel(share))
        else:
            previous = fitted[-1] if fitted else None
            fitted.append(_with_new_vowel(piece, [p for p, _ in share], previous))
    return tuple(fitted)


def _with_one_vowel(share: Sequence[tuple[str, Stress]]) -> Sound:
    """The strongest vowel stays. The others vanish, or become glides: "glo-rious", "pow'r"."""
    vowels = [i for i, (phoneme, _) in enumerate(share) if phoneme in VOWELS]
    kept = max(reversed(vowels), key=lambda i: BY_STRENGTH.index(share[i][1]))
    phonemes: list[str] = []
    for i, (phoneme, _) in enumerate(share):
        if i == kept or phoneme not in VOWELS:
            phonemes.append(phoneme)
        elif phoneme == "ɚ" or i + 1 == kept:
            phonemes.extend(_GLIDES.get(phoneme, ()))
    return Sound(share[kept][1], tuple(phonemes))


def _with_new_vowel(piece: str, consonants: list[str], previous: Sound | None) -> Sound:
    """A vowel that the dictionary leaves silent, as in "bless-ed", or holds, as in "lo-o-ove"."""
    if consonants[:1] == ["ɹ"] and piece.startswith("r") and piece != "ry":
        return Sound(Stress.NONE, ("ɚ", *consonants[1:]))  # fi-re
    if piece in ("ed", "d", "es"):
        return Sound(Stress.NONE, ("ɪ", "z" if piece == "es" else "d"))
    if piece.startswith(tuple("aeiouy'")):
        holds = previous and previous.phonemes[-1] in VOWELS and piece[0] != "e"
        return Sound(Stress.NONE, (previous.vowel if previous and holds else "ə", *consonants))
    return Sound(Stress.NONE, (*consonants[:1], "ə", *consonants[1:]))
