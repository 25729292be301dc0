"""Draws candidates for several lines at once. The lines may be of different takes or songs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from threading import Lock

import numpy as np
import torch
from torch import Tensor

from songstudio.engine.melody.batch import Batch, Shape
from songstudio.engine.melody.decoder_state import PAST_NOTES
from songstudio.engine.melody.graph_batch import GraphBatch, step_graph
from songstudio.engine.melody.places import Places
from songstudio.engine.melody.tables import Tables, tables_of
from songstudio.engine.melody.task import Candidates, LineTask
from songstudio.model.folder import Model
from songstudio.model.graph import Graph
from songstudio.model.melody import GAPS
from songstudio.song.collecting import collection_paused

_BATCHES_KEPT = 8


@dataclass(frozen=True)
class Request:
    task: LineTask
    past: Tensor  # the decoder's keys and values of the song so far, [L, 2, H, note, d]
    source: Tensor  # those of the line's words, [L, 2, H, syllable, d]
    temperature: float
    rng: np.random.Generator


@dataclass(frozen=True)
class Drawn:
    candidates: Candidates
    keys_values: Tensor  # [L, 2, H, note, candidate, d]


class Sampler:
    """A request draws on its own random numbers alone, so it does not matter what it is beside."""

    def __init__(self, model: Model, candidates: int) -> None:
        self.model, self.candidates = model, candidates
        self.on_cpu = model.network.device.type == "cpu"
        self._batches = lru_cache(_BATCHES_KEPT)(lambda shape: _Replayer(self._batch(shape)))
        self._lock = Lock()

    def draw(self, requests: Sequence[Request]) -> list[Drawn]:
        places = [Places.of(request.task) for request in requests]
        tables = [
            tables_of(request.task, its_places, request.temperature, self.candidates, request.rng)
            for request, its_places in zip(requests, places, strict=True)
        ]
        with self._lock:
            replayer = self._batches(self._shape(tables))
            batch = replayer.batch
            self._fill(batch, requests, tables)
            notes = self._decode(replayer, places)
            result = batch.result[:, :notes].cpu().numpy().transpose(2, 0, 3, 1)
            keys_values = batch.written(notes).unflatten(-2, (notes, self.candidates))
            return [
                Drawn(_candidates(request.task, places[i], result[i]), keys_values[:, :, i])
                for i, request in enumerate(requests)
            ]

    @cached_property
    def _graph(self) -> Graph:
        return step_graph(self.model.network)

    def _batch(self, shape: Shape) -> Batch:
        network = self.model.network
        return GraphBatch(network, shape, self._graph) if self.on_cpu else Batch(network, shape)

    def _shape(self, tables: Sequence[Tables[np.ndarray]]) -> Shape:
        """Sizes are rounded up, so that a few batches, and their graphs, serve every line."""
        return Shape(
            len(tables) if self.on_cpu else _power_of_two(len(tables), 1),
            self.candidates,
            _power_of_two(max(len(table.noise) for table in tables), 32),
            _power_of_two(max(len(table.following) for table in tables), 64),
            _power_of_two(max(len(table.step_by_onset) for table in tables), 256) + len(GAPS),
        )

    def _fill(
        self, batch: Batch, requests: Sequence[Request], tables: Sequence[Tables[np.ndarray]]
    ) -> None:
        for i, (request, line_tables) in enumerate(zip(requests, tables, strict=True)):
            for whole, table in zip(batch.host, line_tables, strict=True):
                whole[i][tuple(map(slice, table.shape))] = table
            past, syllables = batch.host_sizes[:, i] = (
                request.past.shape[3],
                request.source.shape[3],
            )
            batch.cache.store[:, :, i, :, PAST_NOTES - past : PAST_NOTES] = request.past
            batch.source[:, :, i, :, :syllables] = request.source
        if not self.on_cpu:  # where the tensors are the host's arrays themselves
            pairs = zip((*batch.tables, batch.sizes), (*batch.host, batch.host_sizes), strict=True)
            for tensor, array in pairs:
                tensor.copy_(torch.from_numpy(array))

    def _decode(self, replayer: "_Replayer", places: Sequence[Places]) -> int:
        """Returns how many notes it took. Only a CPU can look, for free, whether all have ended."""
        batch, ends = replayer.batch, np.array([[len(each) - 1] for each in places])
        replayer.run(("start", 0), batch.start)
        for notes in range(1, max(each.most_notes for each in places) + 1):
            replayer.run(("step", notes), partial(batch.step, notes - 1))
            if self.on_cpu and (batch.last.numpy()[1] == ends).all():
                break
        replayer.run(("finish", notes), partial(batch.finish, notes))
        return notes


class _Replayer:
    """On CUDA, records each piece of a batch's work the first time, and replays it from then on.

    A step is some two hundred tiny kernels, which take far longer to launch than to run.
    No tensor that a piece makes outlives it, so the graphs can share memory in any order.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self._graphs: dict[tuple[str, int], torch.cuda.CUDAGraph] = {}
        if batch.device.type == "cuda":
            self._pool, self._stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()

    def run(self, name: tuple[str, int], work: Callable[[], None]) -> None:
        if graph := self._graphs.get(name):
            graph.replay()
        elif self.batch.device.type != "cuda":
            work()
        else:
            self._stream.wait_stream(torch.cuda.current_stream())
            # Freeing another graph, as a collection might, would spoil the recording.
            with torch.cuda.stream(self._stream), collection_paused():
                work()  # which also sets the libraries up. Recording it then runs nothing.
                graph = torch.cuda.CUDAGraph()
                graph.capture_begin(self._pool, "thread_local")  # other threads may use the card
                try:
                    work()
                finally:
                    graph.capture_end()
            torch.cuda.current_stream().wait_stream(self._stream)
            self._graphs[name] = graph


def _power_of_two(size: int, least: int) -> int:
    return max(least, 1 << (size - 1).bit_length())


def _candidates(task: LineTask, places: Places, result: np.ndarray) -> Candidates:
    """From `Batch.result` for one line, as [column, candidate, note]."""
    size = 1 + (result[1] == len(places) - 1).argmax(1)
    note = np.minimum(np.arange(size.max()), size[:, None] - 1)
    columns = np.take_along_axis(result, note[None], 2)
    onset, following, pitch, _, rest, tail = columns.astype(np.int64)
    syllable = places.syllable[np.where(note, np.take_along_axis(following, note - 1, 1), 0)]
    given = task.given
    onset[:, : len(given.onset)], pitch[:, : len(given.pitch)] = given.onset, given.pitch

    joined = (syllable[:, 1:] == syllable[:, :-1]) | task.brief.lyric.inside_word[syllable[:, 1:]]
    length = tail.copy()
    inner = note[:, 1:] > note[:, :-1]
    length[:, :-1][inner] = (np.diff(onset) - rest[:, 1:] * ~joined)[inner]
    return Candidates(task.brief.grid, size, onset, length, pitch, syllable, columns[3])
