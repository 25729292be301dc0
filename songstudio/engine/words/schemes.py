"""Which lines must rhyme with which."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from songstudio.engine.words.gaps import has_ending
from songstudio.engine.words.options import FREE
from songstudio.song import Line, Song
from songstudio.text import rhyme_letters, rhymes

# By the lines in a section. Longer ones go on in fours, with whatever is left over.
_USUAL = {1: "X", 2: "AA", 3: "XAA", 4: "XAXA", 5: "XAXAA", 6: "XAXABB", 7: "XAXAXBB"}
_OTHERS = ("AABB", "ABAB", "ABBA")
_EARSHOT = 4  # lines; words that rhyme from further apart do so by chance

Letters = list[tuple[int, str]]  # for each line, its round of the scheme and its letter


def rhyme_partners(song: Song, scheme: str, targets: Collection[int]) -> dict[int, list[int]]:
    """For each line, the others of its rhyme. Each section, and each round of a scheme, is apart.

    Without a scheme, a section of which only some lines are written again keeps its rhymes.
    """
    groups = defaultdict(list)
    start, chosen = 0, set(targets)
    for section in song.sections:
        lines = section.lines
        staying = {i: x for i, x in enumerate(lines) if start + i not in chosen and x.words}
        if scheme:
            letters = _in_rounds(scheme, len(lines))
        elif staying and all(i in staying or has_ending(x) for i, x in enumerate(lines)):
            letters = [(0, letter.lower()) for letter in rhyme_letters(lines)]
        else:
            letters = _likeliest(staying, len(lines))
        for number, (round_, letter) in enumerate(letters, start):
            if letter != FREE:
                groups[start, round_, letter].append(number)
        start += len(lines)
    reach = len(scheme) or _EARSHOT
    return {
        n: [m for m in group if 0 < abs(m - n) <= reach] for group in groups.values() for n in group
    }


def _in_rounds(scheme: str, count: int) -> Letters:
    return [(i // len(scheme), scheme[i % len(scheme)]) for i in range(count)]


def _likeliest(known: Mapping[int, Line], count: int) -> Letters:
    """The usual scheme, unless the lines that stay bear out another."""

    def support(letters: Letters) -> int:
        return sum(
            1 if rhymes(known[a].words[-1], known[b].words[-1]) else -1
            for a in known
            for b in range(a + 1, a + _EARSHOT)
            if b in known and letters[a] == letters[b] and letters[a][1] != FREE
        )

    fours = max(0, count // 4 - 1)
    rounds = [_USUAL[4]] * fours + [_USUAL.get(count - 4 * fours, "")]
    usual = [(i, letter) for i, part in enumerate(rounds) for letter in part]
    others = (_in_rounds(scheme, count) for scheme in _OTHERS)
    return max([usual, *(letters for letters in others if support(letters) > 0)], key=support)
