"""`python -m training aligner`"""

import os
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from songstudio.formats import write_atomically
from songstudio.model.aligner import Aligner
from training.aligner.examples import Example, example_of, sample_window
from training.aligner.loss import nats_a_syllable, pack
from training.data.corpora import Record, of_split
from training.data.parallel import map_songs
from training.data.records import to_song
from training.data.tidy import read_tidy

SHARES = {"wikifonia": 30, "rockband": 50, "hymn": 15, "pop": 9, "standard": 5, "art": 4, "rock": 2}
ROWS, RATE, WEIGHT_DECAY = 24, 8e-3, 0.15


class Batches(Dataset[dict[str, Tensor]]):
    """Each pool gets its share of the windows, and within it longer songs get more."""

    def __init__(self, pools: dict[str, list[Example]], rows: int) -> None:
        self.songs, self.rows = [song for songs in pools.values() for song in songs], rows
        sizes = {name: np.sqrt([len(x.tune) for x in songs]) for name, songs in pools.items()}
        self.ends = np.concatenate([SHARES[n] * x / x.sum() for n, x in sizes.items()]).cumsum()

    def __getitem__(self, step: int) -> dict[str, Tensor]:
        rng = np.random.default_rng(step)
        windows: list[Example] = []
        while len(windows) < self.rows:
            song = self.songs[self.ends.searchsorted(rng.random() * self.ends[-1])]
            windows += [window] if (window := sample_window(song, rng)) else []
        return pack(windows)


def train_aligner(data: Path, out: Path, steps: int, device: torch.device) -> None:
    pools = {name: read_examples(data, name, "train") for name in SHARES}
    aligner = fit(Batches(pools, ROWS), steps, device)
    write_atomically(out, save({name: x.half().cpu() for name, x in aligner.state_dict().items()}))


def read_examples(data: Path, pool: str, split: str) -> list[Example]:
    records = of_split(read_tidy(data, pool), split)
    return [example for example in map_songs(_example, records, pool) if example]


def _example(record: Record) -> Example | None:
    song = to_song(record, record["line_starts"])
    return example_of(song) if any(line.words for line in song.lines) else None


def fit(batches: Batches, steps: int, device: torch.device) -> Aligner:
    torch.manual_seed(0)
    aligner = Aligner().to(device)
    optimizer = torch.optim.AdamW(aligner.parameters(), RATE, weight_decay=WEIGHT_DECAY, fused=True)
    workers = 0 if device.type == "cpu" else min(2, os.cpu_count() or 1)
    loader = DataLoader(batches, None, sampler=range(steps), num_workers=workers)
    for step, batch in enumerate(tqdm(loader, "aligner", steps, unit="step", mininterval=2)):
        optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / 50, 1 - step / steps)
        optimizer.zero_grad()
        nats_a_syllable(aligner, {name: x.to(device) for name, x in batch.items()}).backward()
        torch.nn.utils.clip_grad_norm_(aligner.parameters(), 1.0)
        optimizer.step()
    return aligner.eval()
