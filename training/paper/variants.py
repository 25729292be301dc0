"""The paper's system with parts left out, and how each is trained."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from songstudio.model.layers import Sizes
from songstudio.model.masks import same_group
from songstudio.model.network import SongMASS
from training.batches import Batch
from training.config import Phase, Recipe
from training.losses import decoder_inputs, decoder_terms, output_nats
from training.paper.inputs import as_in_paper, line_numbers

_LINES = 32  # in a window; any later ones share the last number
_SAME_DECODER = {"lyric_to_melody": "melody_mass", "melody_to_lyric": "lyric_mass"}


@dataclass(frozen=True)
class Variant:
    pre_training: bool = True  # MASS on unpaired lyrics and melodies
    separate: bool = True  # an encoder and a decoder for each of the two
    supervised: bool = True  # the paired tasks join pre-training; fine-tuning always has them
    sentence: bool = True  # the mask of equation 6
    token: bool = True  # the loss of equation 8


FULL = "Full system"
VARIANTS = {
    FULL: Variant(),
    "Plain baseline": Variant(pre_training=False, sentence=False, token=False),
    "No pre-training": Variant(pre_training=False),
    "No separate encoders and decoders": Variant(separate=False),
    "No supervised loss": Variant(supervised=False),
    "No sentence constraint": Variant(sentence=False),
    "No token constraint": Variant(token=False),
    "Neither constraint": Variant(sentence=False, token=False),
}


class Subject(SongMASS):
    """The network as one variant has it.

    Both sides are also told each position's line number. Our positions are relative, so without
    it a decoder that lacks the sentence mask could never learn which line to read.
    """

    def __init__(self, sizes: Sizes, variant: Variant) -> None:
        super().__init__(sizes)
        self.variant = variant
        self.app_inputs = False
        self.line_embedding = nn.Parameter(torch.randn(_LINES, sizes.width) * 0.2)
        if not variant.separate:
            self.melody_encoder, self.lyric_decoder = self.lyric_encoder, self.melody_decoder

    @classmethod
    def of_app(cls, network: SongMASS) -> "Subject":
        """A model that was trained for the app, and knows no line numbers."""
        subject = cls(network.sizes, Variant())
        unnumbered = {"line_embedding": torch.zeros_like(subject.line_embedding)}
        subject.load_state_dict(network.state_dict() | unnumbered)
        subject.app_inputs = True
        return subject

    def numbered(self, inputs: Tensor, line: Tensor) -> Tensor:
        numbers = line_numbers(line).clamp(max=_LINES - 1)
        return inputs + nn.functional.embedding(numbers, self.line_embedding)

    def encode(self, source: dict[str, Tensor]) -> Tensor:
        if "syllables" in source:
            encoder, inputs = self.lyric_encoder, self.syllable_embedding(source["syllables"])
        else:
            encoder, inputs = self.melody_encoder, self.note_embedding(source["notes"])
        return encoder(self.numbered(inputs, source["line"]), source["song"])

    def mask(self, target: dict[str, Tensor], source: dict[str, Tensor]) -> Tensor:
        group = "line" if self.variant.sentence else "song"
        return same_group(target[group], source[group])

    def forward(self, batch: Batch) -> tuple[Tensor, list[Tensor]]:
        """The decoder's states and attention, for a batch that `as_in_paper` made."""
        target = batch.target
        decoder, inputs = decoder_inputs(self, target)
        source = decoder.source(self.encode(batch.source), self.mask(target, batch.source))
        return decoder(self.numbered(inputs, target["line"]), source, target["song"])


@dataclass(frozen=True)
class Trial(Recipe):
    """A recipe for one variant."""

    variant: Variant = VARIANTS[FULL]

    @classmethod
    def of(cls, recipe: Recipe, variant: Variant, seed: int) -> "Trial":
        phases = tuple(_without_tasks(phase, variant) for phase in recipe.phases)
        return replace(cls(**vars(recipe)), phases=phases, seed=seed, variant=variant)

    def network(self) -> Subject:
        return Subject(self.sizes, self.variant)

    def terms(self, network: SongMASS, batch: Batch) -> dict[str, Tensor]:
        batch = as_in_paper(batch)
        state, attention = network(batch)
        found = decoder_terms(batch, output_nats(network, batch.target, state), attention)
        if not self.variant.token:
            found.pop("attention", None)
        return found


def _without_tasks(phase: Phase, variant: Variant) -> Phase:
    """A task that is left out gives its rows to the other task of its decoder."""
    tasks = dict(phase.tasks)
    for paired, mass in _SAME_DECODER.items():
        if mass in tasks and not (variant.pre_training and variant.supervised):
            kept, dropped = (mass, paired) if variant.pre_training else (paired, mass)
            tasks[kept] = replace(tasks[kept], rows=tasks[kept].rows + tasks.pop(dropped).rows)
    return replace(phase, tasks=tasks)
