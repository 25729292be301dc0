"""A line's syllables against its notes. Drag a syllable to another note, or its end to hold it."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QScrollArea, QWidget

from songstudio.editing import links, room
from songstudio.editing.notes import Edited
from songstudio.song import Line
from songstudio.ui.alignment.layout import LinkLayout
from songstudio.ui.alignment.link_painting import paint_links
from songstudio.ui.session import Selection, Session
from songstudio.ui.theme import colours
from songstudio.ui.transport import Transport

_EDGE_PX = 10
_NO_LINE = "Select a line to see which note each syllable is sung on."
_NO_NOTES = "This line has no notes yet. Press Write, or draw some."
_NO_WORDS = "These notes have no words yet. Type some, or press Write."


@dataclass
class _Drag:
    number: int
    index: int
    by_end: bool
    start_x: float
    places: LinkLayout  # as they were at the press
    result: Edited | None = None


class LinkView(QWidget):
    def __init__(self, session: Session, transport: Transport, scroller: QScrollArea) -> None:
        super().__init__(accessibleName="Syllables and their notes", mouseTracking=True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._session, self._transport, self._scroller = session, transport, scroller
        self._drag: _Drag | None = None
        self._playing_line: int | None = None
        self._places: tuple[object, LinkLayout] | None = None
        session.shown_changed.connect(self._refresh)
        session.selection_changed.connect(self._stop_following)
        session.changed.connect(self.cancel_gesture)
        transport.sounding_changed.connect(self._follow)
        transport.state_changed.connect(self._follow)

    @property
    def number(self) -> int | None:
        """The line on show: the one being dragged, heard or worked on."""
        number = self._session.line if self._playing_line is None else self._playing_line
        number = self._drag.number if self._drag else number
        return number if number is not None and number < len(self._session.shown.lines) else None

    @property
    def line(self) -> Line:
        return Line() if self.number is None else self._session.shown.lines[self.number]

    @property
    def places(self) -> LinkLayout:
        """Empty unless the line has both words and notes."""
        line = self.line if self.line.words and self.line.notes else Line()
        width, held = (
            self._scroller.viewport().width(),
            self._drag.places.column_px if self._drag else 0,
        )
        made_for = (line, width, self.height(), held)
        if self._places is None or self._places[0] != made_for:
            layout = LinkLayout.of(line, self.fontMetrics(), width, self.height(), held)
            self._places = made_for, layout
        return self._places[1]

    def cancel_gesture(self) -> bool:
        drag, self._drag = self._drag, None
        if drag:
            self._session.preview(None)
        return drag is not None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().canvas)
            if self.places.notes and (number := self.number) is not None:
                sounding = self._transport.sounding
                paint_links(painter, self.places, self._session, number, sounding)
            else:
                painter.setPen(colours().muted)
                text = _NO_NOTES if self.line.words else _NO_WORDS if self.line.notes else _NO_LINE
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number, at = self.number, event.position()
        if self._session.proposal or number is None or not self.places.notes:
            self._session.propose(None)
            return
        line, places = self.line, self.places
        self._session.select(Selection((number,)))
        self._session.reveal_wanted.emit()
        if (grip := self._grip(at)) is not None:
            link = line.syllables[grip[0]].link
            self._session.select_notes(
                line.notes[n].start_tick for n in (link.notes if link else ())
            )
            if event.button() == Qt.MouseButton.LeftButton:
                self._drag = _Drag(number, *grip, at.x(), places)
        elif places.notes[position := places.position(at.x())].contains(at):
            self._session.select_notes({line.notes[position].start_tick})
            self._transport.player.preview(line.notes[position].pitch)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        number, line, grip = self.number, self.line, self._grip(event.position())
        if number is not None and grip and (link := line.syllables[grip[0]].link):
            pinned = links.set_pins(line, [grip[0]], not link.pinned)
            self._session.edit(
                "Unpin" if link.pinned else "Pin", lambda s: s.with_lines({number: pinned})
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if (drag := self._drag) is None:
            shapes, grip = Qt.CursorShape, self._grip(at)
            self.setCursor(
                shapes.ArrowCursor
                if not grip
                else shapes.SplitHCursor
                if grip[1]
                else shapes.OpenHandCursor
            )
        elif drag.result or abs(at.x() - drag.start_x) >= 4:
            song, places = self._session.song, drag.places
            line, x = song.lines[drag.number], at.x()
            if link := line.syllables[drag.index].link:
                x += places.notes[link.notes[-1 if drag.by_end else 0]].center().x() - drag.start_x
            edit = room.hold_until if drag.by_end else room.move_syllable
            line = edit(line, drag.index, places.position(x))
            link = line.syllables[drag.index].link
            ticks = frozenset(line.notes[n].start_tick for n in (link.notes if link else ()))
            drag.result = Edited(song.with_lines({drag.number: line}), ticks)
            self._session.preview(drag.result)
            self._scroller.ensureVisible(round(at.x()), 0, 20, 0)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag and (result := drag.result):
            self._session.edit(
                "Hold Syllable" if drag.by_end else "Move Syllable", lambda _: result
            )

    def _grip(self, at: QPointF) -> tuple[int, bool] | None:
        """The syllable under the pointer, and whether the pointer is on its end."""
        for index, rect in enumerate(self.places.syllables):
            if rect.adjusted(0, -3, 6, 3).contains(at):
                linked = self.line.syllables[index].link is not None
                return index, linked and at.x() >= rect.right() - min(_EDGE_PX, rect.width() / 3)
        return None

    def _follow(self) -> None:
        if self._transport.auditioned:
            self._playing_line = None  # it stays on the take, and not the bars around it
        elif sounding := self._transport.sounding:
            self._playing_line = sounding.line
        elif not self._transport.playing:
            self._playing_line = None
        self._refresh()

    def _stop_following(self) -> None:
        self._playing_line = None

    def _refresh(self) -> None:
        self.setMinimumWidth(self.places.width_px)
        self.update()
