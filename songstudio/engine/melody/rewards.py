"""What steers each choice while a line is decoded: hard rules, and soft rewards in nats.

Each is a table that is made once for a line. The sampler looks it up, and adds it to the logits.
"""

from functools import cache

import numpy as np

from songstudio.engine.melody import scansion
from songstudio.engine.melody.places import Places
from songstudio.engine.melody.task import Flags, Floats, LineTask
from songstudio.engine.prosody import SIXTEENTH, weight
from songstudio.engine.weights import WEIGHTS
from songstudio.model.fields import Ints
from songstudio.model.grid import BAR_STEPS, MeterKind
from songstudio.model.melody import GAPS
from songstudio.model.phrase import PITCHES, Advance
from songstudio.song import Key

FORBIDDEN = -1e6
_LAST_RESORT = -1e3  # for a step too late, say: where nothing is in time, the earliest is least bad
_GAPS, _PITCHES = np.array(GAPS), np.array(PITCHES)
_CLASSES = _PITCHES % 12
_IN_KEY = np.isin(range(12), list(Key().scale))
_F_SHARP = np.arange(12) == 6


def spacing(task: LineTask, places: Places) -> int:
    """The steps kept in hand for each note still to come, so that no candidate runs out of time."""
    notes = max(1, int(places.notes_left[0]) - len(task.given.onset))
    singable = max(SIXTEENTH, int(np.ceil(WEIGHTS.shortest_note_s / task.step_s)))
    return max(1, min(singable, (task.latest - task.earliest) // notes))


def for_onsets(task: LineTask, places: Places, latest: Ints, onsets: Ints) -> Floats:
    """[place, onset], given each place's `latest` onset."""
    brief, first_notes = task.brief, places.held == 0
    scores = _LAST_RESORT * np.maximum(onsets - latest[:, None], 0) + FORBIDDEN * (
        onsets < task.earliest
    )
    scores[0] += _LAST_RESORT * np.maximum(onsets - (brief.grid.bar_steps * 3 // 2 - 1), 0)
    if task.start is not None:
        away = np.maximum(task.start - SIXTEENTH - onsets, onsets - task.start - 2 * SIXTEENTH)
        scores[0] -= WEIGHTS.off_start_cost / SIXTEENTH * np.maximum(away, 0)
    ahead = scansion.prospects(brief.grid.meter_kind, task.kinds, stress_cost(task))
    scores[first_notes] += ahead[:, onsets % brief.grid.bar_steps][places.syllable[first_notes]]
    if parent := task.followed:
        scores += WEIGHTS.follow_reward * (parent.onset[parent.nearest(onsets)] == onsets)
    if brief.syllable_chords:
        chords = np.array(brief.syllable_chords)
        changes = (chords >= 0) & (chords != np.append(chords[0], chords[:-1]))
        strong = weight(brief.grid.meter_kind, onsets) >= 3
        scores[changes[places.syllable] & first_notes] += WEIGHTS.chord_beat_reward * strong
    elif task.goal is not None:
        tones = sounding(task, onsets, np.zeros_like(onsets))
        lands = (tones < 0) | (tones >> task.goal & 1 > 0)
        scores[places.syllable == len(brief.lyric) - 1] += WEIGHTS.landing_reward * lands
    return scores


def for_gaps(task: LineTask, steps: int) -> Floats:
    """[gap]: no note is too short to sing, unless `steps` is all the room that there is."""
    shortest = min(max(2, WEIGHTS.shortest_note_s / task.step_s), steps)
    return FORBIDDEN * (shortest > _GAPS)


def stress_rules(task: LineTask, places: Places) -> Ints:
    """Each place's row of `misstressed`: the kind of the syllable that it ends, if it ends one."""
    return np.append(0, task.kinds)[places.syllable] * (1 - places.held)


@cache
def misstressed() -> Floats:
    """[kind, last onset's position id, gap]: how badly a syllable of that length fits its words."""
    starts = [(kind, np.arange(BAR_STEPS[kind])[:, None]) for kind in MeterKind]
    fits = [scansion.fit()[:, *scansion.rhythms(kind, x, x + _GAPS)] for kind, x in starts]
    return -np.pad(np.concatenate(fits, 1), ((0, 0), (1, 0), (0, 0))).astype(np.float32)


def stress_cost(task: LineTask) -> float:
    """Higher when following a tune, or keeping its rhythm would outweigh the new words."""
    return WEIGHTS.stress_costs[bool(task.followed)]


def for_leaps() -> Floats:
    """[whether the note carries on a syllable, last pitch's id, pitch]. A melisma must move."""
    move = np.abs(_PITCHES - _PITCHES[:, None])
    scores = -WEIGHTS.over_octave_cost * (move > 12)
    slurred = scores + _LAST_RESORT * (move == 0) - WEIGHTS.melisma_leap_cost * (move > 4)
    return np.pad(np.stack([scores, slurred]), ((0, 0), (1, 0), (0, 0)))


def for_pitches_by_place(task: LineTask, places: Places) -> Floats:
    """[place, pitch]"""
    brief, final = task.brief, places.syllable == len(task.brief.lyric) - 1
    outside = (task.pitches.start > _PITCHES) | (task.pitches.stop <= _PITCHES)
    overreach = np.maximum(np.abs(_PITCHES - brief.setting["centre"]) - task.reach, 0)
    scores = np.tile(FORBIDDEN * outside - WEIGHTS.overreach_cost * overreach, (len(places), 1))
    if task.goal is not None:
        reward = WEIGHTS.ending_reward + task.chords_yield * 2 * WEIGHTS.closing_off_chord_cost
        scores[final] += reward * (task.goal == _CLASSES)
        away = np.maximum(np.abs((_CLASSES - task.goal + 6) % 12 - 6) - 2, 0)
        scores[places.notes_left == 1] -= WEIGHTS.far_from_ending_cost * away
    if brief.syllable_chords:
        costs = np.where(final, _last_note_cost(task), WEIGHTS.off_chord_cost)
        scores += _against_chords(brief.tones_at(places.syllable, places.syllable), costs)
    given = np.clip(task.given.pitch, PITCHES[0], PITCHES[-1])
    scores[: len(given)] = FORBIDDEN * (given[:, None] != _PITCHES)
    return scores


def for_pitches_by_onset(task: LineTask, onsets: Ints) -> Floats:
    """[onset, whether it is the last syllable's, pitch]"""
    scores = np.zeros((len(onsets), 2, len(PITCHES)), dtype=np.float32)
    if not task.brief.syllable_chords:
        scores[:, 0] = _against_chords(task.brief.tones_at(onsets, onsets), np.zeros(len(onsets)))
        held_over = sounding(task, onsets, onsets)
        scores[:, 1] = _against_chords(held_over, np.full(len(onsets), _last_note_cost(task)))
    pulls = [(take, -WEIGHTS.shun_cost * task.attempt) for take in task.heard if task.attempt]
    for phrase, reward in [
        *pulls,
        *([(task.followed, WEIGHTS.follow_reward)] * bool(task.followed)),
    ]:
        assert phrase
        tone = np.clip(phrase.pitch[phrase.nearest(onsets)], PITCHES[0], PITCHES[-1]) - PITCHES[0]
        scores[onsets, :, tone] += reward
    return scores


def for_advances(task: LineTask, places: Places) -> Floats:
    """[place, Advance]"""
    scores = FORBIDDEN * ~places.allowed
    size, parent = len(task.brief.lyric), task.brief.parent
    weak = (task.strengths[places.syllable] < 0) & (places.syllable < size - 1)
    scores[:, Advance.HOLD] -= WEIGHTS.weak_melisma_cost * weak
    if parent and not 0.75 * len(parent) <= size <= len(parent):
        scores[:, Advance.HOLD] -= WEIGHTS.needless_melisma_cost
    if task.goal is not None:  # or it would sing its planned last note again and again
        scores[places.syllable == size - 1, Advance.HOLD] += FORBIDDEN / 2
    return scores


def sounding(task: LineTask, onset: Ints, syllable: Ints) -> Ints:
    """The chord's pitch classes as bits, for a held note: it belongs to a chord just ahead."""
    return task.brief.tones_at(onset + 2 * SIXTEENTH, syllable)


@cache
def chord_tables() -> tuple[Flags, Flags, Flags]:
    """[chord as bits, pitch class]: its tones, the pitches that clash, and those that rub.

    Row 0 is for no chord, which holds every pitch of the key.
    """
    tones = (np.arange(4096)[:, None] >> np.arange(12) & 1).astype(bool)
    tones[0] = _IN_KEY

    def above(flags: Flags, semitones: int) -> Flags:
        return np.roll(flags, semitones, axis=1)

    # A tone outside the key displaces the one below if it is a sharp: a major third, or the root
    # of a diminished chord. Otherwise it is a flat, as in Fm, and displaces the one above.
    altered = tones & ~_IN_KEY
    sharp = _F_SHARP | above(tones, 4) | above(tones, -3) & above(tones, -6)
    displaced = above(altered & sharp, -1) | above(altered & ~sharp, 1)
    suspended = tones & above(tones, -5) & above(tones, -7) & ~above(tones, -3) & ~above(tones, -4)
    thirds = above(suspended & (tones.sum(1, keepdims=True) == 3), 4)
    return tones, (displaced | thirds) & ~tones, above(tones, 1) & ~tones


def _against_chords(chords: Ints, off_chord_costs: Floats) -> Floats:
    """[row, pitch], from each row's chord as bits."""
    tones, clashes, _ = (table[np.maximum(chords, 0)] for table in chord_tables())
    costs = ~tones * (off_chord_costs[:, None] * (chords > 0)[:, None])
    costs += WEIGHTS.clash_cost * clashes - WEIGHTS.borrowed_tone_reward * (tones & ~_IN_KEY)
    return -costs[:, _CLASSES]


def _last_note_cost(task: LineTask) -> float:
    return WEIGHTS.last_off_chord_cost if task.goal is None else WEIGHTS.closing_off_chord_cost
