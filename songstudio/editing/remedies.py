"""What could sit better in a line, each with the one change that mends it."""

from typing import NamedTuple

from songstudio.editing import room
from songstudio.editing.stress import clashes, on_the_beat
from songstudio.song import Line, Song


class Remedy(NamedTuple):
    """`note` is where `syllable` is marked: its own for a stress, or else the model's choice."""

    syllable: int
    note: int
    text: str
    tip: str
    song: Song


def remedies(song: Song, number: int, aligned: Line | None) -> list[Remedy]:
    """`aligned` is the line as the model would link it. No remedy makes a new clash."""
    line, found = song.lines[number], []
    fights = clashes(line, song.meters)
    for strong, weak in fights:
        link, syllable = line.syllables[strong].link, line.syllables[strong].text
        if link and (mended := on_the_beat(song, number, (strong, weak))):
            tip = f"The stress of “{_word_of(line, strong)}” fights the beat. Click to mend it."
            found.append(
                Remedy(strong, link.first_note, f"Put “{syllable}” on the beat", tip, mended)
            )
    pairs = zip(line.syllables, aligned.syllables, strict=True) if aligned else ()
    for index, (ours, theirs) in enumerate(pairs):
        if theirs.link and (not ours.link or ours.link.first_note != theirs.link.first_note):
            note = theirs.link.first_note
            moved = song.with_lines({number: room.move_syllable(line, index, note)})
            if set(clashes(moved.lines[number], song.meters)) - set(fights):
                continue
            tip = "The model would start this syllable on another note. Click to move it."
            found.append(Remedy(index, note, f"Move “{ours.text}” to note {note + 1}", tip, moved))
    return found


def verdict(song: Song, number: int) -> str:
    """What to say of a line that has no remedies."""
    line = song.lines[number]
    if not (fights := clashes(line, song.meters)):
        return "The stresses sit on the beat, and no syllable would sit better on another note."
    word = _word_of(line, fights[0][0])
    return f"The stress of “{word}” fights the beat, and has no room to move. Try other takes."


def _word_of(line: Line, syllable: int) -> str:
    return [word.text for word in line.words for _ in word.syllables][syllable]
