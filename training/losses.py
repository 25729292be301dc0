"""The terms of the paper's loss (equations 1 to 9) for one batch."""

import torch
from torch import Tensor
from torch.nn import functional as F

from songstudio.model.layers import Decoder
from songstudio.model.masks import same_group
from songstudio.model.network import SongMASS
from training.batches import Batch


def terms(network: SongMASS, batch: Batch) -> dict[str, Tensor]:
    """`tokens` is nats a note or a word; `attention` and `held` come with the supervised tasks."""
    source = batch.source
    encoded = encode(network, batch)
    found = decoder_terms(batch, *decode(network, batch, encoded))
    if "held" in source:
        known = source["held"].ge(0).sum().clamp(min=1)
        found["held"] = _nats(network.held_head(encoded), source["held"]).sum() / known
    return found


def decoder_terms(batch: Batch, nats: Tensor, attention: list[Tensor]) -> dict[str, Tensor]:
    target = batch.target
    count = (target["words"] if "words" in target else target["line"]).ge(0).sum()
    found = {"tokens": nats.sum() / count.clamp(min=1)}
    if "syllable" in target:
        found["attention"] = attention_loss(attention[-1].float().mean(1), batch)
    return found


def encode(network: SongMASS, batch: Batch) -> Tensor:
    if "syllables" in batch.source:
        return network.encode_lyric(batch.source["syllables"], batch.source["song"])
    return network.encode_melody(batch.source["notes"], batch.source["song"])


def decode(network: SongMASS, batch: Batch, encoded: Tensor) -> tuple[Tensor, list[Tensor]]:
    """`output_nats`, and the attention."""
    target = batch.target
    mask = same_group(target["line"], batch.source["line"])
    decoder, inputs = decoder_inputs(network, target)
    state, attention = decoder(inputs, decoder.source(encoded, mask), target["song"])
    return output_nats(network, target, state), attention


def decoder_inputs(network: SongMASS, target: dict[str, Tensor]) -> tuple[Decoder, Tensor]:
    if "words" in target:
        return network.lyric_decoder, network.word_embedding(target["word_steps"])
    return network.melody_decoder, network.step_embedding(target["steps"])


def output_nats(network: SongMASS, target: dict[str, Tensor], state: Tensor) -> Tensor:
    """The total nats of each output: the words, or each of a note's parts."""
    if "words" in target:
        asked = target["words"].flatten().ge(0).nonzero()[:, 0]
        # Padded to a multiple of 64: the CPU compiles a new kernel for each new shape.
        asked_words = F.pad(target["words"].flatten()[asked], (0, -len(asked) % 64), value=-1)
        logits = network.word_logits(state.flatten(0, 1)[F.pad(asked, (0, -len(asked) % 64))])
        return _nats(logits, asked_words).sum()[None]
    heads = network.note_heads(state, target["steps"], target["placed"], target["pitched"])
    parts = zip(heads, target["targets"].unbind(-1), strict=True)
    return torch.stack([_nats(logits, classes).sum() for logits, classes in parts])


def attention_loss(weights: Tensor, batch: Batch) -> Tensor:
    """Equation 8: the mean distance of weights [B, T, S] from the true alignment.

    Weight outside the line counts too, or an unmasked decoder would gain by looking away.
    """

    def same(name: str) -> Tensor:
        ours = batch.target[name][:, :, None]
        return (ours == batch.source[name][:, None, :]) & (ours >= 0)

    in_line = same("line")
    aligned = in_line & same("syllable")
    expected = aligned / aligned.sum(-1, keepdim=True).clamp(min=1)  # equation 7
    return ((weights - expected).abs() * in_line.any(-1, keepdim=True)).sum() / in_line.sum()


def _nats(logits: Tensor, classes: Tensor) -> Tensor:
    logits = logits.float().flatten(0, -2)
    return F.cross_entropy(logits, classes.flatten(), ignore_index=-1, reduction="none")
