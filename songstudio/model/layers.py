"""A pre-norm Transformer stack with a key/value cache. B batch, T time, H heads, D width."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from songstudio.model.fields import Fields
from songstudio.model.masks import causal_bias, distance_bias, same_group

_Network = TypeVar("_Network", bound=nn.Module)


def for_inference(network: _Network) -> _Network:
    """Freezes it, and stores its matrices by column: a CPU then multiplies a few rows faster."""
    for layer in network.requires_grad_(False).modules():
        if isinstance(layer, nn.Linear):
            layer.weight.data = layer.weight.T.contiguous().T
    return network.eval()


@dataclass(frozen=True)
class Sizes:
    width: int = 192
    heads: int = 4
    feed_forward: int = 512
    encoder_layers: int = 2
    decoder_layers: int = 3
    context: int = 128  # positions in a training window, and remembered while decoding
    dropout: float = 0.1


class FieldEmbedding(nn.Module):
    """The sum of one learnt vector for each field."""

    offsets: Tensor

    def __init__(self, fields: Fields, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(fields.size, width) * 0.1)
        self.register_buffer("offsets", torch.tensor(fields.offsets), persistent=False)

    def forward(self, rows: Tensor) -> Tensor:  # [B, T, field] -> [B, T, D]
        summed = F.embedding_bag((rows + self.offsets).flatten(0, -2), self.weight, mode="sum")
        return summed.view(*rows.shape[:-1], -1)


class FeedForward(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.up = nn.Linear(width, hidden, bias=False)
        self.down = nn.Linear(hidden, width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.down(F.gelu(self.up(self.norm(x))))


class Cache:
    """Keys and values of what a decoder has read, for several candidates, allocated once."""

    def __init__(self, sizes: Sizes, candidates: int, room: int, device: torch.device) -> None:
        """`room` is the most positions that it holds beyond the context."""
        self.length = 0
        capacity = sizes.context + room
        shape = (2, candidates, sizes.heads, capacity, sizes.width // sizes.heads)
        self.store = torch.zeros(sizes.decoder_layers, *shape, device=device)
        self.bias = causal_bias(sizes.heads, capacity, device)[None]

    def extend(self, layer: int, keys_values: Tensor) -> Sequence[Tensor]:
        """Store [2, B, H, T, d] and return all so far. With B = 1, all candidates get it."""
        batch, stop = keys_values.shape[1], self.length + keys_values.shape[3]
        self.store[layer, :, :, :, self.length : stop] = keys_values
        return self.store[layer, :, :batch, :, :stop].unbind()

    def reserve(self, count: int) -> None:
        """Make room for more positions, for a caller that brings its own bias."""
        if self.length + count > self.store.shape[-2]:
            self.store = F.pad(self.store, (0, 0, 0, self.length + count))


class Source(NamedTuple):
    """What a decoder reads through cross-attention."""

    keys_values: list[Tensor]  # for each layer, [2, B, H, S, d]
    mask: Tensor | None = None  # [B, 1, T, S]

    def span(self, start: int, stop: int) -> "Source":
        """These positions alone: the sentence-level mask, without the cost of masked scores."""
        return Source([layer[..., start:stop, :] for layer in self.keys_values])


def _split_heads(x: Tensor, parts: int, heads: int) -> Tensor:
    """[B, T, parts * D] -> [parts, B, H, T, d]"""
    return x.view(x.shape[0], x.shape[1], parts, heads, -1).permute(2, 0, 3, 1, 4)


def _attend(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None
) -> tuple[Tensor, Tensor]:
    """Equations 4 and 5: the result [B, T, D], and the weights [B, H, T, S].

    Written out because the weights are wanted, and because at these lengths torch's fused
    kernel trains three times slower on a CPU.
    """
    scores = query * key.shape[-1] ** -0.5 @ key.mT
    weights = (scores if mask is None else scores + mask.to(scores.dtype)).softmax(-1)
    return (weights @ value).transpose(1, 2).flatten(2), weights


class SelfAttention(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.heads = sizes.heads
        self.norm = nn.LayerNorm(sizes.width)
        self.qkv = nn.Linear(sizes.width, 3 * sizes.width, bias=False)
        self.out = nn.Linear(sizes.width, sizes.width, bias=False)

    def forward(
        self, x: Tensor, bias: Tensor, cache: Cache | None = None, layer: int = 0
    ) -> Tensor:
        qkv = _split_heads(self.qkv(self.norm(x)), 3, self.heads)
        if not cache:
            return self.out(_attend(qkv[0], qkv[1], qkv[2], bias)[0])
        key, value = cache.extend(layer, qkv[1:])
        result = F.scaled_dot_product_attention(qkv[0], key, value, bias)
        return self.out(result.transpose(1, 2).flatten(2))


class CrossAttention(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.heads = sizes.heads
        self.norm = nn.LayerNorm(sizes.width)
        self.query = nn.Linear(sizes.width, sizes.width, bias=False)
        self.key_value = nn.Linear(sizes.width, 2 * sizes.width, bias=False)
        self.out = nn.Linear(sizes.width, sizes.width, bias=False)

    def forward(self, x: Tensor, keys_values: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """The update to x, and the attention weights."""
        key, value = keys_values.unbind()
        # Candidates that share one source attend to it as a single row of queries.
        query = self.query(self.norm(x)).view(key.shape[0], -1, self.heads, key.shape[-1])
        result, weights = _attend(query.transpose(1, 2), key, value, mask)
        return self.out(result).view_as(x), weights


class Encoder(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        depth = range(sizes.encoder_layers)
        self.attend = nn.ModuleList(SelfAttention(sizes) for _ in depth)
        self.feed = nn.ModuleList(FeedForward(sizes.width, sizes.feed_forward) for _ in depth)
        self.norm = nn.LayerNorm(sizes.width)

    def forward(self, x: Tensor, songs: Tensor | None = None) -> Tensor:
        bias = distance_bias(self.sizes.heads, x.shape[1], x.shape[1], x.device)[None]
        if songs is not None:
            bias = bias + same_group(songs, songs)
        x = F.dropout(x, self.sizes.dropout, self.training)
        for attend, feed in zip(self.attend, self.feed, strict=True):
            x = x + attend(x, bias)
            x = x + feed(x)
        return self.norm(x)


class Decoder(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        depth = range(sizes.decoder_layers)
        self.attend = nn.ModuleList(SelfAttention(sizes) for _ in depth)
        self.cross = nn.ModuleList(CrossAttention(sizes) for _ in depth)
        self.feed = nn.ModuleList(FeedForward(sizes.width, sizes.feed_forward) for _ in depth)
        self.norm = nn.LayerNorm(sizes.width)

    def source(self, encoded: Tensor, mask: Tensor | None = None) -> Source:
        projected = [cross.get_submodule("key_value")(encoded) for cross in self.cross]
        return Source([_split_heads(x, 2, self.sizes.heads) for x in projected], mask)

    def forward(
        self,
        x: Tensor,
        source: Source,
        songs: Tensor | None = None,
        cache: Cache | None = None,
        bias: Tensor | None = None,
    ) -> tuple[Tensor, list[Tensor]]:
        """The states [B, T, D], and each layer's cross-attention. `bias` is causal by default."""
        length = x.shape[1]
        if bias is None and cache:
            bias = cache.bias[:, :, cache.length : cache.length + length, : cache.length + length]
        elif bias is None:
            bias = causal_bias(self.sizes.heads, length, x.device)[None]
        if songs is not None:
            bias = bias + same_group(songs, songs)
        attention = []
        x = self._drop(x)
        layers = zip(self.attend, self.cross, self.feed, source.keys_values, strict=True)
        for layer, (attend, cross, feed, keys_values) in enumerate(layers):
            x = x + self._drop(attend(x, bias, cache, layer))
            update, weights = cross(x, keys_values, source.mask)
            x = x + update
            x = x + self._drop(feed(x))
            attention.append(weights)
        if cache:
            cache.length += length
        return self.norm(x), attention

    def _drop(self, x: Tensor) -> Tensor:
        return F.dropout(x, self.sizes.dropout) if self.training else x
