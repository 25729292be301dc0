"""Sung phrases laid out in time, to be read a block at a time."""

from bisect import bisect_left
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from songstudio.audio.synth import RATE, TUNE_RMS
from songstudio.audio.voice.phrases import LEAD_S

Clip = NDArray[np.int16]  # mono at `RATE`, beginning `LEAD_S` before the phrase's first note
Mono = NDArray[np.float32]
CLIP_RMS = 0.1  # of a held vowel, as a share of full scale
# A voice rests between its vowels, so it takes a little more than an instrument to be as loud.
_GAIN = 1.1 * TUNE_RMS / CLIP_RMS / 2**15


class Track:
    def __init__(self, clips: Iterable[tuple[float, Clip]] = (), level: float = 1.0) -> None:
        """Each clip comes with the time of its first note."""
        placed = sorted(clips, key=lambda each: each[0])
        self._starts = [round((start_s - LEAD_S) * RATE) for start_s, _ in placed]
        self._clips = [clip for _, clip in placed]
        self._longest = max(map(len, self._clips), default=0)
        self._gain = np.float32(level * _GAIN)

    def read(self, first: int, frames: int) -> Mono:
        samples = np.zeros(frames, np.float32)
        reach = (
            bisect_left(self._starts, edge) for edge in (first - self._longest, first + frames)
        )
        for i in range(*reach):
            at = self._starts[i] - first
            part = self._clips[i][max(0, -at) : frames - at]
            samples[max(0, at) : max(0, at) + len(part)] += part
        return samples * self._gain


class Reader:
    """Reads on from block to block, and fades across any jump or change of track."""

    def __init__(self) -> None:
        self._track, self._next = Track(), 0

    def read(self, track: Track, time_s: float, frames: int) -> Mono:
        samples, first = self._track.read(self._next, frames), round(time_s * RATE)
        if abs(first - self._next) <= 1:  # only rounding
            first = self._next
        if track is not self._track or first != self._next:
            fade = np.linspace(0, 1, frames, dtype=np.float32)
            samples += fade * (track.read(first, frames) - samples)
        self._track, self._next = track, first + frames
        return samples
