from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from songstudio import formats
from songstudio.editing import chords, form, ideas, keys, notes, reorder, room
from songstudio.editing.document import Document
from songstudio.editing.lookup import last_tick, loop_span
from songstudio.editing.palette import key_chords, numeral
from songstudio.editing.remedies import remedies, verdict
from songstudio.editing.settling import settled
from songstudio.editing.stress import clashes
from songstudio.song import (
    DRUM_CHANNEL,
    Chord,
    Key,
    KeyChange,
    Link,
    Note,
    Part,
    PartNote,
    SectionKind,
    SongError,
    Tempo,
    VocalRange,
    parse_chord,
)
from songstudio.song.moving import insert_bars
from tests.editing.songs import BEAT, LINE_TICKS, sung, tune, whole

SECTION = 2 * LINE_TICKS


def with_parts(song):
    hits = tuple(PartNote(n * SECTION, BEAT, 40 + n, 90) for n in range(4))
    return replace(song, parts=(Part("Bass", 33, 1, hits), Part("Kit", 0, DRUM_CHANNEL, hits)))


def test_a_moved_section_takes_its_words_notes_chords_key_tempo_and_parts():
    song = form.set_tempo(keys.change_key(with_parts(whole()), 3, 2, True), 3, 120)
    moved = form.move(song, 3, 1)
    assert [tune(moved, n) for n in range(4)] == [tune(song, n) for n in (0, 3, 1, 2)]
    assert moved.key_changes == (KeyChange(SECTION, Key(2)), KeyChange(2 * SECTION, Key()))
    assert moved.tempos == (Tempo(), Tempo(120, SECTION), Tempo(100, 2 * SECTION))
    assert [note.pitch for note in moved.parts[0].notes] == [40, 45, 41, 42]
    assert form.move(moved, 1, 3) == song


def test_an_arrangement_plays_on_through_added_bars():
    song = form.resize(with_parts(whole()), 1, 8)
    played = [(note.start_tick // (4 * BEAT), note.pitch) for note in song.parts[0].notes]
    assert played == [(0, 40), (6, 41), (12, 41), (14, 42), (20, 43)]
    song = form.add(with_parts(whole()), SectionKind.INTRO, 0, instrumental=True)
    assert [note.start_tick for note in song.parts[0].notes[:2]] == [0, 16 * BEAT]


def test_a_duplicate_follows_its_original_and_deleting_it_restores_the_song():
    song = form.duplicate(whole(), 0)
    assert form.section_names(song) == ["Verse 1", "Verse 3", "Chorus 1", "Verse 2", "Chorus 2"]
    assert (tune(song, 1), song.source_of(song.sections[1])) == (tune(song, 0), 0)
    assert form.delete(song, 1) == whole()


def test_when_the_first_chorus_is_deleted_the_others_still_follow_each_other():
    song = form.delete(form.duplicate(whole(), 3), 1)
    assert [song.source_of(section) for section in song.sections] == [None, 0, None, 2]


def test_instrumentals_get_bars_and_the_songs_own_chords():
    song = form.add(whole(), SectionKind.INTRO, 0, instrumental=True)
    song = form.add(song, SectionKind.OUTRO, 5, instrumental=True)
    assert [section.bars for section in song.sections] == [4, 6, 6, 6, 6, 4]
    assert [tune(song, n) for n in range(1, 5)] == [tune(whole(), n) for n in range(4)]
    assert chords.progression(song, 0) == ["F", "F", "F", "G"]
    assert chords.progression(song, 5)[-1] == "C"
    longer = form.resize(song, 0, 8)
    assert tune(longer, 0)[1] == [
        (BEAT * b, s) for b, s in zip((0, 12, 16, 28), "FGFG", strict=True)
    ]
    assert form.resize(longer, 0, 4) == song


def test_an_intro_gets_chords_though_a_pickup_had_one_there():
    song = insert_bars(whole(), 0, 1)
    song = replace(song, chords=(Chord(0, "Dm"), *song.chords))
    song = form.add(song, SectionKind.INTRO, 0, instrumental=True)
    assert chords.progression(song, 0) == ["F", "F", "F", "G"]


@pytest.mark.parametrize("bars", [1, 2, 7])
def test_a_resized_outro_still_closes_at_home_and_nothing_follows_it(bars):
    song = form.resize(form.add(whole(), SectionKind.OUTRO, 4, instrumental=True), 4, bars)
    assert (song.sections[4].bars, song.chords[-1].symbol) == (bars, "C")
    assert last_tick(song) == song.span(song.sections[4])[1]


def test_a_shortened_last_section_leaves_no_chord_after_the_end():
    song = form.resize(form.add(whole(), SectionKind.SOLO, 4, instrumental=True), 4, 2)
    assert last_tick(song) == song.span(song.sections[4])[1]


def test_holding_a_syllable_splits_a_near_note_so_that_later_words_stay():
    line = whole().lines[0]
    line = replace(line, notes=(*line.notes[:-1], replace(line.notes[-1], length_ticks=4 * BEAT)))
    held = room.hold_until(line, 0, 1)
    assert held.sung and held.notes[4:] == line.notes[3:]


def test_a_section_gets_no_shorter_than_its_notes():
    song = form.resize(whole(), 0, 1)
    assert song.sections[0].bars == 5
    assert [tune(song, n) for n in range(4)] == [tune(whole(), n) for n in range(4)]


def test_the_last_chorus_goes_up_a_tone_with_its_chords_signature_and_parts_but_not_the_drums():
    before = with_parts(whole())
    song = keys.change_key(before, 3, 2, to_the_end=True)
    assert [n.pitch for n in song.sections[3].notes] == [62, 63, 64] * 2
    assert [symbol for _, symbol in tune(song, 3)[1]] == ["G", "A"]
    assert (song.key, song.key_changes) == (Key(), (KeyChange(3 * SECTION, Key(2)),))
    assert [part.notes[-1].pitch for part in song.parts] == [45, 43]
    assert song.sections[:3] == before.sections[:3]
    assert keys.change_key(song, 3, -2, to_the_end=True) == before


def test_a_key_change_for_one_section_comes_back_after_it():
    song = keys.change_key(whole(), 1, 3, to_the_end=False)
    assert song.key_changes == (KeyChange(SECTION, Key(-3)), KeyChange(2 * SECTION, Key()))
    assert song.sections[3].repeats.semitones == -3
    assert tune(song, 2) == tune(whole(), 2)


@pytest.mark.parametrize(("voice", "by"), [("C3-G3", -12), ("C4-G4", 0), ("F#4-C#5", 7)])
def test_a_song_is_fitted_into_a_range_in_the_easier_of_two_keys(voice, by):
    assert keys.best_fit(whole(), VocalRange.parse(voice)) == by


def test_a_section_is_sung_to_anothers_tune_with_its_own_words():
    song = form.sing_to(whole(), 2, 1)
    assert [line.text for line in song.lines] == [line.text for line in whole().lines]
    assert all(line.sung for line in song.lines)
    assert {note.pitch for note in song.sections[2].notes} == {60, 61, 62}
    assert (tune(song, 2)[1], song.source_of(song.sections[2])) == (tune(song, 1)[1], 1)


@pytest.mark.parametrize("to_the_end", [False, True])
def test_a_section_sung_to_anothers_tune_keeps_its_key_and_tempo(to_the_end):
    song = form.set_tempo(keys.change_key(whole(), 2, 2, to_the_end), 2, 80)
    song = song if to_the_end else form.set_tempo(song, 3, 100)
    after = form.sing_to(song, 2, 1)
    assert after.key_changes == song.key_changes
    assert [form.tempo_of(after, n) for n in range(4)] == [form.tempo_of(song, n) for n in range(4)]
    assert {note.pitch for note in after.sections[2].notes} == {62, 63, 64}
    assert [symbol for _, symbol in tune(after, 2)[1]] == ["G", "A"]
    assert (after.sections[2].repeats.semitones, tune(after, 3)) == (2, tune(song, 3))


def test_one_line_is_sung_to_another_sections_tune_and_chords_in_its_own_key():
    song = keys.change_key(whole(), 3, 2, True)
    after = form.sing_line_to(song, 7, 0)
    line = after.lines[7]
    assert (line.own, line.sung, line.text) == (True, True, "Out to sea")
    assert [(n.start_tick - 6 * LINE_TICKS, n.pitch - 2) for n in line.notes] == [
        (n.start_tick, n.pitch) for n in song.lines[1].notes
    ]
    assert (after.lines[:7], after.chords[:7]) == (song.lines[:7], song.chords[:7])
    assert after.chords[7].symbol == "Bm"


def test_a_line_that_is_sung_to_a_longer_tune_gets_the_bars_for_it():
    song = form.sing_line_to(form.resize(whole(), 0, 8), 3, 0)
    assert [section.bars for section in song.sections] == [8, 8, 6, 6]
    assert [tune(song, n) for n in (2, 3)] == [tune(whole(), n) for n in (2, 3)]


def test_a_looped_section_is_heard_with_its_pickup():
    song = whole()
    assert loop_span(song, 1) == (SECTION, 2 * SECTION)
    song = song.with_lines({2: song.lines[2].moved(-BEAT)})
    assert loop_span(song, 1) == (SECTION - BEAT, 2 * SECTION - BEAT)


def test_a_loop_fills_its_section_and_reads_back_as_it_was_typed():
    for bars in (["Dm", "G C"], ["Dm Dm Dm G", "C", "F"]):
        song = form.with_progression(whole(), 0, bars)
        assert chords.progression(song, 0) == bars
        assert tune(song, 1) == tune(whole(), 1)


@pytest.mark.parametrize(
    ("key", "symbols", "numerals"),
    [
        ("F", "F Gm Am Bb C Dm Edim Eb", "I ii iii IV V vi vii° ♭VII"),
        ("Em", "Em F#dim G Am Bm C D B", "i ii° III iv v VI VII V"),
    ],
)
def test_the_chords_of_a_key(key, symbols, numerals):
    key = Key.parse(key)
    assert key_chords(key) == symbols.split()
    assert [numeral(parse_chord(s), key) for s in symbols.split()] == numerals.split()


def test_a_starred_take_goes_back_to_its_section_after_that_has_moved_and_changed_key():
    take = notes.move(whole(), {3 * SECTION}, semitones=7).song
    song = ideas.with_idea(whole(), "High start", take, [6])
    song = form.move(keys.change_key(song, 3, 2, True), 3, 0)
    recalled, lines = ideas.recalled(song, song.desk.takes[0])
    assert (lines, [note.pitch for note in recalled.lines[0].notes]) == ({0}, [69, 63, 64])
    lower, _ = ideas.recalled(keys.transpose(song, -10), song.desk.takes[0])
    assert [note.pitch for note in lower.lines[0].notes] == [59, 53, 54]
    with pytest.raises(SongError, match="has gone"):
        ideas.recalled(form.delete(song, 0), song.desk.takes[0])


@pytest.mark.parametrize(("words", "late"), [("Along we go", 0), ("Paper boats go", BEAT)])
def test_a_stress_that_fights_the_beat_is_found_and_mended(words, late):
    song = sung(words)
    song = song.with_lines({0: song.lines[0].moved(4 * BEAT + late)})
    (remedy,) = remedies(song, 0, None)
    line = remedy.song.lines[0]
    assert (clashes(line, song.meters), line.words) == ([], song.lines[0].words)
    assert line.notes[remedy.syllable].start_tick % (2 * BEAT) == 0
    assert [note.pitch for note in line.notes] == [note.pitch for note in song.notes]


def test_mending_a_stress_leaves_no_note_too_short_to_sing():
    song = sung("Paper boats")
    eighths = [Note(BEAT // 2 * n, BEAT // 2, 60) for n in (1, 2, 3)]
    song = song.with_lines({0: replace(song.lines[0], notes=tuple(eighths))})
    (remedy,) = remedies(song, 0, None)
    assert [note.length_ticks for note in remedy.song.notes] == [120, 120, 240]


def test_the_models_move_is_not_offered_if_it_sets_a_stress_against_the_beat():
    song = sung("Maybe so")
    notes = [Note(BEAT * n, BEAT, 60 + n) for n in (3, 4, 5, 6, 7)]
    ours, clashing, harmless = (
        song.lines[0].with_notes(notes, links)
        for links in (
            [Link(0, 2), Link(2), Link(3, 2)],
            [Link(0), Link(1, 2), Link(3, 2)],
            [Link(0, 2), Link(2, 2), Link(4)],
        )
    )
    song = song.with_lines({0: ours})
    assert remedies(song, 0, clashing) == []
    assert [remedy.text for remedy in remedies(song, 0, harmless)] == ["Move “so” to note 5"]
    assert "sit on the beat" in verdict(song, 0)
    assert "“Maybe” fights" in verdict(song.with_lines({0: clashing}), 0)


def any_edit(song, random):
    index, other = (random.randrange(len(song.sections)) for _ in range(2))
    ticks = {note.start_tick for note in song.notes if random.random() < 0.05}
    edits = [
        lambda: form.move(song, index, other),
        lambda: form.duplicate(song, index, other),
        lambda: form.delete(song, index) if len(song.sections) > 2 else song,
        lambda: form.add(song, random.choice(list(SectionKind)), index, random.random() < 0.5),
        lambda: form.resize(song, index, random.randint(1, 9)),
        lambda: form.make_own(song, index),
        lambda: form.sing_to(song, index, other) if index != other else song,
        lambda: form.set_tempo(song, index, random.choice([80, 100])),
        lambda: form.with_progression(song, index, ["Em", "A7 D"]),
        lambda: keys.change_key(song, index, random.choice([-1, 2]), random.random() < 0.5),
        lambda: notes.move(song, ticks, random.randint(-8, 8) * 120, random.randint(-2, 2)).song,
        lambda: notes.resize(song, ticks, end_by=random.randint(-4, 20) * 120).song,
        lambda: notes.split(song, [tick + 60 for tick in ticks]).song,
    ]
    if sung_lines := [n for n, line in enumerate(song.lines) if line.sung]:
        n = random.choice(sung_lines)
        line = song.lines[n]
        place = random.randrange(len(line.syllables)), random.randrange(len(line.notes))
        edits += [
            lambda: reorder.with_lines_twice(song, [n]),
            lambda: reorder.without_lines(song, [n]) if len(song.sections) > 2 else song,
            lambda: form.set_own(song, n, not line.own),
            lambda: form.sing_line_to(song, n, other) if song.sections[other].has_notes else song,
            lambda: song.with_lines(
                {n: random.choice([room.hold_until, room.move_syllable])(line, *place)}
            ),
        ]
    return random.choice(edits)()


@pytest.mark.parametrize("seed", range(25))
def test_any_run_of_edits_to_the_form_stays_whole_and_undoes(seed):
    random, document = Random(seed), Document(with_parts(whole()))
    history = [document.song]
    for _ in range(25):
        try:
            song = settled(document.song, any_edit(document.song, random))
        except SongError as error:
            assert "no bars yet" in str(error)
            continue
        history += [song] * document.commit("Edit", song)
        spans = [span for section in song.sections if (span := song.span(section))]
        assert all(a[1] == b[0] for a, b in pairwise(spans))
        assert all(section.start_tick is not None for section in song.sections if section.has_notes)
    assert formats.read_bytes(formats.dumps_song(document.song), "any.song").song == document.song
    for song in reversed(history):
        assert document.song == song
        document.undo()


@pytest.mark.parametrize("index", [1, 3])
def test_a_starred_take_comes_back_after_its_section_is_unlinked(index):
    number = whole().section_lines[index][0]
    song = form.make_own(ideas.with_idea(whole(), "Take", whole(), [number]), index)
    assert not any(section.repeats for section in song.sections[1::2])
    assert ideas.recalled(song, song.desk.takes[0])[1] == {number}


def test_a_starred_take_finds_its_line_after_others_have_come_or_gone():
    take = notes.move(whole(), {LINE_TICKS}, semitones=7).song
    song = ideas.with_idea(whole(), "High start", take, [1])
    (idea,) = song.desk.takes
    shorter = reorder.without_lines(song, [0])
    longer = reorder.with_lines_twice(song, [0])
    for now, number in ((shorter, 0), (longer, 2)):
        recalled, lines = ideas.recalled(now, idea)
        assert lines == {number}
        assert recalled.lines == now.with_lines({number: recalled.lines[number]}).lines
        first = now.lines[number].notes[0]
        assert recalled.lines[number].notes[0] == replace(first, pitch=first.pitch + 7)
    first_line = ideas.with_idea(whole(), "", whole(), [0]).desk.takes[0]
    with pytest.raises(SongError, match="has gone"):
        ideas.recalled(shorter, first_line)
