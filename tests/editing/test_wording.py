from dataclasses import replace

import pytest

from songstudio.editing.wording import graft_words, toggle_locks
from songstudio.song import SongError
from tests.editing.songs import sung


def test_a_word_locked_since_the_takes_came_stays_locked_and_in_place():
    song = toggle_locks(sung("Sail on home"), [(0, 2)])
    kept = graft_words(song, sung("Take me home"), [0]).lines[0]
    assert kept.text == "Take me home" and [word.locked for word in kept.words] == [0, 0, 1]
    for other in ("Home at last", "Sail on by"):
        with pytest.raises(SongError, match="locked word"):
            graft_words(song, sung(other), [0])


def test_a_line_locked_since_the_takes_came_is_left():
    song = sung("Sail on\nRow on")
    song = song.with_lines({0: replace(song.lines[0], locked=True)})
    kept = graft_words(song, sung("Go back\nCome back"), [0, 1])
    assert [line.text for line in kept.lines] == ["Sail on", "Come back"]
