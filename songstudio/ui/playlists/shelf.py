"""The playlists on the page, each with its suggestions and its chosen title."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from songstudio.playlists.titled import Suggestion, Titled
from songstudio.ui.theme import colours

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
COLUMNS = ("Current title", "Suggested title", "Tracks", "Artists recognised")
NAME, TITLE, TRACKS, RECOGNISED = range(len(COLUMNS))
SORT_ROLE = Role.UserRole
_ROOT = QModelIndex()


@dataclass(eq=False)
class Item:
    result: Titled
    suggestions: list[Suggestion]
    title: str
    unsaved: bool = False  # chosen or typed since the last export

    def for_export(self) -> Titled:
        """With the chosen title first."""
        chosen = [Suggestion(self.title, "chosen")] if self.title else []
        others = [each for each in self.suggestions if each.text != self.title]
        return replace(self.result, suggestions=(*chosen, *others))


class Shelf(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.items: list[Item] = []

    def add(self, results: Sequence[Titled]) -> None:
        if results:
            self.beginInsertRows(_ROOT, len(self.items), len(self.items) + len(results) - 1)
            self.items += [Item(r, list(r.suggestions), next(iter(r.titles), "")) for r in results]
            self.endInsertRows()

    def clear(self) -> None:
        self.beginResetModel()
        self.items = []
        self.endResetModel()

    def retitle(self, item: Item, title: str) -> None:
        """An empty title goes back to the first suggestion."""
        title = " ".join(title.split()) or next(iter(item.result.titles), "")
        if title != item.title and item in self.items:
            item.title, item.unsaved = title, True
            cell = self.index(self.items.index(item), TITLE)
            self.dataChanged.emit(cell, cell)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        across = orientation == Qt.Orientation.Horizontal
        return COLUMNS[section] if across and role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == TITLE else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        item, column = self.items[index.row()], index.column()
        result, tracks = item.result, len(item.result.playlist.tracks)
        if role == Role.DisplayRole:
            title = item.title or "Nothing to go on"
            known = f"{result.recognised} of {result.artists}" if result.artists else "No artists"
            return (result.playlist.name, title, str(tracks), known)[column]
        if role == SORT_ROLE:
            name, share = result.playlist.name, result.recognised / max(1, result.artists)
            return (name.casefold(), item.title.casefold(), tracks, share)[column]
        if role == Role.EditRole:
            return item.title
        if role == Role.ForegroundRole and (column > TITLE or (column == TITLE and not item.title)):
            return colours().muted
        return None

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        self.retitle(self.items[index.row()], str(value))
        return True
