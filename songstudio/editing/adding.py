"""New notes, drawn or pasted, and which line they join."""

from collections.abc import Sequence
from dataclasses import replace

from songstudio.editing import arrange
from songstudio.editing.links import seat_leftovers
from songstudio.editing.lookup import notes_between
from songstudio.editing.notes import Edited, delete, move
from songstudio.editing.phrase import Traced, overlaid, rebuilt, traced
from songstudio.song import TICKS_PER_QUARTER, Line, Note, Song, SongError

PHRASE_GAP_TICKS = 8 * TICKS_PER_QUARTER  # a note this far from any other begins a line


def draw(song: Song, note: Note, line_hint: int | None = None) -> Edited:
    """Add a note, cut short where the next begins. Drawn inside another, it cuts that one short."""
    ahead = notes_between(song, note.start_tick, note.end_tick)
    for other, _, _ in ahead:
        if other.start_tick == note.start_tick:
            return move(song, {other.start_tick}, semitones=note.pitch - other.pitch)
        if other.start_tick > note.start_tick:
            note = replace(note, length_ticks=other.start_tick - note.start_tick)
            break
    song, number = _owner(song, note, line_hint)
    return Edited(add_to_line(song, number, [note]), frozenset({note.start_tick}))


def paste(song: Song, notes: Sequence[Note], tick: int, line_hint: int | None = None) -> Edited:
    """Put notes down from `tick`, in place of what is there. The words there go onto them."""
    if not notes:
        return Edited(song, frozenset())
    offset = tick - notes[0].start_tick
    notes = [replace(note, start_tick=note.start_tick + offset) for note in notes]
    covered = list(notes_between(song, tick, notes[-1].end_tick))
    if any(song.lines[placed.line].locked for placed in covered):
        raise SongError("That would paste over a locked line. Unlock it, or paste elsewhere.")
    song = delete(song, {p.note.start_tick for p in covered if p.note.start_tick >= tick})
    rest = notes
    while rest:  # each line that is short of notes takes what it needs, and the last all the rest
        song, number = _owner(song, rest[0], line_hint if rest is notes else None)
        count = sum(not syllable.link for syllable in song.lines[number].syllables) or len(rest)
        song, rest = add_to_line(song, number, rest[:count]), rest[count:]
    return Edited(song, frozenset(note.start_tick for note in notes))


def add_to_line(song: Song, number: int, notes: Sequence[Note]) -> Song:
    line = song.lines[number]
    line = rebuilt(line, overlaid(traced(line), [Traced(note, None) for note in notes]))
    return song.with_lines({number: seat_leftovers(line)})


def _owner(song: Song, note: Note, hint: int | None) -> tuple[Song, int]:
    """The line that a new note joins, added to the song if none will do."""
    lines = song.lines
    phrases = [number for number, line in enumerate(lines) if line.notes]
    before = max((n for n in phrases if lines[n].notes[0].start_tick < note.start_tick), default=-1)
    after = min((n for n in phrases if n > before), default=len(lines))
    gaps = {}
    if before >= 0:
        gaps[before] = note.start_tick - lines[before].notes[-1].end_tick
        if gaps[before] < 0:
            return song, before
    if after < len(lines):
        gaps[after] = lines[after].notes[0].start_tick - note.end_tick
    waiting = list(range(before + 1, after))
    if hint is not None and hint in waiting:
        return song, hint
    if before >= 0 and lines[before].words and not lines[before].syllables[-1].link:
        return song, before
    if after < len(lines) and lines[after].words and not lines[after].syllables[0].link:
        waiting.append(after)
    if waiting:
        return song, waiting[0]
    if gaps and min(gaps.values()) < PHRASE_GAP_TICKS:
        return song, min(gaps, key=lambda number: gaps[number])
    return arrange.insert_line(song, before + 1, Line()), before + 1
