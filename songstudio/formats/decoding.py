"""Bytes into text."""

from charset_normalizer import from_bytes

from songstudio.formats.limits import MAX_TEXT_BYTES, require_size
from songstudio.song import SongError


def encoding_of(data: bytes, *candidates: str) -> str | None:
    match = from_bytes(data, cp_isolation=list(candidates), threshold=10).best()
    return match.encoding if match is not None else None


def decode(data: bytes) -> str:
    """A text file's content, with plain line ends."""
    require_size(len(data), MAX_TEXT_BYTES)
    encoding = encoding_of(data, "utf_8", "utf_16", "utf_32", "cp1252")
    if not encoding or "\0" in (text := data.decode(encoding)):
        raise SongError("It is not text or a song file. Save lyrics as plain text, in UTF-8.")
    return "\n".join(text.lstrip("\ufeff").replace("\r\r\n", "\n").splitlines())
