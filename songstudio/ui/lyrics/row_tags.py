"""Tags that show what each row of the lyrics was taken as, and buttons that correct it."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QToolButton, QWidget

from songstudio.editing.row_kinds import read_as
from songstudio.song import RowKind
from songstudio.text import marked_as, row_kind
from songstudio.ui.lyrics.editor import LyricEditor
from songstudio.ui.lyrics.gutter import GUTTER_PX
from songstudio.ui.lyrics.marks import rows_in_sight
from songstudio.ui.theme import colours, faded
from songstudio.ui.widgets import configured, describe

# For each kind: its tag, and what its button says that it does.
_KINDS = {
    RowKind.WORDS: ("words", "Sing this row"),
    RowKind.HEADING: ("heading", "Start a section here"),
    RowKind.CHORDS: ("chords", "Play these chords under the next line"),
    RowKind.DIRECTION: ("direction", "Keep it for the performers, and do not sing it"),
    RowKind.TITLE: ("title", "Make it the song's title"),
    RowKind.PAGE: ("page text", "Keep it here only: it is neither sung nor exported"),
}
_MARGIN_PX = 6


class _Tag(NamedTuple):
    row: int
    kind: RowKind
    box: QRect
    text_box: QRect


class RowTags(QWidget):
    """Lies over the editor. Pointing at a tag shows a button for each other kind.

    A row of words shows its tag only while it is pointed at, at the right edge. That one takes a
    click, since the pointer often crosses it on the way to the words.
    """

    def __init__(self, editor: LyricEditor) -> None:
        super().__init__(editor)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        font = QApplication.font()
        font.setPointSizeF(0.85 * font.pointSizeF())
        self.setFont(font)
        self._editor = editor
        self._pointed: _Tag | None = None
        self.choices = configured(QFrame(editor), visible=False, autoFillBackground=True)
        self.choices.setFrameShape(QFrame.Shape.StyledPanel)
        layout = QHBoxLayout(self.choices)
        layout.setContentsMargins(1, 0, 1, 0)
        layout.setSpacing(0)
        self.buttons = {
            kind: configured(QToolButton(), text=name, font=font)
            for kind, (name, _) in _KINDS.items()
        }
        for kind, button in self.buttons.items():
            describe(button, f"Read as {button.text()}", _KINDS[kind][1])
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setStyleSheet("padding: 2px 1px")
            button.clicked.connect(partial(self._correct, kind))
            layout.addWidget(button)
        editor.viewport().setMouseTracking(True)
        for watched in (editor, editor.viewport(), editor.gutter):
            watched.installEventFilter(self)
        editor.textChanged.connect(self._forget)
        editor.verticalScrollBar().valueChanged.connect(self._forget)

    def tags(self, area: QRect | None = None) -> Iterator[_Tag]:
        editor, height = self._editor, self._editor.fontMetrics().height()
        view = editor.viewport().geometry()
        for row, _, block, rect in rows_in_sight(editor, area):
            if kind := row_kind(row.text or ""):
                width = self.fontMetrics().horizontalAdvance(_KINDS[kind][0]) + 2 * _MARGIN_PX
                right = view.right() if kind is RowKind.WORDS else GUTTER_PX
                top = view.top() + round(rect.top())
                box = QRect(right - width - _MARGIN_PX, top + 1, width, height - 2)
                text_box = QRect(view.left(), top, view.width(), round(rect.height()))
                yield _Tag(block.blockNumber(), kind, box, text_box)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self.parentWidget().rect())  # type: ignore[union-attr]
        elif event.type() == QEvent.Type.Leave and watched is self.parent():
            self._forget()
        elif isinstance(event, QMouseEvent) and not event.buttons():
            clicked = event.type() == QEvent.Type.MouseButtonRelease
            self._point_at(self.mapFromGlobal(event.globalPosition().toPoint()), clicked)
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        c = colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for tag in self.tags(event.rect()):
                if tag.kind is RowKind.WORDS and tag != self._pointed:
                    self._paint_chords(painter, tag)
                    continue
                bracketed = (self._editor.sheet.visible[tag.row][0].text or "").startswith("[")
                if tag.kind is RowKind.HEADING and bracketed and tag != self._pointed:
                    continue  # it says so itself
                if tag.kind not in (RowKind.WORDS, RowKind.HEADING):
                    painter.fillRect(tag.text_box, faded(c.canvas, 100))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(c.hover)
                painter.drawRoundedRect(tag.box, 4, 4)
                painter.setPen(c.muted)
                painter.drawText(tag.box, Qt.AlignmentFlag.AlignCenter, _KINDS[tag.kind][0])

    def _paint_chords(self, painter: QPainter, tag: _Tag) -> None:
        """Chords that came over a line's words wait at its end, if there is room."""
        row = self._editor.sheet.visible[tag.row][0]
        text = "  ".join(s.chord for s in row.line.syllables if s.chord) if row.line else ""
        taken = self._editor.fontMetrics().horizontalAdvance(row.text or "") + 3 * _MARGIN_PX
        room = tag.text_box.adjusted(taken, 0, -2 * _MARGIN_PX, 0)
        if text and room.width() > 0:
            painter.setPen(colours().muted)
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(
                room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text
            )

    def _point_at(self, point: QPoint, clicked: bool) -> None:
        level = (t for t in self.tags() if t.text_box.top() <= point.y() <= t.text_box.bottom())
        if (tag := next(level, None)) != self._pointed:
            self._pointed = tag
            self.choices.hide()
            self.update()
        if tag and tag.box.contains(point) and (clicked or tag.kind is not RowKind.WORDS):
            self._offer(tag)

    def _offer(self, tag: _Tag) -> None:
        """The buttons stand beside the row's text or, where there is no room, under it."""
        text = self._editor.sheet.visible[tag.row][0].text or ""
        for kind, button in self.buttons.items():
            fits = kind is not tag.kind and marked_as(text, kind) is not None
            button.setVisible(fits and (kind is not RowKind.TITLE or tag.row < 3))
        self.choices.adjustSize()
        width, words = self.choices.width(), tag.kind is RowKind.WORDS
        start = tag.text_box.left()
        free = start + self._editor.fontMetrics().horizontalAdvance(text) + 4 * _MARGIN_PX
        right = tag.box.left() if words else tag.text_box.right()
        if free + width <= right:
            left, top = (
                right - width if words else free,
                tag.box.center().y() - self.choices.height() // 2,
            )
        else:
            left, top = tag.box.right() - width if words else start, tag.text_box.bottom()
            if top + self.choices.height() > self.height():
                top = tag.text_box.top() - self.choices.height()
        self.choices.move(max(0, min(left, self.width() - width)), top)
        self.choices.show()
        self.choices.raise_()

    def _correct(self, kind: RowKind) -> None:
        tag, sheet = self._pointed, self._editor.sheet
        self._forget()
        if tag:
            self._editor.session.edit(
                f"Read as {_KINDS[kind][0].title()}",
                lambda song: read_as(song, sheet, tag.row, kind),
                follow=False,
            )

    def _forget(self) -> None:
        if self._pointed:
            self.update()
        self._pointed = None
        self.choices.hide()
