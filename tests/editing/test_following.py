from dataclasses import replace

import pytest

from songstudio.editing import arrange, bars, chords, form, keys, notes, room
from songstudio.editing.retuning import sung_to
from songstudio.editing.settling import settled
from songstudio.editing.words import reworded
from songstudio.song import Author, Link, Note
from songstudio.song.moving import insert_bars
from songstudio.text import parse_line, parse_lyrics
from tests.editing.songs import BEAT, LINE_TICKS, glance, sung, tune, whole

CHORUS_1, VERSE_2, CHORUS_2 = (n * LINE_TICKS for n in (2, 4, 6))


def edited(song, change):
    result = change(song)
    return settled(song, getattr(result, "song", result))


@pytest.mark.parametrize("start", [CHORUS_1, CHORUS_2], ids=["first", "second"])
@pytest.mark.parametrize(
    "change",
    [
        lambda song, t: notes.move(song, {t + BEAT}, semitones=5),
        lambda song, t: notes.move(song, {t}, by_ticks=-3 * BEAT),
        lambda song, t: notes.move(song, {t, t + BEAT, t + 2 * BEAT}, by_ticks=4 * BEAT),
        lambda song, t: notes.move(song, range(t + LINE_TICKS, t + 16 * BEAT), -4 * BEAT),
        lambda song, t: notes.resize(song, {t + 2 * BEAT}, end_by=BEAT),
        lambda song, t: notes.split(song, [t + BEAT // 2]),
        lambda song, t: notes.delete(song, {t}),
        lambda song, t: chords.set_chord(song, t + 4 * BEAT, "Dm"),
        lambda song, t: chords.set_chord(song, t + LINE_TICKS, "E7"),
    ],
)
def test_a_change_in_either_chorus_is_made_in_both(change, start):
    song = edited(whole(), lambda song: change(song, start))
    assert tune(song, 1) == tune(song, 3) != tune(whole(), 1)
    assert [tune(song, n) for n in (0, 2)] == [tune(whole(), n) for n in (0, 2)]


@pytest.mark.parametrize("start", [CHORUS_1, CHORUS_2], ids=["first", "second"])
def test_a_bar_inside_a_chorus_comes_and_goes_in_both(start):
    song = bars.insert_bar(whole(), start + 4 * BEAT)
    assert [section.bars for section in song.sections] == [6, 7, 6, 7]
    assert tune(song, 1) == tune(song, 3)
    assert bars.remove_bar(song, CHORUS_1 + 4 * BEAT).notes == whole().notes
    after_the_tune = bars.insert_bar(whole(), start + 20 * BEAT)
    assert sum(section.bars for section in after_the_tune.sections) == 25


def test_a_section_that_is_dragged_whole_leaves_its_repeat_alone():
    song = edited(whole(), lambda s: notes.move(s, range(CHORUS_2, s.end_tick), 4 * BEAT))
    assert song.lines[:6] == whole().lines[:6] and not song.lines[6].own


def test_a_melisma_is_made_in_both_choruses():
    song = edited(whole(), lambda s: s.with_lines({2: room.hold_until(s.lines[2], 0, 1)}))
    assert glance(song.lines[6]) == glance(song.lines[2]) == "Sail _ on home"


def test_the_second_verse_follows_with_its_own_syllables():
    song = edited(whole(), lambda song: notes.move(song, set(range(0, 7 * BEAT, BEAT)), 0, 3))
    before, after = whole().lines[4], song.lines[4]
    assert len(after.notes) == 10
    assert after.notes == tuple(replace(note, pitch=note.pitch + 3) for note in before.notes)
    assert after.words == before.words


@pytest.mark.parametrize("count", [3, 7], ids=["some notes", "the line"])
def test_a_second_verse_with_notes_of_its_own_loses_no_syllable(count):
    before = notes.move(whole(), {VERSE_2 + 2 * BEAT}, semitones=9).song
    before = before.with_lines({4: before.lines[4].by_engine()})
    song = edited(before, lambda s: notes.move(s, range(count * BEAT), BEAT // 2))
    assert song.lines[4].sung and song.lines[4].notes[0].start_tick == VERSE_2 + BEAT // 2
    if count == 7:
        assert song.lines[4] == before.lines[4].moved(BEAT // 2)


def test_a_take_that_needs_more_bars_gets_them_in_each_repeat():
    def longer(song):
        song = insert_bars(song, CHORUS_1 + LINE_TICKS, 2, first_line=3)
        slow = [Note(CHORUS_1 + 6 * BEAT * i, 6 * BEAT, 70 - i) for i in range(3)]
        return song.with_lines({2: song.lines[2].with_notes(slow, map(Link, range(3))).by_engine()})

    song = edited(whole(), longer)
    assert [section.bars for section in song.sections] == [6, 8, 6, 8]
    assert tune(song, 1) == tune(song, 3)
    assert song.lines[6].notes_by is Author.ENGINE


def test_a_chorus_in_another_key_follows_in_that_key():
    song = keys.change_key(whole(), 3, 2, to_the_end=True)
    song = edited(
        song, lambda s: chords.set_chord(notes.move(s, {CHORUS_1}, 0, 7).song, CHORUS_1, "Em")
    )
    assert (song.lines[6].notes[0].pitch, tune(song, 3)[1][0]) == (69, (0, "F#m"))


@pytest.mark.parametrize(
    "apart",
    [
        lambda song: arrange.set_locked(song, [6], True),
        lambda song: form.set_own(song, 6, True),
        lambda song: form.set_own(song, 2, True),
        lambda song: form.make_own(song, 3),
        lambda song: form.make_own(song, 1),
    ],
)
def test_what_is_locked_or_its_own_stays(apart):
    song = edited(
        apart(whole()),
        lambda s: chords.set_chord(notes.move(s, {CHORUS_1}, 0, 7).song, CHORUS_1, "Em"),
    )
    assert tune(song, 3) == tune(whole(), 3) != tune(song, 1)


def test_a_line_that_is_linked_again_takes_the_shared_tune():
    song = edited(form.set_own(whole(), 6, True), lambda song: notes.move(song, {CHORUS_2}, 0, 7))
    assert form.set_own(song, 6, False) == whole()


def test_a_take_of_words_follows_and_typed_words_do_not():
    typed = reworded(whole().lines[2], parse_line("Drift on home"))
    for author, expected in ((Author.WRITER, "Sail on home"), (Author.ENGINE, "Drift on home")):
        song = settled(whole(), whole().with_lines({2: replace(typed, words_by=author)}))
        assert (song.lines[6].text, song.notes) == (expected, whole().notes)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Silver in the morning light", "Sil- ver in the morn- ing light"),
        ("Silvery boats along the drain", "Sil- ver- y boats a- long the drain"),
        ("Boats along the drain", "Boats _ _ a- long the drain"),
    ],
)
def test_other_words_keep_their_stresses_on_the_tunes(words, expected):
    model = sung().lines[0]
    line = sung_to(parse_lyrics(words).lines[0], model)
    assert glance(line).replace("- ", "") == expected.replace("- ", "")
    assert line.notes[-3:] == model.notes[-3:]
    assert line.sung


@pytest.mark.parametrize("words", ["Sail on home tonight", "Sail on, sail on back home"])
def test_a_longer_line_still_ends_on_the_tunes_long_note(words):
    model = sung("Sail on home").lines[0]
    held = replace(model.notes[-1], length_ticks=4 * BEAT)
    model = replace(model, notes=(*model.notes[:-1], held))
    line = sung_to(parse_lyrics(words).lines[0], model)
    assert line.sung
    assert line.notes[line.syllables[-1].link.first_note :] == (held,)


def varied(start):
    """As an imported song may be: a linked repeat whose third note and first chord differ."""
    song = notes.move(whole(), {song_tick(start, 2)}, 0, 9).song
    return chords.set_chord(song, start, "Bb7", locked=False)


def song_tick(start, position):
    return [note.start_tick for note in whole().notes if note.start_tick >= start][position]


def take(song, start):
    number = start // LINE_TICKS
    tune = [replace(note, pitch=50) for note in song.lines[number].notes]
    line = song.lines[number].with_notes(tune, map(Link, range(len(tune)))).by_engine()
    return chords.set_chord(song.with_lines({number: line}), start, "E", locked=False)


@pytest.mark.parametrize(("source", "repeat"), [(0, VERSE_2), (CHORUS_1, CHORUS_2)])
@pytest.mark.parametrize(
    "change",
    [
        take,
        lambda song, t: notes.delete(song, {t}),
        lambda song, t: notes.split(song, [t + BEAT // 2]),
        lambda song, t: notes.move(song, {song_tick(t + 4 * LINE_TICKS, 2) - 4 * LINE_TICKS}, 0, 1),
        lambda song, t: chords.set_chord(song, t + 4 * BEAT, "Dm"),
    ],
)
def test_the_writers_own_variation_in_a_repeat_is_never_replaced(source, repeat, change):
    before = varied(repeat)
    song, index = edited(before, lambda song: change(song, source)), repeat // LINE_TICKS // 2
    assert tune(song, index) == tune(before, index)


def test_a_variation_still_follows_in_the_notes_that_it_shares():
    song = edited(varied(CHORUS_2), lambda song: notes.move(song, {CHORUS_1}, 0, 5))
    assert [note.pitch for note in song.lines[6].notes] == [65, 61, 71]
