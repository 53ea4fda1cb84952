# Copied here by shaderpipe; do not edit.
"""Describes bindings and vertex inputs in wgpu's terms, as plain data, so that wgpu is never imported."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .layout import Attribute, Binding, Image, Layout, Stage
    from .slots import Slot

_VISIBILITY = {0x1: 1, 0x10: 2, 0x20: 4}
_ACCESS = {"read": "read-only", "write": "write-only", "read_write": "read-write"}
_NUMBERS = {"UNORM": "unorm", "SNORM": "snorm", "UINT": "uint", "SINT": "sint", "SFLOAT": "float"}
_PACKED_VERTICES = {"A2B10G10R10_UNORM_PACK32": "unorm10-10-10-2", "B8G8R8A8_UNORM": "unorm8x4-bgra"}
_TEXELS = {"": "unorm", "_snorm": "snorm", "f": "float", "i": "sint", "ui": "uint"}
_PACKED_TEXELS = {"r11f_g11f_b10f": "rg11b10ufloat", "rgb10_a2": "rgb10a2unorm", "rgb10_a2ui": "rgb10a2uint"}
_SAMPLER_KEYS = ("type", "visibility")
_LIST_IT = (
    'add "wgpu" to `apis` in the `compile` table of the config, '
    "and the build will rewrite the shader or show the line at fault"
)


def check(binding: Binding) -> None:
    """Raise if wgpu cannot load a shader that has this binding."""
    name = binding.name
    if binding.sampler:
        texture = next(each for each in (name, *binding.aliases) if each != binding.sampler)
        raise ValueError(
            f"wgpu cannot load '{texture}' and '{binding.sampler}', which share set {binding.set}, binding "
            f"{binding.binding}: give each a binding of its own; or {_LIST_IT}"
        )
    if binding.kind == "combined_image_sampler":
        raise ValueError(
            f"wgpu cannot load '{name}' (set {binding.set}, binding {binding.binding}), a combined image sampler. "
            f"Declare a texture and a sampler at two bindings, such as `uniform texture2D {name}` and "
            f"`uniform sampler {name}Sampler`, and sample `sampler2D({name}, {name}Sampler)`; or {_LIST_IT}"
        )
    if binding.kind not in ("uniform_buffer", "storage_buffer", "sampler", "sampled_image", "storage_image"):
        raise ValueError(f"wgpu has no {binding.kind.replace('_', ' ')} for '{name}': use a buffer or a texture")
    if binding.count != 1:
        raise ValueError(f"wgpu has no arrays of descriptors for '{name}': use an array texture, or a binding for each")
    if binding.image and binding.image.dimension == "1d" and binding.image.arrayed:
        raise ValueError(f"wgpu has no 1D array textures for '{name}': use a 2D texture")


def explain(error: Exception, shader: str, stage: Stage, layout: Layout) -> None:
    """Raise an error that names the cause, or the way to find it. wgpu's own may say no more than "invalid id"."""
    if "wgpu" in layout.apis:
        features = ", ".join(layout.apis["wgpu"].features)
        error.add_note(f"{shader} needs a device with {f'the features {features}' if features else 'no features'}")
        return
    if "instruction Line" in str(error):
        raise ValueError(f"wgpu cannot load {shader}, which has lines from `debug = true`: {_LIST_IT}") from error
    if "CopyLogical" in str(error):
        raise ValueError(
            f"wgpu cannot load {shader}, which copies a whole struct or array to or from a block: "
            f'set `target = "vulkan1.1"` in the `compile` table of the config; or {_LIST_IT}'
        ) from error
    for binding in layout.bindings:
        if binding.stages & stage:
            check(binding)
    names = [each.name for each in layout.attributes if stage.name == "VERTEX"]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(
                f"wgpu cannot load '{name}', a vertex input with several locations: declare a vector for each; "
                f"or {_LIST_IT}"
            ) from error
    raise ValueError(f"wgpu cannot load {shader} as it was built for Vulkan: {_LIST_IT}. It said: {error}") from error


def slot_entries(layout: Layout, overrides: Mapping[str, Mapping[str, Any]]) -> list[list[dict[str, Any]]]:
    """The entries of each bind group layout, for a program that is built for wgpu."""
    slots = [each for each in layout.apis["wgpu"].slots if each.place]
    changes = {slot: change for name, change in overrides.items() for slot in _named(layout, name)}
    groups: list[list[dict[str, Any]]] = [[] for _ in range(max((each.space + 1 for each in slots), default=0))]
    for slot in slots:
        binding = next(each for each in layout.bindings if (each.set, each.binding) == slot.place)
        change, image = dict(changes.get(slot, {})), binding.image and replace(binding.image, depth=slot.compares)
        if slot.kind == "sampler":
            unfiltered = change.get("sample_type") == "unfilterable-float"
            default = "comparison" if slot.compares else "non-filtering" if unfiltered else "filtering"
            change = {"type": default} | {key: change[key] for key in _SAMPLER_KEYS if key in change}
        elif slot.kind == "texture":
            change.pop("type", None)
        kind = {"texture": "sampled_image", "storage_texture": "storage_image"}.get(slot.kind, slot.kind)
        own = replace(
            binding, kind=kind, binding=slot.number, stages=slot.stages, access=slot.access, image=image, sampler=""
        )
        groups[slot.space].append(layout_entry(own, change))
    return groups


def slot_resources(layout: Layout, sets: Collection[int], resources: Mapping[str, Any]) -> list[dict[str, Any]]:
    given: dict[Slot, Any] = {}
    for name, resource in resources.items():
        if len(slots := _named(layout, name)) > 1 and not (isinstance(resource, tuple) and len(resource) == 2):
            raise ValueError(f"'{name}' is a texture with its sampler: give `{name}=(view, sampler)`")
        given.update(zip(slots, resource if slots[1:] else [resource], strict=False))
    wanted = [each for each in layout.apis["wgpu"].slots if each.place and each.space in sets]
    if missing := dict.fromkeys(each.name for each in wanted if each not in given):
        raise ValueError(f"set {wanted[0].space} also needs {', '.join(missing)}")
    return [{"binding": each.number, "resource": given[each]} for each in wanted]


def _named(layout: Layout, name: str) -> list[Slot]:
    """Two for a `sampler2D`, and none for what is unused and which wgpu lacks."""
    binding = layout.binding(name)
    slots = [each for each in layout.apis["wgpu"].slots if each.place == (binding.set, binding.binding)]
    return [each for each in slots if not binding.sampler or (each.kind == "sampler") == (name == binding.sampler)]


def layout_entry(binding: Binding, changes: Mapping[str, Any]) -> dict[str, Any]:
    check(binding)
    image = binding.image
    details: dict[str, Any]
    if binding.kind == "sampler":
        key, details = "sampler", {"type": "filtering"}
    elif binding.kind == "sampled_image":
        key = "texture"
        multisampled = bool(image and image.multisampled)
        details = {"sample_type": _sample_type(image), "view_dimension": _view(image), "multisampled": multisampled}
    elif binding.kind == "storage_image":
        key = "storage_texture"
        format = changes.get("format") or _texel_format(binding)
        details = {"access": _ACCESS[binding.access], "format": format, "view_dimension": _view(image)}
    else:
        key = "buffer"
        storage = "read-only-storage" if binding.access == "read" else "storage"
        details = {"type": "uniform" if binding.kind == "uniform_buffer" else storage}
        details["has_dynamic_offset"] = binding.dynamic
    details.update(changes)

    visibility = sum(theirs for ours, theirs in _VISIBILITY.items() if binding.stages & ours)
    writable = details.get("type") == "storage" or details.get("access", "read-only") != "read-only"
    if writable and binding.stages.name == "ALL":
        # Vertex shaders may write only with a feature, which nobody asks for by saying "all stages".
        visibility &= ~1
    return {"binding": binding.binding, "visibility": details.pop("visibility", visibility), key: details}


def _view(image: Image | None) -> str:
    return image.dimension + ("-array" if image.arrayed else "") if image else "2d"


def _sample_type(image: Image | None) -> str:
    if image and image.sampled_type != "float":
        return "sint" if image.sampled_type == "int" else "uint"
    if image and image.depth:
        return "depth"
    return "unfilterable-float" if image and image.multisampled else "float"


def _texel_format(binding: Binding) -> str:
    format = (binding.image and binding.image.format) or ""
    if format in _PACKED_TEXELS:
        return _PACKED_TEXELS[format]
    if match := re.fullmatch(r"([rgba]+\d+)(|_snorm|f|i|ui)", format):
        return match[1] + _TEXELS[match[2]]
    how = "give it one in the shader, such as `layout(rgba8)`" if binding.image else "give `format` as its keyword"
    raise ValueError(f"wgpu needs the format of '{binding.name}': {how}")


def _vertex_format(attribute: Attribute) -> str:
    if attribute.format in _PACKED_VERTICES:
        return _PACKED_VERTICES[attribute.format]
    channels, _, number = attribute.format.partition("_")
    widths = re.findall(r"\d+", channels)
    bits, count = widths[0], len(widths)
    if number not in _NUMBERS or channels[0] != "R" or bits == "64" or (count == 3 and bits != "32"):
        raise ValueError(
            f"wgpu has no vertex format {attribute.format} for '{attribute.name}': "
            "choose another in the config's bindings.vertex_formats"
        )
    return f"{_NUMBERS[number]}{bits}" + (f"x{count}" if count > 1 else "")


def vertex_buffer(placed: list[tuple[Attribute, int]], stride: int, step_mode: str) -> dict[str, Any]:
    attributes = [
        {"format": _vertex_format(each), "offset": offset, "shader_location": each.location} for each, offset in placed
    ]
    return {"array_stride": stride, "step_mode": step_mode, "attributes": attributes}
