"""Runs any causal language model with transformers. It is read as data: none of its code is run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache
from transformers.utils import logging

from songstudio.engine.words.probe import scores_trees
from songstudio.engine.words.token_tree import VIEWED_DEPTH, Reading
from songstudio.model.device import has_bfloat16
from songstudio.model.fields import Ints

_LOCAL: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
_UNFIT = "it is of a kind that the search cannot run, or its tokenizer is another's"


class TorchDecoder:
    """A `token_tree.Decoder`. A folder that cannot be used raises an error that says why."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
        loaded: Any = AutoModelForCausalLM.from_pretrained(
            folder, dtype=dtype, use_safetensors=True, output_loading_info=True, **_LOCAL
        )
        model, report = loaded
        if report["missing_keys"]:  # they would be left at random
            raise ValueError("its weights do not match its config.json")
        self._model = model.to(device).eval()
        self._cache: Any = DynamicCache()
        tokenizer = AutoTokenizer.from_pretrained(folder, **_LOCAL)
        try:
            faithful = scores_trees(self._model, tokenizer)
        except torch.OutOfMemoryError:
            raise
        except Exception as error:  # each kind of model fails in its own way
            raise ValueError(_UNFIT) from error
        if not faithful:
            raise ValueError(_UNFIT)

    def feed(self, tokens: Sequence[int], places: Ints, seen: np.ndarray, rows: Ints) -> Reading:
        dtype = self._model.dtype
        mask = torch.where(self._tensor(seen), 0, torch.finfo(dtype).min).to(dtype)
        output = self._model(
            self._tensor(tokens)[None],
            attention_mask=mask[None, None],
            position_ids=self._tensor(places)[None],
            cache=self._cache,
            logits_to_keep=self._tensor(rows),
            output_hidden_states=True,
        )
        states = output.hidden_states[int(VIEWED_DEPTH * (len(output.hidden_states) - 1))]
        return Reading(
            output.logits[0].float().log_softmax(-1).cpu(),
            states[0, self._tensor(rows)].float().cpu(),
        )

    def keep(self, kept: Ints) -> None:
        if not len(kept):
            self._cache = DynamicCache()
        places = self._tensor(kept)
        for layer in self._cache.layers:
            layer.keys, layer.values = layer.keys[:, :, places], layer.values[:, :, places]

    def _tensor(self, values: Any) -> Tensor:
        return torch.as_tensor(values, device=self._model.device)
