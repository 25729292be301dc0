"""Works out a song's sections where the writer has not named them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from songstudio.song import Line, Song
from songstudio.text import SectionKind, plain, section_kind

_SHORTEST_CHORUS = 2  # lines


@dataclass(frozen=True)
class Part:
    """A section as it is sung. `model` is the earlier part whose tune it takes."""

    kind: SectionKind
    lines: tuple[int, ...]
    model: "Part | None" = None


def wording(line: Line) -> tuple[str, ...]:
    """Equal for lines that differ only in capitals and punctuation."""
    return tuple(plain(word.text) for word in line.words)


def find_parts(song: Song) -> list[Part]:
    """The lines that have words, in parts."""
    words = [wording(line) for line in song.lines]
    blocks, start = [], 0
    for section in song.sections:
        numbers = [i for i in range(start, start + len(section.lines)) if words[i]]
        start += len(section.lines)
        if numbers:
            blocks.append((section.name, numbers))
    if len(blocks) == 1 and not blocks[0][0]:
        blocks = [("", numbers) for numbers in _cut_at_repeats(blocks[0][1], words)]

    texts = [{words[i] for i in numbers} for _, numbers in blocks]
    parts: list[Part] = []
    for (name, numbers), text in zip(blocks, texts, strict=True):
        twins = [i for i, other in enumerate(texts) if 2 * len(text & other) > len(text | other)]
        named = [blocks[i][0] for i in twins if blocks[i][0]]
        if name or named:
            kind = section_kind(name or named[0])
        else:
            kind = _guess_kind(song, numbers, len(twins) > 1, parts)
        if twins[0] < len(parts):
            model: Part | None = parts[twins[0]]
        elif kind is SectionKind.OTHER:
            model = None
        else:
            model = next((part for part in parts if part.kind is kind), None)
            if kind is SectionKind.CHORUS and model and not _same_shape(song, numbers, model.lines):
                model = None
        parts.append(Part(kind, tuple(numbers), model))
    return parts


def _guess_kind(song: Song, lines: list[int], repeats: bool, earlier: list[Part]) -> SectionKind:
    if repeats:
        return SectionKind.CHORUS
    verse = next((part for part in earlier if part.kind is SectionKind.VERSE), None)
    if not verse or _same_shape(song, lines, verse.lines):
        return SectionKind.VERSE
    if sum(part.kind is SectionKind.CHORUS for part in earlier) >= 2:
        return SectionKind.BRIDGE
    return SectionKind.VERSE if earlier[-1].kind is SectionKind.CHORUS else SectionKind.OTHER


def _same_shape(song: Song, ours: Sequence[int], theirs: Sequence[int]) -> bool:
    """Whether two stanzas could be sung to one tune."""
    misfits = [
        abs(len(song.lines[a].syllables) - len(song.lines[b].syllables))
        for a, b in zip(ours, theirs, strict=False)
    ]
    whole_times = len(misfits) >= 4 and max(len(ours), len(theirs)) % len(misfits) == 0
    return (whole_times or len(ours) == len(theirs)) and sum(misfits) <= len(misfits)


def _cut_at_repeats(numbers: list[int], words: list[tuple[str, ...]]) -> list[list[int]]:
    """Split a lyric that has no blank lines where runs of repeated lines begin and end."""
    runs: dict[tuple[tuple[str, ...], ...], list[int]] = {}
    for i in range(len(numbers) - _SHORTEST_CHORUS + 1):
        runs.setdefault(tuple(words[n] for n in numbers[i : i + _SHORTEST_CHORUS]), []).append(i)
    repeated = {
        numbers[start + offset]
        for starts in runs.values()
        if starts[-1] - starts[0] > _SHORTEST_CHORUS
        for start in starts
        for offset in range(_SHORTEST_CHORUS)
    }
    return [list(run) for _, run in groupby(numbers, repeated.__contains__)]
