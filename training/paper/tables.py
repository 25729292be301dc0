"""Tables 1 and 3 as Markdown, with the published figures beside ours."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from training.measures.report import markdown_table
from training.paper.alignment import PUBLISHED, UNSHARED
from training.paper.noise import seed_spread, value, within_noise
from training.paper.scores import Scores
from training.paper.variants import FULL

Systems = Mapping[str, Sequence[Scores]]  # by name, with a run for each seed
TABLE_1 = ("PD", "DD", "MD", "Melody PPL", "Lyric PPL")
TABLE_3 = ("L2M, all", "L2M, melismas", "M2L, all", "M2L, melismas")
_GREEDY = "No dynamic programming"

# Sheng and others, AAAI 2021: the columns of its Table 1 in our order, and L2M / M2L.
_PUBLISHED_1 = {
    FULL: "57.0 / 65.9 / 2.28 / 2.41 / 14.66",
    "Plain baseline": "38.2 / 52.0 / 2.92 / 3.27 / 37.50",
    "No pre-training": "43.5 / 57.0 / 2.79 / 3.72 / 45.10",
    "No separate encoders and decoders": "55.0 / 64.8 / 2.32 / 2.53 / 15.57",
    "No supervised loss": "47.2 / 53.6 / 3.29 / 2.92 / 27.50",
    "Neither constraint": "56.1 / 65.2 / 2.36 / 2.07 / 8.54",
}
_PUBLISHED_3 = {
    FULL: "62.6 / 45.4",
    "Plain baseline": "48.3 / 37.1",
    "No sentence constraint": "56.2 / 44.0",
    "No token constraint": "62.1 / 44.8",
    "Neither constraint": "55.3 / 43.8",
    _GREEDY: "15.7 / 11.3",
}


def tables(models: Systems, melody_baselines: Systems, alignment_baselines: Systems) -> str:
    """`models` includes the full system, which every other row is compared with."""

    def aligned(best: str, greedy: str) -> Systems:
        found = {name: _by_method(runs, best) for name, runs in models.items()}
        return {**found, _GREEDY: _by_method(models[FULL], greedy), **alignment_baselines}

    titled = {
        "Table 1": _table({**models, **melody_baselines}, TABLE_1, _PUBLISHED_1),
        "Table 3": _table(aligned(*PUBLISHED), TABLE_3, _PUBLISHED_3),
        "Table 3, where syllables may not share a note": _table(aligned(*UNSHARED), TABLE_3, {}),
    }
    key = (
        f"± is the standard deviation over {len(models[FULL])} seeds. "
        "≈ marks a figure within noise of the full system's."
    )
    return "\n\n".join([*(f"## {title}\n\n{table}" for title, table in titled.items()), key])


def _by_method(runs: Sequence[Scores], method: str) -> list[Scores]:
    prefix = f"{method}/"
    return [{k.removeprefix(prefix): v for k, v in run.items() if prefix in k} for run in runs]


def _table(systems: Systems, measures: Sequence[str], published: dict[str, str]) -> str:
    rows = []
    for name, runs in systems.items():
        row = {"": name}
        for measure in (measure for measure in measures if measure in runs[0]):
            ours, full = ([run[measure] for run in each] for each in (runs, systems[FULL]))
            row[measure] = _cell(measure, ours, None if name == FULL else full)
        rows.append(row | ({"Published": published[name]} if name in published else {}))
    return markdown_table(rows)


def _cell(measure: str, runs: list[np.ndarray], full: list[np.ndarray] | None) -> str:
    mean = value(runs)
    if measure.endswith("PPL"):  # kept in nats
        shown, slope, digits = math.exp(mean), math.exp(mean), 1
    else:
        slope, digits = (1, 2) if measure == "MD" else (100, 1)
        shown = slope * mean
    if full is None:
        return f"{shown:.{digits}f} ± {slope * seed_spread(runs):.{digits}f}"
    return f"{shown:.{digits}f}{' ≈' * within_noise(runs, full)}"
