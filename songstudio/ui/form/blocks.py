"""The blocks of the form strip: where each section stands, what it says, and how it is drawn."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen

from songstudio.analysis.placing import usual_bars
from songstudio.editing.form import section_names
from songstudio.song import Section, SectionKind, Song
from songstudio.ui.icons import draw_icon
from songstudio.ui.theme import colours, faded, kind_colour
from songstudio.ui.widgets import counted

MARGIN_PX, TOP_PX, BLOCK_PX = 8, 6, 42
_GAP_PX = 3
_NARROWEST_PX = 44
_WIDEST_BAR_PX = 22
_SHORT = {SectionKind.PRE_CHORUS: "Pre", SectionKind.CHORUS: "Ch", SectionKind.BRIDGE: "Br"}
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft


@dataclass(frozen=True)
class Block:
    section: Section
    name: str
    changes: str  # of key and tempo, where the section starts
    source: str  # the name of the section that it follows
    span: tuple[int, int] | None
    rect: QRectF

    @property
    def link_rect(self) -> QRectF:
        """Where the mark of its link stands, if it has one and the room."""
        if not self.source or self.rect.width() < 64:
            return QRectF()
        return QRectF(self.rect.right() - 23, self.rect.bottom() - 20, 16, 16)

    @property
    def detail(self) -> str:
        if self.span:
            return self.changes or counted(self.section.bars, "bar")
        if self.section.instrumental:
            return counted(usual_bars(self.section), "bar")
        return "to write" if self.section.lines or self.source else "empty"

    def x(self, tick: float) -> float:
        start, stop = self.span or (0, 1)
        share = max(0, min((tick - start) / max(1, stop - start), 1))
        return self.rect.left() + share * self.rect.width()


def widths(song: Song, room_px: float) -> list[float]:
    """Each is wide enough for a name, and shares the rest of the room by its bars."""
    bars = [section.bars or max(4, 2 * len(section.lines)) for section in song.sections]
    spare = max(0, room_px - 2 * MARGIN_PX - _NARROWEST_PX * len(bars))
    bar_px = min(spare / max(1, sum(bars)), _WIDEST_BAR_PX)
    return [_NARROWEST_PX + bar_px * count for count in bars]


def blocks(song: Song, widths_px: list[float], left_px: float) -> list[Block]:
    names, x, result = section_names(song), MARGIN_PX - left_px, []
    changes: dict[int | None, list[str]] = {}
    for change in song.key_changes:
        changes.setdefault(change.start_tick, []).append(f"to {change.key}".removesuffix(" major"))
    for tempo in song.tempos[1:]:
        changes.setdefault(tempo.start_tick, []).append(f"{tempo.bpm:.0f} bpm")
    for section, name, width in zip(song.sections, names, widths_px, strict=True):
        source, rect = (
            song.source_of(section),
            QRectF(round(x), TOP_PX, round(width) - _GAP_PX, BLOCK_PX),
        )
        news = ", ".join(changes.get(section.start_tick, ()))
        follows = "" if source is None else names[source]
        result.append(Block(section, name, news, follows, song.span(section), rect))
        x += width
    return result


def with_room(row: list[Block], index: int, gap: int, copying: bool) -> list[Block]:
    """The blocks moved aside for one of them, or a copy of it, to go before the one at `gap`."""
    order = [*range(gap), index, *range(gap, len(row))]
    if not copying:
        del order[index + (gap <= index)]
    x, moved = row[0].rect.left(), list(row)
    for place, each in enumerate(order):
        rect = row[each].rect
        if not (copying and place == gap):
            moved[each] = replace(row[each], rect=rect.translated(x - rect.left(), 0))
        x += rect.width() + _GAP_PX
    return moved


def readable_name(block: Block, metrics: QFontMetrics) -> str:
    """The whole name, or else a short one that keeps its number: "Ch 2"."""
    room, number = int(block.rect.width()) - 11, block.name.rpartition(" ")[2]
    kind = block.section.kind
    short = _SHORT.get(kind, block.name[:1] if kind is SectionKind.VERSE else block.name[:5])
    for name in (block.name, f"{short} {number}" if number.isdigit() else short):
        if metrics.horizontalAdvance(name) <= room:
            return name
    return metrics.elidedText(short, Qt.TextElideMode.ElideRight, room)


def paint_block(painter: QPainter, block: Block, font: QFont, current: bool, chosen: bool) -> None:
    """`current` is the section being worked on, and `chosen` one that is selected whole."""
    c, colour, rect = colours(), kind_colour(block.section.kind), block.rect
    style = Qt.PenStyle.SolidLine if current else Qt.PenStyle.NoPen
    painter.setPen(QPen(colour, 2 if chosen else 1, style if block.span else Qt.PenStyle.DashLine))
    painter.setBrush(faded(colour, (110 if chosen else 62) if block.span else 16))
    painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
    strong, small = QFont(font), QFont(font)
    strong.setWeight(QFont.Weight.DemiBold)
    small.setPointSizeF(0.88 * font.pointSizeF())
    painter.setPen(c.text)
    painter.setFont(strong)
    painter.drawText(
        rect.adjusted(8, 3, 0, -20), _LEFT, readable_name(block, painter.fontMetrics())
    )
    painter.setFont(small)
    painter.setPen(c.text if block.changes else faded(c.text, 170))
    room = int(rect.width() - 12 - block.link_rect.width())
    detail = block.detail
    if painter.fontMetrics().horizontalAdvance(detail) > room:
        detail = str(block.section.bars or "")
    painter.drawText(rect.adjusted(8, 20, 0, -4), _LEFT, detail)
    if not block.link_rect.isEmpty():
        draw_icon(painter, "link", block.link_rect, c.text)
