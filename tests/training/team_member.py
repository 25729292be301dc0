"""One process of a team. It saves the gradients of each phase's first step, then trains a run."""

import sys
from pathlib import Path

import torch

from tests.training.recipes import tiny_recipe
from training.distributed import joined, rank
from training.train import train
from training.trainer import Trainer

CPU = torch.device("cpu")


def gradients(data):
    trainer = Trainer(tiny_recipe(data, dropout=0.0), data, CPU, "float32")
    found = []
    for step in (0, trainer.recipe.phases[0].steps):
        trainer.step = step
        losses = trainer.find_gradients()
        found.append((losses, {name: x.grad for name, x in trainer.network.named_parameters()}))
    return found


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    with joined(CPU):
        found = {"gradients": gradients(data), "dropout seed": torch.initial_seed()}
        torch.save(found, out / f"{rank()}.pt")
        train(tiny_recipe(data), data, out / f"run{rank()}", CPU, float("inf"))
