"""A run's checkpoint. It is read as tensors and plain values only, so it cannot run code."""

import io
from pathlib import Path
from typing import Any

import torch

from songstudio.formats import write_atomically
from songstudio.model.location import sizes_fit
from songstudio.song import SongError

CHECKPOINT = "checkpoint.pt"
_PARTS = {"network": dict, "optimizers": list, "step": int, "seconds": float, "history": list}


def write_checkpoint(state: dict[str, Any], run: Path) -> None:
    buffer = io.BytesIO()
    torch.save(state, buffer)
    write_atomically(run / CHECKPOINT, buffer.getvalue())


def read_checkpoint(run: Path) -> dict[str, Any]:
    if not (data := checkpoint_bytes(run)):
        raise SongError(f"{run} has no checkpoint. Run `python -m training train` first.")
    return parse_checkpoint(data, run)


def checkpoint_bytes(run: Path) -> bytes:
    """Empty if the run has not begun."""
    if not (run / CHECKPOINT).is_file():
        return b""
    try:
        data = (run / CHECKPOINT).read_bytes()
    except OSError as error:
        raise damaged_checkpoint(run, "it cannot be read") from error
    if not data:
        raise damaged_checkpoint(run, "it is empty")
    return data


def parse_checkpoint(data: bytes, run: Path) -> dict[str, Any]:
    try:
        state = torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
    except Exception as error:  # a damaged archive or pickle can raise nearly anything
        raise damaged_checkpoint(run, "it is cut short, or holds more than weights") from error
    if not (
        isinstance(state, dict)
        and all(isinstance(state.get(name), kind) for name, kind in _PARTS.items())
        and all(isinstance(n, str) and torch.is_tensor(x) for n, x in state["network"].items())
    ):
        raise damaged_checkpoint(run, "it is not from this trainer")
    if not sizes_fit(state.get("sizes"), {n: tuple(x.shape) for n, x in state["network"].items()}):
        raise damaged_checkpoint(run, "its weights do not match its sizes")
    if not all(weights.isfinite().all() for weights in state["network"].values()):
        raise damaged_checkpoint(run, "it holds values that are not numbers")
    return state


def damaged_checkpoint(run: Path, cause: str) -> SongError:
    return SongError(
        f"{run / CHECKPOINT} is not a usable checkpoint: {cause}. Give another folder to --run."
    )
