"""Counts the harmonizer's tables from the lead sheets."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from songstudio.engine.harmony import SHAPES, beats, melody_weights
from songstudio.model.chords import CHORD_TONES, CHORDS, KINDS, chord_id, tonic_chord
from songstudio.model.codec import Voice
from songstudio.model.grid import Grid
from songstudio.song import Key, Song, Style
from training.data.corpora import of_split
from training.data.prepare import tidy_songs
from training.data.tidy import read_tidy

# The hymns have no chords, so that style learns from folk tunes and old songs, made plain.
_POOLS = {
    Style.POP: {"pop": 1.0, "rock": 1.0, "pop-tunes": 1.0, "mandopop-tunes": 0.3},
    Style.STANDARD: {"standard": 1.0, "standard-tunes": 1.0},
    Style.HYMN: {"dance-tunes": 1.0, "standard": 0.15},
}
_PLAINER = {
    Style.POP: {"m7": "m", "maj7": ""},
    Style.STANDARD: {},
    Style.HYMN: {"m7": "m", "maj7": ""},
}
_OTHER_STYLES = 0.02  # a little of every style, since some have few songs in minor


def chord_tables(data: Path) -> dict[str, np.ndarray]:
    counts = {name: np.zeros(shape) for name, shape in SHAPES.items()}
    for index, style in enumerate(Style):
        kinds = list(KINDS)
        plainer = np.array(
            [
                12 * kinds.index(_PLAINER[style].get(kinds[c // 12], kinds[c // 12])) + c % 12
                for c in CHORDS
            ]
        )
        for pool, share in _POOLS[style].items():
            records = [r for r in of_split(read_tidy(data, pool), "train") if r["chords"]]
            versions = Counter(record["family"] for record in records)
            for record, song in tidy_songs(records):
                weight = share / versions[record["family"]]
                at = (index, int(Voice.of(song).key.minor))
                for _, chords, bar_lines, melody in lead_sheet_lines(song):
                    chords = plainer[chords]
                    counts["opening"][*at, chords[0]] += weight
                    np.add.at(
                        counts["change"][at], (bar_lines[1:], chords[:-1], chords[1:]), weight
                    )
                    np.add.at(counts["melody"][at], chords, weight * melody)
    for table in counts.values():
        table += _OTHER_STYLES * table.sum(0)
    for minor in (False, True):
        counts["opening"][:, int(minor), tonic_chord(minor)] *= (
            2  # counted at lines, used at sections
        )
    usual = _normalized(counts["opening"] + 0.01)
    in_key = np.isin(range(12), list(Key().scale))
    plausible = _normalized(5.0 * CHORD_TONES + in_key + 0.1)
    tables = {
        "opening": usual,
        "change": _normalized(counts["change"] + 5 * usual[:, :, None, None]),
        "melody": _normalized(counts["melody"] + 20 * plausible),
    }
    return {name: np.log(table).astype(np.float16) for name, table in tables.items()}


def lead_sheet_lines(song: Song) -> Iterator[tuple[int, np.ndarray, np.ndarray, np.ndarray]]:
    """Each line under known chords, and by beat: the chord, 1 at a bar line, and the melody."""
    semitones = Voice.of(song).semitones
    starts = np.array([chord.start_tick for chord in song.chords])
    ids = np.array([-1, *(chord_id(chord.harmony, semitones) for chord in song.chords)])
    for number, line in enumerate(song.lines):
        grid = Grid.around(song.meters, line.notes[0].start_tick)
        bars = (line.notes[-1].start_tick - grid.downbeat_tick) // grid.bar_ticks + 1
        ticks = beats(grid, grid.later(max(bars, 2)).downbeat_tick + 1)
        chords = ids[starts.searchsorted(ticks[:-1], side="right")]
        if (chords >= 0).all():
            bar_lines = (ticks[:-1] - grid.origin_tick) % grid.bar_ticks == 0
            yield (
                number,
                chords,
                bar_lines.astype(int),
                melody_weights(line.notes, ticks, semitones),
            )


def _normalized(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(-1, keepdims=True)
