"""The output folder under its lock: files are replaced whole, and each change is noted in a journal first."""

import itertools
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from shaderpipe.codegen import manifest
from shaderpipe.files import disk
from shaderpipe.files.lock import is_held, locked
from shaderpipe.files.paths import same_name
from shaderpipe.files.recorder import Files
from shaderpipe.files.staged import Content, Staged

# The lock file doubles as a journal of paths that the manifest does not list yet, or lists no longer. It outlives
# only a build that was killed, and tells the next one what that one may have left.
LOCK = f"{disk.TRANSIENT}lock"
ASIDE = f"{disk.TRANSIENT}aside"
_TEMPORARY = f"{disk.TRANSIENT}new"


class Disturbed(Exception):
    """Something has removed the lock or changed the manifest under this build, which must start again."""


@contextmanager
def open_output(folder: str, files: Files) -> Iterator["Output"]:
    """Waits while another build has the folder."""
    with locked(os.path.join(folder, LOCK)) as journal:
        try:
            yield Output(folder, files, journal)
        except OSError:
            if is_held(journal, os.path.join(folder, LOCK)):
                raise
            raise Disturbed from None


class Output:
    def __init__(self, folder: str, files: Files, journal: int) -> None:
        self.folder = folder
        self.written = 0
        self.journaled: dict[str, str] = {}
        """Each name, with the digest that is ours there if one is known."""
        self._files = files
        self._journal = journal
        # A name of its own, since a build that has lost its lock may still be in the middle of a write.
        self._temporary = self.path(f"{_TEMPORARY}-{os.urandom(4).hex()}")
        self._staging: str | None = None
        self.interrupted = bool(rows := os.read(journal, os.fstat(journal).st_size))
        for row in rows.splitlines():
            with suppress(ValueError, TypeError):
                noted = json.loads(row)
                # The first release noted names alone.
                digests = noted if isinstance(noted, dict) else dict.fromkeys(noted, "")
                self.journaled.update((name, str(digests[name])) for name in digests if manifest.is_output(name))

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def check_lock(self) -> None:
        if not is_held(self._journal, self.path(LOCK)):
            raise Disturbed

    def read(self, name: str) -> bytes | None:
        return self._files.read(self.path(name), 1 << 40)

    def digest(self, name: str) -> str:
        return self._files.digest(self.path(name))

    def exists(self, name: str) -> bool:
        """Also for what has no digest: a folder, a pipe, or a link that leads nowhere."""
        return os.path.lexists(self.path(name))

    def is_as_we_left_it(self, name: str) -> bool:
        before = self._files.seen.get(self.path(name))
        return before is not None and before[1] == self.digest(name) != disk.ABSENT

    def respell(self, name: str, other: str) -> bool:
        """If the two names are one file, as on a disk that ignores case, give it the second and return True."""
        if not same_name(self.path(name), self.path(other)):
            return False
        with suppress(OSError):
            disk.patiently(os.rename, self.path(name), self.path(other))
        return True

    def names_below(self, folder: str) -> Iterator[str]:
        for parent, _, names in os.walk(self.path(folder)):
            below = parent.removeprefix(self.path("")).replace(os.sep, "/")
            yield from (f"{below}/{name}" for name in names)

    def claim(self, digests: Mapping[str, str]) -> None:
        """Note in the journal that these are ours, before they are created or the manifest forgets them."""
        if new := {name: digest for name, digest in digests.items() if self.journaled.get(name) != digest}:
            os.write(self._journal, f"\n{json.dumps(new)}".encode())
            self.journaled.update(new)

    def staging(self) -> str | None:
        """A folder in which workers may leave files for `write`, if one can be made."""
        if self._staging is None:
            with suppress(OSError):
                os.mkdir(folder := f"{self._temporary}-staged")
                self._staging = folder
        return self._staging

    def write(self, name: str, content: Content, digest: str, replacing: bool) -> None:
        """After Ctrl-C it may be called again."""
        path = self.path(name)
        if not isinstance(content, Staged):
            status = disk.replace(path, self._temporary, content)
        else:
            try:
                status = disk.move(content.path, path)
            except FileNotFoundError:
                if disk.digest(path) != digest:
                    raise Disturbed from None
                status = os.stat(path)
        self._files.wrote(path, status, digest)
        self.written += 1
        if replacing:
            _forget_bytecode(path)

    def set_aside(self, name: str) -> str:
        """Move a file to a hidden folder, where it replaces nothing, and return its new path."""
        places = (self.path(f"{ASIDE}/{name}{f'.{number}' if number else ''}") for number in itertools.count())
        place = next(each for each in places if not os.path.lexists(each))
        os.makedirs(os.path.dirname(place), exist_ok=True)
        disk.patiently(os.rename, self.path(name), place)
        return os.path.normpath(place)

    def remove(self, name: str) -> None:
        """With the folders that this leaves empty."""
        path = self.path(name)
        self._files.seen.pop(path, None)
        with suppress(FileNotFoundError):
            disk.patiently(os.unlink, path)
            self.written += 1
        _forget_bytecode(path)
        top, folder = os.path.join(os.path.realpath(self.folder), ""), os.path.realpath(os.path.dirname(path))
        with suppress(OSError):
            while folder.startswith(top):
                os.rmdir(folder)
                folder = os.path.dirname(folder)

    def remove_temporaries(self) -> None:
        """Those of builds that were killed."""
        for name in os.listdir(self.folder):
            if name.startswith(_TEMPORARY):
                _remove_temporary(self.path(name))

    def remove_staging(self) -> None:
        if self._staging:
            _remove_temporary(self._staging)
        self._staging = None

    def close_journal(self) -> None:
        os.ftruncate(self._journal, 0)
        self.journaled.clear()


def _remove_temporary(path: str) -> None:
    with suppress(OSError):
        if not os.path.isdir(path) or os.path.islink(path):
            return os.unlink(path)
        for name in os.listdir(path):
            os.unlink(os.path.join(path, name))
        os.rmdir(path)
    return None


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
