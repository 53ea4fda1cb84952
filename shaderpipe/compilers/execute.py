"""Runs one job in this process. What a plain GLSL compile has no use for is imported when it is first needed."""

from shaderpipe.compilers.job import CompileJob, Job, LinkJob, Outcome, ScanJob
from shaderpipe.compilers.table import adapter_of
from shaderpipe.compilers.validator import validate
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.spirv.stage import SPIRV_VERSION

_LINKAGE = (2 << 16 | 17, 5)
"""The words of `OpCapability Linkage`."""


def execute(job: CompileJob | ScanJob | LinkJob) -> Outcome:
    return validated(job, produce(job))


def produce(job: CompileJob | ScanJob | LinkJob) -> Outcome:
    """The first half of `execute`."""
    if isinstance(job, ScanJob):
        from shaderpipe.compilers.slang.scan import scan

        return scan(job)
    if isinstance(job, LinkJob):
        from shaderpipe.compilers.link import link

        return link(job)
    compile = adapter_of(job.compiler, job.language).compile_shader
    outcome = compile(job)
    if outcome.diagnostics and not job.probe:
        from shaderpipe.compilers.columns import with_columns

        outcome = with_columns(job, outcome, compile)
    if outcome.output and job.probe:
        from shaderpipe.compilers.link import fold

        return fold(outcome.output, job.target) if job.probe == "folded" else Outcome(outcome.output)
    if outcome.output and (job.libraries or _has_linkage(outcome.output)):
        from shaderpipe.compilers.link import link_libraries

        linked = link_libraries(outcome.output, job.libraries)
        outcome = Outcome(linked.output, outcome.diagnostics + linked.diagnostics)
    return outcome


def validated(job: Job, outcome: Outcome) -> Outcome:
    """The second half, which only a compile has."""
    if isinstance(job, CompileJob) and not job.probe and outcome.output and (fault := _fault(outcome.output, job)):
        return Outcome(outcome.output, (*outcome.diagnostics, fault))
    return outcome


def _fault(spirv: bytes, job: CompileJob) -> Diagnostic | None:
    # The bundled validator always assumes the newest Vulkan, so it would let this through.
    version, newest = (spirv[6], spirv[5]), SPIRV_VERSION[job.target]
    if version > newest:
        message = "the module is SPIR-V {}.{}, but {} accepts at most {}.{}".format(*version, job.target, *newest)
        hint = "raise `target` under [compile], or build the module for this one"
        return Diagnostic("error", "invalid-spirv", message, hint=hint)
    if (reason := validate(spirv, job.target, job.compiler.validator)) is None:
        return None
    message = f"the SPIR-V validator rejects this shader: {reason}"
    if job.language == "dxbc":
        hint = "libvkd3d-shader mistranslates it: name a newer one as `library` under [compile.dxbc]"
        return Diagnostic("error", "invalid-spirv", message, hint=hint)
    if job.language != "spirv" and job.compiler.kind == "bundled" and not job.compiler.library:
        from shaderpipe.compilers.slang.hlsl.blame import blame

        return blame(job, Diagnostic("error", "invalid-spirv", message))
    hint = "if the module uses something that is newer than the validator, allow `invalid-spirv` for this program"
    return Diagnostic("error", "invalid-spirv", message, hint=hint)


def _has_linkage(spirv: bytes) -> bool:
    words = memoryview(spirv)[: len(spirv) & ~3].cast("I")
    position = 5
    while position + 1 < len(words) and words[position] == _LINKAGE[0]:
        if words[position + 1] == _LINKAGE[1]:
            return True
        position += 2
    return False
