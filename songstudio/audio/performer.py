"""Follows the player's cues and makes the samples. It knows nothing of devices or processes."""

from collections import deque
from collections.abc import Iterator
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from songstudio.audio.limiter import Limiter
from songstudio.audio.messages import Cue, Heard
from songstudio.audio.mix import PREVIEW_CHANNEL
from songstudio.audio.scheduler import Event, Scheduler
from songstudio.audio.score import MELODY_VELOCITY, Score
from songstudio.audio.synth import RATE, Synth
from songstudio.song import Song

_PREVIEW_FRAMES = RATE * 3 // 10
_SONG_CHANNELS = [channel for channel in range(16) if channel != PREVIEW_CHANNEL]
_MARK_FRAMES = RATE // 100  # how finely the playhead is recorded


class Performer:
    """`pull` is called on the device's thread, and the rest on any other.

    Slow work is done before taking the lock, so that the device never waits for it.
    """

    def __init__(self, cue: Cue) -> None:
        self.pulls = 0
        self._lock = Lock()
        self._synth = Synth(cue.mix.soundfont)
        self._limiter = Limiter()
        self._cue = Cue(cue.mix)
        self._scheduler: Scheduler | None = None
        self._preview_frames = 0
        self._marks: deque[tuple[float, Heard]] = deque(maxlen=200)  # each with when it is heard

    def close(self) -> None:
        self._synth.close()

    def follow(self, cue: Cue) -> None:
        old, old_synth = self._cue, self._synth
        synth = old_synth if cue.mix.soundfont == old.mix.soundfont else Synth(cue.mix.soundfont)
        stop_tick = cue.loop[1] if cue.loop else cue.until_tick or 0
        score = Score.of(cue.song or Song(), cue.mix, stop_tick if cue.song else 0)
        with self._lock:
            self._cue, self._synth = cue, synth
            synth.set_mix(cue.mix, score.programs)
            if cue.song is None or cue.run != old.run:
                synth.release(_SONG_CHANNELS)
                self._scheduler = Scheduler(score, cue.from_tick) if cue.song else None
            if self._scheduler:
                self._scheduler.score = score
                self._scheduler.loop, self._scheduler.until_tick = cue.loop, cue.until_tick
            if cue.preview != old.preview:
                synth.release([PREVIEW_CHANNEL])
                synth.play([Event(0, MELODY_VELOCITY, PREVIEW_CHANNEL, cue.preview[1])], 0)
                self._preview_frames = _PREVIEW_FRAMES
        if synth is not old_synth:
            old_synth.close()

    def pull(self, frames: int, heard_at_s: float) -> NDArray[np.int16]:
        """The next samples, the first of which will be heard at `heard_at_s`."""
        with self._lock:
            self.pulls += 1
            samples = self._synth.play(self._advance(frames, heard_at_s), frames)
            if 0 < self._preview_frames <= frames:
                self._synth.release([PREVIEW_CHANNEL])
            self._preview_frames = max(0, self._preview_frames - frames)
        return self._limiter(samples)

    def heard(self, now_s: float) -> Heard | None:
        """Where the song has got to in the listener's ear, if that is new."""
        heard = None
        with self._lock:
            while self._marks and self._marks[0][0] <= now_s:
                _, heard = self._marks.popleft()
        return heard

    def _advance(self, frames: int, heard_at_s: float) -> Iterator[Event]:
        if not (scheduler := self._scheduler):
            return
        for start in range(0, frames, _MARK_FRAMES):
            heard = Heard(self._cue.run, int(scheduler.tick), scheduler.finished)
            self._marks.append((heard_at_s + start / RATE, heard))
            if scheduler.finished:
                self._scheduler = None
                return
            for event in scheduler.advance(min(_MARK_FRAMES, frames - start) / RATE):
                yield event._replace(offset_s=event.offset_s + start / RATE)
