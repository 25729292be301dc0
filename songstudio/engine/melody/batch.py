"""The room in which several lines are decoded side by side, on any device.

Every tensor that outlives a step is changed in place, so that CUDA can replay a step as a graph.

N lines, K candidates, T notes, P places, O onsets, S syllables, L layers, H heads.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from songstudio.engine.melody.decoder_state import PAST_NOTES, Store
from songstudio.engine.melody.step import LOGITS, Step
from songstudio.engine.melody.tables import CHOICES, LAST_NOTE, Tables
from songstudio.model.layers import Source
from songstudio.model.masks import tree_bias
from songstudio.model.melody import GAPS, PLACED, STEP
from songstudio.model.network import SongMASS
from songstudio.model.phrase import PITCHES, Advance

_SHORTEST_TAIL = 6  # steps


class Shape(NamedTuple):
    """The room in a batch. A line that needs less leaves the rest unused."""

    lines: int
    candidates: int
    notes: int
    places: int
    onsets: int


class Batch:
    """A line's candidates share one row of the cache, and a mask shows each only its own notes."""

    def __init__(self, network: SongMASS, shape: Shape) -> None:
        self.network, self.shape = network, shape
        self.device, sizes = network.device, network.sizes
        lines, candidates, notes, places, _ = shape
        self.host = _empty_tables(shape)
        self.tables = Tables(*(torch.from_numpy(table).to(self.device) for table in self.host))

        stack = (sizes.decoder_layers, 2, lines, sizes.heads)
        head_width, syllables = sizes.width // sizes.heads, places // 2
        self.cache = Store(self._zeros(*stack, PAST_NOTES + notes * candidates, head_width))
        self.source = self._zeros(*stack, syllables, head_width)
        self.host_sizes = np.ones((2, lines), dtype=np.int64)  # of each line's past and source
        self.sizes = torch.from_numpy(self.host_sizes).to(self.device)
        self._tree = self._tree_bias()
        self.bias = self._zeros(lines, *self._tree.shape)
        self.source_mask = self._zeros(lines, 1, 1, syllables)

        self.last = self._zeros(5, lines, candidates, dtype=torch.int64)  # a note, as `Step` has it
        self.notes = self._zeros(notes, *self.last.shape, dtype=torch.int64)
        self.logits = self._zeros(notes, lines, candidates, sum(LOGITS))
        self.result = self._zeros(6, notes, lines, candidates)
        self.note_numbers = torch.arange(notes, device=self.device)[:, None]
        self._step = Step(network)

    def start(self) -> None:
        """Get ready for the first note, once the tables, the cache and the source are filled."""
        self.last.zero_()
        self.last[2:] = self.tables.opening.T[..., None]
        past, syllables = self.sizes[:, :, None, None, None]
        keys = torch.arange(self._tree.shape[-1], device=self.device)
        self.bias.copy_(torch.where(keys < PAST_NOTES - past, -torch.inf, self._tree))
        columns = torch.arange(self.source_mask.shape[-1], device=self.device)
        self.source_mask.copy_(torch.where(columns < syllables, 0.0, -torch.inf))

    def step(self, note: int) -> None:
        """Settle one note of every candidate."""
        self.cache.length = PAST_NOTES + note * self.shape.candidates
        source = Source(list(self.source), self.source_mask)
        bias = self.bias[..., : self.cache.length + self.shape.candidates]
        self.notes[note], self.logits[note] = self._step(
            self.tables, self.note_numbers[note], self.last, source, bias, self.cache
        )
        self.last.copy_(self.notes[note])

    def written(self, notes: int) -> Tensor:
        """[L, 2, N, H, T * K, d]: a copy of the keys and values of the new notes."""
        stop = PAST_NOTES + notes * self.shape.candidates
        return self.cache.store[..., PAST_NOTES:stop, :].clone()

    def finish(self, notes: int) -> None:
        """Fill `result`: each note's onset, next place, pitch, surprise, rest before and length."""
        onset, place, gap, pitch, _ = self.notes[:notes].unbind(1)
        gap_logits, pitch_logits, rest_logits, tail_logits = self.logits[:notes].split(LOGITS, -1)
        surprise = -_chosen(gap_logits, gap - 1) - _chosen(pitch_logits, pitch - 1)
        rests = rest_logits.masked_fill(
            self._step.gaps > (gap - 1 - _SHORTEST_TAIL)[..., None], -1e4
        )
        shares = self.tables.length_shares[:, :notes].transpose(0, 1)[..., None]
        rest = _quantile(rests, shares) * (gap - 1 > _SHORTEST_TAIL)
        tail = _quantile(tail_logits, shares).clamp(min=_SHORTEST_TAIL)
        columns = (onset, place, pitch - 1 + PITCHES.start, surprise, rest, tail)
        self.result[:, :notes] = torch.stack([column.float() for column in columns])

    def _tree_bias(self) -> Tensor:
        """[H, K, key]: a candidate sees the past, and every Kth key after it."""
        candidates = self.shape.candidates
        keys = torch.arange(self.shape.notes * candidates, device=self.device)
        own = keys % candidates == torch.arange(candidates, device=self.device)[:, None]
        past = torch.arange(PAST_NOTES, device=self.device).expand(candidates, -1)
        places = torch.cat([past, torch.where(own, PAST_NOTES + keys // candidates, -1)], 1)
        # Softmax ignores a constant, so distances from the last note serve for every note.
        return tree_bias(self.network.sizes.heads, places)

    def _zeros(self, *size: int, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.zeros(size, dtype=dtype, device=self.device)


def _chosen(logits: Tensor, choice: Tensor) -> Tensor:
    return logits.log_softmax(-1).gather(-1, choice[..., None])[..., 0]


def _quantile(logits: Tensor, share: Tensor) -> Tensor:
    return (logits.softmax(-1).cumsum(-1) < share).sum(-1)


def _empty_tables(shape: Shape) -> Tables[np.ndarray]:
    lines, candidates, notes, places, onsets = shape

    def ints(*size: int) -> np.ndarray:
        return np.zeros((lines, *size), dtype=np.int64)

    def floats(*size: int) -> np.ndarray:
        return np.zeros((lines, *size), dtype=np.float32)

    return Tables(
        step_by_place=ints(places, len(STEP.values)),
        step_by_onset=ints(onsets, len(STEP.values)),
        placed_by_place=ints(places, len(PLACED.values)),
        placed_by_onset=ints(onsets, len(PLACED.values)),
        place_facts=ints(places, 6),
        following=ints(places, len(Advance)),
        opening=ints(len(LAST_NOTE)),
        surplus_ids=ints(2),
        onset_rewards=floats(places, onsets),
        gap_rewards=floats(len(GAPS)),
        pitch_by_place=floats(places, len(PITCHES)),
        pitch_by_onset=floats(onsets, 2, len(PITCHES)),
        advance_rewards=floats(places, len(Advance)),
        scales=floats(3),
        length_shares=floats(notes, candidates),
        noise=floats(notes, candidates, sum(CHOICES)),
    )
