import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from songstudio import formats
from songstudio.song import Section, SongError
from songstudio.text import lyrics_text, parse_lyrics
from tests.training.songs import song
from training.__main__ import main
from training.data.catalogue import read_catalogue
from training.data.families import find_families, held_out
from training.data.lmd import read_lmd, read_record

SAMPLES = Path(__file__).parents[3] / "shared" / "samples" / "lmd"


def test_every_format_is_read_from_nested_folders(catalogue):
    found = read_catalogue(catalogue)
    entries = {entry.name: entry for entry in found.entries}
    assert (len(entries), found.skipped, found.partial) == (10, {}, {})
    assert entries["older/e.mxl"].tune.notes == song(4).notes
    assert entries["g.txt"].tune is None
    assert entries["g.txt"].lyric.lines[0].text == song(6).lines[0].text
    assert [len(line.notes) for line in entries["tune 20.mid"].tune.lines] == [8] * 6


def test_each_skipped_file_has_its_reason(tmp_path):
    formats.write(song(0), tmp_path / "good.mid")
    (tmp_path / "cut.mid").write_bytes(b"MThd\0\0")
    (tmp_path / "demo.WAV").write_bytes(b"RIFF\0\0\0\0WAVE")
    (tmp_path / "demo.mid").write_bytes(b"RIFF\0\0\0\0WAVE")
    (tmp_path / "cover.png").write_bytes(b"x")
    (tmp_path / "lied.txt").write_text("Zwischen dunklen Fichten\nschweigt mein kleines Haus")
    (tmp_path / "empty.txt").touch()
    (tmp_path / ".DS_Store").touch()
    (tmp_path / "gone.mid").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to(tmp_path)
    found = read_catalogue(tmp_path)
    assert [entry.name for entry in found.entries] == ["good.mid"]
    reasons = {
        "cover.png": "names no format",
        "cut.mid": "cut off",
        "demo.WAV": "recording",
        "demo.mid": "recording",
        "empty.txt": "empty",
        "gone.mid": "not an ordinary file",
        "lied.txt": "not English",
    }
    assert found.skipped.keys() == reasons.keys()
    for name, reason in reasons.items():
        assert reason in found.skipped[name]


def moved(tune, semitones):
    lines = {
        number: replace(
            line, notes=tuple(replace(n, pitch=n.pitch + semitones) for n in line.notes)
        )
        for number, line in enumerate(tune.lines)
    }
    return tune.with_lines(lines)


def test_versions_are_one_family_by_their_words_or_their_intervals():
    half = replace(song(0), sections=(Section("", song(0).lines[:3]),))
    shouted = parse_lyrics(lyrics_text(song(0)).upper())
    songs = [song(1), moved(song(0, worded=False), 5), shouted, song(2), half, song(1)]
    assert find_families(songs) == [0, 1, 1, 3, 1, 0]
    assert find_families(songs[:4]) == [0, 1, 2, 3]


def test_a_fragment_joins_only_its_copy():
    fragment = parse_lyrics(song(0).lines[0].text)
    assert find_families([song(0), fragment, fragment]) == [0, 1, 1]


@pytest.mark.parametrize(("count", "held"), [(0, 0), (1, 0), (2, 1), (50, 10)])
def test_some_families_are_held_out_but_never_all(count, held):
    assert len(held_out(map(str, range(count)), 0.2)) == held


def test_prepare_keeps_a_family_in_one_split_and_reports(catalogue, tmp_path, capsys):
    songs = shutil.copytree(catalogue, tmp_path / "songs")
    for seed in range(6):
        formats.write(moved(song(seed, worded=False), 2), songs / f"z{seed}.mid")
    (songs / "notes.docx").touch()
    main(["prepare", str(songs), "--data", str(tmp_path / "data")])
    assert "Skipped notes.docx" in capsys.readouterr().out
    report = json.loads((tmp_path / "data" / "report.json").read_text())
    places = {(x["family"], x["split"]) for x in report["songs"].values()}
    assert (len(report["songs"]), len(places)) == (16, 10)
    assert report["pools"]["songs"] == {"train": 5, "valid": 1}
    assert list(report["skipped"]) == ["notes.docx"]


def test_prepare_writes_over_nothing_else(catalogue):
    with pytest.raises(SongError, match="already holds something else"):
        main(["prepare", str(catalogue), "--data", str(catalogue)])


def save_lmd(path, tune):
    """At 100 beats a minute, laid out as [part][line][word][syllable]."""
    parts, last_tick = [[], [], [], []], 0
    for line in tune.lines:
        for part in parts:
            part.append([])
        for word, note in zip(line.words, line.notes, strict=True):
            played = [(note.start_tick - last_tick) / 800, note.length_ticks / 800, 440.0, 90.0]
            values = (played, [float(note.pitch), 0.5, 0.0], word.text, word.text)
            for part, value in zip(parts, values, strict=True):
                part[-1].append([value])
            last_tick = note.start_tick
    array = np.empty((1, 4), object)
    for i, part in enumerate(parts):
        array[0, i] = part
    np.save(path, array)


def test_an_lmd_song_gets_back_its_rhythm_and_lines(tmp_path):
    save_lmd(tmp_path / "a.npy", song(0))
    found = read_lmd(tmp_path / "a.npy")
    assert [line.text for line in found.lines] == [line.text for line in song(0).lines]
    ours, theirs = ([(n.start_tick, n.pitch) for n in x.notes] for x in (found, song(0)))
    assert (np.diff(ours, axis=0) == np.diff(theirs, axis=0)).all()
    (entry,) = read_catalogue(tmp_path).entries
    assert entry.tune and not entry.barred and not entry.lyric


def test_an_lmd_file_cannot_run_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    np.save(tmp_path / "a.npy", np.array([Trap()], object))
    with pytest.raises(SongError, match="not a song from LMD"):
        read_record(tmp_path / "a.npy")
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="needs the sample files")
def test_the_published_lmd_files_are_read():
    entries = read_catalogue(SAMPLES).entries
    assert len(entries) == 3
    assert all(len(entry.tune.lines) > 8 and entry.tune.lines[0].sung for entry in entries)
