"""Where one line ends and the next begins. No note moves, and no word leaves its notes."""

from songstudio.editing.arrange import insert_line, without_empty_lines
from songstudio.editing.lookup import note_at
from songstudio.editing.phrase import joined, parted
from songstudio.song import Line, Song, SongError


def start_line(song: Song, tick: int) -> Song:
    """Begin a new line at the note that sounds at a tick."""
    if not (placed := note_at(song, tick)) or placed.position == 0:
        raise SongError("Select the note that should start a new line, inside a line.")
    line = _unlocked(song, placed.line)
    spans = [[s.link.notes for s in word.syllables if s.link] for word in line.words]
    if any(span and span[0].start < placed.position < span[-1].stop for span in spans):
        raise SongError("A line cannot start inside a word. Select a word's first note.")
    later = (i for i, span in enumerate(spans) if span and span[0].start >= placed.position)
    head, tail = parted(line, next(later, len(line.words)), placed.position)
    return insert_line(song.with_lines({placed.line: head}), placed.line + 1, tail)


def join_to_previous(song: Song, number: int | None) -> Song:
    if not number:
        raise SongError("Select a line that has another before it.")
    line = joined([_unlocked(song, number - 1), _unlocked(song, number)])
    return without_empty_lines(song.with_lines({number - 1: line, number: Line()}))


def _unlocked(song: Song, number: int) -> Line:
    if song.lines[number].locked:
        raise SongError(f"Line {number + 1} is locked. Unlock it first.")
    return song.lines[number]
