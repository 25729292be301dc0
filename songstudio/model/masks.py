"""What each position may attend to. A mask is added to attention scores: 0 allows, -inf forbids."""

import torch
from torch import Tensor


def distance_bias(heads: int, queries: int, keys: int, device: torch.device) -> Tensor:
    """[head, query, key]: each head prefers near positions by its own slope (ALiBi).

    The queries are the last of the keys. With no absolute positions anywhere, a cache can drop
    its oldest entries and carry on, which is how songs outgrow the training context.
    """
    places = torch.arange(keys, device=device)
    return _by_distance(heads, (places[keys - queries :, None] - places).abs())


def tree_bias(heads: int, places: Tensor) -> Tensor:
    """As `distance_bias`, from [query, key] places along each query's own branch, or -1 off it."""
    distance = places.amax(-1, keepdim=True) - places
    return _by_distance(heads, distance).masked_fill(places < 0, -torch.inf)


def _by_distance(heads: int, distance: Tensor) -> Tensor:
    return -(2 ** -torch.linspace(1, 7, heads, device=distance.device))[:, None, None] * distance


def causal_bias(heads: int, length: int, device: torch.device) -> Tensor:
    future = torch.full((length, length), -torch.inf, device=device).triu(1)
    return distance_bias(heads, length, length, device) + future


def same_group(target: Tensor, source: Tensor) -> Tensor:
    """[batch, 1, target, source], from a group number for each position.

    Given line numbers, this is the paper's sentence-level mask (equation 6). Given song numbers,
    it keeps apart the songs that share a row of a batch. Padding is group -1; it attends freely,
    since a position with nothing to attend to would give NaN.
    """
    allowed = (target[:, :, None] == source[:, None, :]) | (target[:, :, None] < 0)
    return torch.where(allowed, 0.0, -torch.inf)[:, None]
