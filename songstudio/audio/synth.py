"""FluidSynth, with the parts in balance whichever soundfont and instruments are chosen."""

import os
from collections.abc import Iterable
from ctypes import c_int, c_void_p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from songstudio.audio.accompaniment import PROGRAMS
from songstudio.audio.library import (
    bad_soundfont,
    find_soundfont,
    load_fluidsynth,
    native_errors_hidden,
)
from songstudio.audio.mix import (
    BASS_CHANNEL,
    CHORD_CHANNEL,
    CLICK_CHANNEL,
    INSTRUMENTS,
    MELODY_CHANNEL,
    PREVIEW_CHANNEL,
    Mix,
)
from songstudio.audio.scheduler import Event
from songstudio.audio.score import MELODY_VELOCITY
from songstudio.song import DRUM_CHANNEL

RATE = 44_100
TUNE_RMS = 0.21  # at level 1
Samples = NDArray[np.float32]  # (frames, 2), full scale at 1

_GAIN = 4.0  # enough for a quiet instrument; channel volumes then turn each one down
_VOLUME, _REVERB, _ALL_SOUND_OFF, _ALL_NOTES_OFF = 7, 91, 120, 123  # MIDI controllers
_DRUM_BANK = 128
_PROBE_FRAMES = RATE // 5
# For each channel: the pitches that its instrument is measured on, and their RMS at level 1.
_TUNE = (60, 67, 72), TUNE_RMS
_BALANCE = {
    MELODY_CHANNEL: _TUNE,
    PREVIEW_CHANNEL: _TUNE,
    CHORD_CHANNEL: ((52, 59), 0.135),
    BASS_CHANNEL: ((36, 41), 0.15),
    DRUM_CHANNEL: ((36, 38), 0.15),
    CLICK_CHANNEL: ((76, 77), 0.05),
}


class Synth:
    """Use it from one thread at a time, and close it."""

    def __init__(self, soundfont: Path | None) -> None:
        fluidsynth = load_fluidsynth()
        path = find_soundfont(soundfont)
        # pyfluidsynth wraps only the 16-bit output, which has been clipped already.
        types = [c_void_p, c_int] + [c_void_p, c_int, c_int] * 2
        arguments = [(f"argument{i}", kind, 1) for i, kind in enumerate(types)]
        self._write = fluidsynth.cfunc("fluid_synth_write_float", c_int, *arguments)
        settings = {"synth.chorus.active": 0, "synth.lock-memory": 0}
        self._fluid = fluidsynth.Synth(_GAIN, RATE, channels=16, **settings)
        with native_errors_hidden():
            self._font = fluidsynth.fluid_synth_sfload(self._fluid.synth, os.fsencode(path), 0)
        self._presets = {
            (bank, program)
            for bank in (0, _DRUM_BANK)
            for program in range(128)
            if self._font >= 0 and self._fluid.sfpreset_name(self._font, bank, program) is not None
        }
        if not any(bank == 0 for bank, _ in self._presets):
            self.close()
            raise bad_soundfont(path, "is damaged or holds no instruments")
        self._loudness = self._measure_instruments()

    def close(self) -> None:
        self._fluid.delete()

    def set_mix(self, mix: Mix, programs: dict[int, int]) -> None:
        melody = mix.melody_gain
        backing = 0 if mix.backing_muted else mix.backing_level
        levels = {MELODY_CHANNEL: melody, PREVIEW_CHANNEL: melody or 0.5, CLICK_CHANNEL: 1}
        for channel, program in programs.items():
            pitches, wanted = _BALANCE[channel]
            self._select(channel, program)
            gain = min(1, wanted / max(self._loudness[pitches, program], 1e-6))
            # A channel's amplitude goes as the square of its volume.
            volume = round(127 * (gain * levels.get(channel, backing)) ** 0.5)
            self._fluid.cc(channel, _VOLUME, volume)
            self._fluid.cc(channel, _REVERB, 0 if channel in (BASS_CHANNEL, CLICK_CHANNEL) else 40)

    def release(self, channels: Iterable[int]) -> None:
        for channel in channels:
            self._fluid.cc(channel, _ALL_NOTES_OFF, 0)

    def play(self, events: Iterable[Event], frames: int) -> Samples:
        """The next `frames` of sound. `events` are in time order."""
        samples = np.zeros((frames, 2), np.float32)
        done = 0
        for offset_s, velocity, channel, pitch in events:
            frame = min(frames, max(done, round(offset_s * RATE)))
            self._fill(samples[done:frame])
            done = frame
            self._fluid.noteon(channel, pitch, velocity)
        self._fill(samples[done:])
        return samples

    def _fill(self, samples: Samples) -> None:
        if len(samples):
            address = samples.ctypes.data
            self._write(self._fluid.synth, len(samples), address, 0, 2, address, 1, 2)

    def _select(self, channel: int, program: int) -> None:
        """A soundfont of one instrument plays every part on it, and leaves out the drums."""
        bank = _DRUM_BANK if channel in (DRUM_CHANNEL, CLICK_CHANNEL) else 0
        if (bank, program) not in self._presets:
            spare = [preset for preset in self._presets if preset[0] == bank]
            if not spare and channel == DRUM_CHANNEL:
                self._fluid.program_unset(channel)
                return
            bank, program = min(spare or self._presets)
        self._fluid.program_select(channel, self._font, bank, program)

    def _measure_instruments(self) -> dict[tuple[tuple[int, ...], int], float]:
        """The RMS of each instrument that may be asked for: it cannot be measured while playing."""
        uses = {(MELODY_CHANNEL, program) for program in INSTRUMENTS.values()}
        uses |= {(DRUM_CHANNEL, 0), (CLICK_CHANNEL, 0)}
        for chords, bass in PROGRAMS.values():
            uses |= {(CHORD_CHANNEL, chords), (BASS_CHANNEL, bass)}
        loudness = {}
        for channel, program in sorted(uses):
            pitches, _ = _BALANCE[channel]
            self._select(channel, program)
            self._fluid.cc(channel, _VOLUME, 127)
            # Different pitches add in power, so that one chord measures them all.
            chord = [Event(0, MELODY_VELOCITY, channel, pitch) for pitch in pitches]
            power = np.mean(self.play(chord, _PROBE_FRAMES) ** 2) / len(pitches)
            loudness[pitches, program] = float(np.sqrt(power))
            self._fluid.cc(channel, _ALL_SOUND_OFF, 0)
        self._fluid.system_reset()  # empties the reverb
        self.play((), 256)
        return loudness
