import os
import sys
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from shaderpipe.workers.pool import Pool
from support.audit import AUDIT
from support.project import Project

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    """No test sees the user's cache, or another test's."""
    folder = tmp_path / "cache"
    monkeypatch.setenv("SHADERPIPE_CACHE_DIR", str(folder))
    return folder


class NoLinks(OSError):
    pass


@pytest.fixture(autouse=sys.platform == "win32")
def honest_links(monkeypatch):
    """Wine says that it has made a symbolic link, and makes none. Windows makes one only in developer mode."""
    make = os.symlink

    def symlink(target, link, *more, **options):
        with suppress(OSError):
            make(target, link, *more, **options)
        if not os.path.islink(link):
            raise NoLinks

    monkeypatch.setattr(os, "symlink", symlink)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Only a test that cannot do without a link is skipped."""
    try:
        return (yield)
    except NoLinks:
        pytest.skip("needs symbolic links")


@pytest.fixture
def project(tmp_path):
    """An empty project, in a folder with a space and an accent in its name."""
    return Project(tmp_path / "my jeu vidéo")


@pytest.fixture(scope="session")
def _workers():
    with closing(Pool(2)) as pool:
        yield pool


@pytest.fixture(autouse=True)
def warm_workers(_workers, monkeypatch):
    """Builds in this process share their workers, as a watcher's do, since starting one takes most of a small test."""
    borrowed = SimpleNamespace(submit=_workers.submit, dismiss=lambda: None, close=lambda: None)
    monkeypatch.setattr("shaderpipe.workers.crew.Pool", lambda size: borrowed)


@pytest.fixture(autouse=True)
def audit(tmp_path):
    """Whatever a test has published, Vulkan must accept."""
    yield
    faults = AUDIT.finish(tmp_path)
    assert not faults, "\n".join(faults)


def pytest_sessionfinish():
    AUDIT.close()
