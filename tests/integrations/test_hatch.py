"""Wheels built with the hook, and run where there is no shaderpipe."""

import os
import shutil
import subprocess
import sys
import tarfile
import venv
import zipfile

import pytest

from support.project import Project
from support.tools import REPOSITORY, run


@pytest.fixture
def game(project):
    shutil.copytree(REPOSITORY / "example_project" / "integrations" / "hatch", project.root, dirs_exist_ok=True)
    return project


def hatchling(game, hook):
    code = f"import hatchling.build as backend; backend.{hook}('dist')"
    return subprocess.run([sys.executable, "-c", code], cwd=game.root, capture_output=True, encoding="utf-8")


def install(game, folder):
    """The Python of an empty environment, into which the game's wheel is unpacked."""
    venv.create(folder)
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    packages = run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip()
    with zipfile.ZipFile(next((game.root / "dist").glob("*.whl"))) as wheel:
        wheel.extractall(packages)
    return python


def test_a_wheel_built_from_the_sdist_runs_in_a_clean_environment(game, tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", cwd=game.root)
    with tarfile.open(next((game.root / "dist").glob("*.tar.gz"))) as sdist:
        assert not [name for name in sdist.getnames() if "tinted_shaders" in name]
    python = install(game, tmp_path / "clean")
    assert subprocess.run([python, "-I", "-c", "import shaderpipe"], capture_output=True).returncode == 1
    assert game.build(profile="release").ok
    optimised = (game.output / "spv" / "tint.frag.spv").stat().st_size
    shutil.rmtree(game.root)
    assert run(python, "-I", "-m", "tinted") == f"Tint: 16 bytes, SPIR-V: {optimised} bytes\n"


def test_an_editable_install_follows_later_builds(game, tmp_path):
    if sys.platform == "win32":
        # Hatch writes its .pth file in UTF-8, and Python 3.11 reads it in the system's code page.
        game = Project(game.root.rename(tmp_path / "my game"))
    # With this, hatch needs no further package to make an editable wheel.
    game.edit("pyproject.toml", "[tool.hatch", '[tool.hatch.build]\ndev-mode-dirs = ["src"]\n\n[tool.hatch')
    assert hatchling(game, "build_editable").returncode == 0
    python = install(game, tmp_path / "clean")
    assert run(python, "-m", "tinted").startswith("Tint: 16 bytes")
    game.edit("shaders/tint.frag", "float strength;", "float strength; vec4 glow;")
    assert game.build().ok
    assert run(python, "-m", "tinted").startswith("Tint: 32 bytes")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("shaders/tint.frag", "tint.strength", "tint.power", "shaders/tint.frag:11:37: error: "),
        ("pyproject.toml", 'profile = "release"', 'profile = "relase"', "did you mean `release`?"),
        ("pyproject.toml", 'profile = "release"', 'profil = "release"', "not profil = 'release'"),
        ("pyproject.toml", '"tinted_shaders"', '"tinted"', "has a package `tinted` too"),
    ],
)
def test_a_fault_stops_the_wheel(game, file, old, new, message):
    game.edit(file, old, new)
    done = hatchling(game, "build_wheel")
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert not list(game.root.glob("dist/*.whl"))


def test_our_own_wheel_holds_the_plugins(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=REPOSITORY)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert "shaderpipe/integrations/cmake/shaderpipe-config.cmake" in wheel.namelist()
        (entry_points,) = (name for name in wheel.namelist() if name.endswith("entry_points.txt"))
        assert b"shaderpipe.integrations.hatch" in wheel.read(entry_points)
