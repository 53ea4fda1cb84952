"""Reads the bindings of an engine's set from the header that declares them, as its compiler sees it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from shaderpipe.compilers.job import CompileJob, Outcome
from shaderpipe.config.settings import Program, SetBinding, SetHeader, Shader
from shaderpipe.diagnostics import Diagnostic, Related
from shaderpipe.interface.descriptors import declared_binding
from shaderpipe.interface.faults import BadSetting
from shaderpipe.interface.lowering import Lowering
from shaderpipe.reflect import Descriptor, SpirvError, reflect
from shaderpipe.source.tokens import directives, without_comments
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages import probes
from shaderpipe.stages.compile import StageInput, Steps, compile_job
from shaderpipe.stages.log import DiagnosticLog

# A header's functions may use what only one of these has.
_STAGES = {
    Stage.FRAGMENT: f"float4 {probes.ENTRY}() : SV_Target {{ return 0; }}",
    Stage.COMPUTE: f"[numthreads(1, 1, 1)] void {probes.ENTRY}() {{}}",
    Stage.RAY_GENERATION: f'[shader("raygeneration")] void {probes.ENTRY}() {{}}',
}
# The shaders that include a header often enable its extensions for it.
_GLSL_START = "#version 460\n#extension all : warn\n#line 1\n"
_HINT = "it is compiled alone, so it must include what it needs; give it any macros as `defines` of the set"


def with_headers(program: Program, inputs: Sequence[StageInput], log: DiagnosticLog) -> Steps[Program]:
    """The program with the bindings of its sets' headers. One that the config lists takes the place of a header's."""
    bindings: list[SetBinding] = []
    for header, given in zip(program.set_headers, inputs, strict=True):
        spirv, errors = yield from _compile(program, header, given)
        place = Related(header.config or header.file, header.line, f"the header of the set `{header.set_name}`")
        for error in (given.sources.explain(each) for each in errors if each.severity == "error"):
            source = given.sources.line(error.file, error.line)
            log.add(error._replace(source=source, related=(place,), hint=error.hint or _HINT))
        try:
            found = _bindings(header, spirv) if spirv else ()
        except BadSetting as error:
            file, line = dict(header.host.lines)[error.setting]
            log.add(Diagnostic("error", "bad-bindings-setting", str(error), file, line, hint=error.hint))
            continue
        if spirv and not found:
            message = f"{header.file} declares no binding in set {header.set}"
            hint = "check the set's number, and give the header any macros that it needs as `defines` of the set"
            log.add(Diagnostic("error", "config-error", message, header.config, header.line, hint=hint))
        bindings += found
    by_place = {(each.set, each.binding): each for each in (*bindings, *program.sets)}
    return program._replace(sets=tuple(by_place[place] for place in sorted(by_place)))


def _compile(program: Program, header: SetHeader, given: StageInput) -> Steps[Outcome]:
    failures = []
    for stage in _STAGES:
        entry = "main" if header.language == "glsl" else probes.ENTRY
        shader = Shader(header.file, stage, entry, header.language, "")
        job = compile_job(program._replace(options=header.options), shader, given)._replace(probe="resources")
        (outcome,) = yield from probes.ask([_whole(job, "")], given.identity)
        if outcome.output and header.language == "glsl":
            # glslang gives `textures[]` a length, unless something indexes it with a variable.
            uses = "".join(f"{each.name}[i]; " for each in _descriptors(outcome.output) if each.dimensions)
            if uses:
                indexing = f"void {probes.ENTRY}(int i) {{ {uses}}}"
                (outcome,) = yield from probes.ask([_whole(job, indexing)], given.identity)
        if outcome.output:
            return outcome
        failures.append(outcome)
    return min(failures, key=lambda each: len(each.diagnostics))


def _whole(job: CompileJob, more: str) -> CompileJob:
    """The header as a whole shader."""
    if job.language != "glsl":
        return probes.around(job, "", _STAGES[job.stage])
    text = without_comments(job.sources.files[job.sources.root])
    has_version = any(each.name == b"version" for each in directives(text))
    ending = f"#extension GL_EXT_nonuniform_qualifier : enable\n{more}\nvoid main() {{}}\n"
    return probes.around(job, "" if has_version else _GLSL_START, ending)


@lru_cache(maxsize=64)
def _descriptors(spirv: bytes) -> tuple[Descriptor, ...]:
    try:
        return reflect(spirv).entry_points[0].descriptors
    except SpirvError:
        return ()


@lru_cache(maxsize=64)
def _bindings(header: SetHeader, spirv: bytes) -> tuple[SetBinding, ...]:
    groups: dict[int, list[Descriptor]] = {}
    for each in _descriptors(spirv):
        if each.set == header.set:
            groups.setdefault(each.binding, []).append(each)
    return tuple(_owned(header, groups))


def _owned(header: SetHeader, groups: dict[int, list[Descriptor]]) -> Iterator[SetBinding]:
    for number, declared in groups.items():
        binding = declared_binding(declared, "", header.host, Lowering())
        yield SetBinding(
            header.set_name,
            header.set,
            number,
            binding.names[0],
            binding.kind,
            binding.length,
            dynamic=binding.dynamic,
            line=header.line,
            config=header.config,
            flags=binding.flags,
            choices=binding.choices,
            header=header.file,
            declared=tuple(declared),
        )
