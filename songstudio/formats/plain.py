"""Lyrics as plain text."""

from songstudio.formats.contract import ExportOptions, Opened, Written
from songstudio.formats.decoding import decode
from songstudio.song import Song, SongError
from songstudio.text import lyrics_text, parse_lyrics


def read(data: bytes, track: str | None) -> Opened:
    song = parse_lyrics(decode(data))
    if not any(line.words for line in song.lines):
        raise SongError("It has no lyrics. Type at least one line of words in it.")
    return Opened(song)


def write(song: Song, options: ExportOptions) -> Written:
    return Written((lyrics_text(song).rstrip("\n") + "\n").encode())
