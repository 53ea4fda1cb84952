"""The fast path: if no file that a command depended on has changed, repeat its answer from file stats alone.

It runs before the arguments are parsed, and must not import even `typing` or `re`.
"""

import os
import sys

from shaderpipe.files import disk

_DISPLAY_VARIABLES = ("NO_COLOR", "FORCE_COLOR", "TERM", "GITHUB_WORKSPACE")
# Files too new to be judged by their stamps are read. Past this many, a normal build is better: it renews the stamps.
_MOST_READ = 100

Stamps = dict[str, tuple[list[bytes], list[int]]]
"""Names and their stamps, by folder. Folders themselves, and absent paths, stand whole under the empty one."""


def _path() -> str:
    variables = [os.environ.get(name) for name in disk.COMPILER_VARIABLES + _DISPLAY_VARIABLES]
    terminals = (sys.stdout.isatty(), sys.stderr.isatty())
    return disk.record_path("command 2", os.getcwd(), sys.argv[1:], terminals, variables)


def replay() -> int | tuple[str, str]:
    """The exit status, if the command has been answered. If not, a path that changed and the likely target."""
    memo = disk.load_record(_path())
    if not isinstance(memo, tuple):
        return "", ""
    stamps, digests, status, out, err, stamp_file, target = memo
    if changed := _first_changed(stamps):
        return changed, target
    for path, known in digests:
        if disk.digest(path) != known:
            return path, target
    if stamp_file:
        try:
            os.utime(stamp_file)
        except OSError:
            return "", ""
    sys.stderr.write(err)
    sys.stdout.write(out)
    return int(status)


def remember(
    seen: dict[str, tuple[int | None, str]], status: int, said: tuple[str, str], stamp_file: str | None, target: str
) -> None:
    """`target` is what the next build's first worker warms up for."""
    stamps: Stamps = {}
    for path, (stamp, _) in seen.items():
        if stamp is not None:
            cut = path.rfind("/") + 1 if stamp != disk.NO_STAMP and path[-1] != "/" else 0
            names, values = stamps.setdefault(path[:cut], ([], []))
            names.append(os.fsencode(path[cut:]))
            values.append(stamp)
    # Last, since a save by rename changes its folder too, but it is the file that says what to warm up.
    stamps[""] = stamps.pop("", ([], []))
    digests = [(path, digest) for path, (stamp, digest) in seen.items() if stamp is None]
    if len(digests) <= _MOST_READ:
        disk.save_record(_path(), (stamps, digests, status, *said, stamp_file, target))


def _first_changed(stamps: Stamps) -> str | None:
    """Stepping into each folder spares the system most of its walks along paths."""
    here = os.getcwd()
    try:
        for folder, (names, known) in stamps.items():
            try:
                os.chdir(folder or here)
            except OSError:
                return folder
            if (now := disk.stamps(names)) != known:
                return next(folder + os.fsdecode(name) for name, a, b in zip(names, now, known, strict=True) if a != b)
    finally:
        os.chdir(here)
    return None
