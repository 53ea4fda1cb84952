"""HLSL and Slang, by the Slang library."""

import contextlib
import functools
import json
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from shaderpipe.compilers.bundled import library_path
from shaderpipe.compilers.glslang import library as glslang
from shaderpipe.compilers.job import END_OF_JOB, CompileJob, Outcome
from shaderpipe.compilers.slang import source as slang_source
from shaderpipe.compilers.slang.api import Code, Request, Slang
from shaderpipe.compilers.slang.log import parse_log
from shaderpipe.compilers.slang.module import OPENER_ENTRY, OPENER_FILE, OPENER_TEXT, finish
from shaderpipe.compilers.slang.text import STAGE_NAMES, functions
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.reflect import reflect
from shaderpipe.spirv.grammar import CAPABILITY_NAMES, Op
from shaderpipe.spirv.module import Module
from shaderpipe.spirv.stage import SPIRV_VERSION, Stage

# A register with no `[[vk::binding]]`; a capability that the bare SPIR-V profile lacks; a SPIR-V older than 1.3.
_QUIET = "39029,41012,50011"
# A global that is a uniform without saying so, as all of HLSL's are.
_QUIET_IN_HLSL = "39019"
_NO_ENTRY_POINT, _INTERNAL_ERROR = "[E38000]", "[E99997]"
_OVERLAP = re.compile(r"parameter '(\w+)' overlaps with parameter '(\w+)' \[E39001\]")

# Arrays of these buffers make `-preserve-params` fail or crash.
_BUFFER_ARRAY = re.compile(rb"(?:(?:Append|Consume)StructuredBuffer\s*<[^;(){}]{0,200}>|ByteAddressBuffer)\s*\w+\s*\[")
_GLSL_MODULE = re.compile(rb"import\s+glsl\b|#\s*version\b")

# Those that every device has, and those that come with any SV_VertexID or any RWTexture.
_EVERYDAY_CAPABILITIES = (
    *("Shader", "InputAttachment", "ImageQuery", "DerivativeControl"),
    *("Sampled1D", "Image1D", "SampledBuffer", "ImageBuffer"),
    *("DrawParameters", "StorageImageReadWithoutFormat", "StorageImageWriteWithoutFormat"),
)
_STAGE_CAPABILITIES = {
    Stage.TESS_CONTROL: "Tessellation",
    Stage.TESS_EVALUATION: "Tessellation",
    Stage.GEOMETRY: "Geometry",
    Stage.TASK: "MeshShadingEXT",
    Stage.MESH: "MeshShadingEXT",
}

load = functools.cache(Slang)


class _Run(NamedTuple):
    request: Request
    succeeded: bool
    log: bytearray


# The last file with both a vertex and a fragment shader, after the front end, which is half of the work for one stage.
_parsed: list[tuple[CompileJob, _Run]] = []


def compile_shader(job: CompileJob) -> Outcome:
    try:
        return _without_false_overlaps(_compile(job))
    except (OSError, AttributeError) as error:
        if job.compiler.library is None:
            raise
        reason = str(error).replace(job.compiler.library, os.path.basename(job.compiler.library))
        return _failure(f"the Slang library cannot be used: {reason}", "`library` must name Slang's slang-compiler")


def _compile(job: CompileJob) -> Outcome:
    """Keep the unused resources, unless that fails or makes the module ask more of a device."""
    kept = None if _has(job, _BUFFER_ARRAY) else _from_parsed_file(job) or _from_scratch(job)
    if kept is None:
        return _attempt(job, keep_unused=False)[0]
    own = "RayTracingKHR" if job.stage.pipeline == "ray" else _STAGE_CAPABILITIES.get(job.stage)
    if kept.spirv is None or not (asked := _capabilities(kept.spirv) - {*_EVERYDAY_CAPABILITIES, own}):
        return kept
    # An unused acceleration structure, for one, asks for ray tracing pipelines.
    plain, _ = _attempt(job, keep_unused=False)
    return kept if plain.spirv is None or asked <= _capabilities(plain.spirv) else plain


def _from_parsed_file(job: CompileJob) -> Outcome | None:
    """The quick way, or None if it does not apply or anything goes wrong.

    Whether it is taken depends on the job alone. Other stages are where Slang crashes after a last message, which
    this way would lose.
    """
    if job.language != "slang" or job.compiler.flags:
        return None
    entries = {
        each for each in functions(job.sources.files[job.sources.root]) if each[0] in (Stage.VERTEX, Stage.FRAGMENT)
    }
    if len(entries) < 2 or (job.stage, job.entry) not in entries:
        return None
    file = job._replace(stage=Stage.VERTEX, entry="")
    if _parsed and _parsed[0][0] != file:
        _parsed.pop()[1].request.close()
    if not _parsed:
        inputs = [*_input(job), "-lang", "hlsl", OPENER_FILE]
        _parsed.append((file, _run(job, ["-preserve-params", "-skip-codegen", *inputs])))
    run = _parsed[0][1]
    code, log = run.request.generate([(1, OPENER_ENTRY), (0, job.entry)]) if run.succeeded else (None, b"")
    outcome = _outcome(job, code, run.log + log)
    return outcome if _is_valid(outcome, job) else None


def _from_scratch(job: CompileJob) -> Outcome | None:
    """None if the fault may be that of `-preserve-params`."""
    outcome, reflection = _attempt(job, keep_unused=True)
    if reflection and (buffers := list(_byte_buffers(json.loads(reflection).get("parameters", [])))):
        # Slang cannot write a byte address buffer that nothing reads. An export counts, and yields no code.
        reads = " + ".join(f"{buffer}.Load(0)" for buffer in buffers)
        ending = f"\n\nexport uint shaderpipeKeep() {{ return {reads}; }}\n"
        outcome, _ = _attempt(job, keep_unused=True, ending=ending)
    return outcome if _is_valid(outcome, job) or (outcome.spirv is None and not reflection) else None


def _attempt(job: CompileJob, keep_unused: bool, ending: str = "") -> tuple[Outcome, bytes]:
    """The outcome, and Slang's reflection if the fault was Slang's own."""
    arguments = []
    if keep_unused:
        arguments += ["-preserve-params"]
        # Full debug information starts with a type of its own, and would keep the opener from being taken out.
        if not any(re.fullmatch(r"-g(?![01]$).*", flag) for flag in job.compiler.flags):
            arguments += ["-lang", "hlsl", OPENER_FILE, "-entry", OPENER_ENTRY]
    arguments += [*_input(job), "-entry", job.entry, "-stage", STAGE_NAMES[job.stage]]
    run = _run(job, arguments, ending)
    with contextlib.closing(run.request) as request:
        outcome = _outcome(job, request.code() if run.succeeded else None, run.log)
        internal = any(each.message.endswith(_INTERNAL_ERROR) for each in outcome.diagnostics)
        return outcome, request.reflection() if internal else b""


def _run(job: CompileJob, arguments: list[str], ending: str = "") -> _Run:
    files = slang_source.prepare(job)
    files[job.sources.root] += ending.encode()
    log = bytearray()

    def hear(message: bytes) -> None:
        log.extend(message)
        # If Slang now crashes, what reached standard error is all that is left.
        for each in parse_log(message.decode(errors="replace"), job.sources.files):
            place = f"{each.file}:{each.line}: " if each.file else ""
            os.write(2, f"{place}{each.severity}: {each.message}\n".encode(errors="replace"))

    slang = load(job.compiler.library or library_path("slang"))
    glsl = _has(job, _GLSL_MODULE) or "-allow-glsl" in job.compiler.flags
    request = Request(slang, files | {OPENER_FILE: OPENER_TEXT}, slang_source.aliases(job.sources), hear, glsl)
    succeeded = request.run([*_options(job), *arguments])
    if log:
        # Some of what it said may never become a diagnostic, and must not be blamed for a later crash.
        os.write(2, END_OF_JOB)
    return _Run(request, succeeded, log)


def _options(job: CompileJob) -> list[str]:
    flags, hlsl = job.compiler.flags, job.language == "hlsl"
    version = "spirv_{}_{}".format(*SPIRV_VERSION[job.target])
    return [
        "-enable-machine-readable-diagnostics",
        *("-target", "spirv", "-capability" if "-profile" in flags else "-profile", version),
        *("-O0", "-skip-spirv-validation", "-fvk-use-entrypoint-name", "-matrix-layout-column-major"),
        *("-warnings-disable", f"{_QUIET},{_QUIET_IN_HLSL}" if hlsl else _QUIET),
        # Slang's next level takes a device extension, and makes every input look read.
        *(["-g1"] if job.debug else []),
        *(["-incomplete-library"] if job.libraries else []),
        *(["-D__spirv__=1"] if hlsl else []),
        *(f"-D{name}={value}" for name, value in job.defines),
        *(f"-I{folder or '.'}" for folder in job.sources.include_dirs),
        *flags,
    ]


def _input(job: CompileJob) -> list[str]:
    root = job.sources.root
    return ["-lang", job.language, f"./{root}" if root.startswith("-") else root]


def _outcome(job: CompileJob, code: Code | None, log: bytes | bytearray) -> Outcome:
    text = log.decode(errors="replace")
    diagnostics = parse_log(text, job.sources.files)
    errors = [each for each in diagnostics if each.severity == "error"]
    if any(each.message.endswith(_NO_ENTRY_POINT) for each in errors):
        return _no_entry_point(job)
    if errors:
        return Outcome(None, diagnostics)
    if code is None:
        return _failure(f"Slang wrote no SPIR-V: {' '.join(text.split()) or 'it gave no reason'}")
    return Outcome(finish(code, job), diagnostics)


def _without_false_overlaps(outcome: Outcome) -> Outcome:
    """Slang warns of any two resources on one binding, even a texture and its sampler, or those of two pipelines.

    Our own checks judge different kinds. That leaves two of a kind that this stage uses, such as buffers at t0 and u0.
    """
    overlaps = {each: match for each in outcome.diagnostics if (match := _OVERLAP.search(each.message))}
    if outcome.spirv is None or not overlaps:
        return outcome
    descriptors = reflect(outcome.spirv).entry_points[0].descriptors

    def kinds(name: str) -> set[str]:
        return {each.kind for each in descriptors if each.used and name in each.name.split(".")}

    false = {each for each, match in overlaps.items() if not kinds(match[1]) & kinds(match[2])}
    return outcome._replace(diagnostics=tuple(each for each in outcome.diagnostics if each not in false))


def _no_entry_point(job: CompileJob) -> Outcome:
    found = list(functions(job.sources.files[job.sources.root]))
    names = [name for stage, name in found if stage is job.stage] or [name for stage, name in found if not stage]
    message = f"there is no entry point called '{job.entry}'"
    if not names:
        return _failure(message)
    # A function comes after those that it calls, so the last is the likeliest.
    stage = (
        f'{{ file = {json.dumps(job.sources.root, ensure_ascii=False)}, stage = "{job.stage}", entry = "{names[-1]}" }}'
    )
    return _failure(message, f"if it is '{names[-1]}', say so among the `stages` of a program in the config: {stage}")


def _byte_buffers(variables: list[dict[str, Any]], prefix: str = "") -> Iterator[str]:
    """An expression for each byte address buffer among some variables of Slang's reflection."""
    for variable in variables:
        path, type = prefix + variable.get("name", ""), variable.get("type", {})
        if type.get("kind") in ("constantBuffer", "parameterBlock"):
            type = type["elementType"]
        if type.get("baseShape") == "byteAddressBuffer":
            yield path
        yield from _byte_buffers(type.get("fields", []), f"{path}.")


def _capabilities(spirv: bytes) -> set[str]:
    return {CAPABILITY_NAMES.get(each.operands[0], str(each.operands[0])) for each in Module(spirv).find(Op.Capability)}


def _has(job: CompileJob, pattern: re.Pattern[bytes]) -> bool:
    return any(map(pattern.search, job.sources.files.values()))


def _is_valid(outcome: Outcome, job: CompileJob) -> bool:
    """A module that imports functions cannot be judged until it is linked."""
    return outcome.spirv is not None and (bool(job.libraries) or glslang.validate(outcome.spirv) is None)


def _failure(message: str, hint: str | None = None) -> Outcome:
    return Outcome(None, (Diagnostic("error", "compile-error", message, hint=hint),))
