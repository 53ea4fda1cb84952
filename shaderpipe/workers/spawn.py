"""Starts worker processes. It imports little, so that the command can start one before it has loaded the rest."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from shaderpipe.workers import warm_up

if TYPE_CHECKING:
    from subprocess import Popen

# multiprocessing would import the caller's main module again in each worker, and takes longer to start.
_START = "import sys; sys.path += sys.argv[3:]; from shaderpipe.workers.worker import main; main(*sys.argv[1:3])"
_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

_spare: list[tuple[Popen[bytes] | _Forked, str]] = []


def start() -> tuple[Popen[bytes] | _Forked, str]:
    """A worker that leads a process group, and the name of the temporary folder that it makes if it needs one."""
    return _spare.pop() if _spare else _spawn(_scratch_name(), "")


@contextmanager
def head_start(changed: str, target: str) -> Iterator[None]:
    """Within the block, the first worker is already running, and warms up for a file that has changed."""
    name, hint = _scratch_name(), warm_up.hint(changed, target)
    # Forking spares a one-edit build a fifth of its time, and is safe while the process has no other thread.
    can_fork = sys.platform == "linux" and "threading" not in sys.modules
    _spare.append((_Forked(name, hint), name) if can_fork else _spawn(name, hint))
    try:
        yield
    finally:
        if _spare:
            unused, _ = _spare.pop()
            unused.kill()
            unused.wait()


def _scratch_name() -> str:
    return f"shaderpipe-{os.urandom(8).hex()}"


def _spawn(scratch_name: str, hint: str) -> tuple[Popen[bytes], str]:
    import subprocess

    paths = [os.path.dirname(_PACKAGE), *map(os.path.abspath, sys.path)]
    process = subprocess.Popen(
        [sys.executable, "-S", "-P", "-c", _START, scratch_name, hint, *paths],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=_PACKAGE,
        # Ctrl-C is for the parent, which then ends its workers.
        process_group=None if sys.platform == "win32" else 0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    return process, scratch_name


class _Forked:
    """A worker that is a copy of this process, with as much of `Popen` as the pool uses."""

    def __init__(self, scratch_name: str, hint: str) -> None:
        (their_in, our_in), (our_out, their_out), (our_err, their_err) = os.pipe(), os.pipe(), os.pipe()
        self.returncode: int | None = None
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.setpgid(0, 0)
                for stream, pipe in enumerate((their_in, their_out, their_err)):
                    os.dup2(pipe, stream)
                os.closerange(3, their_err + 1)
                os.chdir(_PACKAGE)
                gc.enable()
                from shaderpipe.workers.worker import main

                main(scratch_name, hint)
            except Exception:
                sys.excepthook(*sys.exc_info())
            finally:
                os._exit(1)
        with suppress(OSError):  # Both set it, so that it holds whichever runs first.
            os.setpgid(self.pid, self.pid)
        for pipe in (their_in, their_out, their_err):
            os.close(pipe)
        self.stdin, self.stdout, self.stderr = (
            os.fdopen(our_in, "wb"),
            os.fdopen(our_out, "rb"),
            os.fdopen(our_err, "rb"),
        )

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, 9)

    def wait(self) -> None:
        self.returncode = 0
        with suppress(ChildProcessError):  # Our parent has told the system to reap children for us.
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
