"""Shares a section's bars out among its lines."""

import math
from collections.abc import Sequence

import numpy as np

from songstudio.engine.plan.cues import BARS, Floats, Stanza
from songstudio.engine.plan.model import PlanModel, draw
from songstudio.engine.weights import WEIGHTS

_NEVER, _SURELY = -1e9, 1e4
_LONGEST_RUN = 32  # lines whose bars are drawn together


def fewest_bars(size: int, bar_s: float) -> int:
    """In which a line can be sung, with a breath after it."""
    return math.ceil((size / WEIGHTS.most_syllables_a_second + WEIGHTS.breath_s) / bar_s - 0.1)


def draw_bars(
    model: PlanModel,
    stanza: Stanza,
    lines: range,
    fewest: Sequence[int],
    rng: np.random.Generator,
    total: int | None = None,
    like: Sequence[int] = (),
    multiple: int = 4,
    least: int = 0,
) -> list[int]:
    """Bars for some lines of a stanza, each with at least its `fewest`.

    They come to `total` if they can, or else best to a `multiple` that is `least` or more. `like`
    holds the bars of the lines of the section that this one repeats.
    """
    paired = len(like) == len(lines) and total in (None, sum(like))
    if paired and all(bars >= need for bars, need in zip(like, fewest, strict=True)):
        return list(like)
    logits = model.logits("bars", stanza.every_bars_cues()[lines.start : lines.stop])
    odds = logits / WEIGHTS.bars_temperature
    odds -= np.logaddexp.reduce(odds, axis=-1, keepdims=True)
    # A line too long for any of BARS takes the longest, and whole groups of four bars more.
    extra = [4 * math.ceil(max(0, need - BARS[-1]) / 4) for need in fewest]
    hurried = np.array(BARS) + np.array(extra)[:, None] < np.array(fewest)[:, None]
    odds = np.where(hurried[:, None, None], _NEVER, odds)
    filled = np.array([stanza.natural_bars(stanza.sizes[i]) for i in lines])
    empty = np.maximum(np.array(BARS) - filled[:, None] - WEIGHTS.most_idle_bars, 0)
    lacking = np.clip(filled[:, None] + WEIGHTS.breath_bars - np.array(BARS), 0, 1)
    odds -= (WEIGHTS.empty_bar_cost * empty + WEIGHTS.crowded_bar_cost * lacking)[:, None, None]
    odds[:, :, 1::2] -= WEIGHTS.odd_start_cost * (np.array(BARS) > 1)
    odds[:, :, 0::2] -= WEIGHTS.odd_start_cost / 2 * (np.array(BARS) == 3)
    if len(lines) > _LONGEST_RUN:
        total, like, least = None, (), 0
    drawn: list[int] = []
    for first in range(0, len(lines), _LONGEST_RUN):
        run = odds[first : first + _LONGEST_RUN]
        totals = np.arange(len(run) * BARS[-1] + 1) + sum(extra)
        fit = _NEVER / 2 * (totals % 2) - WEIGHTS.uneven_section_cost * (totals % multiple > 0)
        fit -= WEIGHTS.short_section_cost * (totals < least)
        drawn += _draw_run(run, np.where(totals == total, _SURELY, fit), like, rng)
    return [bars + more for bars, more in zip(drawn, extra, strict=True)]


def _draw_run(
    odds: Floats, fit: Floats, like: Sequence[int], rng: np.random.Generator
) -> list[int]:
    """Forward filtering and backward sampling.

    `odds` is [line, last choice, bars % 4, choice], and `fit` rates each total.
    """
    before = np.arange(len(fit))
    shared = np.isin(before % sum(like), np.cumsum([0, *like])) if like else np.zeros(len(before))
    reached = np.full((1 + len(BARS), len(before)), _NEVER)  # [last choice, bars so far]
    reached[0, 0] = 0
    moves = []
    for line_odds in odds:
        moves.append(reached[..., None] + line_odds[:, before % 4])
        best = moves[-1].max(0)
        summed = best + np.log(np.exp(moves[-1] - best).sum(0))
        reached = np.full_like(reached, _NEVER)
        for choice, bars in enumerate(BARS):
            reached[1 + choice, bars:] = summed[:-bars, choice]
        reached += WEIGHTS.same_bars_reward * shared

    last, bars_so_far = divmod(draw((reached + fit).ravel(), rng), len(before))
    drawn = []
    for move in reversed(moves):
        drawn.append(BARS[last - 1])
        bars_so_far -= drawn[-1]
        last = draw(move[:, bars_so_far, last - 1], rng)
    return drawn[::-1]
