"""Which notes the backing plays for a chord."""

from functools import lru_cache
from itertools import combinations, pairwise

from songstudio.song import Harmony

Voicing = tuple[int, ...]  # pitches, rising

_VOICES = 3
_CHORD_RANGE = range(45, 70)
_CLEAR_FROM = 50  # close chords get muddy below D3
_HOME = 57
_BASS_RANGE = range(31, 46)
_BASS_HOME = 38
# What tells most about a chord, first: its third, its seventh, its colours. The bass has the root.
_TELLING = (4, 3, 10, 11, 5, 6, 8, 1, 2, 9, 7, 0)


@lru_cache(maxsize=4096)
def voice(harmony: Harmony, before: Voicing, tune: frozenset[int]) -> Voicing:
    """The voicing that moves least from `before` and keeps under the pitches of the `tune`.

    Where the tune is too low to get under, it stays clear and avoids rubbing against it.
    """
    ceiling = max(min(tune, default=128) - 1, _HOME - 1)

    def cost(voicing: Voicing) -> float:
        motion = sum(abs(a - b) for a, b in zip(voicing, before, strict=False))
        drift = abs(sum(voicing) / len(voicing) - _HOME)
        over = sum(pitch > ceiling for pitch in voicing)
        rubs = sum(pitch + 1 in tune or pitch - 1 in tune for pitch in voicing)
        clusters = sum(max(0, 3 - (high - low)) ** 2 for low, high in pairwise(voicing))
        mud = max(0, _CLEAR_FROM - voicing[0])
        return motion + 0.7 * drift + 30 * over + 4 * rubs + 2 * clusters + 3 * mud

    return min(_voicings(harmony), key=cost)


@lru_cache(maxsize=1024)
def _voicings(harmony: Harmony) -> tuple[Voicing, ...]:
    intervals = sorted(harmony.intervals or (0,), key=_TELLING.index)[:_VOICES]
    classes = {(harmony.root + interval) % 12 for interval in intervals}
    pitches = [pitch for pitch in _CHORD_RANGE if pitch % 12 in classes]
    return tuple(
        voicing
        for voicing in combinations(pitches, min(_VOICES, len(classes) + 1))
        if {pitch % 12 for pitch in voicing} == classes and voicing[-1] - voicing[0] <= 12
    )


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
