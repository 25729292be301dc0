"""The takes on offer, as a caption and a card for each."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QVBoxLayout, QWidget

from songstudio.editing.chords import progression
from songstudio.editing.takes import Varies
from songstudio.song import Note, Song
from songstudio.ui.panels.take_card import TakeCard
from songstudio.ui.session import Session
from songstudio.ui.takes import TAKE_COUNT, TakeList
from songstudio.ui.widgets import label

_OUTLINED_LINES, _SHOWN_LINES, _SHOWN_CHORDS = 40, 4, 12


class TakeCards(QWidget):
    def __init__(self, session: Session, takes: TakeList, varies: Varies, empty: str) -> None:
        """It shows takes of one sort, and `empty` while there are none."""
        super().__init__()
        self._session, self._takes, self._varies, self._empty = session, takes, varies, empty
        self.caption = label(empty, "muted", wrap=True)
        self.current = TakeCard("Now", "Hear it as the song has it", "Now")
        self.current.clicked.connect(lambda: takes.hear(None))
        self.cards = []
        for index in range(TAKE_COUNT):
            card = TakeCard(
                f"Take {index + 1}",
                f"Hear this take in its place (Ctrl+{index + 1})",
                str(index + 1),
                partial(takes.keep, index),
                None if varies is Varies.CHORDS else partial(takes.toggle_star, index),
            )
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
        ours = takes.wish is not None and takes.wish.varies is self._varies
        self.caption.setText(
            f"Takes for {takes.wish.subject}" if takes.wish and ours else self._empty
        )
        self.caption.setVisible(bool(self.caption.text()))
        now = self._content(self._session.song) if ours else ""
        self.current.setVisible(bool(now))
        self.current.show_take(now, takes.heard is None)
        kept = takes.kept if ours else None
        for index, card in enumerate(self.cards):
            card.setVisible(ours and index < len(takes.songs))
            if ours and index < len(takes.songs):
                content, starred = (
                    self._content(takes.songs[index]),
                    takes.starred(index) is not None,
                )
                card.show_take(content, index == takes.heard, index == kept, starred)

    def _content(self, song: Song) -> str | Sequence[Note]:
        if (wish := self._takes.wish) and wish.section is not None:
            symbols = " ".join(progression(song, wish.section)).split()
            text = "  ".join([symbol for symbol, _ in groupby(symbols)][:_SHOWN_CHORDS])
            return text.replace("/", "/\N{WORD JOINER}")  # a slash chord stays on one row
        lines = [song.lines[number] for number in self._takes.lines[:_OUTLINED_LINES]]
        if self._varies is Varies.NOTES:
            return [note for line in lines for note in line.notes]
        more = ["…"] * (len(lines) > _SHOWN_LINES)
        return "\n".join([line.text for line in lines[:_SHOWN_LINES]] + more).strip()
