"""What a note's surroundings say about its place in the bar."""

from itertools import pairwise

import numpy as np

from songstudio.song import Stress
from songstudio.text import word_from_syllables
from training.data.grid_pulse import STEPS_PER_BAR, STEPS_PER_QUARTER, Grid
from training.data.grid_truth import Record

_GAP_EDGES = np.array([3, 4, 5, 7, 9, 10, 13, 16, 19, 25, 37, 61])
_GAP_CLASSES = np.eye(len(_GAP_EDGES) + 1, dtype=np.float32)
_BREATH_STEPS = 18
_STRENGTH = {Stress.PRIMARY: 1.0, Stress.SECONDARY: 0.3, Stress.NONE: -1.0}


def sung_stress(record: Record) -> np.ndarray:
    """For each note: +1 on a strong syllable, -1 on a weak one, 0 where we cannot tell."""
    stress = np.zeros(len(record["notes"]))
    syllables = record.get("syllables") or []
    starts = [i for i, syllable in enumerate(syllables) if syllable[2]]
    for first, stop in pairwise([*starts, len(syllables)]):
        word = syllables[first:stop]
        stress[[s[0] for s in word]] = [
            _STRENGTH[s.stress]
            for s in word_from_syllables([text for _, text, _ in word]).syllables
        ]
    return stress


def tune_cues(record: Record) -> np.ndarray:
    """[notes, cues] from pitch and word stress, which are the same on every grid."""
    pitches = np.array([note[2] for note in record["notes"]])
    stress = sung_stress(record)
    leap = np.diff(pitches, prepend=pitches[0])
    classes = pitches.astype(int) % 12
    commonness = np.bincount(classes)[classes] / len(pitches)
    columns = [np.roll(stress, shift) for shift in (-1, 0, 1)] + [5 * commonness - 1]
    for step in (leap, np.roll(leap, -1)):
        columns += [step == 0, np.clip(step / 4, -1.5, 1.5), np.abs(step) > 2]
    return np.column_stack(columns).astype(np.float32)


def rhythm_cues(grid: Grid) -> np.ndarray:
    """[notes, cues] from the gaps around each note, and its place in its beat and its phrase."""
    onsets, order = grid.onsets, np.arange(len(grid.onsets))
    gaps = _gaps(onsets)
    classes = _GAP_CLASSES[np.digitize(gaps, _GAP_EDGES)]
    breath = _breaths(gaps)
    first = np.maximum.accumulate(np.where(np.roll(breath, 1), order, 0))
    last = np.minimum.accumulate(np.where(breath, order, order[-1])[::-1])[::-1]
    columns = [classes[(order + shift) % len(order)] for shift in (-2, -1, 0, 1)]
    beats = onsets // STEPS_PER_QUARTER
    columns.append(np.eye(STEPS_PER_QUARTER)[onsets % STEPS_PER_QUARTER])
    for edge in (first, last):
        columns.append(np.eye(10)[np.minimum(np.abs(beats - beats[edge]), 9)])
        columns.append(np.eye(4)[onsets[edge] % STEPS_PER_QUARTER // 3])
    # Which beats around the note are sung in: the shape of the phrase and of its rests.
    sung = np.bincount(beats + 8, minlength=beats[-1] + 17).clip(max=2) / 2
    columns.append(sung[beats[:, None] + np.arange(17)])
    columns.append(np.log((grid.ends - onsets) / STEPS_PER_QUARTER)[:, None] / 2)
    columns.append(np.full((len(order), 1), np.log2(grid.tempo / 110)))
    return np.hstack(columns, dtype=np.float32)


def bar_profile(onsets: np.ndarray, stress: np.ndarray) -> np.ndarray:
    """Where in the bar, by sixteenths, the notes, phrase ends, entries and stresses fall."""
    sixteenths = (onsets + 1) // 3 % 16
    gaps = _gaps(onsets)
    breath = _breaths(gaps)
    kinds = (np.ones(len(gaps)), breath, np.roll(breath, 1), np.roll(gaps > 1.5 * STEPS_PER_BAR, 1))
    shares = [np.sqrt(np.bincount(sixteenths, kind, 16) / max(1, kind.sum())) for kind in kinds]
    # Scaled down, so that the ranker's penalty holds these many weights small.
    return 0.2 * np.concatenate([*shares, 5 * np.bincount(sixteenths, stress, 16) / len(gaps)])


def _gaps(onsets: np.ndarray) -> np.ndarray:
    return np.diff(onsets, append=onsets[-1] + 2 * STEPS_PER_BAR)


def _breaths(gaps: np.ndarray) -> np.ndarray:
    return gaps >= max(_BREATH_STEPS, 2.5 * np.median(gaps))
