"""How paths are spelled, and when two of them are one file."""

import os
import unicodedata
from contextlib import suppress

_DEVICES = {"con", "prn", "aux", "nul", *(port + digit for port in ("com", "lpt") for digit in "123456789¹²³")}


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


def folded(path: str) -> str:
    """Equal for spellings that some disk takes for one: Windows and macOS ignore case, and macOS accents' form."""
    path = os.path.normcase(path)
    return path.lower() if path.isascii() else unicodedata.normalize("NFD", path).casefold()


def same_name(first: str, second: str) -> bool:
    """Whether two paths are one name on this disk. Two links to one file are not."""
    return first == second or (folded(first) == folded(second) and same_file(first, second))


class Spellings:
    """Gives each file below a folder one name: the first under which it was met."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._met: dict[str, list[str]] = {}

    def first(self, name: str) -> str:
        alike = self._met.setdefault(folded(name), [])
        for each in alike:
            if each == name or same_file(os.path.join(self._root, each), os.path.join(self._root, name)):
                return each
        alike.append(name)
        return name


def is_refused_by_windows(name: str) -> bool:
    """Whether a relative path names a device there, as `aux.h` does, or ends a folder's name with a dot or a space."""
    return any(part.partition(".")[0].rstrip().lower() in _DEVICES or part[-1:] in ". " for part in name.split("/"))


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
