"""What a drag in the roll does. It only previews until it is let go, and is then one undo step."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from songstudio.editing import notes
from songstudio.editing.lookup import notes_between
from songstudio.editing.notes import Edited
from songstudio.song import MAX_TICK, Note, Song
from songstudio.ui.roll.viewport import Viewport
from songstudio.ui.session import Session


@dataclass(frozen=True)
class Pointer:
    """Where the pointer is in the music, so that scrolling during a drag needs no special care."""

    tick: int
    pitch: int
    free: bool  # Alt suspends snapping


class Gesture:
    def drag(self, pointer: Pointer) -> None:
        raise NotImplementedError

    def release(self) -> None:
        pass


class NoteGesture(Gesture):
    label = ""

    def __init__(
        self,
        session: Session,
        view: Viewport,
        note: Note,
        start: Pointer,
        sound: Callable[[int], None],
    ) -> None:
        self.session, self.view, self.note, self.start, self.sound = (
            session,
            view,
            note,
            start,
            sound,
        )
        self.song, self.ticks = session.song, session.selection.ticks
        self.result: Edited | None = None
        self._amounts: tuple[int, ...] = ()

    def amounts(self, pointer: Pointer) -> tuple[int, ...]:
        """The size of the edit. The song is only made again when this changes."""
        raise NotImplementedError

    def apply(self, *amounts: int) -> Edited:
        raise NotImplementedError

    def drag(self, pointer: Pointer) -> None:
        if (amounts := self.amounts(pointer)) != self._amounts:
            self._amounts = amounts
            self.result = self.apply(*amounts)
            self.session.preview(self.result)

    def release(self) -> None:
        if result := self.result:
            self.session.edit(self.label, lambda _: result)

    def cancel(self) -> None:
        self.session.preview(None)

    def snapped(self, tick: int, pointer: Pointer) -> int:
        return tick if pointer.free else self.view.snap(self.song, max(0, tick))


class Move(NoteGesture):
    label = "Move Notes"
    _semitones = 0

    def amounts(self, pointer: Pointer) -> tuple[int, ...]:
        grid = 1 if pointer.free else self.view.grid_ticks
        return round(
            (pointer.tick - self.start.tick) / grid
        ) * grid, pointer.pitch - self.start.pitch

    def apply(self, *amounts: int) -> Edited:
        by_ticks, semitones = amounts
        if semitones != self._semitones:
            self._semitones = semitones
            self.sound(max(0, min(self.note.pitch + semitones, 127)))
        return notes.move(self.song, self.ticks, by_ticks, semitones)


class ResizeStart(NoteGesture):
    label = "Resize Notes"

    def amounts(self, pointer: Pointer) -> tuple[int, ...]:
        start = self.snapped(self.note.start_tick + pointer.tick - self.start.tick, pointer)
        latest = self.note.end_tick - min(_least(self.view, pointer), self.note.length_ticks)
        return (min(start, latest) - self.note.start_tick,)

    def apply(self, *amounts: int) -> Edited:
        return notes.resize(self.song, self.ticks, start_by=amounts[0])


class ResizeEnd(NoteGesture):
    label = "Resize Notes"

    def amounts(self, pointer: Pointer) -> tuple[int, ...]:
        end = self.snapped(self.note.end_tick + pointer.tick - self.start.tick, pointer)
        earliest = self.note.start_tick + min(_least(self.view, pointer), self.note.length_ticks)
        return (max(end, earliest) - self.note.end_tick,)

    def apply(self, *amounts: int) -> Edited:
        return notes.resize(self.song, self.ticks, end_by=amounts[0])


class Draw(NoteGesture):
    """A click draws `note`; dragging sets its length."""

    label = "Draw Note"

    def amounts(self, pointer: Pointer) -> tuple[int, ...]:
        if pointer == self.start:
            return (self.note.length_ticks,)
        length = self.snapped(pointer.tick, pointer) - self.note.start_tick
        return (min(max(length, _least(self.view, pointer)), MAX_TICK - self.note.start_tick),)

    def apply(self, *amounts: int) -> Edited:
        note = Note(self.note.start_tick, amounts[0], self.note.pitch)
        return notes.draw(self.song, note, self.session.line)


class Box(Gesture):
    def __init__(self, session: Session, view: Viewport, start: Pointer) -> None:
        self._session, self._view = session, view
        self._start = self._end = start
        self._before = session.selection

    @property
    def rect(self) -> QRectF:
        view, corners = self._view, (self._start, self._end)
        xs = sorted(view.x(corner.tick) for corner in corners)
        ys = sorted(view.y(corner.pitch) for corner in corners)
        return QRectF(QPointF(xs[0], ys[0]), QPointF(xs[1], ys[1] + view.row_px))

    def drag(self, pointer: Pointer) -> None:
        self._end = pointer
        ticks = _ticks_within(self._session.song, self._start, pointer)
        self._session.select_notes(self._before.ticks | ticks)


def _ticks_within(song: Song, one: Pointer, other: Pointer) -> set[int]:
    start, end = sorted((one.tick, other.tick))
    low, high = sorted((one.pitch, other.pitch))
    return {
        p.note.start_tick for p in notes_between(song, start, end) if low <= p.note.pitch <= high
    }


def _least(view: Viewport, pointer: Pointer) -> int:
    return max(notes.SHORTEST_TICKS, 1 if pointer.free else view.grid_ticks)
