"""The orders that wait for a worker: by the warm-up that they need, and the longest first."""

import heapq
import itertools
from collections.abc import Callable, Collection
from typing import NamedTuple

from shaderpipe.compilers.job import ModuleJob
from shaderpipe.stages.given import ProgramInput
from shaderpipe.workers import kinds
from shaderpipe.workers.cost import START_SECONDS, seconds_for
from shaderpipe.workers.executor import Order, Reply, Work

BATCH_SECONDS = 0.05
# Longer orders gain nothing by taking turns, and would only wait for each other.
_TOGETHER_SECONDS = 0.015


class Task(NamedTuple):
    order: Order
    done: Callable[[Reply], None]
    kind: str
    seconds: float
    attempts: int = 0

    @classmethod
    def of(cls, order: Order, done: Callable[[Reply], None]) -> "Task":
        seconds = seconds_for(order.work) if order.key else START_SECONDS
        task = cls(order, done, _kind_of(order.work), seconds)
        return task.alone() if seconds > _TOGETHER_SECONDS else task

    def alone(self) -> "Task":
        return self._replace(order=self.order._replace(alone=True))


class Backlog:
    def __init__(self) -> None:
        self.count = 0
        self.kinds: dict[str, list[tuple[float, int, Task]]] = {}
        self._numbers = itertools.count()

    def add(self, task: Task) -> None:
        heapq.heappush(self.kinds.setdefault(task.kind, []), (-task.seconds, next(self._numbers), task))
        self.count += 1

    def next_kind(self, warm: Collection[str] = ()) -> str:
        """One that is `warm`, if there is any."""
        return max(self.kinds, key=lambda kind: (kind in warm, -self.kinds[kind][0][0] * len(self.kinds[kind])))

    def take(self, most: int, warm: Collection[str] = ()) -> list[Task]:
        """A batch of one kind."""
        kind = self.next_kind(warm)
        heap, batch, seconds = self.kinds[kind], list[Task](), 0.0
        while heap and len(batch) < most and seconds < BATCH_SECONDS:
            batch.append(heapq.heappop(heap)[2])
            seconds += batch[-1].seconds
        if not heap:
            del self.kinds[kind]
        self.count -= len(batch)
        return batch

    def take_all(self) -> list[Task]:
        tasks = [task for heap in self.kinds.values() for _, _, task in heap]
        self.kinds, self.count = {}, 0
        return tasks


def _kind_of(work: Work) -> str:
    """Empty if it needs no warm-up."""
    if isinstance(work, ModuleJob):
        return ""
    if isinstance(work, ProgramInput):
        (sources, compiler, *_), program = work.stages[0], work.program
        language, target = program.shaders[0].language, program.options.target
    else:
        sources, compiler, language, target = work.sources, work.compiler, work.language, work.target
    if language == "glsl":
        return kinds.of_glsl(compiler.kind, target, sources.files[sources.root])
    return "" if language == "spirv" else compiler.kind
