"""Rhymes for the word at the cursor, or for one that is typed in."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from songstudio.editing.wording import words_on
from songstudio.song import Word
from songstudio.text import Rhyme, Rhyming, find_rhymes, parse_line, plain
from songstudio.ui.lyrics.panel import LyricPanel
from songstudio.ui.session import Session
from songstudio.ui.widgets import configured, counted, describe, label

_MOST = 120  # under one heading


class RhymePanel(QWidget):
    def __init__(self, session: Session, lyrics: LyricPanel, profanity: Callable[[], bool]) -> None:
        super().__init__()
        self._session, self._lyrics, self._profanity = session, lyrics, profanity
        self._word: Word | None = None
        self.query = QLineEdit(placeholderText="Rhymes for…", maxLength=60)
        describe(self.query, "Rhymes for", "It follows the cursor, or type any word")
        self.near = configured(QCheckBox("Near rhymes"), checked=True)
        describe(self.near, "List near rhymes")
        self.found = configured(QListWidget(), uniformItemSizes=True)
        describe(self.found, "Rhymes", "Commonest first. Double-click one to copy it")
        self.caption = label(style="muted", wrap=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 10, 10, 10)
        for widget in (self.query, self.near, self.caption, self.found):
            layout.addWidget(widget)
        self.query.textEdited.connect(self._typed)
        self.near.toggled.connect(lambda: self._look_up(self._word))
        self.found.itemActivated.connect(self._copy)
        for signal in (lyrics.editor.cursorPositionChanged, session.selection_changed):
            signal.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    def showEvent(self, event: QShowEvent) -> None:
        self._word = None
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        song, selection = self._session.song, self._session.selection
        places = words_on(song, selection.lines[-1:], selection.ticks)
        place = places[-1] if places else self._lyrics.editor.word_at_cursor()
        if place and (word := song.lines[place[0]].words[place[1]]) != self._word:
            self.query.setText(plain(word.text))
            self._look_up(word)
        elif not self._word:
            self._look_up(None)

    def _typed(self, text: str) -> None:
        words = parse_line(text, strict=False)
        self._look_up(words[-1] if words else None)

    def _look_up(self, word: Word | None) -> None:
        self._word = word
        if word:
            work = partial(find_rhymes, word, self._profanity())
            self._lyrics.background.run(work, partial(self._show, word))
        else:
            self._show(None, [])

    def _show(self, word: Word | None, rhymes: Sequence[Rhyming]) -> None:
        if word is not self._word:
            return
        self.found.clear()
        bold = QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        for rhyme in (Rhyme.EXACT, Rhyme.NEAR)[: 1 + self.near.isChecked()]:
            for size in sorted({each.syllables for each in rhymes if each.rhyme is rhyme}):
                near = ", near" * (rhyme is Rhyme.NEAR)
                heading = QListWidgetItem(counted(size, "syllable") + near, self.found)
                configured(heading, flags=Qt.ItemFlag.NoItemFlags, font=bold)
                group = [each.text for each in rhymes if each[1:] == (size, rhyme)]
                self.found.addItems(group[:_MOST])
        advice = "No common word rhymes with it." if word else "Put the cursor in a word."
        configured(self.caption, text=advice, visible=not self.found.count())

    def _copy(self, item: QListWidgetItem) -> None:
        QApplication.clipboard().setText(item.text())
        self._session.hinted.emit(f"Copied “{item.text()}”.")
