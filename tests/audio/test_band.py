from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from songstudio.audio import BackingInstrument, Mix, backing
from songstudio.audio.band.fretboard import _BOOK, STRINGS, guitar_frets, shape
from songstudio.audio.band.plan import energies, last_tick
from songstudio.audio.band.tables import Drum
from songstudio.audio.score import Score
from songstudio.song import (
    Chord,
    Feel,
    Instrument,
    Meter,
    Note,
    Part,
    PartNote,
    Section,
    Song,
    Style,
    parse_chord,
)
from songstudio.song.chords import transposed
from tests.audio.songs import BAR, BEAT, line, tune, whole_song, with_band

SYMBOLS = ["C", "F#m", "Bb7", "G/B", "Dsus4", "E5", "Am7b5", "G13", "Cdim7", "Cno3no5", "N.C."]
DRUMS = Mix(drums=True)
SONG = whole_song()
INTRO, VERSE, PRE_CHORUS, CHORUS, BRIDGE, LAST_CHORUS, OUTRO = range(7)


def played(song, section=None, mix=DRUMS):
    """Each part's notes, in one section or in all."""
    start, stop = (0, 10**9) if section is None else song.span(song.sections[section])
    found = {
        p.name: [n for n in p.notes if start <= n.start_tick < stop] for p in backing(song, mix)
    }
    return {name: notes for name, notes in found.items() if notes}


def strokes(notes):
    """The pitches struck at each tick."""
    found = {}
    for note in notes:
        found.setdefault(note.start_tick, []).append(note.pitch)
    return found


def test_no_chords_no_backing():
    assert backing(tune([60, 62]), DRUMS) == backing(tune([60, 62], "N.C."), DRUMS) == ()


@pytest.mark.parametrize(
    ("style", "mix", "names"),
    [
        (Style.POP, Mix(), {"Keys", "Guitar", "Bass"}),
        (Style.POP, Mix(drums=None), {"Keys", "Guitar", "Bass", "Drums"}),
        (Style.POP, Mix(backing_instrument="guitar"), {"Guitar", "Bass"}),
        (Style.POP, Mix(backing_instrument="keys"), {"Keys", "Bass"}),
        (Style.HYMN, Mix(drums=None), {"Keys", "Bass"}),
        (Style.HYMN, DRUMS, {"Keys", "Bass", "Drums"}),
    ],
)
def test_the_style_and_the_mix_choose_the_players(style, mix, names):
    assert played(tune([64] * 16, "C G F C", style=style), mix=mix).keys() == names


def test_the_song_builds():
    assert list(energies(SONG)) == [3, 2, 3, 4, 2, 5, 3]
    keys = played(SONG, PRE_CHORUS)["Keys"]
    assert keys[-1].velocity > keys[0].velocity - 8
    bass = played(SONG, PRE_CHORUS)["Bass"]
    assert strokes(bass) and next(n for n in bass if n.start_tick == 11 * BAR)[3] > bass[0][3] + 8


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("feel", Feel)
@pytest.mark.parametrize("meter", ["4/4", "3/4", "6/8"])
def test_a_chorus_is_fuller_and_a_fill_leads_into_it(style, feel, meter):
    song = whole_song(meter, style=style, feel=feel)
    verse, chorus = (played(song, section) for section in (VERSE, CHORUS))
    assert sum(map(len, chorus.values())) > sum(map(len, verse.values()))
    start = song.sections[CHORUS].start_tick
    assert Drum.CRASH in strokes(chorus["Drums"])[start]
    last_beat = {n.pitch for n in played(song)["Drums"] if start - BEAT <= n.start_tick < start}
    assert last_beat & {Drum.SNARE, Drum.HIGH_TOM, Drum.MID_TOM, Drum.LOW_TOM}
    assert not last_beat & {Drum.HAT, Drum.RIDE}


def test_a_sections_settings_change_it_alone():
    for changed in (
        with_band(SONG, VERSE, take=1),
        with_band(SONG, VERSE, energy=4),
        with_band(SONG, VERSE, instruments=frozenset({Instrument.GUITAR})),
    ):
        assert played(changed, VERSE) != played(SONG, VERSE)
        assert played(changed, BRIDGE) == played(SONG, BRIDGE)
    assert played(changed, VERSE, Mix()).keys() == {"Guitar"}
    drummed = with_band(SONG, VERSE, instruments=frozenset({Instrument.DRUMS}))
    assert played(drummed, VERSE, Mix()).keys() == {"Drums"}


def test_the_bass_plays_with_the_kick_and_steps_to_the_next_chord():
    parts = played(SONG, CHORUS)
    kicks = {n.start_tick for n in parts["Drums"] if n.pitch == Drum.KICK and n[0] < 13 * BAR}
    assert {n.start_tick for n in parts["Bass"] if n.start_tick < 13 * BAR} == kicks
    bass = played(tune([67] * 16, "C C F F"))["Bass"]
    before, after = next(pair for pair in pairwise(bass) if pair[1].start_tick == 2 * BAR)
    assert after.pitch % 12 == 5 and 0 < abs(after.pitch - before.pitch) <= 2


def test_chords_move_smoothly_under_the_tune():
    song = tune([65, 67, 69, 67] * 8, "C G/B Am F Dm7 G7 Em C", style=Style.HYMN)
    parts = played(song)
    voicings = [sorted(strokes(parts["Keys"])[bar * BAR])[-3:] for bar in range(8)]
    assert all(50 <= pitch <= 67 for voicing in voicings for pitch in voicing)
    for before, after in pairwise(voicings):
        assert max(abs(a - b) for a, b in zip(before, after, strict=True)) <= 5
    assert strokes(parts["Bass"])[BAR][0] % 12 == 11


@pytest.mark.parametrize(
    ("symbol", "frets"),
    [("C", "x32010"), ("G", "320003"), ("D", "xx0232"), ("Am", "x02210"), ("E7", "020100")],
)
def test_the_guitarist_knows_the_open_chords(symbol, frets):
    wanted = [
        string + int(fret) for string, fret in zip(STRINGS, frets, strict=True) if fret != "x"
    ]
    assert list(shape(parse_chord(symbol))) == wanted


@pytest.mark.parametrize(
    "pair", ["Bm x24432", "Bb x13331", "Gm 355333", "Cm x35543", "C7 x32310", "F#m7 242222"]
)
def test_shapes_are_those_of_a_chord_book(pair):
    symbol, frets = pair.split()
    assert guitar_frets(parse_chord(symbol)) == tuple(None if f == "x" else int(f) for f in frets)


@pytest.mark.parametrize("name", _BOOK)
def test_a_book_shape_sounds_its_chord_at_every_fret(name):
    for semitones in range(12):
        harmony = parse_chord(transposed(name, semitones, None))
        sounded = {pitch % 12 for pitch in shape(harmony, 3)}
        assert harmony.pitch_classes - {(harmony.root + 7) % 12} <= sounded <= harmony.pitch_classes


def test_a_capo_moves_the_shapes_up():
    assert shape(parse_chord("D"), 2) == tuple(p + 2 for p in shape(parse_chord("C")))


def test_the_intro_plays_the_chorus_and_stops_for_the_singers_pickup():
    hook = played(SONG, INTRO)["Hook"]
    assert [note.pitch for note in hook[:3]] == [72, 72, 67]  # the A gives way to the chord's G
    first, *others = SONG.sections[VERSE].notes
    pickup = replace(SONG.lines[0], notes=(Note(4 * BAR - BEAT, BEAT, 62), first, *others))
    last = played(SONG.with_lines({0: pickup}), INTRO)["Hook"][-1]
    assert last.start_tick + last.length_ticks == 4 * BAR - BEAT
    assert "Hook" not in played(SONG, VERSE)


def test_the_band_swings_when_asked_or_when_the_tune_does():
    def off_beats(song):
        return {n.start_tick % BEAT for n in played(song)["Keys"]} - {0}

    swung = [Note(i * BEAT + offset, 100, 67) for i in range(16) for offset in (0, 320)]
    song = tune([67] * 16, "C F G C")
    assert off_beats(song) == {240}
    assert off_beats(replace(song, feel=Feel.SWING)) == {320}
    assert off_beats(
        replace(song, sections=(Section("", (replace(line([]), notes=tuple(swung)),)),))
    ) == {320}


def test_a_waltz_puts_the_bass_on_one_and_chords_on_two_and_three():
    parts = played(tune([67] * 9, "C C G", meter="3/4", style=Style.STANDARD, feel=Feel.STRAIGHT))
    first_bar = {tick: len(p) for tick, p in strokes(parts["Keys"]).items() if tick < 3 * BEAT}
    assert first_bar == {0: 1, BEAT: 3, 2 * BEAT: 3}


@pytest.mark.parametrize("last_start", [2 * BAR, 2 * BAR - 240, 2 * BAR + BEAT])
def test_it_ends_on_a_chord_held_under_the_last_note(last_start):
    lines = (line([64]), line([60], last_start, 2 * BEAT))
    parts = played(Song((Section("", lines),), chords=(Chord(0, "C"),)))
    assert parts["Keys"][-1][:2] == (2 * BAR, BAR)
    assert strokes(parts["Drums"]).popitem() == (2 * BAR, [Drum.KICK, Drum.CRASH])


def test_an_outro_is_played_to_its_last_bar():
    assert last_tick(SONG) == 28 * BAR
    assert played(SONG, OUTRO)["Bass"][-1].start_tick == 27 * BAR


def test_the_band_rests_where_the_writers_own_arrangement_plays():
    piano = Part("Piano", 0, 1, (PartNote(4 * BAR, BAR, 60, 80),))
    song = replace(SONG, parts=(piano,))
    assert not played(song, VERSE, Mix()) and played(song, CHORUS)
    assert piano.channel not in {part.channel for part in backing(song)}
    assert played(replace(song, parts=(replace(piano, muted=True),)), VERSE) == played(SONG, VERSE)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    chords=st.dictionaries(st.integers(0, 4 * BAR), st.sampled_from(SYMBOLS), min_size=1),
    meter=st.builds(
        Meter, st.integers(1, 13), st.sampled_from([1, 2, 4, 8, 16, 32]), st.integers(1, 3 * BAR)
    ),
    pitches=st.lists(st.integers(0, 127), max_size=16),
    style=st.sampled_from(Style),
    feel=st.sampled_from(Feel),
    instrument=st.sampled_from(BackingInstrument),
    energy=st.integers(1, 5),
)
def test_any_song_gets_sound_notes_from_its_own_chords(
    chords, meter, pitches, style, feel, instrument, energy
):
    song = Song(
        (Section("Verse", (line(pitches),)),),
        meters=(Meter(), meter),
        chords=tuple(Chord(*chord) for chord in sorted(chords.items())),
        style=style,
        feel=feel,
    )
    parts = played(
        with_band(song, 0, energy=energy), mix=replace(DRUMS, backing_instrument=instrument)
    )
    chordal = [n for name in ("Keys", "Guitar", "Overdriven guitar") for n in parts.get(name, ())]
    stops = [chord.start_tick for chord in song.chords[1:]] + [last_tick(song)]
    for chord, stop in zip(song.chords, stops, strict=True):
        notes = [note for note in chordal if chord.start_tick <= note.start_tick < stop]
        assert bool(notes) == bool(chord.harmony)
        for note in notes:
            assert note.pitch % 12 in chord.harmony.pitch_classes | {chord.harmony.bass}
            assert note.start_tick + note.length_ticks <= stop
    for name in parts.keys() - {"Drums"}:
        for a, b in pairwise(sorted(parts[name], key=lambda note: (note.pitch, note.start_tick))):
            assert a.pitch != b.pitch or a.start_tick + a.length_ticks <= b.start_tick


def test_only_the_chord_players_drop_under_sung_words():
    score, verse = Score.of(SONG, DRUMS), SONG.sections[VERSE]
    sung = {(0, note.start_tick) for note in verse.notes}
    softened = set(score.without(sung).sounds) - set(score.sounds)
    assert {score.strips[sound.channel].name for sound in softened} <= {"Keys", "Guitar", "Hook"}
    start, stop = SONG.span(verse)
    assert all(start - BEAT < s.end_tick and s.start_tick < stop + BEAT for s in softened)
    before, after = (
        sum(s.velocity for s in each.sounds if s.channel == 10 and start <= s.start_tick < stop)
        for each in (score, score.without(sung))
    )
    assert 0.7 < after / before < 0.85


@pytest.mark.parametrize("meter", ["4/4", "3/4"])
@pytest.mark.parametrize("style", [Style.POP, Style.ROCK, Style.COUNTRY, Style.FOLK])
def test_the_hi_hat_marks_every_beat_of_a_verse_and_a_bridge(style, meter):
    song = whole_song(meter, style=style)
    for section in (VERSE, BRIDGE):
        bar = song.meters[0].bar_ticks
        second = song.sections[section].start_tick + bar
        hats = [n.start_tick for n in played(song, section)["Drums"] if n.pitch == Drum.HAT]
        for beat in range(second, second + bar, BEAT):
            assert min(abs(tick - beat) for tick in hats) < 30
