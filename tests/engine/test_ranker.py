"""What a musician would wince at costs a candidate, and its mended twin costs less."""

import numpy as np
import pytest

from songstudio.engine.melody import ranker, scansion
from songstudio.engine.melody.habits import Habits
from songstudio.engine.melody.rewards import chord_tables
from songstudio.engine.melody.task import Candidates, LineTask
from songstudio.model.character import Character
from songstudio.model.chords import ChordStep
from songstudio.model.grid import Grid
from songstudio.model.lyric import Lyric
from songstudio.model.melody import Brief
from songstudio.model.phrase import PITCHES, Echo, Phrase
from songstudio.song import Meter, parse_chord, pitch_class
from songstudio.text import parse_lyrics

GRID = Grid.around((Meter(),), 1920)
LYRIC = Lyric.of(parse_lyrics("Carry the water to town").lines[0])
EIGHTHS = (2, 1, 1, 2, 1, 1, 4)
TUNE = (64, 65, 67, 67, 64, 62, 60)


def phrase_of(pitches=TUNE, eighths=EIGHTHS, rests=0):
    """`rests` are taken from each note's end."""
    gaps = 6 * np.array(eighths)
    onset = GRID.bar_steps + np.cumsum(gaps) - gaps
    return Phrase(GRID, onset, gaps - 6 * np.array(rests), np.array(pitches), np.arange(7))


def faults(pitches=TUNE, eighths=EIGHTHS, rests=0, bars=2, habits=None):
    """Of a line that closes a section over a C chord."""
    brief = Brief(
        GRID,
        LYRIC,
        {"echo": Echo.NEW, "goal": 0},
        chords=[ChordStep.of(0, parse_chord("C"), 0)],
        next_start=(1 + bars) * GRID.bar_steps,
    )
    task = LineTask(brief, 0, 200, PITCHES, 12, 0.05, habits=habits)
    return ranker.faults(task, Candidates.of(phrase_of(pitches, eighths, rests)))[0]


@pytest.mark.parametrize(
    "wince",
    [
        pytest.param({"pitches": (64, 65, 67, 79, 67, 62, 60)}, id="a lone octave"),
        pytest.param({"pitches": (64, 65, 67, 67, 64, 64, 72)}, id="a tacked-on high tonic"),
        pytest.param({"pitches": (60, 62, 60, 62, 60, 62, 60)}, id="circling"),
        pytest.param({"pitches": (62, 62, 65, 62, 65, 62, 62)}, id="against the chord"),
        pytest.param({"eighths": (1, 1, 4, 1, 1, 1, 3)}, id="a long 'the'"),
        pytest.param(
            {"eighths": (1, 1, 2, 2, 1, 1, 4), "rests": (0, 0, 1, 0, 0, 0, 0)}, id="a gap"
        ),
        pytest.param({"eighths": (2, 1, 1, 1, 7, 1, 3)}, id="a stall inside the line"),
        pytest.param({"bars": 4}, id="idle bars"),
    ],
)
def test_a_wince_costs_a_line(wince):
    assert faults(**wince) > faults() + 0.3


def test_a_song_that_has_strayed_from_its_character_is_steered_back():
    stepping, staying = TUNE, (64, 64, 67, 67, 62, 62, 60)
    character = Character(repeated_pitches=0.3)
    for sung, next_line, again in [(TUNE, staying, stepping), ((60,) * 7, stepping, staying)]:
        habits = Habits.of(character, [phrase_of(sung)] * 8)
        gains = [faults(x, habits=habits) - faults(x) for x in (next_line, again)]
        assert gains[0] < gains[1]


@pytest.mark.parametrize("meter", [Meter(), Meter(3, 4), Meter(6, 8)])
def test_a_stress_fits_the_downbeat_and_a_weak_syllable_the_eighth_before(meter):
    grid, kinds = Grid.around((meter,), 0), scansion.kinds(LYRIC)
    odds = scansion.prospects(grid.meter_kind, kinds, 1.0)
    leaning = odds[:, 0] - odds[:, -6]
    assert leaning[2] < 0 < leaning[3]  # "the wa-ter"
    onsets = np.array([6, 12, 18, 24, 30, 36, 42]) + [[grid.bar_steps - x] for x in (24, 18)]
    stress_on_downbeat, the_on_downbeat = scansion.fit()[
        scansion.cells(grid.meter_kind, kinds, onsets)
    ].sum(1)
    assert stress_on_downbeat > the_on_downbeat


def test_notes_without_words_fit_anywhere():
    kinds = scansion.kinds(Lyric.unknown(5))
    assert scansion.prospects(GRID.meter_kind, kinds, 1.0) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("symbol", "clashing"),
    [
        ("C", ""),
        ("E7", "G"),
        ("A", "C"),
        ("B", "D F"),
        ("G#dim", "G"),
        ("Fm", "A"),
        ("Ab", "E A"),
        ("Bb", "B"),
        ("C7", "B"),
        ("Csus4", "E"),
    ],
)
def test_a_chord_clashes_with_the_notes_that_it_alters(symbol, clashing):
    bits = sum(1 << tone for tone in parse_chord(symbol).pitch_classes)
    assert set(np.flatnonzero(chord_tables()[1][bits])) == set(map(pitch_class, clashing.split()))
