"""What a build asks of the place where its work is done, and what it is told."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from shaderpipe.cache.keys import digest_of
from shaderpipe.compilers.job import Job, ModuleJob, Outcome
from shaderpipe.config.settings import Compiler, Language, Limits
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.staged import Content
from shaderpipe.stages.given import ProgramInput

Work = Job | ProgramInput
IN_STORE = Outcome(None)
"""Stands for an outcome that one worker has left in the store for another."""


class Answer(NamedTuple):
    outcome: Outcome
    reflection: bytes = b""
    """Its module's, pickled, if a worker has read it for a program. It is never stored."""
    staged: Mapping[str, Content] = {}
    """A program's files, if its outcome comes without them."""


class Order(NamedTuple):
    work: Work
    key: str = ""
    """Empty for a warm-up."""
    store: str | None = None
    """The folder of a store that the worker may use. Without one, a program asks for every outcome that it lacks."""
    staging: str | None = None
    """A folder in which the worker may write a program's files, which spares the coordinator that."""
    part: bool = False
    """Whether it is a job that a program has asked for."""
    shares: bool = False
    """Whether it is a program whose jobs others may have too, so that it must run none of them itself."""
    known: Mapping[str, Answer] = {}
    """What a program has asked for so far."""
    deaths: Mapping[str, Diagnostic] = {}
    """By the key of each job that has ended a worker, how."""
    alone: bool = False
    """Whether a worker must not take turns between this order and others."""


class Running(NamedTuple):
    """The job that a worker is about to run."""

    place: int
    """Of its order, among those that the worker has not answered."""
    key: str


class Reply(NamedTuple):
    answer: Answer
    pin: str | None = None
    """What the outcome is cached with, or None if it must not be."""
    wanted: Mapping[str, Job] = {}
    """If there are any, the answer means nothing: order the program again once these are known."""
    compiled: tuple[str, ...] = ()
    """The keys of the compiles that ran."""
    stored: int = 0
    """How many bytes went into the store."""
    store_fault: str | None = None


class Executor(Protocol):
    """Local worker processes, or a cluster."""

    def submit(self, order: Order, done: Callable[[Reply], None]) -> None:
        """Start the work without waiting. `done` is called exactly once, from any thread, even if a compiler dies."""

    def close(self) -> None:
        """Stop at once, dropping unfinished work."""


def exact_of(work: Work) -> str:
    """The digest of its sources' very bytes."""
    if isinstance(work, ProgramInput):
        return digest_of({"": " ".join(each.sources.exact for each in (*work.stages, *work.headers))})
    return "" if isinstance(work, ModuleJob) else work.sources.exact


def limits_of(work: Work) -> Limits:
    return work.program.limits if isinstance(work, ProgramInput) else work.limits


def compilers_of(work: Work) -> list[tuple[Compiler, Language]]:
    if isinstance(work, ProgramInput):
        languages = [each.language for each in work.program.shaders] + [
            each.language for each in work.program.set_headers
        ]
        return list(zip((each.compiler for each in (*work.stages, *work.headers)), languages, strict=True))
    return [] if isinstance(work, ModuleJob) else [(work.compiler, work.language)]


def needs_scratch(work: Work) -> bool:
    """Whether a compiler may write temporary files."""
    return any(each.kind == "command" or language in ("hlsl", "slang") for each, language in compilers_of(work))
