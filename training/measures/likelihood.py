"""How well the network predicts held-out notes and words."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from songstudio.model.lyric import word_steps
from songstudio.model.melody import TARGETS
from songstudio.model.network import SongMASS
from training.batches import Batch
from training.data.pool import Pool, Window
from training.losses import decode, encode
from training.measures.references import PAIRED_POOLS
from training.measures.trigram import Trigram
from training.tasks import TASKS

_ROWS = 32


def likelihood_rows(network: SongMASS, data: Path, split: str) -> list[dict[str, str]]:
    """Nats a note. The network is given the words, meter and style, and nothing of the plan."""

    def windows(part: str, pools: Sequence[str]) -> list[Window]:
        loaded = [Pool.load(data / part / f"{name}.npz") for name in pools]
        return [window for pool in loaded for window in pool.windows(network.sizes.context)]

    rows = []
    for style, pools in PAIRED_POOLS.items():
        held_out = windows(split, pools)
        notes = sum(len(window["targets"]) for window in held_out)
        trigram = Trigram(windows("train", pools))
        counted = np.sum([trigram.nats(window) for window in held_out], axis=0)
        ours = _nats(network, "lyric_to_melody", held_out)
        for name, nats in (("trigram", counted), ("ours", ours)):
            parts = {
                part.capitalize(): f"{x / notes:.2f}" for part, x in zip(TARGETS, nats, strict=True)
            }
            rows.append(
                {"": f"{style}, {name}", "Whole note": f"{nats.sum() / notes:.2f}", **parts}
            )
        held_out = windows(split, pools[:1])  # the second pop corpus has broken spelling
        words = sum((word_steps(window["syllables"])[1] >= 0).sum() for window in held_out)
        nats = _nats(network, "melody_to_lyric", held_out).sum()
        rows[-1]["Word perplexity"] = f"{math.exp(nats / words):.0f}"
    return rows


@torch.inference_mode()
def _nats(network: SongMASS, task: str, windows: Sequence[Window]) -> np.ndarray:
    totals = []
    for start in range(0, len(windows), _ROWS):
        rows = [[TASKS[task](window, None)] for window in windows[start : start + _ROWS]]
        batch = Batch.of(rows, network.device)
        totals.append(decode(network, batch, encode(network, batch))[0].cpu().numpy())
    return np.sum(totals, axis=0)
