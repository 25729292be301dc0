"""Chord shapes that a hand can hold on a guitar in standard tuning."""

from functools import lru_cache
from itertools import product

from songstudio.audio.band.voicing import TELLING
from songstudio.song import Harmony, parse_chord

STRINGS = (40, 45, 50, 55, 59, 64)
_REACH = 4  # frets
_HIGHEST_POSITION = 9
_FINGERS = 4
# The shapes that every chord book gives. Those of E and A can be barred at any fret.
_BOOK = {
    "E": "022100", "Em": "022000", "E7": "020100", "Em7": "020000", "Esus4": "022200",
    "E7sus4": "020200", "A": "x02220", "Am": "x02210", "A7": "x02020", "Am7": "x02010",
    "Amaj7": "x02120", "Asus2": "x02200", "Asus4": "x02230", "A7sus4": "x02030", "A6": "x02222",
    "Adim": "x0121x", "Am7b5": "x0101x", "C": "x32010", "C7": "x32310", "Cmaj7": "x32000",
    "C6": "x32210", "Cadd9": "x32030", "Csus2": "x30013", "Csus4": "x33011", "D": "xx0232",
    "Dm": "xx0231", "D7": "xx0212", "Dm7": "xx0211", "Dmaj7": "xx0222", "D6": "xx0202",
    "Dsus2": "xx0230", "Dsus4": "xx0233", "D7sus4": "xx0213", "Ddim": "xx0131", "Emaj7": "021100",
    "E6": "022120", "Fmaj7": "xx3210", "Fsus2": "xx3011", "Fadd9": "xx3213", "F6": "xx3231",
    "G": "320003", "G7": "320001", "Gmaj7": "320002", "G6": "320000", "Gsus2": "300033",
    "Gsus4": "330013", "Gadd9": "320203", "B7": "x21202",
}  # fmt: skip
_BARRED = [name for name in _BOOK if name[0] in "EA" and name not in ("Emaj7", "E6")]


def shape(harmony: Harmony, capo: int = 0) -> tuple[int, ...]:
    """The pitches of `guitar_frets`, rising."""
    held = zip(STRINGS, guitar_frets(harmony, capo), strict=True)
    pitches = {string + capo + fret for string, fret in held if fret is not None}
    return tuple(sorted(pitches)) or power_chord(harmony)


@lru_cache(maxsize=1024)
def guitar_frets(harmony: Harmony, capo: int = 0) -> tuple[int | None, ...]:
    """Each string's fret above the capo, low E first, or None if it is muted."""
    return _from_the_book(harmony, capo) or _easiest(harmony, capo)


def _from_the_book(harmony: Harmony, capo: int) -> tuple[int | None, ...]:
    """The open shape, or else the lowest barred one. A slash chord has neither."""
    found = []
    for name, frets in _BOOK.items() if harmony.bass == harmony.root else ():
        known = parse_chord(name)
        if known and set(known.intervals) == set(harmony.intervals):
            bar = (harmony.root - capo - known.root) % 12
            if not bar or (name in _BARRED and bar <= _HIGHEST_POSITION):
                found.append((bar, frets))
    bar, frets = min(found, default=(0, ""))
    return tuple(None if fret == "x" else int(fret) + bar for fret in frets)


def _easiest(harmony: Harmony, capo: int) -> tuple[int | None, ...]:
    intervals = sorted(harmony.intervals or (0,), key=TELLING.index)
    worth = {(harmony.root + i) % 12: 3 if i == 7 else 20 - 2 * n for n, i in enumerate(intervals)}
    best: tuple[float, tuple[int, ...]] = (float("inf"), ())
    for position, lowest in product(range(1, _HIGHEST_POSITION + 1), range(4)):
        strings = [string + capo for string in STRINGS[lowest:]]
        reach = [0] * (position <= 2) + list(range(position, position + _REACH))
        choices = [[fret for fret in reach if (string + fret) % 12 in worth] for string in strings]
        choices[0] += [fret for fret in reach if (strings[0] + fret) % 12 == harmony.bass]
        for frets in product(*choices):
            if (fingers := _fingers(frets)) <= _FINGERS:
                pitches = tuple(string + fret for string, fret in zip(strings, frets, strict=True))
                missing = sum(worth[pc] for pc in worth.keys() - {pitch % 12 for pitch in pitches})
                stretch = max(frets) - min(filter(None, frets), default=0)
                effort = max(frets) + fingers / 2 + 4 * (stretch == _REACH - 1) + 1.5 * lowest
                wrong_bass = 12 * (pitches[0] % 12 != harmony.bass)
                best = min(best, (missing + effort + wrong_bass, frets))
    return (None,) * (len(STRINGS) - len(best[1])) + best[1]


def power_chord(harmony: Harmony) -> tuple[int, ...]:
    """Root, fifth and octave on the low strings. Without a perfect fifth it is only the octave."""
    root = STRINGS[0] + (harmony.root - STRINGS[0]) % 12
    return (root, root + 7, root + 12) if 7 in harmony.intervals else (root, root + 12)


def _fingers(frets: tuple[int, ...]) -> int:
    """One finger bars the lowest fret, if no open string lies above where the bar begins."""
    pressed = [fret for fret in frets if fret]
    if not pressed or 0 in frets[frets.index(min(pressed)) :]:
        return len(pressed)
    return 1 + sum(fret > min(pressed) for fret in pressed)
