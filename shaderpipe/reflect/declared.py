"""The members of a buffer that a module addresses as plain registers or words, as translated byte code does.

The module notes them in an `OpString`. Declared as SPIR-V types, HLSL's packing would need `scalarBlockLayout`.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace

from shaderpipe.reflect.model import Descriptor
from shaderpipe.reflect.types import Array, Matrix, Member, Scalar, Struct, Type, Vector
from shaderpipe.spirv.binary import corrupt
from shaderpipe.spirv.index import NOTE, Index

_DEEPEST = 128


def note(variable: str, set: int, binding: int, block: Struct) -> str:
    return NOTE + json.dumps([variable, set, binding, _encode(block)], separators=(",", ":"))


def with_members(index: Index, descriptors: Sequence[Descriptor]) -> list[Descriptor]:
    blocks = {}
    for at in index.notes:
        try:
            noted = json.loads(index.string(at, 2).removeprefix(NOTE))
        except (ValueError, RecursionError):
            noted = None
        match noted:
            case [str(variable), int(set), int(binding), ["struct", *_] as block]:
                blocks[variable, set, binding] = _decode(block, 0)
            case _:
                raise corrupt("a note on a buffer's members cannot be read")
    return [
        replace(each, type=blocks[key], flat=True)
        if (key := (each.name, each.set, each.binding)) in blocks and isinstance(each.type, Struct)
        else each
        for each in descriptors
    ]


def _encode(type: Type) -> list[object]:
    match type:
        case Scalar():
            return [type.kind, type.bits]
        case Vector():
            return ["vector", _encode(type.element), type.count]
        case Matrix():
            return ["matrix", _encode(type.element), type.columns, type.rows, type.stride, type.row_major]
        case Array():
            return ["array", _encode(type.element), type.length, type.stride]
        case Struct():
            return ["struct", type.name, [[each.name, each.offset, _encode(each.type)] for each in type.members]]
    raise ValueError(f"a buffer cannot hold {type}")


def _decode(item: object, depth: int) -> Type:
    match item if depth < _DEEPEST else None:
        case ["vector", element, 2 | 3 | 4 as count]:
            return Vector(_scalar(element), int(count))
        case ["matrix", element, 2 | 3 | 4 as columns, 2 | 3 | 4 as rows, stride, bool(row_major)]:
            return Matrix(_scalar(element), int(columns), int(rows), _word(stride), row_major, transposed=True)
        case ["array", element, length, stride]:
            return Array(_decode(element, depth + 1), None if length is None else _word(length), _word(stride))
        case ["struct", str(name), list(members)] if name.isprintable():
            return Struct(name, tuple(_member(each, depth + 1) for each in members))
    return _scalar(item)


def _member(item: object, depth: int) -> Member:
    match item:
        case [str(name), offset, type] if name.isprintable():
            return Member(name, _decode(type, depth), _word(offset))
    raise corrupt("a note on a buffer has a member that cannot be read")


def _scalar(item: object) -> Scalar:
    for each in (Scalar("float", 32), Scalar("int", 32), Scalar("uint", 32), Scalar("float", 64)):
        if item == _encode(each):
            return each
    raise corrupt("a note on a buffer has a type that cannot be read")


def _word(item: object) -> int:
    if not isinstance(item, int) or not 0 <= item < 1 << 32:
        raise corrupt("a note on a buffer has a number that cannot be read")
    return item
