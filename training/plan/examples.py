"""What was decided in a real song, with the cues that the planner would have had."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, replace

import numpy as np

from songstudio.analysis.mood import mood
from songstudio.engine.melody import scansion
from songstudio.engine.plan import cues
from songstudio.engine.plan.cues import BARS, ECHOES, HEIGHTS, Floats, Stanza
from songstudio.model.codec import Conditions, frame_bars, phrases
from songstudio.model.grid import STEPS_PER_QUARTER, Grid
from songstudio.model.lyric import Lyric
from songstudio.model.phrase import Echo, Phrase
from songstudio.song import TICKS_PER_QUARTER, SectionKind, Style
from training.plan.songs import RealSong

Example = tuple[str, Floats, int]  # a decision, its cues and the choice that was made
_MOST_CHROMATIC = 0.2  # past this share of notes, the song changes key or has the wrong one
_LONGEST_SECTION = 12  # lines; a longer one holds sections that were not found


def conditions_of(real: RealSong) -> Conditions | None:
    conditions = replace(Conditions.of(real.song), tempo_bpm=real.bpm)
    chromatic = conditions.character.chromatic
    return conditions if chromatic is not None and chromatic <= _MOST_CHROMATIC else None


def song_row(real: RealSong, conditions: Conditions) -> list[float]:
    """A row of `characters.COLUMNS`, with -1 for what is unknown."""
    song, grid = real.song, Grid.around(real.song.meters, 0)
    return [
        real.weight,
        list(Style).index(song.style),
        grid.meter_kind,
        conditions.key.minor,
        mood(song.lines),
        statistics.median(len(line.syllables or line.notes) for line in song.lines),
        real.bpm * TICKS_PER_QUARTER / (grid.step_ticks * STEPS_PER_QUARTER) if real.bpm else -1,
        (conditions.centre_pitch - conditions.key.tonic) % 12,
        *(-1 if trait is None else trait for trait in astuple(conditions.character)),
    ]


def count_syllables(real: RealSong, counts: np.ndarray) -> None:
    """Adds the song's to a table of `scansion.SHAPE`."""
    for line in filter(lambda line: line.sung, real.song.lines):
        phrase, kinds = Phrase.of(line, real.song.meters, 0), scansion.kinds(Lyric.of(line))
        onsets = phrase.onset[phrase.held == 0]
        if len(onsets) == len(kinds):  # an elision leaves a syllable no onset
            np.add.at(counts, scansion.cells(phrase.grid.meter_kind, kinds, onsets), real.weight)


def examples(real: RealSong, conditions: Conditions) -> Iterator[Example]:
    """From the first section of each kind and any other that has new words, as the planner does."""
    song, by_line = real.song, phrases(real.song, conditions)
    centre = conditions.centre_pitch + conditions.semitones
    levels: dict[SectionKind, float] = {}
    for section, numbers in zip(song.sections, song.section_lines, strict=True):
        if section.repeats or not all(line.sung for line in section.lines) or not numbers:
            continue
        written = [by_line[number] for number in numbers]
        sizes = [len(line.syllables) for line in section.lines]
        stanza = Stanza(song.style, conditions, written[0].grid, section.kind, section.lines, sizes)
        level = float(np.mean([phrase.pitch.mean() for phrase in written]))
        for number, phrase in zip(numbers, written, strict=True):
            stanza.bars.append(frame_bars(phrase, by_line.get(number + 1)))
            stanza.chords.append(
                cues.half_bar_chords(song, conditions, phrase.grid, stanza.bars[-1])
            )
            stanza.starts.append(cues.start_of(phrase))
            stanza.rises.append(phrase.pitch.mean() - level)
        yield from _of_lines(stanza, written)
        if len(song.sections) > 1:
            yield from _of_section(stanza, written, levels, level - centre)
        levels.setdefault(section.kind, level - centre)


def _of_lines(stanza: Stanza, written: Sequence[Phrase]) -> Iterator[Example]:
    for i, phrase in enumerate(written[: 2 * _LONGEST_SECTION]):
        reach = cues.earlier(i)
        echo, parent = phrase.find_parent(written[reach.start : i])
        index = next((j for j in reach if written[j] is parent), None)
        if reach:
            choice = (
                -1 if index is None else (index - reach.start) * len(ECHOES) + ECHOES.index(echo)
            )
            yield "echo", stanza.echo_cues(i), choice
        stanza.parents.append(index)
        stanza.echoes.append(echo)
        if stanza.bars[i] in BARS:
            last_bars = stanza.bars[i - 1] if i else 0
            yield (
                "bars",
                stanza.bars_cues(i, last_bars, sum(stanza.bars[:i])),
                BARS.index(stanza.bars[i]),
            )
        if echo < Echo.CLOSE:
            yield "start", stanza.start_cues(i), stanza.starts[i]
        if echo <= Echo.RHYTHM and len(written) > 1:
            yield "rise", stanza.rise_cues(i), _height(stanza.rises[i])


def _of_section(
    stanza: Stanza, written: Sequence[Phrase], levels: Mapping[SectionKind, float], level: float
) -> Iterator[Example]:
    if len(written) > 1:
        yield "level", stanza.level_cues(levels), _height(level)
    if stanza.chords[-1][0] > 0 and stanza.bars[-1] <= 4:
        yield "ending", stanza.ending_cues(), int(written[-1].pitch[-1]) % 12


def _height(semitones: float) -> int:
    return HEIGHTS.index(min(max(round(semitones), HEIGHTS[0]), HEIGHTS[-1]))
