"""Choosing where the network runs."""

import logging

import torch

from songstudio.song import SongError

_passed_over: dict[str, str] = {}  # by device, why `pick_device` did not choose it


def available_devices() -> list[str]:
    """Those that torch finds, accelerators first. One may still fail when it is used."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [*(name for name, there in present.items() if there), "cpu"]


def pick_device(name: str | None = None) -> torch.device:
    """The device named, or else the first that works. One that is passed over is logged."""
    if name == "cpu":  # even looking for a card starts its driver
        return torch.device("cpu")
    devices = available_devices()
    if name not in (None, "auto", *devices):
        raise SongError(f"There is no {name!r} device here. Choose from: {', '.join(devices)}.")
    for each in devices[:-1]:
        if name not in (None, "auto", each):
            continue
        if not (fault := _fault(each)):
            return torch.device(each)
        problem = f"The {each} device does not work with this torch ({fault})"
        if name == each:
            raise SongError(f"{problem}. Use --device cpu, or install a torch that supports it.")
        pass_over(each, problem)
    return torch.device("cpu")


def pass_over(name: str, problem: str) -> None:
    """Notes, and logs once, why a device is not used."""
    if name not in _passed_over:
        _passed_over[name] = f"{problem}, so SongStudio runs without it."
        logging.getLogger(__name__).warning(_passed_over[name])


def notices() -> list[str]:
    """What the writer should know of the devices that were passed over."""
    return list(_passed_over.values())


def _fault(name: str) -> str | None:
    """Why a first operation fails, as on a card too old for torch's kernels."""
    try:
        ones = torch.ones(8, 8, device=name)
        (ones @ ones).softmax(-1).cpu()
    except Exception as error:  # drivers and builds of torch each have errors of their own
        return str(error).strip().partition("\n")[0][:120] or type(error).__name__
    return None


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is far slower than float32."""
    if device.type == "cpu":
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
