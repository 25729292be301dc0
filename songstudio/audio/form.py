"""What an accompanist reads from a song before playing: where its choruses and its ending are."""

from collections import Counter

from songstudio.song import Song, meter_at
from songstudio.text import SectionKind, section_kind


def section_starts(song: Song) -> list[tuple[int, bool]]:
    """The first tick of each section that has notes, and whether it is a chorus.

    Without a heading, a chorus is a section whose words come round again.
    """
    words = [" ".join(line.text for line in s.lines).strip().casefold() for s in song.sections]
    times = Counter(filter(None, words))
    starts = []
    for section, text in zip(song.sections, words, strict=True):
        if notes := next((line.notes for line in section.lines if line.notes), ()):
            named = section_kind(section.name) is SectionKind.CHORUS
            chorus = named if section.name else times[text] > 1
            starts.append((notes[0].start_tick, chorus))
    return starts


def ending(song: Song) -> tuple[int, int]:
    """The ticks between which the last chord is held. The song must have chords."""
    start = song.chords[-1].start_tick
    if song.notes:
        last = song.notes[-1]
        meter = meter_at(song.meters, last.start_tick)
        # A last note that comes just early and is tied over belongs to the next bar.
        landing = min(last.start_tick + meter.beat_ticks, last.end_tick - 1)
        start = max(start, landing - (landing - meter.start_tick) % meter.bar_ticks)
    return start, max(song.end_tick, start + meter_at(song.meters, start).bar_ticks)


def last_tick(song: Song) -> int:
    """Where the song stops sounding, backing included."""
    if song.chords and song.chords[-1].harmony:
        return ending(song)[1]
    return max(song.end_tick, song.chords[-1].start_tick if song.chords else 0)
