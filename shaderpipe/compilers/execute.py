"""Runs one job in this process. Other adapters are imported on first use, so a GLSL project never starts Slang."""

from __future__ import annotations

from importlib import import_module

from shaderpipe.compilers.glslang import adapter as glsl
from shaderpipe.compilers.glslang import library as glslang
from shaderpipe.compilers.job import CompileJob, Job, Outcome
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.spirv.stage import SPIRV_VERSION


def execute(job: Job) -> Outcome:
    if isinstance(job, CompileJob):
        return _compile(job)
    from shaderpipe.compilers.link import link

    return link(job)


def _compile(job: CompileJob) -> Outcome:
    outcome = _prebuilt(job) if job.language == "spirv" else _adapter(job)
    spirv, diagnostics = outcome
    if spirv is None:
        return outcome
    if job.libraries or (job.language != "glsl" and _has_linkage(spirv)):
        from shaderpipe.compilers.link import link_libraries

        spirv, more = link_libraries(spirv, job.libraries)
        diagnostics += more
        if spirv is None:
            return Outcome(None, diagnostics)
    # The validator always assumes the newest Vulkan, so it would let this through.
    version, newest = (spirv[6], spirv[5]), SPIRV_VERSION[job.target]
    if version > newest:
        message = "the module is SPIR-V {}.{}, but {} accepts at most {}.{}".format(*version, job.target, *newest)
        return _invalid(message, "raise `target` under [compile], or build the module for this one")
    if reason := glslang.validate(spirv):
        return _invalid(f"the SPIR-V validator rejects this shader: {reason}")
    return Outcome(spirv, diagnostics)


def _adapter(job: CompileJob) -> Outcome:
    if job.compiler.kind == "bundled" and job.language == "glsl":
        return glsl.compile_shader(job)
    name = "slang.adapter" if job.compiler.kind == "bundled" else f"external.{job.compiler.kind}"
    outcome: Outcome = import_module(f"shaderpipe.compilers.{name}").compile_shader(job)
    return outcome


def _prebuilt(job: CompileJob) -> Outcome:
    """The module in our byte order, once our reader has accepted it."""
    from shaderpipe.spirv import SpirvError
    from shaderpipe.spirv.module import Module

    try:
        module = Module(job.sources.files[job.sources.root])
    except SpirvError as error:
        return _invalid(str(error))
    module.big_endian = False
    return Outcome(module.write())


def _has_linkage(spirv: bytes) -> bool:
    from shaderpipe.spirv.grammar import Capability, Op

    words = memoryview(spirv)[: len(spirv) & ~3].cast("I")
    position = 5
    while position + 1 < len(words) and words[position] & 0xFFFF == Op.Capability:
        if words[position + 1] == Capability.Linkage:
            return True
        position += 2
    return False


def _invalid(message: str, hint: str | None = None) -> Outcome:
    return Outcome(None, (Diagnostic("error", "invalid-spirv", message, hint=hint),))
