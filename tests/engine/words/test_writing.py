from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from songstudio.editing import arrange, wording
from songstudio.engine.words import originality, rhyming
from songstudio.engine.words.lexicon import load_lexicon
from songstudio.engine.words.melismas import Melismas
from songstudio.engine.words.options import RepeatWords
from songstudio.song import Line, Meter, Note, Section, Song, SongError
from songstudio.text import Rhyme, parse_line, plain, rhymes
from songstudio.text.decency import is_profane, is_slur
from tests.engine.words.tunes import (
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
from training.measures.shape import stress_fit


@pytest.fixture(scope="module")
def verse(engine):
    return engine.words.write(unmarked(VERSE), asking(rhyme="ABAB"))


def test_an_unmarked_tune_gets_a_line_for_each_phrase(verse):
    assert verse.notes == unmarked(VERSE).notes
    assert [len(line.notes) for line in verse.lines] == [7] * 4
    for line in verse.lines:
        check_singable(line)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.sampled_from([0, 0, 0, 60, 240, 960]), st.integers(1, 8), st.integers(50, 80)),
        min_size=1,
        max_size=14,
    ),
    st.sampled_from(["4/4", "3/4", "6/8", "5/4"]),
)
def test_any_phrase_gets_singable_words(engine, steps, meter):
    notes, tick = [], 0
    for rest, sixteenths, pitch in steps:
        notes.append(Note(tick + rest, 120 * sixteenths, pitch))
        tick = notes[-1].end_tick
    song = Song((Section("", (Line(notes=tuple(notes)),)),), meters=(Meter.parse(meter),))
    result = engine.words.write(song, asking())
    assert result.notes == song.notes
    for line in result.lines:
        check_singable(line)


def even_notes(count):
    notes = tuple(Note(240 * i, 240, 60 + i * 5 % 7) for i in range(count))
    return Song((Section("", (Line(notes=notes),)),))


def test_a_long_line_does_not_go_round_in_circles(engine):
    words = engine.words.write(even_notes(64), asking(), [0]).lines[0].text.lower().split()
    assert len(set(zip(words, words[1:], words[2:], strict=False))) == len(words) - 2


def test_a_tune_is_not_split_into_more_lines_than_a_song_may_have(engine):
    with pytest.raises(SongError, match="2,000 lines"):
        engine.words.phrased(even_notes(20_000))


def test_stresses_sit_on_the_beat(engine, written):
    assert stress_fit([engine.words.write(wordless(written), asking())]) >= 0.95


@pytest.mark.parametrize(("scheme", "pairs"), [("a a b b", [(0, 1), (2, 3)]), ("XAXA", [(1, 3)])])
def test_the_scheme_is_met(engine, scheme, pairs):
    song = engine.words.write(unmarked(VERSE), asking(rhyme=scheme, near_rhymes=False))
    assert {rhymes(ending(song, a), ending(song, b)) for a, b in pairs} == {Rhyme.EXACT}


def test_a_seed_repeats_and_another_differs(engine, verse):
    assert engine.words.write(unmarked(VERSE), asking(rhyme="ABAB")) == verse
    assert texts(engine.words.write(unmarked(VERSE), asking(rhyme="ABAB", seed=2))) != texts(verse)


def test_drafts_come_a_line_at_a_time_and_end_in_the_song(engine, verse):
    drafts = list(engine.words.drafts(unmarked(VERSE), asking(rhyme="ABAB")))
    assert [sum(map(bool, texts(draft.song))) for draft in drafts] == [0, 1, 2, 3, 4]
    assert drafts[-1].song == verse


@pytest.mark.parametrize(
    ("repeat", "verses", "choruses"),
    [
        (RepeatWords.CHORUS, False, True),
        (RepeatWords.ALL, True, True),
        (RepeatWords.NONE, False, False),
    ],
)
def test_a_returning_tune_takes_its_words_again_as_asked(engine, repeat, verses, choruses):
    song = engine.words.write(unmarked(VERSE, CHORUS, VERSE, CHORUS), asking(repeat=repeat))
    assert [section.name for section in song.sections] == ["", "Chorus", "", "Chorus"]
    lines = texts(song)
    assert (lines[:4] == lines[8:12], lines[4:8] == lines[12:]) == (verses, choruses)


def test_included_words_are_sung_even_if_uncommon(engine):
    song = engine.words.write(unmarked(VERSE), asking(include=("last train", "Zanzibar", "rain")))
    sung = f" {' '.join(texts(song)).lower()} "
    assert all(f" {wanted} " in sung for wanted in ("last train", "zanzibar", "rain"))
    assert all(line.sung for line in song.lines)


def test_the_theme_or_else_the_title_steers_the_words(engine):
    tune = unmarked(VERSE, CHORUS)
    themed = engine.words.write(tune, asking(theme="rain"))
    assert "rain" in " ".join(texts(themed)).lower()
    assert texts(engine.words.write(replace(tune, title="rain"), asking())) == texts(themed)


def test_takes_of_a_line_differ_and_keep_its_rhyme_and_its_neighbours(engine, verse):
    takes = list(engine.words.takes(verse, asking(), [2]))
    assert len({song.lines[2].text for song in (verse, *takes)}) == 5
    for take in takes:
        assert take.with_lines({2: verse.lines[2]}) == verse
        assert rhymes(ending(take, 0), ending(take, 2)) in (Rhyme.EXACT, Rhyme.NEAR)


def test_locked_lines_and_words_stay_and_are_rhymed_with(engine, verse):
    song = typed(typed(verse, 3, "Waiting by the garden wall"), 0, "Yellow paper on the door")
    song = wording.toggle_locks(arrange.set_locked(song, [3], True), [(0, 1)])
    result = engine.words.write(song, asking(rhyme="ABAB"))
    assert result.lines[3] == song.lines[3]
    assert song.lines[0].words[1] in result.lines[0].words and texts(result)[0] != texts(song)[0]
    assert rhymes(ending(result, 1), ending(result, 3)) in (Rhyme.EXACT, Rhyme.NEAR)


@pytest.mark.parametrize(
    ("text", "head", "tail"),
    [
        ("Yellow ___ the door", "Yellow ", " the door"),
        ("___ on the door", "", " on the door"),
        ("Yellow paper ___", "Yellow paper ", ""),
        ("Yellow door", "Yellow door ", ""),
    ],
)
def test_a_gap_is_filled_around_the_writers_words(engine, verse, text, head, tail):
    song = typed(verse.with_lines({0: Line(notes=verse.lines[0].notes)}), 0, text)
    result = engine.words.write(song, asking(fill=True))
    line = result.lines[0]
    assert line.text.startswith(head) and line.text.endswith(tail) and "_" not in line.text
    check_singable(line)
    assert result.lines[1:] == song.lines[1:]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("I am walking down the empty road", "road"),
        ("Standing in the really very cold rain", "rain"),
        ("Summer evening rain", "rain"),
    ],
)
def test_small_changes_make_the_writers_line_fit(engine, verse, text, kept):
    song = typed(verse.with_lines({0: Line(notes=verse.lines[0].notes)}), 0, text)
    best = engine.words.mend(song, 0, asking())[0].lines[0]
    check_singable(best)
    before, after = (set(each.lower().split()) for each in (text, best.text))
    assert kept in after and len(before & after) >= len(before) // 2


@pytest.mark.parametrize("text", ["___ paper on the door", "Yellow paper ___ door"])
def test_a_blank_beside_a_locked_word_leaves_it_locked(verse, text):
    song = typed(
        verse.with_lines({0: Line(notes=verse.lines[0].notes)}), 0, "Yellow paper on the door"
    )
    song = wording.toggle_locks(song, [(0, 1)])
    gapped = typed(song, 0, text)
    assert [word.text.strip("_ ") for word in gapped.lines[0].words if word.locked] == ["paper"]
    assert typed(gapped, 0, "Yellow paper on the door") == song


def test_a_line_that_fits_is_left_alone(engine, verse):
    song = typed(
        verse.with_lines({0: Line(notes=verse.lines[0].notes)}), 0, "Yellow paper on the door"
    )
    with pytest.raises(SongError, match="fits its notes already"):
        engine.words.mend(song, 0, asking())


def test_a_run_of_a_known_lyric_is_dropped(engine, verse, monkeypatch):
    index = originality.index_of([" ".join(texts(verse)).upper()])
    models = replace(engine.words._bundled_models, known_runs=(index,))
    monkeypatch.setattr(engine.words, "_bundled_models", models)
    again = engine.words.write(unmarked(VERSE), asking(rhyme="ABAB"))
    assert index.found(originality.numbered(" ".join(texts(verse))))
    assert not index.found(originality.numbered(" ".join(texts(again))))


def test_a_known_run_is_caught_though_its_lyric_dropped_a_g(engine, verse):
    index = originality.index_of(["Yellow paper on the door, peelin' in the sun"])
    song = typed(typed(verse, 0, "Yellow paper on the door"), 1, "Peeling in the heat of noon")
    first, second = song.lines[:2]
    slots = Melismas(engine.words._bundled_models.songmass, song, {1: ()}).slots(1)
    assert index.copies([first], second, slots, [])
    assert not index.copies([], second, slots, [])


def test_a_known_run_that_any_likely_opening_would_complete_is_got_round(
    engine, verse, monkeypatch
):
    before = " ".join(texts(verse)[:3])
    openings = {take.lines[3].words[0].text for take in engine.words.takes(verse, asking(), [3], 2)}
    openings |= {"I", "And", "I'm", "You", "The", "I'll", "But", "When", "I've"}
    index = originality.index_of(f"{before} {word}" for word in openings)
    monkeypatch.setattr(
        engine.words, "_bundled_models", replace(engine.words._bundled_models, known_runs=(index,))
    )
    assert (
        engine.words.write(verse, asking(rhyme="ABAB"), [3]).lines[3].words[0].text not in openings
    )


def test_profanity_comes_only_when_allowed_and_slurs_never(engine, verse):
    assert not any(map(is_slur, load_lexicon().words))
    bare = verse.with_lines({0: Line(notes=verse.lines[0].notes)})
    song = typed(bare, 0, "And I just don't give a ___")
    for allowed in (False, True):
        options = asking(fill=True, profanity=allowed, rhyme="X", theme="damn")
        takes = engine.words.takes(song, options, [0])
        assert any(is_profane(ending(take, 0).text) for take in takes) == allowed


@pytest.mark.parametrize(
    ("wishes", "message"),
    [
        ({"rhyme": "A1"}, "not a rhyme scheme"),
        ({"include": ("shit",)}, "is profanity"),
        ({"include": ("Faggots!",), "profanity": True}, "slurs"),
        ({"include": ("?!",)}, "no words"),
        ({"include": ("one two three four five six seven eight",)}, "no room"),
        ({"theme": "x" * 201}, "theme"),
        ({"fill": True}, "no gap"),
        ({"model": "./nowhere"}, "no such folder"),
    ],
)
def test_what_cannot_be_done_is_named(engine, verse, wishes, message):
    with pytest.raises(SongError, match=message):
        engine.words.write(verse, asking(**wishes))


def test_a_word_without_rhymes_is_named_only_if_a_rhyme_was_asked_for(engine, verse):
    song = arrange.set_locked(typed(verse, 1, "Waiting for another month"), [1], True)
    with pytest.raises(SongError, match="No rhyme for “month”"):
        engine.words.write(song, asking(rhyme="ABAB", near_rhymes=False))
    assert engine.words.write(song, asking(near_rhymes=False)).lines[3].sung


def test_a_song_without_notes_is_refused(engine):
    with pytest.raises(SongError, match="no notes"):
        engine.words.write(Song((Section("", (Line(parse_line("only words")),)),)), asking())


def test_a_line_is_given_up_when_its_rhyme_cannot_be_closed(engine, monkeypatch):
    options, tune = asking(rhyme="AA", theme="rain"), unmarked(VERSE[:2])
    favourite = list(engine.words.drafts(tune, options))[1].song.lines[0].words[-1]
    scores = rhyming.closing_scores

    def without_partners(lexicon, words, near):
        return scores(lexicon, words, near) - (np.inf if words[0] == favourite else 0)

    monkeypatch.setattr(rhyming, "closing_scores", without_partners)
    song = engine.words.write(tune, options)
    assert ending(song, 0) != favourite
    assert rhymes(ending(song, 0), ending(song, 1)) in (Rhyme.EXACT, Rhyme.NEAR)


def test_sentences_end_with_a_mark_unless_the_writers_lines_have_none(engine, verse):
    assert all(text[-1] in ".!?" for text in texts(verse)[1::2])
    bare = typed(typed(verse, 0, "Yellow paper on the door"), 1, "Muddy boots across the floor")
    assert not texts(engine.words.write(bare, asking(), [2, 3]))[3].endswith(".")


def test_a_rare_word_is_written_where_no_common_one_rhymes(engine, verse):
    song = typed(verse, 0, "Waiting for another gulch")
    song = engine.words.write(song, asking(rhyme="AAXX", near_rhymes=False), [1])
    assert plain(ending(song, 1).text) == "mulch"


def test_a_rhyme_is_best_opened_with_a_sound_that_is_neither_stock_nor_scarce():
    lexicon = load_lexicon()
    partners = np.where(lexicon.among(["day", "crown"]), 0, -np.inf)
    scores = rhyming.opening_scores(lexicon, partners, near=False)
    month, away, town = scores[lexicon.places(parse_line("month away town"))]
    assert month < away < town - 0.5


def test_songs_on_no_theme_do_not_all_open_alike(engine):
    songs = (engine.words.write(unmarked(VERSE[:1]), asking(seed=seed)) for seed in range(6))
    assert len({song.lines[0].words[0].text for song in songs}) >= 4
