"""What was installed with a user's own compiler: the libraries that it loads, and a validator."""

import os
import re
import sys
from collections.abc import Iterable, Sequence

from shaderpipe.compilers.adapter import CannotRun

_COMPILER_LIBRARY = r"(?:lib)?(?:shaderc|glslang|SPIRV|slang|dxcompiler|dxil).*\.(?:so[.\d]*|dylib|dll)"
_VALIDATOR_NAMES = ("libSPIRV-Tools-shared.so", "libSPIRV-Tools-shared.dylib", "SPIRV-Tools-shared.dll")
_SEARCH_PATH = {"win32": "PATH", "darwin": "DYLD_LIBRARY_PATH"}.get(sys.platform, "LD_LIBRARY_PATH")
# Debian keeps its libraries in a folder for each architecture.
_ARCHITECTURE = getattr(sys.implementation, "_multiarch", "")
_SYSTEM_FOLDERS = ("/usr/local/lib", "/opt/homebrew/lib", f"/usr/lib/{_ARCHITECTURE}", "/usr/lib64", "/usr/lib")
# A library that is larger than this does the work itself.
_THIN_BYTES = 2 << 20


def require_library(path: str) -> None:
    if not os.path.isfile(path):
        raise CannotRun(f"there is no library at {path}", "`library` must name the file")


def library_near(folder: str, names: Iterable[str]) -> str | None:
    paths = (os.path.join(each, name) for each in _folders_near(folder) for name in names)
    return next((os.path.abspath(path) for path in paths if os.path.isfile(path)), None)


def system_library(names: Sequence[str]) -> str | None:
    folders = (*filter(None, os.environ.get(_SEARCH_PATH, "").split(os.pathsep)), *_SYSTEM_FOLDERS)
    paths = (os.path.join(folder, name) for folder in folders for name in names)
    return next((os.path.abspath(path) for path in paths if os.path.isfile(path)), None)


def validator_beside(path: str) -> str | None:
    return library_near(os.path.dirname(os.path.realpath(path)), _VALIDATOR_NAMES)


def with_libraries(named: Iterable[str]) -> list[str]:
    """Those of the words that are files, and the compiler libraries that they load."""
    found = [path for path in named if os.path.isabs(path) and os.path.isfile(path)]
    return list(dict.fromkeys([*found, *(library for path in found for library in _libraries_behind(path))]))


def _folders_near(folder: str) -> list[str]:
    """Where a program or library in this folder finds the libraries that came with it."""
    prefix = os.path.dirname(folder)
    below = ("lib", "lib64", os.path.join("lib", _ARCHITECTURE))
    return list(dict.fromkeys([folder, *(os.path.normpath(os.path.join(prefix, name)) for name in below)]))


def _libraries_behind(path: str) -> list[str]:
    """The compiler libraries nearby that a file names, and those that the thin ones among them name.

    Every format of executable holds the names of its libraries as text, including those that it loads by hand.
    """
    searched = os.environ.get("DYLD_LIBRARY_PATH" if sys.platform == "darwin" else "LD_LIBRARY_PATH", "")
    folders = [*filter(None, searched.split(os.pathsep)), *_folders_near(os.path.dirname(os.path.realpath(path)))]
    nearby = [
        (os.fsencode(name), os.path.abspath(os.path.join(folder, name)))
        for folder in filter(os.path.isdir, folders)
        for name in sorted(os.listdir(folder))
        if re.fullmatch(_COMPILER_LIBRARY, name, re.IGNORECASE)
    ]
    found = [path]
    for each in found:
        if nearby and (each is path or os.path.getsize(each) < _THIN_BYTES):
            with open(each, "rb") as file:
                content = file.read()
            found += [at for name, at in nearby if at not in found and name + b"\0" in content and os.path.isfile(at)]
    return found[1:]
