"""Which project an open file belongs to, and which edits to a config must be saved before they count."""

import os
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from shaderpipe.config.document import PYPROJECT
from shaderpipe.config.load import nearest
from shaderpipe.files.recorder import Files


def is_config(path: str) -> bool:
    return path.lower().endswith(".toml")


def projects_of(documents: Iterable[str], folders: Sequence[str]) -> dict[str, str]:
    """The folder of each document's project. `folders` are those that the editor has open.

    It is the nearest with a config. A shader that has none above it goes to an open folder with one, whose `sources`
    may lie outside it, and else to the open folder that holds it, or to its own.
    """
    found: dict[str, str] = {}
    configured, plain = [each for each in folders if _configured(each) == each], list(folders)
    for document in sorted(documents, key=len):
        own = os.path.dirname(document)
        root = _configured(own)
        if root is None and not is_config(document):
            holders = (each for each in plain if Path(document).is_relative_to(each))
            root = next(chain(holders, configured), own)
            plain += [own] * (root == own)
        if root:
            found[document] = root
    return found


def must_be_saved(path: str, text: bytes) -> bool:
    """Whether it names a command, a library or a source folder that the saved file does not.

    Half of a command is another command, and half of a path can be the whole disk.
    """
    return is_config(path) and not set(_risks(path, text)) <= set(_risks(path, _saved(Path(path))))


def _configured(folder: str) -> str | None:
    config = nearest(folder, Files({}))
    return config and os.path.dirname(config)


def _saved(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes() if path.is_file() else b""
    return b""


def _risks(path: str, text: bytes) -> Iterator[str]:
    try:
        tables = [tomllib.loads(text.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n"))]
    except (ValueError, RecursionError):
        return  # The build says what is wrong with it, and goes no further.
    if os.path.basename(path) == PYPROJECT:
        tool = tables[0].get("tool")
        tables = [{"shaderpipe": tool.get("shaderpipe")}] if isinstance(tool, dict) else []
    for table in tables:
        if isinstance(table.get("compiler"), list) or "library" in table:
            yield repr([table.get(key) for key in ("compiler", "library", "flags")])
        if isinstance(sources := table.get("sources"), list):
            yield from map(repr, sources)
        tables += (each for each in table.values() if isinstance(each, dict))
