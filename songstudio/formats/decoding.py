"""Bytes into text."""

from charset_normalizer import from_bytes

from songstudio.formats.limits import MAX_TEXT_BYTES, require_size
from songstudio.song import SongError


def encoding_of(data: bytes, *candidates: str) -> str | None:
    """The likeliest. Valid UTF-8 always wins: no other encoding produces it by chance."""
    ranked = from_bytes(data, cp_isolation=list(candidates), threshold=10)
    return min((match.encoding for match in ranked), key="utf_8".__ne__, default=None)


def decode(data: bytes) -> str:
    """A text file's content, with plain line ends."""
    require_size(len(data), MAX_TEXT_BYTES)
    encoding = encoding_of(data, "utf_8", "utf_16", "utf_32", "cp1252")
    if not encoding or "\0" in (text := data.decode(encoding)):
        raise SongError("It is not text or a song file. Save lyrics as plain text, in UTF-8.")
    return "\n".join(text.lstrip("\ufeff").replace("\r\r\n", "\n").splitlines())
