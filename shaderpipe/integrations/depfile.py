"""Writes what a build depended on as a rule that Make, Ninja and CMake all read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from shaderpipe.cache import disk

# Either Make or Ninja has no way to spell these.
_UNSPELLABLE = r"[\x00-\x1f;=|*?\[\]<>\"'`^&%\\]|(?<!^.):"


def write_depfile(path: str, target: str, inputs: Iterable[str]) -> None:
    names = sorted({_escape(_nearest(name)) for name in inputs})
    rule = "".join(f" \\\n  {name}" for name in names)
    # An empty rule for each lets Make go on when one has been deleted.
    text = os.fsencode(f"{_escape(target)}:{rule}\n" + "".join(f"\n{name}:" for name in names) + "\n")
    os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)
    if not os.path.isfile(path) or disk.digest(path) != disk.xxh3_128_hexdigest(text):
        disk.replace(path, text, f"{path}.{os.getpid()}")


def _nearest(path: str) -> str:
    """The path, or if nothing is there, the folder whose time will change when something is."""
    while not os.path.exists(path) and os.path.dirname(path) != path:
        path = os.path.dirname(path)
    return os.path.normpath(path)


def _escape(path: str) -> str:
    return re.sub(r"([ #])", r"\\\1", path.replace(os.sep, "/")).replace("$", "$$")
