import pytest

from songstudio.song import (
    Chord,
    Clock,
    Key,
    Line,
    Link,
    Meter,
    Note,
    Section,
    Song,
    SongError,
    Tempo,
    VocalRange,
    bars,
    parse_chord,
    pitch_name,
)
from songstudio.song.chords import parse_progression
from songstudio.song.key_finding import find_key
from songstudio.text import parse_line

NOTES = (Note(0, 480, 60), Note(480, 480, 62))


@pytest.mark.parametrize(
    ("symbol", "root", "intervals", "bass"),
    [
        ("C", 0, (0, 4, 7), 0),
        ("F#m7/A", 6, (0, 3, 7, 10), 9),
        ("Bbmaj7", 10, (0, 4, 7, 11), 10),
        ("Bm7b5", 11, (0, 3, 6, 10), 11),
        ("Cdim7", 0, (0, 3, 6, 9), 0),
        ("G9", 7, (0, 2, 4, 7, 10), 7),
        ("C(9)", 0, (0, 2, 4, 7), 0),
        ("C6/9", 0, (0, 2, 4, 7, 9), 0),
        ("Dsus4", 2, (0, 5, 7), 2),
        ("E5", 4, (0, 7), 4),
    ],
)
def test_chord_symbols(symbol, root, intervals, bass):
    harmony = parse_chord(symbol)
    assert (harmony.root, harmony.intervals, harmony.bass) == (root, intervals, bass)


@pytest.mark.parametrize(
    "text", ["C G Am F", "| C | G | Am | F |", "C, G, Am, F", "C-G-Am-F", "C - G - Am - F"]
)
def test_a_progression_is_read_however_it_is_set_apart(text):
    assert parse_progression(text) == ("C", "G", "Am", "F")


@pytest.mark.parametrize(
    ("text", "name", "sharps"),
    [
        ("G major", "G major", 1),
        ("f# minor", "F# minor", 3),
        ("Bbm", "Bb minor", -5),
        ("D#", "Eb major", -3),
    ],
)
def test_keys(text, name, sharps):
    assert (str(Key.parse(text)), Key.parse(text).sharps) == (name, sharps)


def test_pitches_are_spelled_for_their_key():
    assert pitch_name(70, Key.parse("F")) == "Bb4"
    assert pitch_name(68, Key.parse("Am")) == "G#4"
    assert pitch_name(59, Key.parse("Gb")) == "Cb4"
    assert VocalRange.parse("A3-E5") == VocalRange(57, 76)


def test_the_key_of_a_tune_is_found():
    def tune(*pitches):
        return [Note(480 * i, 480, pitch) for i, pitch in enumerate(pitches)]

    assert find_key(tune(62, 64, 66, 67, 69, 66, 64, 61, 62)) == Key.parse("D major")
    assert find_key(tune(64, 66, 67, 71, 69, 67, 66, 64)) == Key.parse("E minor")


def test_time_follows_changes_of_tempo_and_meter():
    clock = Clock((Tempo(120), Tempo(60, 960)))
    assert clock.seconds(1440) == pytest.approx(2)
    assert clock.tick(2) == pytest.approx(1440)
    assert [tick for tick, _ in bars((Meter(), Meter(3, 4, 1920)), 4000)] == [0, 1920, 3360]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Note(0, 0, 60),
        lambda: Note(0, 1, 128),
        lambda: Tempo(float("nan")),
        lambda: Chord(0, "H7"),
        lambda: Key.parse("G lydian"),
        lambda: Meter.parse("4/5"),
        lambda: VocalRange.parse("E5-A3"),
        lambda: Line(notes=(Note(0, 481, 60), NOTES[1])),
        lambda: Line(parse_line("a b")).with_notes(NOTES, [Link(1), Link(0)]),
        lambda: Line(parse_line("a")).with_notes(NOTES, [Link(1, 2)]),
        lambda: Song((Section("", (Line(notes=NOTES), Line(notes=NOTES))),)),
        lambda: Song(meters=(Meter(3, 4, 480),)),
    ],
)
def test_nothing_invalid_can_be_made(make):
    with pytest.raises(SongError):
        make()
