"""Playlists and libraries out of other programs' files. Nothing here opens an address."""

from songstudio.playlists.playlist import Playlist, Problem, Track
from songstudio.playlists.reading import read_bytes, read_paths, read_text

__all__ = ["Playlist", "Problem", "Track", "read_bytes", "read_paths", "read_text"]
