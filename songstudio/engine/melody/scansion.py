"""Where singers put stressed and weak syllables in the bar, as counted in real songs.

A syllable's kind is its stress, the next one's, and what joins the two. Its `fit` is how much more
often, in nats, that kind is sung from this sixteenth and for this long than others are. So a
stress that anticipates a beat fits well, and a "the" on the downbeat does not.
"""

from functools import cache

import numpy as np

from songstudio.engine.plan.cues import Floats
from songstudio.engine.plan.model import bundled_plan_model
from songstudio.engine.prosody import SIXTEENTH, strengths
from songstudio.model.fields import UNKNOWN, Ints
from songstudio.model.grid import BAR_STEPS, FIRST_POSITION, POSITIONS, MeterKind
from songstudio.model.lyric import Lyric

TABLE = "scansion"
_LAST = 28  # the first of the three kinds that end a line. Kind 0 is for a note without words.
_LONGEST = 16  # sixteenths
SHAPE = (_LAST + 3, len(POSITIONS) // SIXTEENTH, _LONGEST + 1)  # kind, sixteenth, length
_DOUBT = 200  # syllables, spread over the kinds, that are added to each rhythm's counts


def kinds(lyric: Lyric) -> Ints:
    strength = strengths(lyric) + 1
    join = np.where(lyric.inside_word[1:], 0, 1 + (lyric.pause[:-1] > 0))
    inner = 1 + 9 * join + 3 * strength[:-1] + strength[1:]
    return np.append(inner, _LAST + strength[-1]) * (lyric.accent != UNKNOWN)


def rhythms(meter_kind: MeterKind, onset: Ints, following: Ints) -> tuple[Ints, Ints]:
    """The sixteenth and the length of syllables that last from `onset` to `following`."""
    start, stop = (onset + 1) // SIXTEENTH, (following + 1) // SIXTEENTH
    in_bar = start % (BAR_STEPS[meter_kind] // SIXTEENTH)
    return FIRST_POSITION[meter_kind] // SIXTEENTH + in_bar, (stop - start).clip(1, _LONGEST)


def cells(meter_kind: MeterKind, line_kinds: Ints, onsets: Ints) -> tuple[Ints, Ints, Ints]:
    """Each syllable's place in a table of SHAPE, given `onsets` as [..., syllable]."""
    sixteenth, length = rhythms(meter_kind, onsets, np.roll(onsets, -1, -1))
    return line_kinds, sixteenth, length * (line_kinds < _LAST)


@cache
def fit() -> Floats:
    """A table of SHAPE. A line's last syllable has length 0, and is judged by its start alone."""
    counts = _counts()
    rivals = counts.sum(0)
    rivals[:, 0] = rivals.sum(1)
    shares = (counts.sum((1, 2)) + 1)[:, None, None] / counts.sum()
    shares[:_LAST] /= shares[:_LAST].sum()
    table = np.log((counts / shares + _DOUBT) / (rivals + _DOUBT))
    table[0] = 0
    return table


def prospects(meter_kind: MeterKind, line_kinds: Ints, sharpness: float) -> Floats:
    """[syllable, step in the bar]: how well it and the rest of its line may fit, from there.

    That is the log of the mean of exp(`sharpness` * fit), over the ways that singers go on.
    """
    onward, last = _transitions(meter_kind, sharpness)
    ahead = [last[line_kinds[-1]]]
    for kind in line_kinds[-2::-1].tolist():
        chances = onward[kind] @ ahead[-1]
        ahead.append(chances / chances.max())
    steps = np.arange(BAR_STEPS[meter_kind])
    return np.log(ahead[::-1])[:, (steps + 1) // SIXTEENTH % last.shape[1]]


@cache
def _transitions(meter_kind: MeterKind, sharpness: float) -> tuple[Floats, Floats]:
    """Weighted chances: [kind, sixteenth, the next syllable's], and [kind, sixteenth] to end."""
    first, size = FIRST_POSITION[meter_kind] // SIXTEENTH, BAR_STEPS[meter_kind] // SIXTEENTH
    counts, weights = (x[:, first : first + size] for x in (_counts(), np.exp(sharpness * fit())))
    usual = counts[..., 1:].sum(0) + 1
    chances = counts[..., 1:] + usual / usual.sum(-1, keepdims=True)
    chances *= weights[..., 1:] / chances.sum(-1, keepdims=True)
    landing = (np.arange(size)[:, None] + np.arange(1, _LONGEST + 1)) % size
    return np.einsum("ksl,slt->kst", chances, np.eye(size)[landing]), weights[..., 0]


def _counts() -> Floats:
    return bundled_plan_model().tables[TABLE].astype(float)
