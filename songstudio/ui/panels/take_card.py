"""One take in the list: its outline or its words, played by a click, and a button to keep it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton

from songstudio.song import Line, Note
from songstudio.ui.icons import draw_icon
from songstudio.ui.theme import colours
from songstudio.ui.widgets import button, configured, describe

_OUTLINE_NOTES = 120  # the opening of a long take says more than all of it, too small to see
_SHOWN_LINES = 4
_HEIGHT = 52
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter


class TakeCard(QAbstractButton):
    def __init__(
        self, name: str, tip: str, keep: Callable[[], None] | None, of_words: bool
    ) -> None:
        super().__init__()
        configured(self, text=name, focusPolicy=Qt.FocusPolicy.TabFocus)
        describe(self, name, tip)
        self.setFixedHeight(_HEIGHT)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._notes: tuple[Note, ...] = ()
        self._of_words, self._words = of_words, ""
        self._heard = False
        self.keep = button("Keep", f"Put {name.lower()} in the song", keep or (lambda: None))
        self.keep.setParent(self)
        self.keep.setAccessibleName(f"Keep {name.lower()}")
        self.keep.setVisible(keep is not None)
        self._is_take = keep is not None

    def show_take(self, lines: Sequence[Line], heard: bool, kept: bool) -> None:
        self._notes = tuple(note for line in lines for note in line.notes)[:_OUTLINE_NOTES]
        self._heard = heard
        if self._of_words:
            more = ["…"] * (len(lines) > _SHOWN_LINES)
            self._words = "\n".join([line.text for line in lines[:_SHOWN_LINES]] + more)
            self.setAccessibleDescription(self._words)
            self._lay_out()
        self.keep.setText("Kept" if kept else "Keep")
        self.keep.setEnabled(not kept)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        size = self.keep.sizeHint()
        self.keep.setGeometry(
            self.width() - size.width() - 8,
            (self.height() - size.height()) // 2,
            size.width(),
            size.height(),
        )
        needed = QFontMetricsF(self.font()).boundingRect(self._words_area(), _WRAPPED, self._words)
        self.setFixedHeight(max(_HEIGHT, round(needed.height()) + 12))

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
            self._paint_words(painter) if self._of_words else self._paint_notes(painter)

    def _words_area(self) -> QRectF:
        right = self.keep.x() - 4 if self._is_take else self.width() - 8
        return QRectF(40, 5, right - 40, self.height() - 10)

    def _paint_words(self, painter: QPainter) -> None:
        painter.drawText(self._words_area(), _WRAPPED, self._words)

    def _paint_notes(self, painter: QPainter) -> None:
        c = colours()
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
