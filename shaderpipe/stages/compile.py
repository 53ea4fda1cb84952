"""Turns a program into compile jobs: one for each stage and each value of the axes that the stage can see."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from shaderpipe.cache.keys import Description, describe_options, describe_sources, key_of
from shaderpipe.compilers.job import CompileJob, Job, Sources, warm_up_job
from shaderpipe.config.resolve import macro_text
from shaderpipe.config.settings import Compiler, Language, Program, Shader
from shaderpipe.coordinator.toolchain import Toolchain
from shaderpipe.source.gather import Reader
from shaderpipe.stages.variants import Values, visible_axes

_WARM_WORKERS = 4


class StageJobs(NamedTuple):
    sources: Sources
    jobs: dict[str, Job]
    keys: list[str]
    """The key of each variant's job."""
    description: Description


def compiler_of(program: Program, shader: Shader) -> Compiler:
    compiler: Compiler = getattr(program.options, shader.language, Compiler())
    return compiler


def plan_stage(
    program: Program, shader: Shader, variants: list[Values], reader: Reader, toolchain: Toolchain, inputs: set[str]
) -> StageJobs:
    """Adds to `inputs` each path that the jobs depend on."""
    options = program.options
    tool = toolchain.tool(compiler_of(program, shader), shader.language)
    inputs.update(tool.paths)
    sources = reader.gather(shader.file, shader.language, options.include_dirs, inputs)
    base = CompileJob(
        sources,
        shader.language,
        shader.stage,
        shader.entry,
        options.target,
        options.defines,
        options.debug,
        tool.compiler,
        options.register_shifts if shader.language != "glsl" else (),
        tuple((name, reader.module(name, inputs)) for name in options.libraries),
        program.limits,
    )
    visible = visible_axes(program.axes, base)
    jobs: dict[str, Job] = {}
    known: dict[tuple[tuple[str, str], ...], str] = {}
    keys = []
    for values in variants:
        defines = tuple((program.axes[index].name, macro_text(values[index])) for index in visible)
        if defines not in known:
            job = base._replace(defines=base.defines + defines)
            known[defines] = key_of(job, tool.identity)
            jobs[known[defines]] = job
        keys.append(known[defines])
    description = describe_sources(sources) | describe_options(base, tool.identity)
    if visible:
        description["the set of variants"] = repr((program.axes, program.exclude))
    return StageJobs(sources, jobs, keys, description)


def warm_up_jobs(root: str, programs: Iterable[Program]) -> list[Job]:
    """For each language and GLSL version that the bundled compilers will be asked for."""
    kinds: dict[tuple[Language, bytes, str], None] = {}
    for program in programs:
        for shader in program.shaders:
            if shader.language != "spirv" and compiler_of(program, shader) == Compiler():
                version = _version(os.path.join(root, shader.file)) if shader.language == "glsl" else b""
                kinds[shader.language, version, program.options.target] = None
    # A save often has several GLSL jobs, and they go to several workers. Slang takes too much memory for that.
    return [warm_up_job(*kind) for kind in kinds for _ in range(_WARM_WORKERS if kind[0] == "glsl" else 1)]


def _version(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        if found := re.search(rb"#[ \t]*version[ \t\w]+", file.read(4096)):
            return found[0].strip()
    return b"#version 450"
