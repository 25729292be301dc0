"""Chosen words as a line of a song spells them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from songstudio.song import Word
from songstudio.text import parse_line


def recased(word: Word, case: Callable[[str], str]) -> Word:
    """The word with its first character in another case."""
    first, *others = word.syllables
    first = replace(first, text=case(first.text[0]) + first.text[1:])
    return replace(word, text=case(word.text[0]) + word.text[1:], syllables=(first, *others))


def marked(word: Word, mark: str) -> Word:
    """The word with punctuation after it."""
    *others, last = word.syllables
    last = replace(last, text=last.text + mark)
    return replace(word, text=word.text + mark, syllables=(*others, last))


def between(opening: str, word: Word, closing: str) -> Word:
    """The word with punctuation on either side. A comma of its own gives way."""
    first, *others = word.syllables
    first = replace(first, text=opening + first.text)
    word = replace(word, text=opening + word.text, syllables=(first, *others))
    if not closing:
        return word
    *others, last = word.syllables
    last = replace(last, text=last.text.rstrip(","))
    return marked(replace(word, text=word.text.rstrip(","), syllables=(*others, last)), closing)


def spelt(texts: Sequence[str], own: Sequence[Word | None], was: str) -> tuple[Word, ...]:
    """The line as it would be read if typed, except for the writer's `own` words, which stay.

    `was` is the line's old text. Where that opened in lower case, a word of their own still does.
    """
    typed = ["a" if not text.replace("'", "").rstrip(",").isalnum() else text for text in texts]
    parsed = parse_line(" ".join(typed), strict=False)
    first, *others = (kept or word for kept, word in zip(own, parsed, strict=True))
    return (first if own[0] and was[:1].islower() else recased(first, str.upper), *others)
