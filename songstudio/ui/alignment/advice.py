"""Beside the attention map: what could sit better in the line, each mended by a click."""

from functools import partial
from html import escape

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from songstudio.editing.remedies import Remedy, remedies, verdict
from songstudio.engine.worker.messages import Align
from songstudio.song import Line, Song
from songstudio.ui.engine_client import EngineClient
from songstudio.ui.session import Session
from songstudio.ui.widgets import button, label

_SHOWN = 3
_SETTLE_MS = 120


class Advice(QWidget):
    changed = Signal()

    def __init__(self, session: Session, engine: EngineClient) -> None:
        super().__init__(accessibleName="Advice")
        self.setFixedWidth(190)
        self._session, self._engine = session, engine
        self.remedies: list[Remedy] = []
        self._asked: tuple[Song, int] | None = None
        self._request_id: int | None = None
        self._verdict = label(style="muted", wrap=True)
        self.buttons = [button("Remedy", "", partial(self.apply, i)) for i in range(_SHOWN)]
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 8, 6)
        layout.setSpacing(4)
        for widget in (self._verdict, *self.buttons):
            layout.addWidget(widget)
        layout.addStretch()
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._ask)
        for signal in (session.changed, session.selection_changed, session.proposal_changed):
            signal.connect(self._refresh)

    def apply(self, index: int) -> None:
        remedy = self.remedies[index]
        self._session.edit("Mend Syllable", lambda _: remedy.song)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _stop(self) -> None:
        self._timer.stop()
        self._engine.cancel(self._request_id)
        self._asked = None

    def _refresh(self) -> None:
        song, number = self._session.song, self._session.line
        same = self._asked and self._asked[0] is song and self._asked[1] == number
        if not self.isVisible() or (same and not self._session.proposal):
            return
        self._stop()
        line = Line() if number is None or self._session.proposal else song.lines[number]
        self._show([], "")
        if number is not None and line.words and line.notes:
            self._asked = song, number
            self._timer.start()

    def _ask(self) -> None:
        if not self._asked:
            return
        song, number = self._asked
        self._show(remedies(song, number, None), "")

        def answered(aligned: Song) -> None:
            found = remedies(song, number, aligned.lines[number])
            self._show(found, verdict(song, number))

        self._request_id = self._engine.ask(Align(song, (number,)), answered, lambda _: None)

    def _show(self, found: list[Remedy], otherwise: str) -> None:
        self.remedies = found
        self._verdict.setText("" if found else otherwise)
        self._verdict.setVisible(not found)
        for index, each in enumerate(self.buttons):
            each.setVisible(index < len(found))
            if index < len(found):
                each.setText(found[index].text.replace("&", "&&"))
                each.setAccessibleName(found[index].text)
                each.setToolTip(f"<p>{escape(found[index].tip)}</p>")
        self.changed.emit()
