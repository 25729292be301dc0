"""Which lines must rhyme with which."""

from collections import defaultdict
from collections.abc import Collection

from songstudio.engine.words.options import FREE
from songstudio.song import Song
from songstudio.text import rhyme_letters

# By the lines in a section. Longer ones go on in fours, with whatever is left over.
_USUAL = {1: "X", 2: "AA", 3: "XAA", 4: "XAXA", 5: "XAXAA", 6: "XAXABB", 7: "XAXAXBB"}


def rhyme_partners(song: Song, scheme: str, targets: Collection[int]) -> dict[int, list[int]]:
    """For each line, the others of its rhyme. Each section, and each round of a scheme, is apart.

    Without a scheme, a section of which only some lines are written again keeps its rhymes.
    """
    groups = defaultdict(list)
    start = 0
    for section in song.sections:
        numbers = range(start, start + len(section.lines))
        start = numbers.stop
        if not scheme and all(x.words for x in section.lines) and not set(numbers) <= set(targets):
            letters = [(0, letter.lower()) for letter in rhyme_letters(section.lines)]
        elif scheme:
            letters = [(i // len(scheme), scheme[i % len(scheme)]) for i in range(len(numbers))]
        else:
            fours = max(0, len(numbers) // 4 - 1)
            rounds = [_USUAL[4]] * fours + [_USUAL.get(len(numbers) - 4 * fours, "")]
            letters = [(i, letter) for i, part in enumerate(rounds) for letter in part]
        for number, (round_, letter) in zip(numbers, letters, strict=True):
            if letter != FREE:
                groups[numbers.start, round_, letter].append(number)
    return {n: [m for m in group if m != n] for group in groups.values() for n in group}
