import pytest
import torch

from songstudio.cli import main
from songstudio.engine.devices import CANDIDATES
from songstudio.model import device
from songstudio.song import SongError


@pytest.fixture(autouse=True)
def old_card(monkeypatch):
    """torch finds it, and has no kernel for it."""
    real = torch.ones

    def ones(*shape, **options):
        if options.get("device") == "cuda":
            raise RuntimeError("CUDA error: no kernel image is available\nSearch for it.")
        return real(*shape, **options)

    monkeypatch.setattr(device, "available_devices", lambda: ["cuda", "cpu"])
    monkeypatch.setattr(device, "_passed_over", {})
    monkeypatch.setattr(torch, "ones", ones)


def test_an_accelerator_that_fails_is_passed_over_with_one_notice(caplog):
    assert device.pick_device("cpu").type == "cpu" and not device.notices()
    assert device.pick_device().type == device.pick_device("auto").type == "cpu"
    assert caplog.messages == device.notices() and "no kernel image" in caplog.messages[0]
    with pytest.raises(SongError, match="--device cpu"):
        device.pick_device("cuda")


def test_doctor_catches_it_and_still_writes(capsys):
    assert main(["doctor"]) == 0
    printed = capsys.readouterr().out
    assert "MEND Accelerator" in printed and "ok   Model" in printed


def test_naming_the_cpu_looks_for_no_card(monkeypatch):
    monkeypatch.setattr(device, "available_devices", lambda: pytest.fail("It looked."))
    assert device.pick_device("cpu").type == "cpu"


def test_doctor_writes_its_line_on_the_accelerator(monkeypatch, capsys):
    """The meta device passes for a card that takes the weights and then fails."""
    monkeypatch.setattr(device, "available_devices", lambda: ["meta", "cpu"])
    monkeypatch.setattr(device, "_fault", lambda _: None)
    monkeypatch.setitem(CANDIDATES, "meta", 2)
    assert main(["doctor"]) == 0
    printed = capsys.readouterr().out
    assert "MEND Accelerator: The meta device failed" in printed and "ok   Device: CPU" in printed
