"""One take in the list: its outline, played by a click, and a button to keep it."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton

from songstudio.song import Note
from songstudio.ui.icons import draw_icon
from songstudio.ui.theme import colours
from songstudio.ui.widgets import button, configured, describe

_OUTLINE_NOTES = 120  # the opening of a long take says more than all of it, too small to see


class TakeCard(QAbstractButton):
    def __init__(self, name: str, tip: str, keep: Callable[[], None] | None) -> None:
        super().__init__()
        configured(self, text=name, focusPolicy=Qt.FocusPolicy.TabFocus)
        describe(self, name, tip)
        self.setFixedHeight(52)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._notes: tuple[Note, ...] = ()
        self._heard = False
        self.keep = button("Keep", f"Put {name.lower()} in the song", keep or (lambda: None))
        self.keep.setParent(self)
        self.keep.setAccessibleName(f"Keep {name.lower()}")
        self.keep.setVisible(keep is not None)
        self._is_take = keep is not None

    def show_take(self, notes: tuple[Note, ...], heard: bool, kept: bool) -> None:
        self._notes, self._heard = notes[:_OUTLINE_NOTES], heard
        self.keep.setText("Kept" if kept else "Keep")
        self.keep.setEnabled(not kept)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = self.keep.sizeHint()
        self.keep.setGeometry(
            self.width() - size.width() - 8,
            (self.height() - size.height()) // 2,
            size.width(),
            size.height(),
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        c = colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            marked = self._heard or self.hasFocus()
            painter.setPen(
                QPen(c.accent if marked else c.muted if self.underMouse() else c.border, 1)
            )
            painter.setBrush(c.tint if self._heard else c.canvas)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            draw_icon(painter, "play", QRectF(12, 27, 16, 16), c.accent if self._heard else c.muted)
            painter.setPen(c.text)
            painter.drawText(
                QRectF(0, 7, 40, 18), Qt.AlignmentFlag.AlignCenter, self.text().split()[-1]
            )
            if not (notes := self._notes):
                return
            area = QRectF(40, 9, self.keep.x() - 48, self.height() - 22)
            start, length = notes[0].start_tick, notes[-1].end_tick - notes[0].start_tick
            high, low = max(n.pitch for n in notes), min(n.pitch for n in notes)
            rows = max(high - low, 12)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(c.proposed.darker(125) if self._is_take else c.accent)
            for note in notes:
                x = area.left() + (note.start_tick - start) / length * area.width()
                y = area.center().y() + ((high + low) / 2 - note.pitch) / rows * area.height()
                width = max(1.2, note.length_ticks / length * area.width() - 0.6)
                painter.drawRoundedRect(QRectF(x, y, width, 3.5), 1, 1)
