"""A folder of audio files as a playlist, and the tags of files that a playlist only points to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tinytag import TinyTag, TinyTagException

from songstudio.playlists.labels import Entry, playlist_of, with_named_artist
from songstudio.playlists.playlist import Playlist, Problem, Track
from songstudio.playlists.values import AUDIO, credited, is_address, tidy, year_in


def _tagged(path: Path, fallback: Track) -> Track:
    tags = TinyTag.get(path, duration=False)
    credits = credited(tags.artist or tags.albumartist, *tags.other.get("artist", ()))
    genre = "; ".join(credited(tags.genre, *tags.other.get("genre", ())))
    track = fallback._replace(
        name=tidy(tags.title) or fallback.name,
        credits=tuple(dict.fromkeys(credits)) or fallback.credits,
        genre=genre or fallback.genre,
        year=year_in(tidy(tags.year)) or fallback.year,
    )
    return with_named_artist(track)


def read_audio(folder: Path, files: Sequence[Path]) -> Iterator[Playlist | Problem | None]:
    """None comes after each file, as a chance to stop. A file without tags goes by its name."""
    entries = [Entry(location=str(path.absolute())) for path in files]
    named = playlist_of(str(folder), tidy(folder.resolve().name), entries)
    tracks = list(named.tracks)
    for number, path in enumerate(files):
        try:
            tracks[number] = _tagged(path, tracks[number])
            yield None
        except (TinyTagException, OSError):
            yield Problem(
                str(path), "Its tags cannot be read, so it goes by its name. Tag it again."
            )
    yield replace(named, tracks=tuple(tracks), order_is_guessed=tuple(tracks) == named.tracks)


def with_tags(playlist: Playlist, folder: Path) -> Playlist:
    """Fills in artists from audio files at or below the playlist's own folder.

    No other path is touched: on some systems, looking at one can reach out to a network share.
    """
    tracks = list(playlist.tracks)
    for number, track in enumerate(tracks):
        if track.credits or is_address(track.location):
            continue
        relative = Path(track.location.replace("\\", "/"))
        if relative.is_relative_to(folder.absolute()):
            relative = relative.relative_to(folder.absolute())
        if relative.anchor or ".." in relative.parts or relative.suffix.lower() not in AUDIO:
            continue
        try:
            if (folder / relative).is_file():
                tracks[number] = _tagged(folder / relative, track)
        except (TinyTagException, OSError):
            continue  # the track stays as the playlist gave it
    if tuple(tracks) == playlist.tracks:
        return playlist
    return replace(playlist, tracks=tuple(tracks), order_is_guessed=False)
