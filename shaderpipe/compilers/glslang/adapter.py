"""Compiles a GLSL job with the bundled glslang, making up for what that library lacks."""

from __future__ import annotations

import sys

from shaderpipe.compilers.glslang import library as glslang
from shaderpipe.compilers.glslang.expand import Expander, Refused, label
from shaderpipe.compilers.glslang.suspects import may_warn
from shaderpipe.compilers.job import CompileJob, Outcome
from shaderpipe.diagnostics import Diagnostic


def compile_shader(job: CompileJob) -> Outcome:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 2 * job.limits.include_depth + 500))
    expander = Expander(job.sources, job.defines, job.limits)
    name = label(job.sources.root)
    try:
        while True:
            text = expander.expand()
            spirv, log = glslang.compile_text(text, name, job.stage, job.target, job.entry, job.debug)
            if not expander.spring(log):
                break
    except Refused as refusal:
        return Outcome(None, (refusal.diagnostic,))
    if spirv is None:
        return Outcome(None, _diagnostics(job, log) or (Diagnostic("error", "compile-error", log.strip()),))
    if may_warn(text):
        # The library hands over its warnings only when it fails, so we parse once more with an error at the end.
        _, log = glslang.compile_text(text + b"\n\n#error\n", name, job.stage, job.target)
    warnings = tuple(found for found in _diagnostics(job, log) if found.severity == "warning")
    if job.debug:
        from shaderpipe.compilers.debug import embed_sources

        spirv = embed_sources(spirv, {label(name): text for name, text in job.sources.files.items()})
    return Outcome(spirv, warnings)


def _diagnostics(job: CompileJob, log: str) -> tuple[Diagnostic, ...]:
    found = glslang.parse_log(log)
    if any("#version" in item.message or "require version 140" in item.message for item in found[:1]):
        hint = "start the file with `#version 450` or later"
        if b"#version" not in job.sources.files[job.sources.root]:
            hint += '; if it is HLSL, set `language = "hlsl"` under [compile]'
        return (found[0]._replace(hint=hint),)
    names = {label(name): name for name in job.sources.files}
    return tuple(item._replace(file=names.get(item.file or "", item.file)) for item in found)
