"""Takes stale programs through a build: reads the input of each, has it built, publishes it and records what it saw."""

import marshal
from collections.abc import Iterator

from shaderpipe.cache.keys import Description, differences
from shaderpipe.config.settings import Language, Program
from shaderpipe.coordinator.inputs import InputReader
from shaderpipe.coordinator.publish import Blocked, Publisher
from shaderpipe.coordinator.result import Reason
from shaderpipe.coordinator.runner import Runner
from shaderpipe.coordinator.state import Record
from shaderpipe.source.gather import Unreadable
from shaderpipe.stages.compile import StageInput, Steps
from shaderpipe.stages.program import ProgramInput, ProgramOutput, build_program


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

    def start(self, program: Program, fingerprint: str) -> None:
        self._runner.start(self._task(program, fingerprint))

    def _task(self, program: Program, fingerprint: str) -> Steps[None]:
        paths: set[str] = set()
        built = yield from self._build(program, paths)
        outputs: frozenset[str] = frozenset()
        if built.generated and self._publisher:
            try:
                self._publisher.put(program.name, built.generated)
                outputs = frozenset(map(self._publisher.output.path, built.generated.files))
            except Blocked as blocked:
                said = (
                    each._replace(file=program.shaders[0].file, program=program.name) for each in blocked.diagnostics
                )
                built = built._replace(diagnostics=(*built.diagnostics, *said), retry=True)
        before = self._records.get(program.name)
        descriptions: dict[str, Description] = marshal.loads(before.descriptions) if before else {}
        if built.stages:
            self.reasons += self._explain(program, built, descriptions)
            descriptions = {
                shader.label: each.description for shader, each in zip(program.shaders, built.stages, strict=True)
            }
        self._records[program.name] = Record(
            fingerprint,
            frozenset(paths),
            outputs,
            sum(len(stage.keys) for stage in built.stages),
            marshal.dumps(descriptions),
            built.facts,
            built.retry,
            built.diagnostics,
        )

    def _build(self, program: Program, paths: set[str]) -> Steps[ProgramOutput]:
        faults = []

        def read(program: Program, file: str, language: Language) -> Iterator[StageInput]:
            try:
                yield self._inputs.stage(program, file, language, paths)
            except Unreadable as problem:
                faults.append(problem.diagnostic._replace(program=program.name))

        stages = [
            one for each in program.shaders for one in read(program.for_stage(each.defines), each.file, each.language)
        ]
        headers = [
            one
            for each in program.set_headers
            for one in read(program._replace(options=each.options, axes=()), each.file, each.language)
        ]
        if faults:
            return ProgramOutput(None, tuple(dict.fromkeys(faults)))
        given = ProgramInput(program, tuple(stages), self._inputs.toolchain.identity, self._werror, tuple(headers))
        return (yield from build_program(given))

    def _explain(self, program: Program, built: ProgramOutput, before: dict[str, Description]) -> Iterator[Reason]:
        for shader, stage in zip(program.shaders, built.stages, strict=True):
            ran = not self._runner.compiled.isdisjoint(stage.keys)
            if shader.label not in before:
                causes: tuple[str, ...] = ("it was not built here before",)
            else:
                causes = tuple(differences(before[shader.label], stage.description))
            if causes or ran:
                yield Reason(program.name, shader.file, ran, causes or ("the cache has no result for it",))
