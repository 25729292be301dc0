"""Everything that sounds in a song, as one list of notes in time order."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from songstudio.audio.accompaniment import backing
from songstudio.audio.form import last_tick
from songstudio.audio.mix import CLICK_CHANNEL, MELODY_CHANNEL, PREVIEW_CHANNEL, Mix
from songstudio.song import Clock, Song, bars

MELODY_VELOCITY = 96
_BREATH_TICKS = 20  # left after each note of the tune, so that repeated notes are told apart
_LAST_CONSONANT_TICKS = 240  # a sung word may end after its note
_DOWNBEAT_CLICK, _BEAT_CLICK = (76, 120), (77, 96)  # wood blocks: pitch and velocity


class Sound(NamedTuple):
    start_tick: int
    end_tick: int
    channel: int
    pitch: int
    velocity: int


@dataclass(frozen=True)
class Score:
    """Muted parts are in it, so that they can be brought back in the middle of a note."""

    sounds: list[Sound]
    programs: dict[int, int]  # by channel
    clock: Clock
    end_tick: int
    longest_ticks: int

    @classmethod
    def of(cls, song: Song, mix: Mix, click_until_tick: int = 0) -> "Score":
        """`click_until_tick` keeps the metronome going past the end of the song."""
        sounds = [
            Sound(
                note.start_tick,
                note.end_tick - min(_BREATH_TICKS, note.length_ticks // 8),
                MELODY_CHANNEL,
                note.pitch,
                MELODY_VELOCITY,
            )
            for note in song.notes
        ]
        programs = dict.fromkeys((MELODY_CHANNEL, PREVIEW_CHANNEL), mix.melody_program)
        for part in backing(song, mix):
            programs[part.channel] = part.program
            sounds += [
                Sound(start, start + length, part.channel, pitch, velocity)
                for start, length, pitch, velocity in part.notes
            ]
        end_tick = last_tick(song)
        if mix.metronome:
            programs[CLICK_CHANNEL] = 0
            sounds += _clicks(song, max(end_tick, click_until_tick))
        longest_ticks = max((sound.end_tick - sound.start_tick for sound in sounds), default=0)
        return cls(sorted(sounds), programs, Clock(song.tempos), end_tick, longest_ticks)

    def sung_at(self, ticks: Collection[int]) -> "Score":
        """Without the notes of the melody that start at those ticks, which the voice takes."""
        if not ticks:
            return self
        kept = [s for s in self.sounds if s.channel != MELODY_CHANNEL or s.start_tick not in ticks]
        return replace(self, sounds=kept, end_tick=self.end_tick + _LAST_CONSONANT_TICKS)


def _clicks(song: Song, end_tick: int) -> Iterator[Sound]:
    starts = list(bars(song.meters, end_tick))
    for i, (start, meter) in enumerate(starts, 1):
        stop = starts[i][0] if i < len(starts) else end_tick
        for tick in range(start, stop, meter.beat_ticks):
            click = _DOWNBEAT_CLICK if tick == start else _BEAT_CLICK
            yield Sound(tick, tick + 60, CLICK_CHANNEL, *click)
