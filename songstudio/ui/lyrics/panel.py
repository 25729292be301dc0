"""The song's title above its lyrics, and the dialog for how a word is sung."""

from dataclasses import replace
from functools import partial
from string import ascii_lowercase

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QVBoxLayout, QWidget

from songstudio.editing.words import respelt, spelling
from songstudio.song import Line, SongError
from songstudio.text import parse_line
from songstudio.ui import dialogs
from songstudio.ui.background import Background
from songstudio.ui.lyrics.editor import LyricEditor
from songstudio.ui.lyrics.language import watch_language
from songstudio.ui.lyrics.row_tags import RowTags
from songstudio.ui.lyrics.twins import Twins
from songstudio.ui.session import Session
from songstudio.ui.transport import Transport
from songstudio.ui.widgets import BAR_HEIGHT, configured, counted, is_history_key, label

_HELP = (
    "Hyphens split the word, and capitals stress it: re-CORD.\n"
    "Other letters give its sound: shiv-AWN.\nLeave it blank for the dictionary's."
)


class _Title(QLineEdit):
    def event(self, event: QEvent) -> bool:
        return False if is_history_key(event) else super().event(event)


class LyricPanel(QWidget):
    def __init__(self, session: Session, transport: Transport) -> None:
        super().__init__(minimumWidth=220)
        self._session = session
        self.title = configured(
            _Title(), objectName="title", placeholderText="Title", accessibleName="Title"
        )
        self.title.setFixedHeight(BAR_HEIGHT)
        self.editor = LyricEditor(session, transport)
        self.row_tags = RowTags(self.editor)
        self.title.setFont(self.editor.font())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.title)
        layout.addWidget(self.editor)
        self.title.textEdited.connect(self._retitle)
        self.title.returnPressed.connect(self.editor.setFocus)
        session.changed.connect(self._show_title)
        Twins(session)
        self.background = Background(self)
        watch_language(self.editor, self.background)

    def read_ahead(self) -> None:
        """The dictionary loads a letter at a time as words need it, which would hold up typing.

        What the first key needs is read at once, since that key may already be waiting.
        """
        in_sight = [line.text for line in self._session.song.lines[:8]]  # likeliest to be retyped
        for words in ("lalala", *in_sight[:1]):
            parse_line(words, strict=False)
        for words in (*in_sight[1:], *(f"{letter}o" for letter in ascii_lowercase)):
            self.background.run(partial(parse_line, words, strict=False))

    def respell(self) -> None:
        if (found := self.editor.word_at_cursor()) is None:
            self._session.hinted.emit("Put the text cursor in a word first.")
            return
        number, index = found
        song = self._session.song
        dialog = WordDialog(self, song.lines[number], index)
        if dialogs.run(dialog) and self._session.song is song:
            self._session.edit("Respell", lambda _: song.with_lines({number: dialog.line}))

    def _retitle(self, title: str) -> None:
        self._session.edit("Title", lambda song: replace(song, title=title), run=self.title)

    def _show_title(self) -> None:
        if self.title.text() != self._session.song.title:
            self.title.setText(self._session.song.title)
            self.title.setCursorPosition(0)


class WordDialog(QDialog):
    def __init__(self, parent: QWidget, line: Line, index: int) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Split and Pronunciation", minimumWidth=380)
        self.line = self._original = line
        self._index = index
        self.spec = configured(
            QLineEdit(spelling(line.words[index])), accessibleName="How the word is sung"
        )
        self._result = label(wrap=True)
        self._buttons = dialogs.ok_and_cancel(self, "Apply")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 16)
        layout.setSpacing(10)
        layout.addWidget(label(f"Sing “{line.words[index].text}” as", "heading", wrap=True))
        for widget in (self.spec, self._result, label(_HELP, "muted", wrap=True), self._buttons):
            layout.addWidget(widget)
        self.spec.selectAll()
        self.spec.textEdited.connect(self._try)
        self._describe()

    def _try(self, spec: str) -> None:
        try:
            self.line = respelt(self._original, self._index, spec)
        except SongError as error:
            self._result.setText(str(error))
            self._buttons.buttons()[0].setEnabled(False)
        else:
            self._describe()

    def _describe(self) -> None:
        syllables = self.line.words[self._index].syllables
        sounds = ".".join("ˈ" * (s.stress == 1) + "".join(s.phonemes) for s in syllables)
        split = " · ".join(syllable.text for syllable in syllables)
        self._result.setText(f"{split}    /{sounds}/    {counted(len(syllables), 'syllable')}")
        self._buttons.buttons()[0].setEnabled(True)
