"""Takes stale programs through a build: reads the input of each, has it built, publishes it and records what it saw."""

import marshal
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import partial

from shaderpipe.cache.keys import Description, differences
from shaderpipe.compilers.job import Outcome
from shaderpipe.config.settings import Language, Program
from shaderpipe.coordinator.freshness import Fingerprint
from shaderpipe.coordinator.inputs import InputReader
from shaderpipe.coordinator.publish import Blocked, Publisher
from shaderpipe.coordinator.result import Reason
from shaderpipe.coordinator.runner import Runner
from shaderpipe.coordinator.state import Record
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.gather import Unreadable
from shaderpipe.stages import result
from shaderpipe.stages.compile import StageInput, describe_stage
from shaderpipe.stages.given import ProgramInput
from shaderpipe.workers.executor import Answer, Order


class ProgramBuilds:
    def __init__(
        self, inputs: InputReader, runner: Runner, publisher: Publisher | None, records: dict[str, Record], werror: bool
    ) -> None:
        self.reasons: list[Reason] = []
        self._inputs = inputs
        self._runner = runner
        self._publisher = publisher
        self._records = records
        self._werror = werror

    def start(self, programs: Sequence[tuple[Program, Fingerprint]]) -> None:
        uses = Counter(stage for program, _ in programs for stage in _stages_of(program))
        for program, fingerprint in programs:
            paths: set[str] = set()
            given, faults = self._read(program, paths)
            finish = partial(self._finish, given, fingerprint, paths)
            if faults:
                finish(Answer(Outcome(None, faults)))
            else:
                shares = any(uses[stage] > 1 for stage in _stages_of(program))
                staging = self._publisher.staging_for(program.name) if self._publisher else None
                self._runner.ask(Order(given, given.key(fingerprint.settings), staging=staging, shares=shares), finish)

    def _read(self, program: Program, paths: set[str]) -> tuple[ProgramInput, tuple[Diagnostic, ...]]:
        faults: dict[Diagnostic, None] = {}

        def read(program: Program, file: str, language: Language) -> Iterator[StageInput]:
            try:
                yield self._inputs.stage(program, file, language, paths)
            except Unreadable as problem:
                faults[problem.diagnostic] = None

        stages = tuple(
            one for each in program.shaders for one in read(program.for_stage(each.defines), each.file, each.language)
        )
        headers = tuple(
            one
            for each in program.set_headers
            for one in read(program._replace(options=each.options, axes=()), each.file, each.language)
        )
        given = ProgramInput(program, stages, self._inputs.toolchain.identity, self._werror, headers)
        if program.options.translates:
            tool = self._inputs.toolchain.tool(program.options.spirv_cross, "spirv")
            paths.update(tool.paths)
            given = given._replace(translator=(tool.compiler, tool.identity))
        return given, tuple(faults)

    def _finish(self, given: ProgramInput, fingerprint: Fingerprint, paths: set[str], answer: Answer) -> None:
        program, built = given.program, result.decode(answer.outcome, answer.staged)
        diagnostics, retry, outputs = built.diagnostics, built.retry, frozenset[str]()
        if built.outputs and self._publisher:
            try:
                self._publisher.put(program, built.outputs)
                outputs = frozenset(map(self._publisher.output.path, built.outputs.files))
            except Blocked as blocked:
                diagnostics += tuple(each._replace(file=program.shaders[0].file) for each in blocked.diagnostics)
                retry = True
        before = self._records.get(program.name)
        descriptions: dict[str, Description] = marshal.loads(before.descriptions) if before else {}
        if built.keys:
            descriptions = dict(self._explain(given, built.keys, descriptions))
        self._records[program.name] = Record(
            fingerprint.whole,
            frozenset(paths),
            outputs,
            sum(map(len, built.keys)),
            marshal.dumps(descriptions),
            built.facts,
            retry,
            tuple(each._replace(program=program.name) for each in diagnostics),
        )

    def _explain(
        self, given: ProgramInput, keys: list[list[str]], before: dict[str, Description]
    ) -> Iterator[tuple[str, Description]]:
        """Note why each stage was built, and give its description by its label."""
        program = given.program
        for shader, stage, own in zip(program.shaders, given.stages, keys, strict=False):
            now, ran = describe_stage(program, shader, stage, len(own) > 1), not self._runner.compiled.isdisjoint(own)
            if shader.label not in before:
                causes: tuple[str, ...] = ("it was not built here before",)
            else:
                causes = tuple(differences(before[shader.label], now))
            if causes or ran:
                self.reasons.append(
                    Reason(program.name, shader.file, ran, causes or ("the cache has no result for it",))
                )
            yield shader.label, now


def _stages_of(program: Program) -> list[Hashable]:
    """Equal for stages that are likely to have a job in common."""
    return [(each.file, each.entry, each.stage, each.defines, program.options.defines) for each in program.shaders]
