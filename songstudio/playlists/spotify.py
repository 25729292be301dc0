"""The JSON of Spotify's "Download your data": Playlist1.json and YourLibrary.json."""

import json
from typing import Any
from urllib.parse import unquote_plus

from songstudio.playlists.playlist import NotAPlaylist, Playlist, Track
from songstudio.playlists.values import credited, tidy
from songstudio.song.errors import SongError


def read_spotify(text: str, source: str, name: str) -> list[Playlist]:
    try:
        document = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise SongError(f"Its JSON is cut off or damaged ({error}). Export it again.") from None
    match document:
        case {"playlists": [*playlists]}:
            return [
                Playlist(source, tidy(playlist.get("name")) or name, _tracks(playlist.get("items")))
                for playlist in playlists
                if isinstance(playlist, dict)
            ]
        case {"tracks": [{"artist": _}, *_] as liked}:
            return [Playlist(source, "Liked Songs", _tracks(liked))]
    raise NotAPlaylist("It is JSON with no playlists in it. From Spotify, choose Playlist1.json.")


def _tracks(items: Any) -> tuple[Track, ...]:
    tracks = map(_track, items if isinstance(items, list) else ())
    return tuple(track for track in tracks if track)


def _track(item: Any) -> Track | None:
    """Episodes and audiobooks are left out."""
    match item:
        case {"track": dict(track)}:
            name, location = tidy(track.get("trackName")), tidy(track.get("trackUri"))
            return Track(name, credited(track.get("artistName")), location=location)
        case {"localTrack": {"uri": str(uri)}} if uri.count(":") >= 4:
            _, _, artist, _, name, *_ = map(unquote_plus, uri.split(":"))
            return Track(tidy(name), credited(artist), location=tidy(uri))
        case {"artist": artist, "track": name}:
            return Track(tidy(name), credited(artist), location=tidy(item.get("uri")))
    return None
