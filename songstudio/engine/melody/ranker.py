"""Counts the faults of whole candidates for a line. Each function gives one value for each."""

import numpy as np

from songstudio.engine.melody import habits, scansion
from songstudio.engine.melody.rewards import chord_tables, sounding
from songstudio.engine.melody.task import Candidates, Flags, Floats, LineTask
from songstudio.engine.prosody import EIGHTH
from songstudio.engine.weights import LINE_FAULTS, WEIGHTS
from songstudio.model.grid import STEPS_PER_QUARTER
from songstudio.model.phrase import Echo, Phrase

_ALIKE = 0.7  # the share of a tune that two takes may not have in common
_THIRD, _FIFTH, _SIXTH = 4, 7, 9
_LEAST_SHARED = {  # of the parent's rhythm and of its tune
    Echo.RHYTHM: (0.75, 0.0),
    Echo.VARIED: (0.5, 0.5),
    Echo.CLOSE: (0.75, 0.85),
    Echo.SAME: (1.0, 1.0),
}


def alike(ours: Phrase, theirs: Phrase) -> bool:
    return max(ours.likeness(theirs)[1], theirs.likeness(ours)[1]) >= _ALIKE


def was_heard(task: LineTask, phrase: Phrase) -> bool:
    if task.given.pitch:  # then much of the tune has to be the same
        return any(phrase.likeness(take) == (1, 1) for take in task.heard)
    return any(alike(phrase, take) for take in task.heard)


def faults(task: LineTask, drawn: Candidates) -> Floats:
    counts = line_faults(task, drawn)
    seen: Floats = np.sum([LINE_FAULTS[name] * count for name, count in counts.items()], axis=0)
    return (
        seen
        + WEIGHTS.echo_fault * _unlike_parent(task, drawn)
        + WEIGHTS.height_fault * _off_height(task, drawn)
        + WEIGHTS.character_fault * _out_of_character(task, drawn)
    )


def line_faults(task: LineTask, drawn: Candidates) -> dict[str, Floats]:
    """Those that a reader sees without knowing the plan. Some count twice in a hook."""
    doubled = _shapeless(drawn) | {"timing": _ill_timed(task, drawn)}
    return {
        "surprise": (drawn.surprise * drawn.real).sum(1),
        "scansion": -_scansion(task, drawn).sum(1),
        "weak syllables": _weak_syllables(task, drawn),
        "broken phrases": _broken_phrases(task, drawn),
        "stalls": _stalls(task, drawn),
        "misfit": misfit(task, drawn),
        "leaps": _wide_leaps(task, drawn),
        "closing": _tacked_on(drawn) * (task.goal is not None),
    } | {name: (1 + task.hook) * count for name, count in doubled.items()}


def misfit(task: LineTask, drawn: Candidates) -> Floats:
    """The faults that a tune may have under other words or over other chords."""
    misplaced = np.maximum(-_scansion(task, drawn) - WEIGHTS.slight_misfit, 0)
    return misplaced.sum(1) + dissonance(task, drawn)


def dissonance(task: LineTask, drawn: Candidates) -> Floats:
    """Quarter notes of clashes, of held notes outside their chord, and of a line mostly outside.

    A held note counts in full if it is out of key or a semitone above a chord tone, and otherwise
    by half, from a half note on.
    """
    tones, clashes, rubs = chord_tables()
    quarters = np.minimum(drawn.length / STEPS_PER_QUARTER, 2)
    struck = task.brief.tones_at(drawn.onset, drawn.syllable)
    chord = np.where(quarters > 1, sounding(task, drawn.onset, drawn.syllable), struck).clip(0)
    at, heard = (chord, drawn.pitch % 12), quarters * drawn.real * (chord > 0)
    harsh = (rubs[at] | ~tones[0, at[1]]) & (quarters > 1)
    sour = 2 * clashes[at] + ~tones[at] * np.maximum(harsh, (quarters == 2) / 2)
    return (sour * heard).sum(1) + np.maximum(((~tones[at] - 0.5) * heard).sum(1), 0)


def _scansion(task: LineTask, drawn: Candidates) -> Floats:
    """[candidate, syllable]: how well each but the last fits its rhythm."""
    cells = scansion.cells(drawn.grid.meter_kind, task.kinds, drawn.syllable_onset)
    return scansion.fit()[cells][:, :-1]


def _weak_syllables(task: LineTask, drawn: Candidates) -> Floats:
    """One like "the" should not have the line's peak, or be dwelt on, unless a pause follows."""
    weak = (task.strengths < 0) & _runs_on(task)
    on_weak = weak[drawn.syllable]
    peak = (drawn.pitch * on_weak).max(1) > (drawn.pitch * ~on_weak).max(1) + 2
    gap = np.diff(drawn.syllable_onset)
    usual = gap.sum(1, keepdims=True) / max(gap.shape[1], 1)
    dwelt_on = np.clip(gap / usual - 1, 0, 1) * np.clip(gap / STEPS_PER_QUARTER - 0.5, 0, 2)
    return 1.0 * peak + (weak[:-1] * dwelt_on).sum(1)


def _stalls(task: LineTask, drawn: Candidates) -> Floats:
    """Doublings past twice the line's usual length, for the syllables where the words run on."""
    lengths = np.log2(np.diff(drawn.syllable_onset).clip(1))
    usual = lengths.sum(1, keepdims=True) / max(lengths.shape[1], 1)
    return (np.maximum(lengths - usual - 1, 0) * _runs_on(task)[:-1]).sum(1)


def _runs_on(task: LineTask) -> Flags:
    """For each syllable, whether the next follows it with no comma or stop."""
    return np.append(task.brief.lyric.pause[:-1] == 0, False)


def _unlike_parent(task: LineTask, drawn: Candidates) -> Floats | float:
    if not task.brief.parent:
        return 0.0
    rhythm, tune = drawn.likeness(task.brief.parent)
    least_rhythm, least_tune = _LEAST_SHARED[Echo(task.brief.setting["echo"])]
    return np.maximum(least_rhythm - rhythm, 0) + np.maximum(least_tune - tune, 0)


def _off_height(task: LineTask, drawn: Candidates) -> Floats | float:
    setting = task.brief.setting
    if "register" not in setting:
        return 0.0
    mean = (drawn.pitch * drawn.real).sum(1) / drawn.size
    return np.maximum(np.abs(mean - setting["centre"] - setting["register"]) - 1, 0)


def _out_of_character(task: LineTask, drawn: Candidates) -> Floats | float:
    if not task.habits:
        return 0.0
    marks = habits.marks(drawn.grid, drawn.onset, drawn.length, drawn.pitch, drawn.syllable)
    return task.habits.distance((marks * drawn.real[:, 1:, None]).sum(1), drawn.size - 1)


def _ill_timed(task: LineTask, drawn: Candidates) -> Floats:
    """A line should end on its longest wait, with a note to hold, a breath and no idle bars."""
    next_start, bar = task.brief.next_start, drawn.grid.bar_steps
    room = next_start - drawn.onset[:, -1] if next_start >= 0 else np.full(len(drawn.size), bar)
    closes = task.goal is not None
    breathless = room * task.step_s < (1 + closes) * WEIGHTS.breath_s
    idle = np.clip(room / bar - WEIGHTS.most_idle_bars - closes / 2, 0, 2)
    stall = np.maximum(np.diff(drawn.syllable_onset).max(1, initial=0) - room.clip(max=bar), 0)
    held = np.minimum(drawn.length[:, -1], room - EIGHTH)
    clipped = np.maximum(WEIGHTS.held_quarters - held / STEPS_PER_QUARTER, 0)
    return breathless + idle + stall / bar + clipped / 2


def _broken_phrases(task: LineTask, drawn: Candidates) -> Floats:
    """Rests where the words run on: of a beat or more, or of any length after a "the"."""
    rest, before = np.diff(drawn.onset) - drawn.length[:, :-1], drawn.syllable[:, :-1]
    breaks = np.where(task.strengths[before] < 0, rest >= EIGHTH, rest >= STEPS_PER_QUARTER)
    return (_runs_on(task)[before] & breaks).sum(1)


def _shapeless(drawn: Candidates) -> dict[str, Floats]:
    """Repeated pitches, circling, zigzags and a narrow span."""
    steps, note = np.diff(drawn.pitch), np.arange(drawn.pitch.shape[1])
    repeated = ((steps == 0) & drawn.real[:, 1:]).sum(1) / np.maximum(drawn.size - 1, 1)
    # The most notes running that stay on one pitch, or swing between two.
    moved = np.where(note < 2, 0, drawn.pitch != np.roll(drawn.pitch, 2, 1))
    circling = ((note + 1 - np.maximum.accumulate(note * moved, axis=1)) * drawn.real).max(1)
    heading = np.take_along_axis(steps, np.maximum.accumulate(note[:-1] * (steps != 0), axis=1), 1)
    turns = (heading[:, 1:] * heading[:, :-1] < 0).sum(1) / drawn.size
    narrow = np.minimum(drawn.size, _FIFTH) - np.ptp(drawn.pitch, axis=1)
    return {
        "repeated pitches": np.maximum(repeated - WEIGHTS.most_repeated, 0),
        "drone": np.maximum(circling - WEIGHTS.longest_drone, 0),
        "zigzag": turns,
        "narrow": np.maximum(narrow, 0),
    }


def _wide_leaps(task: LineTask, drawn: Candidates) -> Floats:
    """Semitones past a fifth, or past a third for a leap out and back. A rising sixth is free."""
    steps = np.diff(drawn.pitch)
    moves = np.abs(steps)
    wide = (np.maximum(moves - _FIFTH, 0) * ((steps < 0) | (steps > _SIXTH))).sum(1)
    wide += 2 * (moves == 6).sum(1)
    lone = np.minimum(moves[:, 1:], moves[:, :-1]) * (steps[:, 1:] * steps[:, :-1] < 0)
    wide += np.maximum(lone - _THIRD, 0).sum(1)
    if before := task.brief.before:
        wide += np.maximum(np.abs(drawn.pitch[:, 0] - before.pitch[-1]) - _SIXTH, 0)
    if task.next_pitch is not None:
        wide += np.maximum(np.abs(drawn.pitch[:, -1] - task.next_pitch) - _SIXTH, 0)
    return wide


def _tacked_on(drawn: Candidates) -> Floats:
    """A closing note is reached by a third at most, and does not jump above the whole line."""
    last, before = drawn.pitch[:, -1], np.roll(drawn.real, -1, 1)
    before[:, -1] = False
    leap = np.abs(last - drawn.pitch[np.arange(len(last)), np.maximum(drawn.size - 2, 0)])
    above = last - np.where(before, drawn.pitch, drawn.pitch[:, :1]).max(1)
    return np.maximum(leap - _THIRD, 0) ** 0.5 + np.maximum(above - 2, 0) ** 0.5
