"""The Song page: where its panels stand, and the sizes that the writer has given them."""

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtWidgets import (
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from songstudio.ui.form.bar import FormBar
from songstudio.ui.menus import Menus
from songstudio.ui.panels.overlay import Overlay
from songstudio.ui.panels.start_card import StartCard
from songstudio.ui.parts import Parts


class Workspace(QWidget):
    def __init__(self, parts: Parts, menus: Menus) -> None:
        super().__init__()
        self._parts = parts
        Overlay(parts.roll.roll, [_start_card(parts, menus)], centred=True)
        Overlay(parts.roll.roll, [parts.recovery_bar, parts.notice, parts.recording_bar])
        self._rows = _splitter(Qt.Orientation.Vertical, [parts.roll, parts.alignment], grows=0)
        self._columns = _splitter(
            Qt.Orientation.Horizontal, [parts.lyrics, self._rows, parts.side], grows=1
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(FormBar(parts.form, menus.menus["add_section"]))
        layout.addWidget(self._columns, 1)
        parts.files.opened.connect(self._paint_next_turn)

    def reset(self) -> None:
        width, height = self._parts.width(), self._parts.height()
        lyrics = min(round(0.32 * width), 480)
        self._columns.setSizes([lyrics, max(400, width - lyrics - 322), 320])
        self._rows.setSizes([max(200, height - 260), 160])

    def restore(self) -> None:
        parts, preferences = self._parts, self._parts.preferences
        self.reset()
        parts.restoreGeometry(preferences.get("geometry", QByteArray()))
        self._columns.restoreState(preferences.get("columns", QByteArray()))
        self._rows.restoreState(preferences.get("rows", QByteArray()))
        parts.roll.grid.setCurrentText(preferences.get("snap", ""))

    def remember(self) -> None:
        parts, preferences = self._parts, self._parts.preferences
        preferences.set("geometry", parts.saveGeometry())
        preferences.set("columns", self._columns.saveState())
        preferences.set("rows", self._rows.saveState())
        preferences.set("snap", parts.roll.grid.currentText())

    def _paint_next_turn(self) -> None:
        """Filling the views with a long song takes a frame, and painting them another."""
        if self.isVisible():
            self.setUpdatesEnabled(False)
            QTimer.singleShot(2, self, lambda: self.setUpdatesEnabled(True))


def _start_card(parts: Parts, menus: Menus) -> StartCard:
    def chords() -> None:
        parts.side.show_panel(parts.chords)
        parts.chords.progression.setFocus()

    actions, title = menus.actions, parts.lyrics.title
    ways = [
        (
            "A title",
            "title",
            "Type a title, then press Write for a whole draft.",
            title.setFocus,
        ),
        (
            "Words",
            "words",
            "Type or paste your words, then press Write.",
            parts.lyrics.editor.setFocus,
        ),
        ("Chords", "chords", "Type a loop and press Enter. Write adds a tune.", chords),
        (
            "A tune",
            "draw",
            "Draw notes, or drop in a MIDI file. Write adds the rest.",
            actions["draw_tool"].trigger,
        ),
        (
            "My voice",
            "microphone",
            "Sing or hum after the count-in.",
            actions["record"].trigger,
        ),
    ]
    return StartCard(parts.session, ways)


def _splitter(orientation: Qt.Orientation, widgets: list[QWidget], grows: int) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1)
    for widget in widgets:
        splitter.addWidget(widget)
    splitter.setStretchFactor(grows, 1)
    splitter.setCollapsible(grows, False)
    return splitter
