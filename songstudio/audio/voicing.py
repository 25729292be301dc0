"""Which notes the backing plays for a chord."""

from functools import lru_cache
from itertools import combinations, pairwise

from songstudio.song import Harmony

Voicing = tuple[int, ...]  # pitches, rising

_CHORD_RANGE = range(45, 70)
_CLEAR_FROM = 50  # close chords get muddy below D3
_LOWEST_CEILING = 57
_HIGHEST_HOME = 62
_RESTING_TUNE = 64
_SECONDS = {1: 30, 2: 3}  # the cost of two voices a semitone or a tone apart
_BASS_RANGE = range(31, 46)
_BASS_HOME = 38
# What tells most about a chord, first: its third, its seventh, its colours. The bass has the root.
_TELLING = (4, 3, 10, 11, 5, 6, 8, 1, 2, 9, 7, 0)


@lru_cache(maxsize=4096)
def voice(harmony: Harmony, before: Voicing, tune: frozenset[int]) -> Voicing:
    """The voicing that moves least from `before` and never rises above the `tune`.

    Where the tune is too low to get under, it stays clear and avoids rubbing against it.
    """
    lowest = min(tune, default=_RESTING_TUNE)
    ceiling = max(lowest, _LOWEST_CEILING)
    home = min(lowest - 6, _HIGHEST_HOME)  # so the chords rise when the tune does
    choices = _voicings(harmony)

    def cost(voicing: Voicing) -> float:
        motion = sum(abs(a - b) for a, b in zip(voicing, before, strict=False))
        drift = abs(sum(voicing) / len(voicing) - home)
        over = sum(pitch > ceiling for pitch in voicing)
        rubs = sum(pitch + 1 in tune or pitch - 1 in tune for pitch in voicing)
        mud = max(0, _CLEAR_FROM - voicing[0])
        return choices[voicing] + motion + 2 * drift + 60 * over + 6 * rubs + 5 * mud

    return min(choices, key=cost)


@lru_cache(maxsize=1024)
def _voicings(harmony: Harmony) -> dict[Voicing, int]:
    """Each way to play the chord within an octave, and what it costs in itself.

    The two most telling notes are always played. The third voice may take a plainer one.
    """
    intervals = sorted(harmony.intervals or (0,), key=_TELLING.index)
    classes = [(harmony.root + interval) % 12 for interval in intervals]
    costs = {}
    for plainness, third in enumerate(classes[2:] or classes[:1]):
        wanted = {*classes[:2], third}
        pitches = [pitch for pitch in _CHORD_RANGE if pitch % 12 in wanted]
        for voicing in combinations(pitches, min(3, len(wanted) + 1)):
            if {pitch % 12 for pitch in voicing} == wanted and voicing[-1] - voicing[0] <= 12:
                seconds = sum(_SECONDS.get(high - low, 0) for low, high in pairwise(voicing))
                costs[voicing] = 10 * plainness + seconds
    return costs


def bass_root(harmony: Harmony, before: int | None) -> int:
    """The chord's bass note, in the octave nearest to the one before."""
    near = _BASS_HOME if before is None else (2 * before + _BASS_HOME) / 3
    return min((p for p in _BASS_RANGE if p % 12 == harmony.bass), key=lambda p: abs(p - near))


def bass_fifth(harmony: Harmony, root: int) -> int:
    """The note that alternates with `root`. A slash chord keeps the bass that it names."""
    fifth = next((interval for interval in (7, 6, 8) if interval in harmony.intervals), None)
    if fifth is None or harmony.bass != harmony.root:
        return root
    return root + fifth if root + fifth in _BASS_RANGE else root + fifth - 12
