"""Turns the table of commands into menus and actions, and keeps them true to the state."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from songstudio.ui.actions import Command, commands
from songstudio.ui.icons import icon
from songstudio.ui.theme import THEMES, apply_theme
from songstudio.ui.widgets import tool_button

if TYPE_CHECKING:
    from songstudio.ui.window import MainWindow

_ROLL_MENU = (
    *("Cut", "Copy", "Paste", "Duplicate", "Delete", None, "Split", "Merge", "Quantise", None),
    *("Get Takes", "Rewrite Lines", "Lock or Unlock Lines", None),
    *("Word Takes", "Start a Line Here", "Join to the Line Before", None),
    *("Insert Bar at Cursor", "Remove Empty Bar at Cursor"),
)
_LYRIC_MENU = (
    *("Cut", "Copy", "Paste", None, "Split and Pronunciation", None),
    *("Word Takes", "Make the Line Fit", "Lock or Unlock Words", None),
    *("Get Takes", "Rewrite Lines", "Lock or Unlock Lines", "Re-align", "Delete Lines"),
)


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.actions: dict[str, QAction] = {}  # by their text, without "&" or "…"
        self._icons: dict[QAction, str] = {}
        submenus = {}
        for title, items in commands(window).items():
            menu = window.menuBar().addMenu(title)
            for item in items:
                if isinstance(item, Command):
                    menu.addAction(self._action(item))
                elif item:
                    submenus[item] = menu.addMenu(item)
                else:
                    menu.addSeparator()
        self.recent = submenus["Open &Recent"]
        self.recent.aboutToShow.connect(self._list_recent)
        inputs = submenus["Record Fr&om"]
        inputs.aboutToShow.connect(partial(window.recording_bar.list_inputs, inputs))
        self._list_themes(submenus["&Theme"])
        for name in ("Select Tool", "Follow the Playhead"):
            self.actions[name].setChecked(True)
        window.roll.roll.menu_wanted.connect(partial(self._pop_up, _ROLL_MENU))
        window.lyrics.editor.menu_wanted.connect(partial(self._pop_up, _LYRIC_MENU))
        window.session.changed.connect(self._show_state)
        window.transport.state_changed.connect(self._show_state)
        window.recorder.state_changed.connect(self._show_state)
        window.composer.takes.changed.connect(self._show_state)
        self._draw_icons()

    def buttons(self, *names: str) -> list[QWidget]:
        return [tool_button(self.actions[name]) for name in names]

    def set_theme(self, name: str | None = None) -> None:
        """Without a name, apply the chosen theme again, as when the system's has changed."""
        preferences = self._window.preferences
        if name:
            preferences.set("theme", name)
        apply_theme(preferences.get("theme", THEMES[0]))
        self._draw_icons()

    def _action(self, command: Command) -> QAction:
        name = command.text.replace("&", "").rstrip("…")
        action = self.actions[name] = QAction(command.text, self._window, checkable=command.toggle)
        action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((command.tip or name) + (f" ({keys})" if keys else ""))
        action.setIconVisibleInMenu(False)
        action.triggered.connect(
            lambda on=False: command.run(on) if command.toggle else command.run()
        )
        if command.icon:
            self._icons[action] = command.icon
        if command.on_notes:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._window.roll.roll.addAction(action)
            self._window.alignment.links.addAction(action)
        return action

    def _draw_icons(self) -> None:
        for action, name in self._icons.items():
            action.setIcon(icon(name))
        self._play_icons = icon("play"), icon("stop")
        self._show_state()

    def _show_state(self) -> None:
        document, transport = self._window.session.document, self._window.transport
        for name, step in (("Undo", document.undo_label), ("Redo", document.redo_label)):
            self.actions[name].setEnabled(step is not None)
            self.actions[name].setText(f"&{name} {step or ''}".strip())
        recording = self._window.recorder.recording
        running = transport.playing or recording
        self.actions["Play"].setText("Sto&p" if running else "&Play")
        self.actions["Play"].setIcon(self._play_icons[running])
        self.actions["Record"].setChecked(recording)
        self.actions["Loop"].setChecked(transport.loop is not None)
        self.actions["Metronome"].setChecked(transport.mix.metronome)
        takes = self._window.composer.takes
        self.actions["Keep Take"].setEnabled(takes.heard is not None)
        for name, action in self.actions.items():
            if name.startswith("Hear Take"):
                action.setEnabled(int(name[-1]) <= len(takes.songs))

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._window.preferences.recent:
            self.recent.addAction(
                path.name.replace("&", "&&"), partial(self._window.files.open, path)
            )
        if self.recent.isEmpty():
            self.recent.addAction("No recent files").setEnabled(False)

    def _list_themes(self, menu: QMenu) -> None:
        group = QActionGroup(self)
        for name in THEMES:
            action = group.addAction(menu.addAction(name, partial(self.set_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == self._window.preferences.get("theme", THEMES[0]))

    def _pop_up(self, names: tuple[str | None, ...], at: QPoint) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name in names:
            menu.addAction(self.actions[name]) if name else menu.addSeparator()
        menu.popup(at)
