"""From a program's compiled stages to its generated files: reflect, validate, link and optimise, generate."""

from __future__ import annotations

from collections.abc import Generator, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from shaderpipe.cache.keys import key_of
from shaderpipe.codegen.generate import program_files
from shaderpipe.compilers.job import Job
from shaderpipe.config.resolve import macro_text
from shaderpipe.config.settings import Program, Shader
from shaderpipe.coordinator.runner import Answer
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.interface.checked import Checked, Generated, Variant
from shaderpipe.reflect import SpirvError, reflect
from shaderpipe.reflect.model import EntryPoint
from shaderpipe.reflect.serialize import to_json
from shaderpipe.stages import link
from shaderpipe.stages.across import facts_of
from shaderpipe.stages.report import Report
from shaderpipe.stages.validate import validate
from shaderpipe.stages.validate.finding import Finding
from shaderpipe.stages.variants import idle_axes
from shaderpipe.stages.wiring import wire

Entries = tuple[EntryPoint, ...]
Modules = tuple[bytes, ...]
T = TypeVar("T", bound=Hashable)


def assemble(
    program: Program, compiled: Sequence[Modules], report: Report, others: Iterable[Program], linker: str
) -> Generator[dict[str, Job], dict[str, Answer], Generated | None]:
    """`compiled` has each variant's modules. Every step runs once for each distinct input, not for each variant."""
    by_modules = _positions(compiled)
    reflected = _reflect(program, by_modules, report)
    if report.failed:
        return None
    wired = _validate(program, by_modules, reflected, report, others)
    if report.failed:
        return None

    steps: dict[Modules, list[bytes | str]] = {}
    jobs: dict[str, Job] = {}
    for modules in by_modules:
        steps[modules] = []
        for step in link.plan(program, modules, reflected[modules], wired[modules]):
            if isinstance(step, bytes):
                steps[modules].append(step)
            else:
                key = key_of(step, linker)
                jobs[key] = step
                steps[modules].append(key)
    answers = yield jobs

    finals: dict[bytes, int] = {}
    interfaces: dict[int, Entries] = {}
    variants: dict[int, Variant] = {}
    numbers: dict[int, int] = {}
    for modules, indexes in by_modules.items():
        chosen = []
        for shader, done in zip(program.shaders, steps[modules], strict=False):
            spirv, diagnostics = (done, ()) if isinstance(done, bytes) else answers[done].outcome
            for diagnostic in diagnostics:
                report.add(diagnostic._replace(file=diagnostic.file or shader.file), indexes)
            chosen.append(finals.setdefault(spirv or b"", len(finals)))
        number = numbers.setdefault(id(wired[modules]), len(numbers))
        interfaces[number] = wired[modules]
        stages = tuple(chosen) * (len(program.shaders) // len(chosen))  # Merged stages share one module.
        variants.update((index, Variant(report.variants[index], number, stages)) for index in indexes)
    if report.failed:
        return None

    report.facts = facts_of(program, (entry for entries in interfaces.values() for entry in entries))
    in_order = tuple(variants[index] for index in range(len(compiled)))
    generated = program_files(Checked(program, in_order, tuple(interfaces.values()), tuple(finals)))
    for diagnostic in generated.diagnostics:
        report.add(diagnostic)
    return None if report.failed else generated._replace(manifest=_manifest(program, generated, interfaces.values()))


def _positions(items: Iterable[T]) -> dict[T, list[int]]:
    positions: dict[T, list[int]] = {}
    for index, item in enumerate(items):
        positions.setdefault(item, []).append(index)
    return positions


def _reflect(program: Program, by_modules: dict[Modules, list[int]], report: Report) -> dict[Modules, Entries]:
    """Variants whose stages reflect alike get the very same tuple, which saves memory and lets `id` stand for it."""
    known: dict[tuple[bytes, str], EntryPoint | Diagnostic] = {}
    distinct: dict[EntryPoint, EntryPoint] = {}
    tuples: dict[tuple[int, ...], Entries] = {}
    reflected = {}
    for modules, indexes in by_modules.items():
        entries = []
        for shader, spirv in zip(program.shaders, modules, strict=True):
            if (spirv, shader.label) not in known:
                found = _entry_point(shader, spirv)
                if isinstance(found, EntryPoint) and len(by_modules) > 1:
                    found = distinct.setdefault(found, found)
                known[spirv, shader.label] = found
            found = known[spirv, shader.label]
            if isinstance(found, Diagnostic):
                report.add(found, indexes)
            else:
                entries.append(found)
        reflected[modules] = tuples.setdefault(tuple(map(id, entries)), tuple(entries))
    return reflected


def _entry_point(shader: Shader, spirv: bytes) -> EntryPoint | Diagnostic:
    try:
        every = reflect(spirv).entry_points
    except SpirvError as error:
        return Diagnostic("error", "invalid-spirv", str(error), shader.file)
    fitting = [entry for entry in every if entry.stage is shader.stage]
    named = [entry for entry in fitting if entry.name == shader.entry]
    # A compiler may rename the one entry point that it was asked for.
    if named or (len(fitting) == 1 and shader.language != "spirv"):
        return (named or fitting)[0]
    has = ", ".join(f"`{entry.name}` ({entry.stage})" for entry in every) or "none"
    message = f"the module has no {shader.stage} entry point `{shader.entry}`; it has {has}"
    return Diagnostic("error", "invalid-spirv", message, shader.file, hint="set `stage` and `entry` in the config")


def _validate(
    program: Program,
    by_modules: dict[Modules, list[int]],
    reflected: dict[Modules, Entries],
    report: Report,
    others: Iterable[Program],
) -> dict[Modules, Entries]:
    """Report what is wrong in any variant, and return each one's stages wired together."""
    checked: dict[int, tuple[Entries, list[Finding]]] = {}
    having: dict[Finding, list[int]] = {}
    for modules, indexes in by_modules.items():
        entries = reflected[modules]
        if id(entries) not in checked:
            wired, findings = wire(program, entries)
            findings = [found for found in (*findings, *validate(program, wired)) if found.code not in program.allow]
            checked[id(entries)] = wired, findings + link.check(program, wired)
        for finding in checked[id(entries)][1]:
            having.setdefault(finding, []).extend(indexes)
    if having:
        from shaderpipe.stages.validate.locate import locate

        for finding, indexes in having.items():
            values = zip(program.axes, report.variants[indexes[0]], strict=True)
            defines = program.options.defines + tuple((axis.name, macro_text(value)) for axis, value in values)
            report.add(locate(finding, program, report.sources, defines, others), indexes)
    if program.axes:
        results = {report.variants[at]: indexes[0] for indexes in by_modules.values() for at in indexes}
        for axis in idle_axes(program.axes, results):
            message = f"`{axis.name}` has no effect on `{program.name}`: each of its values gives the same modules"
            hint = "check its spelling against the shaders, or take it out of `variants`"
            report.add(Diagnostic("warning", "unused-axis", message, program.config, program.line, hint=hint))
    return {modules: checked[id(reflected[modules])][0] for modules in by_modules}


def _manifest(program: Program, generated: Generated, interfaces: Iterable[Entries]) -> dict[str, Any]:
    return {
        "identifier": program.identifier,
        "target": program.options.target,
        "stages": [
            {"label": shader.label, "stage": shader.stage.value, "source": shader.file} for shader in program.shaders
        ],
        "files": sorted(generated.files),
        **generated.manifest,
        "reflection": [[to_json(entry) for entry in entries] for entries in interfaces],
    }
