"""The workers of one project: this machine's, and the cluster's if the config names one."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from shaderpipe.compilers.job import Job
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.workers.executor import Executor, Order
from shaderpipe.workers.pool import Pool

if TYPE_CHECKING:
    from shaderpipe.workers.cluster import Cluster


class Crew:
    """Starts workers when there is work for them, and keeps them warm until it is closed. It can be used again."""

    def __init__(self, size: int | None) -> None:
        self._size = size
        self._pool = Pool(size)
        self._scheduler: str | None = None
        self._cluster: Cluster | None = None

    def use_scheduler(self, address: str | None) -> None:
        if self._cluster and address != self._scheduler:
            self.close()
        self._scheduler = address

    @property
    def is_local(self) -> bool:
        return not self._scheduler

    def executor(self) -> Executor:
        if self._scheduler and not self._cluster:
            from shaderpipe.workers.cluster import Cluster

            self._cluster = Cluster(self._scheduler)
        return self._cluster or self._pool

    def warm_up(self, jobs: Iterable[Job]) -> None:
        for job in () if self._scheduler else jobs:
            self._pool.submit(Order(job), lambda reply: None)

    def take_warnings(self) -> list[Diagnostic]:
        """What has gone wrong with the cluster. If anything has, the next build connects afresh."""
        warnings = self._cluster.warnings() if self._cluster else []
        if warnings:
            self.close()
        return warnings

    def dismiss(self) -> None:
        """Tell the workers to end, which takes a few milliseconds. `close` waits for that."""
        self._pool.dismiss()

    def close(self) -> None:
        self._pool.close()
        if self._cluster:
            self._cluster.close()
        self._pool, self._cluster = Pool(self._size), None
