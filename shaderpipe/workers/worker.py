"""A worker process: reads batches of orders from its input, and writes each reply as soon as it has it.

Before a job it writes the job's key, so that its parent knows what to blame for a crash and what to time.
"""

from __future__ import annotations

import gc
import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import islice, takewhile
from queue import SimpleQueue

from shaderpipe.compilers.job import is_native_crash
from shaderpipe.workers import early, kinds
from shaderpipe.workers.executor import Order, Reply, Running, needs_scratch
from shaderpipe.workers.fill import fill

_ACCESS_VIOLATION = 0xC0000005 - (1 << 32)
# A build makes many small objects and few cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_MOST_TOGETHER = 8


def main(scratch_name: str, changed: str, target: str) -> None:
    """For a process that has loaded nothing yet. It warms up for a file that has `changed`."""

    def prepare() -> None:
        kind = kinds.of_file(changed, target)
        early.load_beside(import_later_steps)
        early.warm_up(kind)

    work(scratch_name, prepare)


def work(scratch_name: str, prepare: Callable[[], None] = lambda: None) -> None:
    # Native code prints to descriptor 1 and commands inherit 0, so our two pipes move out of their way.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    batches: SimpleQueue[list[Order]] = SimpleQueue()
    cleanups: list[Callable[[], None]] = []

    def listen() -> None:
        """Runs beside the compiler, so the worker ends with its parent even in the middle of a hang."""
        try:
            while True:
                batches.put(pickle.load(requests))
        finally:
            _end(cleanups)

    def send(message: Reply | Running | None) -> None:
        try:
            pickle.dump(message, replies)
            replies.flush()
        except OSError:
            _end(cleanups)

    def answer(group: list[Order]) -> None:
        if not cleanups and any(needs_scratch(order.work) for order in group):
            from shaderpipe.workers import scratch

            cleanups.append(partial(scratch.remove, scratch.make(scratch_name)))
        for message in fill(group):
            send(message)

    threading.Thread(target=listen, daemon=True).start()
    prepare()
    waiting, yielded = deque[Order](), False
    while True:
        while not (waiting and batches.empty()):
            waiting += batches.get()
        if sys.platform != "win32" and not yielded and len(waiting) > 4:
            # Every result of a long build passes through the parent. If that falls behind, it ends alone on one core.
            yielded = bool(os.nice(5))
        try:
            answer(_take_group(waiting))
        except OSError as error:
            if is_native_crash(error):
                os._exit(_ACCESS_VIOLATION)  # The library is in no state to go on.
            raise


def _take_group(waiting: deque[Order]) -> list[Order]:
    """Orders to fill together. Half stay behind, so that there is work left while our parent sends more."""
    first = islice(waiting, min(_MOST_TOGETHER, 1 + len(waiting) // 2))
    count = sum(1 for _ in takewhile(lambda order: not order.alone, first))
    return [waiting.popleft() for _ in range(count or 1)]


def import_later_steps() -> None:
    import_module("shaderpipe.stages.assemble")
    import_module("shaderpipe.codegen.c.header")
    import_module("shaderpipe.codegen.python.module")


def _end(cleanups: list[Callable[[], None]]) -> None:
    for cleanup in cleanups:
        cleanup()
    if sys.platform == "win32":
        # Exiting would run the libraries' destructors, which may wait for a lock that the compiling thread holds.
        os.kill(os.getpid(), 9)
    else:
        os.killpg(os.getpid(), 9)  # We lead a process group, which holds any command that we started.
