"""The build of one program, from its sources to its published files."""

from __future__ import annotations

import marshal
from collections.abc import Collection, Generator
from typing import TYPE_CHECKING, NamedTuple

from shaderpipe.cache.keys import Description, differences
from shaderpipe.compilers.job import Job
from shaderpipe.config.settings import Program
from shaderpipe.coordinator.publish import Occupied, Publisher
from shaderpipe.coordinator.result import Reason
from shaderpipe.coordinator.runner import Answer, Task
from shaderpipe.coordinator.state import Record
from shaderpipe.coordinator.toolchain import Toolchain
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.gather import Reader, Unreadable
from shaderpipe.stages.compile import StageJobs, plan_stage
from shaderpipe.stages.report import Report
from shaderpipe.stages.variants import combinations

if TYPE_CHECKING:
    from shaderpipe.interface.checked import Generated


class Context(NamedTuple):
    """What the programs of one build share. Each puts its record and its reasons here."""

    strays: Collection[Program]
    reader: Reader
    toolchain: Toolchain
    publisher: Publisher | None
    werror: bool
    config_text: str
    records: dict[str, Record]
    reasons: list[Reason]


class ProgramBuild:
    def __init__(self, program: Program, context: Context) -> None:
        self._program = program
        self._context = context
        self._report = Report(program, context.werror, context.config_text)
        self._inputs: set[str] = set()
        self._stages: list[StageJobs] = []
        self._retry = True
        before = context.records.get(program.name)
        self._descriptions: dict[str, Description] = marshal.loads(before.descriptions) if before else {}

    def run(self, fingerprint: str) -> Task:
        generated = yield from self._generate()
        publisher = self._context.publisher
        outputs: frozenset[str] = frozenset()
        if generated and publisher:
            try:
                publisher.put(self._program.name, generated)
                outputs = frozenset(map(publisher.output.path, generated.files))
            except Occupied as occupied:
                self._report.add(occupied.diagnostic)
                self._retry = True
        self._context.records[self._program.name] = Record(
            fingerprint,
            frozenset(self._inputs),
            outputs,
            sum(len(stage.jobs) for stage in self._stages),
            marshal.dumps(self._descriptions),
            self._report.facts,
            self._retry,
            self._report.diagnostics(),
        )

    def _generate(self) -> Generator[dict[str, Job], dict[str, Answer], Generated | None]:
        program, context, report = self._program, self._context, self._report
        self._plan()
        if report.failed:
            return None
        answers = yield {key: job for stage in self._stages for key, job in stage.jobs.items()}
        self._explain(answers)
        columns = []
        for shader, stage in zip(program.shaders, self._stages, strict=True):
            outcomes = [answers[key].outcome for key in stage.keys]
            columns.append([outcome.spirv or b"" for outcome in outcomes])
            for index, outcome in enumerate(outcomes):
                for diagnostic in outcome.diagnostics:
                    report.add(diagnostic._replace(file=diagnostic.file or shader.file), (index,))
        if not all(map(all, columns)):
            return None
        # Imported late: the first jobs should reach the compilers before we spend time on what follows them.
        from shaderpipe.stages.assemble import assemble

        generated = yield from assemble(
            program, list(zip(*columns, strict=True)), report, context.strays, context.toolchain.identity
        )
        self._retry = report.has("compiler-crash", "compiler-timeout")
        return generated

    def _plan(self) -> None:
        program, context, report = self._program, self._context, self._report
        variants = combinations(program)
        if variants is None:
            message = f"`{program.name}` has more variants than the limit of {program.limits.variants:,}"
            hint = "turn an axis into a specialization constant, or raise `variants` under [limits]"
            return report.add(Diagnostic("error", "limit-exceeded", message, program.config, program.line, hint=hint))
        if not variants:
            message = f"`exclude` leaves `{program.name}` with no variant"
            return report.add(Diagnostic("error", "config-error", message, program.config, program.line))
        report.variants = variants
        for shader in program.shaders:
            try:
                stage = plan_stage(program, shader, variants, context.reader, context.toolchain, self._inputs)
            except Unreadable as problem:
                report.add(problem.diagnostic)
            else:
                self._stages.append(stage)
                report.sources.append(stage.sources)
        return None

    def _explain(self, answers: dict[str, Answer]) -> None:
        before, self._descriptions = self._descriptions, {}
        for shader, stage in zip(self._program.shaders, self._stages, strict=True):
            self._descriptions[shader.label] = stage.description
            ran = any(answers[key].ran for key in stage.jobs)
            if shader.label not in before:
                causes: tuple[str, ...] = ("it was not built here before",)
            else:
                causes = tuple(differences(before[shader.label], stage.description))
            if causes or ran:
                causes = causes or ("the cache has no result for it",)
                self._context.reasons.append(Reason(self._program.name, shader.file, ran, causes))
