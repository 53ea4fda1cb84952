"""What the team's cache asks of a store, and the store that is a shared folder."""

from __future__ import annotations

import io
import os
from contextlib import suppress
from typing import Protocol

from shaderpipe.cache.store import Store, entry_path
from shaderpipe.files.disk import open_shared

LARGEST_SHARED_ENTRY = 16 << 20


class Unavailable(Exception):
    """Its text completes the sentence "the team's cache ...", and holds no secret."""

    def __init__(self, what: str, hint: str = "the build went on without it", timed_out: bool = False) -> None:
        super().__init__(what)
        self.hint, self.timed_out = hint, timed_out

    @classmethod
    def slow(cls, seconds: float) -> Unavailable:
        hint = "the build went on without it; `timeout_seconds` under [cache] sets the wait"
        return cls(f"kept the build waiting for {seconds:g} s", hint, timed_out=True)


class Throttled(Unavailable):
    """It turned this one request away, and may well take the next."""


class Remote(Protocol):
    """`get` and `put` are called from many threads, may block for ever, and raise only Unavailable."""

    name: str

    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, data: bytes) -> None: ...

    def close(self) -> None: ...


class Folder:
    """It has the local store's layout, so that `shaderpipe cache prune` can look after it."""

    def __init__(self, path: str, writing: bool) -> None:
        self.name = path
        self._writing = writing

    def get(self, key: str) -> bytes | None:
        path = entry_path(self.name, key)
        try:
            try:
                with io.BufferedReader(open_shared(path)) as file:
                    data = file.read(min(os.fstat(file.fileno()).st_size, LARGEST_SHARED_ENTRY))
            except FileNotFoundError:
                self._require_folder()
                return None
        except (OSError, ValueError) as error:
            raise Unavailable(f"cannot be read: {getattr(error, 'strerror', error)}") from None
        if self._writing:
            with suppress(OSError):  # Pruning keeps what was used last.
                os.utime(path)
        return data

    def put(self, key: str, data: bytes) -> None:
        try:
            self._require_folder()
            Store(self.name, limit=0).put(key, data)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise Unavailable(f"cannot be written: {reason}", "this build's results were not shared") from None

    def close(self) -> None:
        """Nothing is held open."""

    def _require_folder(self) -> None:
        """The folders above it are never made: if they are missing, a drive is not mounted."""
        if not os.path.isdir(self.name):
            with suppress(FileExistsError):
                (os.mkdir if self._writing else os.stat)(self.name)
