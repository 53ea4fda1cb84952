"""Notices a config that its author surely means to be used, and that this command does not use."""

import os
import re
from contextlib import suppress

from shaderpipe.config.document import CONFIG_NAME, PYPROJECT, Document
from shaderpipe.config.load import has_our_table, nearest
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.disk import ABSENT
from shaderpipe.files.recorder import Files

_NEAR_MISSES = (f".{CONFIG_NAME}", f"{CONFIG_NAME}.txt")


def unused_config(path: str, document: Document | None, command: str, files: Files) -> tuple[Diagnostic, ...]:
    """A warning or none. It never fails a build, since a folder may be built so on purpose.

    `document` is the config that was last read for `path`, if any.
    """
    if not document or not os.path.isdir(path) or "unused-config" in document.data.get("check", {}).get("allow", ()):
        return ()
    if document.name == CONFIG_NAME and has_our_table(os.path.join(path, PYPROJECT), files):
        message = f"[tool.shaderpipe] is not read, since the folder also has a {CONFIG_NAME}"
        return _warning(message, PYPROJECT, "keep all the settings in one of the two")
    found = None if document.name else nearest(path, files)
    if document.name or (found and os.path.dirname(found) == path):
        return ()
    for name in _NEAR_MISSES:
        if files.digest(os.path.join(path, name)) != ABSENT:
            return _warning("this file is not read", name, f"rename it to {CONFIG_NAME}")
    return _above(found, command) if found else ()


def _above(config: str, command: str) -> tuple[Diagnostic, ...]:
    folder, name = os.path.split(config)
    with suppress(ValueError, OSError):  # It is on another drive, or the current folder is gone.
        folder = os.path.relpath(folder)
    folder = folder.replace(os.sep, "/")
    message = f"the folder has no config, and {f'{folder}/{name}'.removeprefix('./')} above it is not used"
    typed = folder if re.fullmatch(r"[\w./:-]+", folder) else f'"{folder}"'
    hint = f"to use it, run `shaderpipe {command} {typed}`; "
    hint += f"to build the folder on its own, give it a {CONFIG_NAME}, even an empty one"
    return _warning(message, None, hint)


def _warning(message: str, file: str | None, hint: str) -> tuple[Diagnostic, ...]:
    return (Diagnostic("warning", "unused-config", message, file, hint=hint),)
