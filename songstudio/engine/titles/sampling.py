"""Drawing titles from the network, for many playlists at once.

A title may only run through trigrams that training saw in its style, and through slots that the
playlist fills. So it is fluent and faithful by construction, and the network chooses what is apt.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from songstudio.engine.titles.facts import Facts
from songstudio.engine.titles.members import members
from songstudio.model.titles import words as w
from songstudio.model.titles.folder import TitleModel, stacked
from songstudio.model.titles.network import Keys

_LEAST_ODDS = 0.04  # against the likeliest word: below this are the words of other kinds of music


class Draw(NamedTuple):
    style: str
    words: tuple[str, ...]
    log_chance: float


class Sampler:
    def __init__(self, model: TitleModel) -> None:
        self._model = model
        vocabulary = model.vocabulary
        trigrams = model.trigrams.tolist()
        # A state is a style and the last two tokens. State 0 is a title that has ended.
        states = {state: n for n, state in enumerate(sorted({(*row[:3],) for row in trigrams}), 1)}
        self._openings = {vocabulary.words[s][1:-1]: n for (s, _, b), n in states.items() if s == b}
        self._choices = 1 + max(row[3] for row in trigrams)  # suggestible words are numbered first
        ways: list[list[tuple[int, int]]] = [[] for _ in range(len(states) + 1)]
        for style, a, b, c in trigrams:
            ways[states[style, a, b]].append((c, states.get((style, b, c), 0)))
        # For each state, the tokens that may come next, padded, and the state that each leads to.
        table = np.zeros((2, len(ways), max(map(len, ways))), np.int32)
        for state, found in enumerate(ways):
            table[:, state, : len(found)] = np.reshape(found, (-1, 2)).T
        self._options, self._following = torch.from_numpy(table)
        self._slots = [vocabulary.number(slot) for slot in w.SLOTS]

    @torch.inference_mode()
    def draw(
        self, playlists: Sequence[Facts], styles: Sequence[Sequence[str]], round_: int
    ) -> list[list[Draw]]:
        """One draw for each of a playlist's `styles`, less those that end badly.

        Each playlist has its own stream of chance, so its neighbours do not change its draws.
        """
        model, network = self._model, self._model.network
        each, length = len(styles[0]), network.sizes.title_tokens + 1
        inputs = [members(facts, model.ids, network.sizes.members) for facts in playlists]
        memory = model.encode(stacked(inputs))
        streams = [np.random.default_rng([facts.seed, round_]) for facts in playlists]
        luck = torch.from_numpy(np.hstack([s.random((length, each), np.float32) for s in streams]))
        open_words = torch.ones(len(playlists), self._choices, dtype=torch.bool)
        filled = [[slot in facts.slots for slot in w.SLOTS] for facts in playlists]
        open_words[:, w.PAD] = False
        open_words[:, self._slots] = torch.tensor(filled)

        flat = [style for row in styles for style in row]
        state = torch.tensor([self._openings.get(style, 0) for style in flat])
        tokens = torch.zeros(len(flat), length + 1, dtype=torch.long)
        tokens[:, 0] = torch.tensor([model.vocabulary.number(w.opening(style)) for style in flat])
        log_chance = torch.zeros(len(flat))
        weight, bias = network.head.weight[: self._choices], network.head.bias[: self._choices]
        past: list[Keys] = []
        rows = torch.arange(len(flat))
        for step in range(length):
            going = state[rows] != 0
            rows, past = rows[going], [(key[going], value[going]) for key, value in past]
            if not len(rows):
                break
            alive = replace(memory, alive=(state != 0).view(len(playlists), each))
            hidden, past = network.decode(tokens[rows, step, None], alive, past)
            options, following = self._options[state[rows]], self._following[state[rows]]
            widest = int((options != w.PAD).sum(1).max())
            options = options[:, :widest].long()
            allowed = open_words[rows[:, None] // each, options]
            logits = torch.addmm(bias, hidden[:, 0], weight.T).gather(1, options)
            chances = logits.masked_fill_(~allowed, -1e4).softmax(-1)
            chances *= chances >= _LEAST_ODDS * chances.amax(-1, keepdim=True)
            running = chances.cumsum(-1)
            pick = torch.searchsorted(running, (1 - luck[step, rows, None]) * running[:, -1:])
            sound = allowed.gather(1, pick)[:, 0]  # else every way on needs a slot that is empty
            tokens[rows, step + 1] = options.gather(1, pick)[:, 0] * sound
            state[rows] = following.gather(1, pick)[:, 0].long() * sound
            log_chance[rows] += chances.gather(1, pick)[:, 0].log()

        draws: list[list[Draw]] = [[] for _ in playlists]
        words = model.vocabulary.words
        for n, (row, score) in enumerate(zip(tokens.tolist(), log_chance.tolist(), strict=True)):
            if w.END in row:
                title = tuple(words[token] for token in row[1 : row.index(w.END)])
                draws[n // each].append(Draw(flat[n], title, score))
        return draws
