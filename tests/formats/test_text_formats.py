"""Plain text, ChordPro and LRC."""

from dataclasses import replace

import pytest

from songstudio.analysis import infer_form
from songstudio.formats import read_bytes, write
from songstudio.song import Chord, Credits, Key, Link, Meter, Note, Section, Song, SongError, Tempo
from songstudio.text import lyrics_text, parse_lyrics
from tests.formats.making import exported, lantern_song, reopened, shown, sung_line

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


VERSES = "Out we go again\nIn we come\n\nHome by the light\nRow away\n"


@pytest.mark.parametrize(
    ("top", "title"),
    [
        ("Song of the Low Tide\n\n", "Song of the Low Tide"),
        ("LOW TIDE\nWords by Us\n\n", "LOW TIDE"),
        ("Tide\n====\n", "Tide"),
        ("Low Tide Lyrics\n\n", "Low Tide"),
        ("Low Tide - Chords and Lyrics\n\n", "Low Tide"),
        ("Low Tide Chords by The Rowers\n\n", "Low Tide"),
        ("Low Tide\n", ""),
        ("Low tide\n\n", ""),
        ("Hallelujah\n\n", ""),
        ("Here I am\n\n", ""),
        ("Oh Mary,\n\n", ""),
    ],
)
def test_without_headings_only_an_evident_title_is_not_sung(top, title):
    song = opened(top + VERSES).song
    assert (song.title, len(song.lines)) == (title, 4 if title else 5)


@pytest.mark.parametrize(
    "top", ["Low Tide\n\n", "Row\n[Verse 1]\n", "\\Title: none\n", "Words by Moon\n\n"]
)
def test_a_first_line_that_looks_like_a_title_survives_export(top):
    song = parse_lyrics(top + VERSES)
    assert reopened(song, ".txt") == infer_form(song)


@pytest.mark.parametrize("extension", [".txt", ".cho", ".lrc"])
def test_kana_come_back_in_their_syllables(extension):
    song = Song((Section("", (sung_line("そ-ら-へ、 ふぁ-ん", 0, [60] * 5),)),))
    assert shown(reopened(song, extension)) == ["そ-ら-へ、 ふぁ-ん"]


def test_a_title_in_shift_jis_opens():
    assert read_bytes("Title: そらの歌\n\nRow on".encode("cp932"), "a.txt").song.title == "そらの歌"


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
        "{c: Verse 2}\n[Q9]Low [C][G]wa[E]ter line\n\n{chorus}\n",
        "tide.cho",
    )
    song = result.song
    assert (song.title, song.key) == ("Tide", Key(0, True))
    assert (song.meters, song.tempos) == ((Meter(6, 8),), (Tempo(80.0),))
    assert [section.name for section in song.sections] == ["Chorus", "Verse 2", "Chorus"]
    chorus = ["[Am]Roll a-[F]way", "[G]now"]
    assert shown(song) == [*chorus, "Low [C]wa-[G]ter [E]line", *chorus]
    assert all(word in " ".join(result.notices) for word in ("Q9", "artist: Us", "tab"))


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


@pytest.mark.parametrize(("name", "text"), [("a.txt", "Title: A\n\nиду"), ("a.cho", "#\n\n[G]иду")])
def test_an_error_gives_the_line_as_the_file_counts_it(name, text):
    with pytest.raises(SongError, match="Line 3"):
        opened(text, name)


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Я иду домой и пою", "cp1251"),
        ("我们一起唱歌", "gbk"),
        ("ちいさなふねがみなとへかえる", "cp932"),
        ("우리의 노래", "euc_kr"),
        ("Η βάρκα στο λιμάνι", "cp1253"),
        ("Łódź płynie już do domu", "cp1250"),
        ("Don’t close the café", "mac_roman"),
    ],
)
def test_a_title_in_an_old_encoding_opens(title, encoding):
    assert read_bytes(f"Title: {title}\n\nRow on".encode(encoding), "a.txt").song.title == title


def test_a_text_that_no_encoding_suits_is_refused_and_not_garbled():
    with pytest.raises(SongError, match="Save lyrics as UTF-8"):
        read_bytes("Row on home tonight".encode("cp037"), "a.txt")


def test_a_file_cut_off_inside_a_letter_is_refused_and_not_garbled():
    with pytest.raises(SongError, match="Save lyrics as UTF-8"):
        read_bytes("Don’t go\nI’m".encode()[:-2], "a.txt")


@pytest.mark.parametrize("line", ["Déjà l’été à côté", "¿Qué será, niño?", "NÃO, CORAÇÃO", "Größe"])
def test_accents_in_windows_1252_are_not_taken_for_garbling(line):
    assert read_bytes(line.encode("cp1252"), "a.txt").song.lines[0].text == line


@pytest.mark.parametrize("name", ["Beyoncé", "Rosalía", "Édith", "Niña", "Où"])
def test_lyrics_with_one_accent_are_read_as_western(name):
    line = f"I heard {name} on the radio"
    assert read_bytes(f"[Verse]\n{line}\n".encode("cp1252"), "a.txt").song.lines[0].text == line


def test_a_lyrics_pages_own_text_is_parted_from_the_words_that_it_touches():
    result = opened(
        "12 ContributorsTide LyricsOut we go\nYou might also like me\n"
        "You might also like[Chorus]\nAnd row away3Embed\n"
    )
    lines = [line.text for line in result.song.lines]
    assert lines == ["Out we go", "You might also like me", "And row away"]
    assert result.song.sections[-1].name == "Chorus"
    assert "3Embed" in result.notices[0]


@pytest.mark.parametrize("name", ["a.txt", "a.cho"])
def test_a_licence_footer_is_not_sung(name):
    result = opened("Out\nwe\ngo\n\nCCLI Song # 123\nOur Press\nAll rights kept\n", name)
    assert shown(result.song) == ["Out", "we", "go"]
    assert "Our Press" in result.notices[0]


def test_a_guitarists_sheet_sings_only_its_words():
    song = opened(
        "Tide\nCapo 2\n\n[Intro]\ne|---0---|\nG  D  x2\n\nInterlude: G D Em\n\n"
        "[Verse]\nG   (D)\nOut we go (x2)\n\n[Chorus] x2\nEm\nHome\n"
    ).song
    assert song.title == "Tide"
    assert shown(song) == ["[G]Out [D]we go"] * 2 + ["[Em]Home"] * 2


def test_chordpro_calls_back_any_section_whole():
    sheet = "{soc}\n[G]Home\n\nSoon\n{eoc}\n{c: Bridge}\nFar\n{chorus}\n{c: Bridge}\n"
    assert shown(opened(sheet, "a.cho").song) == ["[G]Home", "Soon", "Far"] * 2


def test_a_word_spread_out_for_its_chords_is_one_word():
    (line,) = opened("[G]A - [C]maz - ing day - [D]light - come", "a.cho").song.lines
    assert [s.chord for s in line.words[0].syllables] == ["G", "C", None]
    assert [word.text for word in line.words[1:]] == ["day -", "light -", "come"]


def test_chordpro_export_names_the_changes_that_it_drops(tmp_path):
    song = replace(lantern_song(), tempos=(Tempo(90.0), Tempo(60.0, 1920)))
    assert "changes of tempo" in write(song, tmp_path / "a.cho")[0]


def test_lrc_stamps_on_words_do_not_repeat_the_line():
    song = opened("[total:9]\n[00:01.00]Go [00:01.50]home\n[00:03.00]Row", "a.lrc").song
    assert [(s.name, [line.text for line in s.lines]) for s in song.sections] == [
        ("", ["Go home", "Row"])
    ]


def test_one_time_in_a_lyric_does_not_make_it_lrc():
    assert opened("Verse 1\nOut we go\n[1:20] home").song.sections[0].name == "Verse 1"


def test_chordpro_export_restates_a_chord_only_on_a_new_line():
    song = replace(lantern_song(), chords=tuple(Chord(tick, "G") for tick in (0, 1920, 5760)))
    assert shown(reopened(song, ".cho"))[:2] == [
        "A [G]lan-tern on the wa-ter,",
        "[G]don’t let it drift a-way",
    ]


def test_each_chordpro_section_opens_with_the_sounding_chord(tmp_path):
    song = parse_lyrics("[Verse]\nGo\n[Chorus]\nStay")
    sung = {n: x.with_notes([Note(1920 * n, 480, 60)], [Link(0)]) for n, x in enumerate(song.lines)}
    write(replace(song.with_lines(sung), chords=(Chord(0, "A"),)), tmp_path / "a.cho")
    assert {"[A]Go", "[A]Stay"} <= set((tmp_path / "a.cho").read_text().splitlines())


@pytest.mark.parametrize(
    "top", ["Music by Lamplight is what we play\n", "Music by Lamplight\n", "Go, Go, Go!\n\n"]
)
def test_in_doubt_the_first_line_is_words(top):
    song = opened(top + VERSES).song
    assert (song.title, song.lines[0].text) == ("", top.strip())


def test_a_pages_header_and_footer_are_kept_aside_and_give_the_credits():
    page = "3 Contributors\nTranslations\nFrançais\nTide Lyrics\nA song about a… Read More\n"
    result = opened(f"{page}[Verse]\n{VERSES}Writer(s): Mia Roe\nTide lyrics © Roe Songs\n")
    assert [line.text for line in result.song.lines] == list(filter(None, VERSES.split("\n")))
    assert result.song.credits == Credits("Mia Roe", "Mia Roe", "© Roe Songs")
    assert sum(len(section.asides) for section in result.song.sections) == 7


@pytest.mark.parametrize("extension", [".txt", ".cho"])
def test_exports_of_words_keep_credits_directions_and_bars_but_no_notes_to_self(extension):
    song = parse_lyrics("[Intro]\n| D | G A |\n\n[Verse]\n(softly)\nRow on\n// mend this\nHome")
    song = replace(song, credits=Credits("mia", "Tom Roe", "2027 Us"))
    assert b"mend" not in exported(song, extension)
    back = reopened(song, extension)
    assert back.credits == song.credits
    assert lyrics_text(back) == lyrics_text(song).replace("// mend this\n", "")


@pytest.mark.parametrize("other", [("Remamos hacia casa", "Nadie queda despierto"), ("划", "睡")])
def test_a_bilingual_lrc_sings_its_english(other):
    rows = [
        f"[00:0{n}.00]{text}"
        for n, both in enumerate(
            zip(other, ["v1: We row for home", "The town is asleep"], strict=True)
        )
        for text in both
    ]
    song = opened("\n".join(rows), "a.lrc").song
    assert [line.text for line in song.lines] == ["We row for home", "The town is asleep"]


def test_chordpro_6_markup_escapes_selectors_and_continued_lines():
    song = opened(
        "{t: <i>Tide</i>}\n{key: F}\n{transpose: 2}\n{start_of_grid Intro}\n| F . C . | Bb |\n"
        '{end_of_grid}\n{start_of_chorus-alto label="Hook"}\n[1]Row <span x="1">on</span> \\\n'
        "  to the [*rit.][5]caf\\u00e9\n{end_of_chorus}\n{sot-bass}\nG|--1\n{eot}",
        "a.cho",
    ).song
    assert (song.title, song.key, shown(song)) == ("Tide", Key(1), ["[G]Row on to the [D]ca-fé"])
    assert [(s.name, s.progression) for s in song.sections] == [
        ("Intro", (("G", "G", "D", "D"), ("C",))),
        ("Hook", ()),
    ]


def test_words_in_another_language_get_a_notice():
    result = opened("La barca vuelve sola por la noche\nNadie espera junto al muelle")
    assert "not look like English" in result.notices[0]
