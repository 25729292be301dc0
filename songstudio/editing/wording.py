"""Choosing which words the engine may write again, and how its words join the song."""

from collections.abc import Collection, Iterable, Sequence

from songstudio.editing.links import set_pins
from songstudio.song import Line, Song, SongError, Word
from songstudio.text import plain

Place = tuple[int, int]  # a line's number, and a word's in that line


def words_on(song: Song, lines: Iterable[int], ticks: Collection[int]) -> list[Place]:
    """The words of these lines that are sung on any of these notes."""
    return [
        (number, index)
        for number in lines
        for index, word in enumerate(song.lines[number].words)
        if any(song.lines[number].notes[note].start_tick in ticks for note in _notes(word))
    ]


def toggle_locks(song: Song, places: Sequence[Place]) -> Song:
    """A word is locked by pinning it to its notes."""
    words = [song.lines[number].words[index] for number, index in places]
    if not words or not all(syllable.link for word in words for syllable in word.syllables):
        raise SongError("Select words that have notes to lock them.")
    lock = not all(word.locked for word in words)
    lines = {number: song.lines[number] for number, _ in places}
    for number, index in places:
        lines[number] = _with_lock(lines[number], index, lock)
    return song.with_lines(lines)


def same_notes(song: Song, other: Song, lines: Iterable[int]) -> bool:
    return len(song.lines) == len(other.lines) and all(
        song.lines[number].notes == other.lines[number].notes for number in lines
    )


def graft_words(song: Song, take: Song, lines: Sequence[int]) -> Song:
    """`song` with the words that a take has for some lines, whose notes are the same in both."""
    free = [number for number in lines if not song.lines[number].locked]
    if not free:
        raise SongError("These lines are locked. Unlock them to keep another take.")
    return song.with_lines({n: _locked_as(take.lines[n], song.lines[n]) for n in free})


def _locked_as(take: Line, line: Line) -> Line:
    """A word that was locked since the take was written must be on the same notes in it."""
    for word in (word for word in line.words if word.locked):
        same = [i for i, other in enumerate(take.words) if plain(other.text) == plain(word.text)]
        if in_place := [i for i in same if _notes(take.words[i]) == _notes(word)]:
            take = take if take.words[in_place[0]].locked else _with_lock(take, in_place[0], True)
        elif not any(take.words[i].locked for i in same):
            raise SongError("This take would change a locked word. Ask for new takes.")
    return take


def _with_lock(line: Line, index: int, lock: bool) -> Line:
    first = sum(len(word.syllables) for word in line.words[:index])
    return set_pins(line, range(first, first + len(line.words[index].syllables)), lock)


def _notes(word: Word) -> list[int]:
    return [note for s in word.syllables if s.link for note in s.link.notes]
