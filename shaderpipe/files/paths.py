"""How paths are spelled, and when two of them are one file."""

import os
from contextlib import suppress


def relative_to(root: str, path: str) -> str:
    """With forward slashes, as names and keys have them."""
    try:
        path = os.path.relpath(path, root)
    except ValueError:  # It is on another drive.
        path = os.path.normpath(path)
    return path.replace(os.sep, "/")


def same_file(first: str, second: str) -> bool:
    """Whether both exist and are one file: through a link, or on a disk that ignores case."""
    with suppress(OSError, ValueError):
        return os.path.samefile(first, second)
    return False


def link_chain(path: str) -> list[str]:
    """Each link that is followed from a path, and where the last one leads, all in their real folders."""
    chain: list[str] = []
    while True:
        folder, name = os.path.split(path)
        place = os.path.join(os.path.realpath(folder), name)
        if place in chain:
            return chain
        chain.append(place)
        try:
            path = os.path.join(os.path.dirname(place), os.readlink(place))
        except (OSError, ValueError):
            return chain
