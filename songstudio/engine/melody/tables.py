"""All that decoding needs to know of a line, as lookup tables that are made before its first note.

With these on the device, a step is only lookups and arithmetic. P places, O onsets, T notes,
K candidates.
"""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from songstudio.engine.melody import rewards
from songstudio.engine.melody.places import Places
from songstudio.engine.melody.task import LineTask
from songstudio.engine.noise import gumbel
from songstudio.engine.weights import WEIGHTS
from songstudio.model.fields import UNKNOWN
from songstudio.model.melody import GAPS, PLACED, STEP, SYLLABLE_COLUMNS, Last
from songstudio.model.phrase import PITCHES, Advance

Array = TypeVar("Array")
CHOICES = (len(GAPS), len(PITCHES), len(Advance))
LAST_NOTE = STEP.columns("gap", "pitch", "interval")
_CHORD_OVER_SYLLABLE = [
    name for name in PLACED.values if name in ("chord", "chord_root") or name.startswith("tones")
]
_LOWEST_NOISE = -1.5


class Tables(NamedTuple, Generic[Array]):
    """A line's inputs to the network are the sum of a row by place and a row by onset."""

    step_by_place: Array  # [P, STEP]
    step_by_onset: Array  # [O, STEP], with the parent's pitch in place of the offset from it
    placed_by_place: Array  # [P, PLACED]
    placed_by_onset: Array  # [O, PLACED]
    # [P, 6]: the given onset or 0, its rule of stress, whether it is the last syllable's, whether
    # it is held, and the last onset and the last note at which a melisma may still begin.
    place_facts: Array
    following: Array  # [P, Advance]
    opening: Array  # [3]: the ids of LAST_NOTE before the first note
    surplus_ids: Array  # [2]: the lowest and the highest
    onset_rewards: Array  # [P, O]
    gap_rewards: Array  # [gap]
    pitch_by_place: Array  # [P, pitch]
    pitch_by_onset: Array  # [O, 2, pitch]
    advance_rewards: Array  # [P, Advance]
    scales: (
        Array  # [3]: 1 / temperature for a gap and for a pitch, and the reward for a wrong stress
    )
    length_shares: Array  # [T, K]: the quantile of the network's odds at which a length is taken
    noise: Array  # [T, K, sum(CHOICES)]


def tables_of(
    task: LineTask, places: Places, temperature: float, count: int, rng: np.random.Generator
) -> Tables[np.ndarray]:
    """For `count` candidates."""
    given, spacing = task.given, rewards.spacing(task, places)
    onsets = np.arange(max([task.latest, *given.onset]) + 1)
    latest = task.latest - spacing * places.notes_left
    facts = np.column_stack(
        [
            np.zeros(len(places), dtype=np.int64),
            rewards.stress_rules(task, places),
            places.syllable == len(task.brief.lyric) - 1,
            places.held,
            latest - spacing,
            places.most_notes - places.notes_left - 2,
        ]
    )
    facts[: len(given.onset), 0] = _given_onsets(task)
    facts[: len(given.advance), -2:] = -UNKNOWN
    # Bounding the noise rules out unlikely choices at no cost.
    noise = gumbel(rng, (places.most_notes, count, sum(CHOICES)))
    pitch_temperature = temperature * WEIGHTS.pitch_temperature
    return Tables(
        *_network_rows(task, places, onsets),
        place_facts=facts,
        following=places.following,
        opening=task.brief.step_rows(task.brief.start(1), onsets[:1], onsets[:1])[0, LAST_NOTE],
        surplus_ids=np.array([1, len(STEP.values["surplus"])]) * bool(task.brief.parent),
        onset_rewards=rewards.for_onsets(task, places, latest, np.arange(len(onsets) + GAPS[-1])),
        gap_rewards=rewards.for_gaps(task, spacing),
        pitch_by_place=rewards.for_pitches_by_place(task, places),
        pitch_by_onset=rewards.for_pitches_by_onset(task, onsets),
        advance_rewards=rewards.for_advances(task, places),
        scales=np.array([1 / temperature, 1 / pitch_temperature, -rewards.stress_cost(task)]),
        length_shares=rng.uniform(*WEIGHTS.length_shares, noise.shape[:2]),
        noise=noise.clip(_LOWEST_NOISE, _LOWEST_NOISE + WEIGHTS.unlikely),
    )


def _given_onsets(task: LineTask) -> list[int]:
    """A drawn note may outlast the longest gap, so the next is counted from the bar it ends in."""
    onsets, bar = list(task.given.onset), task.brief.grid.bar_steps
    if onsets and Advance.END not in task.given.advance:
        onsets[-1] += max(task.earliest - onsets[-1], 0) // bar * bar
    return onsets


def _network_rows(
    task: LineTask, places: Places, onsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The brief's own rows for every place and every onset, each keeping its own columns."""
    brief, count = task.brief, len(places)
    onset = np.append(np.zeros(count, dtype=np.int64), onsets)
    syllable = np.append(places.syllable, np.zeros_like(onsets))
    unknown = np.full(len(onset), UNKNOWN)
    last = Last(onset, unknown, unknown, unknown)
    steps = brief.step_rows(last, syllable, np.append(places.held, np.zeros_like(onsets)))
    placed = brief.placed_rows(last, onset, syllable)

    step_columns, placed_columns = np.zeros(steps.shape[1], bool), np.zeros(placed.shape[1], bool)
    step_columns[SYLLABLE_COLUMNS] = True
    if brief.syllable_chords:
        step_columns[STEP["chord"]] = placed_columns[PLACED.columns(*_CHORD_OVER_SYLLABLE)] = True
    by_place, by_onset = steps[:count] * step_columns, steps[count:] * ~step_columns
    if parent := brief.parent:
        left = np.append(parent.syllable[-1] + 1 - parent.syllable, 0)
        by_onset[:, STEP["surplus"]] = -left[parent.onset.searchsorted(onsets, side="right")]
        by_place[:, STEP["surplus"]] = len(brief.lyric) - places.syllable
        by_place[:, STEP["surplus"]] += 1 - STEP.values["surplus"].start
        pitch = np.clip(parent.pitch[parent.nearest(onsets)], PITCHES[0], PITCHES[-1])
        by_onset[:, STEP["parent_offset"]] = (pitch - PITCHES.start + 1) * (onsets > 0)
    return by_place, by_onset, placed[:count] * placed_columns, placed[count:] * ~placed_columns
