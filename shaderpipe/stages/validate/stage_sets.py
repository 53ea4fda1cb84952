"""Which stages make a pipeline. Only a declared program that is not `partial` has to be a whole one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shaderpipe.config.settings import Program
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate.declare import two_pipelines
from shaderpipe.stages.validate.finding import Finding, Setting, Subject
from shaderpipe.stages.validate.pipeline import Pipeline
from shaderpipe.stages.validate.unit import Unit, article, listing, stage_noun

_VERTEX_STAGES = (Stage.VERTEX, Stage.TESS_CONTROL, Stage.TESS_EVALUATION, Stage.GEOMETRY)
_MESH_STAGES = (Stage.TASK, Stage.MESH)
_NEEDS = (
    (Stage.TASK, Stage.MESH),
    (Stage.TESS_CONTROL, Stage.TESS_EVALUATION),
    (Stage.TESS_EVALUATION, Stage.TESS_CONTROL),
)


def check(pipeline: Pipeline) -> Iterator[Finding]:
    program, units = pipeline.program, pipeline.units
    if not program.declared:
        yield from _grouped(program, units)
        return

    def error(code: str, fault: str, culprits: Sequence[Unit], hint: str) -> Finding:
        stages = (Subject(unit.shader, note=f"the {stage_noun(unit.stage)} stage") for unit in culprits)
        return Finding("error", code, f"program `{program.name}` {fault}", (Setting(program.line), *stages), hint)

    def missing(present: Unit, wanted: str, hint: str) -> Finding:
        fault = f"has {article(stage_noun(present.stage))} stage but no {wanted} stage"
        return error("missing-stage", fault, [present], hint)

    pipelines = {unit.stage.pipeline: unit for unit in reversed(units)}
    if len(pipelines) > 1:
        fault = f"mixes {listing(sorted(kind.replace('ray', 'ray tracing') for kind in pipelines))} stages"
        hint = "A pipeline is of one kind. Declare a program for each."
        yield error("mixed-stages", fault, sorted(pipelines.values()), hint)
        return

    stages = [unit.stage for unit in units]
    if "ray" in pipelines:
        if program.whole and Stage.RAY_GENERATION not in stages:
            hint = "Add one to `stages`. If this is a pipeline library, set `partial = true`."
            yield missing(units[0], "ray generation", hint)
        return

    for stage in dict.fromkeys(stages):
        if stages.count(stage) > 1:
            fault = f"has {stages.count(stage)} {stage_noun(stage)} stages"
            hint = "Only ray tracing stages may repeat. Declare a program for each, or use `variants`."
            yield error("duplicate-stage", fault, [unit for unit in units if unit.stage is stage], hint)
    if "compute" in pipelines:
        return

    vertex = [unit for unit in units if unit.stage in _VERTEX_STAGES]
    mesh = [unit for unit in units if unit.stage in _MESH_STAGES]
    if vertex and mesh:
        fault = f"has both {vertex[0]} and {mesh[0]}"
        hint = "Task and mesh stages replace the vertex, tessellation and geometry stages. Declare a program for each."
        yield error("mixed-stages", fault, [vertex[0], mesh[0]], hint)
        return
    if program.partial:
        return
    if not mesh and Stage.VERTEX not in stages:
        hint = "Add the shader that starts the pipeline to `stages`. If the engine pairs it, set `partial = true`."
        yield missing(units[0], "vertex" if vertex else "vertex or mesh", hint)
    for present, needed in _NEEDS:
        if present in stages and needed not in stages:
            hint = f"Vulkan cannot run it alone. Add a .{needed.extension} shader to `stages`."
            yield missing(units[stages.index(present)], stage_noun(needed), hint)


def _grouped(program: Program, units: Sequence[Unit]) -> Iterator[Finding]:
    """One stem may well hold a vertex path and a mesh path to the same fragment stage."""
    vertex, mesh = ([unit for unit in units if unit.stage in stages] for stages in (_VERTEX_STAGES, _MESH_STAGES))
    if vertex and mesh:
        first, second = (
            [each for each in program.shaders if each.stage not in other] for other in (_MESH_STAGES, _VERTEX_STAGES)
        )
        yield Finding(
            "warning",
            "mixed-stages",
            f"program `{program.name}` has both {vertex[0]} and {mesh[0]}, which cannot be one pipeline",
            (Subject(mesh[0].shader), Subject(vertex[0].shader, note=str(vertex[0]))),
            two_pipelines(program, first, second, "_mesh"),
        )
