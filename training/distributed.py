"""The processes that `torchrun` starts. Without it, each function acts for a team of one."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import distributed as dist

from songstudio.song import SongError


@contextmanager
def joined(device: torch.device) -> Iterator[torch.device]:
    """Joins the other processes, if there are any, and gives this one's own device."""
    if "WORLD_SIZE" not in os.environ or "RANK" not in os.environ:
        yield device
        return
    if device.type == "mps":
        raise SongError("Processes cannot share an Apple GPU. Run without torchrun.")
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        if device.index >= (count := torch.cuda.device_count()):
            raise SongError(f"This machine has {count} GPU(s). Lower --nproc-per-node to that.")
        torch.cuda.set_device(device)
    dist.init_process_group(
        "nccl" if device.type == "cuda" and dist.is_nccl_available() else "gloo"
    )
    try:
        yield device
        dist.barrier()  # the leader may still be writing
    finally:
        # A dead DDP wrapper keeps the group's threads alive, and they abort a process at its exit.
        gc.collect()
        dist.destroy_process_group()


def team_size() -> int:
    return dist.get_world_size() if dist.is_available() and dist.is_initialized() else 1


def rank() -> int:
    """This process's number. Number 0 leads: it alone reads checkpoints, writes and reports."""
    return dist.get_rank() if team_size() > 1 else 0


def summed(values: list[float], device: torch.device) -> list[float]:
    """Each value, added up over the processes. All of them must call this together."""
    if team_size() == 1:
        return values
    totals = torch.tensor(values, dtype=torch.float64, device=device)
    dist.all_reduce(totals)
    return totals.tolist()


def from_leader(data: bytes, device: torch.device) -> bytes:
    """The leader's bytes, in every process, so that machines need no disk in common."""
    if team_size() == 1:
        return data
    size = int(summed([0 if rank() else len(data)], device)[0])
    if not size:
        return b""
    buffer = bytearray(size) if rank() else bytearray(data)
    shared = torch.frombuffer(buffer, dtype=torch.uint8).to(device)
    dist.broadcast(shared, 0)
    return shared.cpu().numpy().tobytes()
