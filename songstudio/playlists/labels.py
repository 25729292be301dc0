"""Tracks that come as one line of text, such as "03. Artist - Track"."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from songstudio.playlists.playlist import Playlist, Track
from songstudio.playlists.values import file_stem, is_media, tidy

_SPACED_DASH = r"\s+(?:-{1,2}|[–—−‒―])\s+"
# A dash without spaces divides only if no later one has them: it may be part of a name.
_DASH = re.compile(rf"{_SPACED_DASH}|[–—](?!.*{_SPACED_DASH})")
_BY = re.compile(r"(.+) by (.+)")
_MARKER = re.compile(
    r"(?:[-*•·–]\s+|#?\d{1,3}[.):]\s+|\d{2,3}\.(?=[^\W\d])|\[?(?:\d+:)?\d+:\d\d\]?\s+(?:[-–]\s+)?)+"
)
_NUMBER = re.compile(r"(?:\d-)?(\d{1,3})(?:\s*[-–]\s+|\s+)(?=\S)")
# What rippers put before the artist.
_ALBUM_PART = re.compile(
    rf"(?:(?:(?:cd|dis[ck]|track)\s*\d+|various artists|va){_SPACED_DASH})+", re.IGNORECASE
)
_PLACE = re.compile(r"([A-H]\d{1,2})[.)]?\s+(?:[-–]\s+)?|(\d{1,2})\s+[-–]\s+")
_LENGTH = re.compile(r"\s[(\[]?\d+:\d\d[)\]]?$")
_YEAR = re.compile(r"\s[(\[](19\d\d|20\d\d)[)\]]$")
_VERSION = re.compile(
    r"(?i)(?:\d{4} )?(?:remaster|live\b|(?:radio|single|original|mono) |acoustic)"
)
_LONGEST = 500


class Entry(NamedTuple):
    label: str = ""
    location: str = ""
    seconds: int | None = None
    artist: str = ""  # where the format has a place of its own for one
    genre: str = ""


def playlist_of(source: str, name: str, entries: Sequence[Entry]) -> Playlist:
    labels = _unnumbered([_label(entry) for entry in entries])
    pairs = [_DASH.split(label, 1) for label in labels]
    if sum(len(pair) == 2 for pair in pairs) < len(pairs) / 2:
        told = [_BY.fullmatch(label) for label in labels]
        if len(told) > 1 and sum(map(bool, told)) > 0.7 * len(told):
            pairs = [[by[2], by[1]] if by else pair for by, pair in zip(told, pairs, strict=True)]
    tracks = tuple(_track(entry, pair) for entry, pair in zip(entries, pairs, strict=True))
    guessed = not any(entry.artist for entry in entries)
    playlist = Playlist(source, name, tracks, order_is_guessed=guessed)
    # Artists come again and again, and names of tracks do not. Endings such as "Live" do too.
    split = [track for track in tracks if track.credits]
    firsts, seconds = {t.credits for t in split}, {t.name for t in split}
    repeats = len(split) == len(tracks) >= 4 and len(seconds) <= 0.6 * len(firsts)
    return playlist.swapped() if guessed and repeats else playlist


def with_named_artist(track: Track) -> Track:
    """Players give an untagged file its file name, so its artist may be in the track's name."""
    if track.credits:
        return track
    pair = _DASH.split(_unnumbered([_label(Entry(track.name))])[0], 1)
    if len(pair) < 2 or not all(pair) or pair[0].isdigit() or _VERSION.match(pair[1]):
        return track
    return track._replace(name=pair[1], credits=(pair[0],))


def _label(entry: Entry) -> str:
    label = tidy(entry.label)
    if is_media(label):
        label = label[: label.rfind(".")]
    label = label[:_LONGEST]
    if not _DASH.search(label) and not entry.artist:
        stem = tidy(file_stem(entry.location))[:_LONGEST]
        stem = stem if " " in stem else stem.replace("_", " ")
        label = stem if _DASH.search(stem) or not label else label
    for prefix in (_MARKER, _ALBUM_PART):
        if found := prefix.match(label):
            label = label[found.end() :]
    return _LENGTH.sub("", label)


def _unnumbered(labels: list[str]) -> list[str]:
    """A bare number counts tracks if it has a leading zero or most are one up from the last.

    So "50 Cent - ..." and "311 - ..." keep theirs. A place on a record, as in "B2" or "7 - ",
    goes if most labels have one of their own.
    """
    places = [_PLACE.match(label) for label in labels]
    distinct = len({place[1] or place[2] for place in places if place})
    if distinct > 1 and distinct > len(labels) / 2:
        return [x[place.end() :] if place else x for x, place in zip(labels, places, strict=True)]
    found = [_NUMBER.match(label) for label in labels]
    numbers = [int(number[1]) for number in found if number]
    steps = sum(later == earlier + 1 for earlier, later in pairwise(numbers))
    counting = steps > 0 and steps >= 0.5 * (len(labels) - 1)
    return [
        label[number.end() :] if number and (counting or number[1].startswith("0")) else label
        for label, number in zip(labels, found, strict=True)
    ]


def _track(entry: Entry, pair: list[str]) -> Track:
    artist = tidy(entry.artist)
    if len(pair) == 2 and all(pair) and (not artist or artist.lower() == pair[0].lower()):
        artist, name = pair[0].strip(), pair[1].strip()
    else:  # with an artist of its own, the label is the track's name, whatever it looks like
        name = (artist and tidy(entry.label)) or " - ".join(pair)
    dated = _YEAR.search(name)
    name, year = (name[: dated.start()], int(dated[1])) if dated else (name, None)
    credits = (artist,) if artist else ()
    return Track(name, credits, tidy(entry.genre), year, entry.location, entry.seconds)
