"""Fits a small network for each decision of the plan, and makes the tables of real songs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from songstudio.engine.melody import scansion
from songstudio.engine.plan import characters
from songstudio.engine.plan.cues import BARS, ECHOES, HEIGHTS, REACH, STARTS, Floats
from training.plan.examples import conditions_of, count_syllables, examples, song_row
from training.plan.songs import RealSong

_CHOICES = {
    "bars": len(BARS),
    "echo": len(ECHOES),
    "start": len(STARTS),
    "rise": len(HEIGHTS),
    "level": len(HEIGHTS),
    "ending": 12,
}
_HIDDEN, _BATCH, _MOST_STEPS, _CHECK_STEPS = 48, 256, 2000, 25


@dataclass
class Lessons:
    """For each decision its cues, choices and weights; a row for each song; and their syllables."""

    decisions: dict[str, tuple[Tensor, Tensor, Tensor]]
    songs: np.ndarray
    syllables: np.ndarray

    @classmethod
    def of(cls, songs: Iterable[RealSong]) -> "Lessons":
        found, rows, syllables = defaultdict(list), [], np.zeros(scansion.SHAPE)
        for real in songs:
            count_syllables(real, syllables)
            if conditions := conditions_of(real):
                rows.append(song_row(real, conditions))
                for decision, cues, choice in examples(real, conditions):
                    found[decision].append((_padded(cues), choice, real.weight))
        return cls(
            {
                decision: tuple(torch.from_numpy(np.array(x)) for x in zip(*each, strict=True))  # type: ignore[misc]
                for decision, each in found.items()
            },
            np.array(rows),
            syllables,
        )


def fit(train: Lessons, valid: Lessons) -> tuple[dict[str, np.ndarray], list[dict[str, str]]]:
    """The plan model's tables, and each decision's loss on the valid songs."""
    torch.manual_seed(0)
    tables = {characters.TABLE: _with_tempos(train.songs), scansion.TABLE: train.syllables}
    rows = []
    for decision, choices in _CHOICES.items():
        seen, unseen = train.decisions[decision], valid.decisions[decision]
        network, nats = _network(seen, unseen, choices)
        for name, layer in (("hidden", network[0]), ("out", network[2])):
            tables[f"{decision}.{name}"] = layer.get_parameter("weight").detach().T.numpy()
            tables[f"{decision}.{name}_bias"] = layer.get_parameter("bias").detach().numpy()
        rows.append(
            {
                "Decision": decision,
                "Examples": f"{len(seen[1]):,}",
                "Nats, by counting": f"{_counted_nats(seen[1:], unseen[1:]):.2f}",
                "Nats, by the model": f"{nats:.2f}",
            }
        )
    return {name: np.ascontiguousarray(x, np.float16) for name, x in tables.items()}, rows


def _padded(cues: Floats) -> Floats:
    """Cues for each earlier line are padded with rows of zeros."""
    padding = ((0, REACH - len(cues)), (0, 0)) if cues.ndim == 2 else 0
    return np.pad(cues.astype(np.float32), padding)


def _network(
    seen: Sequence[Tensor], unseen: Sequence[Tensor], choices: int
) -> tuple[nn.Sequential, float]:
    """Stopped where it does best on the unseen examples."""
    layers = nn.Linear(seen[0].shape[-1], _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, choices)
    network = nn.Sequential(*layers)
    optimizer = torch.optim.AdamW(network.parameters(), 5e-3, weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.05, _MOST_STEPS)
    best, best_nats = network.state_dict(), np.inf
    for step in range(1, _MOST_STEPS + 1):
        picked = torch.randint(len(seen[1]), (_BATCH,))
        optimizer.zero_grad()
        _nats(network, *(each[picked] for each in seen)).backward()
        optimizer.step()
        schedule.step()
        if step % _CHECK_STEPS == 0 and (nats := _nats(network, *unseen).item()) < best_nats:
            best, best_nats = {k: v.clone() for k, v in network.state_dict().items()}, nats
    network.load_state_dict(best)
    return network, best_nats


def _nats(network: nn.Module, cues: Tensor, choice: Tensor, weight: Tensor) -> Tensor:
    logits = network(cues)
    if cues.ndim == 3:  # one softmax over every earlier line's echoes, and 0 for a new line
        logits = F.pad(logits.masked_fill(~cues.any(-1, keepdim=True), -1e4).flatten(1), (0, 1))
    losses = F.cross_entropy(logits, choice % logits.shape[1], reduction="none")
    return (losses * weight).sum() / weight.sum()


def _counted_nats(seen: Sequence[Tensor], unseen: Sequence[Tensor]) -> float:
    counts = 0.5 + np.bincount(seen[0] + 1, seen[1], minlength=1 + REACH * len(ECHOES))
    return float(np.average(-np.log(counts / counts.sum())[unseen[0] + 1], weights=unseen[1]))


def _with_tempos(songs: np.ndarray) -> np.ndarray:
    """A song whose tempo is unknown takes that of the one most like it in style, meter and pace."""
    style, meter, pace, bpm = (
        songs[:, characters.COLUMNS.index(x)] for x in ("style", "meter", "pace", "bpm")
    )
    timed = np.flatnonzero(bpm > 0)
    for i in np.flatnonzero(bpm < 0):
        unlike = 0.1 * (style[timed] != style[i]) + (meter[timed] != meter[i])
        bpm[i] = bpm[timed[(unlike + np.abs(np.log(pace[timed] / pace[i]))).argmin()]]
    return songs
