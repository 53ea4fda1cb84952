"""One variant of a program, as every rule sees it."""

from collections.abc import Sequence
from typing import NamedTuple

from shaderpipe.config.settings import Program
from shaderpipe.interface.layout import Layout
from shaderpipe.reflect.model import Descriptor, EntryPoint
from shaderpipe.reflect.types import Array, Struct
from shaderpipe.stages.validate.finding import Subject
from shaderpipe.stages.validate.footprint import Sides, sides_of
from shaderpipe.stages.validate.unit import Unit, units_of


class Use(NamedTuple):
    unit: Unit
    descriptor: Descriptor

    def __str__(self) -> str:
        type, name = self.descriptor.type, self.descriptor.name
        for length in reversed(self.descriptor.dimensions):
            type = Array(type, length)
        return self.unit.declare(type, name)

    @property
    def place(self) -> str:
        return f"set {self.descriptor.set}, binding {self.descriptor.binding}"

    @property
    def block_name(self) -> str:
        return self.descriptor.type.name if isinstance(self.descriptor.type, Struct) else ""

    def subject(self, note: str = "") -> Subject:
        return Subject(self.unit.shader, (self.descriptor.name,), note, alias=self.block_name)


Bindings = dict[tuple[int, int], list[Use]]


class Pipeline(NamedTuple):
    program: Program
    units: list[Unit]
    sides: list[Sides]
    """For each unit."""
    bindings: Bindings
    """The variables at each set and binding."""
    layout: Layout | None
    """The one that is generated. None if a setting under `[bindings]` is wrong, which fails the program anyway."""


def pipeline_of(program: Program, entries: Sequence[EntryPoint], layout: Layout | None) -> Pipeline:
    units = units_of(program, entries)
    bindings: Bindings = {}
    for unit in units:
        for descriptor in unit.entry.descriptors:
            bindings.setdefault((descriptor.set, descriptor.binding), []).append(Use(unit, descriptor))
    return Pipeline(program, units, [sides_of(unit) for unit in units], bindings, layout)
