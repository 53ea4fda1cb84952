"""Whether two declarations of the same bytes agree, so that one host struct can describe both."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from shaderpipe.reflect.layout import size_of
from shaderpipe.reflect.types import Array, Matrix, Member, Struct, Type
from shaderpipe.stages.validate import shapes
from shaderpipe.stages.validate.finding import Subject
from shaderpipe.stages.validate.unit import Unit, dotted, listing

DECLARE_ONCE = "Declare it once, in a file that both include. A stage may omit members if the rest keep their offsets."


class Block(NamedTuple):
    unit: Unit
    name: str
    """The variable's."""
    type: Struct


class Clash(NamedTuple):
    """Two members that disagree, each as the members that lead to it from its block."""

    first: tuple[Member, ...]
    second: tuple[Member, ...]
    renamed: bool = False
    """True if they differ in nothing but their names."""


def compare(first: Block, second: Block) -> tuple[list[Clash], list[Clash]]:
    """The conflicts between two blocks, and the members that only have two names."""
    a, b = first.type, second.type
    clashes = [] if a == b else list(_members(a, b))
    if "glsl" not in (first.unit.language, second.unit.language) and len(a.members) == len(b.members) == 1:
        # In `cbuffer frame { Frame frame; }` the struct stands for the block, so a stage may declare part of it.
        x, y = a.members[0], b.members[0]
        if isinstance(x.type, Struct) and isinstance(y.type, Struct) and x.offset == y.offset:
            clashes = [clash for clash in clashes if clash.renamed or len(clash.first) > 1]
    return [clash for clash in clashes if not clash.renamed], [clash for clash in clashes if clash.renamed]


def explain(first: Block, second: Block, clashes: list[Clash]) -> tuple[str, tuple[Subject, Subject]]:
    """The first clash in words, with the names of the others, and the two declarations."""
    a, b = clashes[0].first, clashes[0].second
    here, there = _declare(first.unit, a, b), _declare(second.unit, b, a)
    offset, other_offset = (sum(member.offset or 0 for member in chain) for chain in (a, b))
    where, other_where = f"in {first.unit}", f"in {second.unit}"
    if first.unit is second.unit:
        where, other_where = f"in `{first.name}`", f"in `{second.name}`"
    if offset == other_offset:
        text = f"offset {offset} holds {here} {where} but {there} {other_where}"
    elif a[-1].name and a[-1].name == b[-1].name:
        text = f"{here} is at offset {offset} {where} but at offset {other_offset} {other_where}"
    else:
        text = f"{here} at offset {offset} {where} overlaps {there} at offset {other_offset} {other_where}"
    names = (dotted(_names(chain)) for clash in clashes[1:] for chain in (clash.first, clash.second))
    if others := [f"`{name}`" for name in names if name not in ("", dotted(_names(a)), dotted(_names(b)))]:
        text += f"; they also disagree on {listing(others, most=5)}"
    return text, (
        Subject(second.unit.shader, (second.name, *_names(b))),
        Subject(first.unit.shader, (first.name, *_names(a)), f"at offset {offset} {where}"),
    )


def _members(first: Struct, second: Struct) -> Iterator[Clash]:
    named = {member.name: member for member in second.members if member.name}
    for a in first.members:
        if (b := named.get(a.name)) and a.offset != b.offset:
            yield Clash((a,), (b,))
    for a, b in _overlapping(first, second):
        if a.offset != b.offset:
            yield Clash((a,), (b,))
            continue
        yield from _types(a, b)
        if a.name and b.name and a.name != b.name:
            yield Clash((a,), (b,), renamed=True)


def _types(a: Member, b: Member) -> Iterator[Clash]:
    x, y = a.type, b.type
    while isinstance(x, Array) and isinstance(y, Array) and x.length == y.length:
        # A stride mostly differs because the element does, which is the better thing to report.
        x, y = x.element, y.element
    if isinstance(x, Struct) and isinstance(y, Struct):
        inner = [Clash((a, *clash.first), (b, *clash.second), clash.renamed) for clash in _members(x, y)]
        yield from inner
        offsets = [member.offset for member in x.members], [member.offset for member in y.members]
        same = any(not clash.renamed for clash in inner) or (offsets[0] == offsets[1] and _same_packing(a.type, b.type))
    else:
        same = not shapes.difference(x, y, in_memory=True) and _same_packing(a.type, b.type)
    if not same:
        yield Clash((a,), (b,))


def _same_packing(first: Type, second: Type) -> bool:
    while isinstance(first, Array) and isinstance(second, Array):
        if first.stride != second.stride:
            return False
        first, second = first.element, second.element
    if isinstance(first, Matrix) and isinstance(second, Matrix):
        first, second = shapes.as_written(first), shapes.as_written(second)
        return (first.stride, first.row_major) == (second.stride, second.row_major)
    return True


def _overlapping(first: Struct, second: Struct) -> Iterator[tuple[Member, Member]]:
    left, right = (sorted(block.members, key=lambda member: member.offset or 0) for block in (first, second))
    i = j = 0
    while i < len(left) and j < len(right):
        start, other_start = left[i].offset or 0, right[j].offset or 0
        end, other_end = start + extent(left[i].type), other_start + extent(right[j].type)
        if start < other_end and other_start < end:
            yield left[i], right[j]
        i += end <= other_end
        j += other_end <= end


def extent(type: Type) -> int:
    """Bytes up to the last one that holds data: the padding after that belongs to nobody."""
    if isinstance(type, Array) and type.length is None:
        return sys.maxsize
    if isinstance(type, Array) and type.length and type.stride:
        return (type.length - 1) * type.stride + extent(type.element)
    if isinstance(type, Matrix) and type.stride:
        return size_of(type) - type.stride + (type.columns if type.row_major else type.rows) * size_of(type.element)
    if isinstance(type, Struct):
        return max(((member.offset or 0) + extent(member.type) for member in type.members), default=0)
    return size_of(type)


def leaf_names(struct: Struct) -> set[str]:
    """The names of the members, at any depth, that are not structs."""
    names, members = set(), list(struct.members)
    for member in members:
        if isinstance(inner := shapes.innermost(member.type), Struct):
            members += inner.members
        else:
            names.add(member.name)
    return names


def _names(chain: tuple[Member, ...]) -> tuple[str, ...]:
    return tuple(member.name for member in chain)


def _declare(unit: Unit, chain: tuple[Member, ...], other_chain: tuple[Member, ...]) -> str:
    """A member, with whatever tells it from another that is declared alike."""
    mine, theirs = chain[-1].type, other_chain[-1].type
    text = shapes.describe(unit, "", shapes.Side(_names(chain), mine), shapes.Side((), theirs))
    if shapes.difference(mine, theirs, in_memory=True):
        a, b = shapes.innermost(mine), shapes.innermost(theirs)
        if isinstance(a, Matrix) and isinstance(b, Matrix) and a.transposed != b.transposed:
            # `float3x4` and `mat3x4` look alike, and are each other's transpose.
            text += f" with {shapes.as_written(a).rows} rows and {shapes.as_written(a).columns} columns"
        return text
    while isinstance(mine, Array) and isinstance(theirs, Array):
        if mine.stride != theirs.stride:
            return f"{text} with a stride of {mine.stride}"
        mine, theirs = mine.element, theirs.element
    if isinstance(mine, Matrix) and isinstance(theirs, Matrix):
        mine, theirs = shapes.as_written(mine), shapes.as_written(theirs)
        if mine.row_major != theirs.row_major:
            return f"`{'row_major' if mine.row_major else 'column_major'} {text[1:]}"
        if mine.stride != theirs.stride:
            return f"{text} with a matrix stride of {mine.stride}"
    if isinstance(mine, Struct) and isinstance(theirs, Struct):
        for member, other in zip(mine.members, theirs.members, strict=True):
            if member.offset != other.offset:
                return f"{text} with a member at its offset {member.offset}"
    return text
