"""Fills orders, in a worker. An order is a job, or as much of a program's build as is best done in one place.

A program's build is pure, so it need not wait here. It hands back the jobs that deserve other cores, and starts again
when their outcomes are known.
"""

import os
import pickle
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from shaderpipe.cache import entry
from shaderpipe.cache.keys import reads_spacing
from shaderpipe.cache.store import Store
from shaderpipe.codegen import manifest
from shaderpipe.compilers.execute import produce, validated
from shaderpipe.compilers.job import END_OF_JOB, CompileJob, Job, ModuleJob, Outcome, PortJob, ScanJob, SurveyJob
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.staged import Content, stage
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.head import may_have_lines
from shaderpipe.stages import result
from shaderpipe.stages.given import ProgramInput
from shaderpipe.stages.program import ProgramOutput, build_program
from shaderpipe.workers.cost import seconds_for
from shaderpipe.workers.executor import IN_STORE, Answer, Order, Reply, Running, exact_of

# A program keeps its jobs if they are this few, or this quick.
_FEW_JOBS = 2
_QUICK_SECONDS = 0.05
# More modules than this are read side by side, even if none must be compiled.
_MOST_READ = 64
_MISHAPS = ("compiler-crash", "compiler-timeout")
_shared_outputs: set[str] = set()

T = TypeVar("T")
_Turns = Generator[str | None, None, T]
"""Work that pauses before each step, and yields the key of the job that the step runs, if any."""


def fill(orders: Sequence[Order]) -> Iterator[Reply | Running | None]:
    """The replies in order, and before each job where it is running. None says that the compilers are idle again.

    The orders take each step in turn. That takes a quarter less time than one order after another, as the code of a
    step stays in the processor's caches.
    """
    turns = {at: _Filling(order).reply() for at, order in enumerate(orders)}
    keys: dict[int, str | None] = dict.fromkeys(turns)
    replies: dict[int, Reply] = {}
    answered, said = 0, None
    while turns:
        for at in list(turns):
            running = Running(at - answered, key) if (key := keys[at]) else None
            if running != said:
                yield (said := running)
            try:
                keys[at] = next(turns[at])
            except StopIteration as end:
                replies[at] = end.value
                del turns[at]
            while answered in replies:
                yield replies.pop(answered)
                answered, said = answered + 1, None


class _Filling:
    def __init__(self, order: Order) -> None:
        self._order = order
        self._store = Store(order.store, 0) if order.store else None
        self._store_fault: str | None = None
        self._compiled: list[str] = []
        self._reflected: dict[bytes, bytes] = {}
        self._shows_lines = self._mishap = False

    def reply(self) -> _Turns[Reply]:
        work = self._order.work
        reply = yield from self._program(work) if isinstance(work, ProgramInput) else self._job(work)
        stored = self._store.added if self._store else 0
        return reply._replace(compiled=tuple(self._compiled), stored=stored, store_fault=self._store_fault)

    def _job(self, job: Job) -> _Turns[Reply]:
        order = self._order
        outcome = self._recall(order.key, job) or (yield from self._run({order.key: job}))[order.key]
        if not (order.part and outcome.output):
            return Reply(Answer(outcome), _pin(job, outcome))
        yield None
        reflection = _reflection(outcome.output) if isinstance(job, CompileJob) and not job.probe else b""
        left = self._store and not self._store_fault
        return Reply(Answer(IN_STORE if left else outcome, reflection), _pin(job, outcome))

    def _program(self, given: ProgramInput) -> _Turns[Reply]:
        built = yield from self._build(given)
        if not isinstance(built, ProgramOutput):
            return Reply(Answer(IN_STORE), wanted=built)
        yield None
        (head, files), keep = result.encode(built), not (self._mishap or built.retry)
        pin = exact_of(given) if self._shows_lines or built.diagnostics else ""
        yield None
        if keep:
            self._put(self._order.key, Outcome(head, built.diagnostics), pin, *files)
        staged = self._stage(built.generated.files) if built.generated else {}
        outcome = Outcome(head if staged else b"".join((head, *files)), built.diagnostics)
        return Reply(Answer(outcome, staged=staged), pin if keep else None)

    def _build(self, given: ProgramInput) -> _Turns[ProgramOutput | dict[str, Job]]:
        """Its result, or else the jobs to hand back."""
        steps = build_program(given, self._reflected)
        try:
            jobs = next(steps)
            while True:
                outcomes, wanted = yield from self._outcomes(jobs)
                if wanted:
                    return wanted
                self._shows_lines |= any(_shows_lines(job, outcomes[key]) for key, job in jobs.items())
                self._mishap |= any(said.code in _MISHAPS for each in outcomes.values() for said in each.diagnostics)
                yield None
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
                    name: data if _is_repeated(name) else stage(f"{order.staging}/{order.key}-{at}", data)
                    for at, (name, data) in enumerate(files.items())
                }
        return {}

    def _outcomes(self, jobs: Mapping[str, Job]) -> _Turns[tuple[dict[str, Outcome], dict[str, Job]]]:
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
            found |= yield from self._run({key: job for key, job in jobs.items() if key not in found})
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

    def _run(self, jobs: Mapping[str, Job]) -> _Turns[dict[str, Outcome]]:
        outcomes = {}
        for key, job in jobs.items():
            yield key
            outcomes[key] = _having_spoken(_produce(job))
        for key, job in jobs.items():
            yield key
            outcomes[key] = _having_spoken(validated(job, outcomes[key]))
        yield None
        for key, job in jobs.items():
            if isinstance(job, CompileJob) and job.language != "spirv" and not job.probe:
                self._compiled.append(key)
            if self._store and (pin := _pin(job, outcomes[key])) is not None:
                self._put(key, outcomes[key], pin)
        return outcomes

    def _put(self, key: str, outcome: Outcome, pin: str, *rest: bytes) -> None:
        if self._store and not self._store_fault:
            try:
                self._store.put(key, *entry.parts(key, outcome, pin, *rest))
            except OSError as error:
                self._store_fault = error.strerror or str(error)


def _is_repeated(name: str) -> bool:
    """Whether an earlier program has had the same output, which is then most likely in place."""
    if name in _shared_outputs:
        return True
    if manifest.may_be_shared(name):
        _shared_outputs.add(name)
    return False


def _produce(job: Job) -> Outcome:
    if not isinstance(job, SurveyJob | PortJob):
        return produce(job)
    from shaderpipe.apis import jobs

    return jobs.execute(job)


def _having_spoken(outcome: Outcome) -> Outcome:
    if outcome.diagnostics:
        os.write(2, END_OF_JOB)
    return outcome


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
