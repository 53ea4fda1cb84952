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


def need_spirv_cross():
    try:
        return table.find(Compiler("spirv_cross"), "spirv")
    except CannotRun:
        missing("libspirv-cross-c-shared0")


def need_sdl3():
    """The folder that has it, with a lavapipe and a validation layer."""
    folder = os.environ.get("SHADERPIPE_TEST_VULKAN")
    if not (folder and Path(folder, "include/SDL3").exists()):
        missing("conda-forge's sdl3, in the folder SHADERPIPE_TEST_VULKAN")
    return folder
