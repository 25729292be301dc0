"""The margin beside the lyrics: each line's lock, syllable count, rhyme and link."""

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import (
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from songstudio.analysis import line_sources
from songstudio.editing import arrange, form
from songstudio.editing.lookup import line_span, misfit
from songstudio.song import Song
from songstudio.text import rhyme_letters
from songstudio.ui.icons import draw_icon
from songstudio.ui.lyrics.marks import HEADROOM_PX, fit_advice, rows_in_sight
from songstudio.ui.lyrics.page import LyricPage
from songstudio.ui.session import Session
from songstudio.ui.theme import colours, faded

GUTTER_PX = 80
_LOCK_PX = 22
_LINK_PX = 62  # where the mark of a link begins
_RHYME_REACH = 100  # lines; keeps typing quick in a section of thousands


class Gutter(QWidget):
    """A click on a lock or a link switches it, and one on a count selects the line."""

    def __init__(self, editor: LyricPage) -> None:
        super().__init__(editor, accessibleName="Locks, syllable counts and rhymes")
        self.setMouseTracking(True)
        self._editor = editor
        self._hovered: int | None = None
        self._linked: tuple[Song, dict[int, int]] | None = None

    @property
    def _sources(self) -> dict[int, int]:
        song = self._editor.session.song
        if not self._linked or self._linked[0] is not song:
            self._linked = song, line_sources(song)
        return self._linked[1]

    def paintEvent(self, event: QPaintEvent) -> None:
        c, session = colours(), self._editor.session
        rows = [
            each for each in rows_in_sight(self._editor, event.rect()) if each.number is not None
        ]
        song = _song_on_show(session)
        letters = self.rhymes({each.number for each in rows})
        height = self._editor.fontMetrics().height()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), c.canvas)
            for row, number, _, rect in rows:
                assert row.line and number is not None
                line, top, current = (
                    song.lines[number],
                    rect.top(),
                    number in session.selection.lines,
                )
                if current:
                    band = QRectF(0, top - HEADROOM_PX + 1, GUTTER_PX, rect.height() + HEADROOM_PX)
                    painter.fillRect(band, faded(c.accent, 20))
                if line.locked or current or number == self._hovered:
                    name, colour = (
                        ("lock", c.locked.darker(150)) if line.locked else ("unlock", c.muted)
                    )
                    draw_icon(painter, name, QRectF(6, top + height / 2 - 8, 15, 15), colour)
                count = QRectF(_LOCK_PX + 2, top + 1, 23, height - 2)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(c.muted)
                if misfit(line):
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(c.warning)
                    painter.drawRoundedRect(count, 4, 4)
                    painter.setPen(c.canvas)
                if line.words:
                    painter.drawText(count, Qt.AlignmentFlag.AlignCenter, str(len(line.syllables)))
                painter.setPen(c.accent)
                rhyme = QRectF(count.right(), count.top(), 16, count.height())
                painter.drawText(rhyme, Qt.AlignmentFlag.AlignCenter, letters.get(number, ""))
                if name := self.link_mark(number):
                    mark = QRectF(_LINK_PX + 2, top + height / 2 - 7, 13, 13)
                    if line.own:  # at this size, the two chains look much alike
                        painter.setPen(Qt.PenStyle.NoPen)
                        painter.setBrush(faded(c.accent, 60))
                        painter.drawRoundedRect(mark.adjusted(-1, -1, 1, 1), 4, 4)
                    draw_icon(painter, name, mark, c.text if line.own else c.muted)

    def link_mark(self, number: int) -> str:
        """The icon's name. A line that is only followed shows its link while it is selected."""
        session, sources = self._editor.session, self._sources
        if session.song.lines[number].own:
            return "unlink"
        selected = number in session.selection.lines
        return "link" * (number in sources or (selected and number in sources.values()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = self._line_at(event.position().y())
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session = self._editor.session
        if (number := self._line_at(event.position().y())) is None:
            return
        if event.position().x() < _LOCK_PX:
            lock = not session.song.lines[number].locked
            session.edit(
                "Lock" if lock else "Unlock", lambda s: arrange.set_locked(s, [number], lock)
            )
            return
        own, sources = session.song.lines[number].own, self._sources
        if event.position().x() >= _LINK_PX and (own or number in (*sources, *sources.values())):
            label = "Link Line" if own else "Unlink Line"
            session.edit(label, lambda s: form.set_own(s, number, not own), follow=False)
            return
        extending = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ends = [number, *(session.selection.lines if extending else ())]
        session.select_lines(range(min(ends), max(ends) + 1))
        if span := line_span(session.song, session.selection.lines):
            self._editor.transport.place_cursor(span[0], seek=False)
        session.reveal_wanted.emit()
        session.picked.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tip = ""
            if (number := self._line_at(event.y())) is not None:
                tip = fit_advice(_song_on_show(self._editor.session).lines[number])
                tip = "The engine never changes a locked line" if event.x() < _LOCK_PX else tip
                tip = self._link_tip(number) or tip if event.x() >= _LINK_PX else tip
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)

    def _link_tip(self, number: int) -> str:
        if self._editor.session.song.lines[number].own:
            return "This line has its own tune. Click to link it again"
        linked = number in (*self._sources, *self._sources.values())
        return "This line shares its tune with its repeats. Click to make it its own" * linked

    def _line_at(self, y: float) -> int | None:
        rows = rows_in_sight(self._editor)
        return next(
            (r.number for r in rows if -HEADROOM_PX <= y - r.rect.top() < r.rect.height()), None
        )

    def rhymes(self, numbers: set[int | None]) -> dict[int, str]:
        """Letters start again at A in each section."""
        song = _song_on_show(self._editor.session)
        letters: dict[int, str] = {}
        for section in song.section_lines:
            for start in section[::_RHYME_REACH]:
                lines = range(start, min(start + _RHYME_REACH, section.stop))
                if not numbers.isdisjoint(lines):
                    found = rhyme_letters(song.lines[lines.start : lines.stop])
                    letters.update(zip(lines, found, strict=True))
        return letters


def _song_on_show(session: Session) -> Song:
    """A take that is being heard stands in for the song, if its lines are the editor's."""
    return (
        session.audible if len(session.audible.lines) == len(session.song.lines) else session.song
    )
