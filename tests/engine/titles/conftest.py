import pytest

from songstudio.engine.titles.titler import Titler


@pytest.fixture(scope="session")
def titler():
    return Titler()
