"""The voice's part in playback: which phrases it has ready, and where they fall."""

import math
from collections.abc import Callable
from typing import NamedTuple

from songstudio.audio.messages import Cue, Singing
from songstudio.audio.voice.phrases import Entry, entries
from songstudio.audio.voice.rehearsal import Rehearsal
from songstudio.audio.voice.track import Track
from songstudio.song import Clock


class Vocal(NamedTuple):
    """`ticks` are the starts of the notes in `track`, which the instrument must leave out.

    Playback that begins on a phrase is to start `lead_s` early, for its first consonants.
    That is None while the phrase has yet to be sung.
    """

    track: Track = Track()
    ticks: frozenset[int] = frozenset()
    lead_s: float | None = 0.0


class VoicePart:
    """`changed` is called, on another thread, when `vocal` and `news` have something new."""

    def __init__(self, changed: Callable[[], object]) -> None:
        self.playhead_s = 0.0  # the device's thread keeps it up to date
        self._changed = changed
        self._rehearsal: Rehearsal | None = None
        self._level = 0.0
        self._from_s, self._stop_s = 0.0, math.inf
        self._loop_s: float | None = None  # its start
        self._opening: Entry | None = None

    def follow(self, cue: Cue) -> None:
        mix = cue.mix
        if self._rehearsal and not (mix.sing and mix.voice == self._rehearsal.folder):
            self.close()
        if not (mix.sing and cue.song):
            return
        seconds = Clock(cue.song.tempos).seconds
        stop_tick = cue.loop[1] if cue.loop else cue.until_tick
        self._level = mix.melody_gain
        self._from_s = seconds(cue.from_tick)
        self._stop_s = math.inf if stop_tick is None else seconds(stop_tick)
        self._loop_s = seconds(cue.loop[0]) if cue.loop else None
        wanted = entries(cue.song)
        opens = (e for e in wanted if e.start_s - e.phrase.room_s <= self._from_s <= e.start_s)
        self._opening = next(opens, None)
        self._rehearsal = self._rehearsal or Rehearsal(mix.voice, self._distance_s, self._changed)
        self._rehearsal.want(wanted)

    def close(self) -> None:
        if self._rehearsal:
            self._rehearsal.close()
            self._rehearsal = None

    def news(self) -> Singing | None:
        if not (rehearsal := self._rehearsal):
            return None
        return Singing(rehearsal.folder, rehearsal.waiting, rehearsal.error)

    def vocal(self) -> Vocal:
        if not self._rehearsal:
            return Vocal()
        # A phrase past the end must not be heard to begin.
        ready = [each for each in self._rehearsal.ready() if each[0].start_s < self._stop_s]
        clips = [(entry.start_s, clip) for entry, clip in ready]
        if (loop_s := self._loop_s) is not None:  # the next time round begins before this one ends
            clips += [(at_s + self._stop_s - loop_s, c) for at_s, c in clips if at_s >= loop_s]
        ticks = frozenset(note.start_tick for entry, _ in ready for note in entry.notes)
        lead_s: float | None = 0.0
        if (opening := self._opening) and self._level:
            lead_s = self._from_s - opening.start_s + opening.phrase.room_s
            lead_s = lead_s if opening.notes[0].start_tick in ticks else None
        return Vocal(Track(clips, self._level), ticks, lead_s)

    def _distance_s(self, entry: Entry) -> float:
        """How soon the playhead will meet an entry. Those that it will not meet come after."""
        ahead_s, end_s = entry.start_s - self.playhead_s, entry.start_s + entry.phrase.duration_s
        if entry.start_s < self._stop_s:
            if end_s > self.playhead_s:
                return ahead_s
            if self._loop_s is not None and end_s > self._loop_s:
                return ahead_s + self._stop_s - self._loop_s
        return 1e6 + abs(ahead_s)
