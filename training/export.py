"""Writes the folder that the app loads: the network, the chord tables and the index of runs."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save

from songstudio.engine import harmony, originality
from songstudio.formats import write_atomically
from songstudio.model.folder import Model
from songstudio.model.layers import Sizes
from songstudio.model.network import SongMASS
from training.chord_tables import chord_tables
from training.data.corpora import of_split
from training.data.prepare import read_vocabulary
from training.data.tidy import TUNE_POOLS, read_tidy
from training.train import read_checkpoint


def export(run: Path, data: Path, folder: Path) -> None:
    state = read_checkpoint(run)
    network = SongMASS(Sizes(**state["sizes"]))
    network.load_state_dict(state["network"])
    records = of_split(read_tidy(data, *TUNE_POOLS), "train")
    runs = originality.RunIndex.of(np.array([note[2] for note in r["notes"]]) for r in records)
    files = Model(network, read_vocabulary(data)).files() | {
        harmony.FILE: save(chord_tables(data)),
        originality.FILE: save({"bits": runs.bits}),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_atomically(folder / name, content)
    print(f"Wrote {folder}, from {state['step']} steps in {state['seconds'] / 60:.0f} minutes.")
