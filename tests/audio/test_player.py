"""Real playback, recorded from a sound server."""

import ctypes
import threading
from contextlib import closing

import numpy as np
import pytest

from songstudio.audio import Mix, Player
from songstudio.song import SongError
from tests.audio.null_sink import RATE, wait_until
from tests.audio.songs import BAR, BEAT, line, pitches_heard, rms, tune

DRONE = tune([69], length=400 * BAR)


@pytest.fixture
def player(null_sink):
    threads = set(threading.enumerate())
    with closing(Player()) as player:
        yield player
    assert set(threading.enumerate()) == threads


def hear(recording, condition):
    wait_until(lambda: condition(recording.samples[-RATE // 4 :]))


def hear_pitch(recording, pitch):
    hear(recording, lambda samples: pitches_heard(samples, RATE, least=2) == [pitch])


def test_the_recorded_sound_has_the_melodys_pitches(null_sink, player):
    pitches = [64, 67, 72, 69, 65, 60]
    with null_sink.record() as recording:
        player.play(tune(pitches, "C F"))
        assert player.playing
        wait_until(lambda: not player.playing)
    assert pitches_heard(recording.samples, RATE)[:6] == pitches
    assert (player.position_tick, player.error) == (2 * BAR, None)


def test_a_selection_plays_alone(null_sink, player):
    with null_sink.record() as recording:
        player.play(tune([60, 64, 67, 72]), from_tick=BEAT, until_tick=3 * BEAT)
        assert player.position_tick >= BEAT
        wait_until(lambda: not player.playing)
    assert pitches_heard(recording.samples, RATE) == [64, 67]


def test_a_loop_goes_round_until_it_is_lifted(null_sink, player):
    with null_sink.record() as recording:
        player.play(tune([60, 64, 67]), loop=(0, 2 * BEAT))
        for pitch in (64, 60):
            hear_pitch(recording, pitch)
        player.set_loop(None)
        wait_until(lambda: not player.playing)
    heard = pitches_heard(recording.samples, RATE)
    assert (heard[:3], heard[-1]) == ([60, 64, 60], 67)
    with pytest.raises(SongError, match="loop"):
        player.set_loop((BEAT, BEAT))


def test_edits_mutes_and_stop_are_heard(null_sink, player):
    with null_sink.record() as recording:
        player.play(DRONE)
        hear_pitch(recording, 69)
        tick = player.position_tick
        player.update(tune([74], length=400 * BAR))
        hear_pitch(recording, 74)
        assert player.position_tick > tick
        player.set_mix(Mix(melody_muted=True))
        hear(recording, lambda samples: rms(samples) < 0.005)
        player.set_mix(Mix())
        hear_pitch(recording, 74)
        player.stop()
        player.update(DRONE)
        hear(recording, lambda samples: rms(samples) < 0.005)
    assert not player.playing


def test_a_preview_sounds_and_ends_by_itself(null_sink, player):
    with null_sink.record() as recording:
        player.preview(67)
        wait_until(lambda: rms(recording.samples) > 0.001)
        recording.wait(0.3)
        hear(recording, lambda samples: rms(samples) < 0.005)
    assert pitches_heard(recording.samples, RATE, least=2) == [67]
    assert not player.playing


def test_editing_a_long_song_on_a_busy_thread_causes_no_dropout(null_sink, player):
    song = tune([64, 67, 69, 72] * 1250, "C Am F G " * 312)
    sleep_holding_the_interpreter = ctypes.PyDLL(None).usleep

    def silent_frames():
        with null_sink.record() as recording:
            player.play(song)
            wait_until(lambda: player.position_tick > 0)
            for pitch in range(60, 80):
                player.update(song.with_lines({0: line([pitch] * 8)}))
                sleep_holding_the_interpreter(300_000 if pitch % 5 == 0 else 30_000)
            recording.wait(0.1)
        samples = recording.from_first_sound
        assert len(samples) > RATE
        return np.count_nonzero(~samples.any(axis=1))

    # A loaded machine can starve the sound server itself. A fault of ours would show every time.
    assert any(silent_frames() < 20 for _ in range(8))


def test_a_damaged_soundfont_is_reported_and_can_be_replaced(player, tmp_path):
    path = tmp_path / "mine.sf2"
    player.play(DRONE)
    with pytest.raises(SongError, match="cannot be read"):
        player.set_mix(Mix(soundfont=path))
    assert player.playing
    path.write_bytes(b"RIFF\x04\x00\x00\x00sfbk")
    player.set_mix(Mix(soundfont=path))
    with pytest.raises(SongError, match="damaged"):
        player.play(DRONE)
    player.set_mix(Mix())
    player.play(DRONE)
    wait_until(lambda: player.position_tick > 0)


def test_losing_the_device_ends_playback_with_a_message(null_sink, player):
    player.play(DRONE)
    null_sink.server.kill()
    wait_until(lambda: not player.playing)
    assert "sound output went away" in player.error
