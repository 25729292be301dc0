from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from songstudio.engine.chords.api import Chords
from songstudio.engine.chords.sampler import ChordSampler
from songstudio.engine.chords.writer import ChordWriter
from songstudio.model.harmony.vocabulary import CHORD_COUNT, symbol_of, token_of
from songstudio.song import (
    Chord,
    Key,
    KeyChange,
    Line,
    Note,
    Repeat,
    Section,
    SectionKind,
    Song,
    SongError,
    Style,
    Tempo,
    parse_chord,
)
from tests import strategies

BAR = 1920
SAMPLER = ChordSampler.load()
CHORDS = Chords(SAMPLER)
PLAN = Song(
    (
        Section("Verse", (), 1, SectionKind.VERSE, start_tick=0, bars=8),
        Section("Pre-chorus", (), 2, SectionKind.PRE_CHORUS, start_tick=8 * BAR, bars=4),
        Section("Chorus", (), 3, SectionKind.CHORUS, start_tick=12 * BAR, bars=8),
        Section("Chorus", (), 4, SectionKind.CHORUS, Repeat(3, True, 2), True, 20 * BAR, 8),
        Section("Outro", (), 5, SectionKind.OUTRO, start_tick=28 * BAR, bars=4),
    ),
    key=Key(1),
    key_changes=(KeyChange(20 * BAR, Key(3)),),
)


def written(song, seed, **options):
    chords = ChordWriter(SAMPLER, song, np.random.default_rng(seed)).write(**options)
    return replace(song, chords=chords)


def roots(song, first_bar, stop_bar):
    """The root in each half bar."""
    ticks = range(first_bar * BAR, stop_bar * BAR, BAR // 2)
    return [[c for c in song.chords if c.start_tick <= t][-1].harmony.root for t in ticks]


def arpeggios(*triads):
    pitches = [pitch for triad in triads for pitch in (*triad, triad[0])]
    notes = tuple(Note(480 * i, 480, pitch) for i, pitch in enumerate(pitches))
    return Song((Section("", (Line(notes=notes),)),), key=Key())


@pytest.mark.parametrize("key", [Key(), Key(-4), Key(3, minor=True)])
def test_every_token_is_a_chord_that_reads_back_as_itself(key):
    tokens = range(CHORD_COUNT)
    assert [token_of(parse_chord(symbol_of(t, key)), key) for t in tokens] == list(tokens)


@pytest.mark.parametrize(("typed", "known"), [("A5", "Am"), ("G13", "G7"), ("Dm7/C", "Dm7")])
def test_an_unknown_chord_is_taken_as_the_nearest(typed, known):
    assert symbol_of(token_of(parse_chord(typed), Key()), Key()) == known


@pytest.mark.parametrize("style", Style)
def test_a_pre_chorus_leads_on_a_repeat_follows_its_key_and_the_song_ends_at_home(style):
    song = written(replace(PLAN, style=style), seed=1)
    assert roots(song, 8, 12)[-1] != 7
    assert roots(song, 20, 28) == [(root + 2) % 12 for root in roots(song, 12, 20)]
    assert roots(song, 0, 4) != roots(song, 12, 16)
    assert roots(song, 31, 32) == [9, 9]


def test_a_last_verse_of_four_bars_has_more_than_one_chord():
    intro = Section("Intro", (), 1, SectionKind.INTRO, start_tick=0, bars=4)
    verse = Section("Verse", (), 2, SectionKind.VERSE, start_tick=4 * BAR, bars=4)
    typed = tuple(Chord(n * BAR, x, locked=True) for n, x in enumerate(["C", "F", "G", "G"]))
    song = Song((intro, verse), key=Key(), chords=(*typed, Chord(4 * BAR, "C")))
    assert all(len(set(roots(written(song, seed), 4, 8))) > 1 for seed in range(20))


def test_colour_is_as_asked():
    def coloured(colour):
        chords = [c for seed in range(6) for c in written(PLAN, seed, colour=colour).chords]
        return np.mean([len(c.harmony.intervals) > 3 or "/" in c.symbol for c in chords])

    assert coloured(0.0) < 0.15
    assert coloured(0.7) > 0.3


def test_slow_bars_hold_more_chords_than_quick_ones():
    def chords(bpm):
        song = replace(PLAN, tempos=(Tempo(bpm),))
        return sum(len(written(song, seed).chords) for seed in range(12))

    assert chords(64) > 1.2 * chords(180)


def test_a_tune_of_arpeggios_gets_their_chords():
    c, f, g = (60, 64, 67), (65, 69, 72), (67, 71, 74)
    song = CHORDS.harmonize(arpeggios(c, f, g, c))
    assert roots(song, 0, 4)[::2] == [0, 5, 7, 0]


def test_takes_differ_only_in_their_section_and_keep_what_is_locked():
    song = written(PLAN, seed=0)
    locked = Chord(14 * BAR, "Ebmaj7", locked=True)
    chords = {c.start_tick: c for c in (*song.chords, locked, Chord(15 * BAR, "G"))}
    song = replace(song, chords=tuple(chords[tick] for tick in sorted(chords)))
    takes = list(CHORDS.takes(song, 2, seed=0))
    assert len({take.chords for take in (song, *takes)}) == 5
    for take in takes:
        assert locked in take.chords
        assert roots(take, 0, 12) + roots(take, 20, 32) == roots(song, 0, 12) + roots(song, 20, 32)


def test_takes_of_a_repeat_are_not_its_source_again():
    song = written(PLAN, seed=0)
    for take in CHORDS.takes(song, 3, seed=0):
        assert np.mean(np.equal(roots(take, 20, 28), roots(song, 20, 28))) < 0.75


def test_a_section_that_is_all_locked_has_no_takes():
    song = written(PLAN, seed=0)
    song = replace(song, chords=tuple(replace(chord, locked=True) for chord in song.chords))
    with pytest.raises(SongError, match="locked"):
        list(CHORDS.takes(song, 0))


def test_the_tonic_is_likely_after_a_cadence_even_past_the_end_of_the_song():
    chords = tuple(Chord(i * BAR, symbol) for i, symbol in enumerate(["C", "Am", "Dm", "G7"]))
    assert CHORDS.likely(Song(key=Key(), chords=chords), 4 * BAR)[0] == "C"


@settings(max_examples=40)
@given(strategies.songs(sung=True))
def test_any_tune_is_harmonised_around_its_locked_chords(song):
    harmonised = CHORDS.harmonize(song)
    assert harmonised.notes == song.notes
    assert {chord for chord in song.chords if chord.locked} <= set(harmonised.chords)
    assert harmonised.chords[0].start_tick <= song.notes[0].start_tick
