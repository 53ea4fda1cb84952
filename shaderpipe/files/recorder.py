"""Every look that a build takes at the file system, remembered so that the next build can tell what changed."""

from __future__ import annotations

import errno
import os
import stat
import time
from collections.abc import Iterable

from xxhash import xxh3_128_hexdigest

from shaderpipe.files import disk

Seen = dict[str, tuple[int | None, str]]
"""By absolute path (a folder's ends with a slash): its stamp, or None if that cannot be trusted, and its digest."""

_NOTHING_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG, errno.EINVAL)


class TooLarge(Exception):
    pass


class Files:
    def __init__(self, seen: Seen) -> None:
        self.seen = seen
        self._changed: set[str] = set()
        self._written: dict[str, tuple[int, int]] = {}

    def read(self, path: str, limit: int) -> bytes | None:
        """A file's bytes, or None if there is no such file. The digest is of the very bytes that are returned."""
        now = time.time_ns()
        if (status := self._stat(path)) is None:
            return None
        if not stat.S_ISREG(status.st_mode):
            self._note(path, _trusted(status, now), disk.ABSENT)
            return None
        try:
            if status.st_size > limit:
                raise TooLarge(path)
            with disk.open_shared(path) as file:
                data = file.readall()
        except (OSError, TooLarge):
            self._note(path, disk.stamp_of(status), disk.UNREADABLE)
            raise
        self._note(path, _trusted(status, now), xxh3_128_hexdigest(data))
        return data

    def listing(self, folder: str) -> list[str]:
        """As `disk.list_folder`, but empty for a folder that is gone. The path ends with a slash."""
        now = time.time_ns()
        try:
            status, names = os.stat(folder), disk.list_folder(folder)
        except (FileNotFoundError, NotADirectoryError):
            self.digest(folder)
            return []
        except OSError:
            self._note(folder, disk.stamp(folder), disk.UNREADABLE)
            raise
        self._note(folder, _trusted(status, now), disk.digest_of_listing(names))
        return names

    def digest(self, path: str) -> str:
        """The path's digest now, which costs one `stat` if its stamp is the one that we know."""
        now = time.time_ns()
        try:
            if (status := self._stat(path)) is None:
                return disk.ABSENT
        except OSError:
            return disk.UNREADABLE
        known = self.seen.get(path)
        if known and known[0] == disk.stamp_of(status):
            return known[1]
        return self._note(path, _trusted(status, now), disk.digest(path))

    def look_again(self, paths: Iterable[str]) -> None:
        seen, stamp = self.seen, disk.stamp
        for path in [path for path in paths if path in seen and seen[path][0] != stamp(path)]:
            self.digest(path)

    def wrote(self, path: str, status: os.stat_result, digest: str) -> None:
        self.seen[path] = (None, digest)
        self._written[path] = (disk.stamp_of(status), disk.settles_at(status))

    def settle(self) -> None:
        """Trust the stamps of what we wrote, if it is now clearly in the past. The rest is read again next time."""
        now = time.time_ns()
        for path, (stamp, settles_at) in self._written.items():
            if settles_at < now and path in self.seen:
                self.seen[path] = (stamp, self.seen[path][1])
        self._written.clear()

    def take_changed(self) -> set[str]:
        """The paths found to differ from an earlier look, since the last call."""
        changed, self._changed = self._changed, set()
        return changed

    def put_back(self, paths: set[str]) -> None:
        self._changed |= paths

    def _stat(self, path: str) -> os.stat_result | None:
        try:
            return os.stat(path)
        except (OSError, ValueError) as error:
            if isinstance(error, OSError) and error.errno not in _NOTHING_THERE:
                self._note(path, None, disk.UNREADABLE)
                raise
            self._note(path, disk.NO_STAMP, disk.ABSENT)
            return None

    def _note(self, path: str, stamp: int | None, digest: str) -> str:
        if path in self.seen and self.seen[path][1] != digest:
            self._changed.add(path)
        self.seen[path] = (stamp, digest)
        self._written.pop(path, None)
        return digest


def _trusted(status: os.stat_result, now: int) -> int | None:
    return disk.stamp_of(status) if disk.settles_at(status) < now else None
