"""A user's machine with no network: shaderpipe is a wheel, and pip and uv find other packages in a folder."""

import os
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import pytest
from tutorials.reader import Terminal

from support.tools import REPOSITORY, run


@pytest.fixture(scope="session", autouse=True)
def unix_shell():
    if sys.platform == "win32":
        pytest.skip("the pages' commands are for a Unix shell")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=REPOSITORY)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    """A wheel for each package that is installed here, with its real metadata and a link to its files alone.

    Installing one copies nothing, and an environment still has only what was asked for.
    """
    folder = tmp_path_factory.mktemp("packages")
    for package in distributions():
        stem = f"{package.name.replace('-', '_')}-{package.version}"
        links = folder / stem
        if package.name == "shaderpipe" or links.exists() or not package.read_text("METADATA"):
            continue
        links.mkdir()
        for name in {file.parts[0] for file in package.files or ()} - {"..", "__pycache__"}:
            if not name.endswith(".dist-info"):
                (links / name).symlink_to(package.locate_file(name))
        files = {f"{stem}.dist-info/{name}": package.read_text(name) or "" for name in ("METADATA", "entry_points.txt")}
        files[f"{stem}.dist-info/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        files[f"{stem}.pth"] = f"{links}\n"
        record = f"{stem}.dist-info/RECORD"
        files[record] = "".join(f"{name},,\n" for name in [*files, record])
        with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
    return folder


@pytest.fixture(scope="session")
def machine(packages, tmp_path_factory):
    """The variables of a new terminal. Nothing of the checkout or of the tests' environment is on its paths."""
    home = tmp_path_factory.mktemp("home")
    (home / "bin").mkdir()
    (home / "bin/python3").symlink_to(Path(sys.executable).resolve())
    (home / "bin/uv").symlink_to(run(sys.executable, "-c", "import uv; print(uv.find_uv_bin())").strip())
    (home / "uv.toml").write_text(f"offline = true\nno-index = true\nfind-links = ['{packages}']\n")
    paths = [each for each in os.get_exec_path() if not Path(each, "shaderpipe").exists()]
    return {
        "HOME": str(home),
        "XDG_RUNTIME_DIR": str(home),
        "LC_ALL": "C.UTF-8",
        "PATH": os.pathsep.join([str(home / "bin"), *paths]),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(packages),
        "UV_CONFIG_FILE": str(home / "uv.toml"),
    }


@pytest.fixture
def open_terminal(machine, tmp_path, cache_folder):
    """Whatever still runs in one is ended with the test."""
    terminals = []

    def open_terminal(folder, **variables):
        env = {**machine, "SHADERPIPE_CACHE_DIR": str(cache_folder), **variables}
        terminals.append(Terminal(folder, env, tmp_path))
        return terminals[-1]

    yield open_terminal
    for terminal in terminals:
        terminal.stop()
