"""All that is known of warming compilers up: what a job needs warm, and the empty shaders that get a worker there.

glslang takes as long to start, for each version and target, as for a hundred shaders. A wrong guess costs only time.
"""

import os
import re
from collections.abc import Hashable, Iterable
from contextlib import suppress

from shaderpipe.compilers.job import CompileJob
from shaderpipe.config.settings import Compiler, Language, Options, Program
from shaderpipe.files.disk import open_shared
from shaderpipe.source.sources import Sources
from shaderpipe.spirv.stage import Stage

_VERSION = rb"#[ \t]*version[ \t]+(\d+(?:[ \t]+es\b)?)"
_COMMON_VERSION = "450"
# A save often has several GLSL jobs, and they go to several workers. Slang takes too much memory for that.
_WARM_FOR_GLSL = 4


def kind_of(sources: Sources, compiler: Compiler, language: Language, target: str) -> Hashable:
    """Equal for compiles that need the same warm-up. None for those that need none."""
    version = re.search(_VERSION, sources.files[sources.root]) if language == "glsl" else None
    return None if language == "spirv" else (compiler.kind, version and (version[1], target))


def for_first_build() -> list[CompileJob]:
    """Checking a config for the first time takes as long as glslang needs to start, so we guess a version."""
    return [_empty_shader("glsl", _COMMON_VERSION, Options().target)] * 2


def for_programs(root: str, programs: Iterable[Program]) -> list[CompileJob]:
    """For each language and GLSL version that the bundled compilers will be asked for."""
    kinds: dict[tuple[Language, str, str], None] = {}
    for program in programs:
        for shader in program.shaders:
            if shader.language != "spirv" and program.options.compiler(shader.language) == Compiler():
                version = _version(os.path.join(root, shader.file)) if shader.language == "glsl" else None
                kinds[shader.language, version or _COMMON_VERSION, program.options.target] = None
    return [_empty_shader(*kind) for kind in kinds for _ in range(_WARM_FOR_GLSL if kind[0] == "glsl" else 1)]


def likely_target(programs: Iterable[Program]) -> str:
    """What the next command passes to `hint`. Empty unless GLSL goes to the bundled compiler."""
    options = next((program.options for program in programs), None)
    return options.target if options and options.glsl.kind == "bundled" else ""


def hint(changed: str, target: str) -> str:
    """What a worker that starts before the config is read can warm up for, given a file that has changed."""
    version = _version(changed) if target and os.path.isfile(changed) else None
    return f"{target} {version}" if version else ""


def for_hint(text: str) -> list[CompileJob]:
    target, _, version = text.partition(" ")
    return [_empty_shader("glsl", version, target)] if version else []


def _version(path: str) -> str | None:
    with suppress(OSError), open_shared(path) as file:
        if found := re.search(_VERSION, file.read(4096)):
            return found[1].decode()
    return None


def _empty_shader(language: Language, version: str, target: str) -> CompileJob:
    head = f"#version {version}\n" if language == "glsl" else "[numthreads(1, 1, 1)] "
    name = f"empty.{language}"
    sources = Sources(name, {name: f"{head}void main() {{}}".encode()}, {})
    return CompileJob(sources, language, Stage.COMPUTE, target=target)
