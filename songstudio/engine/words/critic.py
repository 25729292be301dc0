"""Predicts from a model's hidden states whether a reader would keep a line.

A likely line can still be a senseless one, and the search is good at finding those. A critic is
two vectors, fitted to graded lines by `training.words.critic_training`.
"""

import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from songstudio.engine.words.pairs import Floats
from songstudio.text import common

_HASHED_BYTES = 1 << 16


class Critic(NamedTuple):
    """Each vector ends with its bias. Scores are changes in the chance that the line is kept."""

    any_word: Floats
    last_word: Floats

    def scores(self, views: Floats, closing: bool) -> Floats:
        """For each of a model's states after a word; if `closing`, after the line's last."""
        weights = self.any_word + closing * self.last_word
        scores: Floats = views @ weights[:-1] + weights[-1]
        return scores


def critic_of(model: Path) -> Critic | None:
    """The critic that was fitted to a model, if there is one. It suits no other."""
    return Critic(*np.load(path)) if (path := path_for(model)).exists() else None


def path_for(model: Path) -> Path:
    """Named by the end of the weights in this file or folder, so that any copy of them is known."""
    weights = max(model.glob("*.safetensors")) if model.is_dir() else model
    with weights.open("rb") as file:
        file.seek(max(0, weights.stat().st_size - _HASHED_BYTES))
        return common.FOLDER / f"critic-{zlib.crc32(file.read()):08x}.npy"
