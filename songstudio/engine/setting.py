"""Settles key, meter, tempo and style, from the writer's options, the song and its words."""

import statistics
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from songstudio.engine.habits import HABITS
from songstudio.engine.mood import mood
from songstudio.engine.options import Keep, MelodyOptions
from songstudio.model.codec import Voice
from songstudio.model.melody import Genre
from songstudio.song import Harmony, Key, Song, Tempo, meter_at, parse_chord
from songstudio.song.key_finding import find_key

# Semitones from the tonic up to a tune's median pitch, by mode, each as often as it is listed.
_CENTRE_DEGREES = {False: (0, 0, 2, 2, 4, 4, 4, 5, 7, 7, 9), True: (0, 0, 3, 3, 5, 7, 7)}
_MOST_ACCIDENTALS = 4


def settle(
    song: Song, options: MelodyOptions, targets: Collection[int], rng: np.random.Generator
) -> tuple[Song, Voice]:
    style = options.style or song.style
    habits, feeling = HABITS[style], mood(song.lines)
    replaced = targets if options.keep is Keep.NOTHING else ()
    kept = [note for i, line in enumerate(song.lines) if i not in replaced for note in line.notes]

    lowest, highest = options.vocal_range.lowest, options.vocal_range.highest
    centre = (lowest + highest) // 2
    if kept:
        centre = min(max(statistics.median_low(n.pitch for n in kept), lowest + 2), highest - 2)

    key = options.key or song.key or (find_key(kept) if kept else _key_of_chords(song, options))
    if key is None:
        minor = feeling < habits.minor_below if options.minor is None else options.minor
        key = _key_around(centre, minor, rng)
    elif not options.key and options.minor not in (None, key.minor):
        key = Key(key.sharps, True) if options.minor else Key(key.sharps)
    centre = min(
        (p for p in range(centre - 1, centre + 2) if p % 12 in key.scale),
        key=lambda p: abs(p - centre),
    )

    meters, tempos = song.meters, song.tempos
    if song.notes and not kept:  # changes of meter and tempo belonged to the old tune
        middle_tick = song.notes[len(song.notes) // 2].start_tick
        meters, tempos = (replace(meter_at(meters, middle_tick), start_tick=0),), tempos[:1]
    if options.meter and (not kept or options.meter != meters[0]):
        meters = (options.meter,)
    if options.tempo_bpm and (not kept or options.tempo_bpm != tempos[0].bpm):
        tempos = (Tempo(options.tempo_bpm),)
    elif not (song.notes or song.key or tempos != Song().tempos):
        brightness = np.clip(0.4 + 0.6 * feeling + rng.normal(0, 0.15), 0, 1)
        tempos = (Tempo(2.0 * round(np.interp(brightness, (0, 1), habits.tempos_bpm) / 2)),)

    song = replace(song, style=style, key=key, meters=meters, tempos=tempos)
    return song, Voice(Genre[style.name], key, centre, tempos[0].bpm)


def _key_around(centre: int, minor: bool, rng: np.random.Generator) -> Key:
    """An easy key in which a tune of a usual shape lies around this pitch."""
    keys = [
        Key.on((pitch - degree) % 12, minor)
        for degree in _CENTRE_DEGREES[minor]
        for pitch in (centre - 1, centre, centre + 1)
    ]
    easy = [key for key in keys if abs(key.sharps) <= _MOST_ACCIDENTALS]
    return easy[rng.integers(len(easy))]


def _key_of_chords(song: Song, options: MelodyOptions) -> Key | None:
    symbols = options.chords or [
        *(syllable.chord for line in song.lines for syllable in line.syllables if syllable.chord),
        *(chord.symbol for chord in song.chords if chord.locked),
    ]
    chords = [harmony for harmony in map(parse_chord, symbols) if harmony]
    if not chords:
        return None

    def fit(key: Key) -> float:
        def home(chord: Harmony) -> bool:
            return chord.root == key.tonic and (3 in chord.intervals) == key.minor

        scale = key.scale | ({(key.tonic - 1) % 12} if key.minor else set())
        inside = statistics.mean(chord.pitch_classes <= scale for chord in chords)
        visits = statistics.mean(map(home, chords))
        return 5 * inside + visits + (visits > 0) + 0.6 * home(chords[0]) + 0.3 * home(chords[-1])

    return max((Key.on(tonic, minor) for minor in (False, True) for tonic in range(12)), key=fit)
