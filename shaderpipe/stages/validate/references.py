"""What two stages expect to find behind one buffer reference."""

from collections.abc import Iterator
from itertools import combinations, product

from shaderpipe.reflect.model import DescriptorKind
from shaderpipe.reflect.types import Array, Pointer, Struct, Type
from shaderpipe.stages.validate import blocks
from shaderpipe.stages.validate.finding import Finding
from shaderpipe.stages.validate.pipeline import Pipeline
from shaderpipe.stages.validate.unit import Unit


def check(pipeline: Pipeline) -> Iterator[Finding]:
    reported = set()
    for first, second in combinations([unit for unit in pipeline.units if unit.entry.pointees], 2):
        for code, a, b in _shared_blocks(first, second):
            for x, y in _pointees(first, a, second, b):
                sides = blocks.Block(first, x.name, x), blocks.Block(second, y.name, y)
                conflicts, _ = blocks.compare(*sides)
                if conflicts and x.name not in reported:
                    reported.add(x.name)
                    text, subjects = blocks.explain(*sides, conflicts)
                    message = f"`{x.name}`, which both stages reach by one address, has two layouts: {text}"
                    yield Finding("error", code, message, subjects, blocks.DECLARE_ONCE)


def _shared_blocks(first: Unit, second: Unit) -> Iterator[tuple[str, Type, Type]]:
    """The blocks of the same bytes that both use, with the code for a conflict in them."""
    for ours, theirs in product(first.entry.push_constants, second.entry.push_constants):
        if ours.used and theirs.used:
            yield "push-constant-mismatch", ours.type, theirs.type
    used = {(each.set, each.binding, each.kind): each.type for each in second.entry.descriptors if each.used}
    for each in first.entry.descriptors:
        a, b = each.type, used.get((each.set, each.binding, each.kind))
        if each.used and isinstance(a, Struct) and isinstance(b, Struct):
            views = each.kind is DescriptorKind.STORAGE_BUFFER and a.name != b.name
            if not views:
                yield "block-mismatch", a, b


def _pointees(first: Unit, a: Type, second: Unit, b: Type) -> Iterator[tuple[Struct, Struct]]:
    """Each pair of structs of one name that one address leads to. Those of two names are deliberate views."""
    pending, seen = [(a, b)], set()
    for x, y in pending:
        if isinstance(x, Array) and isinstance(y, Array):
            pending.append((x.element, y.element))
        elif isinstance(x, Struct) and isinstance(y, Struct):
            at = {member.offset: member.type for member in y.members}
            pending += [(member.type, at[member.offset]) for member in x.members if member.offset in at]
        elif isinstance(x, Pointer) and isinstance(y, Pointer) and x.name == y.name and (x.index, y.index) not in seen:
            seen.add((x.index, y.index))
            ours, theirs = first.entry.pointees[x.index], second.entry.pointees[y.index]
            pending.append((ours, theirs))
            if x.name and isinstance(ours, Struct) and isinstance(theirs, Struct):
                yield ours, theirs
