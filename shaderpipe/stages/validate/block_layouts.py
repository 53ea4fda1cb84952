"""Blocks that are packed more tightly than the target allows without a device feature.

The rules are those of "Offset and Stride Assignment" in the Vulkan specification, as `spirv-val` applies them.
"""

from collections.abc import Iterator
from typing import NamedTuple

from shaderpipe.reflect.layout import round_up, size_of
from shaderpipe.reflect.model import DescriptorKind
from shaderpipe.reflect.types import Array, Matrix, Member, Struct, Type, Vector
from shaderpipe.stages.validate.blocks import extent
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.pipeline import Pipeline
from shaderpipe.stages.validate.unit import Unit, dotted

_FEATURES = {
    "relaxed": "the extension `VK_KHR_relaxed_block_layout`",
    "standard": "the feature `uniformBufferStandardLayout`",
    "scalar": "the feature `scalarBlockLayout`",
}


class _Rules(NamedTuple):
    relaxed: bool
    """A vector needs only its components' alignment, as long as it does not straddle 16 bytes."""
    least: int
    """The least alignment of an array, a matrix or a struct: 16 in a uniform buffer, and otherwise 1."""

    def alignment(self, type: Type, in_array: bool = False) -> int:
        match type:
            case Vector():
                lanes = 1 if self.relaxed and not in_array else 4 if type.count > 2 else type.count
                return size_of(type.element) * lanes
            case Matrix():
                vector = Vector(type.element, type.columns if type.row_major else type.rows)
                return max(self.alignment(vector, True), self.least)
            case Array():
                return max(self.alignment(type.element, True), self.least)
            case Struct():
                return max([self.least, *(self.alignment(member.type) for member in type.members)])
        return size_of(type) or 1

    def offender(self, struct: Struct, base: int = 0) -> tuple[Member, ...]:
        """The members that lead to the first one that breaks a rule, if any does."""
        free = 0
        for member in sorted(struct.members, key=lambda member: member.offset or 0):
            type, offset = member.type, member.offset or 0
            alignment = self.alignment(type)
            if offset < free or offset % alignment or (self.relaxed and _straddles(type, base + offset)):
                return (member,)
            inner, starts = type, {(base + offset) % 16}
            while isinstance(inner, Array | Matrix):
                if (inner.stride or 0) % self.alignment(inner):
                    return (member,)
                if isinstance(inner, Matrix):
                    break
                steps = range(min(inner.length or 1, 16))
                starts = {(start + step * (inner.stride or 0)) % 16 for start in starts for step in steps}
                inner = inner.element
            for start in sorted(starts) if isinstance(inner, Struct) else ():
                if isinstance(inner, Struct) and (below := self.offender(inner, start)):
                    return (member, *below)
            free = offset + extent(type)
            if isinstance(type, Array | Struct):
                free = round_up(free, alignment)
        return ()


def check(pipeline: Pipeline) -> Iterator[Finding]:
    target = pipeline.program.options.target
    relaxed = target != "vulkan1.0"
    reported: set[tuple[str, str]] = set()
    for unit in pipeline.units:
        for name, struct, uniform in _blocks(unit):
            least = 16 if uniform else 1
            if not (path := _Rules(relaxed, least).offender(struct)):
                continue
            looser = {"relaxed": _Rules(True, least), "standard": _Rules(relaxed, 1)}
            need = next((key for key, rules in looser.items() if not rules.offender(struct)), "scalar")
            if (struct.name, need) not in reported:
                reported.add((struct.name, need))
                names = tuple(member.name for member in path)
                yield Finding(
                    "warning",
                    "device-feature",
                    f"{unit.declare(path[-1].type, dotted(names))} in {unit.declare(struct, name)} is packed "
                    f"more tightly than Vulkan {target.removeprefix('vulkan')} allows without {_FEATURES[need]}",
                    (Subject(unit.shader, (name, *names), alias=struct.name),),
                    "Enable it on the device, and then allow `device-feature`; or give the block a standard layout.",
                )


def _blocks(unit: Unit) -> Iterator[tuple[str, Struct, bool]]:
    """Each with its variable's name, and whether it is a uniform buffer."""
    entry = unit.entry
    typed = (each for each in entry.descriptors if not each.flat)
    found = [(each.name, each.type, each.kind is DescriptorKind.UNIFORM_BUFFER) for each in typed]
    found += [(each.name, each.type, False) for each in entry.push_constants]
    found += [(each.name, each.type, False) for each in unit.variables("ShaderRecordBufferKHR")]
    found += [("", each, False) for each in (*entry.pointees, *entry.heap_blocks)]
    return ((name or type.name, type, uniform) for name, type, uniform in found if isinstance(type, Struct))


def _straddles(type: Type, offset: int) -> bool:
    if not isinstance(type, Vector):
        return False
    size = size_of(type)
    return offset // 16 != (offset + size - 1) // 16 if size <= 16 else offset % 16 != 0
