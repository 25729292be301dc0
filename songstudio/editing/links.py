"""Edits to which notes a line's syllables are sung on. Order is kept and no syllable is dropped."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from songstudio.song import Line, Link

Links = list[Link | None]


def links_of(line: Line) -> Links:
    return [syllable.link for syllable in line.syllables]


def move_syllable(line: Line, index: int, position: int) -> Line:
    """Pin a syllable to a note. Earlier syllables make way or hold on, later ones move along."""
    if not 0 <= position < len(line.notes):
        return line
    links = links_of(line)
    old = links[index]
    if old and old.first_note == position:
        return line
    _make_way(links, index, position)
    # A held syllable gives up its spare notes before it pushes anything.
    count = max(1, old.notes.stop - max(position, old.first_note)) if old else 1
    return _flow(line, links, index, Link(position, count, pinned=True))


def hold_until(line: Line, index: int, position: int) -> Line:
    """Pin a syllable so that it ends on a note, which makes or undoes a melisma."""
    links = links_of(line)
    link = links[index]
    if link is None:
        return line
    count = max(1, min(position + 1, len(line.notes)) - link.first_note)
    if count == link.note_count:
        return line
    return _flow(line, links, index, Link(link.first_note, count, pinned=True))


def set_pins(line: Line, indexes: Sequence[int], pinned: bool) -> Line:
    links = [
        replace(link, pinned=pinned) if link and i in indexes else link
        for i, link in enumerate(links_of(line))
    ]
    return line.with_notes(line.notes, links)


def seat_leftovers(line: Line) -> Line:
    """Give notes without words to syllables without notes, moving others only if need be."""
    links = links_of(line)
    free = 0
    for i, link in enumerate(links):
        stop = next((later.first_note for later in links[i:] if later), len(line.notes))
        if link is None and free < stop:
            link = links[i] = Link(free)
        free = link.notes.stop if link else free
    seats = [link for link in links if link]
    sung = {position for link in seats for position in link.notes}
    spare = [Link(position) for position in range(len(line.notes)) if position not in sung]
    if None in links and spare and not any(link.pinned for link in seats):
        seats = sorted(seats + spare, key=lambda link: link.first_note)
        links = [*seats, *[None] * len(links)][: len(links)]
    return line.with_notes(line.notes, links)


def _make_way(links: Links, index: int, position: int) -> None:
    """Fit the syllables before `index` on the notes before `position`."""
    old = links[index]
    if old and index and (before := links[index - 1]) and before.notes.stop == old.first_note:
        links[index - 1] = replace(before, note_count=max(1, position - before.first_note))
    stop = position
    for i in reversed(range(index)):
        if link := links[i]:
            if link.notes.stop <= stop:
                return
            first = min(link.first_note, stop - 1)
            stays = link.pinned and first == link.first_note
            links[i] = Link(first, stop - first, stays) if first >= 0 else None
            stop = max(first, 0)


def _flow(line: Line, links: Links, index: int, link: Link) -> Line:
    """Set one link, and lay the syllables after it on the notes that follow, up to the next pin."""
    old = links_of(line)
    pins = (
        (i, later.first_note)
        for i, later in enumerate(old)
        if i > index and later and later.pinned and later.first_note >= link.notes.stop
    )
    end, stop = next(pins, (len(links), len(line.notes)))
    # How many fresh notes each syllable takes: none where it shares one, as in an elision.
    wanted = [
        this.notes.stop - max(this.first_note, before.notes.stop if before else 0) if this else 1
        for before, this in pairwise(old[index:end])
    ]
    needed = sum(min(1, count) for count in wanted)
    sung_stop = max((held.notes.stop for held in old[index:end] if held), default=0)
    links[index] = replace(link, note_count=min(link.note_count, stop - link.first_note))
    free = link.notes.stop
    for i, count in enumerate(wanted, index + 1):
        needed -= min(1, count)
        if count == 0:
            links[i] = Link(free - 1) if links[i - 1] else None
        elif free < stop:
            count = max(1, min(count, stop - free - needed))
            if needed == 0:
                count = max(count, min(sung_stop, stop) - free)
            links[i] = Link(free, count)
            free += count
        else:
            links[i] = None
    return line.with_notes(line.notes, links)
