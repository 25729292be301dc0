"""A whole run: steps, checkpoints and curves, in one process or under torchrun."""

import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from training.checkpoint import (
    CHECKPOINT,
    checkpoint_bytes,
    damaged_checkpoint,
    parse_checkpoint,
    read_checkpoint,
    write_checkpoint,
)
from training.config import Recipe
from training.curves import write_curves
from training.distributed import from_leader, rank, summed
from training.folders import make_folder
from training.trainer import Trainer

__all__ = ["CHECKPOINT", "Trainer", "read_checkpoint", "train"]


def train(
    recipe: Recipe,
    data: Path,
    run: Path,
    device: torch.device,
    minutes: float,
    precision: str = "auto",
) -> bool:
    """Train, or carry on from the run's checkpoint. False if the time ran out first."""
    torch.set_flush_denormal(True)  # far-off attention weights are tiny, and slow to multiply
    deadline = time.monotonic() + 60 * minutes
    leads = rank() == 0
    trainer = Trainer(recipe, data, device, precision)
    _resume(trainer, run)
    recent: dict[str, list[float]] = defaultdict(list)
    with tqdm(
        total=recipe.steps, initial=trainer.step, unit="step", mininterval=2, disable=not leads
    ) as progress:
        while trainer.step < recipe.steps:
            progress.set_description(recipe.at(trainer.step)[0].name, refresh=False)
            for name, value in trainer.advance().items():
                recent[name].append(value)
            progress.update()
            # Clocks differ, and all processes must stop on the same step.
            late = summed([time.monotonic() > deadline], device)[0] > 0
            if late or trainer.step % recipe.checkpoint_steps == 0 or trainer.step == recipe.steps:
                if leads:
                    means = {name: float(np.mean(values)) for name, values in recent.items()}
                    trainer.history.append({"step": trainer.step} | means | trainer.validate())
                    write_checkpoint(trainer.state(), run)
                    write_curves(trainer.history, run)
                recent.clear()
            if late:
                break
    return trainer.step >= recipe.steps


def _resume(trainer: Trainer, run: Path) -> None:
    saved = b""
    if rank() == 0:
        make_folder(run)
        saved = checkpoint_bytes(run)
    if saved := from_leader(saved, trainer.device):
        state = parse_checkpoint(saved, run)
        try:
            trainer.restore(state)
        except (AttributeError, KeyError, RuntimeError, TypeError, ValueError) as error:
            raise damaged_checkpoint(run, "it does not fit this network") from error
