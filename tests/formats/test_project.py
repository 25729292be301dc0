import json
from pathlib import Path

import pytest

from songstudio import song as s
from songstudio.formats import dumps_song, loads_song

# People have files like this one. Never change it: a new version gets a new file.
VERSION_1 = Path(__file__).with_name("version-1.song").read_bytes()


def test_version_1_opens():
    away = (
        s.Syllable("a", s.Stress.NONE, ("ə",), s.Link(0)),
        s.Syllable("way,", s.Stress.PRIMARY, ("w", "eɪ"), s.Link(0, 2, pinned=True)),
    )
    lines = (
        s.Line((s.Word("a-way,", away, True),), (s.Note(0, 160, 62), s.Note(160, 320, 65)), True),
        s.Line((s.Word("oh", (s.Syllable("oh", s.Stress.SECONDARY, chord="A7"),)),)),
    )
    assert loads_song(VERSION_1) == s.Song(
        (s.Section("Verse 1", lines),),
        "Café",
        s.Key(-1, minor=True),
        (s.Meter(3, 4), s.Meter(6, 8, 1440)),
        (s.Tempo(92.5), s.Tempo(80, 960)),
        (s.Chord(0, "Dm", locked=True), s.Chord(480, "N.C.")),
        s.Style.HYMN,
    )


def test_what_is_saved_is_still_version_1():
    assert json.loads(dumps_song(loads_song(VERSION_1))) == json.loads(VERSION_1)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"version": 1', b'"version": 7', "newer SongStudio .format version 7"),
        (b'"pitch": 62', b'"pitch": "62"', '"pitch"'),
        (b'"pitch": 62', b'"pitch": 620', "from 0 to 127"),
        (b'"hymn"', b'"polka"', '"style"'),
        (b'"count": 2', b'"count": 9', "linked"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(s.SongError, match=cause):
        loads_song(VERSION_1.replace(old, new))
