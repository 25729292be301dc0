"""Phonemes (American English, in IPA), and how they group into syllables."""

# Lists of words read best as running text.
# ruff: noqa: SIM905

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from songstudio.song import Stress

SHORT_VOWELS = frozenset("æ ɛ ɪ ʊ ʌ ɑ".split())
VOWELS = SHORT_VOWELS | frozenset("ə ɚ i u ɔ eɪ aɪ ɔɪ aʊ oʊ".split())
BY_STRENGTH = (Stress.NONE, Stress.SECONDARY, Stress.PRIMARY)

_MARKS = {"ˈ": Stress.PRIMARY, "ˌ": Stress.SECONDARY}
_CLUSTERS = frozenset(
    "pl bl kl ɡl fl sl pɹ bɹ tɹ dɹ kɹ ɡɹ fɹ θɹ ʃɹ tw kw ɡw sw pj bj kj ɡj fj vj mj hj "
    "sp st sk sm sn spl spɹ stɹ skɹ skw".split()
)


class Sound(NamedTuple):
    """One spoken syllable. It has exactly one vowel."""

    stress: Stress
    phonemes: tuple[str, ...]

    @property
    def vowel_index(self) -> int:
        return next(i for i, phoneme in enumerate(self.phonemes) if phoneme in VOWELS)

    @property
    def vowel(self) -> str:
        return self.phonemes[self.vowel_index]


def unmarked(phoneme: str) -> str:
    return phoneme.lstrip("ˈˌ")


def count_vowels(transcription: str) -> int:
    return sum(unmarked(phoneme) in VOWELS for phoneme in transcription.split())


def syllabify(transcription: str) -> tuple[Sound, ...]:
    """Group "ə m ˈeɪ z" into syllables, of which exactly one has the primary stress.

    Consonants go to the later syllable where they can start one, which is how singers place them.
    """
    marked = transcription.split()
    phonemes = [unmarked(phoneme) for phoneme in marked]
    vowels = [i for i, phoneme in enumerate(phonemes) if phoneme in VOWELS]
    if not vowels:
        return (Sound(Stress.PRIMARY, (*phonemes[:1], "ə", *phonemes[1:])),)
    stresses = [_MARKS.get(marked[i][0], Stress.NONE) for i in vowels]
    main = max(
        range(len(vowels)),
        key=lambda n: (BY_STRENGTH.index(stresses[n]), phonemes[vowels[n]] not in "əɚ"),
    )
    stresses = [Stress.SECONDARY if stress else Stress.NONE for stress in stresses]
    stresses[main] = Stress.PRIMARY
    starts = [
        next(i for i in range(before + 1, after + 1) if _is_onset(phonemes[i:after]))
        for before, after in pairwise(vowels)
    ]
    spans = pairwise([0, *starts, len(phonemes)])
    return tuple(
        Sound(stress, tuple(phonemes[start:end]))
        for stress, (start, end) in zip(stresses, spans, strict=True)
    )


def _is_onset(consonants: Sequence[str]) -> bool:
    return "".join(consonants) in _CLUSTERS if len(consonants) > 1 else "ŋ" not in consonants
