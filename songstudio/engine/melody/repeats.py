"""Singing an earlier phrase again, to other words or in another place."""

from dataclasses import replace

import numpy as np

from songstudio.engine.melody.ranker import dissonance, misfit
from songstudio.engine.melody.rewards import sounding
from songstudio.engine.melody.task import Candidates, Given, LineTask
from songstudio.engine.plan.lines import LinePlan
from songstudio.engine.weights import WEIGHTS
from songstudio.model.phrase import Phrase


def repeat(task: LineTask, plan: LinePlan) -> Phrase | None:
    """The parent phrase unchanged, if it suits this line's words, place and chords."""
    if not (parent := _singable_parent(task, plan)):
        return None
    joined = np.append(task.brief.lyric.inside_word[parent.syllable[1:]], False)
    length = np.where(joined, np.append(parent.gap[1:], 0), parent.length)
    phrase = replace(parent, grid=task.brief.grid, length=length)
    if phrase.onset[0] < task.earliest or phrase.onset[-1] > task.latest:
        return None
    suits = plan.refrain or misfit(task, Candidates.of(phrase))[0] <= WEIGHTS.repeat_faults
    return phrase if suits else None


def same_pitches(task: LineTask, plan: LinePlan) -> Given:
    """The parent's pitches, where a new rhythm is all that a repeat needs."""
    parent = _singable_parent(task, plan)
    if not parent or len(parent) > task.latest - task.earliest:
        return Given()
    sour = dissonance(task, Candidates.of(parent))[0]
    if sour > WEIGHTS.repeat_faults and not plan.refrain:
        return Given()
    return Given((), tuple(parent.pitch.tolist()), tuple(parent.advance.tolist()))


def _singable_parent(task: LineTask, plan: LinePlan) -> Phrase | None:
    brief, parent = task.brief, task.brief.parent
    if not parent or parent.grid.meter_kind is not brief.grid.meter_kind:
        return None
    note_each = np.count_nonzero(parent.held == 0) == parent.syllable[-1] + 1 == len(brief.lyric)
    in_range = parent.pitch.min() in task.pitches and parent.pitch.max() in task.pitches
    return parent if note_each and in_range and _closes(task, plan, parent) else None


def _closes(task: LineTask, plan: LinePlan, parent: Phrase) -> bool:
    """Whether the parent's last note will do where this line closes a section."""
    ending = int(parent.pitch[-1]) % 12
    if task.goal in (None, ending) or plan.refrain:
        return True
    chord = int(sounding(task, parent.onset[-1:], parent.syllable[-1:])[0])
    return task.hook and not plan.final and chord > 0 and bool(chord >> ending & 1)
