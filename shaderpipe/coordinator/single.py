"""Looks at a project outside a build: which programs it has, and what one source file compiles to."""

import dataclasses
from collections.abc import Iterator
from contextlib import closing, contextmanager

from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Program
from shaderpipe.coordinator.discover import Catalogue, discover, program_of_file
from shaderpipe.coordinator.entry_points import EntryPoints
from shaderpipe.coordinator.inputs import InputReader
from shaderpipe.coordinator.runner import Runner
from shaderpipe.coordinator.toolchain import Toolchain
from shaderpipe.coordinator.workbench import workbench_of
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.paths import relative_to
from shaderpipe.files.recorder import Files
from shaderpipe.reflect import reflect
from shaderpipe.reflect.model import Reflection
from shaderpipe.source.gather import Unreadable
from shaderpipe.stages.compile import Steps, plan_stage
from shaderpipe.stages.log import DiagnosticLog
from shaderpipe.stages.variants import combinations_or_first
from shaderpipe.workers.crew import Crew


@contextmanager
def _session(settings: Settings, files: Files) -> Iterator[tuple[InputReader, Runner]]:
    with closing(Crew(1)) as crew:
        _, inputs, runner = workbench_of(settings, files, Toolchain(settings.root, files), crew)
        yield inputs, runner
        runner.finish()


def catalogue_of(settings: Settings, files: Files) -> Catalogue:
    with _session(settings, files) as (inputs, runner):
        return discover(settings, files, EntryPoints(inputs, runner, files, {}))


def reflect_source(path: str, settings: Settings) -> tuple[Reflection | None, list[Diagnostic]]:
    """Every entry point of the file, in its program's first variant. None if it does not compile."""
    file, files = relative_to(settings.root, path), Files({})
    reflections: list[Reflection] = []
    with _session(settings, files) as (inputs, runner):
        program, diagnostics = program_of_file(settings, files, EntryPoints(inputs, runner, files, {}), file)
        if not program.shaders and not diagnostics:
            hint = "give it an extension such as .frag or .frag.hlsl, or declare it in a program"
            raise ShaderpipeError(Diagnostic("error", "config-error", "the file's stage is not known", path, hint=hint))
        runner.start(_compile(program, inputs, reflections, diagnostics))
        runner.wait()
    diagnostics = list(dict.fromkeys(diagnostics))
    if not reflections or any(each.severity == "error" for each in diagnostics):
        return None, diagnostics
    whole = dataclasses.replace(
        reflections[0],
        entry_points=tuple(entry for each in reflections for entry in each.entry_points),
        capabilities=tuple(dict.fromkeys(name for each in reflections for name in each.capabilities)),
        extensions=tuple(dict.fromkeys(name for each in reflections for name in each.extensions)),
    )
    return whole, diagnostics


def _compile(
    program: Program, inputs: InputReader, reflections: list[Reflection], diagnostics: list[Diagnostic]
) -> Steps[None]:
    variants = combinations_or_first(program)[:1]
    for shader in program.shaders:
        try:
            stage = inputs.stage(program.for_stage(shader.defines), shader.file, shader.language, set())
        except Unreadable as problem:
            return diagnostics.append(problem.diagnostic)
        plan, log = plan_stage(program, shader, stage, variants), DiagnosticLog(program, False, [stage.sources])
        output, said = (yield {**plan.jobs})[plan.keys[0]]
        for diagnostic in said:
            log.add(stage.sources.explain(diagnostic), fatal=output is None)
        diagnostics += log.diagnostics()
        if output and not log.failed:
            reflections.append(reflect(output))
    return None
