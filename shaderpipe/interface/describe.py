"""A layout as plain data, for the manifest and the layout hash."""

from __future__ import annotations

import json
from typing import Any

from xxhash import xxh3_64_hexdigest

from shaderpipe.config.settings import Program
from shaderpipe.interface.descriptors import Binding, stage_words
from shaderpipe.interface.hosttypes import Grid, HostType, Series, spelled
from shaderpipe.interface.layout import Layout
from shaderpipe.interface.rays import Rays
from shaderpipe.reflect.serialize import type_json
from shaderpipe.reflect.spelling import spell


def describe(layout: Layout, program: Program, language: str) -> dict[str, Any]:
    """All that the host depends on. Empty parts are left out."""
    labels = [shader.label for shader in program.shaders]
    parts = {
        "types": {
            name: {
                "size": record.size,
                "members": [[field.name, field.offset, _storage(field.type, language)] for field in record.fields],
            }
            for name, record in layout.types.items()
        },
        "bindings": [_binding(binding, language) for binding in layout.bindings],
        "push_ranges": [
            {"stages": _stages(each.stages), "offset": each.offset, "size": each.size} for each in layout.push_ranges
        ],
        "push_blocks": [push.block.record.name for push in layout.pushes],
        "inputs": [
            {"name": a.name, "location": a.location, "format": a.format.name}
            | ({"buffer": a.buffer, "offset": a.offset} if program.host.vertex_buffers else {})
            for a in layout.attributes
        ],
        "vertex_buffers": [
            {"binding": each.binding, "struct": each.record.name, "stride": each.record.size, "rate": each.rate}
            for each in layout.vertex_buffers
            if program.host.vertex_buffers
        ],
        "outputs": [
            {"name": each.name, "location": each.location, "index": each.blend_source, "type": each.type}
            for each in layout.outputs
        ],
        "constants": [
            {
                "name": each.name,
                "id": each.id,
                "type": spell(each.type, language),
                # As text, since JSON has no infinity.
                "default": repr(each.default),
                "shaders": [labels[index] for index in each.shaders],
            }
            for each in layout.constants
        ],
        "workgroups": [
            {"shader": labels[each.shader], "size": list(each.size), "spec_ids": list(each.spec_ids)}
            for each in layout.workgroups
        ],
        "values": [
            {"name": each.name, "type": spell(each.type, language), "value": [repr(part) for part in each.numbers]}
            for each in layout.values
        ],
        # A running game must not take another layout of what it fills by hand.
        "without_structs": [
            {"name": gap.name, "digest": xxh3_64_hexdigest(json.dumps(type_json(gap.type)).encode())}
            for gap in layout.gaps
        ],
    }
    return {key: value for key, value in parts.items() if value}


def describe_rays(rays: Rays, program: Program) -> dict[str, Any]:
    groups = [
        {"name": each.name, "kind": each.kind, "shaders": [program.shaders[index].label for index in each.shaders()]}
        for each in rays.groups
    ]
    return {"groups": groups, "payload_size": rays.payload_size, "attribute_size": rays.attribute_size}


def _stages(mask: int) -> list[str]:
    return [word.lower() for word in stage_words(mask)]


def _storage(type: HostType, language: str) -> str:
    notes = [spelled(type, language)]
    while isinstance(type, Series):
        notes.append(f"stride {type.stride}")
        notes += [f"sized by constant {id}" for id in type.spec_ids]
        type = type.element
    if isinstance(type, Grid):
        notes.append(f"{'rows' if type.by_rows else 'columns'} {type.stride} apart")
    return ", ".join(notes)


def _binding(binding: Binding, language: str) -> dict[str, Any]:
    described: dict[str, Any] = {
        "names": list(binding.names),
        "set": binding.set,
        "binding": binding.binding,
        "kind": binding.kind + ("_dynamic" if binding.dynamic else ""),
        "count": binding.length,
        "stages": _stages(binding.stages),
    }
    if binding.blocks:
        described["blocks"] = [block.record.name for block in binding.blocks]
    if image := binding.image:
        extras = [image.format, "depth" if image.depth else None]
        described["image"] = " ".join(filter(None, [spell(image, language), *extras]))
    if binding.kind.startswith("storage"):
        described["access"] = binding.access
    if binding.choices:
        described["kinds"] = list(binding.choices)
    if binding.flags:
        described["flags"] = list(binding.flags)
    if binding.spec_ids:
        described["spec_ids"] = list(binding.spec_ids)
    return described
