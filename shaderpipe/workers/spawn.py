"""Starts worker processes. It imports little, so that the command can start one before it has loaded the rest."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen

    from shaderpipe.workers.nursery import Child, Nursery

# multiprocessing would import the caller's main module again in each worker, and takes longer to start.
_START = "import sys; sys.path += sys.argv[4:]; from shaderpipe.workers.worker import main; main(*sys.argv[1:4])"
_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

_nurseries: list[Nursery] = []
_spare: list[tuple[Popen[bytes], str]] = []


def start(kind: str) -> tuple[Popen[bytes] | Child, str]:
    """A worker that leads a process group, and the name of the temporary folder that it makes if it needs one."""
    for nursery in _nurseries:
        with suppress(ConnectionError):
            return nursery.start(name := _scratch_name(), kind), name
    return _spare.pop() if _spare else _spawn("", "")


def has_nursery() -> bool:
    return bool(_nurseries)


@contextmanager
def head_start(changed: str, target: str) -> Iterator[None]:
    """Within the block, the first worker is already on its way, and warms up for a file that has changed."""
    if sys.platform == "linux" and "threading" not in sys.modules:
        from shaderpipe.workers.nursery import Nursery

        _nurseries.append(Nursery(_PACKAGE, changed, target))
    else:
        _spare.append(_spawn(changed, target))
    try:
        yield
    finally:
        while _nurseries:
            _nurseries.pop().close()
        while _spare:
            unused, _ = _spare.pop()
            unused.kill()
            unused.wait()


def _scratch_name() -> str:
    return f"shaderpipe-{os.urandom(8).hex()}"


def _spawn(changed: str, target: str) -> tuple[Popen[bytes], str]:
    import subprocess

    scratch_name = _scratch_name()
    paths = [os.path.dirname(_PACKAGE), *map(os.path.abspath, sys.path)]
    process = subprocess.Popen(
        [sys.executable, "-S", "-P", "-c", _START, scratch_name, changed, target, *paths],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=_PACKAGE,
        # Ctrl-C is for the parent, which then ends its workers.
        process_group=None if sys.platform == "win32" else 0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    return process, scratch_name
