"""A worker process: reads batches of jobs from its input, and writes each outcome as soon as it has it."""

from __future__ import annotations

import os
import pickle
import sys
import threading
from queue import SimpleQueue

from shaderpipe.compilers.execute import execute
from shaderpipe.compilers.job import END_OF_JOB, Job, needs_scratch, warm_up_job


def main(scratch_name: str, warm_up: str) -> None:
    # Native code prints to descriptor 1 and commands inherit 0, so our two pipes move out of their way.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    jobs: SimpleQueue[Job] = SimpleQueue()
    scratch: list[str] = []

    def listen() -> None:
        """Runs beside the compiler, so the worker ends with its parent even in the middle of a hang."""
        try:
            while True:
                for job in pickle.load(requests):
                    jobs.put(job)
        finally:
            _end(scratch)

    threading.Thread(target=listen, daemon=True).start()
    if warm_up:
        version, target = warm_up.split()
        execute(warm_up_job("glsl", f"#version {version}".encode(), target))
    yielded = False
    while True:
        job = jobs.get()
        if sys.platform != "win32" and not yielded and jobs.qsize() > 3:
            # Every result of a long build passes through the parent. If that falls behind, it ends alone on one core.
            yielded = bool(os.nice(5))
        if not scratch and needs_scratch(job):
            scratch.append(_make_scratch(scratch_name))
        outcome = execute(job)
        if outcome.diagnostics:
            os.write(2, END_OF_JOB)
        try:
            pickle.dump(outcome, replies)
            replies.flush()
        except OSError:
            _end(scratch)


def _make_scratch(name: str) -> str:
    """Gather temporary files in a folder whose name the parent knows, so that a crash leaves none behind."""
    import tempfile

    folder = os.path.join(tempfile.gettempdir(), name)
    os.mkdir(folder, 0o700)
    os.environ["TMPDIR"] = os.environ["TEMP"] = os.environ["TMP"] = tempfile.tempdir = folder
    return folder


def _end(scratch: list[str]) -> None:
    if scratch:
        import shutil

        shutil.rmtree(scratch[0], ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(os.getpid(), 9)  # We lead a process group, which holds any command that we started.
    os._exit(0)
