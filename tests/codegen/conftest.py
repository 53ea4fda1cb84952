import pytest

from support.bindings import Bindings


@pytest.fixture
def bindings(tmp_path):
    """An empty output folder of the project `game`."""
    return Bindings(tmp_path / "out")


@pytest.fixture(autouse=True)
def forget_the_package(tmp_path):
    yield
    Bindings(tmp_path).forget()
