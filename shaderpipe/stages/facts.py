"""Sums a program up for the checks in `across`, which the coordinator runs without its modules or its layout."""

import marshal
import re
from functools import lru_cache

from shaderpipe.interface.hosttypes import Record, Series, innermost, spelled
from shaderpipe.interface.model import Interface
from shaderpipe.stages.shared_structs import Place, Structs


def facts_of(interface: Interface) -> bytes:
    """What these checks need of one program. It is kept between builds."""
    program = interface.program
    host, owned = program.host, {(binding.set, binding.binding): binding for binding in program.sets}
    names: set[str] = set()
    offsets: set[tuple[tuple[str, ...], int]] = set()
    for entry in (entry for entries in interface.reflections for entry in entries) if owned or host.lines else ():
        names.update(varying.name for varying in entry.inputs)
        for descriptor in entry.descriptors:
            names.update((descriptor.name, getattr(descriptor.type, "name", "")))
            if binding := owned.get((descriptor.set, descriptor.binding)):
                block = (binding.set_name, binding.name, getattr(descriptor.type, "name", ""))
                members = getattr(descriptor.type, "members", ())
                offsets.update(((*block, member.name), member.offset) for member in members if member.name)
    for layout in interface.layouts if host.lines else ():
        names.update(name for each in layout.bindings for name in each.names)
        names.update(each.name for each in layout.attributes)
    labels = "|".join(shader.label for shader in program.shaders)
    values = {each.name for layout in interface.layouts for each in layout.values}
    values |= {re.sub(f"_(?:{labels})$", "", name) for name in values}
    structs = _structs(interface)
    return marshal.dumps((program.table, sorted(names), sorted(values), sorted(offsets), structs), 2)


def _structs(interface: Interface) -> Structs:
    """The engine's sets have a stricter check of their own."""
    program = interface.program
    if "struct-mismatch" in program.allow:
        return []
    folders = {shader.label: shader.file.rpartition("/")[0] for shader in program.shaders}
    owned = {each.set for each in program.sets}
    found: dict[tuple[Place, str, bytes], None] = {}
    for binding in (each for layout in interface.layouts for each in layout.bindings if each.set not in owned):
        for block in binding.blocks:
            for name, members in _outline(block.record, 0):
                place = folders[block.label], binding.set, binding.binding, name
                found[place, block.label, members] = None
    return list(found)


@lru_cache(maxsize=2048)
def _outline(record: Record, stride: int) -> list[tuple[str, bytes]]:
    """The name and the layout of a struct, and of each inside it."""
    members, inner = {}, []
    for name, offset, type in record.fields:
        element = innermost(type)
        members[name] = offset, spelled(element, "glsl")
        if isinstance(element, Record):
            inner += _outline(element, type.stride if isinstance(type, Series) and type.element is element else 0)
    # Later versions of marshal give equal values different bytes.
    return list(dict.fromkeys([(record.name, marshal.dumps((members, stride), 2)), *inner]))
