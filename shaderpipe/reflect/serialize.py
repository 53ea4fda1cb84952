"""Reflection as plain data. This is a stored format, described in docs/reflection.md: add to it, never change it."""

from __future__ import annotations

import math
from typing import Any

from shaderpipe.reflect.layout import size_of
from shaderpipe.reflect.model import Descriptor, EntryPoint, PushConstants, Reflection, SpecConstant, Variable, Varying
from shaderpipe.reflect.types import Array, Image, Matrix, Opaque, Pointer, Scalar, Struct, Type, Vector

FORMAT = 1

Json = dict[str, Any]


def to_json(item: Reflection | EntryPoint) -> Json:
    if isinstance(item, EntryPoint):
        return _entry(item)
    head = {"format": FORMAT, "spirv": "{}.{}".format(*item.version), "entry_points": [*map(_entry, item.entry_points)]}
    return _with(head, capabilities=list(item.capabilities), extensions=list(item.extensions))


def _with(required: Json, **optional: object) -> Json:
    """Add those optional fields that are not false, zero, empty or None."""
    for key, value in optional.items():
        if value:
            required[key] = value
    return required


def _entry(entry: EntryPoint) -> Json:
    specialized = any(id is not None for id in entry.workgroup_spec_ids)
    return _with(
        {"name": entry.name, "stage": entry.stage.value, "language": entry.language},
        inputs=[*map(_varying, entry.inputs)],
        outputs=[*map(_varying, entry.outputs)],
        builtin_inputs=[*map(_varying, entry.builtin_inputs)],
        builtin_outputs=[*map(_varying, entry.builtin_outputs)],
        descriptors=[*map(_descriptor, entry.descriptors)],
        push_constants=[*map(_push_constants, entry.push_constants)],
        spec_constants=[*map(_spec_constant, entry.spec_constants)],
        variables=[*map(_variable, entry.variables)],
        pointees=[*map(type_json, entry.pointees)],
        workgroup_size=list(entry.workgroup_size or ()),
        workgroup_spec_ids=specialized and list(entry.workgroup_spec_ids),
        modes=[[name, *operands] for name, operands in entry.modes],
        capabilities=list(entry.capabilities),
        extensions=list(entry.extensions),
        heap_blocks=[*map(type_json, entry.heap_blocks)],
    )


def _varying(varying: Varying) -> Json:
    head: Json = {"name": varying.name}
    if varying.members and isinstance(varying.type, Struct):
        head["block"] = varying.type.name
    else:
        head["type"] = type_json(varying.type)
    if varying.location is not None:
        head["location"] = varying.location
    return _with(
        head,
        component=varying.component,
        index=varying.index,
        builtin=varying.builtin,
        semantic=varying.semantic,
        pinned=varying.pinned,
        arrayed=varying.arrayed,
        decorations=sorted(varying.decorations),
        read=varying.read,
        written=varying.written,
        members=[*map(_varying, varying.members)],
    )


def _descriptor(descriptor: Descriptor) -> Json:
    head: Json = {
        "name": descriptor.name,
        "set": descriptor.set,
        "binding": descriptor.binding,
        "kind": descriptor.kind.value,
        "count": descriptor.count,
        "used": descriptor.used,
        "type": type_json(descriptor.type),
    }
    if descriptor.input_attachment is not None:
        head["input_attachment"] = descriptor.input_attachment
    return _with(
        head,
        dimensions=list(descriptor.dimensions),
        spec_ids=list(descriptor.spec_ids),
        readonly=descriptor.readonly,
        writeonly=descriptor.writeonly,
    )


def _push_constants(push: PushConstants) -> Json:
    return {
        "name": push.name,
        "offset": push.offset,
        "size": push.size,
        "used": push.used,
        "type": type_json(push.type),
    }


def _spec_constant(constant: SpecConstant) -> Json:
    # JSON has no infinity or NaN.
    default = constant.default if math.isfinite(constant.default) else str(constant.default)
    return {"name": constant.name, "id": constant.id, "type": type_json(constant.type), "default": default}


def _variable(variable: Variable) -> Json:
    head = {"name": variable.name, "storage": variable.storage, "type": type_json(variable.type)}
    return _with(head, read=variable.read, written=variable.written, passed=variable.passed)


def type_json(type: Type) -> str | Json:
    match type:
        case Vector():
            return f"{type_json(type.element)}x{type.count}"
        case Scalar():
            return "bool" if type.kind == "bool" else type.encoding or f"{type.kind}{type.bits}"
        case Matrix():
            head: Json = {
                "kind": "matrix",
                "element": type_json(type.element),
                "columns": type.columns,
                "rows": type.rows,
            }
            return _with(head, stride=type.stride, row_major=type.row_major, transposed=type.transposed)
        case Array():
            head = {"kind": "array", "element": type_json(type.element), "length": type.length}
            return _with(head, stride=type.stride, spec_ids=list(type.spec_ids))
        case Struct():
            members: list[Json] = []
            for member in type.members:
                members.append({"name": member.name, "type": type_json(member.type)})
                if member.offset is not None:
                    members[-1]["offset"] = member.offset
            head = {"kind": "struct", "name": type.name, "members": members}
            if members and "offset" in members[0]:
                head["size"] = size_of(type)
            return head
        case Pointer():
            return _with({"kind": "pointer", "name": type.name, "index": type.index}, stride=type.stride)
        case Image():
            return _with(
                {"kind": "image", "dimension": type.dimension, "sampled_type": type_json(type.sampled_type)},
                arrayed=type.arrayed,
                multisampled=type.multisampled,
                depth=type.depth,
                storage=type.storage,
                format=type.format,
                combined=type.combined,
            )
        case Opaque():
            return {"kind": "opaque", "name": type.name}
