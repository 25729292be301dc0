"""The one table of formats. To add a format, write its module and give it a row."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from songstudio.formats.contract import Reader, Writer


@dataclass(frozen=True, slots=True)
class Format:
    """`extensions` are lower case with their dot, the usual one first."""

    name: str
    extensions: tuple[str, ...]
    reader: Reader | None
    writer: Writer | None


def _lazy(module: str, function: str) -> Callable[..., Any]:
    """Importing on first use keeps one format's libraries from slowing the others."""
    return lambda *args: getattr(import_module(f"songstudio.formats.{module}"), function)(*args)


PROJECT = Format("SongStudio song", (".song",), _lazy("project", "read"), _lazy("project", "write"))
MIDI = Format("MIDI", (".mid", ".midi"), None, _lazy("midi.writer", "write"))
TEXT = Format("Plain text", (".txt",), _lazy("plain", "read"), _lazy("plain", "write"))

FORMATS = (
    PROJECT,
    MIDI,
    Format("WAV audio", (".wav",), None, _lazy("wav", "write")),
    TEXT,
)
