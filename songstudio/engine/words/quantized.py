"""Runs a Llama-style language model on the CPU with 8-bit weights, in ONNX Runtime.

It is faster than torch's bfloat16 in half the memory, and needs no special processor. The graph is
built from the folder's safetensors as it is loaded.
"""

import json
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime as ort
import torch
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open
from torch import Tensor

from songstudio.engine.words.token_tree import VIEWED_DEPTH, Reading
from songstudio.model.fields import Ints

_BLOCK = 64
# A few channels of these models are huge, and would use up all eight bits. Turning each block of
# channels by this Hadamard matrix spreads them out, and the weights are turned to match.
_TURN = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * 6) / _BLOCK**0.5
_PLAIN = {"model_type": "llama", "hidden_act": "silu"}
_EXTRAS = ("attention_bias", "mlp_bias", "rope_scaling", "quantization_config")
_FIRST_CAPACITY = 512  # tokens
_CPU = torch.cpu.get_capabilities()
# Without VNNI, an x86 processor adds pairs of products in 16 bits, which full bytes would overflow.
_LEVELS = 63 if _CPU.get("avx2") and not (_CPU.get("avx512_vnni") or _CPU.get("avx_vnni")) else 127


def can_quantize(folder: Path) -> bool:
    config = json.loads((folder / "config.json").read_bytes())
    return (
        all(config.get(key) == value for key, value in _PLAIN.items())
        and not any(map(config.get, _EXTRAS))
        and config.get("rope_parameters", {}).get("rope_type", "default") == "default"
        and config["hidden_size"] % _BLOCK == config["intermediate_size"] % _BLOCK == 0
    )


class QuantizedDecoder:
    """A `token_tree.Decoder`."""

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        # From a file the runtime takes one matrix at a time. From memory it would copy them all.
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            graph = _Graph(folder, config, Path(scratch))
            self._session = graph.session()
        self._embeddings = graph.weight("model.embed_tokens").clone()
        self._frequencies = config.get("rope_parameters", config).get(
            "rope_theta", 1e4
        ) ** -np.linspace(0, 1, graph.head_size // 2, endpoint=False)
        # [layer and whether key or value, batch, head, token, channel]
        shape = (2 * config["num_hidden_layers"], 1, graph.key_heads, _FIRST_CAPACITY)
        self._cache = np.zeros((*shape, graph.head_size), dtype=np.float32)

    def feed(self, tokens: Sequence[int], places: Ints, seen: np.ndarray, rows: Ints) -> Reading:
        total = seen.shape[1]
        if total > self._cache.shape[3]:
            more = total + _FIRST_CAPACITY // 2 - self._cache.shape[3]
            self._cache = np.pad(self._cache, [(0, more * (axis == 3)) for axis in range(5)])
        angles = np.outer(places, self._frequencies)
        inputs = {
            "x": self._embeddings[list(tokens)].float().numpy()[None],
            "order": np.arange(len(tokens))[None],
            "cos": np.cos(angles).astype(np.float32),
            "sin": np.sin(angles).astype(np.float32),
            "bias": np.where(seen, np.float32(0), np.float32(-1e30))[None, None],
            "last": np.array([total - 1], dtype=np.int32),
            "total": np.array(total, dtype=np.int32),
            "rows": rows,
        }
        binding = self._session.io_binding()
        for name, value in inputs.items():
            binding.bind_cpu_input(name, value)
        binding.bind_output("logits")
        binding.bind_output("states")
        for i, part in enumerate(self._cache):  # new keys and values are written in place
            shared = ort.OrtValue.ortvalue_from_numpy(part)
            binding.bind_ortvalue_input(f"past{i}", shared)
            binding.bind_ortvalue_output(f"present{i}", shared)
        self._session.run_with_iobinding(binding)
        logits, states = (torch.from_numpy(x.numpy()[0]) for x in binding.get_outputs()[:2])
        return Reading(logits.log_softmax(-1), states)

    def keep(self, kept: Ints) -> None:
        moved = np.flatnonzero(kept != np.arange(len(kept)))
        self._cache[:, :, :, moved] = self._cache[:, :, :, kept[moved]]


class _Graph:
    def __init__(self, folder: Path, config: Mapping[str, Any], scratch: Path) -> None:
        self._config, self._scratch = config, scratch
        self._files: dict[str, Path] = {}
        for path in folder.glob("model*.safetensors"):
            with safe_open(path, "pt") as file:
                self._files |= dict.fromkeys(file.keys(), path)
        self._heads = config["num_attention_heads"]
        self.key_heads = config.get("num_key_value_heads") or self._heads
        self.head_size = config.get("head_dim") or config["hidden_size"] // self._heads
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def weight(self, name: str) -> Tensor:
        if f"{name}.weight" not in self._files:
            raise ValueError("its weights do not match its config.json")
        with safe_open(self._files[f"{name}.weight"], "pt") as file:
            weight: Tensor = file.get_tensor(f"{name}.weight")
            return weight

    def session(self) -> Any:
        layers = self._config["num_hidden_layers"]
        x, parts = "x", range(2 * layers)
        for layer in range(layers):
            if layer == int(VIEWED_DEPTH * layers):
                self._nodes.append(helper.make_node("Gather", [x, "rows"], ["states"], axis=1))
            x = self._op("Add", x, self._attention(x, layer))
            x = self._op("Add", x, self._feed_forward(x, f"model.layers.{layer}"))
        head = "lm_head" if "lm_head.weight" in self._files else "model.embed_tokens"
        [logits] = self._linear(self._op("Gather", x, "rows", axis=1), [head], "model.norm")
        self._nodes.append(helper.make_node("Identity", [logits], ["logits"]))
        kinds = dict.fromkeys(
            ["x", "cos", "sin", "bias", *(f"past{i}" for i in parts)], TensorProto.FLOAT
        )
        kinds |= dict.fromkeys(["order", "rows"], TensorProto.INT64)
        kinds |= dict.fromkeys(["last", "total"], TensorProto.INT32)
        outputs = ["logits", "states", *(f"present{i}" for i in parts)]
        graph = helper.make_graph(
            self._nodes,
            "decoder",
            [helper.make_tensor_value_info(name, kind, None) for name, kind in kinds.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, ir_version=9, opset_imports=opsets)
        options = ort.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.add_session_config_entry("session.force_spinning_stop", "1")
        (path := self._scratch / "model.onnx").write_bytes(model.SerializeToString())
        return ort.InferenceSession(path, options, ["CPUExecutionProvider"])

    def _attention(self, x: str, layer: int) -> str:
        name = f"model.layers.{layer}"
        projections = [f"{name}.self_attn.{each}_proj" for each in "qkv"]
        query, key, value = self._linear(x, projections, f"{name}.input_layernorm")
        query, key = (
            self._op("com.microsoft.RotaryEmbedding", each, "order", "cos", "sin")
            for each in (query, key)
        )
        past, present = ([f"{when}{2 * layer + i}" for i in (0, 1)] for when in ("past", "present"))
        inputs = [query, key, value, *past, "last", "total", "", "", "", "bias"]
        heads = {"num_heads": self._heads, "kv_num_heads": self.key_heads}
        mixed = self._op("com.microsoft.GroupQueryAttention", *inputs, **heads)
        self._nodes[-1].output.extend(present)
        return self._linear(mixed, [f"{name}.self_attn.o_proj"])[0]

    def _feed_forward(self, x: str, name: str) -> str:
        projections = [f"{name}.mlp.{each}_proj" for each in ("gate", "up")]
        gate, up = self._linear(x, projections, f"{name}.post_attention_layernorm")
        hidden = self._op("Mul", self._op("com.microsoft.QuickGelu", gate, alpha=1.0), up)
        return self._linear(hidden, [f"{name}.mlp.down_proj"])[0]

    def _linear(self, x: str, names: Sequence[str], norm: str = "") -> list[str]:
        """`x` times each matrix. Each token is scaled alone, so that none coarsens the others."""
        if norm:
            gain = self._constant(self.weight(norm).float().numpy())
            epsilon = self._config.get("rms_norm_eps", 1e-6)
            x = self._op("SimplifiedLayerNormalization", x, gain, epsilon=epsilon)
        blocks = self._op("Reshape", x, self._constant(np.array([-1, _BLOCK])))
        turned = self._op("MatMul", blocks, self._constant(_TURN.numpy()))
        x = self._op("Reshape", turned, self._op("Shape", x))
        peak = self._op("ReduceMax", self._op("Abs", x), axes=[-1])
        x = self._op("Div", x, peak)
        products = (
            self._op("com.microsoft.DynamicQuantizeMatMul", x, *self._quantized(name))
            for name in names
        )
        return [self._op("Mul", product, peak) for product in products]

    def _quantized(self, name: str) -> tuple[str, str]:
        """A matrix as [input, output] bytes, and the scale of each output."""
        weight = self.weight(name)
        whole = torch.empty(weight.shape[::-1], dtype=torch.int8)
        scales = []
        for rows, columns in zip(weight.split(256), whole.split(256, dim=1), strict=True):
            turned = (rows.float().view(-1, _BLOCK) @ _TURN).view_as(rows)
            scales.append(turned.abs().amax(1).clamp(min=1e-12) / _LEVELS)
            columns[:] = turned.div_(scales[-1][:, None]).round_().char().T
        whole.numpy().tofile(self._scratch / name)
        tensor = TensorProto(name=name, data_type=TensorProto.INT8, dims=whole.shape)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value=name)
        self._constants.append(tensor)
        return name, self._constant(torch.cat(scales).numpy())

    def _constant(self, value: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        domain, _, kind = kind.rpartition(".")
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], domain=domain, **attributes))
        return output
