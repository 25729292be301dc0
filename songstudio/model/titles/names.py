"""One key for all the ways in which people write an artist's name."""

import re
import unicodedata
from hashlib import blake2b

_ACCENTS = re.compile("[\u0300-\u036f]")
_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "ł": "l", "ı": "i"})
_ARTICLE = re.compile(r"^the\s+(?=\S)|,\s*the$")
_BANG = re.compile(r"(?<=[a-z])!(?=[a-z])")
_MARKS = re.compile(r"[\W_]+")


def folded(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_LETTERS)


def name_key(name: str) -> str:
    text = _ARTICLE.sub("", folded(name).strip())
    if "!" in text:
        text = _BANG.sub("i", text)
    spelt = text.replace("&", "and").replace(" + ", "and").replace("$", "s")
    return _MARKS.sub("", spelt) or text  # some names are all punctuation


def fingerprint(key: str) -> int:
    """63 bits that stand for a key in a model's tables, the same on every machine."""
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest()) >> 1
