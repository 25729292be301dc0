"""Moving or holding a syllable on a full line. A note is split, so that no word loses its own."""

from collections.abc import Callable

from songstudio.editing import links
from songstudio.editing.notes import SHORTEST_TICKS
from songstudio.editing.phrase import Traced, rebuilt, traced
from songstudio.song import TICKS_PER_QUARTER, Line, Note


def move_syllable(line: Line, index: int, position: int) -> Line:
    moved = _with_room(links.move_syllable, line, index, position)
    link, added = line.syllables[index].link, len(moved.notes) - len(line.notes)
    if link and added and position < link.first_note:  # it holds on, so later words stay put
        return links.hold_until(moved, index, link.notes[-1] + added)
    return moved


def hold_until(line: Line, index: int, position: int) -> Line:
    return _with_room(links.hold_until, line, index, position)


def halves(note: Note) -> tuple[Note, Note]:
    """The note in two, cut on the coarsest grid that falls inside it, near its middle."""
    middle = cut = note.start_tick + note.length_ticks // 2
    for grid in (TICKS_PER_QUARTER, TICKS_PER_QUARTER // 2, TICKS_PER_QUARTER // 4):
        if abs((nearest := round(middle / grid) * grid) - middle) <= note.length_ticks / 4:
            cut = nearest
            break
    return (
        Note(note.start_tick, cut - note.start_tick, note.pitch),
        Note(cut, note.end_tick - cut, note.pitch),
    )


def _with_room(
    edit: Callable[[Line, int, int], Line], line: Line, index: int, position: int
) -> Line:
    """The edit borrows the spare notes of melismas by itself, so each split only makes one."""
    position = max(0, min(position, len(line.notes) - 1))
    while True:
        result = edit(line, index, position)
        pairs = enumerate(zip(line.syllables, result.syllables, strict=True))
        lost = [i for i, (before, after) in pairs if before.link and not after.link]
        if not lost or line.syllables[index].link is None:
            return result
        earlier = lost[0] < index
        later = (s.link for s in line.syllables[index + 1 :] if s.link and s.link.pinned)
        pin = next((p.first_note for p in later if p.first_note > position), len(line.notes))
        side = range(position) if earlier else range(position + 1, pin)
        long = [p for p in (*side, position) if line.notes[p].length_ticks >= 4 * SHORTEST_TICKS]
        if not long:
            return result
        # Each syllable on the way to it must move, so a far note has to be much the longer.
        chosen = max(
            long, key=lambda p: (p in side, line.notes[p].length_ticks / 3 ** abs(p - position))
        )
        notes = traced(line)
        notes[chosen : chosen + 1] = [Traced(half, chosen) for half in halves(line.notes[chosen])]
        line, position = rebuilt(line, notes), position + earlier
