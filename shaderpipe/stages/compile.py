"""Turns a program into compile jobs: one for each stage and each value of the axes that the stage can see."""

from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

from shaderpipe.cache.keys import Description, describe_options, key_of
from shaderpipe.compilers.job import CompileJob, Job, Outcome
from shaderpipe.compilers.resource_limits import raised
from shaderpipe.config.settings import Compiler, Defines, Program, Shader
from shaderpipe.source.sources import Sources
from shaderpipe.stages.variants import Values, defines_of, visible_axes

T = TypeVar("T")
Steps = Generator[dict[str, Job], dict[str, Outcome], T]
"""Work that yields jobs by their keys, and is resumed with an outcome for each. Its driver decides where they run.

It yields no jobs to mark the end of a step, where the driver may turn to other work.
"""


class StageInput(NamedTuple):
    sources: Sources
    compiler: Compiler
    """As it was found on this machine."""
    identity: str
    """A digest of that compiler and of shaderpipe."""
    libraries: tuple[tuple[str, bytes], ...] = ()


class StageJobs(NamedTuple):
    jobs: dict[str, CompileJob]
    keys: list[str]
    """The key of each variant's job."""


def compile_job(program: Program, shader: Shader, stage: StageInput) -> CompileJob:
    options, glsl = program.options, shader.language == "glsl"
    return CompileJob(
        stage.sources,
        shader.language,
        shader.stage,
        shader.entry,
        options.target,
        options.defines,
        options.debug,
        stage.compiler,
        () if glsl else tuple(sorted(dict((*options.register_shifts, *shader.register_shifts)).items())),
        stage.libraries,
        program.limits,
        raised(program.device_limits) if glsl else (),
    )


def plan_stage(program: Program, shader: Shader, stage: StageInput, variants: Sequence[Values]) -> StageJobs:
    program = program.for_stage(shader.defines)
    base = compile_job(program, shader, stage)
    visible = visible_axes(program.axes, base)
    jobs: dict[str, CompileJob] = {}
    known: dict[Defines, str] = {}
    keys = []
    for values in variants:
        defines = defines_of(program, values, visible)
        if defines not in known:
            job = base._replace(defines=defines)
            known[defines] = key_of(job, stage.identity)
            jobs[known[defines]] = job
        keys.append(known[defines])
    return StageJobs(jobs, keys)


def describe_stage(program: Program, shader: Shader, stage: StageInput, varies: bool) -> Description:
    """For `--explain`. A stage `varies` if it has several jobs."""
    job = compile_job(program.for_stage(shader.defines), shader, stage)
    variants = {"the set of variants": repr((program.axes, program.exclude))} if varies else {}
    return stage.sources.describe() | describe_options(job, stage.identity) | variants
