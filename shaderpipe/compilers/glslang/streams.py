"""Catches what a native library prints straight to the process's standard streams."""

import ctypes
import functools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@functools.cache
def _scratch() -> int:
    import tempfile

    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def _flush() -> None:
    ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)


def _read() -> str:
    _flush()
    size = os.lseek(_scratch(), 0, os.SEEK_CUR)
    os.lseek(_scratch(), 0, os.SEEK_SET)
    return os.read(_scratch(), size).decode(errors="replace").replace("\r\n", "\n")


@contextmanager
def captured() -> Iterator[Callable[[], str]]:
    """Divert both streams for the block, which gets a function that returns what has been printed."""
    saved = [os.dup(1), os.dup(2)]
    os.lseek(_scratch(), 0, os.SEEK_SET)
    os.dup2(_scratch(), 1)
    os.dup2(_scratch(), 2)
    try:
        yield _read
    finally:
        for stream, original in enumerate(saved, 1):
            os.dup2(original, stream)
            os.close(original)
