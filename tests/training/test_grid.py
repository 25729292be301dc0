import numpy as np
import pytest

from training.data.grid import GridFinder, score_grid
from training.data.grid_pulse import candidate_grids
from training.data.grid_slips import repeats_on_bars, slip_path

RHYTHMS = ([0, 1, 1.5, 2, 3, 3.5, 4], [0, 0.5, 1, 2, 2.5, 3, 3.5, 4], [0, 1.5, 2, 2.5, 3, 4])


def song(seed):
    """Two-bar phrases that end on a long note at the second bar line."""
    rng = np.random.default_rng(seed)
    notes = [
        [8 * phrase + onset, 2 if onset == 4 else 0.5, int(rng.integers(60, 72))]
        for phrase in range(14)
        for onset in RHYTHMS[rng.integers(len(RHYTHMS))]
    ]
    return {"notes": notes, "meter": [4, 4], "tempo": int(rng.integers(90, 130))}


def in_seconds(notes, tempo):
    beat = 60 / tempo
    return {"id": "x", "notes": [[(o - notes[0][0]) * beat, d * beat, p] for o, d, p in notes]}


@pytest.fixture(scope="module")
def finder():
    return GridFinder.fit([song(seed) for seed in range(45)])


def test_a_song_that_starts_mid_bar_gets_its_bars_and_tempo_back(finder):
    notes = song(100)["notes"][2:]
    found = finder.recover(in_seconds(notes, 104))
    assert found["notes"] == notes
    assert (found["id"], found["meter"]) == ("x", [4, 4])
    assert found["tempo"] == pytest.approx(104, abs=0.2)


def test_lost_time_is_put_back(finder):
    notes = song(101)["notes"]
    slipped = [[onset - 0.5 * (onset >= 56), length, pitch] for onset, length, pitch in notes]
    reading, _ = finder.best_reading(in_seconds(slipped, 112))
    assert (reading.onsets / 12).tolist() == [note[0] for note in notes]


def test_free_time_and_fragments_are_refused(finder):
    onsets = np.cumsum(np.random.default_rng(0).uniform(0.15, 0.9, 150))
    assert finder.recover({"notes": [[onset, 0.1, 60] for onset in onsets]}) is None
    assert finder.recover(in_seconds(song(100)["notes"][:8], 100)) is None


def test_scores_notice_wrong_bar_lines(finder):
    true = song(102)
    moved = {**true, "notes": [[onset + 1, *rest] for onset, *rest in true["notes"]]}
    assert score_grid(finder, [true])["bar_right"] > 0.6
    figures = score_grid(finder, [moved])
    assert figures["bar_right"] < 0.2 < 0.6 < figures["beat_right"]


def test_notes_struck_together_are_kept_apart():
    seconds = np.sort(np.append(np.arange(40) * 0.25, [2.0, 2.001]))
    grids = [grid for phases in candidate_grids(seconds, seconds + 0.4) for grid in phases]
    assert grids
    for grid in grids:
        assert (grid.onsets < grid.ends).all()
        assert (grid.ends[:-1] <= grid.onsets[1:]).all()


def test_a_delay_wraps_forwards_and_ignores_a_stray_vote():
    onsets = np.cumsum(np.tile([24, 6, 6, 6], 20))
    votes = np.zeros((80, 8))
    votes[:40, 7] = votes[40:, 1] = 2
    votes[10, 3] = 20
    assert slip_path(votes, onsets).tolist() == [7] * 40 + [9] * 40


def test_repeats_off_the_bar_are_told_from_those_on_it():
    figure, pitches = np.arange(8) * 6, np.tile(np.arange(8) ** 2, 2)
    for lag, kind in ((96, 0), (144, 1), (90, 2)):
        shares = repeats_on_bars(np.append(figure, figure + lag), pitches)
        assert np.flatnonzero(shares).tolist() == [kind]
