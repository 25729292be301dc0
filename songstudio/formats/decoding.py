"""Bytes into text."""

import re

from charset_normalizer import from_bytes

from songstudio.formats.limits import MAX_TEXT_BYTES, require_size
from songstudio.song import SongError

# Almost any bytes are valid Windows-1252, but no Western lyric looks like this. In order: another
# alphabet, kana, broken UTF-8, and Mac or Central European letters.
_GARBLED = re.compile(r"(?:[À-ÿ][¡-¿\s]*+){6}|ƒ|‚[^\0-\x7f]|â€|[a-z][ÕŽŸ]|[³¹][a-zà-ÿ]")


def encoding_of(data: bytes, *candidates: str) -> str | None:
    """The likeliest. Valid UTF-8 always wins: no other encoding produces it by chance."""
    ranked = from_bytes(data, cp_isolation=list(candidates), threshold=10)
    legible = (m.encoding for m in ranked if m.encoding != "cp1252" or not _GARBLED.search(str(m)))
    return min(legible, key="utf_8".__ne__, default=None)


def decode(data: bytes) -> str:
    """A text file's content, with plain line ends."""
    require_size(len(data), MAX_TEXT_BYTES)
    encoding = encoding_of(data, "utf_8", "utf_16", "utf_32", "cp1252")
    if not encoding or "\0" in (text := data.decode(encoding)):
        raise SongError("It is not text in UTF-8, UTF-16 or Windows-1252. Save lyrics as UTF-8.")
    return "\n".join(text.lstrip("\ufeff").replace("\r\r\n", "\n").splitlines())
