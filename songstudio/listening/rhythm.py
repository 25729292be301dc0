"""Tones in seconds to notes in bars, with a metronome or without one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from songstudio.listening.accents import STEP_TICKS, bar_steps
from songstudio.listening.following import Followed, Opening, follow, opening_scores
from songstudio.listening.pulse import METERS, Pulse
from songstudio.listening.tones import Tone
from songstudio.song import TICKS_PER_QUARTER, Clock, Meter, Note, Song, meter_at

_TEMPOS_BPM = np.geomspace(56, 180, 15)
_USUAL_BPM, _TEMPO_SPREAD = 100, 0.25
_QUARTER_STEPS = TICKS_PER_QUARTER // STEP_TICKS
# How late a take reaches us: a wired headset adds almost nothing, and a wireless one this much.
_LAGS_S = np.arange(-0.06, 0.3, 0.02)
_USUAL_LAG_S, _LAG_SPREAD_S = 0.02, 0.05
_CLOSEST_S = 0.06  # tones nearer than this are one note
_CONSONANT_S = 0.2  # a shorter silence is no rest


class Barred(NamedTuple):
    notes: list[Note]
    tempo_bpm: float
    meter: Meter


def find_bars(tones: Sequence[Tone], pulse: Pulse) -> Barred:
    """For a performance in its own time. The first note is in the first bar."""
    tones = _apart(tones)
    starts_s = np.array([tone.start_s for tone in tones])
    readings = []
    for meter, score in ({pulse.meter: 0.0} if pulse.meter else METERS).items():
        followed = follow(starts_s, meter, _free_opening(starts_s[0], meter, pulse.tempo_bpm))
        readings.append((followed.score + score, meter, followed))
    _, meter, followed = max(readings, key=lambda reading: reading[0])
    tempo_bpm = pulse.tempo_bpm or round(60 / _QUARTER_STEPS / float(np.median(followed.step_s)))
    return Barred(_notes(tones, followed), float(tempo_bpm), meter)


def follow_clicks(tones: Sequence[Tone], clicks: Song) -> list[Note]:
    """For a performance to the metronome of `clicks`, which reaches us late by an unknown lag."""
    clock, notes = Clock(clicks.tempos), list[Note]()
    tick_s = clock.seconds(1)
    for meter, group in groupby(tones, lambda t: meter_at(clicks.meters, int(clock.tick(t[0])))):
        # On a clock that keeps the first tempo, changes of tempo vanish.
        steady = _apart(
            [
                Tone(clock.tick(start_s) * tick_s, clock.tick(end_s) * tick_s, pitch).later(
                    -meter.start_tick * tick_s
                )
                for start_s, end_s, pitch in group
            ]
        )
        starts_s = np.array([tone.start_s for tone in steady])
        opening = _clicked_opening(starts_s[0], meter, tick_s * STEP_TICKS)
        for note in _notes(steady, follow(starts_s, meter, opening)):
            tick = note.start_tick + meter.start_tick
            while notes and notes[-1].end_tick > tick:  # across a change of meter
                if (last := notes.pop()).start_tick < tick:
                    notes.append(replace(last, length_ticks=tick - last.start_tick))
            notes.append(replace(note, start_tick=tick))
    return notes


def _free_opening(start_s: float, meter: Meter, tempo_bpm: float | None) -> Opening:
    tempos = np.array([tempo_bpm]) if tempo_bpm else _TEMPOS_BPM
    places = np.arange(bar_steps(meter))
    steps, bpm = (grid.ravel() for grid in np.meshgrid(places, tempos))
    scores = opening_scores(meter, steps) - 0.5 * (np.log(bpm / _USUAL_BPM) / _TEMPO_SPREAD) ** 2
    return Opening(
        steps,
        np.full(len(steps), start_s),
        60 / _QUARTER_STEPS / bpm,
        scores,
        due_doubt_s=0.03,
        tempo_doubt=0.04,
        due_wander_s=0.015,
        tempo_wander=0.012,
        free=True,
    )


def _clicked_opening(start_s: float, meter: Meter, step_s: float) -> Opening:
    steps = np.unique(np.rint((start_s - _LAGS_S) / step_s).astype(np.intp).clip(min=0))
    steps = np.arange(max(0, steps[0] - 2), steps[-1] + 3)
    lags = (start_s - steps * step_s - _USUAL_LAG_S) / _LAG_SPREAD_S
    scores = opening_scores(meter, steps) - np.where(lags < 0, 0.5 * lags**2, lags)
    return Opening(
        steps,
        np.full(len(steps), start_s),
        np.full(len(steps), step_s),
        scores,
        due_doubt_s=0.03,
        tempo_doubt=0,
        due_wander_s=0.012,
        tempo_wander=0,
        free=False,
    )


def _apart(tones: Sequence[Tone]) -> list[Tone]:
    kept: list[Tone] = []
    for tone in tones:
        if kept and tone.start_s - kept[-1].start_s < _CLOSEST_S:
            tone = tone._replace(start_s=kept.pop().start_s)
        kept.append(tone)
    return kept


def _notes(tones: Sequence[Tone], followed: Followed) -> list[Note]:
    """A note lasts until the next, unless there is a real rest between them."""
    notes = []
    for i, (tone, step, due_s, step_s) in enumerate(zip(tones, *followed[:3], strict=True)):
        # Notes are let go early far more often than late.
        end = step + (tone.end_s - due_s) / step_s
        unit = _QUARTER_STEPS // 2
        end = max(int(end / unit + 0.75), step // unit + 1) * unit
        if i + 1 < len(tones):
            legato = tones[i + 1].start_s - tone.end_s < _CONSONANT_S
            end = followed.steps[i + 1] if legato else min(end, followed.steps[i + 1])
        notes.append(Note(int(step) * STEP_TICKS, int(end - step) * STEP_TICKS, int(tone.pitch)))
    return notes
