"""The plan model: a small network for each thing that is decided of a line before its notes.

`python -m training.plan` learns it from real songs, through the cues of `cues.py`.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from songstudio.bundled import RESOURCES
from songstudio.engine.plan.cues import Floats
from songstudio.model.location import read_tables

FILE = "plan.safetensors"


@dataclass(frozen=True)
class PlanModel:
    """`tables` has two layers for each decision, and what is counted in real songs."""

    tables: dict[str, np.ndarray]

    def logits(self, decision: str, cues: Floats) -> Floats:
        """[..., cue] -> [..., choice]"""
        tables = self.tables
        hidden = cues @ tables[f"{decision}.hidden"] + tables[f"{decision}.hidden_bias"]
        return np.maximum(hidden, 0) @ tables[f"{decision}.out"] + tables[f"{decision}.out_bias"]


@cache
def bundled_plan_model() -> PlanModel:
    tables = read_tables(RESOURCES, FILE, {})
    return PlanModel({name: table.astype(np.float32) for name, table in tables.items()})


def draw(scores: Floats, rng: np.random.Generator) -> int:
    """An index, by the softmax of the scores."""
    return int((scores + rng.gumbel(size=len(scores))).argmax())
