"""Where a model folder is, and whether this version of the app can read it. Needs no torch."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from songstudio.song import SongError

BUNDLED = Path(__file__).parents[1] / "resources" / "songmass"
FORMAT_VERSION = 1
CONFIG = "config.json"
WEIGHTS = "weights.safetensors"


def damaged(folder: Path, cause: str) -> SongError:
    remedy = "Install SongStudio again" if folder == BUNDLED else "Export the model again"
    return SongError(f"{folder} is not a usable model: {cause}. {remedy}.")


def read_config(folder: Path) -> dict[str, Any]:
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        version = int(config["format_version"])
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise damaged(folder, f"{CONFIG} is missing or unreadable") from error
    if version > FORMAT_VERSION:
        raise SongError(
            f"{folder} holds a model of format {version}, and this SongStudio reads format "
            f"{FORMAT_VERSION}. Update SongStudio."
        )
    return config


def read_tables(
    folder: Path, name: str, shapes: Mapping[str, tuple[int, ...] | None]
) -> dict[str, np.ndarray]:
    """The arrays of one safetensors file, each of the shape given for it, or of any for None."""
    try:
        tables = load_file(folder / name)
    except (OSError, SafetensorError) as error:
        raise damaged(folder, f"{name} cannot be read") from error
    for key, shape in shapes.items():
        if key not in tables or not tables[key].size or shape not in (None, tables[key].shape):
            raise damaged(folder, f"{name} lacks a fitting table {key!r}")
    return tables
