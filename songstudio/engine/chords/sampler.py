"""Draws candidates for a stretch of slots from the chord network, side by side.

The network is so small that it always runs on the CPU.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from songstudio.bundled import RESOURCES
from songstudio.model.graph import Graph, graph_path, load_graph
from songstudio.model.harmony.inputs import STYLES, Floats, Ints, Traits, colour_class
from songstudio.model.harmony.network import WIDTH, ChordNetwork
from songstudio.model.harmony.vocabulary import UNKNOWN
from songstudio.model.layers import for_inference
from songstudio.model.location import read_tables
from songstudio.song import Style

WEIGHTS = RESOURCES / "harmony" / "weights.safetensors"
GRAPH = graph_path("chords")
_LEAST_SHARE = 0.008  # a chord less likely than this share of the likeliest is never drawn
_MOST_CHROMATIC = 5  # class; past it, many songs have a wrong or a second key
# As in the training pop songs: nats for each class of rate, each time that a bar's length doubles.
_RATE_LEAN, _USUAL_BAR_S = 0.7, 2.1


class Candidates(NamedTuple):
    tokens: Ints  # [row, slot]
    log_chances: Floats  # [row, slot]
    states: Tensor  # [1, row, width]


@dataclass(frozen=True)
class ChordSampler:
    network: ChordNetwork
    traits: Ints  # [training song, (style, minor, *Traits)]
    chances: Floats  # of drawing each of those songs

    @classmethod
    def load(cls) -> "ChordSampler":
        tables = read_tables(WEIGHTS.parent, WEIGHTS.name, dict.fromkeys(("traits", "chances")))
        traits, chances = tables.pop("traits"), tables.pop("chances")
        network = ChordNetwork()
        network.load_state_dict({name: torch.tensor(table) for name, table in tables.items()})
        return cls(
            for_inference(network),
            traits.astype(np.int64),
            chances.astype(np.float32),
        )

    @cached_property
    def _step(self) -> Graph:
        return load_graph(GRAPH, self.network)

    def draw_traits(
        self,
        style: Style,
        minor: bool,
        colour: float | None,
        bar_s: float,
        rng: np.random.Generator,
    ) -> Traits:
        """The traits of a real song of the style, most likely one of this mode and colour.

        The shorter a bar lasts, the fewer chords it is likely to hold.
        """
        styles, minors, colours, chromatic, rates, _ = self.traits.T
        weights = self.chances * (styles == 1 + STYLES.index(style)) * (rates > 1)
        weights = weights * np.where(minors == minor, 1, 0.02)
        if style not in (Style.STANDARD, Style.HYMN):
            weights *= np.exp(_RATE_LEAN * rates * np.clip(np.log2(bar_s / _USUAL_BAR_S), -1, 1))
        if style is not Style.STANDARD:
            weights *= chromatic <= _MOST_CHROMATIC
        if colour is not None:
            weights *= np.exp(-2.0 * abs(colours - colour_class(colour)))
        row = rng.choice(len(weights), p=weights / weights.sum())
        return Traits(*self.traits[row, 2:].tolist())

    def read(self, context: Tensor, seen: Ints, state: Tensor | None) -> tuple[Floats, Tensor]:
        """The chances of each chord in the last of some slots, and the state after them all.

        `seen` is the tokens that each slot recalls.
        """
        logits, state = self.network(context[None], torch.from_numpy(seen)[None], state)
        return logits[0, -1].softmax(-1).numpy(), state

    def draw(
        self,
        context: Tensor,
        recalled: Ints,
        tokens: Ints,
        slots: range,
        state: Tensor | None,
        rewards: Callable[[Ints], Floats],
        noise: Floats,
    ) -> Candidates:
        """Fills the UNKNOWN `tokens` of `slots`. The rest of the song's tokens stay as they are.

        `rewards` rates each next chord, given those drawn so far. That is added to the network's
        log chances, and so is `noise` [row, slot, chord]: Gumbel noise times the temperature.
        """
        rows = len(noise)
        drawn = np.tile(np.append(tokens, UNKNOWN), (rows, 1))
        log_chances = np.zeros((rows, len(slots)), np.float32)
        states = np.zeros((1, rows, WIDTH), np.float32) + (0 if state is None else state.numpy())
        contexts = context.numpy()[:, None, None]
        for i, slot in enumerate(slots):
            logits, states = self._step(contexts[slot], drawn[:, None, recalled[slot]], states)
            scores = torch.from_numpy(logits[:, 0]).log_softmax(-1).numpy()
            if tokens[slot] == UNKNOWN:
                wanted = scores + rewards(drawn[:, slots.start : slot])
                unlikely = wanted < wanted.max(1, keepdims=True) + np.log(_LEAST_SHARE)
                drawn[:, slot] = np.where(unlikely, -np.inf, wanted + noise[:, i]).argmax(1)
            log_chances[:, i] = scores[np.arange(rows), drawn[:, slot]]
        found = drawn[:, slots.start : slots.stop]
        return Candidates(found, log_chances, torch.from_numpy(states))
