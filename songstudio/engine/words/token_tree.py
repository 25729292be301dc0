"""Many texts in one key/value cache, as a tree in which each token sees only its ancestors.

Prompts, drafts and half-written lines share whatever they begin with. Nothing is padded or copied
when the search grows two candidates from one, and all of them advance in one pass of the model.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from torch import Tensor

from songstudio.model.fields import Ints

VIEWED_DEPTH = 0.7  # the share of a model's layers after which its state says most about sense


class Reading(NamedTuple):
    chances: Tensor  # [row, token]: the log chance of each next token
    states: Tensor  # [row, channel], at `VIEWED_DEPTH`


class Decoder(Protocol):
    def feed(self, tokens: Sequence[int], places: Ints, seen: np.ndarray, rows: Ints) -> Reading:
        """Adds tokens to the cache, and tells what the model makes of some `rows` of them.

        `places` are their distances from the start. `seen` is [new token, cached or new token].
        """

    def keep(self, kept: Ints) -> None:
        """Drops all but these entries of the cache."""


@dataclass(eq=False)
class Node:
    index: int  # in the cache
    after: Tensor | None = None  # the log chance of each next token
    state: Tensor | None = None
    children: dict[int, "Node"] = field(default_factory=dict)


class TokenTree:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._root = Node(-1)
        self._seen = np.zeros((0, 0), dtype=bool)  # [token, itself or an ancestor]

    def start(self, prompts: Sequence[Sequence[int]]) -> list[Node]:
        """The node that ends each prompt. The cache keeps only what the prompts share with it."""
        old, self._root, kept = self._root, Node(-1), {}
        for prompt in prompts:
            theirs, ours = old, self._root
            for token in prompt[:-1]:
                if token not in theirs.children:
                    break
                theirs = theirs.children[token]
                ours = kept[theirs.index] = ours.children.setdefault(token, Node(-1))
        order = np.array(sorted(kept), dtype=np.int64)
        for index, was in enumerate(order.tolist()):
            kept[was].index = index
        self._seen = self._seen[np.ix_(order, order)]
        self._decoder.keep(order)
        return [path[-1] for path in self._add([(self._root, x) for x in prompts], scored=False)]

    def grow(self, branches: Sequence[tuple[Node, Sequence[int]]]) -> list[tuple[Node, float]]:
        """For each node and the tokens to follow it, the new end and the tokens' log chance."""
        grown = []
        for (_, tokens), path in zip(branches, self._add(branches, scored=True), strict=True):
            steps = zip(path, tokens, strict=False)
            grown.append((path[-1], sum(float(chances(node)[token]) for node, token in steps)))
        return grown

    def _add(
        self, branches: Sequence[tuple[Node, Sequence[int]]], scored: bool
    ) -> list[list[Node]]:
        """The path of each branch. Only its last node gets chances, unless it is to be `scored`."""
        first = len(self._seen)
        new: list[tuple[Node, int, Node]] = []
        paths = [[node] for node, _ in branches]
        for path, (_, tokens) in zip(paths, branches, strict=True):
            for token in tokens:
                parent = path[-1]
                child = parent.children.get(token)
                if not child or (child.index < first and child.after is None and scored):
                    child = parent.children[token] = Node(first + len(new))
                    new.append((parent, token, child))
                path.append(child)
        wanted = dict.fromkeys([node for *_, node in new] if scored else [x[-1] for x in paths])
        if not new:
            return paths
        seen = np.pad(self._seen, (0, len(new)))
        for parent, _, node in new:
            seen[node.index] = seen[parent.index] & (parent is not self._root)
            seen[node.index, node.index] = True
        rows = np.array([node.index - first for node in wanted])
        # If the model fails half way, the next start finds an empty tree.
        root, self._root, self._seen = self._root, Node(-1), seen
        tokens = [token for _, token, _ in new]
        reading = self._decoder.feed(tokens, seen[first:].sum(1) - 1, seen[first:], rows)
        self._root = root
        for node, after, state in zip(wanted, *reading, strict=True):
            node.after, node.state = after, state
        return paths


def chances(node: Node) -> Tensor:
    assert node.after is not None
    return node.after
