"""The melody step: one note of every candidate of several lines, on any device.

Nothing here reads a value back or makes a tensor on the host. So a device never waits inside a
line, and the step can be recorded as a graph. After a change, run `python -m training.graphs`.

N lines, K candidates, S syllables, L layers, H heads.
"""

import numpy as np
import torch
from torch import Tensor, nn

from songstudio.engine.melody import rewards
from songstudio.engine.melody.tables import CHOICES, LAST_NOTE, Tables
from songstudio.model.layers import Cache, Source
from songstudio.model.melody import GAPS, INTERVALS, PLACED, STEP
from songstudio.model.network import SongMASS
from songstudio.model.phrase import PITCHES, Advance

LOGITS = (len(GAPS), len(PITCHES), len(GAPS), len(GAPS))  # of the gap, pitch, rest and tail


class Step(nn.Module):
    gaps: Tensor
    hold: Tensor
    misstressed: Tensor
    leap_rewards: Tensor
    interval_ids: Tensor

    def __init__(self, network: SongMASS) -> None:
        super().__init__()
        self.embedding, self.decoder = network.step_embedding, network.melody_decoder
        self.heads = network.note_heads
        constants = {
            "gaps": np.array(GAPS),
            "hold": rewards.FORBIDDEN * (np.array(Advance) == Advance.HOLD),
            "misstressed": rewards.misstressed(),
            "leap_rewards": rewards.for_leaps(),
            "interval_ids": _interval_ids(),
        }
        for name, values in constants.items():
            kind = torch.float32 if values.dtype.kind == "f" else torch.int64
            self.register_buffer(name, torch.tensor(values, dtype=kind, device=network.device))

    def forward(
        self,
        tables: Tables[Tensor],
        note: Tensor,
        last: Tensor,
        source: Source,
        bias: Tensor,
        cache: Cache,
    ) -> tuple[Tensor, Tensor]:
        """Settles the note's onset, its pitch, then what follows. Returns it and its `LOGITS`.

        A note is [5, N, K]: its onset, the next place, and the ids of its gap, pitch and interval.
        """
        last_onset, place, last_gap, last_pitch, last_interval = last.unbind()
        line = torch.arange(place.shape[0], device=place.device)[:, None]
        onsets = tables.step_by_onset.shape[1]
        at = line * tables.following.shape[1] + place
        given, stress, final, held, hold_onset, hold_note = _rows(tables.place_facts, at).unbind(-1)
        gap_sharpness, pitch_sharpness, stress_reward = tables.scales[:, None].split(1, -1)
        noise = tables.noise.index_select(1, note).squeeze(1)
        gap_noise, pitch_noise, advance_noise = noise.split(CHOICES, -1)

        # What `Brief.step_rows` gives for each candidate as it stands.
        rows = _rows(tables.step_by_place, at)
        rows = rows + _rows(tables.step_by_onset, line * onsets + last_onset)
        offset = _pair(self.interval_ids, rows[..., STEP["parent_offset"]], last_pitch)
        surplus = rows[..., STEP["surplus"]].clamp(*tables.surplus_ids.split(1, -1))
        rows = _put(rows, STEP["parent_offset"], offset, surplus)
        rows = _put(rows, LAST_NOTE[0], last_gap, last_pitch, last_interval)
        state = self.decoder(self.embedding(rows), source, cache=cache, bias=bias)[0]

        gap_logits = self.heads.gap_logits(state, rows)
        choices = (at * onsets + last_onset)[..., None] + self.gaps
        scores = _rows(tables.onset_rewards.flatten(0, 1), choices) + tables.gap_rewards[:, None]
        scores += stress_reward * _pair(self.misstressed, stress, rows[..., STEP["position"]])
        drawn = last_onset + (scores + gap_noise + gap_sharpness * gap_logits).argmax(-1)
        # A candidate that has ended runs on, unheeded, and must stay inside the tables.
        onset = torch.where(given > 0, given, drawn).clamp(max=onsets - len(GAPS))
        gap, now = (onset - last_onset).clamp(0, GAPS[-1]) + 1, line * onsets + onset

        placed = _rows(tables.placed_by_place, at) + _rows(tables.placed_by_onset, now)
        pitch_logits, state = self.heads.pitch_logits(state, rows, _put(placed, PLACED["gap"], gap))
        scores = _rows(tables.pitch_by_place, at) + _pair(self.leap_rewards, held, last_pitch)
        scores += _pair(tables.pitch_by_onset.flatten(0, 1), now, final)
        pitch = (scores + pitch_noise + pitch_sharpness * pitch_logits).argmax(-1) + 1
        interval = _pair(self.interval_ids, last_pitch, pitch)

        pitched = torch.stack([pitch, interval], -1)
        advance_logits, *lengths = self.heads.ending_logits(state, pitched)
        crowded = (onset > hold_onset) | (hold_note < note)
        scores = _rows(tables.advance_rewards, at) + crowded[..., None] * self.hold
        advance = (advance_logits + scores + advance_noise).argmax(-1)

        place = _pair(tables.following.flatten(0, 1), at, advance)
        interval = interval * (note > 0)  # a leap from the line before is no interval of this one
        logits = torch.cat([gap_logits, pitch_logits, *lengths], -1)
        return torch.stack([onset, place, gap, pitch, interval]), logits


def _rows(table: Tensor, index: Tensor) -> Tensor:
    """Looks up the first two dimensions as one."""
    flat = table.flatten(0, 1)
    return flat.index_select(0, index.flatten()).view(*index.shape, *flat.shape[1:])


def _pair(table: Tensor, first: Tensor, second: Tensor) -> Tensor:
    """`table[first, second]`, but faster."""
    return _rows(table, first * table.shape[1] + second)


def _put(rows: Tensor, first: int, *columns: Tensor) -> Tensor:
    """The rows with other values in the columns from `first` on."""
    after = rows[..., first + len(columns) :]
    return torch.cat([rows[..., :first], torch.stack(columns, -1), after], -1)


def _interval_ids() -> np.ndarray:
    """[one pitch's id, the next one's]: the id of the interval, which is 0 if either is unknown."""
    pitches = np.array(PITCHES)
    intervals = np.clip(pitches - pitches[:, None], INTERVALS[0], INTERVALS[-1])
    return np.pad(intervals - INTERVALS[0] + 1, (1, 0))
