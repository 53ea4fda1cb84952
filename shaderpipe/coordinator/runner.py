"""Gets each job its outcome, from the local cache, the shared one or a compiler, for many programs side by side."""

from __future__ import annotations

from collections.abc import Callable, Generator
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from shaderpipe.cache import entry
from shaderpipe.cache.store import Store
from shaderpipe.compilers.job import CompileJob, Executor, Job, Outcome
from shaderpipe.diagnostics import Diagnostic

if TYPE_CHECKING:
    from shaderpipe.cache.shared import SharedCache


class Answer(NamedTuple):
    outcome: Outcome
    ran: bool
    """False if it came from a cache, or from another program's run of the same job."""


Task = Generator[dict[str, Job], dict[str, Answer], None]
"""Yields jobs by their keys, and is resumed with an answer for each."""

Progress = Callable[[int, int], None]


class _Waiting(NamedTuple):
    task: Task
    expected: int
    answers: dict[str, Answer]


class Runner:
    """All tasks run on the calling thread. Other threads only queue events for it."""

    def __init__(self, store: Store, shared: SharedCache | None, executor: Callable[[], Executor]) -> None:
        self.compiled = 0
        self.diagnostics: list[Diagnostic] = []
        self._store = store
        self._shared = shared
        self._executor = executor
        self._events: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._waiting: dict[str, list[_Waiting]] = {}
        self._asked = 0

    def start(self, task: Task) -> None:
        """Run a task until it needs answers, and set about getting them."""
        self._resume(task, None)

    def finish(self, progress: Progress | None = None) -> None:
        """Run every task to its end."""
        while self._waiting:
            try:
                # Windows delivers no Ctrl-C to an endless wait.
                event = self._events.get(timeout=0.25)
            except Empty:
                pass
            else:
                event()
            if progress:
                progress(self._asked - len(self._waiting), self._asked)
        self._guarding_store(self._store.keep_within_limit)
        if self._shared:
            self.diagnostics += self._shared.finish()

    def _resume(self, task: Task, answers: dict[str, Answer] | None) -> None:
        try:
            jobs = next(task) if answers is None else task.send(answers)
            while not jobs:
                jobs = task.send({})
        except StopIteration:
            return
        waiting = _Waiting(task, len(jobs), {})
        for key, job in jobs.items():
            if key in self._waiting:
                self._waiting[key].append(waiting)
            else:
                self._waiting[key] = [waiting]
                self._asked += 1
                self._look_up(key, job)

    def _look_up(self, key: str, job: Job) -> None:
        data = self._store.get(key)
        if outcome := data and entry.decode(key, data):
            self._events.put(partial(self._answer, key, outcome, False))
        elif self._shared:
            self._shared.fetch(key, lambda data: self._events.put(partial(self._fetched, key, job, data)))
        else:
            self._submit(key, job)

    def _fetched(self, key: str, job: Job, data: bytes | None) -> None:
        if data and (outcome := entry.decode(key, data)):
            self._guarding_store(partial(self._store.put, key, data))
            self._answer(key, outcome, False)
        else:
            self._submit(key, job)

    def _submit(self, key: str, job: Job) -> None:
        self._executor().submit(job, lambda outcome: self._events.put(partial(self._ran, key, job, outcome)))

    def _ran(self, key: str, job: Job, outcome: Outcome) -> None:
        self.compiled += isinstance(job, CompileJob) and job.language != "spirv"
        if outcome.spirv is not None:
            data = entry.encode(key, outcome)
            self._guarding_store(partial(self._store.put, key, data))
            if self._shared:
                self._shared.offer(key, data)
        self._answer(key, outcome, True)

    def _answer(self, key: str, outcome: Outcome, ran: bool) -> None:
        for index, waiting in enumerate(self._waiting.pop(key)):
            waiting.answers[key] = Answer(outcome, ran and index == 0)
            if len(waiting.answers) == waiting.expected:
                self._resume(waiting.task, waiting.answers)

    def _guarding_store(self, action: Callable[[], None]) -> None:
        """A cache that cannot be written costs one warning, never the build."""
        if self.diagnostics:
            return
        try:
            action()
        except OSError as error:
            message = f"cannot write to the cache in {self._store.folder}: {error.strerror}"
            hint = "the build is right, but the next will be slower; SHADERPIPE_CACHE_DIR moves the cache"
            self.diagnostics.append(Diagnostic("warning", "cache-unavailable", message, hint=hint))
