"""The words in one row under the notes. Click a syllable to select it; double-click to retype."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen

from songstudio.editing.lookup import lines_between, syllable_labels
from songstudio.song import Line
from songstudio.ui.roll.canvas import Canvas
from songstudio.ui.roll.viewport import KEYS_PX, Viewport
from songstudio.ui.session import Session
from songstudio.ui.theme import colours, faded
from songstudio.ui.transport import Transport

_HEIGHT_PX, _LEADER_PX = 32, 7
_REACH_PX = 200  # how far a crowded line's words may stand from their notes
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft


class Label(NamedTuple):
    """A syllable and the notes that it is sung on or, zoomed out, a whole line and all of its."""

    text: str
    line: int
    notes: range
    x: float  # where it would like to stand: under its first note
    width: float


def spread(wanted: Sequence[float], widths: Sequence[float]) -> list[float]:
    """Left edges in order that do not overlap, as near as can be to those wanted."""
    runs: list[tuple[float, int, float]] = []  # of touching labels: left edge, count and width
    for x, width in zip(wanted, widths, strict=True):
        count = 1
        while runs and runs[-1][0] + runs[-1][2] > x:
            left, others, reach = runs.pop()
            x = (left * others + (x - reach) * count) / (others + count)
            count, width = count + others, width + reach
        runs.append((x, count, width))
    edges: list[float] = []
    for x, count, _ in runs:
        for _ in range(count):
            edges.append(x)
            x += widths[len(edges) - 1]
    return edges


class SyllableLane(Canvas):
    edit_wanted = Signal(int)  # the tick of a note

    def __init__(self, session: Session, transport: Transport, view: Viewport) -> None:
        super().__init__("Syllables", session, transport, view)
        self.setFixedHeight(_HEIGHT_PX)
        self.setToolTip("Double-click a syllable to change it.")
        transport.sounding_changed.connect(self.update)

    def labels(self) -> list[tuple[Label, QRectF]]:
        view, song = self.view, self.session.shown
        start, end = view.tick(-_REACH_PX), view.tick(self.width() + _REACH_PX)
        labels = [
            label
            for number in lines_between(song, start, end)
            for label in self._labels(song.lines[number], number)
            if label.x < self.width() + _REACH_PX
        ]
        edges = spread([each.x for each in labels], [each.width for each in labels])
        free = float(KEYS_PX + 3)  # the words of notes in sight are not spread out of it
        for i, label in enumerate(labels):
            if label.x >= KEYS_PX:
                edges[i] = max(edges[i], free)
                free = edges[i] + label.width
        return [
            (label, QRectF(x, _LEADER_PX, label.width, _HEIGHT_PX - _LEADER_PX - 3))
            for label, x in zip(labels, edges, strict=True)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        c, song, ticks = colours(), self.session.shown, self.session.shown_ticks
        sounding = self.transport.sounding
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), c.canvas)
            painter.fillRect(0, 0, self.width(), 1, c.border)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (text, number, notes, x, width), rect in self.labels():
                if rect.right() < KEYS_PX or rect.left() > self.width():
                    continue
                line = song.lines[number]
                if sounding and sounding.line == number and sounding.position in notes:
                    painter.fillRect(rect.adjusted(-2, 0, -2, 0), faded(c.playhead, 70))
                elif notes and line.notes[notes[0]].start_tick in ticks:
                    painter.fillRect(rect.adjusted(-2, 0, -2, 0), faded(c.selected, 130))
                if notes:
                    painter.setPen(QPen(c.bar_line, 1))
                    painter.drawLine(QPointF(x + 0.5, 1), rect.topLeft() + QPointF(0.5, 1))
                    held_until = self.view.x(line.notes[notes[-1]].end_tick) - 4
                    if len(notes) > 1 and held_until > rect.left() + width + 4:
                        y = rect.bottom() - 5.5
                        painter.drawLine(QPointF(rect.right(), y), QPointF(held_until, y))
                painter.setPen(c.text if notes else c.warning)
                painter.drawText(rect.adjusted(0, 0, 20, 0), _LEFT, text)
            painter.fillRect(0, 1, KEYS_PX, self.height(), c.panel)
            painter.setPen(c.muted)
            corner = QRect(0, 2, KEYS_PX, self.height())
            painter.drawText(corner, Qt.AlignmentFlag.AlignCenter, "Words")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.session.propose(None)
        if ticks := self._ticks_at(event.position().x()):
            self.session.select_notes(ticks)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if ticks := self._ticks_at(event.position().x()):
            self.edit_wanted.emit(ticks[0])

    def _ticks_at(self, x: float) -> list[int]:
        lines = self.session.shown.lines
        hits = (label for label, rect in self.labels() if rect.left() <= x < rect.right())
        return [lines[label.line].notes[n].start_tick for label in hits for n in label.notes]

    def _labels(self, line: Line, number: int) -> Iterator[Label]:
        metrics, view = self.fontMetrics(), self.view
        x, right = view.x(line.notes[0].start_tick), view.x(line.notes[-1].end_tick)
        if right - x < 12 * len(line.syllables):
            if right - x > 24:
                text = metrics.elidedText(line.text, Qt.TextElideMode.ElideRight, right - x)
                width = metrics.horizontalAdvance(text) + 4
                yield Label(text, number, range(len(line.notes)), x, width)
            return
        for syllable, text in zip(line.syllables, syllable_labels(line), strict=True):
            notes = syllable.link.notes if syllable.link else range(0)
            x = view.x(line.notes[notes[0]].start_tick) if notes else x
            gap = 1 if text.endswith("-") else 5
            yield Label(text, number, notes, x, metrics.horizontalAdvance(text) + gap)
            x = view.x(line.notes[notes[-1]].end_tick) if notes else x
