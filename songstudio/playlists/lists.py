"""The formats with a line for each track: M3U, PLS, and a list that someone typed."""

import re

from songstudio.playlists.labels import Entry, playlist_of
from songstudio.playlists.playlist import Playlist
from songstudio.playlists.values import is_address, is_media, seconds_in, tidy
from songstudio.song.errors import SongError

# Attributes, as in tvg-name="a, b", may stand between the length and the comma.
_EXTINF = re.compile(r'((?:[^,"]|"[^"]*")*+),(.*)')
_PLS_LINE = re.compile(r"(file|title|length)(\d{1,9})\s*=(.*)", re.IGNORECASE)
_BOLD = re.compile(r"(?<!\S)\*\*([^*]+)\*\*")
_HALF_SPACED = re.compile(r"(?<=\w)(?:- | -)(?=\w)")


def read_m3u(text: str, source: str, name: str) -> list[Playlist]:
    entries: list[Entry] = []
    entry = Entry()
    for line in filter(None, (line.strip() for line in text.split("\n"))):
        if not line.startswith("#"):
            entries.append(entry._replace(location=line))
            entry = Entry()
            continue
        directive, _, value = line.partition(":")
        match directive.upper().replace(" ", ""):
            case "#EXTINF":
                if entry.label:  # the last one had no location
                    entries.append(entry)
                    entry = Entry()
                parts = _EXTINF.match(value)
                length, label = parts.groups() if parts else ("", "")
                entry = entry._replace(label=label, seconds=seconds_in(length))
            case "#EXTART":
                entry = entry._replace(artist=value)
            case "#EXTGENRE":
                entry = entry._replace(genre=value)
            case "#PLAYLIST":
                name = tidy(value) or name
            case "#EXT-X-TARGETDURATION" | "#EXT-X-STREAM-INF":
                raise SongError("It is the index of a stream, not a list of tracks. Leave it out.")
    return [playlist_of(source, name, entries + [entry] * bool(entry.label))]


def read_pls(text: str, source: str, name: str) -> list[Playlist]:
    numbered: dict[int, dict[str, str]] = {}
    for line in (line.strip() for line in text.split("\n")):
        key, _, value = line.partition("=")
        if found := _PLS_LINE.match(line):
            numbered.setdefault(int(found[2]), {})[found[1].lower()] = found[3].strip()
        elif key.strip().lower() in ("x-gnome-title", "playlistname"):
            name = tidy(value) or name
    entries = [
        Entry(fields.get("title", ""), fields.get("file", ""), seconds_in(fields.get("length")))
        for _, fields in sorted(numbered.items())
    ]
    return [playlist_of(source, name, entries)]


def read_typed(text: str, source: str, name: str) -> list[Playlist]:
    """Lines of "Artist - Track", perhaps numbered, perhaps under a title; or nothing."""
    entries = [
        Entry(location=line) if _is_location(line) else Entry(_as_label(line))
        for line in (re.sub(r"^(\d+[.)]?|[-*•])\t", r"\1 ", x.strip()) for x in text.split("\n"))
        if re.search(r"[^\W_]", line)
    ]
    tracks = playlist_of(source, name, entries).tracks
    first = next((n for n, track in enumerate(tracks) if track.credits), len(tracks))
    credited = sum(bool(track.credits) for track in tracks)
    if not credited or credited < (len(tracks) - min(first, 3)) / 2:
        return []
    if first and (heading := tidy(entries[0].label).strip("#:*= ")):
        name = heading
    return [playlist_of(source, name, entries[first:])]


def _as_label(line: str) -> str:
    line = _BOLD.sub(r"\1", line)
    if line.count("\t") == 1:  # two columns pasted from a spreadsheet
        return line.replace("\t", " - ")
    return line if re.search(" - |[–—]", line) else _HALF_SPACED.sub(" - ", line, 1)


def _is_location(line: str) -> bool:
    return is_address(line) or is_media(line)
