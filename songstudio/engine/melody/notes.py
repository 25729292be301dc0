"""What survives of a line that is rewritten, and the notes that a phrase becomes."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from songstudio.engine.melody.task import Given
from songstudio.engine.options import Keep
from songstudio.engine.plan.timeline import Slot
from songstudio.engine.weights import WEIGHTS
from songstudio.model.phrase import Advance, Phrase
from songstudio.song import Feel, Line, Link, Meter, Note, Section, Song, SongError
from songstudio.song.swing import with_feel


def given_by(line: Line, phrase: Phrase, keep: Keep) -> Given:
    """What to hold fixed of a line that has notes."""
    if keep is Keep.NOTHING:
        return Given()
    onset, pitch = tuple(phrase.onset.tolist()), tuple(phrase.pitch.tolist())
    advance = _advances(line, phrase, whole=keep is not Keep.OPENING)
    if keep is Keep.OPENING:
        return Given(onset, pitch, advance)
    if advance[-1] != Advance.END:
        raise SongError(
            f"“{line.text}” has more syllables than notes, so its {keep} cannot be kept. "
            "Add notes, or write the line afresh."
        )
    return Given(onset, (), advance) if keep is Keep.RHYTHM else Given((), pitch, advance)


def _advances(line: Line, phrase: Phrase, whole: bool) -> tuple[int, ...]:
    """The line's own alignment if it has one to go by; otherwise a note for each syllable."""
    count = len(line.syllables or line.notes)
    syllable = phrase.syllable
    links = [sung.link for sung in line.syllables if sung.link]
    if not links or syllable[0] > 0 or (phrase.syllable[1:] - phrase.syllable[:-1] > 1).any():
        syllable = np.arange(len(phrase))
    else:  # notes drawn after the last linked one take the next syllables
        syllable = syllable + np.maximum(np.arange(len(phrase)) - links[-1].notes[-1], 0)
    if whole and syllable[-1] < count - 1:
        syllable = np.arange(len(phrase))
    syllable = np.minimum(syllable, count - 1)
    ending = Advance.END if syllable[-1] == count - 1 else Advance.NEXT_SYLLABLE
    return (
        *(Advance.HOLD if a == b else Advance.NEXT_SYLLABLE for a, b in pairwise(syllable)),
        ending,
    )


def sing(line: Line, phrase: Phrase, semitones: int, keep: Keep, limit_tick: int) -> Line:
    """The line on a phrase's notes. What is kept is taken from the line itself, to the tick."""
    grid, old = phrase.grid, line.notes
    timed = len(old) if keep in (Keep.RHYTHM, Keep.OPENING) else 0
    notes = []
    for i, (onset, length, pitch) in enumerate(
        zip(phrase.onset.tolist(), phrase.length.tolist(), phrase.pitch.tolist(), strict=True)
    ):
        if i < timed:
            notes.append(replace(old[i], pitch=pitch - semitones))
        else:
            start_tick = grid.tick(onset)
            stop_tick = min(grid.tick(onset + length), limit_tick)
            notes.append(Note(start_tick, stop_tick - start_tick, pitch - semitones))
    firsts = [*np.flatnonzero(phrase.held == 0).tolist(), len(notes)]
    links = [Link(first, stop - first) for first, stop in pairwise(firsts)]
    if keep is not Keep.NOTHING:  # a pin survives where its link does
        pinned = {sung.link.notes for sung in line.syllables if sung.link and sung.link.pinned}
        links = [replace(link, pinned=link.notes in pinned) for link in links]
    return line.with_notes(notes, links if line.words else ())


def swung(line: Line, meters: tuple[Meter, ...], limit_tick: int) -> Line:
    """The line with its off-beats delayed, unless that would take a note past the limit."""
    (delayed,) = with_feel(Song((Section("", (line,)),), meters=meters), Feel.SWING).lines
    return end_by(delayed, limit_tick, 0) if delayed.notes[-1].start_tick < limit_tick else line


def end_by(line: Line, tick: int, breath_ticks: int) -> Line:
    """Cut the last note short of the next line, leaving a breath if it can spare one."""
    last = line.notes[-1]
    room = tick - last.start_tick
    room -= breath_ticks * (room >= 3 * breath_ticks)
    cut = replace(last, length_ticks=min(last.length_ticks, room))
    return replace(line, notes=(*line.notes[:-1], cut))


def held_out(line: Line, slot: Slot, last: bool) -> Line:
    """A section's closing note gets half a bar at least, and the song's rings on to a bar line."""
    grid, start_tick = slot.grid, line.notes[-1].start_tick
    stop_tick = start_tick + grid.bar_ticks // 2
    if last:
        stop_tick += (grid.origin_tick - stop_tick) % grid.bar_ticks
    return lasting(line, min(stop_tick, slot.limit_tick))


def sustained(line: Line, slot: Slot) -> Line:
    """A last note lasts a beat if there is room, and up to a bar if the line ends early."""
    grid, start_tick, bar_ticks = slot.grid, line.notes[-1].start_tick, slot.grid.bar_ticks
    room = min(slot.end_tick, slot.limit_tick) - start_tick
    if room <= WEIGHTS.idle_bars * bar_ticks:
        return lasting(line, start_tick + min(room, grid.beat_steps * grid.step_ticks))
    return lasting(line, start_tick + bar_ticks // 2 * (1 + (room >= 2 * bar_ticks)))


def lasting(line: Line, tick: int) -> Line:
    """The line with its last note lasting at least until a tick."""
    last = line.notes[-1]
    longer = replace(last, length_ticks=max(last.length_ticks, tick - last.start_tick))
    return replace(line, notes=(*line.notes[:-1], longer))
