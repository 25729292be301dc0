"""Seeing what each row of a paste was taken as, and correcting it."""

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from songstudio.editing.lyrics import spelt_out
from songstudio.editing.sheet import Sheet
from songstudio.formats import dumps_song, loads_song
from songstudio.song import RowKind
from songstudio.ui.lyrics.row_tags import RowTags
from tests.formats.making import shown

PAGE = "Paper Boats Afloat\n\n(softly)\nG    C\nSail on down\nAm\nthe drain\nSource: Gutter Words"


def point_at(writer, row, action=QEvent.MouseButtonRelease):
    tags = writer.editor.findChild(RowTags)
    tag = next(tag for tag in tags.tags() if tag.row == row)
    place = QPointF(tags.mapToGlobal(tag.box.center()))
    move = QMouseEvent(action, QPointF(), place, Qt.NoButton, Qt.NoButton, Qt.NoModifier)
    QApplication.sendEvent(writer.editor.viewport(), move)
    return tags


def correct(writer, text, kind):
    rows = writer.editor.toPlainText().split("\n")
    button = point_at(writer, next(i for i, row in enumerate(rows) if text in row)).buttons[kind]
    assert button.isVisible()
    button.click()


def test_a_paste_shows_what_each_row_was_taken_as(launch):
    writer = launch()
    writer.paste(PAGE)
    kinds = [tag.kind for tag in writer.editor.findChild(RowTags).tags()]
    assert kinds == ["title", "direction", "words", "chords", "words", "page"]


def test_crossing_a_row_of_words_puts_no_buttons_over_it(launch):
    writer = launch()
    writer.paste("Row on\n(softly)\nRow home")
    shown_at = [point_at(writer, row, QEvent.MouseMove).choices.isVisible() for row in range(3)]
    assert shown_at == [False, True, False]


@pytest.mark.parametrize("words", ["Row on", "Row on and on, and on and on and on again"])
@pytest.mark.parametrize("row", [0, 1])
def test_the_buttons_leave_their_own_row_to_be_read(launch, words, row):
    writer = launch()
    writer.paste(f"{words}\n{{{words}}}\nRow home")
    tags = point_at(writer, row)
    text = list(tags.tags())[row].text_box.adjusted(0, 0, 0, -1)
    text.setWidth(min(text.width(), writer.editor.fontMetrics().horizontalAdvance(words)))
    assert tags.choices.isVisible() and not tags.choices.geometry().intersects(text)


def test_one_click_corrects_a_row_and_that_lasts(launch):
    writer = launch()
    writer.paste(PAGE)
    before = writer.song
    correct(writer, "Paper", RowKind.WORDS)
    assert writer.song.title == ""
    writer.press("Ctrl+Z")
    assert writer.song == before
    for text in ("(softly)", "Am", "Source"):
        correct(writer, text, RowKind.WORDS)
    correct(writer, "Sail on", RowKind.DIRECTION)
    sung = ["(soft-ly)", "Am", "the drain", "Source: Gut-ter Words"]
    reopened = loads_song(dumps_song(writer.song))
    assert shown(reopened) == shown(spelt_out(reopened)) == sung
    assert Sheet.of(reopened).text == writer.editor.toPlainText()


def test_a_sheet_pasted_under_other_words_gives_its_chords(launch):
    writer = launch()
    writer.paste("Row on\nRow home\n")
    writer.press("Ctrl+End", "Return", "Return")
    writer.paste("Paper Boats Afloat\n\n  G       C\n  Sail on down\nD   G\nthe drain")
    assert shown(spelt_out(writer.song))[2:] == ["[G]Sail on [C]down", "[D]the [G]drain"]


def test_typed_words_that_are_not_english_get_a_notice(launch):
    writer = launch()
    writer.editor.insertPlainText("La barca vuelve sola por la noche\nNadie espera junto al muelle")
    writer.wait(lambda: "not look like English" in writer.notice)
