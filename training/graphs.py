"""`python -m training.graphs`: records the melody step and the chord step as ONNX graphs.

Run it after changing the code of either. New weights need no new graph.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torch.export import Dim

from songstudio.engine.chords import sampler as chords
from songstudio.engine.devices import CPU
from songstudio.engine.melody.batch import Batch, Shape
from songstudio.engine.melody.graph_batch import FlatStep, graph_name
from songstudio.model.folder import Model
from songstudio.model.graph import graph_path, weights_of
from songstudio.model.harmony.network import RECALLED, WIDTH
from songstudio.model.location import BUNDLED
from songstudio.model.network import SongMASS

_OPSET = 20


class _GivenWeights(nn.Module):
    """Takes a module's weights as inputs, so that none is folded into the graph."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.unregistered, self.names = (module,), list(weights_of(module))

    def forward(self, weights: list[Tensor], inputs: list[Tensor]) -> Any:
        named = dict(zip(self.names, weights, strict=True))
        return torch.func.functional_call(self.unregistered[0], named, tuple(inputs))


def _attention(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    return (query * key.shape[-1] ** -0.5 @ key.mT + bias).softmax(-1) @ value


def _bags(weight: Tensor, ids: Tensor, offsets: Tensor, *_: object) -> tuple[Tensor, ...]:
    vectors = weight.index_select(0, ids).view(offsets.shape[0], -1, weight.shape[1])
    return vectors.sum(1), offsets, offsets, offsets


def record(module: nn.Module, inputs: Sequence[Tensor], varying: set[int], path: Path) -> None:
    """Any dimension of the inputs whose size is in `varying` may have another size later."""
    weights, aten = weights_of(module), torch.ops.aten
    shapes = [{i: Dim.DYNAMIC for i, n in enumerate(x.shape) if n in varying} for x in inputs]
    program = torch.export.export(
        _GivenWeights(module).eval(),
        ([x.detach().contiguous() for x in weights.values()], [x.clone() for x in inputs]),
        dynamic_shapes=([None] * len(weights), shapes),
    )
    # The exporter's own forms of these two are several times slower.
    plainer = {aten.scaled_dot_product_attention.default: _attention}
    program = program.run_decompositions(plainer | {aten.embedding_bag.padding_idx: _bags})
    names = [*weights, *(f"input{i}" for i in range(len(inputs)))]
    exported = torch.onnx.export(program, input_names=names, opset_version=_OPSET, verbose=False)
    assert exported
    path.write_bytes(_bare(exported.model_proto, len(weights)).SerializeToString())


def _bare(model: onnx.ModelProto, weights: int) -> onnx.ModelProto:
    """With its first inputs as weights that are kept elsewhere, and no notes on its source."""
    graph = model.graph
    used = {name for node in graph.node for name in node.input}
    for given in (each for each in graph.input[:weights] if each.name in used):
        kind = given.type.tensor_type
        weight = graph.initializer.add(name=given.name, data_type=kind.elem_type)
        weight.dims.extend(size.dim_value for size in kind.shape.dim)
        weight.data_location = onnx.TensorProto.EXTERNAL
        weight.external_data.add(key="location", value=given.name)
    del graph.input[:weights], graph.value_info[:]
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for part in parts:
        part.ClearField("metadata_props")
    return model


def record_melody_step(network: SongMASS, path: Path) -> None:
    """The example's sizes are odd ones, so that none can be taken for a size of the network."""
    shape, past = Shape(lines=11, candidates=13, notes=19, places=46, onsets=131), 37
    batch = Batch(network, shape)
    keys_values = batch.cache.store[..., :past, :].flatten(0, 1)
    bias = batch.bias[..., : past + shape.candidates]
    attended = (*batch.source, batch.source_mask, bias, *keys_values)
    inputs = (*batch.tables, batch.note_numbers[0], batch.last, *attended)
    varying = {*shape, shape.places // 2, past, past + shape.candidates}
    record(FlatStep(network), inputs, varying, path)


def record_chord_step(sampler: chords.ChordSampler, path: Path) -> None:
    rows = 11
    seen = torch.zeros(rows, 1, RECALLED, dtype=torch.int64)
    inputs = torch.zeros(1, 1, WIDTH), seen, torch.zeros(1, rows, WIDTH)
    record(sampler.network, inputs, {rows}, path)


if __name__ == "__main__":
    songmass = Model.load(BUNDLED, CPU).network
    record_melody_step(songmass, graph_path(graph_name(songmass.sizes)))
    record_chord_step(chords.ChordSampler.load(), chords.GRAPH)
