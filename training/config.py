"""A training recipe, read from a TOML file."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from songstudio.model.layers import Sizes
from songstudio.model.network import SongMASS
from songstudio.song import SongError
from training.batches import Batch
from training.data.corpora import BROKEN_TEXT
from training.losses import terms
from training.tasks import TASKS


@dataclass(frozen=True)
class Task:
    rows: int  # in each step; a row holds up to `Sizes.context` positions
    pools: dict[str, float]  # name: share


@dataclass(frozen=True)
class Phase:
    """The learning rate moves in a straight line from the first of `rates` to the second."""

    name: str
    steps: int
    rates: tuple[float, float]
    tasks: dict[str, Task]
    frozen: Sequence[str] = ()  # parts of the network that do not learn, such as "melody_encoder"

    def __post_init__(self) -> None:
        if unknown := self.tasks.keys() - TASKS:
            raise ValueError(f"{min(unknown)} is not one of the tasks {', '.join(TASKS)}")
        for name in self.tasks.keys() & {"melody_to_lyric", "lyric_mass"}:
            if broken := BROKEN_TEXT & self.tasks[name].pools.keys():
                raise ValueError(f"the text of {min(broken)} is too broken for {name}")


@dataclass(frozen=True)
class Recipe:
    sizes: Sizes
    phases: tuple[Phase, ...]
    seed: int = 0
    warmup_steps: int = 100
    weight_decay: float = 0.1
    alpha: float = 0.5  # the weight of the attention loss
    checkpoint_steps: int = 200

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        try:
            table = tomllib.loads(path.read_text(encoding="utf-8"))
            phases = []
            for phase in table.pop("phases"):
                tasks = {name: Task(**task) for name, task in phase.pop("tasks").items()}
                phases.append(Phase(**phase, tasks=tasks))
            return cls(Sizes(**table.pop("sizes", {})), tuple(phases), **table)
        except (OSError, KeyError, TypeError, ValueError) as error:
            raise SongError(f"{path} is not a usable recipe: {error}.") from error

    @property
    def steps(self) -> int:
        return sum(phase.steps for phase in self.phases)

    def at(self, step: int) -> tuple[Phase, float]:
        """The phase and learning rate of a step, counted from 0."""
        warmth = min(1.0, (step + 1) / self.warmup_steps)
        for phase in self.phases:
            if step < phase.steps:
                first, last = phase.rates
                return phase, warmth * (first + (last - first) * step / phase.steps)
            step -= phase.steps
        raise IndexError(step)

    def network(self) -> SongMASS:
        """An untrained network. This and `terms` are what an experiment overrides."""
        return SongMASS(self.sizes)

    def terms(self, network: SongMASS, batch: Batch) -> dict[str, Tensor]:
        return terms(network, batch)
