import pytest

from tests.audio.voice.stand_in import build


@pytest.fixture(scope="session")
def voice(tmp_path_factory):
    return build(tmp_path_factory.mktemp("voice"))
