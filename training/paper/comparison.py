"""Trains and scores each variant, skipping whatever an earlier run has finished."""

import io
import math
from pathlib import Path

import numpy as np
import torch

from songstudio.formats import write_atomically
from songstudio.model.folder import Model
from songstudio.model.location import BUNDLED
from songstudio.song import SongError
from training.config import Recipe
from training.paper.scores import Bench, Scores
from training.paper.songs import read_songs
from training.paper.tables import tables
from training.paper.variants import FULL, VARIANTS, Subject, Trial
from training.train import read_checkpoint, train

_FULL_SEEDS = 3
_BUDGET = "budget.txt"


def compare(
    recipe: Recipe, data: Path, run: Path, split: str, model: Path, device: torch.device
) -> str:
    """The model folder is scored afresh each time, so its row follows its weights."""
    bench = Bench(read_songs(data, split), read_songs(data, "train"))
    beside = Subject.of_app(Model.load(model, device).network).to(device)
    _hold_to_one_budget(recipe, run)
    models: dict[str, list[Scores]] = {}
    for name, variant in VARIANTS.items():
        for seed in range(recipe.seed, recipe.seed + (_FULL_SEEDS if name == FULL else 1)):
            trial = Trial.of(recipe, variant, seed)
            folder = run / f"{name.lower().replace(' ', '-')}-{seed}"
            path = folder / f"{split}.npz"
            if not path.is_file():
                train(trial, data, folder, device, math.inf)
                subject = trial.network()
                subject.load_state_dict(read_checkpoint(folder)["network"])
                _save(bench.score(subject.to(device)), path)
            with np.load(path) as saved:
                models.setdefault(name, []).append(dict(saved))
    models["Bundled model" if model == BUNDLED else model.name] = [bench.score(beside)]
    blind = {
        "Random notes": [bench.random_notes()],
        "Another song's melody": [bench.another_song()],
    }
    return tables(models, blind, {"A note each, the rest to the last": [bench.a_note_each()]})


def _hold_to_one_budget(recipe: Recipe, run: Path) -> None:
    budget = f"{recipe}\n".encode()
    if (run / _BUDGET).is_file() and (run / _BUDGET).read_bytes() != budget:
        raise SongError(f"{run} was started with another recipe. Give another folder to --run.")
    run.mkdir(parents=True, exist_ok=True)
    write_atomically(run / _BUDGET, budget)


def _save(scores: Scores, path: Path) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **scores)
    write_atomically(path, buffer.getvalue())
