"""The empty shaders that warm workers up before there is work for them. A wrong guess costs only time."""

import os
from collections.abc import Iterable

from shaderpipe.compilers.job import CompileJob
from shaderpipe.config.settings import Compiler, Language, Options, Program
from shaderpipe.source.sources import Sources
from shaderpipe.spirv.stage import Stage
from shaderpipe.workers.kinds import head_of, version_in

_COMMON_VERSION = "450"
# A save often has several GLSL jobs, and they go to several workers. Slang takes too much memory for that.
_WARM_FOR_GLSL = 4


def for_first_build() -> list[CompileJob]:
    """Checking a config for the first time takes as long as glslang needs to start, so we guess a version."""
    return [_empty_shader("glsl", _COMMON_VERSION, Options().target)] * 2


def for_programs(root: str, programs: Iterable[Program]) -> list[CompileJob]:
    """For each language and GLSL version that the bundled compilers will be asked for."""
    kinds: dict[tuple[Language, str, str], None] = {}
    for program in programs:
        for shader in program.shaders:
            if shader.language != "spirv" and program.options.compiler(shader.language) == Compiler():
                version = version_in(head_of(os.path.join(root, shader.file))) if shader.language == "glsl" else None
                kinds[shader.language, version or _COMMON_VERSION, program.options.target] = None
    return [_empty_shader(*kind) for kind in kinds for _ in range(_WARM_FOR_GLSL if kind[0] == "glsl" else 1)]


def likely_target(programs: Iterable[Program]) -> str:
    """What the next command passes to `kinds.of_file`. Empty unless GLSL goes to the bundled compiler."""
    options = next((program.options for program in programs), None)
    return options.target if options and options.glsl.kind == "bundled" else ""


def _empty_shader(language: Language, version: str, target: str) -> CompileJob:
    head = f"#version {version}\n" if language == "glsl" else "[numthreads(1, 1, 1)] "
    name = f"empty.{language}"
    sources = Sources(name, {name: f"{head}void main() {{}}".encode()}, {})
    return CompileJob(sources, language, Stage.COMPUTE, target=target)
