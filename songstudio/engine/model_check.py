"""Whether a folder holds a song model, told without importing torch."""

from pathlib import Path

from songstudio.engine.harmony import Harmonizer
from songstudio.engine.originality import RunIndex
from songstudio.engine.words.originality import WordRuns
from songstudio.model.location import read_network


def check_model(folder: Path) -> None:
    """Raises the `SongError` that loading would, short of comparing every layer's shape."""
    read_network(folder)
    Harmonizer.load(folder)
    RunIndex.load(folder)
    if (folder / WordRuns.file).exists():  # older folders have none
        WordRuns.load(folder)
