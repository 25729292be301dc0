import shutil

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from songstudio.editing.lookup import line_ticks
from songstudio.engine.options import MelodyOptions
from songstudio.engine.words.outline import outline
from songstudio.model.location import BUNDLED
from songstudio.text import rhymes
from songstudio.ui.download import DownloadDialog
from tests.editing.songs import sung
from tests.engine.words.tunes import VERSE, unmarked
from tests.hub.mock import empty_cache  # noqa: F401


@pytest.fixture
def at(launch, request):
    """A writer with no language model, who has turned down the download."""
    request.getfixturevalue("empty_cache")

    def at(song):
        writer = launch(song)
        writer.window.preferences.set("lyrics/offered", True)
        return writer

    return at


def test_a_tune_gets_words_as_one_undo_step_and_then_takes(at):
    writer, seen = at(unmarked(VERSE)), set()
    session = writer.session
    session.proposal_changed.connect(
        lambda: seen.add(session.proposal and len(session.proposal.lines))
    )
    writer.window.words.include.setText("river")
    writer.press("Ctrl+Return")
    writer.wait_for_engine()
    written = writer.song
    assert {1, 2, 3, 4} <= seen and all(line.sung for line in written.lines)
    assert "river" in writer.editor.toPlainText().lower()
    writer.press("Ctrl+Z")
    assert writer.song == unmarked(VERSE)
    writer.press("Ctrl+Y")

    writer.go_to_end_of(1)
    writer.click(writer.button("Takes"))
    writer.wait_for_engine()
    takes = writer.window.takes.songs
    assert len({take.lines[1].text for take in takes}) == 4 and writer.song == written
    writer.press("Ctrl+3", "Ctrl+K")
    assert writer.song == takes[2] == written.with_lines({1: takes[2].lines[1]})
    assert takes[2].lines[1].text in writer.editor.toPlainText()


def test_only_the_selected_and_unlocked_words_are_written_again(at):
    writer = at(sung())
    writer.session.select_notes(sorted(line_ticks(writer.song, [0]))[2:3])
    writer.press("Ctrl+Shift+K")
    writer.session.select_notes(sorted(line_ticks(writer.song, [0]))[2:])
    writer.press("Ctrl+Shift+T")
    writer.wait_for_engine()
    lines = [take.lines[0].text for take in writer.window.takes.songs]
    assert len(set(lines)) == 4 and all(line.startswith("Paper boats ") for line in lines)

    writer.go_to_end_of(1)
    writer.type(" again tonight")
    writer.press("Ctrl+Shift+F")
    writer.wait_for_engine()
    writer.press("Ctrl+K")
    assert writer.song.lines[1].sung and "the rain" in writer.song.lines[1].text


def test_takes_of_one_line_or_word_heed_include_and_the_rhyme(at):
    writer = at(sung())
    takes = writer.window.takes
    writer.session.select_notes(sorted(line_ticks(writer.song, [1]))[-1:])
    writer.menu("Word Takes")
    writer.wait_for_engine()
    drain = writer.song.lines[0].words[-1]
    assert len(takes.songs) == 4 and writer.song not in takes.songs
    assert all(rhymes(drain, take.lines[1].words[-1]) for take in takes.songs)
    writer.window.words.include.setText("river")
    writer.session.select_lines([1])
    writer.menu("Word Takes")
    writer.wait_for_engine()
    assert all("river" in take.lines[1].text.lower() for take in takes.songs) and takes.songs


def test_what_cannot_be_met_is_said_and_the_song_is_untouched(at):
    writer = at(unmarked(VERSE))
    writer.window.words.include.setText("a line far too long for any phrase of this tune")
    writer.menu("Write Words")
    writer.wait_for_engine()
    assert "no room" in writer.notice and writer.song == unmarked(VERSE)
    writer.window.words.rhyme.setText("1")
    writer.menu("Write Words")
    assert "not a rhyme scheme" in writer.notice


def test_stopping_half_way_leaves_the_tune_as_it_was(at):
    tune = unmarked(*[VERSE] * 30)
    writer = at(tune)
    writer.menu("Write Words")
    writer.wait(lambda: writer.session.proposal)
    assert len(writer.song.lines) == 120
    writer.press("Esc")
    assert writer.song == tune and not writer.session.document.undo_label


def test_lines_are_found_and_then_adjusted(at):
    writer = at(unmarked(VERSE))
    writer.menu("Split the Tune into Lines")
    writer.wait_for_engine()
    writer.click(writer.note(3))
    writer.press("B")
    assert [len(line.notes) for line in writer.song.lines] == [3, 4, 7, 7, 7]
    writer.click(writer.note(8))
    writer.press("J")
    assert [len(line.notes) for line in writer.song.lines] == [3, 11, 7, 7]


def test_the_download_is_offered_once_and_the_bundled_model_writes_meanwhile(launch, request):
    request.getfixturevalue("empty_cache")
    writer = launch(unmarked(VERSE))
    writer.menu("Write Words")
    [dialog] = writer.window.findChildren(DownloadDialog)
    writer.wait_for_engine()
    dialog.reject()
    assert all(line.sung for line in writer.song.lines)
    writer.menu("Word Takes")
    assert not any(each.isVisible() for each in writer.window.findChildren(DownloadDialog))


def test_rhymes_follow_the_cursor(at):
    writer = at(sung())
    panel = writer.window.rhymes
    writer.window.side.show_panel(writer.window.rhymes)
    writer.go_to_end_of(0)

    def listed():
        return [panel.found.item(i).text() for i in range(panel.found.count())]

    writer.wait(lambda: "rain" in listed())
    order = [listed().index(text) for text in ("1 syllable", "rain", "2 syllables", "explain")]
    assert panel.query.text() == "drain" and order == sorted(order)
    panel.kind.setCurrentText("Words of like meaning")
    panel.query.clear()
    QTest.keyClicks(panel.query, "road")
    writer.wait(lambda: "highway" in listed())
    assert listed().index("street") < listed().index("Related words for other notes")


def test_the_theme_is_kept_with_the_song(at):
    writer = at(sung())
    QTest.keyClicks(writer.window.words.theme, "tides")
    assert writer.song.desk.theme == "tides"
    writer.session.undo()
    assert not writer.window.words.theme.text()


def test_a_song_model_is_remembered_only_once_it_loads(at, tmp_path, monkeypatch):
    writer = at(sung())
    window, folder = writer.window, tmp_path / "mine"
    folder.mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    writer.menu("Choose a Song Model")
    writer.wait(lambda: "not a usable model" in writer.notice)
    assert not window.preferences.get("song_model", "")
    shutil.copytree(BUNDLED, folder, dirs_exist_ok=True)
    writer.menu("Choose a Song Model")
    writer.wait(lambda: window.engine.ready)
    assert window.preferences.get("song_model", "") == str(folder)


def test_a_song_from_a_title_arrives_from_the_top_as_one_undo_step(at):
    page = outline("Paper Lanterns", "verse chorus")
    writer, worded = at(page), []
    session = writer.session
    session.changed.connect(lambda: worded.append([x.sung for x in session.song.lines]))
    writer.window.word_commands.write_song(MelodyOptions(seed=1))
    writer.wait_for_engine()
    assert all(line.sung for line in writer.song.lines) and writer.song.chords
    assert any(lines[0] and not lines[-1] for lines in worded)
    assert "Paper lanterns," in writer.editor.toPlainText()
    session.undo()
    assert writer.song == page
