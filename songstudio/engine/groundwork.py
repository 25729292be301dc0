"""What is settled before the first note of a take: the form, and each line's place."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from songstudio.engine.form import Intent, plan
from songstudio.engine.layout import Slot, lay_out
from songstudio.engine.options import Keep
from songstudio.model.codec import Voice, phrases
from songstudio.model.phrase import Phrase
from songstudio.song import Song


@dataclass(frozen=True)
class Groundwork:
    """The dictionaries are by line number. `afresh` means that no note of the song is kept."""

    song: Song
    voice: Voice
    intents: dict[int, Intent]
    slots: dict[int, Slot]
    phrases: dict[int, Phrase]
    afresh: bool

    @classmethod
    def lay(
        cls,
        song: Song,
        voice: Voice,
        targets: Collection[int],
        keep: Keep,
        rng: np.random.Generator,
    ) -> "Groundwork":
        intents = plan(song, rng)
        has_notes = {number for number, line in enumerate(song.lines) if line.notes}
        afresh = keep is Keep.NOTHING and has_notes <= set(targets)
        bars = {number: intent.bars for number, intent in intents.items()}
        song, slots = lay_out(song, set(targets), bars, keep, afresh)
        return cls(song, voice, intents, slots, phrases(song, voice), afresh)
