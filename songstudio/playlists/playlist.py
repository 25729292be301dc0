"""What every reader returns."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from songstudio.song.errors import SongError


class NotAPlaylist(SongError):
    """An undamaged file of some other kind. Met in a folder, it is passed over."""


class Track(NamedTuple):
    name: str
    credits: tuple[str, ...] = ()  # as written: one credit may name several artists
    genre: str = ""
    year: int | None = None
    location: str = ""  # a path or an address, kept for copies and never opened
    seconds: int | None = None


@dataclass(frozen=True)
class Playlist:
    source: str
    name: str
    tracks: tuple[Track, ...]
    # The tracks were written "A - B", and some programs put the artist second.
    order_is_guessed: bool = False
    missing: int = 0  # tracks that a library lists here without describing them

    def swapped(self) -> "Playlist":
        """The other reading of "A - B"."""
        tracks = (
            track._replace(name=track.credits[0], credits=(track.name,)) if track.credits else track
            for track in self.tracks
        )
        return replace(self, tracks=tuple(tracks))


@dataclass(frozen=True)
class Problem:
    """A file that could not be read. The others go on."""

    source: str
    message: str

    def __str__(self) -> str:
        return f"{self.source}: {self.message}"
