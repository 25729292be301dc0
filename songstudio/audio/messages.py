"""What the player and its sound process say to each other."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from songstudio.audio.mix import DEFAULT_MIX, Mix
from songstudio.audio.scheduler import Loop
from songstudio.song import Desk, Song

PackedSong = bytes


@dataclass(frozen=True)
class Cue:
    """All that the player wants to hear. Only the newest matters, so older ones may be skipped."""

    mix: Mix = DEFAULT_MIX
    song: Song | None = None  # while stopped, the voice learns it
    playing: bool = False
    run: int = 0  # counts calls of `play`
    from_tick: int = 0
    loop: Loop | None = None
    until_tick: int | None = None
    preview: tuple[int, tuple[int, ...]] = (0, ())  # a count, and a note's or a chord's pitches


class Ready(NamedTuple):
    """The device and the soundfont are open."""

    backend: str
    soundfont: Path | None


class Failed(NamedTuple):
    message: str


class Heard(NamedTuple):
    run: int
    tick: int
    finished: bool


class Singing(NamedTuple):
    """How the voice in `folder` is getting on."""

    folder: Path | None
    phrases_waiting: int
    error: str | None


class Packer:
    """Most cues, such as those of a note being dragged, carry the same song again."""

    def __init__(self) -> None:
        self._last: tuple[Song, PackedSong] | None = None

    def pack(self, song: Song) -> PackedSong:
        if self._last is None or self._last[0] is not song:
            self._last = song, pickle.dumps(replace(song, desk=Desk()))
        return self._last[1]


unpack: Callable[[PackedSong], Song] = lru_cache(maxsize=1)(pickle.loads)
