"""Chooses chords for a phrase: a hidden Markov model whose tables are counted from lead sheets."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from songstudio.engine.guide import Floats
from songstudio.model.chords import CHORDS, KINDS
from songstudio.model.codec import Voice
from songstudio.model.fields import Ints
from songstudio.model.grid import Feel, Grid
from songstudio.model.location import read_tables
from songstudio.song import TICKS_PER_QUARTER, Note, Style

FILE = "harmony.safetensors"
# Log probabilities. Each is first indexed by style and by mode, with the song in C or A minor.
SHAPES = {
    "opening": (len(Style), 2, len(CHORDS)),
    "change": (len(Style), 2, 2, len(CHORDS), len(CHORDS)),  # [at a bar line or not, from, to]
    "melody": (len(Style), 2, len(CHORDS), 12),  # [chord, pitch class]
}
_MELODY_WEIGHT = 1.6  # for each quarter note of the tune, against one change of chord


def beats(grid: Grid, stop_tick: int) -> Ints:
    """The ticks at which a chord may start, from the grid's downbeat, and then `stop_tick`."""
    stride = grid.bar_ticks if grid.feel is Feel.THREE else grid.bar_ticks // 2
    return np.append(np.arange(grid.downbeat_tick, stop_tick, stride), stop_tick)


def melody_weights(notes: Sequence[Note], ticks: Ints, semitones: int) -> Floats:
    """[beat, pitch class]: quarter notes of each pitch, with extra for the one on the beat."""
    starts, ends, pitches = np.array([(n.start_tick, n.end_tick, n.pitch) for n in notes]).T
    # A note that comes just early and is held over belongs to the chord that it anticipates.
    following = ticks[np.minimum(ticks.searchsorted(starts), len(ticks) - 1)]
    early = (following - starts <= TICKS_PER_QUARTER // 2) & (ends > following)
    starts = np.where(early, np.maximum(following, starts), starts)
    overlap = np.minimum(ends, ticks[1:, None]) - np.maximum(starts, ticks[:-1, None])
    on_beat = starts == ticks[:-1, None]
    quarters = np.maximum(overlap, 0) / TICKS_PER_QUARTER + 0.5 * on_beat
    return quarters @ np.eye(12)[(pitches + semitones) % 12]


@dataclass(frozen=True)
class Harmonizer:
    tables: dict[str, np.ndarray]

    @classmethod
    def load(cls, folder: Path) -> "Harmonizer":
        tables = read_tables(folder, FILE, SHAPES)
        return cls({name: table.astype(np.float32) for name, table in tables.items()})

    def choose(
        self, voice: Voice, weights: Floats, bar_lines: Sequence[bool], forced: Ints, before: int
    ) -> list[int]:
        """The likeliest chord for each beat. `forced` and `before` are negative where free."""
        opening, change, melody = (
            self.tables[t][voice.genre, int(voice.key.minor)] for t in SHAPES
        )
        fits = _MELODY_WEIGHT * weights @ melody.T
        fits[(forced[:, None] >= 0) & (forced[:, None] != np.array(CHORDS))] = -1e4
        best = fits[0] + (change[1, before] if before >= 0 else opening)
        trail = []
        for fit, bar_line in zip(fits[1:], bar_lines[1:], strict=True):
            paths = best[:, None] + change[int(bar_line)]
            trail.append(paths.argmax(0))
            best = paths.max(0) + fit
        chords = [int(best.argmax())]
        for came_from in reversed(trail):
            chords.append(int(came_from[chords[-1]]))
        return chords[::-1]


def symbol(chord: int, voice: Voice) -> str:
    kind, root = divmod(chord, 12)
    return voice.key.spell(root - voice.semitones) + list(KINDS)[kind]
