"""The song document and the musical terms that it is made of."""

from songstudio.song.chords import NO_CHORD, Chord, Harmony, parse_chord
from songstudio.song.document import Line, Link, Note, Section, Song, Stress, Style, Syllable, Word
from songstudio.song.errors import SongError
from songstudio.song.parts import DRUM_CHANNEL, Part, PartNote
from songstudio.song.pitch import Key, VocalRange, parse_pitch, pitch_class, pitch_name
from songstudio.song.timing import MAX_TICK, TICKS_PER_QUARTER, Clock, Meter, Tempo, bars, meter_at

__all__ = [
    "DRUM_CHANNEL",
    "MAX_TICK",
    "NO_CHORD",
    "TICKS_PER_QUARTER",
    "Chord",
    "Clock",
    "Harmony",
    "Key",
    "Line",
    "Link",
    "Meter",
    "Note",
    "Part",
    "PartNote",
    "Section",
    "Song",
    "SongError",
    "Stress",
    "Style",
    "Syllable",
    "Tempo",
    "VocalRange",
    "Word",
    "bars",
    "meter_at",
    "parse_chord",
    "parse_pitch",
    "pitch_class",
    "pitch_name",
]
