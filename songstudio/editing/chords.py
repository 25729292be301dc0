"""Edits to chords. A chord that the writer types or moves is locked, so the engine follows it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import cycle, groupby

from songstudio.editing.lookup import last_tick
from songstudio.song import NO_CHORD, Chord, Key, SectionKind, Song, bar_start, bars_later, meter_at
from songstudio.song.chords import bar_chords, read_chord
from songstudio.song.chords.progressions import MAX_ROW_CHARACTERS, row_marks
from songstudio.song.chords.spellings import Notation
from songstudio.song.key_finding import likely_key
from songstudio.song.moving import FOREVER


def chord_at(song: Song, tick: float) -> Chord | None:
    passed = bisect_right(song.chords, tick, key=lambda chord: chord.start_tick)
    return song.chords[passed - 1] if passed else None


def guessed_key(song: Song) -> Key | None:
    return likely_key(song.notes, (chord.symbol for chord in song.chords))


def with_key_for(song: Song, typed: str) -> Song:
    """Numbers count from a key, so the first that are typed settle one that says Auto."""
    if song.key:
        return song
    marks = [mark for _, mark in row_marks(typed[:MAX_ROW_CHARACTERS])]
    notation = Notation.of(marks, guessed_key(song))
    return replace(song, key=notation.key) if any(map(notation.counts_from_key, marks)) else song


def set_chord(song: Song, tick: int, symbol: str, locked: bool = True) -> Song:
    """Put a chord at a tick; a blank symbol removes the one there. "f#m" is read as "F#m"."""
    chords = [chord for chord in song.chords if chord.start_tick != tick]
    if symbol := symbol.strip():
        song = with_key_for(song, symbol)
        chords.append(Chord(tick, read_chord(symbol, song.key_at(tick)), locked))
    return replace(song, chords=tuple(sorted(chords, key=lambda chord: chord.start_tick)))


def move_chord(song: Song, chord: Chord, tick: int) -> Song:
    """Move a chord, unless that would take it onto or past a neighbour."""
    low, high = sorted((chord.start_tick, tick))
    if tick < 0 or low == high or sum(low <= c.start_tick <= high for c in song.chords) > 1:
        return song
    return set_chord(set_chord(song, chord.start_tick, ""), tick, chord.symbol)


def annotated(song: Song, page: Song) -> Song:
    """The song with what else a pasted page of its words held: chords, a title and a setting."""
    worded = [number for number, line in enumerate(song.lines) if line.words]
    changed = {}
    for number, source in zip(worded, page.lines, strict=False):
        line = song.lines[number]
        if any(syllable.chord for syllable in source.syllables):
            changed[number] = line.with_chords(syllable.chord for syllable in source.syllables)
    song = replace(song.with_lines(changed), title=page.title or song.title)
    if not song.notes:
        for name in ("key", "meters", "tempos"):
            if (value := getattr(page, name)) != getattr(Song(), name):
                song = replace(song, **{name: value})
    return song


def fill_section(song: Song, index: int, bars: Sequence[str]) -> Song:
    """Repeats a progression through a section. Without bars yet, the section keeps it for Write."""
    section = song.sections[index]
    if not (span := song.span(section)):
        section = replace(section, progression=tuple(tuple(bar.split()) for bar in bars))
        return song.with_sections((*song.sections[:index], section, *song.sections[index + 1 :]))
    chords = []
    for number, bar in zip(range(section.bars), cycle(bars)):
        tick = bars_later(song.meters, span[0], number)
        changes = bar_chords(bar, meter_at(song.meters, tick))
        chords += [Chord(tick + offset, symbol, locked=True) for offset, symbol in changes]
    return with_chords_in(song, span, chords)


def progression(song: Song, index: int) -> list[str]:
    """A section's bars as `fill_section` reads them. A loop is given once."""
    section = song.sections[index]
    if section.progression or not (span := song.span(section)):
        return [" ".join(bar) for bar in section.progression]
    bars = []
    for number in range(section.bars):
        start = bars_later(song.meters, span[0], number)
        meter = meter_at(song.meters, start)
        beats = range(start, start + meter.bar_ticks, meter.beat_ticks)
        symbols = [chord.symbol if (chord := chord_at(song, t)) else NO_CHORD for t in beats]
        changes = [symbol for symbol, _ in groupby(symbols)]
        offsets = [b - start for i, b in enumerate(beats) if not i or symbols[i] != symbols[i - 1]]
        even = offsets == [offset for offset, _ in bar_chords(" ".join(changes), meter)]
        bars.append(" ".join(changes if even else symbols))
    if set(bars) <= {NO_CHORD}:
        return []
    return next(bars[:n] for n in range(1, len(bars) + 1) if bars[:n] * (len(bars) // n) == bars)


def chords_in(song: Song, span: tuple[int, int]) -> list[Chord]:
    """The chords that sound in a stretch, with the first cut to its start."""
    opening = chord_at(song, span[0])
    first, stop = (
        bisect_right(song.chords, tick, key=lambda chord: chord.start_tick)
        for tick in (span[0], span[1] - 1)
    )
    later = list(song.chords[first:stop])
    return [replace(opening, start_tick=span[0]), *later] if opening else later


def with_chords_in(song: Song, span: tuple[int, int], chords: Iterable[Chord]) -> Song:
    """Replaces the chords of a stretch. What sounds after it stays the same."""
    later = chords_in(song, (span[1], FOREVER))
    if span[1] >= last_tick(song):
        later = []
    earlier = [chord for chord in song.chords if chord.start_tick < span[0]]
    inside = [chord for chord in chords if span[0] <= chord.start_tick < span[1]]
    return replace(song, chords=(*earlier, *inside, *later))


def unlocked(song: Song, span: tuple[int, int]) -> Song:
    chords = (
        replace(c, locked=False) if span[0] <= c.start_tick < span[1] else c for c in song.chords
    )
    return replace(song, chords=tuple(chords))


def loop_chords(song: Song, source: tuple[int, int], span: tuple[int, int]) -> Song:
    """Fills a stretch with the chords of another, over and over."""
    chords = chords_in(song, source)
    looped = (
        replace(chord, start_tick=chord.start_tick - source[0] + start)
        for start in range(*span, source[1] - source[0])
        for chord in chords
    )
    return with_chords_in(song, span, looped) if chords else song


def with_last_bar_of(song: Song, span: tuple[int, int], old: Song, was: tuple[int, int]) -> Song:
    """Closes a stretch with the chords that closed it when it had another length."""
    ours, theirs = bar_start(song.meters, span[1] - 1), bar_start(old.meters, was[1] - 1)
    closing = chords_in(old, (theirs, was[1]))
    moved = (replace(chord, start_tick=chord.start_tick + ours - theirs) for chord in closing)
    return with_chords_in(song, (ours, span[1]), moved)


def borrow_chords(song: Song, index: int) -> Song:
    """Gives an instrumental that opens without a chord the chorus's or, for a solo, the verse's.

    They take the place of a pickup's chord, but stop at one of the writer's.
    """
    section, span = song.sections[index], song.span(song.sections[index])
    if not span:
        return song
    ours = [chord for chord in song.chords if span[0] <= chord.start_tick < span[1]]
    if ours and bar_start(song.meters, ours[0].start_tick) == span[0]:
        return song
    stop = next((chord.start_tick for chord in ours if chord.locked), span[1])
    wanted = SectionKind.VERSE if section.kind is SectionKind.SOLO else SectionKind.CHORUS
    key = song.key_at(span[0])
    sung = [s for s in song.sections if s.has_notes and song.key_at(s.start_tick or 0) == key]
    source = min(sung, key=lambda each: each.kind is not wanted, default=None)
    if not source or not (lent := song.span(source)):
        return song
    song = loop_chords(song, lent, (span[0], stop))
    if section.kind is SectionKind.OUTRO and key and song.chords and stop == span[1]:
        home = Chord(bar_start(song.meters, span[1] - 1), key.tonic_name + "m" * key.minor)
        song = with_chords_in(song, (home.start_tick, span[1]), [home])
    return song
