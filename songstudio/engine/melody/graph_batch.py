"""The CPU's batch. Its steps run as a recorded graph, which is three times as fast as torch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from songstudio.engine.melody.batch import Batch, Shape
from songstudio.engine.melody.decoder_state import PAST_NOTES
from songstudio.engine.melody.step import Step
from songstudio.engine.melody.tables import Tables
from songstudio.model.graph import Graph, graph_path, load_graph
from songstudio.model.layers import Cache, Sizes, Source
from songstudio.model.network import SongMASS


def graph_name(sizes: Sizes) -> str:
    return f"melody-{sizes.width}-{sizes.heads}-{sizes.feed_forward}-{sizes.decoder_layers}"


def step_graph(network: SongMASS) -> Graph:
    return load_graph(graph_path(graph_name(network.sizes)), FlatStep(network))


class _Joined(Cache):
    """Joins new keys and values to the old ones, since a graph changes nothing in place."""

    def __init__(self, keys_values: Sequence[Tensor]) -> None:
        self.keys_values, self.length = list(keys_values), 0

    def extend(self, layer: int, keys_values: Tensor) -> Sequence[Tensor]:
        own = slice(2 * layer, 2 * layer + 2)
        pairs = zip(self.keys_values[own], keys_values.unbind(), strict=True)
        self.keys_values[own] = [torch.cat(pair, 2) for pair in pairs]
        return self.keys_values[own]


class FlatStep(nn.Module):
    """`Step` with only tensors going in and out. Each layer's keys and values come last."""

    def __init__(self, network: SongMASS) -> None:
        super().__init__()
        self.step, self.layers = Step(network), network.sizes.decoder_layers

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        tables = Tables(*inputs[: len(Tables._fields)])
        note, last, *attended = inputs[len(tables) :]
        mask, bias, *past = attended[self.layers :]
        source, cache = Source(attended[: self.layers], mask), _Joined(past)
        return *self.step(tables, note, last, source, bias, cache), *cache.keys_values


class GraphBatch(Batch):
    """Its arrays share their memory with the batch's tensors."""

    def __init__(self, network: SongMASS, shape: Shape, graph: Graph) -> None:
        super().__init__(network, shape)
        self._graph = graph

    def start(self) -> None:
        """Leaves out the room for past notes and for syllables that no line uses."""
        super().start()
        past, syllables = self.host_sizes.max(1)
        self._first = PAST_NOTES - past
        source = np.ascontiguousarray(self.source.numpy()[..., :syllables, :])
        self._attended = (*source, self.source_mask.numpy()[..., :syllables].copy())
        store = self.cache.store.flatten(0, 1).numpy()
        self._keys_values = list(store[..., self._first : PAST_NOTES, :])

    def step(self, note: int) -> None:
        last, stop = self.last.numpy(), PAST_NOTES + (note + 1) * self.shape.candidates
        attended = *self._attended, self.bias.numpy()[..., self._first : stop], *self._keys_values
        last[:], self.logits.numpy()[note], *self._keys_values = self._graph(
            *self.host, np.array([note]), last, *attended
        )
        self.notes.numpy()[note] = last

    def written(self, notes: int) -> Tensor:
        new = np.stack([x[:, :, PAST_NOTES - self._first :] for x in self._keys_values])
        return torch.from_numpy(new).unflatten(0, (-1, 2))
