"""Fills one order, in a worker: a job, or as much of a program's build as is best done in one place.

A program's build is pure, so it need not wait here. It hands back the jobs that deserve other cores, and starts again
when their outcomes are known.
"""

import os
import pickle
from collections.abc import Callable, Mapping
from contextlib import suppress

from shaderpipe.cache import entry
from shaderpipe.cache.keys import reads_spacing
from shaderpipe.cache.store import Store
from shaderpipe.codegen import manifest
from shaderpipe.compilers.execute import execute
from shaderpipe.compilers.job import END_OF_JOB, CompileJob, Job, ModuleJob, Outcome, PortJob, ScanJob, SurveyJob
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.staged import Content, stage
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.head import may_have_lines
from shaderpipe.stages import result
from shaderpipe.stages.given import ProgramInput
from shaderpipe.stages.program import ProgramOutput, build_program
from shaderpipe.workers.cost import seconds_for
from shaderpipe.workers.executor import IN_STORE, Answer, Order, Reply, exact_of

# A program keeps its jobs if they are this few, or this quick.
_FEW_JOBS = 2
_QUICK_SECONDS = 0.05
# More modules than this are read side by side, even if none must be compiled.
_MOST_READ = 64
_MISHAPS = ("compiler-crash", "compiler-timeout")


class Filling:
    def __init__(self, order: Order, announce: Callable[[str | None], None]) -> None:
        """`announce` is given the key of each job as it starts, and None when the compilers are idle again."""
        self._order, self._announce = order, announce
        self._store = Store(order.store, 0) if order.store else None
        self._store_fault: str | None = None
        self._compiled: list[str] = []
        self._reflected: dict[bytes, bytes] = {}
        self._shows_lines = self._mishap = False

    def reply(self) -> Reply:
        work = self._order.work
        reply = self._program(work) if isinstance(work, ProgramInput) else self._job(work)
        stored = self._store.added if self._store else 0
        return reply._replace(compiled=tuple(self._compiled), stored=stored, store_fault=self._store_fault)

    def _job(self, job: Job) -> Reply:
        order = self._order
        outcome = self._recall(order.key, job) or self._run(order.key, job)
        if not (order.part and outcome.output):
            return Reply(Answer(outcome), _pin(job, outcome))
        reflection = _reflection(outcome.output) if isinstance(job, CompileJob) and not job.probe else b""
        left = self._store and not self._store_fault
        return Reply(Answer(IN_STORE if left else outcome, reflection), _pin(job, outcome))

    def _program(self, given: ProgramInput) -> Reply:
        built = self._build(given)
        if not isinstance(built, ProgramOutput):
            return Reply(Answer(IN_STORE), wanted=built)
        (head, files), keep = result.encode(built), not (self._mishap or built.retry)
        pin = exact_of(given) if self._shows_lines or built.diagnostics else ""
        if keep:
            self._put(self._order.key, Outcome(head, built.diagnostics), pin, *files)
        staged = self._stage(built.generated.files) if built.generated else {}
        outcome = Outcome(head if staged else b"".join((head, *files)), built.diagnostics)
        return Reply(Answer(outcome, staged=staged), pin if keep else None)

    def _build(self, given: ProgramInput) -> ProgramOutput | dict[str, Job]:
        """Its result, or else the jobs to hand back."""
        steps = build_program(given, self._reflected)
        try:
            jobs = next(steps)
            while True:
                outcomes, wanted = self._outcomes(jobs)
                if wanted:
                    return wanted
                self._shows_lines |= any(_shows_lines(job, outcomes[key]) for key, job in jobs.items())
                self._mishap |= any(said.code in _MISHAPS for each in outcomes.values() for said in each.diagnostics)
                jobs = steps.send(outcomes)
        except StopIteration as end:
            built: ProgramOutput = end.value
            return built

    def _stage(self, files: Mapping[str, bytes]) -> dict[str, Content]:
        """Nothing, if that fails. The coordinator will then meet the cause, and report it."""
        order = self._order
        with suppress(OSError):
            if order.staging:
                return {
                    name: data if manifest.may_be_shared(name) else stage(f"{order.staging}/{order.key}-{at}", data)
                    for at, (name, data) in enumerate(files.items())
                }
        return {}

    def _outcomes(self, jobs: Mapping[str, Job]) -> tuple[dict[str, Outcome], dict[str, Job]]:
        """Those of all the jobs, or else the jobs to hand back."""
        order = self._order
        new = {key: job for key, job in jobs.items() if key not in order.known}
        if len(new) > _MOST_READ and any(isinstance(job, CompileJob) for job in new.values()):
            return {}, new
        found = {key: outcome for key, job in jobs.items() if (outcome := self._recall(key, job))}
        wanted = {key: job for key, job in new.items() if key not in found}
        quick = len(wanted) <= _FEW_JOBS or sum(map(seconds_for, wanted.values())) < _QUICK_SECONDS
        if wanted and (order.shares or order.deaths or not self._store or not quick):
            return {}, wanted
        if len(found) < len(jobs):
            # With any that were evicted since another worker left them.
            found |= {key: self._run(key, job) for key, job in jobs.items() if key not in found}
            self._announce(None)
        return found, {}

    def _recall(self, key: str, job: Job) -> Outcome | None:
        if death := self._order.deaths.get(key):
            return Outcome(None, (_blamed(job, death),))
        known, reflection, _ = self._order.known.get(key) or Answer(IN_STORE)
        data = self._store.get(key) if self._store and known == IN_STORE else None
        outcome = entry.decode(key, data, exact_of(job)) if data else None if known == IN_STORE else known
        if outcome and outcome.output and reflection:
            self._reflected[outcome.output] = reflection
        return outcome

    def _run(self, key: str, job: Job) -> Outcome:
        self._announce(key)
        outcome = _execute(job)
        if outcome.diagnostics:
            os.write(2, END_OF_JOB)
        if isinstance(job, CompileJob) and job.language != "spirv" and not job.probe:
            self._compiled.append(key)
        if self._store and (pin := _pin(job, outcome)) is not None:
            self._put(key, outcome, pin)
        return outcome

    def _put(self, key: str, outcome: Outcome, pin: str, *rest: bytes) -> None:
        if self._store and not self._store_fault:
            try:
                self._store.put(key, *entry.parts(key, outcome, pin, *rest))
            except OSError as error:
                self._store_fault = error.strerror or str(error)


def _execute(job: Job) -> Outcome:
    if not isinstance(job, SurveyJob | PortJob):
        return execute(job)
    from shaderpipe.apis import jobs

    return jobs.execute(job)


def _shows_lines(job: Job, outcome: Outcome) -> bool:
    if isinstance(job, ModuleJob):
        return False
    if isinstance(job, ScanJob):
        return bool(outcome.diagnostics)
    return bool(outcome.diagnostics) or reads_spacing(job) or may_have_lines(outcome.output or b"")


def _pin(job: Job, outcome: Outcome) -> str | None:
    return None if outcome.output is None else exact_of(job) if _shows_lines(job, outcome) else ""


def _reflection(spirv: bytes) -> bytes:
    from shaderpipe.reflect.reader import read

    with suppress(SpirvError):  # The program will meet it again, and report it.
        return pickle.dumps(read(spirv))
    return b""


def _blamed(job: Job, death: Diagnostic) -> Diagnostic:
    from shaderpipe.compilers.slang.hlsl.blame import blame

    if death.code != "compiler-crash":
        return death
    hint = "this is a fault in the compiler; try another, or cut the shader down to find the line that it trips on"
    if isinstance(job, PortJob) and job.language != "spirv":
        hint = "SPIRV-Cross gave up on this shader: name a newer one as `library` under [compile.spirv_cross]"
    if not isinstance(job, ModuleJob) and job.language == "dxbc":
        hint = "unless the file was altered, name a newer libvkd3d-shader as `library` under [compile.dxbc]"
    return blame(job, death._replace(hint=hint))
