"""Writing round what the writer already has: locks, gaps, rhymes and choruses."""

import re
from dataclasses import replace

import pytest

from songstudio.editing import arrange, wording
from songstudio.engine.words.gaps import has_gap
from songstudio.engine.words.options import listed
from songstudio.engine.words.schemes import rhyme_partners
from songstudio.song import Author, Line, Link, Note, Section, Song, SongError
from songstudio.text import Rhyme, rhymes
from tests.editing.songs import sung
from tests.engine.words.tunes import (
    BEAT,
    CHORUS,
    VERSE,
    asking,
    check_singable,
    ending,
    texts,
    typed,
    unmarked,
    wordless,
)

COUPLETS = """yellow paper on the door
Muddy boots across the floor
Someone left a candle lit
By the place we used to sit"""
RHYMING = (Rhyme.EXACT, Rhyme.NEAR)


@pytest.fixture(scope="module")
def two_choruses(engine):
    return engine.words.write(unmarked(VERSE, CHORUS, VERSE, CHORUS), asking())


def retyped(song, number, text):
    return typed(song.with_lines({number: Line(notes=song.lines[number].notes)}), number, text)


def locked_words(line):
    return [word.text.lower() for word in line.words if word.locked]


def test_a_chosen_word_is_replaced_and_keeps_its_rhyme(engine):
    song = sung(COUPLETS)
    takes = list(engine.words.takes(song, asking(only=((0, 4),)), [0]))
    assert len({take.lines[0].text for take in (song, *takes)}) == 5
    for take in takes:
        assert take.lines[0].words[:4] == song.lines[0].words[:4]
        assert rhymes(ending(take, 0), ending(take, 1)) in RHYMING


@pytest.mark.parametrize("text", ["", "By the place we ___"])
def test_a_missing_ending_takes_the_scheme_that_the_other_lines_have(engine, text):
    song = engine.words.write(retyped(sung(COUPLETS), 3, text), asking(fill=True))
    assert rhymes(ending(song, 2), ending(song, 3)) in RHYMING


def test_a_far_line_that_happens_to_rhyme_is_no_partner():
    song = sung("the door\none\ntwo\nthree\nsix\nseven\nthe floor")
    assert not rhyme_partners(song, "", [6])[6]


def test_a_locked_ending_that_cannot_be_pronounced_needs_no_rhyme(engine):
    song = wording.toggle_locks(sung("Sail on home\nSing me ら"), [(1, 2)])
    assert texts(engine.words.write(song, asking(rhyme="AA")))[1].endswith(" ら")


def test_takes_stop_quietly_when_there_are_no_more(engine):
    options = asking(only=((3, 6),), rhyme="AABB", near_rhymes=False)
    song = retyped(sung(COUPLETS), 2, "Someone left a candle warm")
    assert 0 < len(list(engine.words.takes(song, options, [3], count=20))) < 20


def test_a_line_of_locked_words_is_passed_over(engine):
    song = wording.toggle_locks(sung(COUPLETS), [(0, i) for i in range(5)])
    [take] = engine.words.takes(song, asking(), [0, 1], count=1)
    assert take.lines[0] == song.lines[0] and take.lines[1] != song.lines[1]
    with pytest.raises(SongError, match="locked"):
        engine.words.write(song, asking(), [0])


def test_a_locked_word_stays_locked_when_its_line_is_made_to_fit(engine):
    song = wording.toggle_locks(sung(COUPLETS), [(1, 1)])
    song = typed(song, 1, "Muddy boots across the kitchen floor")
    for version in engine.words.mend(song, 1, asking()):
        assert locked_words(version.lines[1]) == ["boots"]


def test_a_blank_keeps_locks_and_moves_no_locked_word(engine):
    song = wording.toggle_locks(sung(COUPLETS), [(1, 2)])
    line = engine.words.write(typed(song, 1, "___ boots across the floor"), asking(fill=True))
    assert line.lines[1].words[-4:] == song.lines[1].words[1:]
    with pytest.raises(SongError, match="would move a locked word"):
        engine.words.write(typed(song, 1, "Muddy ___ boots across"), asking(fill=True))


@pytest.mark.parametrize(
    "text",
    [
        "___ ___, my love, ___ the pier",
        "Did you see the ___?",
        "I saw ___, my love",
        "Sing “___” to me",
        "Hold me (___)",
        "___! Come home ___.",
    ],
)
def test_the_words_in_a_blank_take_its_punctuation(engine, text):
    line = engine.words.write(retyped(sung(COUPLETS), 1, text), asking(fill=True)).lines[1]
    typed_parts = map(re.escape, re.split("_[_ ]*_", text))
    assert re.fullmatch(r"\w([\w', ]*\w)?".join(typed_parts) + "[.,]?", line.text)


def test_a_blank_that_cannot_be_filled_is_named(engine):
    with pytest.raises(SongError, match="inside a word"):
        engine.words.write(retyped(sung(COUPLETS), 0, "Yellow___door"), asking(fill=True))
    with pytest.raises(SongError, match="has a blank"):
        engine.words.mend(retyped(sung(COUPLETS), 0, "Yellow ___ door"), 0, asking())


def test_a_note_passed_over_inside_a_word_is_no_gap():
    line = sung("paper").lines[0]
    notes = [*line.notes, Note(2 * BEAT, BEAT, 60)]
    assert not has_gap(line.with_notes(notes, [Link(0), Link(2)]))
    assert has_gap(line.with_notes(notes, [Link(0), Link(1)]))


def test_an_opening_line_typed_on_an_unmarked_tune_is_carried_on(engine):
    song = typed(unmarked(VERSE, CHORUS, VERSE), 0, "Yellow paper on the door")
    result = engine.words.write(song, asking(fill=True))
    assert [len(section.lines) for section in result.sections] == [4, 4, 4]
    assert result.lines[0].words == song.lines[0].words and all(texts(result))


def test_a_phrase_that_fills_a_line_is_rhymed_with(engine):
    wanted = ("rain", "yellow paper on the door")
    song = engine.words.write(unmarked(VERSE), asking(rhyme="ABAB", include=wanted))
    assert texts(song)[2] == "Yellow paper on the door"
    assert rhymes(ending(song, 0), ending(song, 2)) in RHYMING


def test_names_numbers_and_quoted_phrases_are_sung_as_they_should_be_spelt(engine):
    include = listed('"when i go", 1,000 miles,paris')
    song = engine.words.write(unmarked(VERSE), asking(theme="a night in Memphis", include=include))
    assert all(x in " ".join(texts(song)) for x in ("hen I go", "1,000 miles", "Paris", "Memphis"))


@pytest.mark.parametrize("kept", [range(4, 8), range(12, 16)])
def test_a_locked_chorus_is_still_the_other_ones_words(engine, two_choruses, kept):
    song = arrange.set_locked(two_choruses, kept, True)
    [take] = engine.words.takes(song, asking(seed=2), range(16), count=1)
    assert texts(take)[4:8] == texts(take)[12:] == texts(song)[4:8]


def test_takes_of_a_repeated_line_differ(engine, two_choruses):
    takes = engine.words.takes(retyped(two_choruses, 12, ""), asking(fill=True), [12])
    found = [take.lines[12].text for take in takes]
    assert found[0] == texts(two_choruses)[4] and len(set(found)) == 4


def test_a_chorus_on_the_verses_tune_has_its_own_words(engine):
    song = engine.words.write(wordless(sung("[Verse]\nOne two\n[Chorus]\nOne two\n" * 2)), asking())
    assert texts(song)[0] != texts(song)[1] == texts(song)[3]


def test_a_chorus_is_not_sung_across_a_rest_that_is_new(engine):
    song = sung("[Chorus]\nYellow paper on the door\n" * 2)
    first, *others = song.lines[1].notes
    song = song.with_lines({1: Line(notes=(replace(first, length_ticks=BEAT // 4), *others))})
    check_singable(engine.words.write(song, asking(fill=True)).lines[1])


def test_making_a_line_fit_holds_no_syllable_over_a_rest(engine):
    notes = tuple(Note(2 * i * BEAT, BEAT, 60 + i) for i in range(8))
    song = typed(Song((Section("", (Line(notes=notes),)),)), 0, "Cold wind blows")
    for version in engine.words.mend(song, 0, asking(), count=12):
        assert len(version.lines[0].syllables) == 8


def test_lines_record_who_wrote_their_words_and_keep_who_wrote_their_notes(engine):
    song = retyped(retyped(sung(COUPLETS), 0, ""), 1, "Muddy ___ across the floor")
    song = song.with_lines({0: song.lines[0].by_engine()})
    lines = engine.words.write(song, asking(fill=True)).lines
    assert [line.words_by for line in lines] == [Author.ENGINE, *[Author.WRITER] * 3]
    assert lines[0].notes_by is Author.ENGINE


def test_the_writers_own_links_decide_what_takes_its_words_again(engine):
    song = engine.words.phrased(unmarked(VERSE, CHORUS, VERSE, CHORUS))
    corrected = [
        replace(s, corrected=True, repeats=replace(s.repeats, words=not s.repeats.words))
        for s in song.sections[2:]
    ]
    song = song.with_sections([*song.sections[:2], *corrected])
    lines = texts(engine.words.write(song, asking()))
    assert lines[:4] == lines[8:12] and lines[4:8] != lines[12:]
