"""What sets one song's tune apart from another's, as numbers that the network is told."""

from dataclasses import dataclass, fields

import numpy as np

from songstudio.model.fields import UNKNOWN
from songstudio.model.grid import STEPS_PER_QUARTER
from songstudio.model.phrase import Phrase, transposition
from songstudio.song import Song
from songstudio.song.key_finding import find_key

FEWEST_NOTES = 24  # in a song that shows its character
LEVELS = range(12)  # the network knows each trait to one of these
_TRIADS = ((0, 4, 7), (0, 3, 7))
_WHITE_KEYS = np.isin(range(12), (0, 2, 4, 5, 7, 9, 11))
_FIGURE_REACH = 16  # notes
# The values that the lowest and the highest level stand for.
_SPANS = {
    "range": (6, 22),
    "pace": (0.6, 3.0),
    "syncopation": (0, 0.6),
    "repetition": (0, 0.5),
    "colour": (0, 1),
    "repeated_pitches": (0.02, 0.6),
    "skips": (0, 0.3),
    "long_notes": (0, 0.4),
    "rests": (0, 0.25),
    "melisma": (0, 0.3),
    "chromatic": (0, 0.2),
}


@dataclass(frozen=True)
class Character:
    """A trait that is None is left to the network. All but the first two are shares, from 0 to 1.

    Moves from note to note are counted inside lines only.
    """

    range: float | None = None  # semitones, without the highest and lowest 1% of the notes
    pace: float | None = None  # notes a quarter note
    syncopation: float | None = None  # notes that start off the beat, with none on the next beat
    repetition: float | None = None  # three-note figures that were heard just before
    colour: float | None = None  # chords that are more than a major or minor triad
    repeated_pitches: float | None = None  # moves that stay on their pitch
    skips: float | None = None  # moves of more than a major third
    long_notes: float | None = None  # notes of a dotted quarter or more
    rests: float | None = None  # moves with an eighth rest or more in them
    melisma: float | None = None  # notes that carry on a syllable
    chromatic: float | None = None  # notes outside the key

    @classmethod
    def of(cls, song: Song) -> "Character":
        if not song.notes:
            return cls.measure(song, [])
        semitones = transposition(song.key or find_key(song.notes), song.notes[0].pitch)
        return cls.measure(
            song, [Phrase.of(line, song.meters, semitones) for line in song.lines if line.notes]
        )

    @classmethod
    def measure(cls, song: Song, phrases: list[Phrase]) -> "Character":
        """As `of`, given the song's phrases in C major or A minor."""
        harmonies = [harmony for chord in song.chords if (harmony := chord.harmony)]
        coloured = [x.intervals not in _TRIADS or x.bass != x.root for x in harmonies]
        colour = sum(coloured) / len(coloured) if coloured else None
        sizes = [len(phrase) for phrase in phrases]
        if sum(sizes) < FEWEST_NOTES or max(sizes) < 2:
            return cls(colour=colour)
        onset, length, pitch, held = (
            np.concatenate([getattr(phrase, name) for phrase in phrases])
            for name in ("onset", "length", "pitch", "held")
        )
        inside = np.diff(np.repeat(np.arange(len(sizes)), sizes)) == 0
        gap, move = np.diff(onset)[inside], np.abs(np.diff(pitch))[inside]
        beat = np.repeat([phrase.grid.beat_steps for phrase in phrases], sizes)
        until_next = np.append(np.where(inside, np.diff(onset), 2 * beat[1:]), 2 * beat[-1])
        worded = any(line.words and line.notes for line in song.lines)
        return cls(
            range=float(np.ptp(np.quantile(pitch, (0.01, 0.99)))),
            pace=STEPS_PER_QUARTER / float(np.exp(np.log(gap).mean())),
            syncopation=_share((onset % beat > 0) & (onset % beat + until_next > beat)),
            repetition=_share(_repeated_figures(pitch, until_next)),
            colour=colour,
            repeated_pitches=_share(move == 0),
            skips=_share(move > 4),
            long_notes=_share(2 * length >= 3 * STEPS_PER_QUARTER),
            rests=_share(2 * (gap - length[:-1][inside]) >= STEPS_PER_QUARTER),
            melisma=_share(held) if worded else None,
            chromatic=_share(~_WHITE_KEYS[pitch % 12]),
        )

    def levels(self) -> dict[str, int]:
        """The network's input for each trait. Values past the ends take the end's level."""
        return {
            name: UNKNOWN
            if (value := getattr(self, name)) is None
            else round(LEVELS[-1] * min(max((value - low) / (high - low), 0), 1))
            for name, (low, high) in _SPANS.items()
        }


TRAITS = tuple(field.name for field in fields(Character))


def _share(flags: np.ndarray) -> float:
    return float(flags.mean())


def _repeated_figures(pitch: np.ndarray, gap: np.ndarray) -> np.ndarray:
    """Whether the three notes from each one, with the two gaps between, were just heard."""
    note = 1000 * pitch + gap
    figure = (note[:-2] * 200_000 + note[1:-1]) * 200 + pitch[2:]
    heard = np.zeros(len(figure), dtype=bool)
    for back in range(1, _FIGURE_REACH + 1):
        heard[back:] |= figure[back:] == figure[:-back]
    return heard
