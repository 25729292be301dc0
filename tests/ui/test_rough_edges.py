"""Slips that once cost a writer a letter, a chord or their place."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt

from songstudio.editing import form, keys, notes
from songstudio.editing.chords import chord_at
from songstudio.editing.lookup import note_at
from songstudio.editing.words import reworded
from songstudio.song import Chord
from songstudio.text import parse_line
from songstudio.ui.roll.syllable_lane import spread
from songstudio.ui.roll.viewport import KEYS_PX
from songstudio.ui.session import Proposal
from tests.editing.songs import BEAT, LINE_TICKS, VERSE, sung


@pytest.mark.parametrize("where", ["section name", "syllable count", "syllable"])
def test_delete_acts_on_the_notes_that_were_just_picked_and_not_on_the_text(writer, where):
    panel = writer.window.roll
    writer.go_to_end_of(0)
    writer.press("Home")
    writer.click(
        {
            "section name": writer.at(panel.ruler, QPoint(writer.view.x(BEAT), 8)),
            "syllable count": writer.gutter(0, 35),
            "syllable": writer.at(panel.syllables, QPoint(writer.view.x(0) + 5, 18)),
        }[where]
    )
    writer.press("Del")
    assert writer.editor.toPlainText() == VERSE
    assert note_at(writer.song, 0) is None


def test_a_banner_moves_nothing_and_chords_are_typed_on_through_it(writer):
    writer.roll.setFocus()
    places = [writer.at(view) for view in (writer.roll, writer.editor)]
    writer.session.refuse("Something cannot be done. " * 12)
    assert [writer.at(view) for view in (writer.roll, writer.editor)] == places
    writer.press("Ctrl+H")
    for symbol in ("c", "am", "f", "g", "em"):
        writer.type(symbol)
        writer.press("Tab")
        writer.window.resize(writer.window.width(), writer.window.height() - 9)
        writer.at(writer.roll)
    assert [chord.symbol for chord in writer.song.chords] == ["C", "Am", "F", "G", "Em"]


def test_hearing_the_last_line_leaves_it_in_sight(writer):
    transport, last = writer.window.transport, writer.song.lines[-1].notes
    for start in (lambda: transport.audition(frozenset({2})), lambda: transport.play(0)):
        start()
        for tick in range(transport.playhead_tick, last[-1].end_tick + 4 * BEAT, 60):
            transport._show(tick)
        assert writer.roll.rect().contains(writer.view.rect(last[-1]).toRect())
        transport.stop()
        writer.view.scroll_to(0, writer.view.top_px)


def test_the_gutter_counts_the_syllables_of_the_take_being_heard(writer):
    fitting = writer.song
    too_long = reworded(fitting.lines[2], parse_line("Sail on home tonight"))
    writer.session.select_lines([])
    picture = writer.editor.gutter.grab().toImage()
    writer.session.edit("Typing", lambda song: song.with_lines({2: too_long}))
    assert writer.editor.gutter.grab().toImage() != picture
    writer.session.propose(Proposal(replace(fitting), frozenset({2})))
    assert writer.editor.gutter.grab().toImage() == picture


def test_the_lyrics_scroll_to_the_line_being_sung(launch):
    writer = launch(sung("\n".join(f"Sail on {word}" for word in ["home", "out"] * 40)))
    transport = writer.window.transport
    transport.play(0)
    transport._show(writer.song.lines[70].notes[0].start_tick)
    assert (
        writer.editor.viewport()
        .rect()
        .contains(writer.editor.mapFrom(writer.window, writer.gutter(70, 80)))
    )


def test_crowded_syllables_part_evenly_and_others_stay_under_their_notes():
    assert spread([0, 100, 110, 300], [30] * 4) == [0, 90, 120, 300]


def test_duplicating_a_verse_brings_its_words_and_chords(launch):
    writer = launch(replace(sung(), chords=(Chord(0, "C"), Chord(LINE_TICKS, "G"))))
    writer.click(writer.gutter(0, 35))
    writer.click(writer.gutter(1, 35), keys=Qt.ShiftModifier)
    writer.press("Ctrl+D")
    song = writer.song
    assert [section.name for section in song.sections] == ["Verse", "Verse", "Chorus"]
    assert song.lines[2:4] == tuple(line.moved(2 * LINE_TICKS) for line in song.lines[:2])
    assert [chord.symbol for chord in song.chords] == ["C", "G", "C", "G"]
    writer.click(writer.gutter(4, 35))
    writer.click(writer.gutter(3, 35))
    writer.press("Ctrl+D")
    assert [len(section.lines) for section in writer.song.sections] == [2, 3, 1]
    assert writer.song.lines[4].text == song.lines[3].text


def test_a_pasted_copy_of_the_second_chorus_has_its_tune_and_not_the_firsts(launch):
    song = form.make_own(sung(VERSE + "\n\n[Chorus]\nSail on"), 2)
    song = notes.move(song, {3 * LINE_TICKS}, semitones=7).song
    writer = launch(replace(song, chords=(Chord(0, "C"), Chord(3 * LINE_TICKS, "G"))))
    writer.go_to_end_of(3)
    writer.press("Shift+Up", "Shift+Home", "Ctrl+C", "Ctrl+End", "Return", "Return", "Ctrl+V")
    pasted = writer.song.sections[3]
    assert [note.pitch for note in pasted.notes] == [67, 61]
    assert chord_at(writer.song, pasted.start_tick).symbol == "G"
    assert writer.song.source_of(pasted) == 2


def test_return_in_the_title_goes_on_to_the_words(launch):
    writer = launch()
    writer.click(writer.at(writer.window.lyrics.title))
    writer.type("Low Tide\nRow on")
    assert (writer.song.title, writer.song.lines[0].text) == ("Low Tide", "Row on")


def test_changing_the_alignment_tab_leaves_the_keys_with_the_notes(writer):
    writer.click(writer.syllable(0))
    writer.window.alignment.tabs.setCurrentIndex(1)
    assert writer.roll.hasFocus()


def test_undo_in_a_side_panels_box_takes_back_its_typing_and_then_the_songs_edits(writer):
    before, box = writer.song, writer.window.ideas.name
    writer.window.side.show_panel(writer.window.ideas)
    writer.session.edit("Transpose", lambda song: keys.transpose(song, 2))
    writer.click(writer.at(box))
    writer.type("a")
    writer.press("Ctrl+Z")
    assert not box.text() and writer.song != before
    writer.press("Ctrl+Z")
    assert writer.song == before


def test_the_roll_follows_a_tune_that_is_transposed_out_of_it(writer):
    writer.session.edit("Transpose", lambda song: keys.transpose(song, -19))
    heights = [writer.view.y(note.pitch) for note in writer.song.lines[0].notes]
    assert 0 <= min(heights) < max(heights) < writer.view.height_px


def test_crowded_words_at_the_start_stay_in_sight(launch):
    writer = launch(sung("Straight through strange bright streets"))
    writer.view.zoom_time(0.4, KEYS_PX)
    assert writer.window.roll.syllables.labels()[0][1].left() >= KEYS_PX


def test_the_alignment_view_says_where_its_line_is(writer):
    writer.session.select_lines([1])
    assert writer.window.alignment.summary.text().startswith("Verse, line 2: 7 syllables")
