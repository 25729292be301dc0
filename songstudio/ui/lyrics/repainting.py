"""Repaints only the rows of the lyrics that look different, which for a typed letter is one."""

from PySide6.QtCore import QObject, QTimer

from songstudio.ui.lyrics.gutter import Gutter
from songstudio.ui.lyrics.marks import HEADROOM_PX, InSight, rows_in_sight
from songstudio.ui.lyrics.page import LyricPage


class Repainter(QObject):
    def __init__(self, editor: LyricPage, gutter: Gutter) -> None:
        super().__init__(editor)
        self._editor, self._gutter = editor, gutter
        self._looks: dict[tuple[int, int], object] = {}  # by the top and the height of each row
        self._was_empty = True
        self._timer = QTimer(self, singleShot=True, interval=0)  # an edit sends several signals
        self._timer.timeout.connect(self._repaint_changes)
        session = editor.session
        for signal in (
            session.changed,
            session.proposal_changed,
            editor.transport.sounding_changed,
            editor.textChanged,
            editor.document().documentLayout().documentSizeChanged,
        ):
            signal.connect(self._schedule)
        session.selection_changed.connect(self._show_selection)
        editor.verticalScrollBar().valueChanged.connect(self._repaint_all)

    def _schedule(self) -> None:
        self._timer.start()

    def _show_selection(self) -> None:
        """In the same frame as the other views, unless the text is still catching up."""
        in_step = self._editor.sheet.shows(self._editor.session.song)
        self._repaint_changes() if in_step else self._schedule()

    def _repaint_all(self) -> None:
        self._looks = {}
        self._editor.viewport().update()
        self._gutter.update()

    def _repaint_changes(self) -> None:
        rows = list(rows_in_sight(self._editor))
        letters = self._gutter.rhymes({row.number for row in rows})
        looks = {(int(r.rect.top()), int(r.rect.height())): self._look(r, letters) for r in rows}
        if self._editor.document().isEmpty() != self._was_empty:  # its hint covers several rows
            self._was_empty = not self._was_empty
            self._repaint_all()
        for top, height in looks.keys() | self._looks.keys():
            if looks.get((top, height)) != self._looks.get((top, height)):
                for widget in (self._editor.viewport(), self._gutter):
                    widget.update(0, top - HEADROOM_PX, widget.width(), height + HEADROOM_PX + 2)
        self._looks = looks

    def _look(self, shown: InSight, letters: dict[int, str]) -> object:
        """All that a row's painting depends on."""
        session, sounding = self._editor.session, self._editor.transport.sounding
        if (number := shown.number) is None:
            return shown.row
        return (
            shown.row,
            session.audible.lines[number : number + 1],
            number in session.selection.lines and session.selection.ticks,
            sounding if sounding and sounding.line == number else None,
            letters.get(number),
            self._gutter.link_mark(number),
        )
