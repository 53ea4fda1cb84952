"""Compiles and reflects one source file, with the settings that a build would give it."""

from __future__ import annotations

import dataclasses
from contextlib import closing

from shaderpipe.cache.store import Store
from shaderpipe.config.resolve import Settings, relative_to
from shaderpipe.coordinator.discover import program_of_file
from shaderpipe.coordinator.runner import Runner, Task
from shaderpipe.coordinator.toolchain import Toolchain
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files import disk
from shaderpipe.files.recorder import Files
from shaderpipe.reflect import reflect
from shaderpipe.reflect.model import Reflection
from shaderpipe.source.gather import Reader, Unreadable
from shaderpipe.stages.compile import plan_stage
from shaderpipe.stages.report import Report
from shaderpipe.stages.variants import combinations
from shaderpipe.workers.pool import Pool


def reflect_source(path: str, settings: Settings, diagnostics: list[Diagnostic]) -> Reflection | None:
    """Every entry point of the file, in its program's first variant. None if it does not compile."""
    file, files = relative_to(settings.root, path), Files({})
    program = program_of_file(settings, files, file)
    if not program.shaders:
        hint = "give it an extension such as .frag or .frag.hlsl, or declare it in a program"
        raise ShaderpipeError(Diagnostic("error", "config-error", "the file's stage is not known", path, hint=hint))
    reader, toolchain = Reader(settings.root, files, program.limits), Toolchain(settings.root, files)
    variants = (combinations(program) or [tuple(axis.values[0] for axis in program.axes)])[:1]
    report = Report(program, False, "")
    reflections: list[Reflection] = []

    def task() -> Task:
        for shader in program.shaders:
            try:
                stage = plan_stage(program, shader, variants, reader, toolchain, set())
            except Unreadable as problem:
                return report.add(problem.diagnostic)
            report.sources.append(stage.sources)
            spirv, said = (yield stage.jobs)[stage.keys[0]].outcome
            for diagnostic in said:
                report.add(diagnostic._replace(file=diagnostic.file or file))
            if spirv:
                reflections.append(reflect(spirv))
        return None

    with closing(Pool(1)) as pool:
        runner = Runner(Store(disk.cache_folder(), settings.cache.size_mib << 20), None, lambda: pool)
        runner.start(task())
        runner.finish()
    diagnostics += report.diagnostics()
    if report.failed:
        return None
    return dataclasses.replace(
        reflections[0],
        entry_points=tuple(entry for each in reflections for entry in each.entry_points),
        capabilities=tuple(dict.fromkeys(name for each in reflections for name in each.capabilities)),
        extensions=tuple(dict.fromkeys(name for each in reflections for name in each.extensions)),
    )
