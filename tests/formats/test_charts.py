import io
from dataclasses import replace

import pypdf
import pytest

from songstudio.formats.chords_over_words import chords_over_words
from songstudio.song import (
    Chord,
    Credits,
    Key,
    KeyChange,
    Line,
    Link,
    Note,
    Section,
    SectionKind,
    Song,
    SongError,
    Tempo,
)
from songstudio.text import parse_line
from tests.formats.making import exported

BAR = 1920


def section(number, name, text=""):
    """Two bars, with a syllable to each beat."""
    start, line = 2 * BAR * number, Line(parse_line(text))
    notes = [Note(start + 480 * i, 480, 67) for i in range(len(line.syllables))]
    lines = (line.with_notes(notes, map(Link, range(len(notes)))),) if text else ()
    return Section(name, lines, number + 1, SectionKind(name.lower()), start_tick=start, bars=2)


SONG = Song(
    (
        section(0, "Intro"),
        section(1, "Chorus", "Carry the lantern home"),
        section(2, "Verse", "#read(x) *over* hills"),
        section(3, "Chorus", "Carry the lantern home"),
    ),
    "Lantern",
    Key.parse("G"),
    chords=tuple(
        Chord(BAR * bar, symbol)
        for bar, symbol in enumerate(["G", "D/F#", "Em7", "F", "Am", "D7", "Em7", "F"])
    ),
    credits=Credits("Test Writer", "Test Writer", "2027"),
)


def printed(song, chart):
    pages = pypdf.PdfReader(io.BytesIO(exported(song, ".pdf", chart=chart))).pages
    return ["".join(page.extract_text().split()) for page in pages]


def test_two_columns_are_even():
    verses = [section(n, "Verse", f"Row {word} home") for n, word in enumerate("abcdefghijklmnop")]
    song = Song(tuple(verses), chords=tuple(Chord(2 * BAR * n, "C") for n in range(16)))
    (page,) = pypdf.PdfReader(io.BytesIO(exported(song, ".pdf", chart="chords"))).pages
    lefts = []
    page.extract_text(visitor_text=lambda text, cm, *_: lefts.extend([cm[4]] * text.count("VERSE")))
    assert [lefts.count(left) for left in sorted(set(lefts))] == [8, 8]


def test_a_chart_gives_a_sections_new_tempo():
    song = replace(SONG, tempos=(Tempo(96), Tempo(84, 4 * BAR)))
    assert "VERSE♩=84" in printed(song, "chords")[0]


def test_a_section_has_its_own_chords_and_none_of_the_intros():
    assert chords_over_words(SONG, SONG.sections[1]) == [{0: ["Em7"], 13: ["F"]}]


def test_the_chord_chart_has_bars_words_and_credits_and_prints_a_chorus_once():
    [text] = printed(SONG, "chords")
    for wanted in ("KeyofGmajor", "WordsandmusicbyTestWriter", "©2027", "GD/F♯", "#read(x)*over*"):
        assert wanted in text
    assert text.count("Carry") == text.count("asbefore") == 1


def test_a_word_that_its_chords_push_apart_is_hyphenated():
    chords = (Chord(0, "F#m7b5/C"), Chord(480, "G"))
    song = replace(SONG, sections=(section(0, "Verse", "Carry on"),), chords=chords)
    assert "Car-" in printed(song, "chords")[0]


def test_with_a_capo_the_chart_shows_shapes():
    [text] = printed(replace(SONG, capo=5), "chords")
    assert "Capo5" in text and "DA/C♯" in text


def test_numbers_count_from_the_key_that_is_in_force():
    [text] = printed(SONG, "numbers")
    assert "15/7" in text and "6m7♭7" in text and "2m57" in text
    [text] = printed(replace(SONG, key_changes=(KeyChange(6 * BAR, Key.parse("C")),)), "numbers")
    assert "inCmajor" in text and text.count("3m74") == 1


def test_a_long_lyric_takes_two_pages_at_most():
    verses = [section(n, "Verse", f"Carry {n} on") for n in range(40)]
    assert len(printed(replace(SONG, sections=tuple(verses)), "chords")) <= 2


@pytest.mark.parametrize("bars", [8, 16])
def test_a_whole_songs_numbers_take_one_page(bars):
    sections = [
        replace(section(n, "Solo"), start_tick=n * bars * BAR, bars=bars) for n in range(13)
    ]
    chords = tuple(Chord(BAR * n, "GCDEA"[n % 5]) for n in range(13 * bars))
    assert len(printed(replace(SONG, sections=tuple(sections), chords=chords), "numbers")) == 1


def test_words_with_typed_chords_need_no_melody():
    word, *others = parse_line("Carry it home")
    word = replace(word, syllables=(replace(word.syllables[0], chord="Bb"), word.syllables[1]))
    song = Song((Section("Verse", (Line((word, *others)),)),), key=Key.parse("F"))
    assert "B♭Car" in printed(song, "chords")[0] and "4Car" in printed(song, "numbers")[0]


@pytest.mark.parametrize(("chart", "cause"), [("numbers", "no chords"), ("tabs", "not a chart")])
def test_a_chart_that_cannot_be_made_says_why(chart, cause):
    with pytest.raises(SongError, match=cause):
        exported(replace(SONG, chords=()), ".pdf", chart=chart)
