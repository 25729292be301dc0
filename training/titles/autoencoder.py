"""Learns the atlas: a short code for each set of tags, and a reader of genres from codes."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from songstudio.model.titles.atlas import CODE_SCALE, Atlas
from songstudio.model.titles.genres import Genres
from songstudio.model.titles.names import fingerprint
from training.titles.tags import Entry

_CODE_WIDTH, _HIDDEN_WIDTH = 64, 256
_BATCH = 256
_LEADS = (
    1.0,
    0.65,
    0.3,
)  # how far each of the first tags is a main genre; they come strongest first


def learn_atlas(entries: Mapping[str, Entry], genres: Genres, steps: int) -> Atlas:
    of_tag = cache(genres.of_tag)
    count = len(genres.names)
    # Artists with the same tags share a row. The first rows are no tags, then each genre alone.
    rows = {tags: n for n, tags in enumerate([(), *((genre,) for genre in range(count))])}
    artists = {}
    for key, entry in entries.items():
        if tags := tuple(dict.fromkeys(g for tag in entry.tags for g in of_tag(tag))):
            artists[fingerprint(key)] = rows.setdefault(tags, len(rows))
    truth = np.zeros((len(rows), 2, count), np.float16)  # holds, and leads
    for tags, row in rows.items():
        for place, genre in enumerate(tags):
            lead = _LEADS[place] if place < len(_LEADS) else 0.0
            for kind in genres.kinds[genre]:
                truth[row, :, kind] = 1, max(lead, truth[row, 1, kind])
    targets = torch.from_numpy(truth).flatten(1)

    torch.manual_seed(0)
    encoder = nn.Linear(2 * count, _CODE_WIDTH, bias=False)
    hidden, heads = nn.Linear(_CODE_WIDTH, _HIDDEN_WIDTH), nn.Linear(_HIDDEN_WIDTH, 2 * count)
    nn.init.normal_(encoder.weight, std=0.15)
    nn.init.constant_(heads.bias, -5.0)
    weights = [*encoder.parameters(), *hidden.parameters(), *heads.parameters()]
    optimizer = torch.optim.Adam(weights, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.012, steps, cycle_momentum=False)
    for _ in range(steps):
        batch = targets[torch.randint(len(rows), (_BATCH,))].float()
        logits = heads(hidden(encoder(batch).tanh()).relu())
        optimizer.zero_grad()
        (F.binary_cross_entropy_with_logits(logits, batch, reduction="sum") / _BATCH).backward()
        optimizer.step()
        schedule.step()

    with torch.no_grad():
        codes = torch.cat([encoder(part.float()).tanh() for part in targets.split(4096)])
    row_of = np.array(list(artists.values()), np.int32)
    fame = [entry.fame for key, entry in entries.items() if fingerprint(key) in artists]
    weight = np.bincount(row_of, fame, len(rows)).astype(np.float32)
    tables = {
        "artists": np.array(list(artists), np.int64),
        "rows": row_of,
        "codes": (codes * CODE_SCALE).round().to(torch.int8).numpy(),
        "rarity": -np.log((weight @ truth[:, 0] + 1) / (weight.sum() + 2)).astype(np.float32),
    }
    for name, layer in (("hidden", hidden), ("heads", heads)):
        tables[name] = layer.weight.detach().half().numpy()
        tables[f"{name}_bias"] = layer.bias.detach().half().numpy()
    return Atlas(genres.names, tables)
