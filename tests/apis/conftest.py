import sys

import pytest


@pytest.fixture(autouse=True)
def forget_the_package():
    yield
    for module in [each for each in sys.modules if each.partition(".")[0] == "tried"]:
        del sys.modules[module]
