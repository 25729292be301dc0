"""Bytes into text, for every reader of songs and playlists."""

import re

from charset_normalizer import from_bytes

READABLE = "UTF-8, UTF-16, Windows-1252 or Shift-JIS"
_ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252", "cp932")
_LATIN = "[A-Za-z]{2}"
# Almost any bytes are valid in these two, so a reading is dropped if nobody would have written it.
_GARBLED = {
    # Another alphabet, kana, broken UTF-8, and Mac or Central European letters.
    "cp1252": r"[À-ÿ][¡-ÿ]{3}|(?:[À-ÿ][¡-¿\s]*+){6}|ƒ.ƒ|‚[^\0-\x7f]|â€|Ã[¡-¿]"
    r"|[a-z][ÕŽŸ]|[³¹][a-zà-ÿ]",
    # An accented letter and the plain one after it also spell a kanji, but never a kana.
    "cp932": rf"(?s)\A(?=.*{_LATIN})(?!.*[ぁ-ヺ])",
}


def encoding_of(data: bytes, *also: str) -> str | None:
    """The likeliest of the `READABLE` encodings and those in `also`, or None if none fits."""
    # The library goes by statistics, which a few accents or a short lyric cannot supply.
    first = ("utf_8", "cp1252") if re.search(_LATIN.encode(), data) else ("utf_8",)
    legible = [
        encoding
        for match in from_bytes(data, cp_isolation=[*_ENCODINGS, *also], threshold=10)
        for encoding in match.could_be_from_charset
        if encoding not in _GARBLED or not re.search(_GARBLED[encoding], str(match))
    ]
    return next((encoding for encoding in (*first, *legible) if encoding in legible), None)
