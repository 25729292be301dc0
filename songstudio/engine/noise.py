"""Noise for drawing from a network's scores."""

import numpy as np
from numpy.typing import NDArray


def gumbel(rng: np.random.Generator, shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Taking the highest score once this is added is the same as drawing by softmax.

    `rng.gumbel` is five times slower, since it works in double precision.
    """
    return -np.log(1e-9 - np.log(rng.random(shape, dtype=np.float32) + 1e-9))
