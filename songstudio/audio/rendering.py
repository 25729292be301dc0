"""A whole song as samples. It needs FluidSynth, but no sound device."""

from contextlib import closing
from typing import TYPE_CHECKING

from songstudio.audio.form import last_tick
from songstudio.audio.mix import DEFAULT_MIX, Mix
from songstudio.audio.scheduler import Scheduler
from songstudio.audio.score import Score
from songstudio.audio.voice.phrases import entries
from songstudio.song import Clock, Song, SongError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_MINUTES = 60
_TAIL_S = 1.5  # for the last chord to die away
_FADE_FRAMES = 20_000
_BLOCK_FRAMES = 8192


def render(song: Song, mix: Mix = DEFAULT_MIX) -> "tuple[NDArray[np.int16], int]":
    """Stereo samples, shaped (frames, 2), and their rate. They sound as playback does."""
    # numpy would more than double the time that this package takes to import.
    import numpy as np

    from songstudio.audio.limiter import Limiter
    from songstudio.audio.synth import RATE, Synth
    from songstudio.audio.voice.remote import sing_all
    from songstudio.audio.voice.track import Track

    if not song.notes and not any(chord.harmony for chord in song.chords):
        raise SongError("The song has no notes or chords to sound. Write a melody first.")
    duration_s = Clock(song.tempos).seconds(last_tick(song))
    if duration_s > 60 * MAX_MINUTES:
        raise SongError(
            f"The song lasts {duration_s / 60:,.1f} minutes, and audio is limited to "
            f"{MAX_MINUTES}. Shorten it, raise the tempo, or save it as MIDI."
        )
    with closing(Synth(mix.soundfont)) as synth:
        sung = entries(song) if mix.sing else []
        track = Track(sing_all(sung, mix.voice), mix.melody_gain) if sung else None
        score = Score.of(song, mix).sung_at({n.start_tick for entry in sung for n in entry.notes})
        synth.set_mix(mix, score.programs)
        scheduler, limiter = Scheduler(score), Limiter()
        samples = np.empty((round((duration_s + _TAIL_S) * RATE), 2), np.int16)
        for start in range(0, len(samples), _BLOCK_FRAMES):
            block = samples[start : start + _BLOCK_FRAMES]
            sound = synth.play(scheduler.advance(len(block) / RATE), len(block))
            if track:
                sound += track.read(start, len(block))[:, None]
            block[:] = limiter(sound)
    samples[-_FADE_FRAMES:] = samples[-_FADE_FRAMES:] * np.linspace(1, 0, _FADE_FRAMES)[:, None]
    return samples, RATE
