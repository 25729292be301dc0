"""Where each syllable stands in its line's text, so that chords can sit between the letters."""

from songstudio.song import Line


def syllable_offsets(line: Line) -> list[int]:
    """A syllable that is not spelled out, as in "42", stands where the one before it does."""
    offsets = []
    word_start = 0
    for word in line.words:
        start = searched = 0
        for number, syllable in enumerate(word.syllables):
            if (found := word.text.find(syllable.text, searched)) >= 0:
                start, searched = found if number else 0, found + len(syllable.text)
            offsets.append(word_start + start)
        word_start += len(word.text) + 1
    return offsets
