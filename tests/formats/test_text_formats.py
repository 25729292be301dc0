"""Plain text, ChordPro and LRC."""

import pytest

from songstudio.formats import read_bytes
from songstudio.song import Key, Meter, SongError, Tempo
from tests.formats.making import exported, lantern_song, reopened, shown

SHEETS = {
    "a.txt": "[Verse]\nThe café’s shut\nWe wait “outside”\n\n[Chorus]\nCome home\nCome soon\n",
    "a.cho": "{t: Café}\n{sov}\nThe [G]café’s shut\nWe [C]wait\n{eov}\n\nCome [D]in\nSoon\n\nGo\n",
    "a.lrc": "[ti:Café]\n[00:01.00]The café’s shut\n[00:03.50]We wait\n[00:05.00]\n[00:09.00]Go\n",
}
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "odd spaces": lambda text: text.replace(" ", "\u00a0 ").replace("\n", " \t\n").encode(),
    "empty lines": lambda text: ("\n\n" + text.replace("\n\n", "\n\n\n") + "\n\n").encode(),
    "double spacing": lambda text: text.replace("\n", "\n\n").encode(),
    "decomposed": lambda text: text.replace("fé’", "fe\u0301’").encode(),
}


def opened(text, name="words.txt"):
    return read_bytes(text.encode(), name)


@pytest.mark.parametrize("name", SHEETS)
@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved_it_is_the_same_song(name, way):
    clean = opened(SHEETS[name], name).song
    assert clean.lines[0].text == "The café’s shut"
    assert read_bytes(SAVED[way](SHEETS[name]), name).song == clean


@pytest.mark.parametrize("name", SHEETS)
def test_standard_input_needs_no_extension(name):
    assert opened(SHEETS[name], "-").song == opened(SHEETS[name], name).song


def test_a_title_and_credits_are_named_and_not_sung():
    result = opened("Low Tide\n\nVerse 1:\nOut we go\nIn we come\nHome\n\n---\nAuthor: Us\nA note")
    assert (result.song.title, shown(result.song)) == (
        "Low Tide",
        ["Out we go", "In we come", "Home"],
    )
    assert "Author: Us" in result.notices[1]


def test_opening_words_and_words_like_credits_are_sung():
    rows = ["Words by the thousand", "Music: all I know", "Copyright my heart"]
    song = opened(f"{rows[0]}\n\n[Chorus]\n{rows[1]}\n{rows[2]}").song
    assert [line.text for line in song.lines] == rows


def test_chords_typed_above_the_words_become_the_songs():
    song = opened(
        "[Verse]\nG        D/F#\nOut on the water\nEm\nA\n".replace("\nA\n", "\nHome\n")
    ).song
    assert shown(song) == ["[G]Out on [D/F#]the wa-ter", "[Em]Home"]


def test_chordpro_gives_facts_sections_and_chords():
    result = opened(
        "{title: Tide}\n{artist: Us}\n{key: Am}\n{time: 6/8}\n{tempo: 80}\n# a remark\n"
        "{soc}\n[Am]Roll a[F]way [G]\nnow\n{eoc}\n{sot}\ne|--3--\n{eot}\n"
        "{c: Verse 2}\n[H9]Low [C][G]wa[E]ter line\n\n{chorus}\n",
        "tide.cho",
    )
    song = result.song
    assert (song.title, song.key) == ("Tide", Key(0, True))
    assert (song.meters, song.tempos) == ((Meter(6, 8),), (Tempo(80.0),))
    assert [section.name for section in song.sections] == ["Chorus", "Verse 2", "Chorus"]
    chorus = ["[Am]Roll a-[F]way", "[G]now"]
    assert shown(song) == [*chorus, "Low [C]wa-[G]ter [E]line", *chorus]
    assert all(word in " ".join(result.notices) for word in ("H9", "artist: Us", "tab"))


@pytest.mark.parametrize("key", ["G", "Bb"])
def test_with_a_capo_the_key_is_that_of_the_written_chords(key):
    result = opened(f"{{capo: 3}}\n{{key: {key}}}\n[G]Out [C]we [D]go", "a.cho")
    assert result.song.key == Key(1)
    assert "capo" in result.notices[0]


def test_chordpro_export_puts_timed_chords_on_their_syllables():
    assert shown(reopened(lantern_song(), ".cho")) == [
        "A [G]lan-tern on the [D/F#]wa-ter,",
        "[Em7]don’t let it drift [A7]a-[Bbmaj7]way",
        "[Gsus4]Car-ry me home",
    ]


def test_chordpro_survives_its_own_export():
    song = opened(SHEETS["a.cho"], "a.cho").song
    assert reopened(song, ".cho") == song


def test_lrc_lines_come_in_time_order_as_often_as_they_are_stamped():
    song = opened("[00:01.00][00:09.0]Come <00:01.50>home\n[00:05]Not yet", "a.lrc").song
    assert shown(song) == ["Come home", "Not yet", "Come home"]


def test_lrc_export_times_each_line_by_its_first_syllable():
    assert exported(lantern_song(), ".lrc").decode().splitlines()[:3] == [
        "[ti:Lantern]",
        "[00:01.88]A lantern on the water,",
        "[00:07.50]don’t let it drift away",
    ]


@pytest.mark.parametrize(
    ("name", "text"), [("a.txt", "Title: A\n\nそら"), ("a.cho", "#\n\n[G]そら")]
)
def test_an_error_gives_the_line_as_the_file_counts_it(name, text):
    with pytest.raises(SongError, match="Line 3"):
        opened(text, name)
