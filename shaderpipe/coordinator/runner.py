"""Gets each job its outcome, from the local cache, the shared one or a compiler, for many programs side by side."""

from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from shaderpipe.cache import entry
from shaderpipe.cache.store import Store
from shaderpipe.compilers.job import CompileJob, Job, Outcome
from shaderpipe.config.settings import Cache
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files import disk
from shaderpipe.stages.compile import Steps
from shaderpipe.workers.executor import Executor

if TYPE_CHECKING:
    from shaderpipe.cache.shared import SharedCache

Progress = Callable[[int, int], None]


class _Waiting(NamedTuple):
    task: Steps[None]
    expected: int
    outcomes: dict[str, Outcome]


class Runner:
    """Serves one build. All tasks run on the calling thread, and other threads only queue events for it."""

    def __init__(self, cache: Cache, executor: Callable[[], Executor]) -> None:
        self.compiled: set[str] = set()
        """The keys of the compiles that really ran."""
        self._cache = cache
        self._store = Store(disk.cache_folder(), cache.size_mib << 20)
        self._shared: SharedCache | None = None
        self._executor = executor
        self._warnings: list[Diagnostic] = []
        self._events: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._waiting: dict[str, list[_Waiting]] = {}
        self._asked = 0

    def start(self, task: Steps[None]) -> None:
        """Run a task until it needs outcomes, and set about getting them."""
        self._resume(task, None)

    def wait(self, progress: Progress | None = None) -> None:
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

    def finish(self) -> list[Diagnostic]:
        """Look after the caches, and return what went wrong with them."""
        self._guarding_store(self._store.keep_within_limit)
        return self._warnings + (self._shared.finish() if self._shared else [])

    def _resume(self, task: Steps[None], outcomes: dict[str, Outcome] | None) -> None:
        try:
            jobs = next(task) if outcomes is None else task.send(outcomes)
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
            self._events.put(partial(self._answer, key, outcome))
        elif self._cache.shared:
            if self._shared is None:
                from shaderpipe.cache.shared import SharedCache

                self._shared = SharedCache(self._cache)
            self._shared.fetch(key, lambda data: self._events.put(partial(self._fetched, key, job, data)))
        else:
            self._submit(key, job)

    def _fetched(self, key: str, job: Job, data: bytes | None) -> None:
        if data and (outcome := entry.decode(key, data)):
            self._guarding_store(partial(self._store.put, key, data))
            self._answer(key, outcome)
        else:
            self._submit(key, job)

    def _submit(self, key: str, job: Job) -> None:
        self._executor().submit(job, lambda outcome: self._events.put(partial(self._ran, key, job, outcome)))

    def _ran(self, key: str, job: Job, outcome: Outcome) -> None:
        if isinstance(job, CompileJob) and job.language != "spirv" and not job.probe:
            self.compiled.add(key)
        if outcome.output is not None:
            data = entry.encode(key, outcome)
            self._guarding_store(partial(self._store.put, key, data))
            if self._shared:
                self._shared.offer(key, data)
        self._answer(key, outcome)

    def _answer(self, key: str, outcome: Outcome) -> None:
        for waiting in self._waiting.pop(key):
            waiting.outcomes[key] = outcome
            if len(waiting.outcomes) == waiting.expected:
                self._resume(waiting.task, waiting.outcomes)

    def _guarding_store(self, action: Callable[[], None]) -> None:
        """A cache that cannot be written costs one warning, never the build."""
        if self._warnings:
            return
        try:
            action()
        except OSError as error:
            message = f"cannot write to the cache in {self._store.folder}: {error.strerror}"
            hint = "the build is right, but the next will be slower; SHADERPIPE_CACHE_DIR moves the cache"
            self._warnings.append(Diagnostic("warning", "cache-unavailable", message, hint=hint))
