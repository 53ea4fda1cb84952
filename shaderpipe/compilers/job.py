"""What is sent to a worker and what comes back. A job carries all its input, so a worker needs no project folder."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from shaderpipe.config.settings import Compiler, Language, Limits, Optimize
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.spirv.stage import Stage


class Sources(NamedTuple):
    """A shader and every file that it could include or import, whichever way each `#if` goes.

    Names are relative to the project's folder, with forward slashes, and may start with `../`.
    """

    root: str
    files: dict[str, bytes]
    """Source text has no byte-order mark and ends its lines with a line feed."""
    includes: dict[tuple[str, str], str | None]
    """From an including file and the name as written, with its quotes or brackets, to the file that was found."""
    include_dirs: tuple[str, ...] = ()
    digest: str = ""
    """Of all the above."""


class CompileJob(NamedTuple):
    """Compile one entry point without optimising, link it against `libraries`, and validate it.

    A prebuilt module has the language "spirv" and skips the first step.
    """

    sources: Sources
    language: Language
    stage: Stage
    entry: str = "main"
    target: str = "vulkan1.2"
    defines: tuple[tuple[str, str], ...] = ()
    debug: bool = False
    compiler: Compiler = Compiler()
    register_shifts: tuple[tuple[str, int], ...] = ()
    libraries: tuple[tuple[str, bytes], ...] = ()
    limits: Limits = Limits()


class Part(NamedTuple):
    """A compiled stage, and the changes that linking makes to it."""

    spirv: bytes
    stage: Stage
    entry: str
    moved_inputs: tuple[tuple[tuple[int, int], tuple[int, int]], ...] = ()
    """Pairs of an input's location and component, and where it goes."""
    pruned_inputs: tuple[tuple[int, int], ...] = ()
    """Those to make private, each by its location and component after any move."""
    pruned_outputs: tuple[tuple[int, int], ...] = ()
    flip_y: bool = False
    remap_depth: bool = False
    per_primitive_inputs: tuple[tuple[int, int], ...] = ()
    """Those to decorate `PerPrimitiveEXT`, each by its location and component after any move."""


class LinkJob(NamedTuple):
    """Rewrite the parts, merge them if there are several, optimise the result and validate it."""

    parts: tuple[Part, ...]
    target: str = "vulkan1.2"
    optimize: Optimize = "none"
    debug: bool = False
    limits: Limits = Limits()


Job = CompileJob | LinkJob


class Outcome(NamedTuple):
    spirv: bytes | None
    """None if the job failed."""
    diagnostics: tuple[Diagnostic, ...] = ()
    """Those with no file are about the job's own shader."""


class Executor(Protocol):
    """Where jobs run: in local worker processes or on a cluster."""

    def submit(self, job: Job, done: Callable[[Outcome], None]) -> None:
        """Start the job without waiting. `done` is called exactly once, from any thread, even if the compiler dies."""

    def close(self) -> None:
        """Stop at once, dropping unfinished jobs."""


def too_large(file: str, limits: Limits) -> Diagnostic:
    message = f"the source with its includes is larger than the limit of {limits.source_mib} MiB"
    hint = "look for a header without an include guard, or raise `source_mib` under [limits]"
    return Diagnostic("error", "limit-exceeded", message, file, hint=hint)


# A worker prints this after a job that may have printed, so that a later crash is not blamed for those words.
END_OF_JOB = b"\0\0\0\n"


def needs_scratch(job: Job) -> bool:
    """Whether the job's compiler may write temporary files."""
    return isinstance(job, CompileJob) and (job.compiler.kind == "command" or job.language in ("hlsl", "slang"))


def warm_up_job(language: Language, version: bytes, target: str) -> Job:
    """An empty shader, whose compile leaves a worker ready for real ones."""
    text = version + b"\n" + b"[numthreads(1, 1, 1)]" * (language != "glsl") + b"void main() {}"
    name = f"empty.{language}"
    return CompileJob(Sources(name, {name: text}, {}), language, Stage.COMPUTE, target=target)
