"""The form strip, and what makes links visible."""

from dataclasses import replace
from random import Random

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from songstudio.editing import form, notes
from songstudio.editing.takes import Varies, Wish
from songstudio.song import Key, Part, PartNote, SectionKind, Tempo
from songstudio.ui.form.blocks import readable_name
from tests.editing.songs import BEAT, LINE_TICKS, tune, whole


@pytest.fixture
def writer(launch):
    return launch(whole())


def names(writer):
    return [section.name for section in writer.song.sections]


def edge(writer, index):
    rect = writer.window.form.blocks[index].rect
    return writer.at(writer.window.form, QPointF(rect.right() - 2, rect.top() + 8))


def test_dragging_moves_a_section_and_with_alt_copies_it_each_in_one_step(writer):
    writer.drag(writer.block(1), writer.block(0) - QPoint(30, 0))
    assert names(writer) == ["Chorus", "Verse 1", "Verse 2", "Chorus"]
    assert writer.editor.toPlainText().startswith("[Chorus]\nSail on home")
    assert tune(writer.song, 0) == tune(whole(), 1)
    writer.drag(writer.block(0), edge(writer, 3), keys=Qt.AltModifier)
    assert (len(writer.song.sections), tune(writer.song, 4)) == (5, tune(whole(), 1))
    writer.press("Ctrl+Z", "Ctrl+Z")
    assert writer.song == whole()


@pytest.mark.parametrize(("keys", "order"), [(Qt.NoModifier, "1203"), (Qt.AltModifier, "012 3")])
def test_the_other_sections_make_way_for_one_that_is_dragged(writer, keys, order):
    strip = writer.window.form
    step = strip.blocks[1].rect.left() - strip.blocks[0].rect.left()
    writer.drag(writer.block(0), end := edge(writer, 2), keys=keys, release=False)
    places = [round(block.rect.left() / step) for block in strip.making_way()]
    assert places == [order.index(str(index)) for index in range(4)]
    writer.mouse(QTest.MouseRelease, end)


def test_a_line_dragged_by_a_whole_bar_moves_in_its_repeat(writer):
    writer.click(writer.gutter(2, 34))
    first = writer.song.notes.index(writer.song.lines[2].notes[0])
    by = QPoint(writer.view.x(4 * BEAT) - writer.view.x(0), 0)
    writer.drag(writer.note(first), writer.note(first) + by)
    assert writer.song.lines[6].notes == whole().lines[6].moved(4 * BEAT).notes
    assert writer.song.lines[2].notes == whole().lines[2].moved(4 * BEAT).notes


def test_dragging_an_edge_changes_the_bars_and_escape_drops_the_drag(writer):
    bar_px = round(writer.window.form.blocks[0].rect.width() / 6)
    writer.drag(edge(writer, 0), edge(writer, 0) + QPoint(2 * bar_px, 0))
    assert [section.bars for section in writer.song.sections] == [8, 6, 6, 6]
    writer.drag(edge(writer, 1), end := edge(writer, 1) + QPoint(60, 0), release=False)
    assert writer.session.shown.sections[1].bars > 6
    writer.press("Esc")
    writer.mouse(QTest.MouseRelease, end)
    assert writer.session.shown.sections[1].bars == 6


def test_keys_act_on_the_section_that_was_clicked(writer):
    writer.click(writer.block(2))
    assert writer.window.transport.cursor_tick == 4 * LINE_TICKS
    writer.press("L")
    assert writer.window.transport.loop == (4 * LINE_TICKS, 6 * LINE_TICKS)
    writer.press("Ctrl+D", "Alt+Right", "]")
    assert names(writer) == ["Verse 1", "Chorus", "Verse 2", "Chorus", "Verse 3"]
    assert writer.song.sections[4].bars == 7
    writer.press("Del")
    assert writer.song == whole()


def test_a_double_click_renames_and_a_corrected_kind_survives_typing(writer):
    writer.double_click(writer.block(2))
    writer.type("The turn\n")
    writer.submenu("section_kind", "Bridge")
    writer.go_to_end_of(4)
    writer.type(" now")
    assert "[The turn]" in writer.editor.toPlainText()
    assert writer.song.sections[2].kind is SectionKind.BRIDGE


def test_sections_are_added_where_they_belong_and_a_new_one_is_ready_for_its_words(writer):
    writer.click(writer.block(1))
    for kind in ("Solo", "Bridge"):
        writer.submenu("add_section", kind)
    writer.type("Halfway over")
    for kind in ("Chorus", "Intro", "Outro"):
        writer.submenu("add_section", kind)
    assert names(writer) == [
        *("Intro", "Verse 1", "Chorus", "Solo", "Bridge", "Chorus", "Verse 2", "Chorus", "Outro")
    ]
    assert writer.song.sections[4].lines[0].text == "Halfway over"
    assert tune(writer.song, 5) == tune(whole(), 1)


def test_a_letter_typed_in_the_menu_does_not_reach_the_notes(writer):
    writer.click(writer.block(1))
    menu = writer.window.menus.menus["section"]
    menu.popup(QPoint(10, 10))
    writer.press("S")
    assert writer.song == whole() and writer.window.menus.menus["sing_to"].isVisible()
    writer.press("Esc", "Esc")
    assert not menu.isVisible()


def test_the_key_and_tempo_change_at_a_section_and_the_strip_says_so(writer):
    def faster(dialog):
        dialog.findChild(QSpinBox).setValue(112)
        dialog.accept()

    writer.menu("Last Chorus Up a Tone")
    writer.submenu("change_key", "Down a Semitone in This Section Only")
    writer.submenu("change_key", "Up a Semitone from Here On")
    with writer.answering(faster):
        writer.menu("Change Tempo")
    assert writer.song.key_at(6 * LINE_TICKS) == Key(2)
    assert writer.song.tempos[1] == Tempo(112, 6 * LINE_TICKS)
    assert writer.window.form.blocks[3].detail == "to D, 112 bpm"


def test_a_note_moves_in_every_chorus_until_a_click_unlinks_one(writer):
    def raise_first_note_of_chorus():
        writer.click(writer.block(1))
        writer.click(writer.note(14))
        writer.press("Up")
        return [writer.song.lines[number].notes[0].pitch for number in (2, 6)]

    assert raise_first_note_of_chorus() == [61, 61]
    assert "Chorus 2" in writer.window.status.hint.text()
    writer.click(writer.gutter(6, 70))
    assert raise_first_note_of_chorus() == [62, 61]
    writer.click(writer.gutter(6, 70))
    assert raise_first_note_of_chorus() == [63, 63]
    writer.click(writer.at(writer.window.form, writer.window.form.blocks[3].link_rect.center()))
    assert raise_first_note_of_chorus() == [64, 63]
    writer.click(writer.block(3))
    writer.submenu("sing_to", "Chorus 1")
    assert tune(writer.song, 3) == tune(writer.song, 1)


def test_a_repeat_with_no_room_for_a_change_is_unlinked_and_named(launch):
    writer = launch(notes.move(whole(), {whole().lines[5].notes[-1].start_tick}, 5 * BEAT).song)
    before = writer.song
    writer.session.edit("Move", lambda song: notes.move(song, {2 * LINE_TICKS}, -3 * BEAT))
    assert writer.song.lines[2].notes != before.lines[2].notes
    assert writer.song.lines[6] == replace(before.lines[6], own=True)
    assert "Chorus 2" in writer.notice
    writer.press("Ctrl+Z")
    assert writer.song == before


def test_retyped_words_are_offered_to_the_repeats(writer):
    writer.go_to_end_of(2)
    writer.type(" now")
    assert writer.song.lines[6].text == "Sail on home"
    writer.click(writer.button("Change every repeat"))
    assert writer.song.lines[6].text == "Sail on home now"
    assert not writer.notice


def test_moving_a_section_is_not_taken_for_retyping(writer):
    writer.drag(writer.block(1), writer.block(0) - QPoint(30, 0))
    assert names(writer)[0] == "Chorus" and not writer.notice


def test_a_bar_that_cannot_be_dropped_says_why(writer):
    writer.click(writer.block(1))
    writer.press("[", "[", "[")
    assert writer.song.sections[1].bars == 4 and "has notes" in writer.notice


def test_an_edge_that_meets_notes_says_why(writer):
    writer.drag(edge(writer, 1), writer.block(1))
    assert writer.song.sections[1].bars == 4 and "has notes" in writer.notice


def test_transposing_whole_lines_takes_their_chords(writer):
    writer.click(writer.gutter(0, 35))
    writer.press("Up", "Up")
    assert [chord.symbol for chord in writer.song.chords] == ["D", "Am", "F", "G"] * 2


def test_fit_my_voice_moves_the_song_and_the_range_is_kept_with_it(writer):
    bar = writer.window.song_bar
    writer.choose(bar.vocal_range, "E2-C4 bass")
    writer.click(writer.button("Fit my voice"))
    assert all(40 <= note.pitch <= 60 for note in writer.song.notes)
    assert (writer.song.key.tonic - writer.song.notes[0].pitch) % 12 == 0
    assert str(writer.song.desk.vocal_range) == "E2-C4"
    writer.press("Ctrl+Z", "Ctrl+Z")
    assert (writer.song, bar.vocal_range.currentText()) == (whole(), "Auto")


def test_every_name_can_be_read_in_a_song_of_forty_sections(launch):
    song = whole()
    for _ in range(36):
        song = form.duplicate(song, 1)
    writer = launch(song)
    strip = writer.window.form
    assert not any("…" in readable_name(b, strip.fontMetrics()) for b in strip.blocks)
    writer.session.select_section(39)
    assert strip.rect().contains(strip.blocks[39].rect.toRect())


def test_any_use_of_the_strip_keeps_the_text_in_step_and_undoes_exactly(writer):
    random, start = Random(2), writer.song
    keys = ("Ctrl+D", "Del", "Alt+Left", "Alt+Right", "[", "]", "Up", "Ctrl+U", "Ctrl+Z", "Esc")
    versions = set()
    for _ in range(90):
        count = len(writer.song.sections)
        index, by = random.randrange(count or 1), QPoint(random.randint(-200, 200), 0)
        if count < 3:
            writer.submenu("add_section", random.choice(["Verse", "Chorus", "Solo"]))
        elif (choice := random.random()) < 0.4:
            point = random.choice([writer.block(index), edge(writer, index)])
            writer.drag(point, point + by)
        elif choice < 0.5:
            writer.submenu("add_section", random.choice(["Intro", "Bridge", "Chorus", "Outro"]))
        else:
            writer.click(writer.block(index))
            writer.press(random.choice(keys))
        QApplication.processEvents()
        versions.add(writer.song)
        assert writer.editor.sheet.shows(writer.song)
        assert writer.editor.toPlainText() == writer.editor.sheet.text
    assert len(versions) > 30
    while writer.session.document.undo_label:
        writer.session.undo()
    assert writer.song is start


def test_an_imported_track_shows_in_the_roll_unless_it_is_muted(writer):
    def pixel():
        return writer.window.grab().toImage().pixelColor(writer.spot(LINE_TICKS // 8, 67))

    bare = pixel()
    for muted in (False, True):
        part = Part("Strings", 48, 1, (PartNote(0, LINE_TICKS, 67, 80),), muted=muted)
        writer.session.edit("Import", lambda song, part=part: replace(song, parts=(part,)))
        assert (pixel() == bare) == muted


def test_a_take_is_still_kept_after_its_section_has_been_pushed_later(writer):
    takes, take = writer.window.takes, notes.move(whole(), {2 * LINE_TICKS}, semitones=5).song
    takes.begin(Wish(writer.song, Varies.NOTES, (2,)))
    takes.add(take)
    writer.submenu("add_section", "Intro")
    writer.click(writer.button("Keep take 1"))
    assert tune(writer.song, 2) == tune(writer.song, 4) == tune(take, 1)
