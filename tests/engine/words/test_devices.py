"""Which device writes words."""

from dataclasses import replace
from pathlib import Path

import pytest
import torch

from songstudio.engine import devices
from songstudio.engine.api import Engine
from songstudio.engine.options import MelodyOptions
from songstudio.engine.words.models import WordModels
from songstudio.engine.words.options import BUNDLED_WRITER, LyricOptions
from songstudio.model import device
from songstudio.text import parse_lyrics

OPTIONS = LyricOptions(model=BUNDLED_WRITER, seed=0)


@pytest.fixture
def tune():
    song = Engine().write(parse_lyrics("I left the window open"), MelodyOptions(seed=0))
    return song.with_lines({0: replace(song.lines[0], words=())})


def test_the_bundled_writer_does_not_start_an_accelerator(monkeypatch, tune):
    monkeypatch.setattr(devices, "pick_device", lambda *_: pytest.fail("It was started."))
    assert Engine().words.write(tune, OPTIONS).lines[0].words


def test_the_cpu_takes_a_lyric_model_that_the_card_cannot_hold(monkeypatch, tune):
    tried = []

    def led_by(models, name, folder, where):
        tried.append(where.type)
        if where.type == "cuda":
            raise torch.OutOfMemoryError
        return models

    monkeypatch.setattr(WordModels, "led_by", led_by)
    monkeypatch.setattr("songstudio.engine.words.api.language_model", lambda _: ("big", Path()))
    monkeypatch.setattr(devices, "pick_device", lambda *_: torch.device("cuda"))
    monkeypatch.setattr(device, "_passed_over", {})
    assert Engine().words.write(tune, OPTIONS).lines[0].words
    assert tried == ["cuda", "cpu"] and "ran out of memory" in device.notices()[0]
