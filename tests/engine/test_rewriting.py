"""Working on a song that already has notes."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from songstudio.engine.melody.ranker import alike
from songstudio.engine.options import Keep, MelodyOptions
from songstudio.model.phrase import Phrase
from songstudio.song import Line, Link, Meter, Note, Section, Song, SongError, Style, VocalRange
from songstudio.text import parse_line, parse_lyrics
from tests.engine.hearing import tune
from tests.lyrics import SONG, VERSE
from tests.strategies import PLAIN_TEXT, songs
from training.measures.shape import broken_rules

QUICK = settings(
    max_examples=60, deadline=None, derandomize=True, database=None, phases=[Phase.generate]
)


def chord_under(song, note):
    return [chord.symbol for chord in song.chords if chord.start_tick <= note.start_tick][-1]


def changed(before, after):
    return [n for n, (a, b) in enumerate(zip(before.lines, after.lines, strict=True)) if a != b]


@pytest.mark.parametrize("number", [0, 6, 9, 13, 21])
def test_four_takes_of_a_line_are_all_new_and_touch_nothing_else(engine, written, number):
    takes = list(engine.takes(written, MelodyOptions(seed=3), [number]))
    assert [changed(written, take) for take in takes] == [[number]] * 4
    phrases = [Phrase.of(song.lines[number], song.meters, 0) for song in (written, *takes)]
    assert not any(alike(*pair) for pair in combinations(phrases, 2))
    others = [note for n, line in enumerate(written.lines) if n != number for note in line.notes]
    for take in takes:
        assert [chord_under(take, x) for x in others] == [chord_under(written, x) for x in others]
    assert {(take.key, take.tempos) for take in takes} == {(written.key, written.tempos)}


def test_takes_of_a_section_differ(engine, written):
    takes = list(engine.takes(written, MelodyOptions(seed=3), range(4, 8), count=3))
    assert [changed(written, take) for take in takes] == [[4, 5, 6, 7]] * 3
    assert len({take.lines[4].notes for take in takes}) == 3


def test_a_locked_line_stays_and_its_repeats_keep_its_tune(engine, written):
    song = written.with_lines({5: replace(written.lines[5], locked=True)})
    again = engine.write(song, MelodyOptions(seed=9))
    assert again.lines[5] == song.lines[5]
    assert 0 in changed(song, again)
    assert [n.pitch for n in again.lines[13].notes] == [n.pitch for n in song.lines[5].notes]
    with pytest.raises(SongError, match="Unlock"):
        engine.write(song, lines=[5])


def test_a_locked_last_chorus_gives_the_others_their_tune(engine, written):
    song = written.with_lines({n: replace(written.lines[n], locked=True) for n in range(18, 22)})
    again = engine.write(song, MelodyOptions(seed=9))
    tunes = [[x.pitch for line in again.lines[n : n + 4] for x in line.notes] for n in (4, 12, 18)]
    assert tunes[0] == tunes[1] == tunes[2]
    with pytest.raises(SongError, match="Notes that stay are in 4/4"):
        engine.write(song, MelodyOptions(meter=Meter(3, 4)))


def test_a_rewritten_line_stays_in_the_octave_of_its_neighbours(engine):
    low = engine.write(parse_lyrics(VERSE), MelodyOptions(vocal_range=VocalRange(40, 55), seed=0))
    assert max(note.pitch for note in engine.write(low, MelodyOptions(seed=0), [1]).notes) < 61


def test_rhythm_or_pitches_can_be_kept(engine, written):
    def parts(song):
        notes = song.lines[1].notes
        return [(n.start_tick, n.length_ticks) for n in notes], [n.pitch for n in notes]

    rhythm, pitches = parts(written)
    kept = parts(engine.write(written, MelodyOptions(keep=Keep.RHYTHM, seed=0), [1]))
    assert kept[0] == rhythm and kept[1] != pitches
    kept = parts(engine.write(written, MelodyOptions(keep=Keep.PITCHES, seed=0), [1]))
    assert kept[0] != rhythm and kept[1] == pitches


def test_drawn_notes_are_continued(engine):
    song = parse_lyrics(VERSE)
    drawn = (Note(1447, 460, 67), Note(1920, 480, 72), Note(2400, 230, 71))
    song = song.with_lines({0: replace(song.lines[0], notes=drawn)})
    song = engine.write(song, MelodyOptions(keep=Keep.OPENING, seed=0))
    assert song.lines[0].notes[:3] == drawn
    assert all(line.sung for line in song.lines)


@pytest.mark.parametrize("quarters", [7, 9, 30])
def test_a_very_long_drawn_note_is_continued(engine, quarters):
    song, drawn = parse_lyrics("Stay until the morning"), Note(1920, 480 * quarters, 69)
    song = song.with_lines({0: replace(song.lines[0], notes=(drawn,))})
    (line,) = engine.write(song, MelodyOptions(keep=Keep.OPENING, seed=0)).lines
    assert line.sung and line.notes[0] == drawn
    assert line.notes[1].start_tick < drawn.end_tick + 2 * 1920


def test_edited_words_adapt_their_own_tune_and_no_other(engine):
    kept, words = [], parse_line("To hear the old evening trains go by")
    for seed in range(6):
        song = engine.write(parse_lyrics(VERSE), MelodyOptions(seed=seed))
        edited = song.with_lines({1: Line(words, song.lines[1].notes)})
        again = engine.write(edited, MelodyOptions(seed=seed), [1])
        assert changed(song, again) == [1] and again.lines[1].sung
        new, old = (Phrase.of(x.lines[1], song.meters, 0) for x in (again, song))
        kept.append(new.likeness(old)[1])
    assert np.mean(kept) > 0.55


@pytest.mark.parametrize("seed", range(3))
def test_a_line_reworded_in_every_chorus_gets_one_tune(engine, written, seed):
    numbers = [written.section_lines[index][0] for index in (1, 3)]
    words = parse_line("Last bus to Memphis")
    edited = written.with_lines({n: Line(words, written.lines[n].notes) for n in numbers})
    again = engine.write(edited, MelodyOptions(seed=seed), numbers)
    assert tune(again, numbers[:1]) == tune(again, numbers[1:])


def test_a_new_line_moves_later_ones_by_whole_bars_with_their_chords(engine, written):
    verse, *rest = written.sections
    lines = (*verse.lines, Line(parse_line("And one more thing I meant to say")))
    song = engine.write(replace(written, sections=(replace(verse, lines=lines), *rest)), lines=[4])
    assert song.lines[:4] == written.lines[:4]
    later = [
        (a, b)
        for x, y in zip(written.lines[4:], song.lines[5:], strict=True)
        for a, b in zip(x.notes, y.notes, strict=True)
    ]
    (shift,) = {b.start_tick - a.start_tick for a, b in later}
    assert shift > 0 and shift % song.meters[0].bar_ticks == 0
    assert song.chords[-1].start_tick == written.chords[-1].start_tick + shift


def test_harmonizing_keeps_locked_chords_and_the_notes(engine, written):
    odd = replace(written.chords[3], symbol="F#7", locked=True)
    song = engine.harmonize(replace(written, chords=(odd,)))
    assert odd in song.chords
    assert len(song.chords) >= len(song.lines)
    assert song.lines == written.lines


WORDS = st.lists(
    st.sampled_from(SONG.replace("[", "").replace("]", "").split()), min_size=1, max_size=22
)


@QUICK
@given(
    st.lists(WORDS.map(lambda words: " ".join(["oh", *words])), min_size=1, max_size=4),
    st.sampled_from(Style),
    st.sampled_from([Meter(), Meter(3, 4), Meter(6, 8)]),
    st.builds(
        lambda low, span: VocalRange(low, low + span), st.integers(30, 80), st.integers(7, 40)
    ),
    st.sampled_from([(), ("C", "G7"), ("F#m", "Bb", "N.C.")]),
    st.floats(0, 1),
)
def test_any_lyric_is_sung_by_the_rules(
    engine, lines, style, meter, vocal_range, chords, adventure
):
    options = MelodyOptions(style, None, None, meter, None, vocal_range, chords, adventure, seed=0)
    assert broken_rules(engine.write(parse_lyrics("\n".join(lines)), options), vocal_range) == 0


@QUICK
@given(songs(PLAIN_TEXT), st.sampled_from(Keep), st.data())
def test_rewriting_any_song_leaves_other_lines_their_music(engine, song, keep, data):
    song = replace(song, meters=(data.draw(st.sampled_from([Meter(), Meter(3, 4), Meter(6, 8)])),))
    free = [n for n, line in enumerate(song.lines) if line.words and not line.locked]
    if keep in (Keep.RHYTHM, Keep.PITCHES):
        free = [n for n in free if len(song.lines[n].notes) >= len(song.lines[n].syllables)]
    if keep is Keep.OPENING:
        free = [n for n in free if not song.lines[n].sung]
    assume(free)
    chosen = data.draw(st.sets(st.sampled_from(free), min_size=1))
    again = engine.write(song, MelodyOptions(keep=keep, seed=0), chosen)
    for number, (old, new) in enumerate(zip(song.lines, again.lines, strict=True)):
        if number in chosen:
            assert new.sung and new.text == old.text
        else:
            shift = new.notes[0].start_tick - old.notes[0].start_tick if old.notes else 0
            moved = tuple(replace(note, start_tick=note.start_tick + shift) for note in old.notes)
            assert new == replace(old, notes=moved)
            assert shift % song.meters[0].bar_ticks == 0


def test_a_sung_line_never_moves_its_neighbours(engine):
    fast = tuple(Note(1920 + 120 * i, 120, 60 + i) for i in range(4))
    first = Line(parse_line("Here we go now")).with_notes(fast, map(Link, range(4)))
    song = Song((Section("", (first, Line(notes=(Note(2400, 480, 67),)))),))
    assert changed(song, engine.write(song, MelodyOptions(seed=0), [0])) == [0]
