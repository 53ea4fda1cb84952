"""The few file operations that everything else builds on. The fast path runs on these alone, so imports stay light."""

import io
import marshal
import os
import stat
import sys
import time
from operator import attrgetter

from xxhash import xxh3_64_intdigest, xxh3_128, xxh3_128_digest, xxh3_128_hexdigest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ABSENT = "absent"
"""The digest of a path at which there is no file."""
UNREADABLE = "unreadable"
NO_STAMP = 0
"""The stamp of an absent path."""

DANGLING = "/?"
TRANSIENT = ".shaderpipe-"
"""How the names of files start that exist only while a build runs."""

COMPILER_VARIABLES = ("PATH", "VULKAN_SDK", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
"""The environment variables that decide which compiler a config means."""

_STAMPED = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")
# File times advance in ticks: at most 16 ms where they have a fraction, and 2 s on FAT.
_FINE_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_100_000_000


def absolute(path: str | os.PathLike[str]) -> str:
    """Without the prefix by which Windows takes a path literally, since we join names with forward slashes."""
    path = os.path.abspath(path)
    if path.startswith("\\\\?\\UNC\\"):
        return "\\" + path[7:]
    return path[4:] if path.startswith("\\\\?\\") and path[5:6] == ":" else path


def cache_folder() -> str:
    if chosen := os.environ.get("SHADERPIPE_CACHE_DIR"):
        return absolute(os.path.expanduser(chosen))
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        base = "~/Library/Caches"
    else:
        base = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return os.path.abspath(os.path.join(os.path.expanduser(base), "shaderpipe"))


def stamp_of(status: os.stat_result) -> int:
    return hash(_STAMPED(status))


def stamp(path: str | bytes) -> int:
    try:
        return stamp_of(os.stat(path))
    except (OSError, ValueError):
        return NO_STAMP


def stamps(paths: list[bytes]) -> list[int]:
    """`stamp` for each, with no Python code in the loop as long as they all exist."""
    try:
        return list(map(hash, map(_STAMPED, map(os.stat, paths))))
    except (OSError, ValueError):
        return list(map(stamp, paths))


def settles_at(status: os.stat_result) -> int:
    """The time from which any change to the file must change its stamp. Until then, only its content can tell."""
    tick = _FINE_TICK_NS if status.st_mtime_ns % 1_000_000_000 else _COARSE_TICK_NS
    # A modification time far ahead was set by hand or by an archive, and the next write will move it.
    modified = status.st_mtime_ns if status.st_mtime_ns < time.time_ns() + 60 * 10**9 else 0
    return max(modified, status.st_ctime_ns) + tick


def list_folder(path: str) -> list[str]:
    """The names in a folder, in order, with "/" after a folder's and `DANGLING` after a broken link's."""
    with os.scandir(path) as entries:
        return sorted(entry.name + _kind(entry) for entry in entries if not entry.name.startswith(TRANSIENT))


def _kind(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink() and not os.path.exists(entry.path):
        return DANGLING
    return "/" if entry.is_dir() else ""


def digest_of_listing(names: list[str]) -> str:
    return xxh3_128_hexdigest(os.fsencode("\0".join(names)))


def open_shared(path: str) -> io.FileIO:
    """For reading, in a way that does not keep an editor from deleting or moving the file meanwhile."""
    if sys.platform == "win32":
        from shaderpipe.files.windows import opener

        return io.FileIO(path, opener=opener)
    return io.FileIO(path)


def digest(path: str) -> str:
    """Of a file's bytes, or of a folder's names if the path ends with a slash."""
    try:
        if path.endswith("/"):
            return digest_of_listing(list_folder(path))
        if not stat.S_ISREG(os.stat(path).st_mode):
            return ABSENT
        hasher = xxh3_128()
        with open_shared(path) as file:
            while chunk := file.read(1 << 18):
                hasher.update(chunk)
        return hasher.hexdigest()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return ABSENT
    except OSError:
        return UNREADABLE


def patiently(change: "Callable[..., object]", *paths: str) -> None:
    """Windows will not replace, move or delete a file while it is open, as it briefly is in a game that reloads it."""
    for wait in (0.01, 0.05, 0.25, 1) if sys.platform == "win32" else ():
        try:
            change(*paths)
            return
        except PermissionError:
            time.sleep(wait)
    change(*paths)


def replace(path: str, temporary: str, *parts: bytes | memoryview) -> os.stat_result:
    """Write a file so that a reader sees all of the old bytes or all of the new."""
    try:
        with open(temporary, "wb", buffering=1 << 16) as file:
            for part in parts:
                file.write(part)
        return move(temporary, path)
    except BaseException:
        if os.path.lexists(temporary):
            os.unlink(temporary)
        raise


def move(whole: str, path: str) -> os.stat_result:
    """Put a file that is `whole` at the path, in one step."""
    try:
        patiently(os.replace, whole, path)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        patiently(os.replace, whole, path)
    return os.stat(path)


def record_path(*identity: object) -> str:
    """Where this installation keeps what it remembers of one kind of build."""
    name = xxh3_128_hexdigest(ascii((__file__, sys.version, *identity)).encode())
    return os.path.join(cache_folder(), "builds", name)


def save_record(path: str, value: object) -> None:
    """Store plain values behind their checksum. A record only saves time, so failing to write one is no error."""
    data = marshal.dumps(value)  # type: ignore[arg-type]
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        replace(path, f"{path}.{os.urandom(6).hex()}", _checksum(path, data), data)
    except OSError:
        return


def load_record(path: str) -> object:
    """What was saved, or None if it is gone or damaged."""
    try:
        with open(path, "rb") as file:
            checksum, data = file.read(16), file.read()
        return marshal.loads(data) if _checksum(path, data) == checksum else None
    except (OSError, ValueError, EOFError):
        return None


def _checksum(path: str, data: bytes) -> bytes:
    """It covers the name, so that a record never passes for another."""
    return xxh3_128_digest(data, xxh3_64_intdigest(os.fsencode(os.path.basename(path))))
