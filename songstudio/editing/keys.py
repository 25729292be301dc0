"""Changes of key: for the whole song, from a section on, or for some lines."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from songstudio.editing.chords import chord_at
from songstudio.editing.lookup import line_frames
from songstudio.editing.phrase import transposed_line
from songstudio.song import (
    DRUM_CHANNEL,
    Chord,
    Key,
    KeyChange,
    Part,
    Song,
    SongError,
    VocalRange,
)
from songstudio.song.chords import transposed
from songstudio.song.key_finding import find_key
from songstudio.song.moving import FOREVER

Span = tuple[int, int]


def set_key(song: Song, key: Key) -> Song:
    """Transposes to an opening key of the same mode by the shorter way. Any other only renames."""
    if song.key is None or song.key.minor != key.minor:
        return replace(song, key=key)
    return transpose(song, (key.tonic - song.key.tonic + 6) % 12 - 6, key)


def transpose(song: Song, semitones: int, key: Key | None = None) -> Song:
    """Transposes all of the song. `key` chooses the spelling of the new opening key."""
    song = replace(
        song,
        key=key or (song.key and _moved(song.key, semitones)),
        key_changes=tuple(replace(c, key=_moved(c.key, semitones)) for c in song.key_changes),
    )
    everything = range(len(song.sections))
    return _transposed(song, everything, (0, FOREVER), semitones)


def change_key(song: Song, index: int, semitones: int, to_the_end: bool) -> Song:
    """Takes a section, or it and all after it, to another key. Its repeats stay where they are."""
    if not (span := song.span(song.sections[index])):
        raise SongError("This section has no bars yet. Press Write first.")
    indices = range(index, len(song.sections) if to_the_end else index + 1)
    is_last = not any(song.span(section) for section in song.sections[indices.stop :])
    start, stop = span[0] if index else 0, FOREVER if is_last else span[1]
    opening = song.key or find_key(song.notes)
    song = replace(song, key=opening)
    ticks = sorted({0, start, stop, *(change.start_tick for change in song.key_changes)})
    keys: list[tuple[int, Key]] = []
    for tick in (tick for tick in ticks if tick < FOREVER):
        key = _moved(song.key_at(tick) or opening, semitones * (start <= tick < stop))
        if not keys or keys[-1][1] != key:
            keys.append((tick, key))
    sections = []
    for i, section in enumerate(song.sections):
        if section.repeats:
            by = semitones * ((i in indices) - (song.source_of(section) in indices))
            link = replace(section.repeats, semitones=section.repeats.semitones + by)
            section = replace(section, repeats=link)
        sections.append(section)
    changes = tuple(KeyChange(*each) for each in keys[1:])
    song = replace(song, sections=tuple(sections), key=keys[0][1], key_changes=changes)
    return _transposed(song, indices, (start, stop), semitones)


def key_interval(song: Song, from_tick: int, to_tick: int) -> int:
    """The semitones from the key at one place to that at another, or 0 if their modes differ."""
    was, now = song.key_at(from_tick), song.key_at(to_tick)
    return (now.tonic - was.tonic + 6) % 12 - 6 if was and now and was.minor == now.minor else 0


def transpose_chords(song: Song, lines: Iterable[int], semitones: int) -> Song:
    """Transposes the chords under some lines, to go with their notes."""
    frames = line_frames(song)
    spans: list[Span] = []
    for start, stop in (frames[number] for number in sorted(lines) if number in frames):
        spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, stop))
    for start, stop in spans if semitones % 12 else ():
        is_last = stop >= song.end_tick and not any(c.start_tick >= stop for c in song.chords[-1:])
        song = replace(song, chords=_chords(song, (start, FOREVER if is_last else stop), semitones))
    return song


def best_fit(song: Song, voice: VocalRange) -> int:
    """The transposition that leaves least singing outside a range, and sits near its middle.

    Of those that do as well, it keeps the key or else takes the one that is easiest to play.
    """
    if not song.notes:
        raise SongError(
            "There is no tune to fit yet. Press Write, and it is written in your range."
        )
    ticks_on: dict[int, int] = {}
    for note in song.notes:
        ticks_on[note.pitch] = ticks_on.get(note.pitch, 0) + note.length_ticks

    def strain(by: int) -> tuple[int, ...]:
        outside = sum(
            ticks * max(0, voice.lowest - pitch - by, pitch + by - voice.highest)
            for pitch, ticks in ticks_on.items()
        )
        off_centre = abs(min(ticks_on) + max(ticks_on) + 2 * by - voice.lowest - voice.highest)
        keys = [key for key in (song.key, *(change.key for change in song.key_changes)) if key]
        signs = sum(abs(_moved(key, by).sharps) for key in keys)
        return outside, off_centre // 3, by % 12 != 0, signs, abs(by)

    return min(range(-36, 37), key=strain)


def _moved(key: Key, semitones: int) -> Key:
    return Key.on(key.tonic + semitones, key.minor) if semitones % 12 else key


def _transposed(song: Song, indices: Collection[int], span: Span, semitones: int) -> Song:
    """`song` already has its new keys, which spell the chords."""
    sections = list(song.sections)
    for index in indices:
        section = sections[index]
        key = song.key_at(span[0] if section.start_tick is None else section.start_tick)
        sections[index] = replace(
            section,
            lines=tuple(transposed_line(line, semitones, key) for line in section.lines),
            progression=tuple(
                tuple(transposed(symbol, semitones, key) for symbol in bar)
                for bar in section.progression
            ),
        )
    sung = [note for index in indices for note in sections[index].notes]
    voices = (sung[0].start_tick, sung[-1].end_tick) if sung else span  # a pickup comes too
    return replace(
        song,
        sections=tuple(sections),
        chords=_chords(song, span, semitones),
        parts=tuple(_part(part, voices if part.sung else span, semitones) for part in song.parts),
    )


def _chords(song: Song, span: Span, semitones: int) -> tuple[Chord, ...]:
    """A chord that sounds across an end of the span is cut there."""
    chords = {chord.start_tick: chord for chord in song.chords}
    for tick in span:
        if tick < FOREVER and (chord := chord_at(song, tick)):
            chords[tick] = replace(chord, start_tick=tick)
    return tuple(
        replace(chord, symbol=transposed(chord.symbol, semitones, song.key_at(tick)))
        if span[0] <= tick < span[1]
        else chord
        for tick, chord in sorted(chords.items())
    )


def _part(part: Part, span: Sequence[int], semitones: int) -> Part:
    if part.channel == DRUM_CHANNEL:
        return part
    notes = (
        note._replace(pitch=note.pitch + semitones * (span[0] <= note.start_tick < span[1]))
        for note in part.notes
    )
    return replace(part, notes=tuple(notes))
