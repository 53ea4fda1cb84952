"""A worker as its parent sees it: what it was sent, what it has printed, and how it died."""

import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from contextlib import suppress

from shaderpipe.compilers.job import END_OF_JOB
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.workers import spawn
from shaderpipe.workers.backlog import BATCH_SECONDS, Task
from shaderpipe.workers.executor import Running, limits_of, needs_scratch

if sys.platform == "linux":
    import fcntl

_PIPE_BYTES = 1 << 18
_KEPT_OUTPUT = 8192
_BUSY = 8
_REST_SECONDS = 0.02
_READING_SECONDS = 0.002


class Worker:
    def __init__(self, kind: str) -> None:
        """`kind` is that of its first work."""
        self.tasks: deque[Task] = deque()
        self.warm = {"", kind}
        self.running: Running | None = None
        """The job that a compiler has now."""
        self.deadline = 0.0
        self.timed_out = False
        self._printed = b""
        self._rested = 0.0
        self._has_scratch = False
        self.process, self._scratch_name = spawn.start(kind)
        if sys.platform == "linux":  # The replies to one group of orders must fit while we rest.
            for pipe in filter(None, (self.process.stdin, self.process.stdout)):
                with suppress(OSError):
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        assert self.process.stderr
        with self.process.stderr as stream:
            while chunk := os.read(stream.fileno(), 65536):
                self._printed = (self._printed + chunk).rpartition(END_OF_JOB)[2][-_KEPT_OUTPUT:]

    def has_enough(self) -> bool:
        """Whether more work would only wait here, where an idle worker could not take it."""
        return len(self.tasks) > 1 and sum(task.seconds for task in self.tasks) > BATCH_SECONDS

    def let_replies_gather(self) -> None:
        """Waking for each message of a busy worker costs more than reading them. Windows' pipes hold too little."""
        if sys.platform != "win32" and len(self.tasks) >= _BUSY and time.monotonic() > self._rested + _READING_SECONDS:
            time.sleep(_REST_SECONDS)
            self._rested = time.monotonic()

    def send(self, tasks: list[Task]) -> None:
        self.tasks += tasks
        self._has_scratch |= any(needs_scratch(task.order.work) for task in tasks)
        assert self.process.stdin
        with suppress(OSError):  # It has died, which the thread that reads from it will find.
            pickle.dump([task.order for task in tasks], self.process.stdin)
            self.process.stdin.flush()

    def kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self.process.kill()
            elif self.process.returncode is None:
                os.killpg(self.process.pid, signal.SIGKILL)

    def bury(self) -> None:
        self.kill()
        self.process.wait()
        self._listener.join(1)
        assert self.process.stdin and self.process.stdout
        with suppress(OSError):
            self.process.stdin.close()
        self.process.stdout.close()
        if self._has_scratch:
            from shaderpipe.workers import scratch

            scratch.remove(self._scratch_name)

    def was_killed(self) -> bool:
        status = self.process.returncode or 0
        # On Windows the killer chooses the status. That of a crash starts with 0xC.
        return status >> 28 != 0xC if sys.platform == "win32" else status in (-9, -15)

    def cause_of_death(self, task: Task) -> Diagnostic:
        said = self._printed.decode(errors="replace").strip()
        last_words = f"; it had said:\n{said}" if said else ""
        if self.timed_out:
            message = (
                f"the compiler was stopped at the limit of {limits_of(task.order.work).compile_seconds:g} s{last_words}"
            )
            return Diagnostic("error", "compiler-timeout", message, hint="raise `compile_seconds` under [limits]")
        status = self.process.returncode or 0
        how = signal.strsignal(-status) if status < 0 else f"exit status {status:#x}"
        what = "a worker ended" if self.running is None else "the compiler crashed"
        return Diagnostic("error", "compiler-crash", f"{what} ({how}){last_words}")
