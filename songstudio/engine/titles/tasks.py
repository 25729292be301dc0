"""What the Playlists page asks of its process, and what comes back. Needs no torch."""

from dataclasses import dataclass
from pathlib import Path

from songstudio.playlists import Playlist


@dataclass(frozen=True)
class TitleAll:
    """Answered by `Progress`, a `Problem` for each bad file, and lists of `Titled`."""

    paths: tuple[Path, ...] = ()
    pasted: str | None = None
    taken: tuple[str, ...] = ()  # the titles already on the page


@dataclass(frozen=True)
class MoreLike:
    """Answered by one list of `Suggestion`."""

    playlist: Playlist
    style: str
    seen: tuple[str, ...]


@dataclass(frozen=True)
class Progress:
    found: int
    titled: int | None = None  # None while the files are being read


TitleTask = TitleAll | MoreLike
