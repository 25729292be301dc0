import pickle
from dataclasses import replace
from threading import Event, Thread

from songstudio.song import Line, Note, Section, Song, pickling
from songstudio.song.caching import cached
from tests.editing.songs import sung


def test_a_song_is_built_whole_where_its_lines_are_not_known(monkeypatch):
    song = sung()
    assert song.notes and all(line.text for line in song.lines)
    data = pickle.dumps(song)
    monkeypatch.setattr(pickling, "_alive", {})
    arrived = pickle.loads(data)
    assert arrived == song
    assert "notes" not in vars(arrived) and "text" not in vars(arrived.lines[0])


def test_only_the_line_that_was_edited_is_pickled_again(monkeypatch):
    song = sung()
    edited = song.with_lines({0: replace(song.lines[0], locked=True)})
    pickled, dumps = [], pickle.dumps
    dumps(song)
    monkeypatch.setattr(pickle, "dumps", lambda value: pickled.append(value) or dumps(value))
    assert pickle.loads(dumps(edited)) == edited
    assert len(pickled) == 1


def test_lines_come_back_as_themselves_even_where_they_are_equal():
    song = Song((Section("", (Line(), Line(), Line(notes=(Note(0, 480, 60),)))),))
    back = pickle.loads(pickle.dumps(song))
    assert list(map(id, back.lines)) == list(map(id, song.lines))


def test_a_cached_value_never_waits_for_another_objects():
    begun, release = Event(), Event()

    class Thing:
        @cached
        def value(self):
            if not begun.is_set():
                begun.set()
                return release.wait(10)
            return []

    slow, quick = Thing(), Thing()
    (thread := Thread(target=lambda: slow.value)).start()
    begun.wait()
    assert quick.value is quick.value
    release.set()
    thread.join()
    assert slow.value is True
