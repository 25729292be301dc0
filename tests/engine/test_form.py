"""The engine reads a song's stored form, and writes its places back."""

from dataclasses import replace

import numpy as np
import pytest

from songstudio.analysis import infer_form, place_instrumentals
from songstudio.engine.melody.job import Job
from songstudio.engine.options import MelodyOptions
from songstudio.engine.plan.form import Form
from songstudio.engine.plan.song_plan import SongPlan
from songstudio.engine.plan.timeline import Timeline
from songstudio.engine.weights import WEIGHTS
from songstudio.model.codec import Conditions
from songstudio.song import (
    Author,
    Chord,
    Clock,
    Feel,
    Key,
    KeyChange,
    Part,
    PartNote,
    Repeat,
    Section,
    SectionKind,
    Song,
    SongError,
    Style,
    VocalRange,
)
from songstudio.text import parse_lyrics
from tests.engine.hearing import chord_at, chords_of, pitches, share_on_chord, tune
from tests.lyrics import CHORUS, SECOND_VERSE, SONG, VERSE

BAR = 1920
REWORDED = """Carry us over the water
Carry us into the light
Nobody's waiting tomorrow
So dance with me tonight
So dance with me tonight"""
UNEVEN = """Your coat is gone
The neighbours ask me where you went and when you're coming home
I say I know
I leave the porch light burning
And I sit there on my own"""
WHOLE = f"""[Intro]
[Verse 1]
{VERSE}
[Chorus]
{CHORUS}
[Solo]
[Verse 2]
{UNEVEN}
[Final Chorus]
{REWORDED}
[Outro]
"""


def with_progression(song, *bars):
    first, *others = song.sections
    return song.with_sections(
        [replace(first, progression=tuple(tuple(bar.split()) for bar in bars)), *others]
    )


@pytest.fixture(scope="module")
def wholes(engine):
    lyrics = with_progression(infer_form(parse_lyrics(WHOLE)), "D", "G", "D", "A")
    sources = [lyrics, place_instrumentals(lyrics)] * 2
    asked = ((song, MelodyOptions(tempo_bpm=96, seed=seed)) for seed, song in enumerate(sources))
    return list(engine.write_each(asked))


def test_sections_follow_each_other_in_even_bars(wholes):
    for song in wholes:
        spans = [song.span(section) for section in song.sections]
        assert [span[0] for span in spans] == [0, *(span[1] for span in spans[:-1])]
        assert all(section.bars % 2 == 0 and section.bars for section in song.sections)
        assert song.sections[4].bars == song.sections[1].bars


def test_instrumentals_keep_their_bars_and_have_chords(engine, wholes):
    for song in [*wholes, engine.write(wholes[0], MelodyOptions(seed=9))]:
        assert [song.sections[index].bars for index in (0, 3, 6)] == [4, 8, 4]
        assert [chord.symbol for chord in song.chords if chord.locked] == ["D", "G", "D", "A"]
        assert song.key == Key.parse("D")
        assert len(chords_of(song, 3)) > 1 and song.chords[-1].harmony.root == song.key.tonic
        start, stop = song.span(song.sections[3])
        assert not any(start <= note.start_tick < stop - BAR // 2 for note in song.notes)


def test_a_reworded_chorus_keeps_its_tune_and_adds_bars_for_its_tag(wholes):
    for song in wholes:
        assert tune(song, range(13, 17)) == tune(song, range(4, 8))
        assert pitches(song, [17]) == pitches(song, [7])
        assert song.sections[5].bars > song.sections[2].bars


def test_the_lines_are_marked_as_the_engines(wholes):
    assert {(x.notes_by, x.written_for == x.text) for x in wholes[0].lines} == {
        (Author.ENGINE, True)
    }


@pytest.mark.parametrize("bpm", [70, 200])
def test_no_line_is_too_fast_to_sing(engine, bpm):
    song = engine.write(parse_lyrics(UNEVEN), MelodyOptions(tempo_bpm=bpm, seed=0))
    seconds = [Clock(song.tempos).seconds(note.start_tick) for note in song.notes]
    assert np.diff(seconds).min() >= WEIGHTS.shortest_note_s - 1e-6


def test_a_corrected_link_is_obeyed(engine):
    song = infer_form(parse_lyrics(SONG))
    sections = list(song.sections)
    sections[2] = replace(sections[2], kind=SectionKind.BRIDGE, repeats=None, corrected=True)
    song = engine.write(song.with_sections(sections), MelodyOptions(seed=0))
    assert song.sections[2].kind is SectionKind.BRIDGE
    assert all(pitches(song, [n]) != pitches(song, [n + 8]) for n in range(4))


def test_a_last_chorus_in_a_new_key_is_the_chorus_moved_up(engine, written):
    *earlier, last = written.sections
    key = Key.on((written.key.tonic + 2) % 12, written.key.minor)
    last = replace(last, repeats=Repeat(last.repeats.source, True, 2))
    song = replace(
        written, sections=(*earlier, last), key_changes=(KeyChange(last.start_tick, key),)
    )
    song = engine.write(song, MelodyOptions(seed=5))
    assert song.key_changes == (KeyChange(song.sections[-1].start_tick, key),)
    assert pitches(song, range(18, 22)) == [pitch + 2 for pitch in pitches(song, range(4, 8))]
    assert max(note.pitch for note in song.notes) <= VocalRange().highest
    assert song.chords[-1].harmony.root == key.tonic


def test_a_new_chorus_takes_the_tune_and_chords_of_the_one_that_stays(engine, written):
    more = infer_form(written.with_sections([*written.sections, *parse_lyrics(CHORUS).sections]))
    song = engine.write(more, MelodyOptions(seed=0), range(22, 26))
    assert song.lines[:22] == written.lines
    assert pitches(song, [22]) == pitches(song, [4])  # its pickup may have to wait for a held note
    assert tune(song, range(23, 26)) == tune(song, range(5, 8))
    assert chords_of(song, 6) == chords_of(song, 1)


def test_a_take_of_a_line_keeps_the_chords(engine, written):
    assert {take.chords for take in engine.takes(written, lines=[3])} == {written.chords}


def test_words_are_written_over_an_arrangement_which_stays(engine):
    chords = tuple(Chord(BAR * bar, ("Em", "C", "G", "D")[bar % 4]) for bar in range(20))
    notes = (
        PartNote(c.start_tick, BAR, 48 + c.harmony.root + step, 80)
        for c in chords
        for step in c.harmony.intervals
    )
    piano = Part("Piano", 0, 0, tuple(notes))
    verse = replace(parse_lyrics(VERSE).sections[0], start_tick=4 * BAR, bars=16)
    song = Song((verse,), key=Key.parse("Em"), parts=(piano,))
    songs = list(engine.takes(song, MelodyOptions(seed=0), count=6))
    for take in songs:
        assert (take.chords, take.parts, take.tempos) == (chords, song.parts, song.tempos)
        assert take.span(take.sections[0]) == (4 * BAR, 20 * BAR) and take.end_tick >= 14 * BAR
    assert np.mean([share_on_chord(take) for take in songs]) > 0.6


def test_an_arrangement_plays_again_for_a_second_verse_and_a_bridge_gets_chords(engine):
    piano = Part("Piano", 0, 0, tuple(PartNote(BAR * n, BAR, 48 + n, 80) for n in range(12)))
    verse = replace(parse_lyrics(VERSE).sections[0], id=1, start_tick=0, bars=8)
    again = replace(verse, id=2, start_tick=None, bars=0, repeats=Repeat(verse.id, words=True))
    bridge = replace(parse_lyrics("[Bridge]\nRow away\nRow all day").sections[0], id=3)
    outro = Section("Outro", id=4, kind=SectionKind.OUTRO, start_tick=8 * BAR, bars=4)
    song = Song((verse, again, bridge, outro), key=Key(), parts=(piano,))
    song = engine.write(song, MelodyOptions(seed=0))
    assert [note.pitch - 48 for note in song.parts[0].notes] == [*range(8), *range(12)]
    assert song.sections[2].start_tick in [chord.start_tick for chord in song.chords]


def test_chords_typed_under_a_heading_are_sung_over(engine):
    song = engine.write(with_progression(parse_lyrics(VERSE), "Am", "F G"), MelodyOptions(seed=0))
    start = song.sections[0].start_tick
    heard = [chord_at(song, start + BAR // 2 * half).symbol for half in range(8)]
    assert heard == ["Am", "Am", "F", "G"] * 2 and not song.sections[0].progression


def test_choruses_either_side_of_a_verse_with_its_own_chords_agree(engine):
    chorus = f"[Chorus]\n{CHORUS}\n"
    song = parse_lyrics(f"{chorus}[Verse]\n{VERSE}\n{chorus}{chorus}")
    song = song.with_lines({4: song.lines[4].with_chords([None, None, None, "C", None, "F"])})
    song = engine.write(song, MelodyOptions(seed=0))
    assert tune(song, range(8, 12)) == tune(song, range(4))
    last_bar = BAR * (song.sections[0].bars - 1)  # where the verse's pickup may bring its chord
    first, again = ([x for x in chords_of(song, index) if x[0] < last_bar] for index in (0, 2))
    assert first == again


def test_the_hook_is_the_title_or_else_the_line_that_comes_back_most(written):
    def hook(song):
        return sorted(Form(song, Conditions.of(written), {0: 1}, set()).hook)

    assert hook(replace(written, title="Into the Light")) == [5, 13, 19]
    tagged = parse_lyrics(f"[Chorus]\n{CHORUS}\nSo stay with me tonight")
    assert hook(infer_form(tagged)) == [3, 4]


def test_swing_is_in_the_notes(engine):
    options = (MelodyOptions(Style.STANDARD, feel=Feel.SWING, seed=seed) for seed in range(4))
    songs = list(engine.write_each((parse_lyrics(VERSE), each) for each in options))
    places = {note.start_tick % 480 for song in songs for note in song.notes}
    assert songs[0].feel is Feel.SWING and 320 in places and 240 not in places


def test_a_topline_needs_no_words(engine):
    first, second = engine.toplines(Song(), MelodyOptions(seed=0), count=2)
    assert [section.kind for section in first.sections] == ["verse", "chorus"]
    assert (
        all(line.notes and not line.words for line in first.lines) and first.notes != second.notes
    )
    again = engine.write(first, MelodyOptions(seed=1), [1])
    assert [a == b for a, b in zip(first.lines, again.lines, strict=True)].index(False) == 1
    with pytest.raises(SongError, match="Add a heading"):
        next(engine.toplines(first))


def test_a_topline_goes_over_given_chords_and_follows_the_form(engine):
    chords = tuple(Chord(BAR * bar, ("F", "Dm", "Bb", "C")[bar % 4], True) for bar in range(16))
    song = next(engine.toplines(Song(chords=chords), MelodyOptions(seed=0)))
    assert (song.chords, song.key) == (chords, Key.parse("F"))
    assert 12 * BAR < song.end_tick <= 16 * BAR and share_on_chord(song) > 0.55
    form = Song(tuple(map(Section, ("Intro", "Verse", "Chorus", "Verse", "Chorus"))))
    song = next(engine.toplines(form, MelodyOptions(seed=0)))
    lines = song.section_lines
    assert not lines[0] and tune(song, lines[2]) == tune(song, lines[4])
    assert pitches(song, lines[1]) == pitches(song, lines[3]) != pitches(song, lines[2])


def test_a_draft_without_a_chorus_lifts_its_most_repetitive_stanza(engine):
    draft = parse_lyrics(f"{VERSE}\n\n{UNEVEN}\n\nHold on\nHold on to me\nHold on tonight")
    songs = list(engine.write_each((draft, MelodyOptions(seed=seed)) for seed in range(6)))
    lifts = [np.mean(pitches(x, range(9, 12))) - np.mean(pitches(x, range(4))) for x in songs]
    assert min(lifts) > 0 and np.mean(lifts) > 2
    assert all(section.kind is not SectionKind.CHORUS for section in songs[0].sections)


def test_lines_that_start_alike_take_after_each_other(engine):
    words = "I will follow you home\nNobody knows where the river goes\nI will carry the light"
    for seed in range(6):
        job = Job(engine.models, parse_lyrics(words), MelodyOptions(seed=seed), None)
        rng = np.random.default_rng(seed)
        models = engine.models.plan, engine.models.chords
        plan = SongPlan.draw(job.form, job.settings, job.options, *models, rng)
        assert plan.lines[2].parent == 0


def test_a_verse_does_not_go_round_the_one_line_that_opens_the_song(engine):
    song = engine.write(parse_lyrics(f"[Verse]\nHey\n[Verse]\n{VERSE}"), MelodyOptions(seed=0))
    assert not song.sections[1].repeats and len({symbol for _, symbol in chords_of(song, 1)}) > 1


@pytest.mark.parametrize("bpm", [70, 110, 160])
@pytest.mark.parametrize(
    "second",
    [
        pytest.param(f"{SECOND_VERSE}\nAnd I believed it too\nI do", id="more lines"),
        pytest.param(SECOND_VERSE.replace(" the ", "\nthe ").replace(" of ", "\nof "), id="split"),
        pytest.param(SECOND_VERSE.replace("\n", " ", 1), id="fewer lines"),
    ],
)
def test_a_later_verse_keeps_the_first_ones_bars(engine, second, bpm):
    lyrics = parse_lyrics(f"[Verse]\n{VERSE}\n[Verse]\n{second}")
    for seed in range(8):
        job = Job(engine.models, lyrics, MelodyOptions(tempo_bpm=bpm, seed=seed), None)
        timeline = Timeline(job.form, engine.models.plan, np.random.default_rng(seed))
        timeline.lay_out_afresh()
        first, later = timeline.song.sections
        assert first.bars == later.bars
