"""The type of number that the network computes in. Its weights are always float32."""

import torch

from songstudio.model.device import has_bfloat16


def pick_precision(name: str, device: torch.device) -> torch.dtype:
    if name != "auto":
        return getattr(torch, name)
    if has_bfloat16(device):
        return torch.bfloat16
    return torch.float16 if device.type == "cuda" else torch.float32
