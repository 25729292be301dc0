"""What is drawn on the lyrics: stress, the selection, the sung syllable and proposed words."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QPainter,
    QPen,
    QPolygonF,
    QSyntaxHighlighter,
    QTextBlock,
    QTextCharFormat,
)

from songstudio.editing.lookup import misfit
from songstudio.editing.sheet import Row
from songstudio.song import Line, Stress
from songstudio.text import heading
from songstudio.ui.lyrics.page import LyricPage
from songstudio.ui.lyrics.spans import Span, syllable_spans
from songstudio.ui.theme import colours, faded
from songstudio.ui.widgets import counted

HEADROOM_PX = 8  # above each row, for stress marks
_DOT_PX = {Stress.PRIMARY: 3.8, Stress.SECONDARY: 2.8, Stress.NONE: 2.0}
_Place = tuple[float, float, float, float]  # left, top, width and height


class InSight(NamedTuple):
    row: Row
    number: int | None
    block: QTextBlock
    rect: QRectF


def rows_in_sight(editor: LyricPage, area: QRect | None = None) -> Iterator[InSight]:
    """Those that are level with `area`, if only that is being painted."""
    area = area or editor.viewport().rect()
    block, rows = editor.cursorForPosition(QPoint(0, area.top() - 2)).block(), editor.sheet.visible
    layout, scrolled = editor.document().documentLayout(), editor.verticalScrollBar().value()
    while block.isValid() and block.blockNumber() < len(rows):
        rect = layout.blockBoundingRect(block).translated(0, -scrolled)
        if rect.top() > area.bottom() + HEADROOM_PX:
            return
        yield InSight(*rows[block.blockNumber()], block, rect)
        block = block.next()


def fit_advice(line: Line) -> str:
    if not line.words:
        return f"{counted(len(line.notes), 'note')} without words"
    if not line.notes:
        return f"{counted(len(line.syllables), 'syllable')}, and no notes yet"
    if (extra := misfit(line)) > 0:
        return f"{counted(extra, 'syllable')} without a note"
    if extra:
        return f"{counted(-extra, 'note')} without a syllable"
    return f"{counted(len(line.syllables), 'syllable')} on {counted(len(line.notes), 'note')}"


def paint_behind_text(painter: QPainter, editor: LyricPage, area: QRect) -> None:
    c, session, sounding = colours(), editor.session, editor.transport.sounding
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    ticks, selected = session.selection.ticks, faded(c.selected, 90)
    dots: dict[Stress, list[QPointF]] = {stress: [] for stress in Stress}
    for row, number, block, rect in rows_in_sight(editor, area):
        if (line := row.line) is None or number is None:
            continue
        if number in session.selection.lines:
            band = QRectF(
                0, rect.top() - HEADROOM_PX + 1, editor.width(), rect.height() + HEADROOM_PX
            )
            painter.fillRect(band, faded(c.accent, 20))
        if not row.text:
            painter.setPen(c.muted)
            painter.drawText(rect.adjusted(2, 0, 999, 0), f"♪ {fit_advice(line)}")
        heard = session.audible.lines[number : number + 1]
        sung = heard[0].syllables if heard and sounding and sounding.line == number else ()
        spans, left, top = syllable_spans(row), rect.left(), rect.top()
        places = _places(block, spans, rect)
        for i, (syllable, span, place) in enumerate(
            zip(line.syllables, spans, places, strict=True)
        ):
            link, (x, y, width, height) = syllable.link, place
            x, y, now = x + left, y + top, sung[i].link if i < len(sung) else None
            if now and sounding and sounding.position in now.notes:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(c.playhead, 90))
                painter.drawRoundedRect(QRectF(x, y, width, height), 3, 3)
            elif ticks and link and any(line.notes[n].start_tick in ticks for n in link.notes):
                painter.fillRect(QRectF(x, y, width, height), selected)
            if line.notes and not link:
                painter.fillRect(QRectF(x, y + height - 2, width, 2), c.warning)
            elif line.words[span.word].locked:
                painter.fillRect(QRectF(x, y + height - 2, width, 2), c.locked.darker(150))
            dots[syllable.stress].append(QPointF(x + width / 2, y - 0.8))
    for stress, points in dots.items():
        pen = QPen(c.accent if stress else faded(c.muted, 150), _DOT_PX[stress])
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(pen)
        painter.drawPoints(QPolygonF(points))


def paint_proposed_words(painter: QPainter, editor: LyricPage) -> None:
    """Words that are being written or heard cover their rows, until they are kept or dropped."""
    c, proposal = colours(), editor.session.proposal
    if not proposal or len(proposal.song.lines) != len(editor.session.song.lines):
        return
    for row, number, _, rect in rows_in_sight(editor):
        if row.line and number is not None and row.line.text != proposal.song.lines[number].text:
            band = QRectF(0, rect.top() - 4, editor.viewport().width(), rect.height() + 4)
            painter.fillRect(band, c.canvas)
            painter.fillRect(band, faded(c.proposed, 110))
            painter.setPen(c.text)
            text, width = proposal.song.lines[number].text, band.width() - rect.left()
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(width))
            painter.drawText(rect.adjusted(0, 0, 999, 0), text)


def _places(block: QTextBlock, spans: tuple[Span, ...], rect: QRectF) -> list[_Place]:
    """Where each syllable stands in its row. Asking Qt is slow, so the answers are kept."""
    places = _known_places(block.text(), spans, rect.width(), rect.height())
    if not places:
        layout = block.layout()
        for span in spans:
            if not (line := layout.lineForTextPosition(span.start)).isValid():
                places.clear()
                return [(0, 0, 0, 0)] * len(spans)
            left, right = sorted(line.cursorToX(at)[0] for at in (span.start, span.stop))  # type: ignore[index]
            places.append((left, line.y(), right - left, line.height()))
    return places


@lru_cache(maxsize=256)
def _known_places(*_row: object) -> list[_Place]:
    """Empty until `_places` fills it."""
    return []


class Headings(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if heading(text) is not None:
            style = QTextCharFormat()
            style.setFontWeight(QFont.Weight.DemiBold)
            style.setForeground(colours().accent)
            self.setFormat(0, 2 * len(text), style)
