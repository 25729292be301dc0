"""One playlist: its title to edit, its suggestions, and what they rest on."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QListWidget, QSizePolicy, QVBoxLayout, QWidget

from songstudio.ui.playlists.shelf import Item
from songstudio.ui.playlists.titling import Titling
from songstudio.ui.widgets import action_button, configured, describe, label, row

_LONGEST_TEXT = 200


class Detail(QWidget):
    def __init__(self, titling: Titling, more: QAction, copy: QAction) -> None:
        super().__init__()
        self._titling = titling
        self.item: Item | None = None
        self.name, self.source = label(style="heading", wrap=True), label(style="muted", wrap=True)
        self.title = configured(
            QLineEdit(), maxLength=_LONGEST_TEXT, placeholderText="Type a title"
        )
        describe(self.title, "Title", "The title that is copied and exported")
        self.suggestions = configured(QListWidget(), accessibleName="Suggestions", wordWrap=True)
        self.suggestions.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.why = label(wrap=True)
        self.more = action_button(more, "More like this")
        self.copy = action_button(copy, "Copy")
        for text in (self.name, self.source, self.why):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 12, 14, 14)
        for widget in (self.name, self.source, row(self.title, self.copy)):
            layout.addWidget(widget)
        layout.addSpacing(8)
        layout.addWidget(row(label("Suggestions", "heading"), None, self.more))
        layout.addWidget(self.suggestions, 1)
        layout.addSpacing(8)
        layout.addWidget(label("Why", "heading"))
        layout.addWidget(self.why)
        self.setMinimumWidth(320)
        self.title.textEdited.connect(self._retitle)
        self.title.editingFinished.connect(self._show_title)
        self.suggestions.currentTextChanged.connect(self._retitle)
        self.suggestions.itemClicked.connect(lambda entry: self._retitle(entry.text()))
        titling.shelf.dataChanged.connect(self._follow)
        titling.extended.connect(self._list_suggestions)
        self.show_item(None)

    def show_item(self, item: Item | None) -> None:
        self.item = item
        self.setEnabled(item is not None)
        self.name.setText(item.result.playlist.name[:_LONGEST_TEXT] if item else "")
        self.source.setText(Path(item.result.playlist.source).name if item else "")
        self.why.setText(item.result.why[:1000].replace(". Genres:", ".\nGenres:") if item else "")
        self.more.setEnabled(bool(item and item.suggestions))
        self._list_suggestions()
        self._show_title()

    def ask_for_more(self) -> None:
        if self.item and self.item.suggestions:
            example = self.item.suggestions[max(0, self.suggestions.currentRow())]
            self._titling.more_like(self.item, example)

    def _list_suggestions(self) -> None:
        texts = [each.text for each in self.item.suggestions] if self.item else []
        self.suggestions.blockSignals(True)
        self.suggestions.clear()
        self.suggestions.addItems(texts)
        if self.item and texts:
            # A list with no current row takes its first on gaining focus, which would retitle.
            chosen = self.item.title in texts
            self.suggestions.setCurrentRow(texts.index(self.item.title) if chosen else 0)
            if not chosen:
                self.suggestions.clearSelection()
        self.suggestions.blockSignals(False)

    def _retitle(self, title: str) -> None:
        if self.item:
            self._titling.shelf.retitle(self.item, title)

    def _follow(self) -> None:
        if not self.title.hasFocus():
            self._show_title()
        current = self.suggestions.currentItem()
        if self.item and current:
            current.setSelected(current.text() == self.item.title)

    def _show_title(self) -> None:
        self.title.setText(self.item.title if self.item else "")
        self.title.setCursorPosition(0)
