"""Checks that a program's stages fit each other, the engine's descriptor sets and the device.

Each family of rules is a module of pure functions of the reflection. `locate` turns a finding into a diagnostic.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderpipe.config.settings import Program
from shaderpipe.reflect.model import EntryPoint
from shaderpipe.stages.validate import (
    builtins,
    descriptors,
    engine_sets,
    footprint,
    layout_limits,
    limits,
    mesh,
    push_constants,
    rays,
    references,
    spec_constants,
    stage_limits,
    stage_sets,
    tessellation,
    varyings,
)
from shaderpipe.stages.validate.finding import Finding
from shaderpipe.stages.validate.unit import units_of

__all__ = ["Finding", "validate"]


def validate(program: Program, entries: Sequence[EntryPoint]) -> list[Finding]:
    """`entries` are the unoptimised stages, one for each of the program's shaders, already wired by semantic."""
    units = units_of(program, entries)
    interfaces = [footprint.interface(unit) for unit in units]
    bindings = descriptors.bindings_of(units)
    device = limits.assumed(program)
    excesses = [*layout_limits.check(program, units, bindings, device), *stage_limits.check(units, interfaces, device)]
    return [
        *stage_sets.check(program, units),
        *varyings.check(program, units, interfaces),
        *builtins.check(units),
        *tessellation.check(units),
        *mesh.check(program, units),
        *rays.check(program, units),
        *descriptors.check(program, bindings),
        *engine_sets.check(program, bindings),
        *push_constants.check(units),
        *references.check(units),
        *spec_constants.check(units),
        *limits.findings(program, excesses),
    ]
