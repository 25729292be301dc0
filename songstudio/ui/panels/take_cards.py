"""The takes on offer, as a caption and a card for each."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from songstudio.song import Line, Song
from songstudio.ui.panels.take_card import TakeCard
from songstudio.ui.session import Session
from songstudio.ui.takes import TAKE_COUNT, TakeList
from songstudio.ui.widgets import counted, label

_SHOWN_LINES = 40


class TakeCards(QWidget):
    def __init__(self, session: Session, takes: TakeList, of_words: bool, empty: str) -> None:
        """It shows either takes of words or takes of tunes, and `empty` while there are none."""
        super().__init__()
        self._session, self._takes, self._of_words, self._empty = session, takes, of_words, empty
        self.caption = label(empty, "muted", wrap=True)
        self.current = TakeCard("Now", "Hear the lines as the song has them", None, of_words)
        self.current.clicked.connect(lambda: takes.hear(None))
        self.cards = []
        for index in range(TAKE_COUNT):
            tip = f"Hear this take in its place (Ctrl+{index + 1})"
            card = TakeCard(f"Take {index + 1}", tip, partial(takes.keep, index), of_words)
            card.clicked.connect(lambda _=False, index=index: takes.hear(index))
            self.cards.append(card)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.caption, self.current, *self.cards):
            layout.addWidget(widget)
        takes.changed.connect(self._show_takes)
        self._show_takes()

    def _show_takes(self) -> None:
        takes = self._takes
        numbers = takes.lines if takes.of_words == self._of_words else ()

        def lines(version: Song) -> list[Line]:
            return [version.lines[number] for number in numbers[:_SHOWN_LINES]]

        what = f"line {numbers[0] + 1}" if len(numbers) == 1 else counted(len(numbers), "line")
        self.caption.setText(f"Takes for {what}" if numbers else self._empty)
        now = lines(self._session.song)
        self.current.setVisible(any(x.words if self._of_words else x.notes for x in now))
        self.current.show_take(now, takes.heard is None, False)
        kept = takes.kept
        for index, card in enumerate(self.cards):
            card.setVisible(bool(numbers) and index < len(takes.songs))
            if index < len(takes.songs):
                card.show_take(lines(takes.songs[index]), index == takes.heard, index == kept)
