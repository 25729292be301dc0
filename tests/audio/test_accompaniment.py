from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from songstudio.audio import BackingInstrument, Mix, backing
from songstudio.audio.form import last_tick, section_starts
from songstudio.audio.grooves import bar_steps
from songstudio.song import Chord, Line, Meter, Note, Section, Song, Style, Syllable, Word
from tests.audio.songs import BAR, BEAT, line, tune

SYMBOLS = ["C", "F#m", "Bb7", "G/B", "Dsus4", "E5", "Am7b5", "G13", "Cdim7", "Cno3no5", "N.C."]


def strokes(part):
    """The pitches struck at each tick."""
    found = {}
    for note in part.notes:
        found.setdefault(note.start_tick, []).append(note.pitch)
    return found


def test_no_chords_no_backing():
    assert backing(tune([60, 62]), Mix(drums=True)) == ()
    assert backing(tune([60, 62], "N.C."), Mix(drums=True)) == ()


def test_the_mix_chooses_the_parts():
    song = tune([64] * 8, "C G")
    assert [part.name for part in backing(song)] == ["Keys", "Bass"]
    parts = backing(song, Mix(backing_instrument="guitar", drums=True))
    assert [(p.name, p.channel) for p in parts] == [("Guitar", 1), ("Bass", 2), ("Drums", 9)]


def test_chords_move_smoothly_under_the_tune():
    keys, bass = backing(tune([65, 67, 69, 67] * 8, "C G/B Am F Dm7 G7 Em C"))
    voicings = [strokes(keys)[bar * BAR] for bar in range(8)]
    assert all(bass_note.pitch < 48 for bass_note in bass.notes)
    assert all(48 <= pitch <= 65 for voicing in voicings for pitch in voicing)
    for before, after in pairwise(voicings):
        assert max(abs(a - b) for a, b in zip(before, after, strict=True)) <= 5
    assert strokes(bass)[BAR][0] % 12 == 11


def test_a_rich_chord_is_not_played_as_a_low_cluster():
    keys, _ = backing(tune([62], "G13"))
    voicing = strokes(keys)[0]
    assert {5, 11} <= {pitch % 12 for pitch in voicing}
    assert all(high - low > 1 for low, high in pairwise(voicing))


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("meter", ["4/4", "3/4", "6/8"])
def test_a_chorus_is_fuller(style, meter):
    verse = tune([67] * 16, "C F G C", style=style, meter=meter)
    chorus = replace(verse, sections=(Section("Chorus", verse.lines),))
    quiet, full = ([n for part in backing(song) for n in part.notes] for song in (verse, chorus))
    assert len(full) > len(quiet)


def test_choruses_are_found_by_heading_or_by_repeated_words():
    named = [("Verse", "a"), ("Pre-Chorus", "b"), ("CHORUS 2", "c"), ("", "d"), ("", "C")]
    sections = [
        Section(name, (Line((Word(text, (Syllable(text),)),), (Note(i * BAR, BEAT, 60),)),))
        for i, (name, text) in enumerate(named)
    ]
    found = [chorus for _, chorus in section_starts(Song(tuple(sections)))]
    assert found == [False, False, True, False, True]


def test_a_waltz_puts_the_bass_on_one_and_chords_on_two_and_three():
    keys, bass = backing(tune([67] * 6, "C G", meter="3/4", style=Style.STANDARD))
    assert list(strokes(bass)) == [0, 3 * BEAT]
    assert list(strokes(keys)) == [BEAT, 2 * BEAT, 3 * BEAT]


@pytest.mark.parametrize("last_start", [2 * BAR, 2 * BAR - 240, 2 * BAR + BEAT])
def test_it_ends_on_a_chord_held_under_the_last_note(last_start):
    lines = (line([64]), line([60], last_start, 2 * BEAT))
    for part in backing(Song((Section("", lines),), chords=(Chord(0, "C"),))):
        assert part.notes[-1][:2] == (2 * BAR, BAR)


def test_the_groove_follows_a_change_of_meter():
    song = replace(tune([67] * 16, "C"), meters=(Meter(), Meter(3, 4, BAR)), style=Style.STANDARD)
    assert list(strokes(backing(song)[1]))[:4] == [0, 2 * BEAT, BAR, BAR + 3 * BEAT]


@pytest.mark.parametrize("denominator", [1, 2, 4, 8, 16, 32])
def test_grooves_fill_a_bar_of_any_meter(denominator):
    for numerator in range(1, 65):
        meter = Meter(numerator, denominator)
        ticks = [step.tick for step in bar_steps(Style.POP, meter, False)] + [meter.bar_ticks]
        assert len({after - before for before, after in pairwise(ticks)}) == 1


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    chords=st.dictionaries(st.integers(0, 4 * BAR), st.sampled_from(SYMBOLS), min_size=1),
    meter=st.builds(
        Meter, st.integers(1, 13), st.sampled_from([2, 4, 8, 16]), st.integers(1, 3 * BAR)
    ),
    pitches=st.lists(st.integers(30, 100), max_size=16),
    style=st.sampled_from(Style),
    instrument=st.sampled_from(BackingInstrument),
    name=st.sampled_from(["Verse", "Chorus"]),
)
def test_every_chord_is_played_with_its_own_notes(chords, meter, pitches, style, instrument, name):
    song = Song(
        (Section(name, (line(pitches),)),),
        meters=(Meter(), meter),
        chords=tuple(Chord(*chord) for chord in sorted(chords.items())),
        style=style,
    )
    parts = backing(song, Mix(backing_instrument=instrument, drums=True))
    assert all(n.length_ticks > 0 and 0 < n.velocity < 128 for part in parts for n in part.notes)
    stops = [chord.start_tick for chord in song.chords[1:]] + [last_tick(song)]
    for part in parts[:2]:
        for chord, stop in zip(song.chords, stops, strict=True):
            notes = [note for note in part.notes if chord.start_tick <= note.start_tick < stop]
            assert bool(notes) == bool(chord.harmony)
            for note in notes:
                assert note.pitch % 12 in chord.harmony.pitch_classes | {chord.harmony.bass}
                assert note.start_tick + note.length_ticks <= stop
        for a, b in pairwise(sorted(part.notes, key=lambda note: (note.pitch, note.start_tick))):
            assert a.pitch != b.pitch or a.start_tick + a.length_ticks <= b.start_tick
