"""Syllables as lyric events, in each of the three spellings that we write.

Each function gives the text for the notes that have any, by the note's index in the tune.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from songstudio.formats.escaping import UNDERTIE, disarm, one_syllable
from songstudio.formats.underlay import Break, Sung, split_words

# What readers take for structure: marks that open an event, tags, and a lone hold or plus.
_STANDARD_MARKS = rf"^[/\\@%<>]|[{{\[{UNDERTIE}]|^[-+_~=]+$"
_KARAOKE_MARKS = rf"{_STANDARD_MARKS}|[/\\]"
_KARAOKE_BREAKS = {Break.NONE: "", Break.LINE: "/", Break.SECTION: "\\"}


def standard(syllables: Sequence[Sung], marks: str = _STANDARD_MARKS) -> dict[int, str]:
    """RP-017: a space ends a word, and an empty event holds the syllable before.

    An undertie joins syllables on one note where no space does, or shows a hold that reaches it.
    """
    texts: dict[int, str] = {}
    for syllable in syllables:
        first, *held = syllable.notes
        shared = first in texts and not texts[first].endswith(" ")
        text = disarm(one_syllable(syllable.text), marks) + " " * syllable.ends_word
        texts[first] = texts.get(first, "") + UNDERTIE * shared + text
        texts.update(dict.fromkeys(held, ""))
    return texts


def karaoke(syllables: Sequence[Sung]) -> dict[int, str]:
    """As the standard, but a mark before the first syllable opens a line or a page."""
    texts = standard(syllables, _KARAOKE_MARKS)
    for syllable in syllables:
        texts[syllable.notes[0]] = _KARAOKE_BREAKS[syllable.opens] + texts[syllable.notes[0]]
    return texts


def synth(syllables: Sequence[Sung]) -> dict[int, str]:
    """The whole word first, then "+" for each further syllable and "-" for a hold.

    Punctuation is dropped, since it would stop the synthesiser finding the word in its dictionary.
    """
    starting: defaultdict[int, list[str]] = defaultdict(list)
    texts: dict[int, str] = {}
    for word in split_words(syllables):
        typed = one_syllable("".join(syllable.text for syllable in word))
        bare = re.sub(r"^[\W_]+|[\W_]+$", "", re.sub("[’‘]", "'", typed))
        starting[word[0].notes[0]].append(disarm(bare or typed, _STANDARD_MARKS))
        for syllable in word:
            texts[syllable.notes[0]] = "+"
            texts.update(dict.fromkeys(syllable.notes[1:], "-"))
    return texts | {note: " ".join(words) for note, words in starting.items()}
