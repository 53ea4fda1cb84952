"""Notices that a command has been run in a folder of a project, and not at its config."""

import os
import re
from contextlib import suppress

from shaderpipe.config.document import CONFIG_NAME, Document
from shaderpipe.config.load import nearest
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.recorder import Files


def config_above(path: str, document: Document | None, command: str, files: Files) -> tuple[Diagnostic, ...]:
    """A warning or none. It never fails a build, since a folder may be built on its own on purpose.

    `document` is the config that was last read for `path`, if any.
    """
    found = None if (document and document.name) or not os.path.isdir(path) else nearest(path, files)
    if found is None or os.path.dirname(found) == path:
        return ()
    folder, name = os.path.split(found)
    with suppress(ValueError, OSError):  # It is on another drive, or the current folder is gone.
        folder = os.path.relpath(folder)
    folder = folder.replace(os.sep, "/")
    message = f"the folder has no config, and {f'{folder}/{name}'.removeprefix('./')} above it is not used"
    typed = folder if re.fullmatch(r"[\w./:-]+", folder) else f'"{folder}"'
    hint = f"to use it, run `shaderpipe {command} {typed}`; "
    hint += f"to build the folder on its own, give it a {CONFIG_NAME}, even an empty one"
    return (Diagnostic("warning", "config-above", message, hint=hint),)
