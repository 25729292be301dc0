"""Singing an earlier phrase again, to other words or in another place."""

from dataclasses import replace

import numpy as np

from songstudio.engine.critic import Critic
from songstudio.engine.guide import Given, Guide
from songstudio.model.phrase import Phrase

_OFF_CHORD_ALLOWED = 0.1


def repeat(critic: Critic, same_words: bool) -> Phrase | None:
    """The parent phrase unchanged, if it suits this line's words, place and chords."""
    guide = critic.guide
    if not (parent := _singable_parent(guide)):
        return None
    joined = np.append(guide.brief.lyric.inside_word[parent.syllable[1:]], False)
    length = np.where(joined, np.append(parent.gap[1:], 0), parent.length)
    phrase = replace(parent, grid=guide.brief.grid, length=length)
    fits = guide.earliest <= phrase.onset[0] and phrase.onset[-1] <= guide.latest
    stressed = same_words or not critic.misplaced_stresses(phrase)
    return phrase if fits and stressed and _suits_chords(critic, phrase, same_words) else None


def same_pitches(critic: Critic) -> Given:
    """The parent's pitches, where a new rhythm is all that a repeat needs."""
    guide = critic.guide
    parent = _singable_parent(guide)
    if not parent or len(parent) > guide.latest - guide.earliest:
        return Given()
    if not _suits_chords(critic, parent, same_words=False):
        return Given()
    return Given((), tuple(parent.pitch.tolist()), tuple(parent.advance.tolist()))


def _singable_parent(guide: Guide) -> Phrase | None:
    parent, size = guide.brief.parent, len(guide.brief.lyric)
    if not parent or parent.grid.feel is not guide.brief.grid.feel:
        return None
    note_each = np.count_nonzero(parent.held == 0) == parent.syllable[-1] + 1 == size
    in_range = parent.pitch.min() in guide.pitches and parent.pitch.max() in guide.pitches
    chords_decide = (
        guide.brief.chord_at(parent.onset, parent.syllable.clip(max=size - 1)) is not None
    )
    closes = not guide.closes or parent.pitch[-1] % 12 == guide.brief.setting["goal"]
    closes = closes or (chords_decide and guide.stable[parent.pitch[-1] % 12])
    return parent if note_each and in_range and closes else None


def _suits_chords(critic: Critic, phrase: Phrase, same_words: bool) -> bool:
    return critic.off_chord(phrase) <= _OFF_CHORD_ALLOWED * (2 if same_words else 1)
