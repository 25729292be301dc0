"""Runs each job on the device that is faster for it."""

import gc
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TypeVar

import torch

from songstudio.engine.melody.sampler import Sampler
from songstudio.model.device import pass_over, pick_device
from songstudio.model.folder import Model

T = TypeVar("T")
CPU = torch.device("cpu")
CANDIDATES = {"cpu": 8, "mps": 8, "cuda": 32}  # for each line
WORTH_CUDA = 400  # lines in a job: a smaller one is done before CUDA has started


class Devices:
    """A device that is named does every job. Otherwise CUDA is started only for a large one."""

    def __init__(self, name: str | None, load: Callable[[torch.device], Model]) -> None:
        self._named = None if name in (None, "auto") else pick_device(name)
        self._load, self.home = load, load(self._named or CPU)
        self._samplers: dict[torch.device, Sampler] = {}

    @cached_property
    def best(self) -> torch.device:
        """Asking starts an accelerator, if there is one."""
        return self._named or pick_device()

    def describe(self) -> str:
        """The devices in use, for the writer."""
        best = self.best
        name = torch.cuda.get_device_name(best) if best.type == "cuda" else best.type.upper()
        return name if self._named or best == CPU else f"CPU and {name}"

    def sampler(self, device: torch.device) -> Sampler:
        if device not in self._samplers:
            at_home = device.type == self.home.network.device.type
            model = self.home if at_home else self._load(device)
            self._samplers[device] = Sampler(model, CANDIDATES[device.type])
        return self._samplers[device]

    def run(self, job: Callable[[Sampler], Iterator[T]], lines: int) -> Iterator[T]:
        """What a job of so many lines of melody yields."""
        worth_it = lines >= WORTH_CUDA and self.best.type == "cuda"
        device = self.best if self._named or worth_it else CPU
        yield from self.run_on(device, lambda where: job(self.sampler(where)))

    def run_on(
        self, device: torch.device, job: Callable[[torch.device], Iterator[T]]
    ) -> Iterator[T]:
        """What the job yields. If the device runs out of memory or fails, the CPU takes over."""
        done = 0
        try:
            for answer in job(device):
                yield answer
                done += 1
            return
        except RuntimeError as error:  # which torch's errors of memory and of drivers all are
            if device == CPU:
                raise
            full = isinstance(error, torch.OutOfMemoryError)
            cause = str(error).strip().partition("\n")[0][:120]
            problem = "ran out of memory" if full else f"failed ({cause})"
        self._give_up(device, problem)
        answers = job(CPU)
        skipped = deque(islice(answers, done), maxlen=1)
        # The CPU draws other notes, so it may need fewer drafts. Its last is still the result.
        yield from list(islice(answers, 1)) or skipped
        yield from answers

    def _give_up(self, device: torch.device, problem: str) -> None:
        """Reads nothing back from the device, which may be full or dead."""
        pass_over(device.type, f"The {device.type} device {problem}")
        self._named = self.best = CPU
        self._samplers.pop(device, None)
        self.home = self.sampler(CPU).model
        gc.collect()
        with suppress(RuntimeError):  # a card that has failed refuses this too
            torch.cuda.empty_cache()
