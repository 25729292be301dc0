"""Sound: the backing, rendering and playback. FluidSynth is not loaded until it is needed."""

from songstudio.audio.accompaniment import backing
from songstudio.audio.doctor import Check, diagnose
from songstudio.audio.mix import INSTRUMENTS, BackingInstrument, Mix
from songstudio.audio.player import Player
from songstudio.audio.rendering import render

__all__ = [
    "INSTRUMENTS",
    "BackingInstrument",
    "Check",
    "Mix",
    "Player",
    "backing",
    "diagnose",
    "render",
]
