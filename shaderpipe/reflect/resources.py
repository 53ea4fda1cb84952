"""Reads the variables that the host fills: descriptors and push constants."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from shaderpipe.reflect import names
from shaderpipe.reflect.layout import size_of
from shaderpipe.reflect.model import Descriptor, DescriptorKind, PushConstants
from shaderpipe.reflect.types import Array, Image, Member, Opaque, Scalar, Struct, Type
from shaderpipe.spirv.grammar import Decoration, Op, StorageClass
from shaderpipe.spirv.index import NO_DECORATIONS, Index

_WORDS = (Member("data", Array(Scalar("uint", 32), None, 4), 0),)
_OPAQUE_KINDS = {"sampler": DescriptorKind.SAMPLER, "acceleration_structure": DescriptorKind.ACCELERATION_STRUCTURE}


def descriptor(index: Index, id: int, type: Type, type_id: int, used: bool, language: str) -> Descriptor | None:
    """None for what takes no binding of a known kind, such as a descriptor heap."""
    decorations = index.decorations.get(id, NO_DECORATIONS)
    dimensions: list[int | None] = []
    spec_ids: set[int] = set()
    while isinstance(type, Array) and index.type(type_id)[0] != Op.TypeStruct:
        dimensions.append(type.length)
        spec_ids.update(type.spec_ids)
        type, type_id = type.element, index.type(type_id)[1][0]
    kind = _kind(type, index.variables[id].storage, Decoration.BufferBlock in index.decorations.get(type_id, ()))
    if kind is None or Decoration.BuiltIn in decorations:
        return None

    name = index.name(id)
    readonly, writeonly = Decoration.NonWritable in decorations, Decoration.NonReadable in decorations
    if isinstance(type, Struct):
        members = [index.member_decorations.get((type_id, number), ()) for number in range(len(type.members))]
        readonly |= bool(members) and all(Decoration.NonWritable in member for member in members)
        writeonly |= bool(members) and all(Decoration.NonReadable in member for member in members)
        name = name or type.name
        if language != "glsl":
            type = names.buffer_block(type, name)
    return Descriptor(
        name,
        decorations.get(Decoration.DescriptorSet, 0),
        decorations.get(Decoration.Binding, 0),
        kind,
        None if None in dimensions else math.prod(length or 0 for length in dimensions),
        used,
        type,
        tuple(dimensions),
        tuple(sorted(spec_ids)),
        readonly,
        writeonly,
        decorations.get(Decoration.InputAttachmentIndex),
    )


def with_whole_buffers(descriptors: Sequence[Descriptor]) -> tuple[Descriptor, ...]:
    """Storage buffers of one name at one binding are Slang's views of a byte address buffer, which is one thing."""
    groups: dict[object, list[Descriptor]] = {}
    for at, each in enumerate(descriptors):
        may_be_view = each.name and each.kind is DescriptorKind.STORAGE_BUFFER
        groups.setdefault((each.set, each.binding, each.name) if may_be_view else at, []).append(each)
    return tuple(
        replace(first, type=Struct(first.name, _WORDS), used=any(view.used for view in (first, *others)), raw=True)
        if others
        else first
        for first, *others in groups.values()
    )


def heap_block_ids(index: Index) -> list[int]:
    """The blocks that are the type of no variable."""
    held = set()
    for variable in index.variables.values():
        id = index.data_type(variable)
        while id is not None and id not in held:
            held.add(id)
            op, operands = index.type(id)
            id = operands[0] if op in (Op.TypeArray, Op.TypeRuntimeArray) else None
    held.update(index.forward_pointees())
    blocks = (id for id, marks in index.decorations.items() if Decoration.Block in marks and id in index.types)
    return sorted((id for id in blocks if id not in held), key=index.name)


def _kind(type: Type, storage: int, buffer_block: bool) -> DescriptorKind | None:
    match type:
        case Struct() if storage == StorageClass.StorageBuffer or buffer_block:
            return DescriptorKind.STORAGE_BUFFER
        case Struct() if storage == StorageClass.Uniform:
            return DescriptorKind.UNIFORM_BUFFER
        case Image(dimension="buffer"):
            return DescriptorKind.STORAGE_TEXEL_BUFFER if type.storage else DescriptorKind.UNIFORM_TEXEL_BUFFER
        case Image(dimension="subpass"):
            return DescriptorKind.INPUT_ATTACHMENT
        case Image(combined=True):
            return DescriptorKind.COMBINED_IMAGE_SAMPLER
        case Image():
            return DescriptorKind.STORAGE_IMAGE if type.storage else DescriptorKind.SAMPLED_IMAGE
        case Opaque():
            return _OPAQUE_KINDS.get(type.name)
    return None


def push_constants(name: str, block: Struct, used: bool) -> PushConstants:
    offset = min((member.offset or 0 for member in block.members), default=0)
    return PushConstants(name or block.name, offset, size_of(block) - offset, block, used)
