import socket
from pathlib import Path

import pytest

from songstudio.playlists import Playlist, Problem, read_paths, reading
from tests.playlists import files

SAMPLES = Path(__file__).parents[3] / "shared" / "samples" / "playlists"


def read(*paths):
    found = list(read_paths(paths))
    return [[f for f in found if isinstance(f, kind)] for kind in (Playlist, Problem)]


def test_one_bad_file_is_reported_and_the_rest_go_on(tmp_path):
    (tmp_path / "a.xml").write_text(files.itunes()[:300])
    (tmp_path / "b.m3u").write_text(files.m3u(), "utf-8")
    (tmp_path / "notes.txt").write_text("Remember the milk.")
    (tmp_path / "._b.m3u").write_bytes(b"\0\5")
    playlists, problems = read(tmp_path, tmp_path / "b.m3u", tmp_path / "gone.csv")
    assert [playlist.name for playlist in playlists] == ["Evening"]
    assert [Path(problem.source).name for problem in problems] == ["a.xml", "gone.csv"]


def test_a_folder_with_nothing_in_it_says_so(tmp_path):
    assert "no playlists" in read(tmp_path)[1][0].message


def test_each_folder_of_audio_is_a_playlist(tmp_path):
    album = tmp_path / "Road" / "Tape"
    album.mkdir(parents=True)
    tags = files.flac(ARTIST="Björk", TITLE="Harbour", GENRE="Pop", DATE="1997-09-22")
    (album / "1.flac").write_bytes(tags)
    (album / "Sade - Early.flac").write_bytes(b"damaged")
    (playlist,), (problem,) = read(tmp_path)
    assert playlist.name == "Tape"
    assert [track[:4] for track in playlist.tracks] == [
        ("Harbour", ("Björk",), "Pop", 1997),
        ("Early", ("Sade",), "", None),
    ]
    assert problem.source.endswith("Early.flac")


def test_an_artist_is_found_in_a_title_tag(tmp_path):
    (tmp_path / "1.flac").write_bytes(files.flac(TITLE="Cher - Late"))
    assert read(tmp_path)[0][0].tracks[0][:2] == ("Late", ("Cher",))


def test_only_audio_at_or_below_a_playlist_is_opened(tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    (tmp_path / "lists" / "in").mkdir(parents=True)
    for name in ("lists/in/1.flac", "2.flac"):
        (tmp_path / name).write_bytes(files.flac(ARTIST="Cher"))
    lines = ["in\\1.flac", "../2.flac", str(tmp_path / "2.flac"), "https://example.invalid/3.flac"]
    (tmp_path / "lists" / "a.m3u").write_text("\n".join(lines))
    (playlist,), _ = read(tmp_path / "lists" / "a.m3u")
    assert [track.credits for track in playlist.tracks] == [("Cher",), (), (), ()]


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 20)
    (tmp_path / "a.m3u").write_text(files.m3u(), "utf-8")
    assert "MB" in read(tmp_path / "a.m3u")[1][0].message


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the real exports are not here")
@pytest.mark.parametrize(
    ("name", "expected"),  # for each playlist: its tracks, and those with an artist
    {
        "Playlist1.json": [(4, 4), (7, 7), (13, 13)],
        "apple_music_german_utf16_DERIVED.txt": [(100, 100)],
        "apple_music_german_utf8.txt": [(100, 100)],
        "apple_music_utf8.txt": [(3, 3)],
        "exportify_old_columns.csv": [(31, 31)],
        "itunes_library.xml": [(0, 0), (0, 0), (1, 1)],
        "latin1.m3u": [(1, 1)],
        "mixtape.m3u8": [(36, 36)],
        "mixtape_no_artists.m3u": [(36, 0)],
        "mixtape_vlc.xspf": [(36, 36)],
        "numetal_title_first.m3u8": [(57, 57)],
        "rekordbox.xml": [(14, 14), (34, 31)],
        "rekordbox_utf16.txt": [(30, 30)],
        "serato.csv": [(5, 5)],
        "traktor_history.nml": [(1, 1)],
        "travolta.pls": [(22, 22)],
        "utf8_bom_windows.m3u": [(3, 3)],
    }.items(),
)
def test_real_exports(name, expected):
    playlists, problems = read(SAMPLES / name)
    assert not problems
    assert [(len(p.tracks), sum(bool(t.credits) for t in p.tracks)) for p in playlists] == expected
