"""The melody step: that it tells the network what training does, on any device and in any batch."""

import gc
from collections import Counter
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode

from songstudio import formats
from songstudio.engine import devices
from songstudio.engine.api import Engine
from songstudio.engine.melody.sampler import Sampler, _Replayer
from songstudio.engine.options import MelodyOptions
from songstudio.engine.runtime import decoding
from songstudio.model import device
from songstudio.model.folder import Model
from songstudio.model.layers import Source
from songstudio.model.location import BUNDLED
from songstudio.model.melody import GAPS
from songstudio.model.phrase import PITCHES
from songstudio.text import parse_lyrics
from tests.engine.requests import SHEET, requests_and_answers
from tests.lyrics import CHORUS, SECOND_VERSE, SONG, VERSE


@pytest.mark.parametrize("sheet", [False, True])
def test_a_step_scores_a_note_as_training_does(engine, sheet):
    """Training reads a whole line through `Brief`, and the sampler a note through its tables."""
    words = f"[Verse]\n{VERSE}\n[Verse]\n{SECOND_VERSE}"
    song = formats.read_bytes(SHEET, "a.cho").song if sheet else parse_lyrics(words)
    network, found = engine.models.songmass.network, requests_and_answers(engine, song)
    assert sheet or any(request.task.brief.parent for request, _ in found)
    sampler = engine.devices.sampler(devices.CPU)
    for request, _ in found:
        with decoding():
            (drawn,) = sampler.draw([replace(request, past=request.past[:, :, :, :0])])
            phrase = drawn.candidates.phrase(3)
            rows = [torch.tensor(x[None]).long() for x in request.task.brief.decoder_rows(phrase)]
            source = Source(list(request.source[:, :, None]))
            state = network.melody_decoder(network.step_embedding(rows[0]), source)[0]
            gap, pitch, *_ = (x[0].log_softmax(-1) for x in network.note_heads(state, *rows))
        note = np.arange(len(phrase))
        nats = -gap[note, phrase.gap.clip(max=GAPS[-1])] - pitch[note, phrase.pitch - PITCHES.start]
        assert drawn.candidates.surprise[3, : len(phrase)] == pytest.approx(nats.numpy(), abs=2e-3)


def test_songs_that_share_batches_come_out_as_they_do_alone(engine):
    asked = [(parse_lyrics(x), MelodyOptions(seed=n)) for n, x in enumerate([VERSE, SONG, CHORUS])]
    assert list(engine.write_each(asked)) == [engine.write(*each) for each in asked]


class Crossings(TorchFunctionMode):
    """Counts copies between host and device. The meta device has no values to be read."""

    def __init__(self):
        super().__init__()
        self.counts = Counter()

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name = getattr(function, "__name__", "")
        if name == "cpu":
            self.counts["downloads"] += 1
            return torch.zeros(args[0].shape)
        result = function(*args, **(kwargs or {}))
        hosted = any(isinstance(x, torch.Tensor) and not x.is_meta for x in args)
        if isinstance(result, torch.Tensor) and result.is_meta and (hosted or name == "tensor"):
            self.counts["uploads"] += 1
        return result


def test_a_line_crosses_to_the_device_as_often_however_long_it_is(engine, monkeypatch):
    model = engine.models.songmass
    sampler = Sampler(replace(model, network=deepcopy(model.network).to("meta")), 2)
    lines = ("Stay", "Stay", "Stay here")  # the first also sets the batch up
    requests = [requests_and_answers(engine, parse_lyrics(words))[0][0] for words in lines]
    monkeypatch.setattr("songstudio.engine.melody.sampler._candidates", lambda *_: None)
    counts = []
    for request in requests:
        request = replace(request, past=request.past.to("meta"), source=request.source.to("meta"))
        with Crossings() as crossings, decoding():
            sampler.draw([request, request])
        counts.append(crossings.counts)
    assert counts[1] == counts[2] and counts[2]["downloads"] == 1 and counts[2]["uploads"]


def test_a_small_job_does_not_start_an_accelerator(monkeypatch):
    monkeypatch.setattr(devices, "pick_device", lambda *_: pytest.fail("It was started."))
    assert Engine().write(parse_lyrics(VERSE)).lines[-1].sung


def test_the_cpu_takes_over_when_a_device_runs_out_of_memory(monkeypatch):
    engine, song, options = Engine(), parse_lyrics(VERSE), MelodyOptions(seed=4)
    expected = list(engine.takes(song, options, count=3))
    card, draw, draws = torch.device("cuda"), Sampler.draw, []
    filling = Sampler(engine.models.songmass, devices.CANDIDATES["cpu"])

    def draw_until_full(sampler, requests):
        draws.append(sampler)
        if sampler is filling and len(requests) > 1:
            raise torch.OutOfMemoryError
        return draw(sampler, requests)

    monkeypatch.setattr(Sampler, "draw", draw_until_full)
    monkeypatch.setattr(devices, "WORTH_CUDA", 1)
    monkeypatch.setattr(device, "_passed_over", {})
    engine.devices.best, engine.devices._samplers[card] = card, filling
    assert list(engine.takes(song, options, count=3)) == expected
    assert draws[0] is filling is not draws[-1]
    assert engine.device == devices.CPU and "ran out of memory" in device.notices()[0]


def test_the_cpu_takes_over_from_a_named_device_whose_weights_cannot_be_read(monkeypatch):
    """The meta device has no values, like a card that has died."""
    monkeypatch.setattr(devices, "pick_device", torch.device)
    monkeypatch.setitem(devices.CANDIDATES, "meta", 2)
    monkeypatch.setattr(device, "_passed_over", {})
    engine, song, options = Engine(device="meta"), parse_lyrics("Stay"), MelodyOptions(seed=4)
    assert engine.write(song, options) == Engine().write(song, options)
    assert engine.devices.home.network.device == devices.CPU and "failed" in device.notices()[0]


@pytest.mark.parametrize(
    ("on_the_cpu", "rest"), [("a", "a"), ("ab", "b"), ("abc", "c"), ("abcd", "cd")]
)
def test_a_job_that_the_cpu_takes_over_always_ends_with_its_result(monkeypatch, on_the_cpu, rest):
    def drafts(where):
        if where == devices.CPU:
            yield from on_the_cpu
        else:
            yield from "AB"
            raise torch.OutOfMemoryError

    monkeypatch.setattr(device, "_passed_over", {})
    found = devices.Devices(None, lambda where: Model.load(BUNDLED, where))
    assert "".join(found.run_on(torch.device("cuda"), drafts)) == "AB" + rest


def test_no_garbage_is_collected_while_cuda_records(monkeypatch):
    cuda, collecting = Mock(stream=nullcontext), []
    monkeypatch.setattr(torch, "cuda", cuda)
    replayer = _Replayer(Mock(device=torch.device("cuda")))
    for _ in range(2):
        replayer.run(("step", 1), lambda: collecting.append(gc.isenabled()))
    assert collecting == [False, False] and gc.isenabled()
    cuda.CUDAGraph().replay.assert_called_once()
