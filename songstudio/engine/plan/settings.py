"""Settles key, meter, tempo, range and character, from the options, the song and its words."""

import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from songstudio.analysis.mood import mood
from songstudio.analysis.played_chords import played_chords, played_notes
from songstudio.engine.options import Keep, MelodyOptions
from songstudio.engine.plan import chord_sheet
from songstudio.engine.plan.characters import Examples
from songstudio.engine.plan.model import PlanModel
from songstudio.engine.weights import WEIGHTS
from songstudio.model.character import Character
from songstudio.model.codec import Conditions
from songstudio.model.grid import STEPS_PER_QUARTER, Grid
from songstudio.model.melody import Genre
from songstudio.song import (
    TICKS_PER_QUARTER,
    Feel,
    Harmony,
    Key,
    Note,
    Song,
    SongError,
    Tempo,
    VocalRange,
    meter_at,
    parse_chord,
)
from songstudio.song.key_finding import find_key
from songstudio.song.swing import with_feel

_MOST_ACCIDENTALS = 4
_LEEWAY = 2  # semitones between a new song's centre and the middle of its range
_WIDEST = 1.2  # a character's range, against the singer's: a wider one would sit at its ends
_SHOWS_CHARACTER = 48  # kept notes
_MEASURED_LINES = 64


@dataclass(frozen=True)
class Settings:
    """`song` has its key, meter, tempo and style. `line_size` suits a tune without words."""

    song: Song
    conditions: Conditions
    vocal_range: VocalRange
    line_size: float
    told: Character  # what the network is told of the character


def settle(
    song: Song,
    options: MelodyOptions,
    targets: Collection[int],
    model: PlanModel,
    rng: np.random.Generator,
) -> Settings:
    song = replace(song, style=options.style or song.style)
    if options.feel:
        song = with_feel(song, options.feel)
    replaced = targets if options.keep is Keep.NOTHING else ()
    kept = [note for i, line in enumerate(song.lines) if i not in replaced for note in line.notes]
    arranged = any(part.notes and not part.sung for part in song.parts)
    if kept or arranged:
        _require_unchanged(song, options)
    tempo_is_free = not (song.notes or song.key or song.tempos[-1].chosen or options.tempo_bpm)
    song = _timed(song, options, bool(kept) or arranged)
    if options.chords:  # they replace the song's own
        song = chord_sheet.unmarked(song if kept else replace(song, chords=()), targets)

    song, key = _keyed(song, options, kept)
    examples, feeling = Examples(model, song.style), mood(song.lines)
    minor = (
        key.minor if key else examples.is_dark(feeling) if options.minor is None else options.minor
    )
    grid = Grid.around(song.meters, 0)
    scale = TICKS_PER_QUARTER / (grid.step_ticks * STEPS_PER_QUARTER)  # 2/2 is counted in halves
    bpm = None if tempo_is_free and not arranged else song.tempos[0].bpm * scale
    chosen = bpm is None
    if chosen and song.feel is Feel.BALLAD:
        bpm = WEIGHTS.ballad_bpm
    sizes = [len(line.syllables) for line in song.lines if line.words]
    size = statistics.median(sizes) if sizes else None
    example = examples.draw(grid.meter_kind, minor, feeling, size, bpm, rng)
    if chosen:
        tempo = (bpm or example.bpm) / scale
        song = replace(song, tempos=(Tempo(2.0 * round(tempo / 2)),))

    vocal_range = options.vocal_range or song.desk.vocal_range or _range_of(kept)
    lowest, highest = vocal_range.lowest, vocal_range.highest
    centre = statistics.median_low(n.pitch for n in kept) if kept else (lowest + highest) // 2
    centre = min(max(centre, lowest + 2), highest - 2)
    key = key or _key_around(centre - example.degree, minor, rng)
    if not kept:  # near the middle, on the example's degree if that is close
        leeway = min(_LEEWAY, (highest - lowest) // 8)
        centre += min(max((key.tonic + example.degree - centre + 6) % 12 - 6, -leeway), leeway)
    centre = next(p for p in (centre, centre + 1, centre - 1) if p % 12 in key.scale)
    song = replace(song, key=key)

    character, told = example.character, example.overstated
    if len(kept) >= _SHOWS_CHARACTER:
        character = told = _measured(song, targets)
    widest = _WIDEST * (highest - lowest)
    character, told = (replace(x, range=min(x.range or 12, widest)) for x in (character, told))
    conditions = Conditions(Genre[song.style.name], key, centre, song.tempos[0].bpm, character)
    return Settings(song, conditions, vocal_range, example.syllables, told)


def _require_unchanged(song: Song, options: MelodyOptions) -> None:
    for asked, current in ((options.meter, song.meters[0]), (options.key, song.key)):
        if asked and current and asked != current:
            raise SongError(
                f"Notes that stay are in {current}, so the rest cannot be in {asked}. "
                "Unlock every line and write the whole song."
            )


def _timed(song: Song, options: MelodyOptions, keeps_notes: bool) -> Song:
    meters, tempos = song.meters, song.tempos
    if song.notes and not keeps_notes:
        usual = replace(meter_at(meters, song.notes[len(song.notes) // 2].start_tick), start_tick=0)
        meters, tempos = (usual,), tempos[:1]  # their changes belonged to the old tune
    if options.meter and not keeps_notes:
        meters = (options.meter,)
    if meters != song.meters and (
        song.notes or song.sections
    ):  # the old bars are gone, so chords go by the words
        song = chord_sheet.lifted(song)
    if options.tempo_bpm and options.tempo_bpm != tempos[0].bpm:
        tempos = (Tempo(options.tempo_bpm),)
    return replace(song, meters=meters, tempos=tempos)


def _keyed(song: Song, options: MelodyOptions, kept: Sequence[Note]) -> tuple[Song, Key | None]:
    """Any key that is settled, and the song with its chords in that key."""
    played = [Note(*note[:3]) for note in played_notes(song)]
    if kept or played:
        key = options.key or song.key or find_key(kept or played)
        return replace(song, chords=song.chords or played_chords(song, key)), key
    if own := (None if options.chords else song.key) or _key_of_chords(song, options):
        key = options.key or Key(own.sharps, own.minor if options.minor is None else options.minor)
        return chord_sheet.in_key(song, own, key), key
    return song, options.key


def _measured(song: Song, targets: Collection[int]) -> Character:
    """Of the lines around the first one to be written."""
    first = max(0, min(targets, default=0) - _MEASURED_LINES // 2)
    near = [line for line in song.lines[first:] if line.notes][:_MEASURED_LINES]
    sections = (replace(song.sections[0], lines=tuple(near), repeats=None),)
    return Character.of(replace(song, sections=sections))


def _range_of(notes: Sequence[Note]) -> VocalRange:
    """The usual range if the notes lie inside it, or else one as wide around them."""
    usual, pitches = VocalRange(), [note.pitch for note in notes]
    if all(usual.lowest <= pitch <= usual.highest for pitch in pitches):
        return usual
    margin = max(0, usual.highest - usual.lowest - max(pitches) + min(pitches)) // 2
    return VocalRange(max(min(pitches) - margin, 0), min(max(pitches) + margin, 127))


def _key_around(tonic: int, minor: bool, rng: np.random.Generator) -> Key:
    """A key near this pitch that is easy to read and play."""
    keys = [Key.on((tonic + step) % 12, minor) for step in range(1 - _LEEWAY, 1 + _LEEWAY)]
    easy = [key for key in keys if abs(key.sharps) <= _MOST_ACCIDENTALS]
    return easy[rng.integers(len(easy))]


def _key_of_chords(song: Song, options: MelodyOptions) -> Key | None:
    symbols = " ".join(options.chords).split() or [
        *(chord.symbol for chord in song.chords if chord.locked or not song.notes),
        *(symbol for section in song.sections for bar in section.progression for symbol in bar),
        *(syllable.chord for line in song.lines for syllable in line.syllables if syllable.chord),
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
