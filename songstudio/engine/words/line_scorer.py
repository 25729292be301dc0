"""The bundled line model as a scorer. It is the one that knows where a line is heading."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from songstudio.engine.words import line_network as ln
from songstudio.engine.words.lexicon import Lexicon
from songstudio.engine.words.pairs import Floats
from songstudio.engine.words.scorer import NEXT_LINE_WORDS, Context, Extension, Scorer
from songstudio.model.fields import Ints
from songstudio.model.layers import for_inference
from songstudio.model.melody import Genre
from songstudio.song import Word
from songstudio.text import common

FILE = "line-model.npz"
MOST_ENDINGS = 6  # that it has learnt to head for at once
# Both were fitted to a reader's verdicts on 1,300 candidates.
_FINISHED = 3.0  # the weight of the odds that a line is over, since a cut-off one is useless
_RUN_ON = -6.0  # for going on where the line was sure to be over, which is how it loses its sense


@dataclass(frozen=True, eq=False)
class _Aim:
    context: Context
    towards: Tensor
    theme: Tensor
    diction: int


@dataclass(frozen=True, eq=False)
class _State:
    aim: _Aim
    memory: Tensor  # [hidden or cell, layer, channel]
    free: np.ndarray  # the log chance of each token, not knowing how the line ends
    aimed: np.ndarray  # and knowing it

    def worth(self, tokens: int | Ints) -> Floats:
        going_on = np.not_equal(tokens, ln.LINE_END)
        return self.free[tokens] + going_on * _RUN_ON * np.exp(self.free[ln.LINE_END])


class LineScorer(Scorer):
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        with np.load(common.FOLDER / FILE) as arrays:
            self._network = for_inference(ln.LineNetwork.unpacked(dict(arrays)))
        words = self._network.words.weight  # it is also the output layer
        words.data = words.T.contiguous().T
        self._remember = lru_cache(maxsize=256)(self._memory_after)

    def endings(self, context: Context) -> Floats:
        """For each word of the lexicon, the log chance that it ends a line that starts here."""
        aim, memory = self._aim(context), self._memory(context)
        chances = self._chances([aim], memory[None], [ln.ASK_ENDING], 0 * aim.towards[None])
        return chances[0, self._lexicon.token] + self._lexicon.share

    def begin(self, contexts: Sequence[Context]) -> list[_State]:
        memories = torch.stack(list(map(self._memory, contexts)))
        return self._states(list(map(self._aim, contexts)), memories, [0] * len(contexts))

    def extend(self, extensions: Sequence[Extension], closing: bool) -> tuple[list[_State], Floats]:
        lexicon = self._lexicon
        runs = [self._tokens(extension.words) for extension in extensions]
        stops = [x.slot + sum(len(word.syllables) for word in x.words) for x in extensions]
        states, totals = self._advance([extension.state for extension in extensions], runs, stops)
        totals += [lexicon.share[lexicon.places(x.words)].sum() for x in extensions]
        if closing:
            afters = [state.aim.context.after for state in states]
            runs = [
                [ln.LINE_END, *self._tokens(x.words[:NEXT_LINE_WORDS])] if x else [] for x in afters
            ]
            totals += self._advance(states, runs, stops)[1]
            totals += [
                (_FINISHED - bool(run)) * state.free[ln.LINE_END]
                for state, run in zip(states, runs, strict=True)
            ]
        return states, totals

    def _advance(
        self, states: Sequence[_State], runs: Sequence[list[int]], stops: Sequence[int]
    ) -> tuple[list[_State], Floats]:
        """Each state after its run of tokens, which ends at a slot, and the run's worth."""
        states, totals = list(states), np.zeros(len(states))
        for step in range(max(map(len, runs))):
            rows = [row for row, run in enumerate(runs) if step < len(run)]
            tokens = [runs[row][step] for row in rows]
            totals[rows] += [states[row].worth(t) for row, t in zip(rows, tokens, strict=True)]
            before = torch.stack([states[row].memory for row in rows])
            memories = self._read(torch.tensor(tokens)[:, None], before)
            new = self._states([states[r].aim for r in rows], memories, [stops[r] for r in rows])
            for row, state in zip(rows, new, strict=True):
                states[row] = state
        return states, totals

    def next_words(self, states: Sequence[_State], places: Ints) -> Floats:
        tokens = self._lexicon.token[places]
        return np.array([state.worth(tokens) for state in states]) + self._lexicon.share[places]

    def likeliest(self, states: Sequence[_State]) -> Floats:
        best = np.max([state.aimed for state in states], axis=0)
        return best[self._lexicon.token] + self._lexicon.share

    def views(self, states: Sequence[_State]) -> Floats:
        return np.array([state.memory[0, -1] for state in states])

    def guidance(self, states: Sequence[_State], places: Ints) -> Floats:
        """By Bayes's rule, from how much likelier a word is once the line's end is known."""
        tokens = self._lexicon.token[places]
        return np.array([state.aimed[tokens] - state.free[tokens] for state in states])

    def _aim(self, context: Context) -> _Aim:
        endings = [place for place in context.endings[:MOST_ENDINGS] if place < ln.WORDS]
        sacred = context.conditions.genre is Genre.HYMN and not context.theme
        return _Aim(
            context,
            self._network.towards(torch.tensor([*endings, -1])),
            torch.from_numpy(self._lexicon.listed.meaning(context.theme)),
            ln.Diction.HYMN if sacred else ln.Diction.VERSE,
        )

    def _memory(self, context: Context) -> Tensor:
        rows: list[tuple[int, ...]] = []
        for stanza in context.before:
            rows.append((ln.STANZA_END,))
            rows += [(*self._tokens(line.words), ln.LINE_END) for line in stanza.lines]
        return self._remember(tuple(rows))

    def _memory_after(self, rows: tuple[tuple[int, ...], ...]) -> Tensor:
        if not rows:
            return torch.zeros(2, ln.LAYERS, ln.STATE_SIZE)
        return self._read(torch.tensor(rows[-1:]), self._remember(rows[:-1])[None])[0]

    def _read(self, tokens: Tensor, memories: Tensor) -> Tensor:
        hidden, cell = memories.permute(1, 2, 0, 3).contiguous()
        # oneDNN would repack the weights at every call, which takes ten times as long as a step.
        with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
            _, after = self._network.lstm(self._network.embedded(tokens), (hidden, cell))
        return torch.stack(after).permute(2, 0, 1, 3)

    def _states(self, aims: list[_Aim], memories: Tensor, slots: Sequence[int]) -> list[_State]:
        sizes = (len(aim.context.slots) - slot for aim, slot in zip(aims, slots, strict=True))
        left = [ln.LEFT_UNKNOWN] * len(aims) + [min(size, ln.MOST_LEFT) for size in sizes]
        towards = torch.stack([aim.towards for aim in aims])
        chances = self._chances(
            2 * aims, torch.cat([memories, memories]), left, torch.cat([0 * towards, towards])
        )
        return list(map(_State, aims, memories, chances[: len(aims)], chances[len(aims) :]))

    def _chances(
        self, aims: Sequence[_Aim], memories: Tensor, left: Sequence[int], towards: Tensor
    ) -> np.ndarray:
        themes = torch.stack([aim.theme for aim in aims])
        dictions = torch.tensor([aim.diction for aim in aims])
        top = memories[:, 0, -1]
        logits = self._network.logits(top, torch.tensor(left), towards, themes, dictions)
        return logits.log_softmax(-1).numpy()

    def _tokens(self, words: Sequence[Word]) -> list[int]:
        return [int(self._lexicon.token[place]) for place in self._lexicon.places(words)]
