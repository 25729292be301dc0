"""Small corpora of our own making, laid out as the real ones are."""

import json
import lzma

import numpy as np
import pytest

from songstudio import formats
from songstudio.text import parse_lyrics
from tests.lyrics import CHORUS, SECOND_VERSE, VERSE
from tests.training.songs import song
from training.__main__ import main
from training.data.corpora import CORPORA

TEXTS = (f"{VERSE}\n{CHORUS}", f"{SECOND_VERSE}\n{CHORUS}")
SPLITS = ("train",) * 6 + ("valid", "test")


def record(name, number):
    rng = np.random.default_rng([len(name), number])
    text = TEXTS[number % 2]
    found = {"id": f"{name}{number}", "family": f"{name}{number}", "split": SPLITS[number]}
    if name.startswith("lyrics"):
        return found | {"text": text}
    notes, syllables, lines = [], [], []
    for i, line in enumerate(parse_lyrics(text).lines):
        lines.append(len(syllables))
        onset = 8.0 * i
        for word in line.words:
            for j, syllable in enumerate(word.syllables):
                syllables.append([len(notes), syllable.text, j == 0])
                for length in [[0.5], [0.5], [1.0], [0.25, 0.25]][rng.integers(4)]:
                    length = min(length, 0.5) if onset % 8 > 3 else length
                    notes.append([onset, length, int(rng.choice([60, 62, 64, 65, 67]))])
                    onset += length
    chords = [[4 * bar, "CFGC"[bar % 4]] for bar in range(16)]
    found |= {"notes": notes, "meter": [4, 4], "tempo": 100, "key": "C major", "chords": chords}
    if name.startswith("lmd"):
        found["notes"] = [[0.6 * onset, 0.6 * length, pitch] for onset, length, pitch in notes]
        found |= {"key": None, "chords": []}
    return (
        found if name.startswith("melodies") else found | {"syllables": syllables, "lines": lines}
    )


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    root = tmp_path_factory.mktemp("training")
    for name in (name for corpus in CORPORA.values() for name in corpus.files):
        path = root / "corpora" / f"{name}.jsonl.xz"
        path.parent.mkdir(parents=True, exist_ok=True)
        with lzma.open(path, "wt", preset=0) as file:
            file.writelines(json.dumps(record(name, i)) + "\n" for i in range(len(SPLITS)))
    return root / "corpora"


@pytest.fixture(scope="session")
def data(corpora):
    main(["prepare", "--corpora", str(corpora), "--data", str(corpora.parent / "data")])
    return corpora.parent / "data"


@pytest.fixture(scope="session")
def catalogue(tmp_path_factory):
    """A writer's folder: six songs, two tunes and two lyrics."""
    folder = tmp_path_factory.mktemp("my-songs")
    (folder / "older" / "drafts").mkdir(parents=True)
    names = ("a.song", "b.kar", "c.mid", "older/d.musicxml", "older/e.mxl", "older/drafts/f.song")
    for seed, name in enumerate((*names, "g.txt", "h.cho")):
        formats.write(song(seed), folder / name)
    for seed in (20, 21):
        formats.write(song(seed, worded=False), folder / f"tune {seed}.mid")
    return folder


@pytest.fixture(scope="session")
def own_data(catalogue, tmp_path_factory):
    data = tmp_path_factory.mktemp("own") / "data"
    main(["prepare", str(catalogue), "--data", str(data)])
    return data
