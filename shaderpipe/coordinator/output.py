"""The output folder: files are replaced whole and only if they differ, and only our own are replaced or removed."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from xxhash import xxh3_128_hexdigest

from shaderpipe.codegen import manifest
from shaderpipe.files import disk
from shaderpipe.files.lock import locked
from shaderpipe.files.recorder import Files

# The lock file doubles as a journal of paths that the manifest does not list yet, or lists no longer. It outlives
# only a build that was killed, and tells the next one what that one may have left.
LOCK = f"{disk.TRANSIENT}lock"
_TEMPORARY = f"{disk.TRANSIENT}new"


@contextmanager
def open_output(folder: str, files: Files) -> Iterator[Output]:
    """Waits while another build has the folder."""
    with locked(os.path.join(folder, LOCK)) as journal:
        yield Output(folder, files, journal)


class Output:
    def __init__(self, folder: str, files: Files, journal: int) -> None:
        self.folder = folder
        self.written = 0
        self.journaled: set[str] = set()
        self._files = files
        self._journal = journal
        self._temporary = self.path(_TEMPORARY)
        self.interrupted = bool(rows := os.read(journal, os.fstat(journal).st_size))
        for row in rows.splitlines():
            with suppress(ValueError, TypeError):
                self.journaled.update(filter(manifest.is_output, json.loads(row)))
        with suppress(FileNotFoundError):
            os.unlink(self._temporary)

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def read(self, name: str) -> bytes | None:
        return self._files.read(self.path(name), 1 << 40)

    def digest(self, name: str) -> str:
        return self._files.digest(self.path(name))

    def is_as_we_left_it(self, name: str) -> bool:
        before = self._files.seen.get(self.path(name))
        return before is not None and before[1] == self.digest(name) != disk.ABSENT

    def is_respelling(self, name: str, other: str) -> bool:
        """Whether these are one file, as names that differ only in case are on Windows and macOS."""
        with suppress(OSError):
            return name.casefold() == other.casefold() and os.path.samefile(self.path(name), self.path(other))
        return False

    def differing(self, contents: dict[str, bytes]) -> dict[str, bool]:
        """The files that are not as they should be, each with whether something is there now."""
        found = ((name, self.digest(name)) for name in contents)
        return {name: now != disk.ABSENT for name, now in found if now != xxh3_128_hexdigest(contents[name])}

    def claim(self, names: Iterable[str]) -> None:
        """Note in the journal that these are ours, before they are created or the manifest forgets them."""
        if new := sorted(set(names) - self.journaled):
            os.write(self._journal, f"\n{json.dumps(new)}".encode())
            self.journaled.update(new)

    def write(self, name: str, data: bytes, replacing: bool) -> None:
        path = self.path(name)
        self._files.wrote(path, disk.replace(path, data, self._temporary), xxh3_128_hexdigest(data))
        self.written += 1
        if replacing:
            _forget_bytecode(path)

    def remove(self, names: Iterable[str]) -> None:
        real = os.path.join(os.path.realpath(self.folder), "")
        for name in names:
            path = self.path(name)
            folder = os.path.realpath(os.path.dirname(path))
            # Where a link leads out of the output folder, the manifest's word is not enough.
            if os.path.isdir(path) or not (os.path.join(folder, "").startswith(real) or self.is_as_we_left_it(name)):
                continue
            self._files.seen.pop(path, None)
            with suppress(FileNotFoundError, NotADirectoryError):
                os.unlink(path)
                self.written += 1
            _forget_bytecode(path)
            with suppress(OSError):
                while folder.startswith(real):
                    os.rmdir(folder)
                    folder = os.path.dirname(folder)

    def close_journal(self) -> None:
        os.ftruncate(self._journal, 0)


def _forget_bytecode(path: str) -> None:
    """Python trusts a .pyc by its source's size and whole seconds, which two quick edits can leave the same."""
    if path.endswith(".py"):
        folder, name = os.path.split(path)
        cache = os.path.join(folder, "__pycache__")
        with suppress(OSError):
            for other in os.listdir(cache):
                if other.startswith(name[:-2]) and other.endswith(".pyc"):
                    os.unlink(os.path.join(cache, other))
            os.rmdir(cache)
