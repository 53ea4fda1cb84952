"""Long-lived worker processes that keep the compilers warm. A crash or a hang costs the one job that caused it."""

import os
import pickle
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from shaderpipe.compilers.job import Outcome
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.workers.backlog import Backlog, Task
from shaderpipe.workers.executor import Answer, Order, Reply, Running, limits_of
from shaderpipe.workers.process import Worker

_LARGEST_BATCH = 16
# If work has waited this long, it takes longer than we guessed.
_PATIENCE_SECONDS = 0.5
# No further worker warms up for a kind while less than this waits for each that has.
_WARM_UP_SECONDS = 0.05


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """An `Executor` that starts a worker, up to `size`, whenever there is enough work to repay its start."""

    def __init__(self, size: int | None = None) -> None:
        self._size = size or core_count()
        self._workers: list[Worker] = []
        self._threads: list[threading.Thread] = []
        self._backlog = Backlog()
        self._repaid = 0.0
        """How many workers' starts, by all the work that is unanswered."""
        self._impatient_at: float | None = None
        self._lock = threading.Lock()
        self._wake_timer = threading.Condition(self._lock)
        self._alarm: float | None = None
        self._closed = False

    def submit(self, order: Order, done: Callable[[Reply], None]) -> None:
        task = Task.of(order, done)
        with self._lock:
            self._backlog.add(task)
            self._repaid += task.repays
            self._dispatch()

    def dismiss(self) -> None:
        with self._lock:
            self._closed = True
            self._wake_timer.notify()
            for worker in self._workers:
                worker.kill()

    def close(self) -> None:
        self.dismiss()
        for thread in self._threads:
            thread.join()

    def _dispatch(self, least: int = 1, patient: bool = True) -> None:
        backlog, batch = self._backlog, self._batch()
        hungry = [worker for worker in self._workers if len(worker.tasks) < batch]
        for worker in sorted(hungry, key=lambda worker: worker.warm.isdisjoint(backlog.kinds)):
            self._feed(worker, patient)
        repaid = max(least, round(self._repaid))
        while backlog.count and len(self._workers) < min(repaid, self._size):
            if not self._threads:
                self._start_thread(self._keep_time)
            worker = Worker(backlog.next_kind())
            self._workers.append(worker)
            self._start_thread(self._collect, worker)
            self._feed(worker)
        if backlog.count and self._impatient_at is None:
            self._impatient_at = time.monotonic() + _PATIENCE_SECONDS
            self._set_alarm(self._impatient_at)

    def _batch(self) -> int:
        """Batches keep a worker busy while we are, and shrink with the backlog so that all finish together."""
        return min(_LARGEST_BATCH, 1 + self._backlog.count // (4 * self._size))

    def _feed(self, worker: Worker, patient: bool = True) -> None:
        backlog, batch = self._backlog, self._batch()
        if not backlog.count or len(worker.tasks) >= batch or worker.timed_out or worker.has_enough():
            return
        others = [each.warm for each in self._workers if each is not worker]
        kind = backlog.next_kind(worker.warm, others)
        having = sum(kind in each for each in others)
        if patient and kind not in worker.warm and backlog.most_seconds(kind) < having * _WARM_UP_SECONDS:
            return
        worker.warm.add(kind)
        worker.send(backlog.take(batch, kind))
        if not backlog.count:
            self._impatient_at = None

    def _collect(self, worker: Worker) -> None:
        assert worker.process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._hear(worker, pickle.load(worker.process.stdout))
                worker.let_replies_gather()
        with self._lock:
            self._workers.remove(worker)
        worker.bury()
        with self._lock:
            if self._closed or not worker.tasks:
                return
            failed = self._after_death(worker) + self._restart(len(self._workers) + 1)
            self._repaid -= sum(task.repays for task, _ in failed)
        for task, diagnostic in failed:
            task.done(Reply(Answer(Outcome(None, (diagnostic,)))))

    def _hear(self, worker: Worker, message: Reply | Running | None) -> None:
        with self._lock:
            if worker.timed_out:
                return
            if not isinstance(message, Reply):
                worker.running = message
                if message:
                    worker.deadline = (
                        time.monotonic() + limits_of(worker.tasks[message.place].order.work).compile_seconds
                    )
                    self._set_alarm(worker.deadline)
                return
            task, worker.running = worker.tasks.popleft(), None
            self._repaid -= task.repays
            if not self._closed:
                self._feed(worker)
        task.done(message)

    def _after_death(self, worker: Worker) -> list[tuple[Task, Diagnostic]]:
        """Put its tasks back, and return the one that must fail if no job is to blame."""
        place, failed = worker.running.place if worker.running else 0, []
        culprit = worker.tasks[place]
        if not (worker.running or culprit.order.alone):  # Any of those that took turns may be the cause.
            for task in worker.tasks:
                self._backlog.add(task.alone())
            return []
        del worker.tasks[place]
        # A kill from outside says nothing about the job, unless it happens twice, as it will for want of memory.
        if worker.was_killed() and not worker.timed_out and not culprit.attempts:
            self._backlog.add(culprit._replace(attempts=1))
        elif worker.running is None:
            failed.append((culprit, worker.cause_of_death(culprit)))
        else:
            deaths = {**culprit.order.deaths, worker.running.key: worker.cause_of_death(culprit)}
            self._backlog.add(culprit._replace(order=culprit.order._replace(deaths=deaths)))
        for task in worker.tasks:
            self._backlog.add(task)
        return failed

    def _restart(self, workers: int) -> list[tuple[Task, Diagnostic]]:
        """If no worker is left and none will start, give back the tasks that must fail."""
        try:
            self._dispatch(workers)
        except OSError as error:
            if not self._workers:
                diagnostic = Diagnostic("error", "compiler-crash", f"cannot start a compiler: {error.strerror}")
                return [(task, diagnostic) for task in self._backlog.take_all()]
        return []

    def _set_alarm(self, when: float) -> None:
        if self._alarm is None or when < self._alarm:
            self._alarm = when
            self._wake_timer.notify()

    def _keep_time(self) -> None:
        with self._lock:
            while not self._closed:
                now = time.monotonic()
                if self._impatient_at and self._impatient_at <= now:
                    self._impatient_at = None
                    with suppress(OSError):  # Those that we have will do.
                        self._dispatch(2 * len(self._workers), patient=False)
                busy = [worker for worker in self._workers if worker.running is not None and not worker.timed_out]
                for worker in busy:
                    if worker.deadline <= now:
                        worker.timed_out = True
                        worker.kill()
                times = [self._impatient_at, *(worker.deadline for worker in busy if not worker.timed_out)]
                self._alarm = min(filter(None, times), default=None)
                self._wake_timer.wait(self._alarm and min(self._alarm - now, 3600))

    def _start_thread(self, target: Callable[..., None], *arguments: object) -> None:
        self._threads.append(threading.Thread(target=target, args=arguments, daemon=True))
        self._threads[-1].start()
