"""What is kept beside the song, and the waits that can be cancelled."""

from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from songstudio import formats
from songstudio.editing import notes
from songstudio.editing.takes import Varies, Wish
from songstudio.song import Song, SongError
from songstudio.ui.export import ExportDialog
from songstudio.ui.file_task import Cancelled
from tests.editing.songs import sung
from tests.ui.writer import with_path


def test_ideas_are_saved_with_the_song_which_opens_again_at_the_next_start(launch, tmp_path):
    writer = launch(sung())
    takes, take = writer.window.takes, notes.move(sung(), {0}, semitones=9).song
    takes.begin(Wish(writer.song, Varies.NOTES, (0,)))
    takes.add(take)
    writer.click(writer.button("Star take 1"))
    assert takes.heard == 0
    writer.click(writer.button("Ideas panel"))
    writer.click(writer.at(writer.window.ideas.scratchpad))
    writer.type("a bridge about gulls")
    with writer.answering(with_path(tmp_path / "boats")):
        writer.press("Ctrl+S")
    writer.window.close()

    writer = launch()
    writer.window.start(None)
    writer.wait(lambda: writer.song.notes)
    assert writer.window.ideas.scratchpad.toPlainText() == "a bridge about gulls"
    writer.click(writer.button("Ideas panel"))
    writer.click(writer.button("Keep verse, line 1: tune 1"))
    assert writer.song.notes == take.notes


def test_a_version_is_compared_by_ear_and_brought_back(writer):
    writer.click(writer.button("Ideas panel"))
    writer.click(writer.at(writer.window.ideas.name))
    writer.type("Plain\n")
    writer.click(writer.block(1))
    writer.press("Del")
    shorter = writer.song
    writer.click(writer.button("Plain"))
    assert writer.window.transport.player.plays[-1][0].notes == sung().notes
    writer.window.grab()
    writer.click(writer.button("Plain"))
    assert writer.session.audible is writer.song is shorter
    writer.click(writer.button("Keep plain"))
    assert (writer.song.sections, writer.song.desk) == (sung().sections, shorter.desk)
    writer.click(writer.button("Star plain"))
    assert writer.song == sung()


def test_a_second_click_on_a_take_plays_those_lines_of_the_song(writer):
    take = notes.move(sung(), {0}, semitones=9).song
    writer.window.takes.begin(Wish(writer.song, Varies.NOTES, (0,)))
    writer.window.takes.add(take)
    writer.click(writer.button("Star take 1"))
    writer.click(writer.button("Ideas panel"))
    writer.click(writer.at(writer.window.ideas.scratchpad))
    plays = writer.window.transport.player.plays
    for heard in (take, sung()):
        plays.clear()
        writer.click(writer.button("Verse, line 1: tune 1"))
        assert [play[0].notes for play in plays] == [heard.notes]
    writer.press("Space")
    assert writer.song.desk.scratchpad == ""


def test_numbered_versions_never_share_a_name(writer):
    writer.press("Ctrl+B", "Ctrl+B")
    writer.click(writer.button("Ideas panel"))
    writer.click(writer.button("Star version 1"))
    writer.press("Ctrl+B")
    assert [idea.name for idea in writer.song.desk.takes] == ["Version 2", "Version 3"]


def test_a_saved_song_opens_again_though_its_window_was_never_closed(launch, tmp_path):
    writer = launch(sung())
    with writer.answering(with_path(tmp_path / "boats")):
        writer.press("Ctrl+S")
    writer = launch()
    writer.window.start(None)
    writer.wait(lambda: writer.song.notes)
    assert writer.song == sung()


def test_undoing_takes_back_what_the_status_bar_said(writer):
    writer.press("Ctrl+B", "Ctrl+Z")
    assert writer.window.status.hint.text() == "Undone: Save Version."
    writer.press("Ctrl+Shift+Z")
    assert writer.window.status.hint.text() == "Redone: Save Version."


def test_an_opening_shows_progress_and_can_be_cancelled(writer, tmp_path, monkeypatch):
    gate = Event()
    monkeypatch.setattr(formats, "read", lambda *_: gate.wait() and formats.Opened(Song()))
    writer.window.files.open(tmp_path / "slow.mid")
    assert writer.window.status.progress.isVisible()
    writer.press("Esc")
    gate.set()
    settle(writer)
    assert (writer.song, writer.window.status.progress.isVisible()) == (sung(), False)
    assert writer.window.status.hint.text() == "Opening slow.mid was cancelled."


def test_a_cancelled_export_of_sound_writes_nothing(writer, tmp_path):
    def wav(dialog):
        dialog.kind.setCurrentIndex(dialog.kind.findText(".wav", Qt.MatchContains))
        QDialog.accept(dialog)

    tasks, seen = writer.window.files.tasks, []

    def cancel_once_under_way():
        if tasks.running and tasks.running[0].percent:
            seen.append(tasks.running[0].percent)
            tasks.running[0].cancelled = True

    tasks.changed.connect(cancel_once_under_way, Qt.DirectConnection)
    with writer.answering(wav, with_path(tmp_path / "demo.wav")):
        writer.press("Ctrl+E")
    settle(writer)
    assert 0 < seen[0] < 100
    assert not list(tmp_path.glob("*demo*"))
    assert not writer.notice


@pytest.mark.parametrize(("name", "stems"), [("demo.musicxml", False), ("demo.wav", True)])
def test_an_export_that_is_cancelled_late_leaves_the_folder_as_it_was(
    writer, tmp_path, name, stems
):
    (folder := tmp_path / "out").mkdir()
    (path := folder / name).write_text("yesterday's")
    dialog, shares = ExportDialog(writer.window, writer.song, writer.window.preferences), []
    dialog.kind.setCurrentIndex(dialog.kind.findText(path.suffix, Qt.MatchContains))
    dialog.stems.setChecked(stems)

    def watch(share):
        shares.append(share)
        if share == 1:
            raise Cancelled("Cancelled.")

    with pytest.raises(SongError, match="Cancelled"):
        dialog.writer(writer.song, writer.window.transport.mix, path, watch)
    assert (list(folder.iterdir()), path.read_text()) == ([path], "yesterday's")
    assert shares == sorted(shares)
    assert (len(shares) > 2) is stems


def settle(writer):
    done = []
    writer.window.files._background.run(lambda: True, done.append)
    writer.wait(lambda: done)
