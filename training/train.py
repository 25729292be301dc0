"""The training loop. A step depends only on the seed and its number, so resuming is exact."""

import io
import time
from collections import defaultdict
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from songstudio.formats import write_atomically
from songstudio.model.network import SongMASS
from songstudio.song import SongError
from training.batches import Batch, sample_rows
from training.config import Phase, Recipe
from training.curves import write_curves
from training.data.pool import Pool
from training.losses import terms

CHECKPOINT = "checkpoint.pt"
_VALID_ROWS = 64


class Trainer:
    def __init__(self, recipe: Recipe, data: Path, device: torch.device) -> None:
        self.recipe, self.device = recipe, device
        self._pool = cache(lambda split, name: Pool.load(data / split / f"{name}.npz"))
        torch.manual_seed(recipe.seed)
        self.network = SongMASS(recipe.sizes).to(device)
        self.optimizers = _optimizers(self.network, recipe.weight_decay)
        self.step = 0
        self.seconds = 0.0
        self.history: list[dict[str, float]] = []

    def state(self) -> dict[str, Any]:
        return {
            "sizes": asdict(self.recipe.sizes),
            "network": self.network.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self.optimizers],
            "step": self.step,
            "seconds": self.seconds,
            "history": self.history,
        }

    def restore(self, state: dict[str, Any]) -> None:
        if state["sizes"] != asdict(self.recipe.sizes):
            raise SongError("This run was started with other sizes. Give another folder to --run.")
        self.network.load_state_dict(state["network"])
        for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        self.step, self.seconds, self.history = state["step"], state["seconds"], state["history"]

    def advance(self) -> dict[str, float]:
        """Take one step on the sum of the phase's tasks, and return each term of the loss."""
        started = time.monotonic()
        phase, rate = self.recipe.at(self.step)
        rng = np.random.default_rng([self.recipe.seed, self.step])
        torch.manual_seed(int(rng.integers(2**62)))
        self.network.train().zero_grad()
        logged: dict[str, float] = {}
        for task, settings in phase.tasks.items():
            found = self._terms(phase, task, "train", settings.rows, rng)
            loss = sum(v * (self.recipe.alpha if k == "attention" else 1) for k, v in found.items())
            # Weighted by size, a position counts alike in every task that shares its weights.
            share = settings.rows / sum(other.rows for other in phase.tasks.values())
            torch.autograd.backward(torch.as_tensor(loss) * share)
            logged |= {f"{task}/{name}": value.item() for name, value in found.items()}
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate
            optimizer.step()
        self.step += 1
        self.seconds += time.monotonic() - started
        return logged

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        phase, _ = self.recipe.at(self.step - 1)
        self.network.eval()
        logged: dict[str, float] = {}
        for task in phase.tasks:
            found = self._terms(phase, task, "valid", _VALID_ROWS, np.random.default_rng(0))
            logged |= {f"{task}/{name}/valid": value.item() for name, value in found.items()}
        return logged

    def _terms(
        self, phase: Phase, task: str, split: str, count: int, rng: np.random.Generator
    ) -> dict[str, Tensor]:
        pools = [
            (self._pool(split, name), share) for name, share in phase.tasks[task].pools.items()
        ]
        rows = sample_rows(task, pools, count, self.recipe.sizes.context, rng)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=_has_bfloat16(self.device)):
            return terms(self.network, Batch.of(rows, self.device))


def train(recipe: Recipe, data: Path, run: Path, device: torch.device, minutes: float) -> bool:
    """Train, or carry on from the run's checkpoint. False if the time ran out first."""
    torch.set_flush_denormal(True)  # far-off attention weights are tiny, and slow to multiply
    deadline = time.monotonic() + 60 * minutes
    trainer = Trainer(recipe, data, device)
    run.mkdir(parents=True, exist_ok=True)
    if (run / CHECKPOINT).exists():
        trainer.restore(read_checkpoint(run))
    recent: dict[str, list[float]] = defaultdict(list)
    with tqdm(total=recipe.steps, initial=trainer.step, unit="step", mininterval=2) as progress:
        while trainer.step < recipe.steps:
            progress.set_description(recipe.at(trainer.step)[0].name, refresh=False)
            for name, value in trainer.advance().items():
                recent[name].append(value)
            progress.update()
            late = time.monotonic() > deadline
            if late or trainer.step % recipe.checkpoint_steps == 0 or trainer.step == recipe.steps:
                means = {name: float(np.mean(values)) for name, values in recent.items()}
                trainer.history.append({"step": trainer.step} | means | trainer.validate())
                recent.clear()
                _save(trainer, run)
            if late:
                break
    return trainer.step >= recipe.steps


def read_checkpoint(run: Path) -> dict[str, Any]:
    if not (run / CHECKPOINT).is_file():
        raise SongError(f"{run} has no checkpoint. Run `python -m training train` first.")
    return torch.load(run / CHECKPOINT, map_location="cpu", weights_only=True)


def _save(trainer: Trainer, run: Path) -> None:
    buffer = io.BytesIO()
    torch.save(trainer.state(), buffer)
    write_atomically(run / CHECKPOINT, buffer.getvalue())
    write_curves(trainer.history, run)


def _optimizers(network: SongMASS, weight_decay: float) -> list[torch.optim.Optimizer]:
    """Muon for the Transformers' matrices, which learns more from each step; AdamW for the rest."""
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for name, parameter in network.named_parameters():
        hidden = parameter.ndim == 2 and any(part in name for part in ("coder.", "_feed."))
        (matrices if hidden else others).append(parameter)
    groups = [
        {"params": [p for p in others if p.ndim == 2], "weight_decay": weight_decay},
        {"params": [p for p in others if p.ndim < 2], "weight_decay": 0.0},
    ]
    return [
        torch.optim.Muon(matrices, weight_decay=weight_decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True),
    ]


def _has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is far slower than float32."""
    if device.type == "cpu":
        return bool(torch.cpu._is_avx512_bf16_supported())
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
