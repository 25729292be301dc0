"""The whole song at a glance. Drag a section to move it, or its right edge to change its bars."""

from dataclasses import dataclass
from html import escape

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from songstudio.editing import form
from songstudio.editing.notes import Edited
from songstudio.song import Song, SongError
from songstudio.ui.form.blocks import (
    BLOCK_PX,
    MARGIN_PX,
    TOP_PX,
    Block,
    blocks,
    paint_block,
    widths,
    with_room,
)
from songstudio.ui.form.commands import SectionCommands
from songstudio.ui.roll.viewport import KEYS_PX, Viewport
from songstudio.ui.session import Session
from songstudio.ui.theme import colours
from songstudio.ui.transport import Transport
from songstudio.ui.widgets import InlineEditor

HEIGHT_PX = 57
_EDGE_PX = 6
_SLACK_PX = 5
_COPYING = Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier
_HOW = "Drag to move, or with Alt to copy. Drag the right edge for more or fewer bars."
_EMPTY = "Verses and choruses appear here. Type a heading such as [Verse], or press +."


@dataclass
class _Drag:
    index: int
    by_edge: bool
    start_x: float
    widths_px: list[float]  # as they were at the press, so that the edge stays under the pointer
    by_px: float | None = None  # None while it is still a click
    copying: bool = False
    resized: Song | None = None
    obstacle: str = ""  # why the edge has stopped short of the pointer


class FormStrip(QWidget):
    menu_wanted = Signal(QPoint)

    def __init__(
        self, session: Session, transport: Transport, view: Viewport, commands: SectionCommands
    ) -> None:
        super().__init__(accessibleName="Form", mouseTracking=True)
        self.setFixedHeight(HEIGHT_PX)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._session, self._transport, self._view = session, transport, view
        self._commands = commands
        self.editor = InlineEditor(self, "Section name")
        self._drag: _Drag | None = None
        self._left_px = 0.0  # how far it has scrolled, in a song of very many sections
        self._laid_out: tuple[Song, object, list[Block]] | None = None
        self._playhead_x = 0
        self._painted: object = None
        view.changed.connect(lambda: self.update(0, TOP_PX + BLOCK_PX + 1, self.width(), HEIGHT_PX))
        session.proposal_changed.connect(self._update_if_changed)
        session.selection_changed.connect(self._reveal)
        session.changed.connect(self.cancel_gesture)
        transport.moved.connect(self._move_playhead)

    @property
    def blocks(self) -> list[Block]:
        drag = self._drag
        song = drag.resized if drag and drag.resized else self._session.audible
        state = self.width(), self._left_px
        if not self._laid_out or self._laid_out[0] is not song or self._laid_out[1] != state:
            sizes = list(drag.widths_px) if drag else widths(song, self.width())
            if drag and drag.resized:
                added = (
                    song.sections[drag.index].bars - self._session.song.sections[drag.index].bars
                )
                sizes[drag.index] = max(24, sizes[drag.index] + added * self._bar_px(drag))
            self._laid_out = song, state, blocks(song, sizes, self._left_px)
        return self._laid_out[2]

    def rename(self) -> None:
        if (index := self._commands.chosen()) is None:
            return

        def place() -> QRect:
            rect = self.blocks[index].rect.toRect()
            return QRect(rect.left(), rect.top() + 2, max(rect.width(), 130), 24)

        def accept(name: str, _step: int) -> None:
            self._session.edit("Rename Section", lambda song: form.rename(song, index, name))

        self.editor.open(place, self._session.song.sections[index].name, accept)

    def cancel_gesture(self) -> bool:
        drag, self._drag = self._drag, None
        self._laid_out = None if drag else self._laid_out
        self.editor.cancel()
        if drag and drag.resized:
            self._session.preview(None)
        self.update() if drag else self._update_if_changed()
        return drag is not None

    def paintEvent(self, event: QPaintEvent) -> None:
        c, drag, session = colours(), self._drag, self._session
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.blocks:
                painter.setPen(c.muted)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, _EMPTY)
            current, area = session.section, QRectF(event.rect()).adjusted(-2, 0, 2, 0)
            moving = drag.index if drag and drag.by_px is not None and not drag.by_edge else None
            for index, block in enumerate(self.making_way()):
                if block.rect.intersects(area):
                    painter.setOpacity(0.3 if index == moving and drag and not drag.copying else 1)
                    chosen = index == session.selection.section
                    paint_block(painter, block, self.font(), index == current, chosen)
            painter.setOpacity(1)
            if drag is None or drag.by_px is None or moving is None:
                self._paint_position(painter)
                return
            painter.translate(drag.by_px, 0)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(c.panel)
            painter.drawRoundedRect(self.blocks[moving].rect, 6, 6)
            paint_block(painter, self.blocks[moving], self.font(), True, True)

    def making_way(self) -> list[Block]:
        """The blocks as they will stand once the section that is being dragged is dropped."""
        drag = self._drag
        if drag is None or drag.by_px is None or drag.by_edge:
            return self.blocks
        gap = self._gap_at(drag.start_x + drag.by_px)
        return with_room(self.blocks, drag.index, gap, drag.copying)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._session.propose(None)
        at = event.position()
        if self._drag or (index := self._index_at(at.x())) is None:
            return
        block = self.blocks[index]
        self._commands.go_to(index)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if block.link_rect.contains(at):
            self._commands.make_own()
        else:
            sizes = widths(self._session.song, self.width())
            self._drag = _Drag(index, self._on_edge(block, at), at.x(), sizes)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, drag = event.position(), self._drag
        if drag is None:
            self.setCursor(self._shape_at(at))
        elif drag.by_px is not None or abs(at.x() - drag.start_x) >= _SLACK_PX:
            drag.by_px, drag.copying = at.x() - drag.start_x, bool(event.modifiers() & _COPYING)
            if drag.by_edge:
                self._preview_bars(drag, round(drag.by_px / self._bar_px(drag)))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not (drag := self._drag) or event.button() != Qt.MouseButton.LeftButton:
            return
        gap = self._gap_at(event.position().x())
        self.cancel_gesture()
        if resized := drag.resized:
            self._session.edit("Resize Section", lambda _: resized, follow=False)
            if drag.obstacle:
                self._session.refuse(drag.obstacle)
        elif drag.by_px is not None and not drag.by_edge:
            if event.modifiers() & _COPYING:
                self._commands.duplicate(gap)
            else:
                self._commands.move_to(gap - (gap > drag.index))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._index_at(event.position().x()) is not None:
            self.rename()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._session.picked.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scroll_by(-(event.angleDelta().x() + event.angleDelta().y()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tip = ""
            if (index := self._index_at(event.x())) is not None:
                block = self.blocks[index]
                tip = f"{block.name}. {_HOW}"
                if block.link_rect.contains(QPointF(event.pos())):
                    tip = f"Follows {block.source}. Click to make it its own."
            QToolTip.showText(event.globalPos(), f"<p>{escape(tip)}</p>" if tip else "", self)
            return True
        return super().event(event)

    def _paint_position(self, painter: QPainter) -> None:
        """A bar under the blocks shows what the roll has in sight, and a line the playhead."""
        c, view = colours(), self._view
        left, right = (self._x(view.tick(KEYS_PX + x)) for x in (0, view.width_px))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(c.muted)
        painter.drawRoundedRect(QRectF(left, TOP_PX + BLOCK_PX + 2, right - left, 3), 1.5, 1.5)
        if self._transport.playing:
            painter.fillRect(self._playhead_x, TOP_PX, 2, BLOCK_PX, c.playhead)

    def _preview_bars(self, drag: _Drag, added: int) -> None:
        song = self._session.song
        wanted = song.sections[drag.index].bars + added
        try:
            drag.resized = form.resize(song, drag.index, wanted)
        except SongError:
            return
        section = drag.resized.sections[drag.index]
        drag.obstacle = form.why_no_shorter(section) if section.bars > wanted else ""
        self._session.hinted.emit(drag.obstacle)
        self._session.preview(Edited(drag.resized, frozenset()))

    def _bar_px(self, drag: _Drag) -> float:
        return max(
            8, drag.widths_px[drag.index] / max(4, self._session.song.sections[drag.index].bars)
        )

    def _x(self, tick: int) -> float:
        placed = [block for block in self.blocks if block.span]
        inside = (block for block in placed if block.span and tick < block.span[1])
        return next(inside, placed[-1]).x(tick) if placed else -9

    def _index_at(self, x: float) -> int | None:
        inside = (i for i, b in enumerate(self.blocks) if b.rect.left() <= x <= b.rect.right() + 3)
        return next(inside, None)

    def _gap_at(self, x: float) -> int:
        return sum(block.rect.center().x() < x for block in self.blocks)

    def _on_edge(self, block: Block, at: QPointF) -> bool:
        resizable = bool(block.span) or not block.section.lines
        return resizable and at.x() >= block.rect.right() - _EDGE_PX

    def _shape_at(self, at: QPointF) -> Qt.CursorShape:
        if (index := self._index_at(at.x())) is None:
            return Qt.CursorShape.ArrowCursor
        if self.blocks[index].link_rect.contains(at):
            return Qt.CursorShape.PointingHandCursor
        on_edge = self._on_edge(self.blocks[index], at)
        return Qt.CursorShape.SizeHorCursor if on_edge else Qt.CursorShape.OpenHandCursor

    def _move_playhead(self) -> None:
        tick = self._transport.playhead_tick
        if (x := -9 if tick is None else round(self._x(tick))) != self._playhead_x:
            for each in (x, self._playhead_x):
                self.update(each - 1, 0, 4, self.height())
            self._playhead_x = x

    def _reveal(self) -> None:
        if (index := self._session.section) is not None and index < len(self.blocks):
            rect = self.blocks[index].rect
            self._scroll_by(min(0, rect.left() - MARGIN_PX) + max(0, rect.right() - self.width()))
        self._update_if_changed()

    def _scroll_by(self, right_px: float) -> None:
        total_px = sum(widths(self._session.audible, self.width())) + 2 * MARGIN_PX
        self._left_px = max(0, min(self._left_px + right_px, round(total_px) - self.width()))
        self._update_if_changed()

    def _update_if_changed(self) -> None:
        """Most edits, such as a typed letter, leave the strip as it is."""
        song, session = self._session.audible, self._session
        shape = [
            (s.name, s.kind, s.repeats, s.start_tick, s.bars or len(s.lines)) for s in song.sections
        ]
        state = shape, song.key_changes, song.tempos, session.section, session.selection.section
        if (state, self._left_px) != self._painted:
            self._painted = state, self._left_px
            self.update()
