"""Merges the declarations of a block, and gives each of a layout's structs a name that tells it from the others."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shaderpipe.interface.faults import Unusable
from shaderpipe.interface.hosttypes import Record, Series, innermost, records_in
from shaderpipe.interface.lowering import Lowering, named_members
from shaderpipe.reflect.types import Member, Struct


class Declaration(NamedTuple):
    struct: Struct
    label: str
    """Of the shader that declares it."""
    variable: str = ""


class Block(NamedTuple):
    record: Record
    label: str
    """Of the first shader that declares it."""
    place: str = ""
    """Tells it from a block of the same name elsewhere: "0_1" for set 0, binding 1."""


def record_of(
    declaration: Declaration, lowering: Lowering, uniform: bool = False, step: int | None = None
) -> Record | None:
    """None if it has no members, or no host type can describe it."""
    struct = declaration.struct
    try:
        return lowering.block(struct, uniform, step)
    except Unusable as error:
        lowering.leave_out(error, declaration.label, declaration.variable or struct.name, struct)
        return None


def merge(
    declarations: Sequence[Declaration], lowering: Lowering, place: str, uniform: bool = False, step: int | None = None
) -> list[Block]:
    """The blocks at one place. Declarations of one name become one block, unless they contradict each other."""
    merged: list[tuple[Struct, Block]] = []
    for declaration in declarations:
        record = record_of(declaration, lowering, uniform, step)
        if record is None:
            continue
        for index, (struct, block) in enumerate(merged):
            if struct.name != declaration.struct.name:
                continue
            if record == block.record:
                break
            union = _union(struct, block.record, declaration.struct, record)
            try:
                whole = union and lowering.block(union, uniform, step)
            except Unusable:
                continue  # Their members overlap.
            if union and whole:
                merged[index] = union, block._replace(record=whole)
                break
        else:
            merged.append((declaration.struct, Block(record, declaration.label, place)))
    return [block for _, block in merged]


def _union(first: Struct, first_record: Record, second: Struct, second_record: Record) -> Struct | None:
    """None if they give a name two offsets, or an offset two types. An inner struct may be declared in part too."""
    ours, theirs = ({name: member.type for name, _, member in named_members(each)} for each in (first, second))
    fields = {field.offset: field for field in first_record.fields}
    members = {field.offset: Member(field.name, ours[field.name], field.offset) for field in first_record.fields}
    for name, offset, type in second_record.fields:
        known = fields.get(offset)
        if name in ours and (known is None or known.name != name):
            return None
        if known is None:
            members[offset] = Member(name, theirs[name], offset)
        elif known.type.shape != type.shape:
            match ours[known.name], known.type, theirs[name], type:
                case Struct() as a, Record() as b, Struct() as c, Record() as d if inner := _union(a, b, c, d):
                    members[offset] = Member(known.name, inner, offset)
                case _:
                    return None
    return Struct(first.name, tuple(members.values()))


def name_types(blocks: Sequence[Block], elements: Iterable[Record] = ()) -> dict[str, Record]:
    """Every block, and every struct inside one, by name. Inner structs come first.

    `elements` are blocks that the shader indexes as arrays.
    """
    places: dict[Record, list[Block]] = {}
    for block in blocks:
        places.setdefault(block.record, []).append(block)
    uses: dict[Record, list[tuple[str, str]]] = {}
    indexed = set(elements)
    block_names = _block_names(blocks)
    for block, owner in zip(blocks, block_names, strict=True):
        _collect(block.record, owner, "", uses, indexed, set())

    wishes: list[tuple[Record, list[str]]] = []
    plain = _plain_names(list(uses), indexed, places)
    for record, owners in uses.items():
        name = plain[record]
        for owner, member in owners:
            if member:
                inside = f"{name}_in_{owner}"
                wishes.append((record, [name, inside, f"{inside}_{member}"] if name else [f"{owner}_{member}"]))
            else:
                wishes.append((record, [owner]))
    return _grant(wishes)


def _collect(
    record: Record,
    owner: str,
    member: str,
    uses: dict[Record, list[tuple[str, str]]],
    indexed: set[Record],
    seen: set[Record],
) -> None:
    seen.add(record)
    for field in record.fields:
        inner = records_in(field.type)
        if inner and isinstance(field.type, Series) and innermost(field.type) == inner[0]:
            indexed.add(inner[0])
        for each in inner:
            if each not in seen:
                _collect(each, owner, field.name, uses, indexed, seen)
    uses.setdefault(record, []).append((owner, member))


def _block_names(blocks: Sequence[Block]) -> list[str]:
    """A name that has several layouts is followed by the block's place or, failing that, by its stage."""
    rivals: dict[str, list[Block]] = {}
    for block in blocks:
        rivals.setdefault(block.record.name, []).append(block)
    names = []
    for block in blocks:
        name = block.record.name
        others = [other for other in rivals[name] if other.record != block.record]
        if not name:
            name = f"Block_at_{block.place}"
        elif any(other.place != block.place for other in others):
            name = f"{name}_at_{block.place}"
        if any(other.place == block.place for other in others):
            name = f"{name}_{block.label}"
        names.append(name)
    return names


def _plain_names(records: list[Record], indexed: set[Record], blocks: dict[Record, list[Block]]) -> dict[Record, str]:
    """Of structs that differ only in their padding, array elements keep the name, and the rest add their size."""
    twins: dict[tuple[str, str], list[Record]] = {}
    for record in records:
        twins.setdefault((record.name, record.shape), []).append(record)
    names = {}
    for (name, _), group in twins.items():
        chosen = [each for each in group if each in indexed or each in blocks] or [max(group, key=lambda r: r.size)]
        for record in group:
            names[record] = name if record in chosen or not name else f"{name}_{record.size}"
    return names


def _grant(wishes: list[tuple[Record, list[str]]]) -> dict[str, Record]:
    """Give each the first of its names that no other layout wants as much."""
    wanted: dict[str, set[Record]] = {}
    for record, names in wishes:
        for name in names:
            wanted.setdefault(name, set()).add(record)
    types: dict[str, Record] = {}
    for record, names in wishes:
        name = base = next((name for name in names if len(wanted[name]) == 1), names[-1])
        number = 1
        while types.setdefault(name, record) != record:
            number += 1
            name = f"{base}_{number}"
    return types
