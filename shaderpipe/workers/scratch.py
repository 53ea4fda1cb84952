"""A worker's temporary files, gathered in a folder whose name its parent knows, so that a crash leaves none behind."""

import os
import shutil
import tempfile


def make(name: str) -> str:
    folder = os.path.join(tempfile.gettempdir(), name)
    os.mkdir(folder, 0o700)
    os.environ["TMPDIR"] = os.environ["TEMP"] = os.environ["TMP"] = tempfile.tempdir = folder
    return folder


def remove(name: str) -> None:
    """The parent gives the name, and the worker the whole path."""
    shutil.rmtree(os.path.join(tempfile.gettempdir(), name), ignore_errors=True)
