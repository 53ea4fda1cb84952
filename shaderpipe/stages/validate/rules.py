"""Every family of rules, in the order in which their findings are shown."""

from collections.abc import Callable, Iterable, Sequence

from shaderpipe.config.settings import Program
from shaderpipe.interface.layout import Layout
from shaderpipe.reflect.model import EntryPoint
from shaderpipe.stages.validate import (
    block_layouts,
    builtins,
    descriptors,
    device,
    engine_sets,
    host,
    mesh,
    push_constants,
    rays,
    references,
    spec_constants,
    stage_sets,
    tessellation,
    varyings,
)
from shaderpipe.stages.validate.finding import Finding
from shaderpipe.stages.validate.pipeline import Pipeline, pipeline_of

RULES: tuple[Callable[[Pipeline], Iterable[Finding]], ...] = (
    stage_sets.check,
    varyings.check,
    builtins.check,
    tessellation.check,
    mesh.check,
    rays.check,
    descriptors.check,
    engine_sets.check,
    push_constants.check,
    references.check,
    spec_constants.check,
    host.check,
    block_layouts.check,
    device.check,
)


def validate(program: Program, entries: Sequence[EntryPoint], layout: Layout | None) -> list[Finding]:
    """`entries` are the unoptimised stages, one for each of the program's shaders, already wired by semantic."""
    pipeline = pipeline_of(program, entries, layout)
    return [finding for rule in RULES for finding in rule(pipeline)]
