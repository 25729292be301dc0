"""Accompaniment: made from a song's chords when it is played or exported, never stored."""

from dataclasses import dataclass
from typing import NamedTuple

DRUM_CHANNEL = 9


class PartNote(NamedTuple):
    start_tick: int
    length_ticks: int
    pitch: int
    velocity: int


@dataclass(frozen=True, slots=True)
class Part:
    """One instrument's notes, which may overlap. `program` is General MIDI, counted from 0."""

    name: str
    program: int
    channel: int
    notes: tuple[PartNote, ...]
