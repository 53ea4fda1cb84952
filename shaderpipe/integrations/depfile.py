"""Writes what a build depended on as a rule that Make, Ninja and CMake all read."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress

from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files import disk
from shaderpipe.files.paths import same_file

# Make takes these for patterns, recipes, assignments or members of archives, or Ninja ends a name at them.
_UNSPELLABLE = r"[\x00-\x1f\x7f;=|*?\[<>\"'`^&%\\]|[ :)]$|^~"
# CMake reads a depfile and writes it again, without its escapes for these.
_LOST_BY_CMAKE = r"[#$:]"
_FOR_CMAKE = ".cmake.d"


def write_depfile(path: str, target: str, inputs: Collection[str]) -> None:
    """`inputs` are absolute paths, present or absent. One that cannot be spelled is named through a link."""
    folder, name = os.path.split(path)
    if any(os.path.basename(each) == name and same_file(each, path) for each in inputs):
        message = f"the depfile {path} is an input of the build"
        raise ShaderpipeError(Diagnostic("error", "io-error", message, hint="give --depfile another name"))
    os.makedirs(folder or ".", exist_ok=True)
    unspellable = re.compile(f"{_UNSPELLABLE}|{_LOST_BY_CMAKE}" if path.endswith(_FOR_CMAKE) else _UNSPELLABLE)
    spelled_target = _spell_either_way(target, unspellable)
    if spelled_target is None:
        message = f"a depfile cannot spell the name of its target, {target!r}"
        raise ShaderpipeError(Diagnostic("error", "io-error", message, hint="give --stamp a plainer name"))

    # The leading dot keeps the search for shaders out of it.
    links = os.path.join(folder, f".{name}.links")
    names, linked = set(), set()
    for each in {witness for given in inputs for witness in _witnesses(given)}:
        spelled = _spell(each, unspellable)
        if spelled is None:
            link = _link(links, each)
            linked.add(os.path.basename(link))
            # If this file is missing, the build system runs us every time, which is slower but never stale.
            spelled = _spell_either_way(link, unspellable) or "/shaderpipe-runs-always"
        names.add(spelled)
    with suppress(OSError):
        for unused in set(os.listdir(links)) - linked:
            if os.path.islink(os.path.join(links, unused)):
                os.unlink(os.path.join(links, unused))

    rule = "".join(f" \\\n  {name}" for name in sorted(names))
    # An empty rule for each lets Make go on when one has been deleted.
    data = os.fsencode(f"{spelled_target}:{rule}\n" + "".join(f"\n{name}:" for name in sorted(names)) + "\n")
    if disk.digest(path) != xxh3_128_hexdigest(data):
        disk.replace(path, f"{path}.{os.getpid()}", data)


def _witnesses(path: str) -> Iterable[str]:
    """The path, or if nothing is there, the folders whose time will change when something is."""
    while not os.path.exists(path) and os.path.dirname(path) != path:
        if os.path.islink(path) and not os.path.islink(destination := os.path.realpath(path)):
            yield from _witnesses(destination)
        path = os.path.dirname(path)
    # Ninja and CMake would fold `..` as text, which is wrong after a link.
    yield os.path.realpath(path) if ".." in path.replace(os.sep, "/").split("/") else os.path.normpath(path)


def _link(folder: str, path: str) -> str:
    link = os.path.join(folder, xxh3_64_hexdigest(os.fsencode(path)))
    with suppress(OSError):  # It is there already, or this system allows no links.
        os.makedirs(folder, exist_ok=True)
        os.symlink(path, link, os.path.isdir(path))
    return link


def _spell_either_way(path: str, unspellable: re.Pattern[str]) -> str | None:
    with suppress(ValueError):  # It is on another drive.
        return _spell(path, unspellable) or _spell(os.path.relpath(path), unspellable)
    return None


def _spell(path: str, unspellable: re.Pattern[str]) -> str | None:
    drive, rest = os.path.splitdrive(path.replace(os.sep, "/"))
    if unspellable.search(rest):
        return None
    return drive.replace(" ", "\\ ") + re.sub(r"([ #:])", r"\\\1", rest).replace("$", "$$")
