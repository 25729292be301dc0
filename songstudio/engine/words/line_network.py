"""A small word-level language model of lyrics, which writes a line towards its end.

An LSTM reads the song so far. A head then predicts the next word from its state and from what is
known of the line to come: the syllables left, a few words of which one will end it, and the theme.
Any of those may be withheld, so one state answers several questions.
"""

from collections.abc import Mapping
from enum import IntEnum

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

WORDS = 9000  # the commonest of the word list. Three more tokens follow them.
LINE_END, RARE, STANZA_END = range(WORDS, WORDS + 3)
MOST_LEFT = 16  # syllables; more count as this many
LEFT_UNKNOWN, ASK_ENDING = MOST_LEFT + 1, MOST_LEFT + 2  # the second predicts the line's last word
THEME_SIZE = 96
STATE_SIZE, LAYERS = 448, 2
_WORD_SIZE, _HEAD_SIZE, _HIDDEN_SIZE = 192, 320, 448
_LEVELS = 31  # each side of zero, in a stored weight


class Diction(IntEnum):
    PLAIN = 0
    HYMN = 1
    POEM = 2
    RAP = 3
    SLANG = 4
    VERSE = 5  # model-written, and the plainest


class _FeedForward(nn.Module):
    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.norm, self.dropout = nn.LayerNorm(_HEAD_SIZE), nn.Dropout(dropout)
        self.up = nn.Linear(_HEAD_SIZE, 2 * _HIDDEN_SIZE)
        self.down = nn.Linear(_HIDDEN_SIZE, _HEAD_SIZE)

    def forward(self, x: Tensor) -> Tensor:
        value, gate = self.up(self.norm(x)).chunk(2, -1)
        return x + self.down(self.dropout(value * F.silu(gate)))


class LineNetwork(nn.Module):
    def __init__(self, dropout: float = 0.0) -> None:
        super().__init__()
        self.words = nn.Embedding(WORDS + 3, _WORD_SIZE)  # also the output layer
        self.bias = nn.Parameter(torch.zeros(WORDS + 3))
        self.lstm = nn.LSTM(_WORD_SIZE, STATE_SIZE, LAYERS, batch_first=True, dropout=dropout)
        self.left = nn.Embedding(ASK_ENDING + 1, _HEAD_SIZE)
        self.diction = nn.Embedding(len(Diction), _HEAD_SIZE)
        self.state = nn.Linear(STATE_SIZE, _HEAD_SIZE)
        self.ending = nn.Linear(_WORD_SIZE, _HEAD_SIZE, bias=False)
        self.theme = nn.Linear(THEME_SIZE, _HEAD_SIZE, bias=False)
        self.head = nn.Sequential(
            _FeedForward(dropout / 2),
            _FeedForward(dropout / 2),
            nn.LayerNorm(_HEAD_SIZE),
            nn.Linear(_HEAD_SIZE, _WORD_SIZE),
        )

    def embedded(self, tokens: Tensor) -> Tensor:
        return 4 * self.words(tokens)

    def towards(self, endings: Tensor) -> Tensor:
        """[..., word size]: sets of possible last words, each padded with -1, as one vector."""
        given = (endings >= 0)[..., None]
        total = (self.words(endings.clamp(min=0)) * given).sum(-2)
        return total / given.sum(-2).clamp(min=1).sqrt()

    def logits(
        self, state: Tensor, left: Tensor, towards: Tensor, theme: Tensor, diction: Tensor
    ) -> Tensor:
        """`theme` is a unit vector of the word list's, or zero. So may `towards` be."""
        x = self.state(state) + self.left(left) + self.diction(diction)
        x = x + self.ending(4 * towards) + self.theme(4 * theme)
        return F.linear(self.head(x), self.words.weight, self.bias)

    def packed(self) -> dict[str, np.ndarray]:
        """Each matrix as small whole numbers, which compress well, and a scale for each row."""
        arrays = {}
        for name, tensor in self.state_dict().items():
            values = tensor.float().cpu().numpy()
            if values.ndim == 2:
                arrays[f"{name}.scale"] = scale = np.abs(values).max(1, keepdims=True) / _LEVELS
                values = np.rint(values / scale).astype(np.int8)
            arrays[name] = values
        return arrays

    @classmethod
    def unpacked(cls, arrays: Mapping[str, np.ndarray]) -> "LineNetwork":
        network = cls()
        network.load_state_dict(
            {
                name: torch.from_numpy(arrays[name] * arrays.get(f"{name}.scale", np.float32(1)))
                for name in network.state_dict()
            }
        )
        return network.eval().requires_grad_(False)
