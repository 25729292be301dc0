"""Settles what a reader could only guess, by which reading has artists that we recognise."""

from dataclasses import replace

from songstudio.engine.titles.credits import Credits
from songstudio.model.titles.atlas import NO_ROW
from songstudio.playlists import Playlist
from songstudio.playlists.values import artist_folder


def settled(playlist: Playlist, credits: Credits) -> Playlist:
    return _with_folder_artists(_turned(playlist, credits), credits)


def _known(name: str, credits: Credits) -> bool:
    return any(artist.row != NO_ROW for artist in credits.artists(name))


def _turned(playlist: Playlist, credits: Credits) -> Playlist:
    """In "A - B", the artist may be on either side."""
    if not playlist.order_is_guessed:
        return playlist
    pairs = [(track.credits[0], track.name) for track in playlist.tracks if track.credits]
    first, second = (sum(_known(pair[side], credits) for pair in pairs) for side in (0, 1))
    # Many a song shares its name with some band, so a narrow lead proves nothing.
    turn = second > 1.5 * first and second >= 0.4 * len(pairs)
    return replace(playlist.swapped() if turn else playlist, order_is_guessed=False)


def _with_folder_artists(playlist: Playlist, credits: Credits) -> Playlist:
    """A list of bare paths may still name its artists in its folders."""
    folders = {n: artist_folder(t.location) for n, t in enumerate(playlist.tracks) if not t.credits}
    known = [name for name in folders.values() if _known(name, credits)]
    # A lone "Music" or "Home" is some band's name too.
    if 2 * len(known) < len(folders) or not (len(set(known)) > 1 or " " in "".join(known)):
        return playlist
    tracks = (
        track._replace(credits=(folders[n],)) if folders.get(n) else track
        for n, track in enumerate(playlist.tracks)
    )
    return replace(playlist, tracks=tuple(tracks))
