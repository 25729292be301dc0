"""Starred takes and named versions, which are saved with the song."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from statistics import median

from songstudio.analysis import fit_sections
from songstudio.editing.chords import chords_in, with_chords_in
from songstudio.editing.lookup import line_frames, section_of
from songstudio.editing.phrase import clipped, transposed_line
from songstudio.editing.writing import with_desk_of
from songstudio.song import Desk, SavedTake, Section, Song, SongError
from songstudio.song.chords import transposed


def with_idea(song: Song, name: str, version: Song, lines: Sequence[int] = ()) -> Song:
    """Keeps some lines of a version of the song or, with none, all of it."""
    idea = SavedTake(name, replace(fit_sections(version), desk=Desk()), tuple(lines))
    return replace(song, desk=replace(song.desk, takes=(*song.desk.takes, idea)))


def without_idea(song: Song, index: int) -> Song:
    takes = song.desk.takes
    return replace(song, desk=replace(song.desk, takes=takes[:index] + takes[index + 1 :]))


def find_idea(song: Song, version: Song, lines: Sequence[int]) -> int | None:
    """The index of the idea that has these lines of `version`."""
    same = (
        index
        for index, idea in enumerate(song.desk.takes)
        if idea.lines == tuple(lines) and all(idea.song.lines[n] == version.lines[n] for n in lines)
    )
    return next(same, None)


def recalled(song: Song, idea: SavedTake) -> tuple[Song, frozenset[int]]:
    """The song with an idea in it, and the lines that it took.

    A take goes back to its line, wherever that now stands and in whatever key.
    """
    if not idea.lines:
        return with_desk_of(idea.song, song), frozenset(range(len(idea.song.lines)))
    then, index_of = idea.song, {section.id: i for i, section in enumerate(song.sections)}
    lines, changed = list(song.lines), set()
    frames, frames_now = line_frames(then), line_frames(song)
    for number in idea.lines:
        home = section_of(then, number)
        index, place = index_of.get(then.sections[home].id), number - then.section_lines[home].start
        new = (
            None if index is None else _place_now(then.sections[home], song.sections[index], place)
        )
        if index is None or new is None:
            raise SongError("The line that this take was for has gone from the song.")
        was, now = then.sections[home].start_tick or 0, song.sections[index].start_tick or 0
        old_key, key = then.key_at(was), song.key_at(now)
        semitones = (key.tonic - old_key.tonic + 6) % 12 - 6 if key and old_key else 0
        semitones += 12 * round((_height(song) - _height(then) - semitones) / 12) * bool(song.notes)
        target = song.section_lines[index][new]
        if new != place and number in frames and target in frames_now:
            was, now = frames[number][0], frames_now[target][0]
        if lines[target].locked:
            raise SongError("This line is locked. Unlock it to use another take.")
        line = transposed_line(then.lines[number].moved(now - was), semitones)
        lines[target] = replace(line, own=lines[target].own)
        changed.add(target)
        if frame := frames.get(number):
            chords = (
                replace(
                    c,
                    start_tick=c.start_tick + now - was,
                    symbol=transposed(c.symbol, semitones, key),
                )
                for c in chords_in(then, frame)
            )
            song = with_chords_in(song, (frame[0] + now - was, frame[1] + now - was), chords)
    try:
        return song.with_lines(dict(enumerate(clipped(lines)))), frozenset(changed)
    except SongError:
        raise SongError("This take no longer fits between the lines around it.") from None


def _place_now(then: Section, now: Section, place: int) -> int | None:
    """Where a line stands in its section since others were added or removed, if it is there."""
    old, new = ([line.text for line in section.lines] for section in (then, now))
    if len(old) == len(new) and old[place] not in new:  # reworded
        return place
    for _, first, stop, new_first, new_stop in SequenceMatcher(None, old, new, False).get_opcodes():
        if first <= place < stop and place - first < new_stop - new_first:
            return new_first + place - first
    return new.index(old[place]) if old[place] in new else None


def _height(song: Song) -> float:
    """The middle of the tune, which shows the octave that a change of key has taken it to."""
    return median([note.pitch for note in song.notes] or [0])
