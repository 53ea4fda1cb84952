"""The orders that wait for a worker: by the warm-up that they need, and the longest first."""

import heapq
import itertools
from collections.abc import Callable, Collection, Hashable
from typing import NamedTuple

from shaderpipe.compilers.job import ModuleJob
from shaderpipe.stages.given import ProgramInput
from shaderpipe.workers import warm_up
from shaderpipe.workers.cost import START_SECONDS, seconds_for
from shaderpipe.workers.executor import Order, Reply, Work

BATCH_SECONDS = 0.05


class Task(NamedTuple):
    order: Order
    done: Callable[[Reply], None]
    kind: Hashable
    seconds: float
    attempts: int = 0

    @classmethod
    def of(cls, order: Order, done: Callable[[Reply], None]) -> "Task":
        return cls(order, done, _kind_of(order.work), seconds_for(order.work) if order.key else START_SECONDS)


class Backlog:
    def __init__(self) -> None:
        self.count = 0
        self.kinds: dict[Hashable, list[tuple[float, int, Task]]] = {}
        self._numbers = itertools.count()

    def add(self, task: Task) -> None:
        heapq.heappush(self.kinds.setdefault(task.kind, []), (-task.seconds, next(self._numbers), task))
        self.count += 1

    def take(self, most: int, warm: Collection[Hashable] = ()) -> list[Task]:
        """A batch of one kind, and of one that is `warm` if there is any."""
        kind = max(self.kinds, key=lambda kind: (kind in warm, -self.kinds[kind][0][0] * len(self.kinds[kind])))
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


def _kind_of(work: Work) -> Hashable:
    if isinstance(work, ProgramInput):
        stage, program = work.stages[0], work.program
        return warm_up.kind_of(stage.sources, stage.compiler, program.shaders[0].language, program.options.target)
    return (
        None
        if isinstance(work, ModuleJob)
        else warm_up.kind_of(work.sources, work.compiler, work.language, work.target)
    )
