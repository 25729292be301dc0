"""Opening and saving: picks the format, and puts the file's name on any error."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from songstudio.formats.atomic import check_destination, write_atomically
from songstudio.formats.contract import ExportOptions, Opened, Writer
from songstudio.formats.finishing import finished
from songstudio.formats.limits import MAX_FILE_BYTES, MAX_RECORDING_BYTES, require_size
from songstudio.formats.sniffing import identify, is_recording
from songstudio.formats.table import FORMATS, PROJECT, RECORDINGS, by_extension, read_recording
from songstudio.song import Song, SongError
from songstudio.song.collecting import collection_paused
from songstudio.transcription.pulse import UNKNOWN_PULSE, Pulse


def read(path: str | Path, track: str | None = None, pulse: Pulse = UNKNOWN_PULSE) -> Opened:
    """`track` is one of `Opened.tracks`, by name or number; without it the voice is picked.

    `pulse` is for a recording, whose tempo and meter are otherwise estimated.
    """
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)  # enough to know that a file is too large
            if len(data) > MAX_FILE_BYTES and is_recording(data):
                data += file.read(MAX_RECORDING_BYTES - MAX_FILE_BYTES)
    except OSError as error:
        raise SongError(f"Cannot open {path}: {error.strerror}. Check the path.") from error
    return read_bytes(data, str(path), track, pulse)


@collection_paused()
def read_bytes(
    data: bytes, name: str, track: str | None = None, pulse: Pulse = UNKNOWN_PULSE
) -> Opened:
    """`name` stands in messages; its extension, if it has one, is a hint at the format."""
    try:
        row, notices = identify(data, name)
        require_size(len(data), MAX_RECORDING_BYTES if row in RECORDINGS else MAX_FILE_BYTES)
        assert row.reader
        if pulse == UNKNOWN_PULSE:
            opened = row.reader(data, track)
        elif row in RECORDINGS:
            opened = read_recording(data, track, pulse)
        else:
            raise SongError("Only a recording can be given a tempo or a meter. Leave them out.")
        opened = opened if row is PROJECT else finished(opened)
        return replace(opened, notices=notices + opened.notices)
    except SongError as error:
        raise SongError(f"Cannot open {name}: {error}") from error


def check_writable(path: str | Path) -> None:
    """Raises now what `write` would raise about this path."""
    _writer(Path(path))
    check_destination(Path(path))


def write(
    song: Song,
    path: str | Path,
    options: ExportOptions = ExportOptions(),  # noqa: B008 (frozen)
    ready: Callable[[], object] = lambda: None,
) -> tuple[str, ...]:
    """Saves in the format of the path's extension, and returns notices of what that left out.

    `ready` is called just before the file is touched, and may raise to leave it as it was.
    """
    check_writable(path)
    try:
        data, notices = _writer(Path(path))(song, options)
    except SongError as error:
        raise SongError(f"Cannot write {path}: {error}") from error
    ready()
    write_atomically(path, data)
    return notices


def _writer(path: Path) -> Writer:
    if (named := by_extension(path.name)) and named.writer:
        return named.writer
    known = ", ".join(row.extensions[0] for row in FORMATS if row.writer)
    raise SongError(f"Cannot write {path}: its ending names no format. Use one of {known}.")
