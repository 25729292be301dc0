"""Guessing the key of a tune, or of chords, where none is stated."""

from collections import Counter
from collections.abc import Iterable, Sequence

from songstudio.song.chords import Harmony, parse_chord
from songstudio.song.line import Note
from songstudio.song.pitch import Key
from songstudio.song.timing import TICKS_PER_QUARTER

# How much a tune dwells on each semitone above its tonic, in major and in minor.
_DWELL = {
    False: (6, -4, 3, -2, 5, 2, -3, 5, -3, 3, -1, 1),
    True: (6, -4, 2, 5, -3, 3, -2, 5, 0, -2, 2, -1),
}
_FINAL_TONIC_BONUS = 0.3
_KEYS = [Key.on(tonic, minor) for minor in (False, True) for tonic in range(12)]


def find_key(notes: Sequence[Note]) -> Key:
    if not notes:
        return Key()
    ticks = [0] * 12
    for note in notes:
        ticks[note.pitch % 12] += min(note.length_ticks, 2 * TICKS_PER_QUARTER)

    def fit(key: Key) -> float:
        tonic = key.tonic
        dwell = sum(ticks[(tonic + i) % 12] * weight for i, weight in enumerate(_DWELL[key.minor]))
        return dwell / sum(ticks) + _FINAL_TONIC_BONUS * (notes[-1].pitch % 12 == tonic)

    return max(_KEYS, key=fit)


def likely_key(notes: Sequence[Note], symbols: Iterable[str]) -> Key | None:
    """The key of a tune or, until there is one, of its chords."""
    if notes:
        return find_key(notes)
    chords = [harmony for harmony in map(parse_chord, symbols) if harmony]
    counts = Counter(chords)

    def fit(key: Key) -> float:
        scale = key.scale | ({(key.tonic - 1) % 12} if key.minor else set())

        def home(chord: Harmony) -> bool:
            return chord.root == key.tonic and (3 in chord.intervals) == key.minor

        def worth(chord: Harmony) -> int:
            dominant = chord.root == (key.tonic + 7) % 12 and 3 not in chord.intervals
            return 5 * (chord.pitch_classes <= scale) + 3 * home(chord) + 2 * dominant

        usual = sum(worth(chord) * count for chord, count in counts.items()) / len(chords)
        ends = 0.6 * home(chords[0]) + 0.3 * home(chords[-1])
        return usual + ends + any(map(home, counts)) - 0.3 * key.minor

    return max(_KEYS, key=fit) if chords else None
