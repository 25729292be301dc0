"""Choosing where the network runs."""

import torch

from songstudio.song import SongError


def available_devices() -> list[str]:
    """Accelerators first."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [*(name for name, there in present.items() if there), "cpu"]


def pick_device(name: str | None = None) -> torch.device:
    devices = available_devices()
    if name in (None, "auto"):
        return torch.device(devices[0])
    if name not in devices:
        raise SongError(f"There is no {name!r} device here. Choose from: {', '.join(devices)}.")
    return torch.device(name)


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is far slower than float32."""
    if device.type == "cpu":
        return bool(torch.cpu._is_avx512_bf16_supported())
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
