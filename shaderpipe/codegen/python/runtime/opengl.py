# Copied here by shaderpipe; do not edit.
"""Drives moderngl's objects by a binding map. moderngl is never imported."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .layout import Attribute, Layout
    from .slots import BindingMap, Slot

_KEYWORDS = {"vert": "vertex_shader", "frag": "fragment_shader"}
_NUMBERS = {"USCALED": "u", "SSCALED": "i", "UINT": "u", "SINT": "i", "SFLOAT": "f"}


def program(context: Any, texts: Mapping[str, str], layout: Layout, map: BindingMap, values: Mapping[str, Any]) -> Any:
    texts = dict(texts)
    for name, value in values.items():
        _specialize(texts, layout, name, value)
    if "comp" in texts:
        made = context.compute_shader(texts["comp"])
    else:
        made = context.program(**{_KEYWORDS[label]: text for label, text in texts.items()})
    # Storage needs a version in which the text has its binding. OpenGL drops what a shader does not use.
    for slot in map.slots:
        if (member := made.get(slot.symbol, None)) is None:
            continue
        if slot.kind == "uniform_buffer":
            member.binding = slot.number
        elif slot.kind == "sampled_texture":
            units = range(slot.number, slot.number + member.array_length)
            member.value = list(units) if len(units) > 1 else slot.number
    return made


def _specialize(texts: dict[str, str], layout: Layout, name: str, value: Any) -> None:
    constant = next((each for each in layout.constants if each.name == name), None)
    if constant is None:
        raise KeyError(f"there is no constant {name!r}, only {', '.join(c.name for c in layout.constants) or 'none'}")
    if not math.isfinite(value):
        raise ValueError(f"GLSL has no way to write {value}, for '{name}'")
    for label in constant.shaders:
        default = re.search(rf"(?m)^#define SPIRV_CROSS_CONSTANT_ID_{constant.id} (.*)$", texts[label])
        if default is None:
            raise ValueError(f"'{name}' sizes an array or a workgroup, so it keeps its default: make it a variant axis")
        literal = str(type(constant.default)(value)).lower() + "u" * default[1].endswith("u")
        texts[label] = texts[label][: default.start(1)] + literal + texts[label][default.end(1) :]


def bind(layout: Layout, map: BindingMap, resources: Mapping[str, Any]) -> None:
    for name, resource in resources.items():
        binding = layout.binding(name)
        is_sampler = binding.kind == "sampler" or name == binding.sampler
        for slot in map.slots:
            if slot.sampler == name:
                for unit in range(slot.number, slot.number + (slot.count or 1)):
                    resource.use(unit)
            elif slot.place == (binding.set, binding.binding) and not is_sampler:
                items = resource if isinstance(resource, list) else [resource]
                if len(items) != slot.count:
                    raise ValueError(f"'{name}' takes a list of {slot.count}, not {len(items)}")
                for number, item in enumerate(items, slot.number):
                    _bind(slot, number, *(item if isinstance(item, tuple) else [item]))


def _bind(slot: Slot, number: int, resource: Any, *more: Any) -> None:
    """With a buffer may come an offset and a size, with a texture its sampler, and with an image its level."""
    if slot.kind == "uniform_buffer":
        resource.bind_to_uniform_block(number, *more)
    elif slot.kind == "storage_buffer":
        resource.bind_to_storage_buffer(number, *more)
    elif slot.kind == "storage_texture":
        resource.bind_to_image(number, slot.access != "write", slot.access != "read", *more)
    else:
        if more:
            more[0].use(number)
        elif not slot.sampler:
            resource.ctx.clear_samplers(number, number + 1)
        resource.use(number)


def push(map: BindingMap, buffer: Any, updates: Sequence[tuple[Any, int, bytes]]) -> None:
    for slot in (each for each in map.slots if each.place is None):
        if buffer.size < slot.size:
            raise ValueError(f"the push constants need a buffer of {slot.size} bytes, not {buffer.size}")
        buffer.bind_to_uniform_block(slot.number)
    for _, offset, data in updates:
        buffer.write(data, offset)


def vertex_array(layout: Layout, program: Any, buffers: Sequence[Any], options: Mapping[str, Any]) -> Any:
    if len(buffers) < (count := max((each.binding + 1 for each in layout.vertex_buffers), default=0)):
        raise ValueError(f"the program has {count} vertex buffers, not {len(buffers)}")
    content = []
    for stream in layout.vertex_buffers:
        formats, locations, end = [], [], 0
        for each in sorted(
            (each for each in layout.attributes if each.buffer == stream.binding), key=lambda each: each.offset
        ):
            formats += [f"{each.offset - end}x"] * (each.offset > end) + [_format(each)]
            locations.append(each.location)
            end = each.offset + each.size
        formats += [f"{stream.stride - end}x"] * (stream.stride > end)
        content.append((buffers[stream.binding], " ".join(formats) + "/i" * (stream.rate == "instance"), *locations))
    # OpenGL drops an input that the shader does not use.
    return program.ctx.vertex_array(program, content, skip_errors=True, **options)


def _format(attribute: Attribute) -> str:
    channels, _, number = attribute.format.partition("_")
    widths = re.findall(r"\d+", channels)
    if number == "UNORM" and channels[:2] == "R8":
        return f"{len(widths)}f1"  # It normalises no other.
    if number not in _NUMBERS or channels[0] != "R":
        raise ValueError(
            f"moderngl has no vertex format {attribute.format} for '{attribute.name}': "
            "choose another in the config's bindings.vertex_formats"
        )
    return f"{len(widths)}{_NUMBERS[number]}{int(widths[0]) // 8}"
