"""Switching between the Song and Playlists pages. Each page's commands work only on that page."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QStackedWidget, QTabBar, QWidget

from songstudio.ui.widgets import configured

if TYPE_CHECKING:
    from songstudio.ui.window import MainWindow

SONG, PLAYLISTS = range(2)
_ON_BOTH = ("&Quit", "&Theme", "&About SongStudio")


class Pages(QObject):
    def __init__(self, window: "MainWindow", song_page: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.stack = QStackedWidget()
        self.tabs = configured(
            QTabBar(), accessibleName="Page", drawBase=False, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        for name, page in (("Song", song_page), ("Playlists", window.playlists)):
            self.tabs.addTab(name)
            self.stack.addWidget(page)
        self.tabs.setStyleSheet("QTabBar::tab { padding: 4px 14px 3px; }")
        bar = window.menuBar()
        if bar.isNativeMenuBar():  # the system's bar cannot hold a widget
            window.addToolBar("Page").addWidget(self.tabs)
        else:
            bar.setCornerWidget(self.tabs)
        self._menus = {
            menu.title(): menu for menu in bar.findChildren(QMenu) if menu.parent() is bar
        }
        song = [a for m in self._menus.values() for a in m.actions() if a.text() not in _ON_BOTH]
        playlists: list[QAction] = []
        for title, actions in window.playlists.menus.items():
            menu = self._menus[title]
            first = menu.actions()[0]
            for action in actions:
                playlists.append(action or menu.insertSeparator(first))
                menu.insertAction(first, playlists[-1])
        view = self._menus["&View"]
        first = view.actions()[0]
        for number, text in enumerate(("&Song Page", "&Playlists Page")):
            switch = configured(QAction(text, self), shortcut=f"Alt+{number + 1}")
            switch.triggered.connect(lambda _=False, number=number: self.show(number))
            view.insertAction(first, switch)
        view.insertSeparator(first)
        self._actions = song, playlists
        self.tabs.currentChanged.connect(self._switch)
        self._show_actions(SONG)

    def show(self, page: int) -> None:
        self.tabs.setCurrentIndex(page)

    def _switch(self, page: int) -> None:
        window = self._window
        window.transport.stop()
        self.stack.setCurrentIndex(page)
        window.song_bar.setVisible(page == SONG)
        window.status.setVisible(page == SONG)
        self._show_actions(page)

    def _show_actions(self, page: int) -> None:
        """A hidden action's keys do nothing."""
        for owner, actions in enumerate(self._actions):
            for action in actions:
                action.setVisible(owner == page)
        for menu in self._menus.values():
            menu.menuAction().setVisible(any(action.isVisible() for action in menu.actions()))
