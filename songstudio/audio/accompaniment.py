"""The backing: a song's chords, voiced and played to a groove. Nothing here is random."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from songstudio.audio.form import ending, section_starts
from songstudio.audio.grooves import DRUMS, HOLD, REST, Step, bar_steps
from songstudio.audio.mix import BASS_CHANNEL, CHORD_CHANNEL, DEFAULT_MIX, BackingInstrument, Mix
from songstudio.audio.voicing import Voicing, bass_fifth, bass_root, voice
from songstudio.song import DRUM_CHANNEL, Harmony, Part, PartNote, Song, Style, bars

# General MIDI programs. A hymn's bass is the pianist's left hand, or the guitarist's thumb.
PROGRAMS = {
    (BackingInstrument.KEYS, Style.POP): (0, 33),
    (BackingInstrument.KEYS, Style.STANDARD): (0, 32),
    (BackingInstrument.KEYS, Style.HYMN): (0, 0),
    (BackingInstrument.GUITAR, Style.POP): (25, 33),
    (BackingInstrument.GUITAR, Style.STANDARD): (26, 32),
    (BackingInstrument.GUITAR, Style.HYMN): (24, 32),
}
_STRONG, _SOFT, _CHORUS_LIFT = 76, 64, 7  # velocities
_STRUM_TICKS = 10  # from one string to the next
_CROWDED_TICKS = 120  # a stroke this near to a chord change would sound like a stumble


class _Span(NamedTuple):
    """One chord, or the part of one that is held at the end, with the steps played on it."""

    start_tick: int
    end_tick: int
    harmony: Harmony
    steps: list[tuple[Step, int]]  # each with its extra velocity


def backing(song: Song, mix: Mix = DEFAULT_MIX) -> tuple[Part, ...]:
    """Keys or guitar, bass and, if the mix asks, drums. Levels and mutes are left to the mixer."""
    guitar = mix.backing_instrument == BackingInstrument.GUITAR
    chords: list[PartNote] = []
    bass: list[PartNote] = []
    drums: list[PartNote] = []
    voicing: Voicing = ()
    root = None
    for span in _spans(song):
        voicing = voice(span.harmony, voicing, _tune(song, span))
        root = bass_root(span.harmony, root)
        chords += _chord_notes(span, voicing, _STRUM_TICKS if guitar else 0)
        bass += _bass_notes(span, root)
        drums += _drum_notes(span) if mix.drums else ()
    chord_program, bass_program = PROGRAMS[mix.backing_instrument, song.style]
    parts = (
        Part("Guitar" if guitar else "Keys", chord_program, CHORD_CHANNEL, tuple(sorted(chords))),
        Part("Bass", bass_program, BASS_CHANNEL, tuple(bass)),
        Part("Drums", 0, DRUM_CHANNEL, tuple(drums)),
    )
    return tuple(part for part in parts if part.notes)


def _spans(song: Song) -> Iterator[_Span]:
    if not song.chords:
        return
    hold_tick, end_tick = ending(song)
    steps = list(_steps(song, hold_tick))
    ticks = [step.tick for step, _ in steps]
    stops = [chord.start_tick for chord in song.chords[1:]] + [hold_tick]
    for chord, stop in zip(song.chords, stops, strict=True):
        start = chord.start_tick
        if chord.harmony and start < stop:
            inside = steps[bisect_left(ticks, start) : bisect_left(ticks, stop)]
            if not inside or inside[0][0].tick > start:  # the change falls between steps
                inside.insert(0, (Step(start, HOLD, HOLD, REST, REST), 0))
            yield _Span(start, stop, chord.harmony, inside)
    if harmony := song.chords[-1].harmony:
        yield _Span(hold_tick, end_tick, harmony, [(Step(hold_tick, "X", "R", "K", "c"), 0)])


def _steps(song: Song, end_tick: int) -> Iterator[tuple[Step, int]]:
    sections = section_starts(song)
    starts = list(bars(song.meters, end_tick))
    for i, (start, meter) in enumerate(starts, 1):
        stop = starts[i][0] if i < len(starts) else end_tick  # a meter change may cut a bar short
        # A section that enters in the second half of a bar is a pickup to the next.
        entered = bisect_left(sections, (start + meter.bar_ticks // 2, False))
        chorus = entered > 0 and sections[entered - 1][1]
        for step in bar_steps(song.style, meter, chorus):
            if start + step.tick < stop:
                yield Step(start + step.tick, *step[1:]), _CHORUS_LIFT * chorus


def _tune(song: Song, span: _Span) -> frozenset[int]:
    first = bisect_right(song.notes, span.start_tick, key=attrgetter("end_tick"))
    stop = bisect_left(song.notes, span.end_tick, key=attrgetter("start_tick"))
    return frozenset(note.pitch for note in song.notes[first:stop])


def _strokes(span: _Span, row: str, opening: str) -> list[tuple[int, str, int]]:
    """The (tick, sign, extra velocity) of a groove's row, with `opening` on the chord change."""
    strokes = [
        (step.tick, getattr(step, row), lift)
        for step, lift in span.steps[1:]
        if getattr(step, row) != HOLD
        and span.start_tick + _CROWDED_TICKS <= step.tick <= span.end_tick - _CROWDED_TICKS
    ]
    first, lift = span.steps[0]
    # A waltz leaves the downbeat to the bass, so long as the chord is heard after it.
    waits = getattr(first, row) == REST and any(sign != REST for _, sign, _ in strokes)
    return strokes if waits else [(span.start_tick, opening, lift), *strokes]


def _chord_notes(span: _Span, voicing: Voicing, strum_ticks: int) -> Iterator[PartNote]:
    """Each note rings until it is struck again, stopped, or the chord changes."""
    ends = dict.fromkeys(voicing, span.end_tick)
    for tick, sign, lift in reversed(_strokes(span, "chords", "X")):
        if sign == REST:
            ends = dict.fromkeys(voicing, tick)
            continue
        pitches = (voicing[int(sign) % len(voicing) - 1],) if sign.isdigit() else voicing
        velocity = (_STRONG if sign == "X" else _SOFT) + lift
        for i, pitch in enumerate(pitches):
            start = min(tick + i * strum_ticks, ends[pitch] - 1)
            yield PartNote(start, ends[pitch] - start, pitch, velocity)
            ends[pitch] = tick


def _bass_notes(span: _Span, root: int) -> Iterator[PartNote]:
    strokes = _strokes(span, "bass", "R")
    ends = [tick for tick, _, _ in strokes[1:]] + [span.end_tick]
    for (tick, sign, lift), end in zip(strokes, ends, strict=True):
        if sign != REST:
            pitch = bass_fifth(span.harmony, root) if sign == "5" else root
            yield PartNote(tick, end - tick, pitch, (_SOFT if sign == "r" else _STRONG) + lift)


def _drum_notes(span: _Span) -> Iterator[PartNote]:
    for step, lift in span.steps:
        for sign in (step.drums, step.cymbals):
            if sign != REST:
                pitch, velocity = DRUMS[sign]
                yield PartNote(
                    step.tick, min(60, span.end_tick - step.tick), pitch, velocity + lift
                )
