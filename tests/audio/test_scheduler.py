import random
from dataclasses import replace

import pytest

from songstudio.audio import Mix
from songstudio.audio.scheduler import Scheduler
from songstudio.audio.score import Score
from songstudio.song import Tempo
from tests.audio.songs import BAR, BEAT, tune


def score(pitches, chords="", **options):
    return Score.of(tune(pitches, chords, **options), Mix())


def onsets(scheduler, duration_s, block_s=0.01):
    return [
        (round(block * block_s + event.offset_s, 3), event.pitch)
        for block in range(round(duration_s / block_s))
        for event in scheduler.advance(block_s)
        if event.velocity
    ]


def changes(scheduler, duration_s=0.01):
    return [(event.pitch, event.velocity > 0) for event in scheduler.advance(duration_s)]


@pytest.mark.parametrize("block_s", [0.001, 0.03, 0.5, 3])
def test_notes_keep_time_through_a_tempo_change(block_s):
    song = replace(tune([60, 62, 64, 65]), tempos=(Tempo(120), Tempo(60, 2 * BEAT)))
    scheduler = Scheduler(Score.of(song, Mix()))
    assert onsets(scheduler, 6, block_s) == [(0, 60), (0.5, 62), (1, 64), (2, 65)]
    assert scheduler.finished


def test_it_starts_inside_a_note_and_stops_where_asked():
    scheduler = Scheduler(score([60, 62, 64, 65]), from_tick=240, until_tick=2 * BEAT)
    assert changes(scheduler, 5) == [(60, True), (60, False), (62, True), (62, False)]
    assert (scheduler.finished, scheduler.tick) == (True, 2 * BEAT)


def test_a_loop_is_played_into_and_does_not_drift():
    scheduler = Scheduler(score([60, 62, 64, 65]), loop=(BEAT, 3 * BEAT))
    expected = [(0, 60)] + [(beat / 2, 62 if beat % 2 else 64) for beat in range(1, 200)]
    assert onsets(scheduler, 99.9, 0.037) == expected


def test_a_loop_set_behind_the_playhead_is_jumped_to():
    scheduler = Scheduler(score([60, 62, 64]), from_tick=2 * BEAT)
    scheduler.advance(0.1)
    scheduler.loop = (0, BEAT)
    assert changes(scheduler) == [(64, False), (60, True)]


def test_an_edit_touches_only_the_notes_that_it_changed():
    scheduler = Scheduler(score([64, 62, 60, 60, 60], "C C"))
    scheduler.advance(0.2)
    scheduler.score = score([64, 67, 60, 60, 60], "C C")
    assert changes(scheduler) == []
    scheduler.score = score([65, 67, 60, 60, 60], "C C")
    assert changes(scheduler) == [(64, False), (65, True)]


def test_a_new_tempo_keeps_the_place():
    scheduler = Scheduler(score([60, 62]))
    scheduler.advance(0.25)
    scheduler.score = score([60, 62], bpm=60)
    assert onsets(scheduler, 1) == [(0.5, 62)]


def test_the_metronome_marks_felt_beats_and_fills_a_loop_past_the_end():
    clicks = Score.of(tune([], meter="6/8"), Mix(metronome=True), click_until_tick=6 * BEAT)
    heard = onsets(Scheduler(clicks, loop=(0, 6 * BEAT)), 2.9)
    assert heard == [(0, 76), (0.75, 77), (1.5, 76), (2.25, 77)]


@pytest.mark.parametrize("seed", range(10))
def test_no_run_of_edits_and_loops_leaves_a_note_stuck(seed):
    dice = random.Random(seed)
    scheduler = Scheduler(score([60] * 16, "C F G C"))
    sounding = set()

    def listen(duration_s):
        for _, velocity, *key in scheduler.advance(duration_s):
            assert (tuple(key) in sounding) == (velocity == 0)
            sounding.symmetric_difference_update({tuple(key)})

    for _ in range(40):
        pitches = dice.choices([60, 62], k=dice.randint(0, 16))
        song = tune(pitches, dice.choice(["", "C F G C", "Am"]), length=dice.randint(1, 900))
        scheduler.score = Score.of(song, Mix(drums=True, metronome=True))
        start = dice.randrange(BAR)
        scheduler.loop = (start, start + dice.randint(1, BAR))
        listen(dice.random())
    scheduler.loop = None
    listen(60)
    assert scheduler.finished and not sounding
