"""Choosing which words the engine may write again, and how its words join the song."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from songstudio.editing.links import set_pins
from songstudio.song import Song, SongError, Word
from songstudio.text import plain

Place = tuple[int, int]  # a line's number, and a word's in that line


def words_on(song: Song, lines: Iterable[int], ticks: Collection[int]) -> list[Place]:
    """The words of these lines that are sung on any of these notes."""
    return [
        (number, index)
        for number in lines
        for index, word in enumerate(song.lines[number].words)
        for link in [[note for s in word.syllables if s.link for note in s.link.notes]]
        if any(song.lines[number].notes[note].start_tick in ticks for note in link)
    ]


def toggle_locks(song: Song, places: Sequence[Place]) -> Song:
    """A word is locked by pinning it to its notes."""
    words = [song.lines[number].words[index] for number, index in places]
    if not words or not all(syllable.link for word in words for syllable in word.syllables):
        raise SongError("Select words that have notes to lock them.")
    lock = not all(word.locked for word in words)
    lines = {number: song.lines[number] for number, _ in places}
    for number, index in places:
        line = lines[number]
        first = sum(len(word.syllables) for word in line.words[:index])
        lines[number] = set_pins(line, range(first, first + len(line.words[index].syllables)), lock)
    return song.with_lines(lines)


def without_words(song: Song, places: Collection[Place]) -> Song:
    """The song with gaps in place of these words, unless they are locked."""

    def kept(number: int) -> tuple[Word, ...]:
        words = enumerate(song.lines[number].words)
        return tuple(word for i, word in words if word.locked or (number, i) not in places)

    return song.with_lines({n: replace(song.lines[n], words=kept(n)) for n, _ in places})


def same_notes(song: Song, other: Song, lines: Iterable[int]) -> bool:
    return len(song.lines) == len(other.lines) and all(
        song.lines[number].notes == other.lines[number].notes for number in lines
    )


def graft_words(song: Song, take: Song, lines: Sequence[int]) -> Song:
    """`song` with the words that a take has for some lines, whose notes are the same in both."""
    free = [number for number in lines if not song.lines[number].locked]
    if not free:
        raise SongError("These lines are locked. Unlock them to keep another take.")
    for number in free:
        locked = {plain(word.text) for word in song.lines[number].words if word.locked}
        if locked - {plain(word.text) for word in take.lines[number].words}:
            raise SongError("This take would change a locked word. Ask for new takes.")
    return song.with_lines({number: take.lines[number] for number in free})
