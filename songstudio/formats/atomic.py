"""Writing a file so that it is either whole or as it was."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from songstudio.song import SongError


def check_destination(path: Path) -> None:
    try:
        cause = _obstacle(Path(os.path.realpath(path)))
    except OSError as error:
        cause = error.strerror
    if cause:
        raise SongError(f"Cannot write {path}: {cause}. Choose another place or name.")


def _obstacle(target: Path) -> str | None:
    if not target.parent.is_dir():
        return f"the folder {target.parent} does not exist"
    if not os.access(target.parent, os.W_OK):
        return f"the folder {target.parent} is read-only"
    if target.exists() and not target.is_file():
        return "it is a folder" if target.is_dir() else "it is not an ordinary file"
    if target.exists() and not os.access(target, os.W_OK):
        return "the file is read-only"
    return None


def write_atomically(path: str | Path, data: bytes) -> None:
    """Replaces the file in one step. It keeps its permissions, and a link stays a link."""
    check_destination(Path(path))
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".songstudio-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # a new file, or a disk without permissions
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise SongError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
