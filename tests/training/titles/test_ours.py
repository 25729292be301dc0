import json
import lzma

import pytest

from songstudio.engine.titles.titler import Titler
from songstudio.model.titles import words as w
from songstudio.playlists import Track
from tests.engine.titles.library import playlist
from training.titles import corpora, tags
from training.titles.__main__ import main
from training.titles.examples import without_leftovers
from training.titles.faithfulness import Judge
from training.titles.phrasebook import Phrasebook
from training.titles.tags import Entry


@pytest.fixture(scope="module")
def model():
    return Titler().model


def test_no_written_title_names_a_genre_or_a_decade_outside_a_slot(model):
    genres = model.atlas.genres
    for _, words in Phrasebook(genres).every_title():
        text = " ".join(word for word in words if word not in w.SLOTS)
        assert not genres.named(text) and not any(map(str.isdigit, text)), text


def test_no_word_that_the_bundled_model_can_suggest_is_a_leftover(model):
    words = {model.vocabulary.words[n].lower() for n in model.trigrams[:, 3]}
    assert "songs" in words and not words & {"vol", "disc", "cd", "[unknown]"}
    assert not any(word[0].isdigit() for word in words)


@pytest.mark.parametrize(
    "title", ["Harbour Vol. 4", "Harbour (Disc 2)", "Harbour - CD1", "Harbour 12"]
)
def test_leftovers_are_taken_from_album_titles(title):
    assert without_leftovers(title) == "Harbour"


@pytest.mark.parametrize(
    ("title", "faithful", "specific"),
    [
        ("90s rock", True, True),
        ("80s rock", False, True),
        ("Indie rock and jazz", False, True),
        ("Best of Metal Kettle", True, True),
        ("Songs like Far Stranger", False, True),
        ("A window left open", True, False),
    ],
)
def test_the_judge(model, title, faithful, specific):
    known = {"Metal Kettle": "indie rock", "Horn": "jazz", "Far Stranger": "pop"}
    entries = {
        name.lower().replace(" ", ""): Entry(name, (tag,), 22) for name, tag in known.items()
    }
    tracks = [Track("a", (name,), year=1994) for name in [*["Metal Kettle"] * 3, "Horn", "Nobody"]]
    assert Judge(entries, model.atlas.genres).verdicts([title], tracks) == [(faithful, specific)]


def test_agreement_with_a_listeners_own_title(model):
    judge = Judge({}, model.atlas.genres)
    titles = ["Indie rock songs", "Rock", "Jazz", "A window left open"]
    assert [judge.agrees(t, "my indie rock") for t in titles] == [True, True, False, False]


def test_from_corpora_to_titles(tmp_path, monkeypatch):
    """There is no file of listeners' playlists here, so training cannot have read one."""
    (tmp_path / "none.txt").touch()
    monkeypatch.setattr(tags, "ADDITIONS", tmp_path / "none.txt")
    rows = [f"{genre} act {n}\t{genre}\tsource" for genre in ("jazz", "techno") for n in range(20)]
    (tmp_path / tags.TABLE).write_bytes(lzma.compress("\n".join(["header", *rows]).encode()))
    record = {"title": "Jazz Vol. 2", "modified": None, "tracks": [["Late", ["jazz act 1"]]]}
    for name in (*corpora.COMPILATIONS, corpora.TAGGED_TITLES):
        (tmp_path / f"{name}.jsonl.xz").write_bytes(lzma.compress(json.dumps(record).encode()))
    (tmp_path / "tiny.toml").write_text(
        "epochs = 1\nrate = 0.01\n[sizes]\nwidth = 16\nheads = 2\nencoder_layers = 1\n"
        "decoder_layers = 1\n"
    )
    run = ["--run", str(tmp_path / "run")]
    main(["prepare", "--corpora", str(tmp_path), "--playlists", "80", "--atlas-steps", "60", *run])
    main(["train", "--recipe", str(tmp_path / "tiny.toml"), "--device", "cpu", *run])
    main(["export", "-o", str(tmp_path / "model"), *run])
    (result,) = Titler(tmp_path / "model").title([playlist(["Techno Act 3", "techno act 4"])])
    assert result.leading_genres == (("techno", 1.0),)
    assert "techno" in " ".join(result.titles).lower() and "jazz" not in " ".join(result.titles)
