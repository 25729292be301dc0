"""Whole songs from the bundled model."""

from dataclasses import replace

import numpy as np
import pytest

from songstudio import formats
from songstudio.engine.options import MelodyOptions
from songstudio.engine.originality import RunIndex
from songstudio.engine.plan.cues import BARS
from songstudio.model.grid import Grid
from songstudio.song import Key, Meter, Song, SongError, Style, VocalRange
from songstudio.text import parse_lyrics
from tests.engine.hearing import chord_at, pitches, share_on_chord, tune
from tests.lyrics import BRIDGE, CHORUS, SECOND_VERSE, SONG, VERSE
from training.measures.shape import broken_rules, stress_fit


@pytest.fixture(scope="module")
def songs(engine):
    lyrics = parse_lyrics(SONG)
    return list(
        engine.write_each((lyrics, MelodyOptions(x, seed=n)) for n, x in enumerate([*Style] * 2))
    )


def test_the_words_are_untouched_and_all_sung(songs):
    for song in songs:
        assert [line.text for line in song.lines] == [x.text for x in parse_lyrics(SONG).lines]
        assert broken_rules(song, VocalRange()) == 0
    assert stress_fit(songs) > 0.85


def test_a_chorus_comes_back_with_its_tune(engine, songs):
    asked = (MelodyOptions(chords=("D", "G", "A"), seed=seed) for seed in range(4))
    for song in [*songs, *(engine.write(parse_lyrics(SONG), options) for options in asked)]:
        assert tune(song, range(4, 8)) == tune(song, range(12, 16)) == tune(song, range(18, 22))


def test_the_second_verse_takes_the_tune_of_the_first(songs):
    same = [pitches(song, [n]) == pitches(song, [n + 8]) for song in songs for n in range(3)]
    assert np.mean(same) > 0.9
    assert all(
        song.lines[3].notes[-1].pitch % 12 == song.lines[11].notes[-1].pitch % 12 for song in songs
    )


def test_the_chorus_lifts_and_the_song_ends_at_home(songs):
    lifts = [np.mean(pitches(x, range(4, 8))) - np.mean(pitches(x, range(4))) for x in songs]
    assert np.mean(lifts) > 1 and np.mean(np.array(lifts) > 0) > 0.7
    for song in songs:
        assert song.notes[-1].length_ticks >= song.meters[0].bar_ticks / 2
        assert song.notes[-1].pitch % 12 == song.key.tonic == song.chords[-1].harmony.root
        assert song.chords[-1].harmony.pitch_classes <= song.key.scale


@pytest.mark.parametrize("first_closes_on_it", [True, False])
def test_a_song_that_ends_on_the_opening_of_its_chorus_ends_at_home(engine, first_closes_on_it):
    hook, middle = "Hold the line tonight", "Till the morning comes around\nWe were born here"
    last = f"[Chorus]\n{hook}\n{middle}\n{hook}"
    first = last if first_closes_on_it else f"[Chorus]\n{hook}\n{middle}"
    lyrics = parse_lyrics(f"[Verse]\n{VERSE}\n\n{first}\n\n[Verse]\n{SECOND_VERSE}\n\n{last}")
    for song in engine.write_each((lyrics, MelodyOptions(seed=seed)) for seed in range(8)):
        assert song.notes[-1].pitch % 12 == song.key.tonic
        if first_closes_on_it:
            assert tune(song, range(4, 8)) == tune(song, range(12, 16))


def test_lines_sit_in_frames_of_a_few_whole_bars(songs):
    for song in songs:
        starts = [Grid.around(song.meters, x.notes[0].start_tick).downbeat_tick for x in song.lines]
        bars = np.diff(starts) / song.meters[0].bar_ticks
        assert np.isin(bars, BARS).all() and np.isin(bars, (1, 2, 4)).mean() > 0.8


def test_a_melisma_moves(songs):
    links = [(x, s.link) for song in songs for x in song.lines for s in x.syllables]
    moves = [np.diff([line.notes[i].pitch for i in link.notes]) for line, link in links]
    assert np.concatenate(moves).size and np.concatenate(moves).all()


def test_the_chords_suit_the_tune(songs):
    assert np.mean([share_on_chord(song) for song in songs]) > 0.65
    assert all(share_on_chord(song) > 0.65 for song in songs if song.style is Style.HYMN)


def test_a_lyric_without_blank_lines_gets_its_form(engine):
    words = "\n".join([VERSE, CHORUS, SECOND_VERSE, CHORUS, BRIDGE, CHORUS])
    song = engine.write(parse_lyrics(words), MelodyOptions(seed=0))
    kinds = " ".join(section.kind for section in song.sections)
    assert kinds == "verse chorus verse chorus bridge chorus"
    assert tune(song, range(4, 8)) == tune(song, range(12, 16))


def test_a_seed_gives_one_song_however_it_is_asked_for(engine, written):
    drafts = list(engine.drafts(parse_lyrics(SONG), MelodyOptions(seed=1)))
    assert drafts[-1].song == written != engine.write(parse_lyrics(SONG), MelodyOptions(seed=2))
    assert [drafts[0].song.lines[number].sung for number in (0, 4)] == [True, False]


@pytest.mark.parametrize("meter", [Meter(3, 4), Meter(6, 8), Meter(2, 4), Meter(12, 8)])
def test_options_are_obeyed(engine, meter):
    key, low = Key.parse("F# minor"), VocalRange.parse("E2-B3")
    options = MelodyOptions(Style.HYMN, key, meter=meter, tempo_bpm=71, vocal_range=low, seed=0)
    song = engine.write(parse_lyrics(VERSE), options)
    assert (song.style, song.key, song.meters, song.tempos[0].bpm) == ("hymn", key, (meter,), 71)
    assert broken_rules(song, low) == 0
    assert np.mean([note.pitch % 12 in key.scale for note in song.notes]) > 0.85


def test_the_melody_follows_given_chords(engine):
    progression = ("Am", "E", "Dm", "Bb")
    options = (MelodyOptions(chords=progression, seed=seed) for seed in range(12))
    songs = list(engine.write_each((parse_lyrics(VERSE), each) for each in options))
    for song in songs:
        assert [c.symbol for c in song.chords if c.locked][:8] == list(progression * 2)
        assert song.chords[-1].harmony.root == song.key.tonic
    assert np.mean([share_on_chord(song) for song in songs]) > 0.65


SHEET = f"""{{start_of_verse}}
I [G]left the kitchen [C]window open
To [G]hear the evening [D]trains go by
The kettle sings, the clock is broken
A [C]paper moon is [D]in the [G]sky
{{end_of_verse}}
{{start_of_verse}}
{SECOND_VERSE}
{{end_of_verse}}
"""


def sheet_song():
    return formats.read_bytes(SHEET.encode(), "sheet.cho").song


def sung_chords(song, number):
    line = song.lines[number]
    firsts = [line.notes[syllable.link.first_note] for syllable in line.syllables]
    return [chord_at(song, min(n.start_tick + 240, n.end_tick - 1)).symbol for n in firsts]


@pytest.mark.parametrize("seed", range(3))
def test_chords_on_a_sheet_stay_with_their_words(engine, seed):
    song = engine.write(sheet_song(), MelodyOptions(seed=seed))
    assert song.key == Key.parse("G")
    assert "".join(sung_chords(song, 0)[1:]) == "".join(sung_chords(song, 4)[1:]) == "GGGGCCCC"
    assert "".join(sung_chords(song, 2)) == "D" * 9
    waltz = engine.write(song, MelodyOptions(meter=Meter(3, 4), seed=seed))
    assert "".join(sung_chords(waltz, 0)[1:]) == "GGGGCCCC"


def test_key_and_chords_agree(engine, written):
    song = engine.write(sheet_song(), MelodyOptions(key=Key.parse("E"), seed=0))
    assert {chord.symbol for chord in song.chords} == {"E", "A", "B"}
    for source in (written, sheet_song()):
        song = engine.write(source, MelodyOptions(chords=("B", "E", "F#7", "B"), seed=0))
        assert (str(song.key), {c.symbol for c in song.chords}) == ("B major", {"B", "E", "F#7"})


def test_mode_and_tempo_follow_the_mood(engine):
    dark = parse_lyrics("Alone with my sorrow I cry\nThe pain and the grief never die")
    bright = parse_lyrics("I'm happy to laugh in the sun\nWith love and with joy and with fun")
    sad, glad = (
        list(engine.write_each((words, MelodyOptions(seed=seed)) for seed in range(12)))
        for words in (dark, bright)
    )
    assert all(song.key.minor for song in sad) and not any(song.key.minor for song in glad)
    assert np.mean([x.tempos[0].bpm for x in sad]) < np.mean([x.tempos[0].bpm for x in glad])


def test_adventure_widens_the_leaps(engine):
    def leaps(adventure):
        options = (MelodyOptions(adventure=adventure, seed=seed) for seed in range(12))
        songs = engine.write_each((parse_lyrics(VERSE), choice) for choice in options)
        return np.mean([np.abs(np.diff(pitches(x, [n]))).mean() for x in songs for n in range(4)])

    assert leaps(0) < leaps(1)


def test_a_song_may_be_far_longer_than_the_context(engine):
    words = "\n".join(f"{line} {n}" for n in range(10) for line in VERSE.splitlines())
    song = engine.write(parse_lyrics(f"{words}\n{'la ' * 150}"), MelodyOptions(seed=0))
    assert len(song.notes) > 4 * engine.models.songmass.network.sizes.context
    assert broken_rules(song, VocalRange()) == 0


def test_a_known_run_is_never_written(engine, monkeypatch):
    lyrics, options = parse_lyrics(VERSE), MelodyOptions(Style.HYMN, seed=5)
    first = np.array(pitches(engine.write(lyrics, options), range(4)))
    known = RunIndex.of([first + 3])
    assert known.found(first)
    monkeypatch.setattr(engine, "models", replace(engine.models, known_runs=known))
    assert not known.found(np.array(pitches(engine.write(lyrics, options), range(4))))


def test_a_repeated_line_does_not_complete_a_known_run(engine, monkeypatch):
    lyrics = parse_lyrics(f"[Verse 1]\n{VERSE}\n[Verse 2]\n{SECOND_VERSE}")
    options = MelodyOptions(Style.HYMN, seed=5)
    song = engine.write(lyrics, options)
    assert pitches(song, [4]) == pitches(song, [0])
    known = RunIndex.of([np.array(pitches(song, [2, 3, 4])[-16:])])
    assert known.found(np.array(pitches(song, range(8))))
    monkeypatch.setattr(engine, "models", replace(engine.models, known_runs=known))
    assert not known.found(np.array(pitches(engine.write(lyrics, options), range(8))))


def test_a_drone_belongs_to_nobody():
    drone = np.array([60] * 14 + [62, 60, 60])
    assert not RunIndex.of([drone]).found(drone)


def test_what_cannot_be_written_is_said(engine):
    with pytest.raises(SongError, match="Type some lyrics"):
        engine.write(Song())
    with pytest.raises(SongError, match="5/4"):
        engine.write(parse_lyrics(VERSE), MelodyOptions(meter=Meter(5, 4)))
    with pytest.raises(SongError, match="no line 9"):
        engine.write(parse_lyrics(VERSE), lines=[9])
