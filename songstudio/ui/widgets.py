"""Small controls, made the same way everywhere: named for screen readers, and never markup."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from songstudio.ui.icons import icon

BAR_HEIGHT = 36
T = TypeVar("T")


def configured(target: T, **properties: object) -> T:
    """Set Qt properties by name. Constructors can too, but are not typed for inherited ones."""
    for name, value in properties.items():
        getattr(target, f"set{name[0].upper()}{name[1:]}")(value)
    return target


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tip or name)


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    result = configured(
        QLabel(), objectName=style, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap
    )
    result.setText(text)
    return result


def button(text: str, tip: str, on_click: Callable[[], object], style: str = "") -> QPushButton:
    result = configured(QPushButton(text), objectName=style, focusPolicy=Qt.FocusPolicy.TabFocus)
    describe(result, text, tip)
    result.clicked.connect(lambda: on_click())
    return result


def action_button(action: QAction, text: str, style: str = "") -> QPushButton:
    return button(text, action.toolTip(), action.trigger, style)


def tool_button(action: QAction) -> QToolButton:
    result = configured(QToolButton(), focusPolicy=Qt.FocusPolicy.TabFocus, iconSize=QSize(18, 18))
    result.setDefaultAction(action)
    result.setAccessibleName(action.iconText())
    return result


def slider(name: str, tip: str, value: float) -> QSlider:
    """From 0 to 100, set to a `value` from 0 to 1."""
    result = configured(QSlider(Qt.Orientation.Horizontal), maximum=100, value=round(100 * value))
    describe(result, name, tip)
    return result


def row(*widgets: QWidget | None, margin: int = 0, spacing: int = 6) -> QWidget:
    """Widgets side by side. None is a stretch."""
    result = QWidget()
    layout = QHBoxLayout(result)
    layout.setContentsMargins(margin, 0, margin, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        layout.addWidget(widget) if widget else layout.addStretch()
    return result


def column(*widgets: QWidget) -> QWidget:
    result = QWidget()
    layout = QVBoxLayout(result)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    for widget in widgets:
        layout.addWidget(widget)
    return result


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def is_history_key(event: QEvent) -> bool:
    """Text boxes pass these on, so that one history covers every view."""
    keys = QKeySequence.StandardKey
    return (
        isinstance(event, QKeyEvent)
        and event.type() == QEvent.Type.ShortcutOverride
        and (event.matches(keys.Undo) or event.matches(keys.Redo))
    )


class SharedHistory(QObject):
    """Makes the boxes inside a widget pass Undo and Redo on, once they have none of their own."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        for box in (*parent.findChildren(QLineEdit), *parent.findChildren(QAbstractSpinBox)):
            box.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not is_history_key(event):
            return False
        if not isinstance(watched, QLineEdit):
            return True
        undoing = event.matches(QKeySequence.StandardKey.Undo)
        return not (watched.isUndoAvailable() if undoing else watched.isRedoAvailable())


def is_play_key(event: QEvent) -> bool:
    """Whether a widget is being asked if it wants Space for itself."""
    asked = event.type() == QEvent.Type.ShortcutOverride
    return asked and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space


class Choice(QComboBox):
    """A drop-down of Python values. Listen to `activated`, which only the writer causes."""

    def __init__(self, name: str, tip: str, choices: Mapping[str, Any] | Iterable[str]) -> None:
        super().__init__(maxVisibleItems=20)
        describe(self, name, tip)
        self._values: dict[str, Any] = {}
        self.offer(choices)

    def offer(self, choices: Mapping[str, Any] | Iterable[str]) -> None:
        values = dict(choices) if isinstance(choices, Mapping) else {c: c for c in choices}
        if values != self._values:
            chosen, self._values = self.currentText(), values
            self.clear()
            self.addItems(list(values))
            self.setCurrentText(chosen)

    @property
    def value(self) -> Any:
        return self._values[self.currentText()]

    def show_value(self, value: Any) -> None:
        """A value that is not on offer, such as an imported song's 5/4, is added."""
        if value not in self._values.values():
            self.offer(self._values | {str(value): value})
        self.setCurrentIndex(list(self._values.values()).index(value))


class IconButton(QToolButton):
    def __init__(self, name: str, icon_name: str, when_on: str | None = None) -> None:
        super().__init__()
        configured(self, focusPolicy=Qt.FocusPolicy.TabFocus, checkable=when_on is not None)
        self._icons = icon_name, when_on
        describe(self, name)
        self.setIcon(icon(*self._icons))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.setIcon(icon(*self._icons))
        super().changeEvent(event)


class InlineEditor(QLineEdit):
    """A box over a note or a chord. Enter or leaving accepts, Tab moves on, Escape cancels."""

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent)
        configured(self, objectName="inline", accessibleName=name, maxLength=200)
        self._accept: Callable[[str, int], None] | None = None
        self._place: Callable[[], QRect] = QRect
        self.hide()

    def open(
        self, place: Callable[[], QRect], text: str, accept: Callable[[str, int], None]
    ) -> None:
        """`accept` is given the text, and 1 after Tab, -1 after Shift+Tab or else 0."""
        self._accept, self._place = accept, place
        self.follow()
        self.setText(text)
        self.selectAll()
        self.show()
        self.setFocus()

    def follow(self) -> None:
        """Stay over what is being edited, when the view scrolls or changes its size."""
        if self._accept:
            self.setGeometry(self._place())

    def cancel(self) -> None:
        self._accept = None
        if self.hasFocus() and (parent := self.parentWidget()):
            parent.setFocus()
        self.hide()

    def finish(self, step: int = 0) -> None:
        accept = self._accept
        self.cancel()
        if accept:
            accept(self.text(), step)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            key = Qt.Key(event.key())
            steps = {Qt.Key.Key_Tab: 1, Qt.Key.Key_Backtab: -1}
            if key in (*steps, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
                event.accept()
                if event.type() == QEvent.Type.KeyPress:
                    self.cancel() if key == Qt.Key.Key_Escape else self.finish(steps.get(key, 0))
                return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finish()
