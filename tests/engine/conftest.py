import pytest

from songstudio.engine.api import Engine
from songstudio.engine.options import MelodyOptions
from songstudio.text import parse_lyrics
from tests.lyrics import SONG


@pytest.fixture(scope="session")
def engine():
    return Engine(device="cpu")


@pytest.fixture(scope="session")
def written(engine):
    return engine.write(parse_lyrics(SONG), MelodyOptions(seed=1))
