"""The recorded graphs do what the torch code does. If not, run `python -m training.graphs`."""

import sys
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch

from songstudio import formats
from songstudio.engine.api import Engine
from songstudio.engine.chords.sampler import GRAPH
from songstudio.engine.melody import sampler as sampling
from songstudio.engine.melody.batch import Batch
from songstudio.engine.melody.graph_batch import step_graph
from songstudio.engine.options import Keep, MelodyOptions
from songstudio.engine.runtime import decoding
from songstudio.model.graph import load_graph
from songstudio.model.harmony.network import RECALLED, WIDTH
from songstudio.model.harmony.vocabulary import UNKNOWN
from songstudio.text import parse_lyrics
from tests.engine.requests import SHEET, requests_and_answers
from tests.lyrics import SECOND_VERSE, VERSE


@pytest.mark.parametrize("retrained", [False, True])
def test_the_melody_graph_draws_what_torch_does(engine, monkeypatch, retrained):
    model = engine.models.songmass
    if retrained:
        model, noise = deepcopy(model), torch.Generator().manual_seed(0)
        for weight in model.network.parameters():
            weight += 0.02 * torch.randn(weight.shape, generator=noise)
    verses = parse_lyrics(f"[Verse]\n{VERSE}\n[Verse]\n{SECOND_VERSE}")
    sheet = formats.read_bytes(SHEET, "a.cho").song
    sung = engine.write(sheet, MelodyOptions(seed=0))
    found = requests_and_answers(engine, verses) + requests_and_answers(engine, sheet)
    found += requests_and_answers(engine, sung, keep=Keep.RHYTHM)

    @decoding()
    def draw():
        asked = [replace(x, rng=np.random.default_rng(n)) for n, (x, _) in enumerate(found)]
        return sampling.Sampler(model, 5 if retrained else 8).draw(asked)

    assert type(step_graph(model.network)).__name__ == "_Recorded"
    recorded = draw()
    monkeypatch.setattr(sampling, "GraphBatch", lambda network, shape, _: Batch(network, shape))
    direct = draw()
    for ours, theirs in zip(recorded, direct, strict=True):
        for column in ("onset", "length", "pitch", "syllable", "surprise"):
            expected = getattr(theirs.candidates, column)
            assert getattr(ours.candidates, column) == pytest.approx(expected, abs=1e-3)
        torch.testing.assert_close(ours.keys_values, theirs.keys_values, atol=1e-3, rtol=0)


def test_the_same_song_is_written_where_the_runtime_will_not_load(engine, monkeypatch):
    song, options = parse_lyrics(VERSE), MelodyOptions(seed=3)
    expected = engine.write(song, options)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert Engine(device="cpu").write(song, options) == expected


@pytest.mark.parametrize("rows", [1, 16])
def test_the_chord_graph_rates_as_torch_does(engine, rows):
    network, rng = engine.models.chords.network, np.random.default_rng(0)
    inputs = (
        rng.standard_normal((1, 1, WIDTH), np.float32),
        rng.integers(UNKNOWN + 1, size=(rows, 1, RECALLED)),
        rng.standard_normal((1, rows, WIDTH), np.float32),
    )
    assert GRAPH.exists()
    expected = network(*map(torch.from_numpy, inputs))
    for ours, theirs in zip(load_graph(GRAPH, network)(*inputs), expected, strict=True):
        assert ours == pytest.approx(theirs.numpy(), abs=1e-3)
