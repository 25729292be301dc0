"""`python -m training.words.line_training LINES OUT`: trains the line model.

LINES is what `training.words.tables` wrote. Training runs on a GPU if there is one.
"""

import argparse
import math
import time
from collections.abc import Mapping
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from songstudio.engine.words import line_network as ln
from training.precision import pick_precision

_LENGTH = 80  # tokens in a window
_DECAY = 0.2
_ASIDE, _VERSE = 0.2, 14.0  # how often rap and poems are read beside songs, and model-written verse
_RHYMES = (0, 0, 0, 1, 1, 1, 2, 3, 4, 6, 6)  # how many possible last words a line is given
_THEME_WORDS = 3
_CHECKS = 12


class Windows:
    """One split. Each array has an entry for each token, about the line and song that it is in."""

    def __init__(self, arrays: Mapping[str, np.ndarray], split: str, device: str) -> None:
        def table(name: str) -> Tensor:
            return torch.from_numpy(arrays[name]).to(device)

        self.tokens, self.left, self.last, self.diction, self.song = table(split).long()
        self.keywords = table(f"{split}_keywords").long()  # [song, draw]
        self.rhymes = table("rhymes").long()  # [word, draw], or -1
        self.vectors = table("vectors")
        aside = (self.diction == ln.Diction.RAP) | (self.diction == ln.Diction.POEM)
        # Verse is read from the top of a stanza, as it is when a song is written.
        verse, tops = self.diction == ln.Diction.VERSE, self.tokens == ln.STANZA_END
        shares = torch.where(verse, _VERSE * tops / tops[verse].float().mean(), 1)
        self._shares = torch.where(aside, _ASIDE, shares)[: -_LENGTH - 1].double().cumsum(0)

    def starts(self, shares: Tensor) -> Tensor:
        """Where the windows start that lie so far, from 0 to 1, through what is read."""
        return torch.searchsorted(self._shares, shares.to(self._shares) * self._shares[-1])

    def loss(self, network: ln.LineNetwork, starts: Tensor) -> Tensor:
        places = starts[:, None] + torch.arange(1, _LENGTH + 1, device=starts.device)
        read, target, last = self.tokens[places - 1], self.tokens[places], self.last[places]

        def draw(high: int, *more: int) -> Tensor:
            return torch.randint(high, (*places.shape, *more), device=places.device)

        most = max(_RHYMES)
        endings = self.rhymes[last[..., None], draw(self.rhymes.shape[1], most)]
        endings[..., 0] = last
        count = torch.tensor(_RHYMES, device=places.device)[draw(len(_RHYMES))]
        opening = (read == ln.LINE_END) | (read == ln.STANZA_END)
        asking = opening & (target != ln.STANZA_END) & (draw(3) == 0)
        count = count * ~asking * (last < ln.WORDS)
        endings.masked_fill_(torch.arange(most, device=places.device) >= count[..., None], -1)
        left = torch.where((count == 0) & (draw(2) == 0), ln.LEFT_UNKNOWN, self.left[places])
        left, target = torch.where(asking, ln.ASK_ENDING, left), torch.where(asking, last, target)

        shape, device = (_THEME_WORDS, len(places), 1), places.device
        choices = torch.randint(self.keywords.shape[1], shape, device=device)
        given = torch.rand(*shape, 1, device=device) < 0.6
        keywords = self.vectors[self.keywords[self.song[places], choices]]
        theme = F.normalize((keywords * given).sum(0), dim=-1)

        dropout = network.lstm.dropout
        if network.training:
            read = read.masked_fill((draw(1000) < 1000 * dropout / 5) & (read < ln.WORDS), ln.RARE)
        inputs = F.dropout(network.embedded(read), dropout / 2, network.training)
        with torch.autocast("cuda", enabled=False):  # in float16, small gradients would vanish
            state, _ = network.lstm(inputs)
        state = F.dropout(state, dropout, network.training)
        towards = network.towards(endings)
        logits = network.logits(state, left, towards, theme, self.diction[places])
        return F.cross_entropy(logits.flatten(0, 1), target.flatten())


def train(
    lines: Path,
    out: Path,
    seconds: float,
    batch: int,
    dropout: float,
    rate: float,
    start: Path | None,
) -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    with np.load(lines) as arrays:
        training, valid = (Windows(arrays, split, device) for split in ("train", "valid"))
    network = ln.LineNetwork(dropout).to(device)
    with torch.no_grad():
        for table in (network.words, network.left, network.diction):
            table.weight.normal_(0, 0.05)
        network.words.weight[: ln.WORDS, : ln.THEME_SIZE] = training.vectors[: ln.WORDS]
        network.bias[:] = (training.tokens.bincount(minlength=ln.WORDS + 3) + 1).log()
    if start:
        with np.load(start) as arrays:
            network.load_state_dict(ln.LineNetwork.unpacked(dict(arrays)).state_dict())
    groups = [
        {"params": [p for p in network.parameters() if (p.ndim > 1) == big], "weight_decay": decay}
        for big, decay in ((True, _DECAY), (False, 0.0))
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.98)).eval()
    averaged = cast(ln.LineNetwork, average.module)
    held_out = valid.starts(torch.linspace(0, 1, 2 * batch))
    precision = pick_precision("auto", torch.device(device))
    half = torch.autocast(device, torch.bfloat16, enabled=precision is torch.bfloat16)
    clock = time.monotonic if device == "cuda" else time.process_time
    started, step, checks, best = clock(), 0, 0, math.inf
    while checks < _CHECKS:
        step, done = step + 1, (clock() - started) / seconds
        for group in optimizer.param_groups:
            group["lr"] = rate * min(step / 60, 1, max(0.02, 1.6 * (1 - done)))
        starts = training.starts(torch.rand(batch, device=device))
        with half:
            loss = training.loss(network, starts)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 0.5)
        optimizer.step()
        if step % 4 == 1:
            average.update_parameters(network)
        if done * _CHECKS >= checks + 1:
            checks = int(done * _CHECKS)
            with torch.no_grad(), half, torch.random.fork_rng():
                torch.manual_seed(0)  # so that each check asks the same questions
                nats = valid.loss(averaged, held_out).item()
            print(f"Step {step}: {loss.item():.3f} nats in training, {nats:.3f} held out")
            if nats < best:
                best = nats
                np.savez_compressed(out, allow_pickle=False, **averaged.packed())


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training.words.line_training", description=__doc__)
    parser.add_argument("lines", type=Path)
    parser.add_argument("out", type=Path, help="such as resources/words/line-model.npz")
    parser.add_argument("--seconds", type=float, default=75)
    parser.add_argument("--batch", type=int, default=256)
    parser.add_argument("--dropout", type=float, default=0.25)
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    train(**vars(parser.parse_args()))
