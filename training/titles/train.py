"""Training as in the paper: Adam with cosine annealing, and validation after each epoch."""

import math
import tomllib
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from songstudio.formats import write_atomically
from songstudio.model.titles.folder import Member, TitleModel, stacked
from songstudio.model.titles.network import NO_ID, Sizes, TitleNetwork
from songstudio.model.titles.words import PAD
from songstudio.song import SongError
from training.titles.examples import OURS, Example, encoder_input, id_table, targets
from training.titles.prepare import Prepared

RECIPES = Path(__file__).parent / "recipes"
Row = tuple[list[Member], list[list[int]]]  # a playlist, and its titles


@dataclass(frozen=True)
class Recipe:
    sizes: Sizes
    epochs: int
    rate: float
    lowest_rate: float = 1e-6
    weight_decay: float = 1e-4
    warmup_steps: int = 0
    batch: int = 64
    titles_each: int = 1  # in a step; they share one pass of the encoder
    most_ids: int | None = None
    id_dropout: float = 0.0  # ours only: teaches it to do without IDs
    seed: int = 0

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        try:
            table = tomllib.loads(path.read_text(encoding="utf-8"))
            return cls(Sizes(**table.pop("sizes", {})), **table)
        except (OSError, TypeError, ValueError) as error:
            raise SongError(f"{path} is not a usable recipe: {error}.") from error


def encoded(system: str, model: TitleModel, examples: Sequence[Example]) -> list[Row]:
    sizes = model.network.sizes
    return [
        (
            encoder_input(system, example, model.ids, sizes.members),
            [
                model.vocabulary.encode(*t)[: sizes.title_tokens + 2]
                for t in targets(system, example)
            ],
        )
        for example in examples
    ]


def token_losses(model: TitleModel, rows: Sequence[Row], id_dropout: float = 0.0) -> Tensor:
    """(playlists, titles, tokens), and 0 where there is no token."""
    members = stacked([members for members, _ in rows])
    if id_dropout:
        members[..., 0][torch.rand(members.shape[:2]) < id_dropout] = NO_ID
    each = max(len(titles) for _, titles in rows)
    titles = [t for _, titles in rows for t in [*titles, *[[PAD]] * (each - len(titles))]]
    tokens = pad_sequence([torch.tensor(title) for title in titles], batch_first=True)
    tokens = tokens.to(model.network.head.weight.device)
    states, _ = model.network.decode(tokens[:, :-1], model.encode(members))
    real = tokens[:, 1:] != PAD
    logits = model.network.head(states[real]).float()
    losses = F.cross_entropy(logits, tokens[:, 1:][real], reduction="none")
    return losses.new_zeros(real.shape).masked_scatter(real, losses).view(len(rows), each, -1)


@torch.no_grad()
def _mean_loss(model: TitleModel, rows: Sequence[Row]) -> float:
    model.network.eval()
    total = sum(float(token_losses(model, rows[n : n + 64]).sum()) for n in range(0, len(rows), 64))
    return total / sum(len(title) - 1 for _, titles in rows for title in titles)


def _batches(rows: list[Row], recipe: Recipe, random: Random) -> list[list[Row]]:
    """Playlists of like size go together, so that little is padding."""
    order = sorted(rows, key=lambda row: len(row[0]) + random.uniform(0, 8))
    order = [(m, random.sample(ts, min(len(ts), recipe.titles_each))) for m, ts in order]
    batches = [order[n : n + recipe.batch] for n in range(0, len(order), recipe.batch)]
    return random.sample(batches, len(batches))


def train(system: str, recipe: Recipe, data: Prepared, device: torch.device) -> TitleModel:
    """The model of the epoch with the lowest validation loss."""
    torch.manual_seed(recipe.seed)
    random = Random(recipe.seed)
    atlas = data.atlas if system == OURS else None
    ids = id_table(system, data.train, recipe.most_ids)
    width = atlas.vectors.shape[1] if atlas else 0
    network = TitleNetwork(recipe.sizes, len(ids) + 1, len(data.vocabulary.words), width).to(device)
    model = TitleModel(network, data.vocabulary, ids, atlas, data.trigrams)
    rows, valid = encoded(system, model, data.train), encoded(system, model, data.valid)

    optimizer = torch.optim.AdamW(
        network.parameters(), recipe.rate, (0.9, 0.98), weight_decay=recipe.weight_decay, fused=True
    )
    steps, step = recipe.epochs * math.ceil(len(rows) / recipe.batch), 0
    best, best_weights = math.inf, network.state_dict()
    for epoch in range(1, recipe.epochs + 1):
        network.train()
        for batch in _batches(rows, recipe, random):
            optimizer.param_groups[0]["lr"] = rate_at(recipe, step, steps)
            with torch.autocast(device.type, torch.bfloat16):
                losses = token_losses(model, batch, recipe.id_dropout if atlas else 0.0)
            optimizer.zero_grad()
            (losses.sum() / sum(len(t) - 1 for _, titles in batch for t in titles)).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            step += 1
        loss = _mean_loss(model, valid)
        print(f"{system}: epoch {epoch}, step {step}, validation loss {loss:.3f}", flush=True)
        if loss < best:
            best, best_weights = loss, deepcopy(network.state_dict())
    network.load_state_dict(best_weights)
    network.requires_grad_(False).eval().cpu()
    return model


def rate_at(recipe: Recipe, step: int, steps: int) -> float:
    cosine = (1 + math.cos(math.pi * step / steps)) / 2
    warmth = min(1.0, (step + 1) / (recipe.warmup_steps + 1))
    return warmth * (recipe.lowest_rate + (recipe.rate - recipe.lowest_rate) * cosine)


def save(model: TitleModel, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in model.files().items():
        write_atomically(folder / name, content)
