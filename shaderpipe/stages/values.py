"""Has the compiler evaluate the macros and constants that `bindings.constants` asks for.

The text only suggests names. A probe passes each of them to an overloaded function, and the module then shows its type
and its value. A name that is no constant number, or is not declared in some variant, fails or is left unfolded.
"""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from shaderpipe.compilers.job import CompileJob
from shaderpipe.config.settings import BINARY_LANGUAGES, Program
from shaderpipe.interface.layout import NamedValue, as_written
from shaderpipe.reflect.probed import TAG, Probed, probed_values
from shaderpipe.reflect.types import Scalar
from shaderpipe.source import macros, outline
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages import probes
from shaderpipe.stages.compile import StageInput, StageJobs, Steps

Evaluated = tuple[NamedValue, ...]

_KINDS = {"int": "ivec", "uint": "uvec", "float": "vec"}
_GLSL_TYPES = ("bool", *_KINDS, *(f"{prefix}{count}" for prefix in _KINDS.values() for count in (2, 3, 4)))
_GLSL_OVERLOAD = "void shaderpipeKeep(highp uint shaderpipeTag, {} shaderpipeValue) {{}}\n"
_GLSL = (
    "".join(_GLSL_OVERLOAD.format(type if type == "bool" else f"highp {type}") for type in _GLSL_TYPES)
    + "#if !defined(GL_ES) && __VERSION__ >= 400\n#extension GL_ARB_gpu_shader_int64 : enable\n"
    + "".join(map(_GLSL_OVERLOAD.format, ("double", "int64_t", "uint64_t")))
    + "#endif\n"
)
# Here only what reaches a buffer is kept, and a buffer holds a bool as a number, which an odd tag tells of.
_HLSL_TYPES = ("double", "int64_t", "uint64_t", *(f"{kind}{count}" for kind in _KINDS for count in ("", 2, 3, 4)))
_HLSL = (
    f"struct ShaderpipeSlot {{ uint shaderpipeTag; {' '.join(f'{each} of_{each};' for each in _HLSL_TYPES)} }};\n"
    "[[vk::binding(0, 999)]] RWStructuredBuffer<ShaderpipeSlot> shaderpipeSlots;\n"
    "static const bool shaderpipeFalse = false;\n"
) + "".join(
    f"void shaderpipeKeep(uint shaderpipeTag, {type} shaderpipeValue) {{\n"
    f"    shaderpipeSlots[shaderpipeTag & 0xFFFFF].shaderpipeTag = shaderpipeTag{' + 1' * (type == 'bool')};\n"
    f"    shaderpipeSlots[shaderpipeTag & 0xFFFFF].of_{type.replace('bool', 'uint')} = shaderpipeValue;\n}}\n"
    for type in ("bool", *_HLSL_TYPES)
)


def evaluate(program: Program, stages: Sequence[StageInput], plans: Sequence[StageJobs]) -> Steps[list[Evaluated]]:
    """For each variant. A name that stages disagree on is followed by each stage's label."""
    columns = []
    for stage, plan in zip(stages, plans, strict=True):
        found = yield from _of_jobs(plan.jobs, program.host.constants, stage.identity)
        columns.append([found[key] for key in plan.keys])
    labels = [shader.label for shader in program.shaders]
    return [tuple(_joined(labels, row)) for row in zip(*columns, strict=True)]


def _joined(labels: list[str], stages: Sequence[Evaluated]) -> Iterator[NamedValue]:
    by_name: dict[str, dict[str, NamedValue]] = {}
    for label, values in zip(labels, stages, strict=True):
        for each in values:
            by_name.setdefault(each.name, {})[label] = each
    for name, by_label in sorted(by_name.items()):
        # As text, since 1 equals 1.0, and no NaN equals another.
        if len(set(map(repr, by_label.values()))) == 1:
            yield next(iter(by_label.values()))
        else:
            yield from (each._replace(name=f"{name}_{label}") for label, each in by_label.items())


def _of_jobs(jobs: dict[str, CompileJob], patterns: tuple[str, ...], identity: str) -> Steps[dict[str, Evaluated]]:
    """One probe for each job. Where it fails, each half of its names is tried, until the bad ones are alone."""
    found: dict[str, Evaluated] = dict.fromkeys(jobs, ())
    pending = [(key, names) for key, job in jobs.items() if (names := _candidates(job, patterns))]
    while pending:
        outcomes = yield from probes.ask([_probe(jobs[key], names) for key, names in pending], identity)
        asked, pending = pending, []
        for (key, names), (spirv, _) in zip(asked, outcomes, strict=True):
            if spirv:
                found[key] += tuple(_answers(names, probed_values(spirv)))
            elif half := len(names) // 2:
                pending += (key, names[:half]), (key, names[half:])
    return found


def _answers(names: list[tuple[str, bool]], probed: dict[int, Probed]) -> Iterator[NamedValue]:
    for index in (each for each in probed if each < len(names)):
        type, numbers = probed[index]
        _, whole = probed.get(len(names) + index, probed[index])
        if type == Scalar("int", 32) and whole[0] != numbers[0]:
            type, numbers = Scalar("uint", 32) if 0 <= whole[0] < 1 << 32 else Scalar("int", 64), whole
        yield NamedValue(names[index][0], type, tuple(as_written(type, each) for each in numbers))


def _candidates(job: CompileJob, patterns: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Each name, and whether it can only be a macro."""
    if job.language in BINARY_LANGUAGES:
        return []
    names = {name: True for name, _ in job.defines if any(fnmatchcase(name, each) for each in patterns)}
    for text in job.sources.files.values():
        for name, is_macro in _declared(text, patterns):
            names[name] = names.get(name, True) and is_macro
    return sorted(names.items())


@lru_cache(maxsize=256)
def _declared(text: bytes, patterns: tuple[str, ...]) -> list[tuple[str, bool]]:
    if not any(max(each.split("*"), key=len).encode() in text for each in patterns):
        return []
    found = [(name.decode("latin-1"), True) for name, body in macros.definitions(text) if re.match(rb"\s+\S", body)]
    for statement in outline.statements("", outline.code_of(text)):
        if re.search(r"\b(?:const|constexpr|let)\b", statement.head):
            found += ((each.name, False) for each in outline.declarations(statement) if each.kind == "variable")
        elif re.search(r"\benum\b(?!\s+class\b)", statement.head):
            body = outline.flatten(statement.code[statement.head_end + 1 : statement.body_end])
            found += ((name, False) for name in re.findall(r"(?:^|,)\s*(\w+)", body))
    return [each for each in found if each[0].isascii() and any(fnmatchcase(each[0], one) for one in patterns)]


def _probe(job: CompileJob, names: list[tuple[str, bool]]) -> CompileJob:
    calls = ""
    for index, (name, is_macro) in enumerate(names):
        values = [f"({name})"]
        if job.language == "hlsl" and job.compiler.kind != "bundled":
            # To DXC a bare `4` has no type, and fits every overload. Beside a bool it is an int, and may be cut short.
            values = [f"true ? ({name}) : shaderpipeFalse", f"(int64_t)({name})"]
        tags = (TAG + 2 * index, TAG + 2 * (len(names) + index))
        call = "".join(f"shaderpipeKeep({tag}u, {value});\n" for tag, value in zip(tags, values, strict=False))
        calls += f"#ifdef {name}\n{call}#endif\n" if is_macro else call
    if job.language == "glsl":
        # The shader's own `main` gets another name. Nothing calls it then, so it costs no code.
        job = job._replace(defines=(*job.defines, ("main", probes.ENTRY)), entry="main", probe="resources")
        return probes.around(job, "", f"#undef main\n{_GLSL}void main() {{\n{calls}}}\n")
    job = job._replace(stage=Stage.COMPUTE, entry=probes.ENTRY, probe="folded")
    return probes.around(job, "", f"{_HLSL}[numthreads(1, 1, 1)] void {probes.ENTRY}() {{\n{calls}}}\n")
