"""The writer's own split, stress and sound for a word."""

import re
from dataclasses import replace
from itertools import pairwise

from songstudio.song import SongError, Stress, Syllable, Word
from songstudio.text.fitting import fit
from songstudio.text.letters import HYPHENS, fold, is_foreign, typed_positions
from songstudio.text.lexicon import Role
from songstudio.text.lines import tidy
from songstudio.text.pronouncing import pronounce
from songstudio.text.sounds import Sound
from songstudio.text.splitting import cuts
from songstudio.text.words import MAX_WORD_CHARACTERS, word_from_syllables


def respell(word: Word, spec: str) -> Word:
    """The word as `spec` sings it: hyphens or spaces split it, and capitals stress a syllable.

    A spec in the word's own letters ("re-CORD") gives its split. Any other ("shiv-AWN") gives
    its sound, and the word keeps its spelling. Syllables keep their links and chords, in order.
    """
    pieces = [piece for piece in re.split(f"[{HYPHENS} ·]", tidy(spec)) if _letters(piece)]
    if not pieces or is_foreign(spec) or len(spec) > MAX_WORD_CHARACTERS:
        raise SongError("That spelling cannot be sung. Use letters and hyphens, as in re-CORD.")
    spelled = [_letters(piece) for piece in pieces]
    stressed = [piece.isupper() for piece in pieces]
    if pieces[0] == word.text[0] and any(stressed[1:]):
        stressed[0] = False  # The capital of "A-MAZ-ing" only starts the word.
    if all(stressed) and len(pieces) > 1:
        stressed = [False] * len(pieces)
    if "".join(spelled) == _letters(word.text):
        sounds = _own_sounds(spelled, stressed)
        texts = _cut(word.text, [len("".join(spelled[:n])) for n in range(1, len(spelled))])
    else:
        sounds = [fit([letters], pronounce(letters))[0] for letters in spelled]
        stressed[0] |= not any(stressed)
        letters = _letters(word.text)
        enough = len(letters) >= len(sounds) and not is_foreign(word.text)
        texts = _cut(word.text, cuts(letters, sounds)) if enough else []
    if len(texts) != len(pieces):
        texts = [word.text] if len(pieces) == 1 else [piece.lower() for piece in pieces]
    if any(stressed):
        stresses = [Stress.PRIMARY if strong else Stress.NONE for strong in stressed]
        sounds = [Sound(s, sound.phonemes) for s, sound in zip(stresses, sounds, strict=True)]
    syllables = [Syllable(text, *sound) for text, sound in zip(texts, sounds, strict=True)]
    for number, old in enumerate(word.syllables[: len(syllables)]):
        syllables[number] = replace(syllables[number], link=old.link, chord=old.chord)
    return Word(word.text, tuple(syllables), custom=True)


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", fold(text))


def _own_sounds(spelled: list[str], stressed: list[bool]) -> list[Sound]:
    """The dictionary's reading with the stress asked for, if any: "record" changes its vowels."""
    for role in Role:
        sounds = fit(spelled, pronounce("".join(spelled), role))
        if any(stressed) and [sound.stress is Stress.PRIMARY for sound in sounds] == stressed:
            return list(sounds)
    return [Sound(s.stress, s.phonemes) for s in word_from_syllables(spelled).syllables]


def _cut(text: str, letter_counts: list[int]) -> list[str]:
    """The typed text, cut after so many of its letters. Hyphens at the cuts have done their job."""
    positions = typed_positions(text)
    starts = [positions[letter.start()] for letter in re.finditer("[a-z]", fold(text))]
    edges = sorted({0, *(starts[count] for count in letter_counts), len(text)})
    return [text[start:end].rstrip(HYPHENS) or text[start:end] for start, end in pairwise(edges)]
