"""A lock between processes that the system releases when its holder dies, and that leaves no file behind."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def locked(path: str) -> Iterator[int]:
    """Wait for the lock and yield its open file. The file is removed afterwards, unless it holds something."""
    descriptor = _acquire(path)
    try:
        yield descriptor
    finally:
        empty = os.fstat(descriptor).st_size == 0 and is_held(descriptor, path)
        if sys.platform == "win32":
            os.close(descriptor)  # An open file cannot be removed, which also protects the next holder's.
        if empty:
            with suppress(OSError):
                os.unlink(path)
        if sys.platform != "win32":
            os.close(descriptor)


def is_held(descriptor: int, path: str) -> bool:
    """False once the file has been removed, from when another process can take a lock of the same name."""
    try:
        return os.path.samestat(os.fstat(descriptor), os.stat(path))
    except (FileNotFoundError, NotADirectoryError):
        return False


def _acquire(path: str) -> int:
    while True:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        try:
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o666)
        except FileNotFoundError:
            if os.path.lexists(path):
                raise
            continue  # Its folder is being removed.
        try:
            # The holder that we waited for may have removed the file, and a third process made another.
            if _wait_for(descriptor) and is_held(descriptor, path):
                return descriptor
        except BaseException:
            os.close(descriptor)
            raise
        os.close(descriptor)


if sys.platform == "win32":
    import errno
    import msvcrt

    def _wait_for(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
        except OSError as error:
            if error.errno != errno.EDEADLOCK:  # It gives up after ten seconds.
                raise
            return False
        return True

else:
    import fcntl

    def _wait_for(descriptor: int) -> bool:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        return True
