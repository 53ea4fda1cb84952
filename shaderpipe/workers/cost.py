"""Guesses how many seconds work will take. A wrong guess costs only time."""

import math

from shaderpipe.compilers.job import LinkJob, PortJob, SurveyJob
from shaderpipe.config.settings import Compiler, Language
from shaderpipe.source.sources import Sources
from shaderpipe.stages.given import ProgramInput
from shaderpipe.workers.executor import Work

START_SECONDS = 0.3
"""Of a worker, with its imports and its compiler's tables."""
FORK_SECONDS = 0.05
"""Of one that has both from the nursery, with the pages that it must copy."""

_LEAST = 0.001
_OPTIMISING_A_BYTE = 1e-6


def seconds_for(work: Work) -> float:
    if isinstance(work, LinkJob):
        return _LEAST + sum(len(part.spirv) for part in work.parts) * _OPTIMISING_A_BYTE
    if isinstance(work, SurveyJob | PortJob):
        return _LEAST + len(work.part.spirv) * _OPTIMISING_A_BYTE
    if not isinstance(work, ProgramInput):
        return _compiling(work.sources, work.compiler, work.language)
    program = work.program
    stages = zip(work.stages, program.shaders, strict=True)
    once = _LEAST + sum(_compiling(stage.sources, stage.compiler, shader.language) for stage, shader in stages)
    variants = min(math.prod(len(axis.values) for axis in program.axes), program.limits.variants)
    return once * variants * ((1 if program.options.optimize == "none" else 3) + 2 * len(program.options.apis))


def _compiling(sources: Sources, compiler: Compiler, language: Language) -> float:
    size = sum(map(len, sources.files.values()))
    if compiler.kind == "command":
        return 0.15
    return 0.02 + size * 1e-6 if language in ("hlsl", "slang") else _LEAST + size * 1e-7
