"""Gets each piece of work its outcome: from the local cache, the shared one or a worker, and never twice."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from shaderpipe.cache import entry
from shaderpipe.cache.store import Store
from shaderpipe.compilers.job import Job
from shaderpipe.config.settings import Cache
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files import disk
from shaderpipe.stages import result
from shaderpipe.stages.compile import Steps
from shaderpipe.stages.given import ProgramInput
from shaderpipe.workers.crew import Crew
from shaderpipe.workers.executor import Answer, Order, Reply, exact_of

if TYPE_CHECKING:
    from shaderpipe.cache.shared import SharedCache

Progress = Callable[[int, int], None]
Done = Callable[[Answer], None]


class Runner:
    """Serves one build. All callbacks run on the calling thread, and other threads only queue events for it."""

    def __init__(self, cache: Cache, crew: Crew) -> None:
        self.compiled: set[str] = set()
        """The keys of the compiles that really ran."""
        self._cache, self._crew = cache, crew
        self._store = Store(disk.cache_folder(), cache.size_mib << 20)
        # Workers keep the store themselves, unless they are elsewhere or each job must be tried in the team's too.
        self._lent = self._store.folder if crew.is_local and not cache.shared else None
        self._store_fault: str | None = None
        self._shared: SharedCache | None = None
        self._events: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._waiting: dict[str, list[Done]] = {}
        self._failed: dict[str, Answer] = {}
        self._reflections: dict[bytes, bytes] = {}
        self._asked = 0

    def ask(self, order: Order, done: Done) -> None:
        """`done` is called at once if the local store has the outcome."""
        key = order.key
        if key in self._waiting:
            return self._waiting[key].append(done)
        self._waiting[key] = [done]
        self._asked += 1
        if order.part and self._lent and key not in self._failed:
            return self._submit(order)  # The worker looks in the store, and reads the module that it finds.
        if answer := self._failed.get(key) or _usable(order, self._store.get(key), foreign=False):
            return self._answer(key, answer)
        if not self._cache.shared:
            return self._submit(order)
        if self._shared is None:
            from shaderpipe.cache.shared import SharedCache

            self._shared = SharedCache(self._cache)
        return self._shared.fetch(key, lambda data: self._events.put(partial(self._fetched, order, data)))

    def start(self, task: Steps[None], answers: dict[str, Answer] | None = None) -> None:
        """Run a task until it needs outcomes, and set about getting them."""
        try:
            jobs = next(task) if answers is None else task.send({key: each.outcome for key, each in answers.items()})
        except StopIteration:
            return
        self._ask_all(jobs, False, lambda found: self._events.put(partial(self.start, task, found)))

    def wait(self, progress: Progress | None = None) -> None:
        """Until all that was asked is answered."""
        while self._waiting or not self._events.empty():
            with suppress(Empty):
                # Windows delivers no Ctrl-C to an endless wait.
                self._events.get(timeout=0.25)()
            if progress:
                progress(self._asked - len(self._waiting), self._asked)

    def finish(self) -> list[Diagnostic]:
        """Look after the caches, and return what went wrong with them."""
        self._guarding_store(self._store.keep_within_limit)
        warnings = self._shared.finish() if self._shared else []
        if self._store_fault:
            message = f"cannot write to the cache in {self._store.folder}: {self._store_fault}"
            hint = "the build is right, but the next will be slower; SHADERPIPE_CACHE_DIR moves the cache"
            warnings.insert(0, Diagnostic("warning", "cache-unavailable", message, hint=hint))
        return warnings

    def _ask_all(self, jobs: Mapping[str, Job], parts: bool, done: Callable[[dict[str, Answer]], None]) -> None:
        answers: dict[str, Answer] = {}
        count = len(jobs)

        def note(key: str, answer: Answer) -> None:
            answers[key] = answer
            if len(answers) == count:
                done(answers)

        for key, job in jobs.items():
            self.ask(Order(job, key, part=parts), partial(note, key))
        if not jobs:
            done(answers)

    def _fetched(self, order: Order, data: bytes | None) -> None:
        if data and (answer := _usable(order, data, foreign=True)):
            self._guarding_store(partial(self._store.put, order.key, data))
            self._answer(order.key, answer)
        else:
            self._submit(order)

    def _submit(self, order: Order) -> None:
        order = order._replace(store=self._lent) if self._lent else order._replace(staging=None)
        self._crew.executor().submit(order, lambda reply: self._events.put(partial(self._replied, order, reply)))

    def _replied(self, order: Order, reply: Reply) -> None:
        self.compiled.update(reply.compiled)
        self._store.added += reply.stored
        self._store_fault = self._store_fault or reply.store_fault
        if reply.wanted:
            self._ask_all(reply.wanted, True, lambda more: self._submit(order._replace(known={**order.known, **more})))
            return
        outcome, reflection, staged = reply.answer
        answer = Answer(outcome, self._reflections.setdefault(reflection, reflection), staged)  # Most are alike.
        if reply.pin is None and order.part:
            self._failed[order.key] = answer
        elif reply.pin is not None and not self._lent:
            data = entry.encode(order.key, outcome, reply.pin)
            self._guarding_store(partial(self._store.put, order.key, data))
            if self._shared:
                self._shared.offer(order.key, data)
        self._answer(order.key, answer)

    def _answer(self, key: str, answer: Answer) -> None:
        for done in self._waiting.pop(key):
            done(answer)

    def _guarding_store(self, action: Callable[[], None]) -> None:
        """A cache that cannot be written costs one warning, never the build."""
        try:
            if not self._store_fault:
                action()
        except OSError as error:
            self._store_fault = error.strerror or str(error)


def _usable(order: Order, data: bytes | None, foreign: bool) -> Answer | None:
    work = order.work
    outcome = entry.decode(order.key, data, exact_of(work)) if data else None
    if outcome and isinstance(work, ProgramInput) and not result.is_sound(outcome, work.program.identifier, foreign):
        return None
    return outcome and Answer(outcome)
