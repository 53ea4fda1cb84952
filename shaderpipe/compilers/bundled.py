"""Finds the compiler libraries in the slangpy wheel, without importing it (which takes 300 ms)."""

import functools
import os
from importlib.machinery import PathFinder
from typing import Literal

from shaderpipe.diagnostics import Diagnostic, ShaderpipeError

_STEMS = {"glslang": "slang-glslang", "slang": "slang-compiler"}


@functools.cache
def library_path(name: Literal["glslang", "slang"]) -> str:
    spec = PathFinder.find_spec("slangpy")
    for folder in (spec and spec.submodule_search_locations) or ():
        for file in sorted(os.listdir(folder)):
            if file.removeprefix("lib").startswith(_STEMS[name]) and not file.endswith((".lib", ".pdb", ".a")):
                return os.path.join(folder, file)
    message = f"the bundled {name} library was not found in the slangpy package"
    raise ShaderpipeError(Diagnostic("error", "io-error", message, hint="install shaderpipe again, with pip"))


def own_files() -> list[str]:
    """The files whose content says which shaderpipe this is. A version would not tell two installs from git apart."""
    paths = [library_path("glslang")]
    for folder, children, names in os.walk(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))):
        children[:] = sorted(set(children) - {"__pycache__"})
        paths += (os.path.join(folder, name) for name in sorted(names) if not name.startswith("."))
    return paths
