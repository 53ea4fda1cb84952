"""Long-lived worker processes that keep the compilers warm. A crash or a hang costs the one job that caused it."""

import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import NamedTuple

from shaderpipe.compilers.job import END_OF_JOB, Job, LinkJob, Outcome
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.workers import spawn, warm_up
from shaderpipe.workers.executor import needs_scratch

_LARGEST_BATCH = 16
_KEPT_OUTPUT = 8192


class _Task(NamedTuple):
    job: Job
    done: Callable[[Outcome], None]
    kind: Hashable
    second_try: bool = False


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    def __init__(self) -> None:
        self.tasks: deque[_Task] = deque()
        self.warm: set[Hashable] = {None}
        self.deadline = 0.0
        self.timed_out = False
        self._printed = b""
        self._has_scratch = False
        self.process, self._scratch_name = spawn.start()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        assert self.process.stderr
        with self.process.stderr as stream:
            while chunk := os.read(stream.fileno(), 65536):
                self._printed = (self._printed + chunk).rpartition(END_OF_JOB)[2][-_KEPT_OUTPUT:]

    def send(self, tasks: list[_Task]) -> None:
        if not self.tasks:
            self.deadline = time.monotonic() + tasks[0].job.limits.compile_seconds
        self.tasks += tasks
        self._has_scratch |= any(needs_scratch(task.job) for task in tasks)
        assert self.process.stdin
        with suppress(OSError):  # It has died, which the thread that reads from it will find.
            self.process.stdin.write(pickle.dumps([task.job for task in tasks]))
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

    def cause_of_death(self, job: Job) -> Diagnostic:
        said = self._printed.decode(errors="replace").strip()
        last_words = f"; it had said:\n{said}" if said else ""
        if self.timed_out:
            message = f"the compiler was stopped at the limit of {job.limits.compile_seconds:g} s{last_words}"
            return Diagnostic("error", "compiler-timeout", message, hint="raise `compile_seconds` under [limits]")
        status = self.process.returncode or 0
        how = signal.strsignal(-status) if status < 0 else f"exit status {status:#x}"
        hint = "this is a fault in the compiler; try another, or cut the shader down to find the line that it trips on"
        if not isinstance(job, LinkJob) and job.language == "dxbc":
            hint = "unless the file was altered, name a newer libvkd3d-shader as `library` under [compile.dxbc]"
        from shaderpipe.compilers.slang.hlsl.blame import blame

        return blame(job, Diagnostic("error", "compiler-crash", f"the compiler crashed ({how}){last_words}", hint=hint))


class Pool:
    """An `Executor` that starts workers as they are needed, up to `size`."""

    def __init__(self, size: int | None = None) -> None:
        self._size = size or core_count()
        self._workers: list[_Worker] = []
        self._threads: list[threading.Thread] = []
        self._waiting: dict[Hashable, deque[_Task]] = {}
        self._lock = threading.Lock()
        self._wake_timer = threading.Condition(self._lock)
        self._alarm: float | None = None
        self._closed = False

    def submit(self, job: Job, done: Callable[[Outcome], None]) -> None:
        task = _Task(job, done, warm_up.kind_of(job))
        with self._lock:
            self._waiting.setdefault(task.kind, deque()).append(task)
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

    def _dispatch(self) -> None:
        for worker in sorted(self._workers, key=lambda worker: worker.warm.isdisjoint(self._waiting)):
            self._feed(worker)
        while self._waiting and len(self._workers) < self._size:
            if not self._threads:
                self._start_thread(self._time_jobs)
            worker = _Worker()
            self._workers.append(worker)
            self._start_thread(self._collect, worker)
            self._feed(worker)

    def _feed(self, worker: _Worker) -> None:
        """Batches keep a worker busy while we are, and shrink with the backlog so that all finish together."""
        backlog = sum(map(len, self._waiting.values()))
        batch = min(_LARGEST_BATCH, 1 + backlog // (4 * self._size))
        if not backlog or len(worker.tasks) >= batch or worker.timed_out:
            return
        kind = max(self._waiting, key=lambda kind: (kind in worker.warm, len(self._waiting[kind])))
        queue = self._waiting[kind]
        worker.warm.add(kind)
        worker.send([queue.popleft() for _ in range(min(batch, len(queue)))])
        if not queue:
            del self._waiting[kind]
        self._set_alarm(worker)

    def _collect(self, worker: _Worker) -> None:
        assert worker.process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                outcome = pickle.load(worker.process.stdout)
                with self._lock:
                    task = worker.tasks.popleft()
                    if worker.tasks:
                        worker.deadline = time.monotonic() + worker.tasks[0].job.limits.compile_seconds
                        self._set_alarm(worker)
                    if not self._closed:
                        self._feed(worker)
                task.done(outcome)
        with self._lock:
            self._workers.remove(worker)
        worker.bury()
        with self._lock:
            if self._closed or not worker.tasks:
                return
            culprit = worker.tasks.popleft()
            # A kill from outside says nothing about the job, unless it happens twice, as it will for want of memory.
            if pardoned := worker.was_killed() and not worker.timed_out and not culprit.second_try:
                worker.tasks.appendleft(culprit._replace(second_try=True))
            for task in reversed(worker.tasks):
                self._waiting.setdefault(task.kind, deque()).appendleft(task)
            stranded = self._restart()
        if not pardoned:
            culprit.done(Outcome(None, (worker.cause_of_death(culprit.job),)))
        for task, diagnostic in stranded:
            task.done(Outcome(None, (diagnostic,)))

    def _restart(self) -> list[tuple[_Task, Diagnostic]]:
        """Go on after a death. If no worker is left and none will start, give back the tasks that must fail."""
        try:
            self._dispatch()
        except OSError as error:
            if not self._workers:
                diagnostic = Diagnostic("error", "compiler-crash", f"cannot start a compiler: {error.strerror}")
                waiting, self._waiting = self._waiting, {}
                return [(task, diagnostic) for queue in waiting.values() for task in queue]
        return []

    def _set_alarm(self, worker: _Worker) -> None:
        if self._alarm is None or worker.deadline < self._alarm:
            self._alarm = worker.deadline
            self._wake_timer.notify()

    def _time_jobs(self) -> None:
        with self._lock:
            while not self._closed:
                now = time.monotonic()
                busy = [worker for worker in self._workers if worker.tasks and not worker.timed_out]
                for worker in busy:
                    if worker.deadline <= now:
                        worker.timed_out = True
                        worker.kill()
                self._alarm = min((worker.deadline for worker in busy if not worker.timed_out), default=None)
                self._wake_timer.wait(self._alarm and min(self._alarm - now, 3600))

    def _start_thread(self, target: Callable[..., None], *arguments: object) -> None:
        self._threads.append(threading.Thread(target=target, args=arguments, daemon=True))
        self._threads[-1].start()
