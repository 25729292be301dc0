"""Speeds up a language model on a CPU with bfloat16.

oneDNN multiplies by weights in a layout of its own, and converts them on every call. With the
dozen tokens of a step that costs nearly as much as the multiplying, so it is done once here.
"""

import torch
from torch import Tensor, nn

_USUAL_TOKENS = 16


class _Packed(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.data, _USUAL_TOKENS)
        self.bias = linear.bias

    def forward(self, x: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(x, self._weight, self.bias, "none", [], "")


def pack(model: nn.Module) -> None:
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is nn.Linear:
                setattr(parent, name, _Packed(child))
