# ruff: noqa: F811
import pytest
from PySide6.QtWidgets import QFileDialog, QLabel, QWidget

from songstudio import hub
from songstudio.ui.download import offer_download
from tests.hub.mock import REPO, empty_cache, mock_hub  # noqa: F401

TINY = hub.language_model(REPO)
WAIT_MS = 20_000


@pytest.fixture
def window(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    window.show()
    return window


def test_the_offer_states_its_terms_and_fetches_nothing_unasked(window, mock_hub):
    answers = []
    dialog = offer_download(window, hub.VOICE, "To <b>sing</b>.", answers.append)
    text = "|".join(label.text() for label in dialog.findChildren(QLabel))
    assert all(fact in text for fact in ("To <b>sing</b>.", hub.VOICE.repo, "64 MB", "MIT"))
    dialog.decline.click()
    assert answers == [None]
    assert not mock_hub.headers


def test_a_failed_download_can_be_tried_again(window, mock_hub, qtbot):
    answers, mock_hub.repo = [], "moved/away"
    dialog = offer_download(window, TINY, "", answers.append)
    dialog.download.click()
    qtbot.waitUntil(dialog.problem.isVisible, timeout=WAIT_MS)
    assert "no public model" in dialog.problem.text()
    mock_hub.repo = REPO
    dialog.download.click()
    qtbot.waitUntil(lambda: bool(answers), timeout=WAIT_MS)
    assert answers == [hub.find(TINY)] != [None]


@pytest.mark.parametrize("closing", [False, True])
def test_cancelling_or_closing_the_window_stops_the_transfer(window, mock_hub, qtbot, closing):
    answers, mock_hub.stalls = [], True
    dialog = offer_download(window, TINY, "", answers.append)
    dialog.download.click()
    qtbot.waitUntil(lambda: dialog.status.text() == "1 MB of 2 MB", timeout=WAIT_MS)
    assert dialog.decline.text() == "Cancel"
    window.close() if closing else dialog.decline.click()
    assert answers == [None]
    assert mock_hub.hung_up.wait(5)
    assert hub.find(TINY) is None


def test_a_folder_must_hold_the_model(window, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    answers = []
    dialog = offer_download(window, hub.VOICE, "", answers.append)
    (tmp_path / "mine.onnx").touch()
    dialog.choose.click()
    assert "has no *.onnx.json" in dialog.problem.text()
    (tmp_path / "mine.onnx.json").touch()
    dialog.choose.click()
    assert answers == [tmp_path]
