"""What a build asks of the place where its jobs run."""

from collections.abc import Callable
from typing import Protocol

from shaderpipe.compilers.job import Job, LinkJob, Outcome


class Executor(Protocol):
    """Local worker processes, or a cluster."""

    def submit(self, job: Job, done: Callable[[Outcome], None]) -> None:
        """Start the job without waiting. `done` is called exactly once, from any thread, even if the compiler dies."""

    def close(self) -> None:
        """Stop at once, dropping unfinished jobs."""


def needs_scratch(job: Job) -> bool:
    """Whether the job's compiler may write temporary files."""
    return not isinstance(job, LinkJob) and (job.compiler.kind == "command" or job.language in ("hlsl", "slang"))
