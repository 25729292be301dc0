"""SongMASS: an encoder and a decoder for lyrics, and another pair for melodies."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from songstudio.model.grid import BAR_STEPS, FIRST_POSITION, POSITIONS
from songstudio.model.layers import Decoder, Encoder, FeedForward, FieldEmbedding, Sizes
from songstudio.model.lyric import MAX_WORDS, SYLLABLE
from songstudio.model.melody import GAPS, INTERVALS, NOTE, PITCHED, PLACED, STEP
from songstudio.model.phrase import PITCHES, Advance


class NoteHeads(nn.Module):
    """Settles one note from the decoder's state: onset, then pitch, then what follows.

    Onsets are scored both as a gap and as a place in the bar, and pitches both as a degree and as
    an interval, so that what is learnt of a downbeat or a step holds however it is reached.
    """

    landing: Tensor
    leap: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gap = nn.Linear(width, len(GAPS) + len(POSITIONS))
        self.placed_embedding = FieldEmbedding(PLACED, width)
        self.placed_feed = FeedForward(width, 2 * width)
        self.pitch = nn.Linear(width, len(PITCHES) + len(INTERVALS))
        self.pitched_embedding = FieldEmbedding(PITCHED, width)
        self.pitched_feed = FeedForward(width, width)
        self.ending = nn.Linear(width, len(Advance) + 2 * len(GAPS))

        # For each id of the last note's position or pitch, where each choice's second score is.
        gaps, pitches = torch.tensor(GAPS), torch.tensor(PITCHES)
        bars = zip(FIRST_POSITION, BAR_STEPS, strict=True)
        landing = [first + (step + gaps) % steps for first, steps in bars for step in range(steps)]
        leap = (pitches - pitches[:, None]).clamp(INTERVALS[0], INTERVALS[-1]) - INTERVALS[0]
        self.register_buffer("landing", F.pad(torch.stack(landing), (0, 0, 1, 0)), persistent=False)
        self.register_buffer("leap", F.pad(leap, (0, 0, 1, 0)), persistent=False)

    def gap_logits(self, state: Tensor, steps: Tensor) -> Tensor:
        by_gap, by_position = self.gap(state).split([len(GAPS), len(POSITIONS)], -1)
        return by_gap + by_position.gather(-1, self.landing[steps[..., STEP["position"]]])

    def pitch_logits(self, state: Tensor, steps: Tensor, placed: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, and the state to pass on to `ending_logits`."""
        state = state + self.placed_embedding(placed)
        state = state + self.placed_feed(state)
        by_pitch, by_interval = self.pitch(state).split([len(PITCHES), len(INTERVALS)], -1)
        return by_pitch + by_interval.gather(-1, self.leap[steps[..., STEP["pitch"]]]), state

    def ending_logits(self, state: Tensor, pitched: Tensor) -> tuple[Tensor, ...]:
        """Logits for advance, rest and tail."""
        state = state + self.pitched_embedding(pitched)
        state = state + self.pitched_feed(state)
        return self.ending(state).split([len(Advance), len(GAPS), len(GAPS)], -1)

    def forward(
        self, state: Tensor, steps: Tensor, placed: Tensor, pitched: Tensor
    ) -> list[Tensor]:
        """Logits for each of TARGETS, where the notes are known."""
        pitch, placed_state = self.pitch_logits(state, steps, placed)
        return [self.gap_logits(state, steps), pitch, *self.ending_logits(placed_state, pitched)]


class SongMASS(nn.Module):
    """Either encoder can feed either decoder, which gives the paper's four tasks.

    The two directions share no weights, so each is fine-tuned on its own loss in one network.
    """

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.syllable_embedding = FieldEmbedding(SYLLABLE, sizes.width)
        self.lyric_encoder = Encoder(sizes)
        self.step_embedding = FieldEmbedding(STEP, sizes.width)
        self.melody_decoder = Decoder(sizes)
        self.note_heads = NoteHeads(sizes.width)

        self.note_embedding = FieldEmbedding(NOTE, sizes.width)
        self.melody_encoder = Encoder(sizes)
        self.held_head = nn.Linear(sizes.width, 2)  # does this note carry on a syllable?
        self.word_embedding = FieldEmbedding(SYLLABLE, sizes.width)
        self.lyric_decoder = Decoder(sizes)
        self.word_bias = nn.Parameter(torch.zeros(MAX_WORDS))

    @property
    def device(self) -> torch.device:
        return self.word_bias.device

    def encode_lyric(self, syllables: Tensor, songs: Tensor | None = None) -> Tensor:
        return self.lyric_encoder(self.syllable_embedding(syllables), songs)

    def encode_melody(self, notes: Tensor, songs: Tensor | None = None) -> Tensor:
        return self.melody_encoder(self.note_embedding(notes), songs)

    def word_logits(self, state: Tensor) -> Tensor:
        return F.linear(state, self.word_embedding.weight[1 : MAX_WORDS + 1], self.word_bias)
