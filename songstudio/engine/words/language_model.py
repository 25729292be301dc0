"""A pretrained language model as a scorer: it turns words into tokens, and chances back."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer

from songstudio.engine.words import prompts
from songstudio.engine.words.choosing import unusable
from songstudio.engine.words.lexicon import Lexicon
from songstudio.engine.words.pairs import Floats
from songstudio.engine.words.quantized import QuantizedDecoder, can_quantize
from songstudio.engine.words.scorer import NEXT_LINE_WORDS, Context, Extension, Scorer
from songstudio.engine.words.token_tree import Decoder, Node, TokenTree, chances
from songstudio.model.fields import Ints

_FRAGMENT_SHARE = 0.5  # of the words that begin with a piece of a word, about those that we list
# The weight of the odds that a line is over. Nothing tells better whether a reader will keep it.
_FINISHED = 4.5
_RELATED = 60


class _State(NamedTuple):
    context: Context
    node: Node
    opening: bool


class LanguageModel(Scorer):
    def __init__(self, folder: Path, name: str, lexicon: Lexicon, device: torch.device) -> None:
        self._lexicon = lexicon
        self.related = lru_cache(maxsize=8)(self._related)
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._tokenizer.no_padding()
            self._tokenizer.no_truncation()
            self._tree = TokenTree(load_decoder(folder, device))
            # By whether the word opens its line: its first token, and its share of that token.
            self._classes = [self._first_tokens(opening) for opening in (False, True)]
            examples = self._tokenizer.encode(prompts.EXAMPLES).ids
            with torch.inference_mode():  # the first line finds the examples read already
                self._tree.start([[*examples, self._tokenizer.get_vocab_size() - 1]])
        except (MemoryError, torch.OutOfMemoryError):
            raise
        except Exception as error:  # each of its libraries has errors of its own
            raise unusable(name, str(error).strip().partition("\n")[0][:200]) from error
        self._marks = {mark: self._encode("a", [mark])[0][0] for mark in prompts.endings(False)}

    def _related(self, theme: str) -> Floats:
        """From 0 to 1, how much naming the theme makes each word likelier than it is anyway."""
        first, shares = self._classes[False]
        texts = map(prompts.associations, (theme, prompts.NO_THEME))
        nodes = self._tree.start([self._tokenizer.encode(text).ids for text in texts])
        themed, plain = (chances(node).numpy()[first] for node in nodes)
        whole = self._lexicon.content & (shares == 0) & (self._lexicon.share == 0)
        order = np.argsort(-np.where(whole, themed - 0.7 * plain, -np.inf))
        related = np.zeros(self._lexicon.size)
        related[order[:_RELATED]] = np.linspace(0.9, 0.3, _RELATED)
        return related

    def begin(self, contexts: Sequence[Context]) -> list[_State]:
        texts = map(prompts.song_so_far, contexts)
        nodes = self._tree.start([self._tokenizer.encode(text).ids for text in texts])
        return [_State(*pair, True) for pair in zip(contexts, nodes, strict=True)]

    def extend(self, extensions: Sequence[Extension], closing: bool) -> tuple[list[_State], Floats]:
        own, onward = [], []
        for state, _, words in extensions:
            text = " ".join(word.text for word in words)
            tokens = self._spelt([text], state.opening)[0] if words else [self._marks[","]]
            own.append((state.node, tokens))
            onward.append((state.node, tokens + (self._lead_on(state, text) if closing else [])))
        grown = self._tree.grow(own + onward)
        states = [
            _State(state.context, node, False)
            for (state, _, _), (node, _) in zip(extensions, grown, strict=False)
        ]
        totals = np.array([total for _, total in grown[len(own) :]])
        if closing:
            totals += [
                self._finished(state) * extension.words[-1].text[-1].isalnum()
                for state, extension in zip(states, extensions, strict=True)
            ]
        return states, totals

    def next_words(self, states: Sequence[_State], places: Ints) -> Floats:
        classes = [(first[places], shares[places]) for first, shares in self._classes]
        return np.array(
            [
                chances(state.node).numpy()[first] + shares
                for state in states
                for first, shares in [classes[state.opening]]
            ]
        )

    def likeliest(self, states: Sequence[_State]) -> Floats:
        best = np.full(self._lexicon.size, -np.inf)
        for opening, (first, shares) in enumerate(self._classes):
            if rows := [chances(state.node) for state in states if state.opening == opening]:
                best = np.maximum(best, torch.stack(rows).amax(0).numpy()[first] + shares)
        return best

    def views(self, states: Sequence[_State]) -> Floats:
        views = np.array([state.node.state for state in states])
        return views / np.sqrt(np.square(views).mean(1, keepdims=True))

    def comma(self, states: Sequence[_State]) -> Floats:
        return np.array([float(chances(state.node)[self._marks[","]]) for state in states])

    def mark(self, state: _State) -> str | None:
        endings = self._endings(state, state.context.ends_sentence)
        return None if state.context.after else max(endings, key=endings.__getitem__).strip()

    def _endings(self, state: _State, ends_sentence: bool) -> dict[str, float]:
        marks = prompts.endings(ends_sentence)
        return {mark: float(chances(state.node)[self._marks[mark]]) for mark in marks}

    def _finished(self, state: _State) -> float:
        """Any mark will do to end a line, though one that suits its place is better."""
        any_mark, suited = (
            np.logaddexp.reduce(list(self._endings(state, ends_sentence).values()))
            for ends_sentence in (False, state.context.ends_sentence)
        )
        return float((_FINISHED - 1) * any_mark + suited * (not state.context.after))

    def _lead_on(self, state: _State, text: str) -> list[int]:
        """The tokens from the end of a line into the next, if that has its words."""
        if not (after := state.context.after):
            return []
        mark = prompts.endings(state.context.ends_sentence)[0] * text[-1].isalnum()
        opening = " ".join(word.text for word in after.words[:NEXT_LINE_WORDS])
        return self._encode("a", [f"{mark}\n{opening}"])[0]

    def _first_tokens(self, opening: bool) -> tuple[Ints, Floats]:
        """A word of several tokens gets its share, by use in songs, of its first one's chance."""
        spelt = self._spelt([*self._lexicon.words, "a"], opening)
        first = np.array([ids[0] for ids in spelt])
        whole = np.array([len(ids) == 1 for ids in spelt])
        use = np.exp(-self._lexicon.rarity)
        share = use / np.bincount(first, use)[first]
        share *= np.where(np.isin(first, first[whole]), 1, _FRAGMENT_SHARE)
        return first, np.where(whole, 0, np.log(share))

    def _spelt(self, texts: Sequence[str], opening: bool) -> list[list[int]]:
        if opening:
            return self._encode("a\n", [text[:1].upper() + text[1:] for text in texts])
        return self._encode("a", [f" {text}" for text in texts])

    def _encode(self, before: str, texts: Sequence[str]) -> list[list[int]]:
        """Tokenizers differ in how a text starts, so each is encoded as the sequel to another."""
        lead, *sequels = (
            self._tokenizer.encode(before + text, add_special_tokens=False).ids
            for text in ("", *texts)
        )
        return [ids[len(lead) :] or ids[-1:] for ids in sequels]


def load_decoder(folder: Path, device: torch.device) -> Decoder:
    if device.type == "cpu" and can_quantize(folder):
        return QuantizedDecoder(folder)
    from songstudio.engine.words.torch_decoder import TorchDecoder  # transformers is slow to load

    return TorchDecoder(folder, device)
