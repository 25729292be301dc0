"""Making the folders that a command writes into."""

from pathlib import Path

from songstudio.song import SongError


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SongError(f"Cannot make {folder}: {error.strerror}. Choose another place.") from error
