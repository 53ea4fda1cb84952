"""Fills orders in batches on a Dask cluster. One that fails midway leaves the rest to this machine."""

import logging
import pickle
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from shaderpipe.compilers.job import failure
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.workers.cluster_worker import BUNDLED, Identities, tools_of
from shaderpipe.workers.executor import Answer, Order, Reply
from shaderpipe.workers.pool import Pool

# How long a scheduler may be silent, or have no worker.
PATIENCE_SECONDS = 10.0
_LARGEST_BATCH = 64
_BATCHES_FOR_A_THREAD = 3
_MOST_ATTEMPTS = 3
_POLL_SECONDS = 0.5
_SAME_EVERYWHERE = "give each worker the same shaderpipe, slangpy and compilers as this machine, on the same platform"


class _Task(NamedTuple):
    order: Order
    done: Callable[[Reply], None]
    attempts: int = 0


class _Batch(NamedTuple):
    tasks: list[_Task]
    workers: list[str] | None
    """The only ones that may run it, or None for any."""


class _Lost(Exception):
    """Its text completes the sentence "the cluster ..."."""

    def __init__(self, what: str, hint: str | None = None) -> None:
        super().__init__(what)
        self.hint = hint


def _remote_function() -> Callable[[str, bytes], tuple[str, bytes | str]]:
    """A local function travels by value, so a worker can say that it lacks shaderpipe, and the scheduler needs none."""

    def shaderpipe(identity: str, batch: bytes) -> tuple[str, bytes | str]:
        address = import_module("distributed").get_worker().address
        try:
            return address, import_module("shaderpipe.workers.cluster_worker").run_batch(identity, batch)
        except Exception as error:
            return address, str(error) if type(error).__name__ == "Refusal" else f"cannot run shaderpipe: {error}"

    return shaderpipe


class Cluster:
    """An `Executor`. Dask places the batches, and runs again those of a worker that dies."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connect(address)
        self._function = _remote_function()
        self._identities = Identities()
        self._threads_of: dict[str, int] = {}
        self._refused: dict[str, str] = {}
        self._polled = 0.0
        self._usable_at = time.monotonic()
        self._waiting: deque[_Task] = deque()
        self._running: dict[Any, _Batch] = {}
        # Finished futures, and None to say that there is something else to do.
        self._events: SimpleQueue[Any] = SimpleQueue()
        self._lock = threading.Lock()
        self._lost: _Lost | None = None
        self._local = Pool()
        self._closed = False
        self._accepted = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="cluster", daemon=True)
        try:
            self._poll()
            while not self._threads_of:
                time.sleep(_POLL_SECONDS)
                self._poll()
        except BaseException as error:
            self.close()
            if isinstance(error, _Lost):
                raise ShaderpipeError(self._diagnostic(error)) from None
            raise
        self._thread.start()

    def submit(self, order: Order, done: Callable[[Reply], None]) -> None:
        """The first job is waited for, so that a cluster on which no worker will do raises ShaderpipeError."""
        with self._lock:
            if self._lost and self._accepted.is_set():
                return self._local.submit(order, done)
            self._waiting.append(_Task(order, done))
            if len(self._waiting) == 1:
                self._events.put(None)
        while not self._accepted.wait(0.05):
            if self._lost:
                raise ShaderpipeError(self._diagnostic(self._lost))
        return None

    def warnings(self) -> list[Diagnostic]:
        """What has gone wrong so far without harm to the outputs."""
        if self._lost:
            message = f"the cluster at {self._address} {self._lost}, so the rest was compiled here"
        elif self._refused:
            message = f"part of the cluster at {self._address} was not used: {self._refusals()}"
        else:
            return []
        hint = self._lost.hint if self._lost else _SAME_EVERYWHERE
        return [Diagnostic("warning", "cluster-unavailable", message, hint=hint)]

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._events.put(None)
        if self._thread.is_alive():
            self._thread.join(1)
        with suppress(OSError, CancelledError):
            self._client.close(timeout=2)
        self._local.close()

    def _serve(self) -> None:
        try:
            while not self._closed:
                with suppress(Empty):
                    future = self._events.get(timeout=_POLL_SECONDS if self._running or self._waiting else None)
                    if future in self._running:
                        self._receive(future)
                if not self._closed and (self._running or self._waiting):
                    self._poll()
                    self._send()
        except Exception as error:  # Dask raises errors of many kinds, and no job may be left unanswered.
            self._go_on_locally(error if isinstance(error, _Lost) else _Lost(f"failed ({error!r})"))

    def _poll(self) -> None:
        """Learn which workers there are, and take back the batches that none of them may run."""
        now = time.monotonic()
        if now - self._polled < _POLL_SECONDS:
            return
        try:
            self._threads_of = self._client.nthreads(callback_timeout=PATIENCE_SECONDS)
        except Exception:
            raise _Lost("stopped answering") from None
        # Time in which we had nothing to run does not count.
        if self._usable() or now - self._polled > PATIENCE_SECONDS:
            self._usable_at = now
        self._polled = now
        if now - self._usable_at > PATIENCE_SECONDS:
            raise _Lost("has no workers", f"start some with `dask worker {self._address}`")
        for future, batch in list(self._running.items()):
            if batch.workers and self._threads_of.keys().isdisjoint(batch.workers):
                self._waiting.extendleft(reversed(self._running.pop(future).tasks))
                future.release()

    def _usable(self) -> list[str]:
        return [worker for worker in self._threads_of if worker not in self._refused]

    def _send(self) -> None:
        """Batches shrink with the backlog, so that all workers finish together."""
        usable = self._usable()
        if self._threads_of and not usable and self._waiting and not self._running:
            raise _Lost(f"has no worker that can be used: {self._refusals()}", _SAME_EVERYWHERE)
        threads = sum(self._threads_of[worker] for worker in usable)
        room = _BATCHES_FOR_A_THREAD * threads
        if self._waiting and len(self._running) < room:
            self._identities.refresh()
        while self._waiting and len(self._running) < room:
            with self._lock:
                size = min(_LARGEST_BATCH, 1 + len(self._waiting) // (2 * threads))
                orders = [self._waiting[index].order for index in range(size)]
            tools = {tool for order in orders for tool in tools_of(order.work)}
            data = pickle.dumps(({tool: self._identities.of(tool) for tool in tools}, orders))
            workers = usable if self._refused else None
            future = self._client.submit(
                self._function, self._identities.of(BUNDLED), data, workers=workers, pure=False
            )
            self._running[future] = _Batch([self._waiting.popleft() for _ in orders], workers)
            future.add_done_callback(self._events.put)

    def _receive(self, future: Any) -> None:
        tasks = self._running[future].tasks
        try:
            worker, answer = future.result(timeout=PATIENCE_SECONDS)
        except Exception as error:  # Its workers kept dying, or the last took the result with it.
            if max(task.attempts for task in tasks) + 1 == _MOST_ATTEMPTS:
                raise _Lost(f"failed to run a batch ({type(error).__name__})") from None
            self._waiting.extendleft(task._replace(attempts=task.attempts + 1) for task in reversed(tasks))
            self._polled = min(self._polled, time.monotonic() - _POLL_SECONDS)
        else:
            if isinstance(answer, str):
                self._refused[worker] = answer
                self._waiting.extendleft(reversed(tasks))
            else:
                for task, reply in list(zip(tasks, pickle.loads(answer), strict=True)):
                    task.done(reply)
                self._accepted.set()
        del self._running[future]
        future.release()

    def _go_on_locally(self, lost: _Lost) -> None:
        with self._lock:
            self._lost = lost
            if self._closed or not self._accepted.is_set():
                return
            for task in (*(task for batch in self._running.values() for task in batch.tasks), *self._waiting):
                try:
                    self._local.submit(task.order, task.done)
                except OSError as error:
                    task.done(Reply(Answer(failure("compiler-crash", f"cannot start a compiler: {error.strerror}"))))
            self._running.clear()
            self._waiting.clear()

    def _refusals(self) -> str:
        refused = sorted(self._refused.copy().items())
        more = f"; and {len(refused) - 3} more" if len(refused) > 3 else ""
        return "; ".join(f"the worker at {worker} {reason}" for worker, reason in refused[:3]) + more

    def _diagnostic(self, lost: _Lost) -> Diagnostic:
        return Diagnostic("error", "cluster-unavailable", f"the cluster at {self._address} {lost}", hint=lost.hint)


def _connect(address: str) -> Any:
    ours_alone = "distributed" not in sys.modules
    try:
        import distributed
    except ImportError:
        message = "compiling on a cluster needs Dask, which is not installed"
        hint = "install the extra, shaderpipe[cluster]"
        raise ShaderpipeError(Diagnostic("error", "cluster-unavailable", message, hint=hint)) from None
    if ours_alone:  # Dask logs to the terminal, and we have our own words for what goes wrong.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).handlers = [logging.NullHandler()]
    client: Any = distributed.Client
    try:
        with warnings.catch_warnings(action="ignore"):
            return client(address, timeout=PATIENCE_SECONDS, set_as_default=False, name="shaderpipe")
    except Exception as error:
        reason = "no scheduler answers there" if isinstance(error, OSError) else str(error)
        message = f"the cluster at {address} cannot be reached: {reason}"
        hint = "check `scheduler` under [cluster] and SHADERPIPE_SCHEDULER; an address looks like tcp://host:8786"
        raise ShaderpipeError(Diagnostic("error", "cluster-unavailable", message, hint=hint)) from None
