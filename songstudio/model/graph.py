"""Runs a torch module's recorded graph in ONNX Runtime, on the CPU.

A step of a small network is hundreds of tiny operations, and torch takes longer to start each one
than to do it. `python -m training.graphs` records them. A graph holds no weights: it takes the
module's, so it serves every model of its sizes.
"""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from songstudio.bundled import RESOURCES

# Takes and returns a module's tensors as arrays.
Graph = Callable[..., list[np.ndarray]]


def graph_path(name: str) -> Path:
    return RESOURCES / "graphs" / f"{name}.onnx"


def weights_of(module: nn.Module) -> dict[str, Tensor]:
    return dict(chain(module.named_parameters(), module.named_buffers()))


def load_graph(path: Path, module: nn.Module) -> Graph:
    """Torch does the same work if nothing was recorded at `path`, or the runtime will not load."""
    try:
        return _Recorded(path, module) if path.exists() else partial(_in_torch, module)
    except ImportError:
        return partial(_in_torch, module)


def _in_torch(module: nn.Module, *inputs: np.ndarray) -> list[np.ndarray]:
    return [output.detach().numpy() for output in module(*map(torch.from_numpy, inputs))]


class _Recorded:
    def __init__(self, path: Path, module: nn.Module) -> None:
        import onnxruntime as ort

        weights = weights_of(module)
        self._weights = [weight.detach().numpy().tobytes() for weight in weights.values()]
        options, sizes = ort.SessionOptions(), list(map(len, self._weights))
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # which would be planned anew for each size of input
        options.add_external_initializers_from_files_in_memory(list(weights), self._weights, sizes)
        self._session = ort.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, dict(zip(self._inputs, inputs, strict=True)))
