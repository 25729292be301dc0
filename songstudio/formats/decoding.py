"""Bytes into text."""

from charset_normalizer import from_bytes

from songstudio.song import SongError


def decode(data: bytes) -> str:
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None or "\0" in str(match):
        raise SongError("It is not text. Save the lyrics as plain text, in UTF-8.")
    return str(match)
