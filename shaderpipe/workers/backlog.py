"""The orders that wait for a worker: by the warm-up that they need, and the longest first."""

import heapq
import itertools
from collections.abc import Callable, Collection
from typing import NamedTuple

from shaderpipe.compilers.job import ModuleJob
from shaderpipe.config.settings import Compiler, Language
from shaderpipe.source.sources import Sources
from shaderpipe.stages.given import ProgramInput
from shaderpipe.workers import kinds, spawn
from shaderpipe.workers.cost import FORK_SECONDS, START_SECONDS, seconds_for
from shaderpipe.workers.executor import Order, Reply, Work

BATCH_SECONDS = 0.05
# Longer orders gain nothing by taking turns, and would only wait for each other.
_TOGETHER_SECONDS = 0.015


class Task(NamedTuple):
    order: Order
    done: Callable[[Reply], None]
    kind: str
    seconds: float
    repays: float
    """How many workers' starts."""
    attempts: int = 0

    @classmethod
    def of(cls, order: Order, done: Callable[[Reply], None]) -> "Task":
        kind, seconds = _kind_of(order.work), seconds_for(order.work) if order.key else START_SECONDS
        is_forked = order.key and spawn.has_nursery() and (not kind or kind.startswith("bundled "))
        task = cls(order, done, kind, seconds, seconds / (FORK_SECONDS if is_forked else START_SECONDS))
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

    def next_kind(self, warm: Collection[str] = (), others: Collection[Collection[str]] = ()) -> str:
        """For a worker that is `warm` for some kinds, as each of the `others` is.

        A kind that none of them has goes first and stays with this worker, so that few need warm up for a rare one.
        """

        def rank(kind: str) -> tuple[bool, int, float]:
            having = sum(kind in each for each in others)
            return kind in warm or not having, -having, self.most_seconds(kind)

        return max(self.kinds, key=rank)

    def most_seconds(self, kind: str) -> float:
        return -self.kinds[kind][0][0] * len(self.kinds[kind])

    def take(self, most: int, kind: str) -> list[Task]:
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
    """Empty if it needs no warm-up. A program that mixes versions goes by its newest, most often the rarest."""
    if isinstance(work, ProgramInput):
        target, stages = work.program.options.target, zip(work.stages, work.program.shaders, strict=True)
        return max(_compiling(stage.sources, stage.compiler, shader.language, target) for stage, shader in stages)
    return "" if isinstance(work, ModuleJob) else _compiling(work.sources, work.compiler, work.language, work.target)


def _compiling(sources: Sources, compiler: Compiler, language: Language, target: str) -> str:
    if language == "spirv" or compiler.kind == "command":
        return ""
    return kinds.of_glsl(compiler.kind, target, sources.files[sources.root]) if language == "glsl" else compiler.kind
