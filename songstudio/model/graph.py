"""Runs a torch module's recorded graph in ONNX Runtime, on the CPU.

A step of a small network is hundreds of tiny operations, and torch takes longer to start each one
than to do it. `python -m training.graphs` records them. A graph holds no weights: it takes the
module's, so it serves every model of its sizes.
"""

from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime as ort
from torch import Tensor, nn

from songstudio.bundled import RESOURCES


def graph_path(name: str) -> Path:
    return RESOURCES / "graphs" / f"{name}.onnx"


def weights_of(module: nn.Module) -> dict[str, Tensor]:
    return dict(chain(module.named_parameters(), module.named_buffers()))


class Graph:
    """Takes and returns the module's tensors as arrays, with any lists of them flattened."""

    def __init__(self, path: Path, module: nn.Module) -> None:
        arrays = {name: x.detach().contiguous().numpy() for name, x in weights_of(module).items()}
        self._weights = [array.tobytes() for array in arrays.values()]
        options = ort.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # which would be planned anew for each size of input
        sizes = list(map(len, self._weights))
        options.add_external_initializers_from_files_in_memory(list(arrays), self._weights, sizes)
        self._session = ort.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, dict(zip(self._inputs, inputs, strict=True)))
