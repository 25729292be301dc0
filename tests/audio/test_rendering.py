from dataclasses import replace

import numpy as np
import pytest

from songstudio.audio import INSTRUMENTS, BackingInstrument, Mix, render
from songstudio.audio.limiter import Limiter
from songstudio.song import MAX_TICK, Section, Song, SongError
from tests.audio.songs import line, pitch_of, rms, tune

PITCHES = [64, 67, 72, 71, 69, 65, 62, 60]
SONG = tune(PITCHES, "C F")


@pytest.mark.parametrize("instrument", INSTRUMENTS)
def test_the_melody_is_heard_over_the_backing(instrument):
    samples, rate = render(SONG, Mix(instrument, drums=True))
    assert (samples.dtype, samples.shape[1]) == (np.int16, 2)
    beats = samples[: 4 * rate].reshape(8, -1, 2)
    assert [pitch_of(beat[rate // 10 :], rate) for beat in beats] == PITCHES
    assert 0.08 < rms(beats) < 0.25
    assert not samples[-1].any()


@pytest.mark.parametrize("instrument", BackingInstrument)
def test_the_fullest_backing_is_audible_and_under_the_melody(instrument):
    song = replace(SONG, sections=(Section("Chorus", SONG.lines),))
    mix = Mix(backing_instrument=instrument, drums=True)
    melody, _ = render(song, replace(mix, backing_muted=True))
    band, _ = render(song, replace(mix, melody_muted=True))
    assert 0.25 < rms(band) / rms(melody) < 0.7


def test_levels_mutes_and_the_metronome():
    song = tune(PITCHES)
    full, half = (rms(render(song, Mix(melody_level=level))[0]) for level in (1, 0.5))
    assert half / full == pytest.approx(0.5, abs=0.03)
    muted = Mix(melody_muted=True, backing_muted=True)
    assert rms(render(SONG, muted)[0]) < 1e-4
    assert np.abs(render(SONG, replace(muted, metronome=True))[0]).max() > 3000


def test_the_loudest_mix_does_not_clip():
    mix = Mix("Piano", drums=True, melody_level=1, backing_level=1, metronome=True)
    samples, _ = render(tune(PITCHES * 8, "C F G C", length=120, bpm=240), mix)
    assert 20_000 < np.abs(samples.astype(int)).max() < 30_000


def test_the_limiter_holds_any_peak_and_recovers():
    limiter = Limiter()
    wave = np.sin(np.arange(4410, dtype=np.float32) / 9).repeat(2).reshape(-1, 2)
    blocks = [limiter(wave * level) for level in [0.5, 3, 20] + [0.5] * 25]
    assert all(np.abs(np.diff(block[:, 0].astype(int))).max() < 3500 for block in blocks[3:])
    assert max(np.abs(block.astype(int)).max() for block in blocks) < 29_200
    assert np.array_equal(blocks[-1], blocks[0])


def test_empty_and_endless_songs_are_refused():
    with pytest.raises(SongError, match="no notes"):
        render(Song())
    with pytest.raises(SongError, match="limited to 60"):
        render(replace(SONG, sections=(Section("", (line([60], MAX_TICK - 480),)),)))


@pytest.mark.parametrize(
    "field", [{"melody_instrument": "Kazoo"}, {"backing_instrument": ""}, {"melody_level": 2}]
)
def test_a_wrong_mix_is_refused(field):
    with pytest.raises(SongError):
        Mix(**field)
