"""A worker process: reads batches of jobs from its input, and writes each outcome as soon as it has it."""

from __future__ import annotations

import os
import pickle
import sys
import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue

from shaderpipe.compilers.execute import execute
from shaderpipe.compilers.job import END_OF_JOB, Job, is_native_crash
from shaderpipe.workers import warm_up
from shaderpipe.workers.executor import needs_scratch

_ACCESS_VIOLATION = 0xC0000005 - (1 << 32)


def main(scratch_name: str, hint: str) -> None:
    # Native code prints to descriptor 1 and commands inherit 0, so our two pipes move out of their way.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    jobs: SimpleQueue[Job] = SimpleQueue()
    cleanups: list[Callable[[], None]] = []

    def listen() -> None:
        """Runs beside the compiler, so the worker ends with its parent even in the middle of a hang."""
        try:
            while True:
                for job in pickle.load(requests):
                    jobs.put(job)
        finally:
            _end(cleanups)

    threading.Thread(target=listen, daemon=True).start()
    for job in warm_up.for_hint(hint):
        execute(job)
    yielded = False
    while True:
        job = jobs.get()
        if sys.platform != "win32" and not yielded and jobs.qsize() > 3:
            # Every result of a long build passes through the parent. If that falls behind, it ends alone on one core.
            yielded = bool(os.nice(5))
        if not cleanups and needs_scratch(job):
            from shaderpipe.workers import scratch

            cleanups.append(partial(scratch.remove, scratch.make(scratch_name)))
        try:
            outcome = execute(job)
        except OSError as error:
            if is_native_crash(error):
                os._exit(_ACCESS_VIOLATION)  # The library is in no state to go on.
            raise
        if outcome.diagnostics:
            os.write(2, END_OF_JOB)
        try:
            pickle.dump(outcome, replies)
            replies.flush()
        except OSError:
            _end(cleanups)


def _end(cleanups: list[Callable[[], None]]) -> None:
    for cleanup in cleanups:
        cleanup()
    if sys.platform == "win32":
        # Exiting would run the libraries' destructors, which may wait for a lock that the compiling thread holds.
        os.kill(os.getpid(), 9)
    else:
        os.killpg(os.getpid(), 9)  # We lead a process group, which holds any command that we started.
