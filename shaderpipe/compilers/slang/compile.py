"""Compiles one entry point with Slang, keeping the resources that it does not use."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

from shaderpipe.compilers.job import CompileJob, Outcome, failure
from shaderpipe.compilers.slang.api import Code
from shaderpipe.compilers.slang.log import errors_in, parse_log
from shaderpipe.compilers.slang.module import OPENER_ENTRY, OPENER_FILE, OPENER_TEXT, finish
from shaderpipe.compilers.slang.run import Preprocessed, Run, input_arguments, run
from shaderpipe.compilers.validator import validate
from shaderpipe.reflect import reflect
from shaderpipe.source.functions import functions
from shaderpipe.spirv.module import Module
from shaderpipe.spirv.stage import STAGE_BY_NAME, Stage

_NO_ENTRY_POINT, _INTERNAL_ERROR = "[E38000]", "[E99997]"
_OVERLAP = re.compile(r"parameter '(\w+)' overlaps with parameter '(\w+)' \[E39001\]")

# Arrays of these buffers make `-preserve-params` fail or crash.
_BUFFER_ARRAY = re.compile(rb"(?:(?:Append|Consume)StructuredBuffer\s*<[^;(){}]*>|ByteAddressBuffer)\s*\w+\s*\[")

_CANNOT_LIST = "Slang cannot list the resources of this header, as happens with arrays of byte or append buffers"
_LIST_BY_HAND = "use DXC for it, or give the set its `bindings` in the config"

# Those that every device has, and the one that comes with any SV_VertexID.
_EVERYDAY_CAPABILITIES = (
    *("Shader", "InputAttachment", "ImageQuery", "DerivativeControl"),
    *("Sampled1D", "Image1D", "SampledBuffer", "ImageBuffer", "StorageImageExtendedFormats", "DrawParameters"),
)
_STAGE_CAPABILITIES = {
    Stage.TESS_CONTROL: "Tessellation",
    Stage.TESS_EVALUATION: "Tessellation",
    Stage.GEOMETRY: "Geometry",
    Stage.TASK: "MeshShadingEXT",
    Stage.MESH: "MeshShadingEXT",
}

# The last file with both a vertex and a fragment shader, after the front end, which is half of the work for one stage.
_parsed: list[tuple[CompileJob, Run]] = []


def compile_text(job: CompileJob, text: Preprocessed) -> Outcome:
    """Keep the unused resources, unless that fails or makes the module ask more of a device."""
    if job.probe == "folded":
        return _attempt(job, text, keep_unused=False)[0]
    kept = None if _BUFFER_ARRAY.search(text.whole) else _from_parsed_file(job, text) or _from_scratch(job, text)
    if kept is None:
        plain, _ = _attempt(job, text, keep_unused=False)
        return (
            failure("compile-error", _CANNOT_LIST, _LIST_BY_HAND)
            if job.probe == "resources" and plain.output
            else plain
        )
    if job.probe == "resources":
        return kept
    own = "RayTracingKHR" if job.stage.pipeline == "ray" else _STAGE_CAPABILITIES.get(job.stage)
    if kept.output is None or not (asked := Module(kept.output).capabilities() - {*_EVERYDAY_CAPABILITIES, own}):
        return kept
    # An unused acceleration structure, for one, asks for ray tracing pipelines.
    plain, _ = _attempt(job, text, keep_unused=False)
    return kept if plain.output is None or asked <= Module(plain.output).capabilities() else plain


def _from_parsed_file(job: CompileJob, text: Preprocessed) -> Outcome | None:
    """The quick way, or None if it does not apply or anything goes wrong.

    Whether it is taken depends on the job alone. Other stages are where Slang crashes after a last message, which
    this way would lose.
    """
    if job.language != "slang" or job.compiler.flags:
        return None
    entries = {each for each in _functions(text) if each[0] in (Stage.VERTEX, Stage.FRAGMENT)}
    if len(entries) < 2 or (job.stage, job.entry) not in entries:
        return None
    file = job._replace(stage=Stage.VERTEX, entry="")
    if _parsed and _parsed[0][0] != file:
        _parsed.pop()[1].request.close()
    if not _parsed:
        inputs = [*input_arguments(job.sources.root, job.language), "-lang", "hlsl", OPENER_FILE]
        _parsed.append((file, _run(job, text, ["-preserve-params", "-skip-codegen", *inputs])))
    parsed = _parsed[0][1]
    code, log = parsed.request.generate([(1, OPENER_ENTRY), (0, job.entry)]) if parsed.succeeded else (None, b"")
    outcome = _outcome(job, text, code, parsed.log + log)
    return outcome if _is_valid(outcome, job) else None


def _from_scratch(job: CompileJob, text: Preprocessed) -> Outcome | None:
    """None if the fault may be that of `-preserve-params`."""
    outcome, reflection = _attempt(job, text, keep_unused=True)
    if reflection and (buffers := list(_byte_buffers(json.loads(reflection).get("parameters", [])))):
        # Slang cannot write a byte address buffer that nothing reads. An export counts, and yields no code.
        reads = " + ".join(f"{buffer}.Load(0)" for buffer in buffers)
        ending = f"\n\nexport uint shaderpipeKeep() {{ return {reads}; }}\n"
        outcome, _ = _attempt(job, text, keep_unused=True, ending=ending)
    return outcome if _is_valid(outcome, job) or (outcome.output is None and not reflection) else None


def _attempt(job: CompileJob, text: Preprocessed, keep_unused: bool, ending: str = "") -> tuple[Outcome, bytes]:
    """The outcome, and Slang's reflection if the fault was Slang's own."""
    arguments = []
    if keep_unused:
        arguments += ["-preserve-params"]
        # Full debug information starts with a type of its own, and would keep the opener from being taken out.
        if not any(re.fullmatch(r"-g(?![01]$).*", flag) for flag in job.compiler.flags):
            arguments += ["-lang", "hlsl", OPENER_FILE, "-entry", OPENER_ENTRY]
    arguments += [*input_arguments(job.sources.root, job.language), "-entry", job.entry, "-stage", job.stage.in_slang]
    done = _run(job, text, arguments, ending)
    with contextlib.closing(done.request) as request:
        outcome = _outcome(job, text, request.code() if done.succeeded else None, done.log)
        internal = any(each.message.endswith(_INTERNAL_ERROR) for each in outcome.diagnostics)
        return outcome, request.reflection() if internal else b""


def _run(job: CompileJob, text: Preprocessed, arguments: list[str], ending: str = "") -> Run:
    files = text.to_compile() | {OPENER_FILE: OPENER_TEXT}
    files[job.sources.root] += ending.encode()
    return run(job, arguments, files, text.needs_glsl)


def _functions(text: Preprocessed) -> list[tuple[Stage | None, str]]:
    return [(STAGE_BY_NAME.get(each.stage or ""), each.name) for each in functions(text.root)]


def _outcome(job: CompileJob, text: Preprocessed, code: Code | None, log: bytes | bytearray) -> Outcome:
    said = log.decode(errors="replace")
    diagnostics = parse_log(said, job.sources.files, columns=job.language == "slang" and not job.register_shifts)
    errors = errors_in(diagnostics)
    if any(each.message.endswith(_NO_ENTRY_POINT) for each in errors):
        return _no_entry_point(job, text)
    if errors:
        return Outcome(None, diagnostics)
    if code is None:
        return failure("compile-error", f"Slang wrote no SPIR-V: {' '.join(said.split()) or 'it gave no reason'}")
    return Outcome(finish(code, job, text.whole), diagnostics)


def without_false_overlaps(outcome: Outcome) -> Outcome:
    """Slang warns of any two resources on one binding, even a texture and its sampler, or those of two pipelines.

    Our own checks judge different kinds. That leaves two of a kind that this stage uses, such as buffers at t0 and u0.
    """
    overlaps = {each: match for each in outcome.diagnostics if (match := _OVERLAP.search(each.message))}
    if outcome.output is None or not overlaps:
        return outcome
    descriptors = reflect(outcome.output).entry_points[0].descriptors

    def kinds(name: str) -> set[tuple[str, int, int]]:
        return {
            (each.kind, each.set, each.binding) for each in descriptors if each.used and name in each.name.split(".")
        }

    false = {each for each, match in overlaps.items() if not kinds(match[1]) & kinds(match[2])}
    return outcome._replace(diagnostics=tuple(each for each in outcome.diagnostics if each not in false))


def _no_entry_point(job: CompileJob, text: Preprocessed) -> Outcome:
    found = _functions(text)
    names = [name for stage, name in found if stage is job.stage] or [name for stage, name in found if not stage]
    message = f"there is no entry point called '{job.entry}'"
    if not names:
        return failure("compile-error", message)
    if job.entry in names:
        hint = f'if it is in a namespace, declare it among the `stages` of a program with entry = "Name::{job.entry}"'
        return failure("compile-error", message, hint)
    # A function comes after those that it calls, so the last is the likeliest.
    stage = (
        f'{{ file = {json.dumps(job.sources.root, ensure_ascii=False)}, stage = "{job.stage}", entry = "{names[-1]}" }}'
    )
    return failure(
        "compile-error",
        message,
        f"if it is '{names[-1]}', say so among the `stages` of a program in the config: {stage}",
    )


def _byte_buffers(variables: list[dict[str, Any]], prefix: str = "") -> Iterator[str]:
    """An expression for each byte address buffer among some variables of Slang's reflection."""
    for variable in variables:
        path, type = prefix + variable.get("name", ""), variable.get("type", {})
        if type.get("kind") in ("constantBuffer", "parameterBlock"):
            type = type["elementType"]
        if type.get("baseShape") == "byteAddressBuffer":
            yield path
        yield from _byte_buffers(type.get("fields", []), f"{path}.")


def _is_valid(outcome: Outcome, job: CompileJob) -> bool:
    """A module that imports functions cannot be judged until it is linked."""
    return outcome.output is not None and (
        bool(job.libraries) or not validate(outcome.output, job.target, job.compiler.validator)
    )
