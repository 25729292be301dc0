import numpy as np
import pytest

from training.paper.alignment import METHODS, a_note_each, naive_path, note_counts
from training.paper.noise import value, within_noise
from training.paper.scorer import REST, Tune, events, similarity, warping_cost


def test_events_have_rests_capped_lengths_and_the_home_octave():
    start, stop = np.array([0, 12, 24, 120]), np.array([11, 18, 96, 124])
    tune = Tune(start, stop, np.array([72, 74, 67, 76]), np.zeros(4, dtype=int))
    expected = [[60, 4], [62, 2], [REST, 2], [55, 16], [REST, 8], [64, 1]]
    assert events(tune).tolist() == expected


def test_the_three_scores_on_a_worked_example():
    written = np.array([[60, 2], [REST, 2], [64, 4]])  # by eighths, 60 60 64 64
    true = np.array([[60, 4], [62, 4]])  # 60 60 62 62
    assert similarity(written, true) == pytest.approx({"PD": 1 / 3, "DD": 1 / 3, "MD": 1})
    assert similarity(true, true) == {"PD": 1, "DD": 1, "MD": 0}


def test_warping_agrees_with_the_textbook_recurrence():
    rng = np.random.default_rng(0)
    for _ in range(30):
        a, b = (rng.normal(size=rng.integers(1, 9)) for _ in range(2))
        best = np.full((len(a) + 1, len(b) + 1), np.inf)
        best[0, 0] = 0
        for i, j in np.ndindex(len(a), len(b)):
            before = min(best[i, j], best[i, j + 1], best[i + 1, j])
            best[i + 1, j + 1] = abs(a[i] - b[j]) + before
        assert warping_cost(a, b) == pytest.approx(best[-1, -1])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("melody_decoded", [True, False])
def test_every_method_finds_a_melisma_in_perfect_attention(method, melody_decoded):
    weights = np.repeat(np.eye(3), [1, 3, 1], axis=1)
    weights /= weights.sum(0 if melody_decoded else 1, keepdims=True)
    assert note_counts(METHODS[method](weights, melody_decoded)) == [1, 3, 1]
    assert a_note_each(3, 5) == [1, 1, 3]


def test_one_wrong_turn_derails_the_greedy_method_but_not_algorithm_1():
    weights = np.eye(4)
    weights[:2] = [[0.55, 0.45, 0, 0], [0.3, 0.4, 0.3, 0]]
    assert note_counts(naive_path(weights)) != [1, 1, 1, 1]
    assert note_counts(METHODS["Algorithm 1"](weights, False)) == [1, 1, 1, 1]


def runs(*totals):
    return [np.column_stack([total, np.ones(len(total))]) for total in totals]


def test_a_difference_must_outweigh_both_the_songs_and_the_seeds():
    rng = np.random.default_rng(0)
    songs = rng.normal(0, 10, 100)  # pairing cancels how much the songs differ
    steady, unsteady = (runs(songs - by, songs, songs + by) for by in (0.01, 1))
    assert value(steady) == pytest.approx(songs.mean())
    assert not within_noise(runs(songs + 0.5), steady)
    assert within_noise(runs(songs + 0.5), unsteady)
    assert within_noise(runs(songs + 0.5 + np.tile([-5, 5], 50)), steady)
