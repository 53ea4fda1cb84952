"""The local store: one file for each entry, shared by any number of builds, evicted by last use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from shaderpipe.files import disk
from shaderpipe.files.lock import locked

# Eviction reads the whole store, so it frees enough not to run again at the next build.
_KEPT_AFTER_EVICTION = 0.8
_LARGEST_ENTRY = 257 << 20


class Usage(NamedTuple):
    files: int
    size: int


def entry_path(folder: str, key: str) -> str:
    return f"{folder}/entries/{key[0]}/{key}"


class Store:
    def __init__(self, folder: str, limit: int) -> None:
        self.folder = folder
        self.limit = limit
        self.added = 0
        """The bytes that were put here, and that the running total lacks."""

    def get(self, key: str) -> bytes | None:
        path = entry_path(self.folder, key)
        try:
            with disk.open_shared(path) as file:
                data = file.readall() if os.fstat(file.fileno()).st_size <= _LARGEST_ENTRY else None
        except OSError:
            return None
        with suppress(OSError):  # A read-only store still serves.
            os.utime(path)
        return data

    def put(self, key: str, *parts: bytes) -> None:
        if (size := sum(map(len, parts))) > _LARGEST_ENTRY:
            return
        path = entry_path(self.folder, key)
        temporary = f"{path}.{os.urandom(6).hex()}"
        try:
            disk.replace(path, temporary, *parts)
        except FileNotFoundError:  # For the temporary file.
            os.makedirs(os.path.dirname(path), exist_ok=True)
            disk.replace(path, temporary, *parts)
        self.added += size

    def keep_within_limit(self) -> None:
        """Add what we stored to a running total, and evict once that passes the limit."""
        added, self.added = self.added, 0
        if not added:
            return
        with locked(os.path.join(self.folder, "size")) as total:
            known = os.read(total, 32)
            size = int(known) + added if known.isdigit() else self.usage().size
            _rewrite(total, self._evict(int(self.limit * _KEPT_AFTER_EVICTION)) if size > self.limit else size)

    def prune(self) -> None:
        with locked(os.path.join(self.folder, "size")) as total:
            _rewrite(total, self._evict(self.limit))

    def usage(self) -> Usage:
        sizes = [size for _, size, _ in self._files()]
        return Usage(len(sizes), sum(sizes))

    def _evict(self, limit: int) -> int:
        files = sorted(self._files())
        total = sum(size for _, size, _ in files)
        for _, size, path in files:
            if limit and total <= limit:
                break
            with suppress(OSError):
                os.unlink(path)
                total -= size
        return total

    def _files(self) -> Iterator[tuple[int, int, str]]:
        """The last use, size and path of what we wrote, with records of builds and what killed builds left."""
        for folder in ("builds", *(f"entries/{digit:x}" for digit in range(16))):
            with suppress(OSError), os.scandir(os.path.join(self.folder, folder)) as entries:
                for entry in entries:
                    key = entry.name.partition(".")[0]
                    if len(key) == 32 and not key.strip("0123456789abcdef"):
                        with suppress(OSError):
                            status = entry.stat(follow_symlinks=False)
                            yield status.st_mtime_ns, status.st_size, entry.path


def _rewrite(descriptor: int, size: int) -> None:
    os.lseek(descriptor, 0, os.SEEK_SET)
    os.ftruncate(descriptor, os.write(descriptor, b"%d" % size))
