"""The lyric editor: plain text, kept in step with the song through a `Sheet`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QApplication, QFrame

from songstudio import formats
from songstudio.editing.form import with_copies_sung
from songstudio.editing.lookup import section_of
from songstudio.editing.lyrics import credited, moved_as_typed, retyped
from songstudio.editing.sheet import Sheet
from songstudio.song import Song, SongError
from songstudio.text import lyrics_text
from songstudio.text.lyrics import MAX_CHARACTERS, MAX_LINES
from songstudio.text.pages import marked_paste
from songstudio.ui.lyrics import marks
from songstudio.ui.lyrics.gutter import GUTTER_PX, Gutter
from songstudio.ui.lyrics.page import LyricPage
from songstudio.ui.lyrics.repainting import Repainter
from songstudio.ui.lyrics.spans import qt_length, syllable_spans
from songstudio.ui.session import Selection, Session
from songstudio.ui.theme import colours
from songstudio.ui.transport import Transport
from songstudio.ui.widgets import is_history_key

_TYPING_S = 4.0  # after a keystroke, the lyrics stay where they are for this long
_EMPTY = (
    "Type or paste your lyrics here, then press Write.\n\nA heading like [Chorus] starts a section."
)


class LyricEditor(LyricPage):
    menu_wanted = Signal(QPoint)
    replaced = Signal(tuple)  # whole lyrics were pasted in, with notices of what was left out

    def __init__(self, session: Session, transport: Transport) -> None:
        super().__init__(session, transport)
        self._busy = False  # the text or its cursor is being changed on the song's behalf
        self._copied: set[int] = set()  # the ids of the sections that were last copied from
        self._cut: tuple[Song, Song | None] = Song(), None  # the song before and after it
        self._run = 0  # typing is one undo step until the cursor jumps or a row begins
        self._typed_at_s = -_TYPING_S
        self.setAccessibleName("Lyrics")
        self.setAccessibleDescription(_EMPTY)
        self.setFrameShape(QFrame.Shape.NoFrame)
        # If it came and went, every row would be laid out again, and some would wrap anew.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setEnabled(False)
        self.verticalScrollBar().rangeChanged.connect(
            lambda _, most: self.verticalScrollBar().setEnabled(most > 0)
        )
        self.setViewportMargins(GUTTER_PX, 0, 0, 0)
        self.gutter = Gutter(self)
        self.gutter.setFont(QApplication.font())
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.15)
        self.setFont(font)
        self._headings = marks.Headings(self.document())
        frame = self.document().rootFrame().frameFormat()
        frame.setTopMargin(12)
        self.document().rootFrame().setFrameFormat(frame)
        self._space_rows()
        self.textChanged.connect(self._typed)
        self.cursorPositionChanged.connect(self._cursor_moved)
        self.selectionChanged.connect(self._cursor_moved)
        session.opened.connect(self._start_again)
        session.changed.connect(self._follow_song)
        session.selection_changed.connect(self._follow_selection)
        Repainter(self, self.gutter)
        transport.sounding_changed.connect(self._follow_playhead)

    def open_row(self) -> None:
        """Begin a row under the cursor's, ready for typing."""
        self.setFocus()
        self.moveCursor(QTextCursor.MoveOperation.EndOfBlock)
        self.insertPlainText("\n")

    def word_at_cursor(self) -> tuple[int, int] | None:
        """Its line's number, and its own in that line."""
        cursor = self.textCursor()
        row, number = self.sheet.visible[cursor.blockNumber()]
        spans = syllable_spans(row)
        if number is None or not spans:
            return None
        return number, next(
            (s for s in spans if cursor.positionInBlock() <= s.stop), spans[-1]
        ).word

    def event(self, event: QEvent) -> bool:
        return False if is_history_key(event) else super().event(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "_headings"):
            self._headings.rehighlight()
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        cursor = self.textCursor()
        at_end = cursor.atBlockEnd() and not cursor.atBlockStart() and not cursor.hasSelection()
        self._run += 1
        if at_end and self.sheet.phrase_waits_below(cursor.blockNumber()):
            self.moveCursor(QTextCursor.MoveOperation.NextBlock)
        else:
            self.insertPlainText("\n")  # with Shift, Qt would break the row without ending it
        self.ensureCursorVisible()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        text = "\n".join((source.text() + ".").splitlines())[:-1]
        if len(text) > MAX_CHARACTERS or text.count("\n") > 2 * MAX_LINES:
            self.session.refuse(f"That is too much to paste. A song has up to {MAX_LINES:,} lines.")
            return
        if not self.sheet.text.strip():
            self.selectAll()
        whole = self.textCursor().selectedText().replace("\u2029", "\n") == self.sheet.text
        page = formats.Opened(Song())
        if whole:
            with suppress(SongError):  # whole lyrics are read as a file of them would be
                page = formats.read_bytes(text.encode(errors="replace"), "pasted")
                text = lyrics_text(page.song) or text
        else:
            text = marked_paste(text)
        self._run += 1
        with self._quietly():
            self.insertPlainText(text)
        known = {section.id for section in self.session.song.sections}
        self._typed(pasted=True)
        self._follow_what_was_copied(known)
        if whole:
            self.session.edit("Typing", lambda song: credited(song, page.song), (self, self._run))
            self.replaced.emit(page.notices)
        self._run += 1
        self.ensureCursorVisible()

    def createMimeDataFromSelection(self) -> QMimeData:
        song = self.session.song
        self._copied = {song.sections[section_of(song, n)].id for n in self.session.selection.lines}
        return super().createMimeDataFromSelection()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.textCursor().hasSelection():
            self.setTextCursor(self.cursorForPosition(event.pos()))
        self.menu_wanted.emit(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.gutter.setGeometry(0, 0, GUTTER_PX, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setFont(self.font())
            marks.paint_behind_text(painter, self, event.rect())
            if self.document().isEmpty() and not self.session.song.lines:
                painter.setPen(colours().muted)  # Qt's own placeholder is cut off after one row
                area = self.viewport().rect().adjusted(7, self.cursorRect().top(), -12, 0)
                painter.drawText(area, Qt.TextFlag.TextWordWrap, _EMPTY)
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setFont(self.font())
            marks.paint_proposed_words(painter, self)

    def _typed(self, pasted: bool = False) -> None:
        if self._busy or (text := self.toPlainText()) == self.sheet.text:
            return
        before = text.encode("utf-16-le", "surrogatepass")[: 2 * self.textCursor().position()]
        wordless, self._typed_at_s = self._wordless_count(), time.monotonic()
        sheet = self.sheet.retyped(text, len(before.decode("utf-16-le", "replace")))
        moved = sheet.reunited(self.sheet) if pasted else sheet
        self.sheet, song = sheet, self.session.song
        # Sections that were cut come back as they were, with their links, bars and band.
        base = self._cut[0] if pasted and song == self._cut[1] else song
        with self._quietly():
            self._space_rows()
            if moved is not sheet and self.session.edit(
                "Move Lines",
                lambda _: moved_as_typed(base, moved.sections),
                follow=False,
            ):
                self.sheet = moved.following(self.session.song)
                self.session.hinted.emit("The notes and chords moved with their words.")
            else:
                self.session.edit(
                    "Typing",
                    lambda _: retyped(base, sheet.sections),
                    (self, self._run),
                    follow=False,
                )
                self._show(sheet.following(self.session.song))
        if len(self.session.song.sections) < len(song.sections):
            self._cut = song, self.session.song
        if self._wordless_count() > wordless:
            self.session.hinted.emit(
                "The notes wait for new words, or follow these to where you paste them."
            )
        self._select_at_cursor()

    def _follow_what_was_copied(self, known: set[int]) -> None:
        """A pasted copy of a section has that one's tune, even if an earlier one has its words."""
        self.session.edit(
            "Typing",
            lambda s: with_copies_sung(s, self._copied, known),
            (self, self._run),
            follow=False,
        )

    def _wordless_count(self) -> int:
        return sum(not line.words for line in self.session.song.lines)

    def _cursor_moved(self) -> None:
        # While typing, the cursor moves before the text is announced.
        if not self._busy and self.toPlainText() == self.sheet.text:
            self._run += 1
            self._select_at_cursor()
            self.session.reveal_wanted.emit()

    def _select_at_cursor(self) -> None:
        cursor, document = self.textCursor(), self.document()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        block, lines, ticks = document.findBlock(start), [], set()
        while block.isValid() and block.position() < max(end, start + 1):
            row, number = self.sheet.visible[block.blockNumber()]
            if row.line and number is not None:
                lines.append(number)
                left, right = start - block.position(), end - block.position()
                if left <= 0 and right >= block.length() - 1 and start < end:
                    ticks |= {note.start_tick for note in row.line.notes}
                elif start < end:
                    for syllable, span in zip(row.line.syllables, syllable_spans(row), strict=True):
                        if syllable.link and span.start < right and left < span.stop:
                            ticks |= {row.line.notes[n].start_tick for n in syllable.link.notes}
            block = block.next()
        with self._quietly():
            section = None if lines else self.sheet.section_at(cursor.blockNumber())
            if section is not None and self.sheet.sections[section].lines:
                on_heading = self.sheet.visible[cursor.blockNumber()][0].name is not None
                lines = list(self.session.song.section_lines[section]) if on_heading else []
                section = section if on_heading else None
            self.session.select(Selection(tuple(lines), frozenset(ticks), section))

    def _follow_selection(self) -> None:
        number, section = self.session.line, self.session.selection.section
        row = None if number is None else self.sheet.row_of.get(number)
        if number is None and section is not None:
            row = self.sheet.first_row_of(section)
        if self._busy or row is None:
            return
        if row != self.textCursor().blockNumber() or self.textCursor().hasSelection():
            with self._quietly():
                self._run += 1
                self.setTextCursor(QTextCursor(self.document().findBlockByNumber(row)))
            if section is not None:
                self._scroll_to_row(self.sheet.first_row_of(section))

    def _follow_playhead(self) -> None:
        """Scroll to each line as it begins."""
        sounding = self.transport.sounding
        row = self.sheet.row_of.get(sounding.line) if sounding and not sounding.position else None
        typing = self.hasFocus() and time.monotonic() - self._typed_at_s < _TYPING_S
        if row is not None and self.transport.followed and not typing:
            self._scroll_to_row(row)

    def _scroll_to_row(self, row: int) -> None:
        """Bring a row into sight with some of what follows it, unless it is there."""
        bar, block = self.verticalScrollBar(), self.document().findBlockByNumber(row)
        top = self.document().documentLayout().blockBoundingRect(block).top()
        if not marks.HEADROOM_PX <= top - bar.value() <= 0.75 * self.viewport().height():
            bar.setValue(round(top - 0.2 * self.viewport().height()))

    def _start_again(self) -> None:
        self._cut = Song(), None
        self._show(self.session.opening_sheet)
        self._copied = set()
        with self._quietly():
            self.moveCursor(QTextCursor.MoveOperation.Start)
        self._follow_selection()
        self.verticalScrollBar().setValue(0)

    def _follow_song(self) -> None:
        if not self._busy:
            self._show(self.sheet.following(self.session.song))

    def _show(self, sheet: Sheet) -> None:
        """Replace only the text that differs, so that the view stays where it is."""
        old, new, self.sheet = self.sheet.text, sheet.text, sheet
        if old == new:
            return
        head = _shared_length(old, new)
        tail = _shared_length(old[head:][::-1], new[head:][::-1])
        cursor = QTextCursor(self.document())
        cursor.setPosition(qt_length(old[:head]))
        cursor.setPosition(qt_length(old[: len(old) - tail]), QTextCursor.MoveMode.KeepAnchor)
        with self._quietly():
            cursor.insertText(new[head : len(new) - tail])
            self._space_rows()
            if self.hasFocus():
                self.setTextCursor(cursor)

    def _space_rows(self) -> None:
        """New rows copy the row that they break from, so this matters only in an emptied editor."""
        if self.document().firstBlock().blockFormat().topMargin() != marks.HEADROOM_PX:
            cursor = QTextCursor(self.document())
            cursor.select(QTextCursor.SelectionType.Document)
            spacing = cursor.blockFormat()
            spacing.setTopMargin(marks.HEADROOM_PX)
            cursor.mergeBlockFormat(spacing)

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        was, self._busy = self._busy, True
        try:
            yield
        finally:
            self._busy = was


def _shared_length(one: str, other: str) -> int:
    differing = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
