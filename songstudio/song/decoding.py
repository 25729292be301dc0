"""Bytes into text, for every reader of songs and playlists."""

import re

# Each encoding added here makes a short text in the others likelier to be misread.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
COMMON = (*_UNICODE, "cp1252", "cp1250", "cp1251", "cp1253", "cp932", "gb18030", "cp949")
# It takes sentences to tell this from cp1252, so it is not tried on lists of names.
FOR_SENTENCES = (*COMMON, "mac_roman")
_LEAST_CONFIDENCE = {"cp1251": 0.01, "mac-roman": 0.005}  # these decode almost any bytes
_OTHER_ALPHABETS = ("cp1251", "cp1253")  # they take whole words, and not a letter here and there
_WESTERN_HEAD_START = 0.6  # given one accented letter; it shrinks as there are more to go by
# A run of three, or Polish letters that would be read as symbols within a word.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{3}|[a-z][\xb3\xb9\xbf]|[\xa3\xaf][a-z\xf3]")
_ASCII = bytes(range(128))


def encoding_of(data: bytes, among: tuple[str, ...] = COMMON) -> str | None:
    """The likeliest encoding for all of a file's text, or None if none is likely.

    An accent or two fit most code pages about equally, and then the commonest one wins.
    """
    import chardet  # not at launch, which it would slow

    accents, weights = len(data.translate(None, _ASCII)), {}
    if accents and not _NOT_WESTERN.search(data):
        weights = {"cp1252": 1 + _WESTERN_HEAD_START / accents} | dict.fromkeys(_OTHER_ALPHABETS, 0)
    ranked = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=max(1, len(data)),
        include_encodings=among,
        no_match_encoding=None,
        compat_names=False,
    )
    found = max(
        ranked, key=lambda each: each["confidence"] * weights.get(each["encoding"] or "", 1)
    )
    name = found["encoding"]
    return name if name and found["confidence"] >= _LEAST_CONFIDENCE.get(name, 0) else None


def text_of(data: bytes, among: tuple[str, ...] = COMMON) -> str | None:
    """A whole file's text, or None if it is not text or is cut off inside a letter."""
    try:
        text = data.decode(encoding) if (encoding := encoding_of(data, among)) else None
    except UnicodeDecodeError:
        return None
    return None if text is None or "\0" in text else text
