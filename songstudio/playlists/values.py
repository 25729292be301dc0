"""Single values, as files spell them."""

import re
import unicodedata
from functools import lru_cache
from pathlib import PureWindowsPath
from urllib.parse import unquote

AUDIO = {
    *(".mp3", ".mp2", ".m4a", ".m4b", ".flac", ".ogg", ".oga", ".opus", ".spx"),
    *(".wav", ".wma", ".aif", ".aiff", ".aifc"),
}
_MEDIA = AUDIO | {".aac", ".m4p", ".mp4", ".ape", ".wv", ".mpc", ".webm", ".mkv", ".alac", ".dsf"}
_YEAR = re.compile(r"(?<![\d.,]\d)(?<!\d)(19\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_GROUPED_YEAR = re.compile(r"([12])[,.' ](\d{3})(?:[.,]0+)?")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
_ADDRESS = re.compile(r"[a-z][a-z\d+.-]+://|spotify:", re.IGNORECASE)


def tidy(value: object) -> str:
    """Text on one line. Anything that is not text or a number counts as absent."""
    if not isinstance(value, str):
        return str(value) if type(value) in (int, float) else ""
    if not value.isascii():
        value = unicodedata.normalize("NFC", value.translate(_INVISIBLE))
    return " ".join(value.split())


def credited(*values: object) -> tuple[str, ...]:
    return tuple(credit for value in values if (credit := tidy(value)))


@lru_cache(maxsize=4096)
def year_in(date: str) -> int | None:
    """The year of a date in any order. Two digits could be of either century, so give none."""
    if grouped := _GROUPED_YEAR.fullmatch(date):  # a spreadsheet's "1,998"
        date = grouped[1] + grouped[2]
    if len(date) == 5 and date.isdecimal():  # a spreadsheet's count of days
        return 1900 + int((int(date) - 2) / 365.25)
    found = _YEAR.search(date)
    year = int(found[1]) if found else 0
    return year if year > 1900 else None  # services write 1900 for "unknown"


def seconds_in(value: object, per_second: int = 1) -> int | None:
    digits = re.match(r"\d{1,10}", tidy(value))
    return int(digits[0]) // per_second if digits else None


def is_address(location: str) -> bool:
    return bool(_ADDRESS.match(location))


def is_media(name: str) -> bool:
    return name[name.rfind(".") :].lower() in _MEDIA


def artist_folder(location: str) -> str:
    """Players file their music as Artist/Album/Track."""
    parts = re.split(r"[\\/]", unquote(location) if is_address(location) else location)
    return tidy(parts[-3]) if len(parts) >= 3 and is_media(location) else ""


def file_stem(location: str) -> str:
    """What a path or an address calls its file, on any system. A stream has no such name."""
    if is_address(location):
        location = unquote(location.partition("?")[0])
        if not is_media(location):
            return ""
    name = PureWindowsPath(location).name
    return name[: name.rfind(".")] if is_media(name) else name
