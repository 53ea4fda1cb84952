"""System programs that some tests need."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from shaderpipe.compilers import table
from shaderpipe.compilers.adapter import CannotRun
from shaderpipe.config.settings import Compiler

REPOSITORY = Path(__file__).parents[2]
CASES = REPOSITORY / "tests" / "cases"


def missing(package):
    """Skip on a user's machine, naming the package. CI installs everything for Linux, so there it is a failure."""
    if os.environ.get("CI") and sys.platform == "linux":
        pytest.fail(f"{package} is not installed")
    pytest.skip(f"needs {package}")


def need(program, package=None):
    """The path of a program on PATH."""
    return shutil.which(program) or missing(package or program)


def run(*command, **options):
    """Run a program that must succeed, and return what it printed."""
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def need_dxc():
    """The real DXC, which comes with slangpy on Windows."""
    try:
        return table.find(Compiler("dxc"), "hlsl")
    except CannotRun:
        assert sys.platform != "win32"
        pytest.skip("needs libdxcompiler; .ci/windows runs this with Windows' build of it")
