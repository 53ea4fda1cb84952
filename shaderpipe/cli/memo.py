"""The fast path: if no file that a command depended on has changed, repeat its answer from file stats alone.

It runs before the arguments are parsed, and must not import even `typing` or `re`.
"""

import os
import sys

from shaderpipe.cache import disk

_VARIABLES = (
    "PATH",
    "VULKAN_SDK",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "NO_COLOR",
    "FORCE_COLOR",
    "TERM",
    "GITHUB_WORKSPACE",
)
# Files too new to be judged by their stamps are read. Past this many, a normal build is better: it renews the stamps.
_MOST_READ = 100


def _path() -> str:
    terminals = (sys.stdout.isatty(), sys.stderr.isatty())
    return disk.record_path("command 1", os.getcwd(), sys.argv[1:], terminals, [os.environ.get(v) for v in _VARIABLES])


def replay() -> int | None:
    """The exit status, if the command has been answered."""
    memo = disk.load_record(_path()) if sys.argv[1:2] in (["build"], ["check"]) else None
    if not isinstance(memo, tuple):
        return None
    paths, stamps, digests, status, out, err, stamp_file = memo
    if not all(map(int.__eq__, stamps, map(disk.stamp, paths))):
        return None
    if any(disk.digest(path) != digest for path, digest in digests):
        return None
    if stamp_file:
        try:
            os.utime(stamp_file)
        except OSError:
            return None
    sys.stderr.write(err)
    sys.stdout.write(out)
    return int(status)


def remember(seen: dict[str, tuple[int | None, str]], status: int, out: str, err: str, stamp_file: str | None) -> None:
    trusted = {path: stamp for path, (stamp, _) in seen.items() if stamp is not None}
    digests = [(path, digest) for path, (stamp, digest) in seen.items() if stamp is None]
    if len(digests) <= _MOST_READ:
        disk.save_record(_path(), (list(trusted), list(trusted.values()), digests, status, out, err, stamp_file))
