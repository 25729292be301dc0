"""Where a line's notes and syllables stand in the link view."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetrics

from songstudio.editing.lookup import syllable_labels
from songstudio.song import Line

MARGIN_PX = 14
CHIP_PX = 26
_GAP_PX = 6


@dataclass(frozen=True)
class LinkLayout:
    """Notes stand in equal columns, whatever their lengths, so that every syllable has room."""

    column_px: float
    notes: list[QRectF]
    syllables: list[QRectF]
    width_px: int

    @classmethod
    def of(
        cls, line: Line, metrics: QFontMetrics, width_px: int, height_px: int, column_px: float = 0
    ) -> "LinkLayout":
        """`column_px` holds the notes still while words are dragged along them."""
        widths = [metrics.horizontalAdvance(text) + 6 for text in syllable_labels(line)]
        least = min(max([30, *widths]), 64) + _GAP_PX
        columns = max(len(line.notes) + sum(not s.link for s in line.syllables), 1)
        column = column_px or max(least, min((width_px - 2 * MARGIN_PX) / columns, 84))
        gap = max(8, min(height_px - 2 * CHIP_PX - 20, 56))
        top = max(4, (height_px - 2 * CHIP_PX - gap) / 2)
        low = top + CHIP_PX + gap

        def cell(first: float, count: float, y: float) -> QRectF:
            return QRectF(MARGIN_PX + first * column, y, count * column - _GAP_PX, CHIP_PX)

        links = [syllable.link for syllable in line.syllables]
        # Syllables that share a note share its column. Those that have none wait at the end.
        groups: list[list[int]] = []
        reach, spare = 0, len(line.notes)
        rects: dict[int, QRectF] = {}
        for i, link in enumerate(links):
            if link is None:
                rects[i] = cell(spare, 1, low)
                spare += 1
                continue
            if link.first_note >= reach:
                groups.append([])
            groups[-1].append(i)
            reach = link.notes.stop
        for group in groups:
            notes = [n for i in group if (link := links[i]) for n in link.notes]
            share = (notes[-1] + 1 - notes[0]) / len(group)
            rects |= {i: cell(notes[0] + k * share, share, low) for k, i in enumerate(group)}
        notes_at = [cell(position, 1, top) for position in range(len(line.notes))]
        width = round(2 * MARGIN_PX + spare * column - _GAP_PX)
        return cls(column, notes_at, [rects[i] for i in range(len(links))], width)

    def position(self, x: float) -> int:
        """The note whose column holds `x`, or the nearest."""
        column = int((x - MARGIN_PX + _GAP_PX / 2) // self.column_px)
        return max(0, min(column, len(self.notes) - 1))
