"""Compiles GLSL with the bundled glslang, making up for what that library lacks."""

import re
import sys
from collections.abc import Iterator

from shaderpipe.compilers.adapter import Ignored
from shaderpipe.compilers.bundled import library_path
from shaderpipe.compilers.glslang.expand import Expander, Refused, label
from shaderpipe.compilers.glslang.library import compile_text
from shaderpipe.compilers.glslang.log import parse_log
from shaderpipe.compilers.glslang.suspects import may_warn
from shaderpipe.compilers.job import CompileJob, Outcome, failure
from shaderpipe.config.settings import Compiler, Options
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.tokens import blank_comments, directives

_DEFINE = r"-D([A-Za-z_]\w*)(?:=(.*))?"
_SWITCHES = ("-w", "-Werror", "-O0")
_SHADERC = 'set `compiler = "shaderc"` under [compile.glsl]'


def find(compiler: Compiler, folder: str | None) -> Compiler:
    return compiler._replace(library=None)


def files(compiler: Compiler) -> list[str]:
    return [library_path("glslang")]


def ignored(compiler: Compiler, options: Options) -> Iterator[Ignored]:
    if compiler.library:
        yield Ignored("library", "", "the bundled glslang loads no `library`", f"for a libshaderc, {_SHADERC}")
    for flag in compiler.flags:
        if flag not in _SWITCHES and not re.fullmatch(_DEFINE, flag):
            hint = f"it takes -D, -w and -Werror; for the other flags of glslc, {_SHADERC} or run glslc as a command"
            yield Ignored("flags", flag, f"the bundled glslang ignores the flag {flag}", hint)


def compile_shader(job: CompileJob) -> Outcome:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 2 * job.limits.include_depth + 500))
    flags, name = job.compiler.flags, label(job.sources.root)
    # As under glslc, a flag's macro with no value is empty, and comes after the config's.
    matches = filter(None, (re.fullmatch(_DEFINE, flag) for flag in flags))
    defines = dict(job.defines) | {match[1]: match[2] or "" for match in matches}
    expander = Expander(job.sources, tuple(defines.items()), job.limits)
    try:
        while True:
            text = expander.expand()
            spirv, log = compile_text(text, name, job.stage, job.target, job.entry, job.debug, job.resource_limits)
            if not expander.spring(log):
                break
    except Refused as refusal:
        return Outcome(None, (refusal.diagnostic,))
    if spirv is None:
        errors = _diagnostics(job, log)
        return Outcome(None, errors) if errors else failure("compile-error", log.strip())
    if "-w" not in flags and may_warn(text, job.stage, job.target):
        # The library hands over its warnings only when it fails, so we parse once more with an error at the end.
        _, log = compile_text(text + b"\n\n#error\n", name, job.stage, job.target, raised=job.resource_limits)
    warnings = tuple(found for found in _diagnostics(job, log) if found.severity == "warning")
    if warnings and "-Werror" in flags:
        return Outcome(None, tuple(each._replace(severity="error", code="compile-error") for each in warnings))
    if job.debug:
        from shaderpipe.compilers.debug import embed_sources

        spirv = embed_sources(spirv, {label(name): text for name, text in job.sources.files.items()})
    return Outcome(spirv, warnings)


def _diagnostics(job: CompileJob, log: str) -> tuple[Diagnostic, ...]:
    found = parse_log(log)
    if any("#version" in item.message or "require version 140" in item.message for item in found[:1]):
        hint = "start the file with `#version 450` or later"
        if all(each.name != b"version" for each in directives(blank_comments(job.sources.files[job.sources.root]))):
            hint += '; if it is HLSL, set `language = "hlsl"` under [compile]'
        return (found[0]._replace(hint=hint),)
    # It stops at the end of the first statement that is wrong, so whatever else it says comes of the same mistake.
    first = next((each for each in found if each.severity == "error"), None)
    found = tuple(each for each in found if each is first or each.severity == "warning")
    names = {label(name): name for name in job.sources.files}
    return tuple(item._replace(file=names.get(item.file or "", item.file), hint=_hint(item.message)) for item in found)


def _hint(message: str) -> str | None:
    if "extension not supported" in message:
        return f"if the name is right, it is newer than the bundled glslang: {_SHADERC}, with a current Vulkan SDK"
    if re.search(r"too large.* gl_Max(?:Mesh|Task|ComputeWorkGroupSize|GeometryOutputVertices|PatchVertices)", message):
        return "if your devices have more, give their limit under [check.limits], which raises the compiler's too"
    return None
