"""What the writer keeps beside the song: a scratchpad, starred takes, versions and credits."""

from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QVBoxLayout, QWidget

from songstudio.editing import ideas
from songstudio.editing.settling import settled
from songstudio.song import Credits, SavedTake, SongError
from songstudio.ui.panels.take_card import TakeCard
from songstudio.ui.session import Proposal, Session
from songstudio.ui.transport import Transport
from songstudio.ui.widgets import button, configured, describe, is_history_key, label, row

_EMPTY = "Star a take, or save a version of the whole song, to compare it by ear later."


class IdeasPanel(QWidget):
    def __init__(self, session: Session, transport: Transport) -> None:
        super().__init__()
        self._session, self._transport = session, transport
        self._shown: tuple[SavedTake, ...] = ()
        self._heard: tuple[int, Proposal] | None = None
        self.cards: list[TakeCard] = []
        self.scratchpad = configured(
            QPlainTextEdit(),
            placeholderText="Spare lines and notes to self. They are saved, and never exported.",
            undoRedoEnabled=False,
            tabChangesFocus=True,
            minimumHeight=110,
        )
        describe(self.scratchpad, "Scratchpad")
        self.name = QLineEdit(placeholderText="Name this version", maxLength=80)
        describe(self.name, "Version name")
        self._empty = label(_EMPTY, "muted", wrap=True)
        self._list = QVBoxLayout()
        self.credits = {name: QLineEdit(maxLength=200) for name in ("words", "music", "copyright")}
        form = QFormLayout()
        for name, box in self.credits.items():
            describe(box, name.title(), "Printed on charts, and kept in exports")
            box.textEdited.connect(self._set_credits)
            form.addRow(label(name.title(), "muted"), box)
        save = button("Save", "Keep the song as it now is", self.save_version)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 10, 10, 10)
        layout.addWidget(label("Scratchpad", "heading"))
        layout.addWidget(self.scratchpad, 1)
        layout.addSpacing(8)
        for widget in (label("Takes and versions", "heading"), row(self.name, save), self._empty):
            layout.addWidget(widget)
        layout.addLayout(self._list)
        layout.addStretch(1)
        layout.addWidget(label("Credits", "heading"))
        layout.addLayout(form)
        for typed_in in (self.scratchpad, *self.credits.values()):
            typed_in.installEventFilter(self)
        self.scratchpad.textChanged.connect(self._set_scratchpad)
        self.name.returnPressed.connect(self.save_version)
        session.changed.connect(self._show_song)
        session.proposal_changed.connect(self._show_heard)

    def save_version(self) -> None:
        saved = [idea.name for idea in self._session.song.desk.takes if not idea.lines]
        numbered = (f"Version {number}" for number in count(len(saved) + 1))
        name = self.name.text().strip() or next(each for each in numbered if each not in saved)
        self._session.edit("Save Version", lambda song: ideas.with_idea(song, name, song))
        self._session.hinted.emit(f"Saved “{name}” in Ideas.")
        self.name.clear()

    def hear(self, index: int) -> None:
        """A second click goes back to the song. Versions that are playing change in place."""
        session, idea = self._session, self._shown[index]
        try:
            song, lines = ideas.recalled(session.song, idea)
        except SongError as error:
            session.refuse(str(error))
            return
        session.picked.emit()  # or Space would be typed into a box
        if self._is_heard(index):
            session.propose(None)
            session.hinted.emit("Hearing the song as it is.")
        else:
            self._heard = index, Proposal(settled(session.song, song, follow=False), lines)
            session.propose(self._heard[1])
            session.hinted.emit(f"Hearing “{idea.name}”. Click it again to compare.")
        if idea.lines:
            self._transport.audition(lines)
        elif not self._transport.playing:
            self._transport.toggle()

    def use(self, index: int) -> None:
        idea = self._shown[index]
        self._session.edit(
            "Use Idea", lambda song: ideas.recalled(song, idea)[0], follow=bool(idea.lines)
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return is_history_key(event)

    def _is_heard(self, index: int) -> bool:
        heard = self._heard
        return bool(heard and heard[0] == index and heard[1] is self._session.proposal)

    def _remove(self, index: int) -> None:
        self._session.edit("Remove Idea", lambda song: ideas.without_idea(song, index))

    def _set_scratchpad(self) -> None:
        desk = replace(self._session.song.desk, scratchpad=self.scratchpad.toPlainText())
        self._session.edit("Scratchpad", lambda song: replace(song, desk=desk), self.scratchpad)

    def _set_credits(self) -> None:
        credits = Credits(**{name: box.text() for name, box in self.credits.items()})
        self._session.edit("Credits", lambda song: replace(song, credits=credits), self)

    def _show_song(self) -> None:
        song = self._session.song
        if self.scratchpad.toPlainText() != song.desk.scratchpad:
            self.scratchpad.blockSignals(True)
            self.scratchpad.setPlainText(song.desk.scratchpad)
            self.scratchpad.blockSignals(False)
        for name, box in self.credits.items():
            if box.text() != getattr(song.credits, name):
                box.setText(getattr(song.credits, name))
        if song.desk.takes is not self._shown:
            self._shown = song.desk.takes
            self._make_cards()

    def _make_cards(self) -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        self.cards = []
        for index, idea in enumerate(self._shown):
            card = TakeCard(
                idea.name,
                "Hear this in its place",
                keep=partial(self.use, index),
                star=partial(self._remove, index),
                number="",
            )
            card.clicked.connect(lambda _=False, index=index: self.hear(index))
            self._list.addWidget(card)
            self.cards.append(card)
        self._empty.setVisible(not self._shown)
        self._show_heard()

    def _show_heard(self) -> None:
        for index, (card, idea) in enumerate(zip(self.cards, self._shown, strict=True)):
            card.show_take(idea.name, self._is_heard(index), starred=True)
