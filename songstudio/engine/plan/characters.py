"""Gives a new song the character of a real one whose lyric, style and meter are like its own.

The traits of one song belong together: a fast tempo goes with few sixteenths, and a narrow range
with repeated pitches. So they are drawn whole, from a table with a row of numbers for each song.
"""

from dataclasses import dataclass

import numpy as np

from songstudio.engine.plan.model import PlanModel, draw
from songstudio.engine.weights import WEIGHTS
from songstudio.model.character import TRAITS, Character
from songstudio.model.grid import MeterKind
from songstudio.song import Style

TABLE = "songs"
# `weight` evens out the corpora. `degree` is the semitones from the tonic up to the median pitch.
COLUMNS = ("weight", "style", "meter", "minor", "mood", "syllables", "bpm", "degree", *TRAITS)
# The chords have their colour already, and overstating the others makes a tune drone or jump.
_TOLD_PLAINLY = ("colour", "range", "repeated_pitches", "skips", "rests")
_OTHER_COST = 7.0  # for another style, meter or mode: they count where few songs have ours
_SYLLABLES_SPREAD, _TEMPO_SPREAD = 0.3, 0.12  # in doublings


@dataclass(frozen=True)
class Example:
    """What is taken from a real song. `syllables` is the median of its lines."""

    character: Character
    overstated: Character  # further from its style's usual, for the network, which meets it halfway
    syllables: float
    bpm: float
    degree: int


class Examples:
    def __init__(self, model: PlanModel, style: Style) -> None:
        self._songs = dict(zip(COLUMNS, model.tables[TABLE].astype(float).T, strict=True))
        self._of_style = self._songs["style"] == list(Style).index(style)

    def is_dark(self, mood: float) -> bool:
        """Whether the words are among the darkest, by the share of the style's songs in minor."""
        worded = self._of_style & (self._songs["melisma"] >= 0)
        minor, moods = (self._songs[name][worded] for name in ("minor", "mood"))
        return bool(mood < min(np.quantile(moods, minor.mean()), WEIGHTS.brightest_minor))

    def draw(
        self,
        meter: MeterKind,
        minor: bool,
        mood: float,
        syllables: float | None,
        bpm: float | None,
        rng: np.random.Generator,
    ) -> Example:
        """Without a tempo, brighter words lean to faster songs."""
        songs = self._songs
        others = 1.0 * ~self._of_style + (songs["meter"] != meter) + (songs["minor"] != minor)
        scores = np.log(songs["weight"]) - _OTHER_COST * others
        if syllables:
            scores -= _distance(songs["syllables"], syllables, _SYLLABLES_SPREAD)
        if bpm:
            scores -= _distance(songs["bpm"], bpm, _TEMPO_SPREAD)
        else:
            slowest, fastest = WEIGHTS.tempos_bpm
            scores -= 2 * _OTHER_COST * ((songs["bpm"] < slowest) | (songs["bpm"] > fastest))
            usual = np.median(songs["bpm"][self._of_style])
            scores += WEIGHTS.mood_tempo * mood * np.log2(songs["bpm"] / usual).clip(-0.5, 0.3)
        index = draw(scores, rng)
        row = {name: float(column[index]) for name, column in songs.items()}
        traits = {name: row[name] for name in TRAITS if row[name] >= 0}
        overstated = {name: self._overstated(name, value) for name, value in traits.items()}
        characters = Character(**traits), Character(**overstated)
        return Example(*characters, row["syllables"], row["bpm"], int(row["degree"]))

    def _overstated(self, trait: str, value: float) -> float:
        if trait in _TOLD_PLAINLY:
            return value
        values, weights = (self._songs[name][self._of_style] for name in (trait, "weight"))
        usual = float(np.average(values, weights=weights * (values >= 0)))
        return usual + WEIGHTS.overstatement * (value - usual)


def _distance(values: np.ndarray, wanted: float, spread: float) -> np.ndarray:
    """Capped, so that a lyric unlike any other still gets a song of its style."""
    return np.minimum(0.5 * (np.log2(values / wanted) / spread) ** 2, _OTHER_COST / 2 + 1)
