"""Describes bindings and vertex inputs in wgpu's terms, as plain data, so that wgpu is never imported."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .layout import Attribute, Binding, Image, Layout, Stage

_VISIBILITY = {0x1: 1, 0x10: 2, 0x20: 4}
_ACCESS = {"read": "read-only", "write": "write-only", "read_write": "read-write"}
_NUMBERS = {"UNORM": "unorm", "SNORM": "snorm", "UINT": "uint", "SINT": "sint", "SFLOAT": "float"}
_PACKED_VERTICES = {"A2B10G10R10_UNORM_PACK32": "unorm10-10-10-2", "B8G8R8A8_UNORM": "unorm8x4-bgra"}
_TEXELS = {"": "unorm", "_snorm": "snorm", "f": "float", "i": "sint", "ui": "uint"}
_PACKED_TEXELS = {"r11f_g11f_b10f": "rg11b10ufloat", "rgb10_a2": "rgb10a2unorm", "rgb10_a2ui": "rgb10a2uint"}


def check(binding: Binding) -> None:
    """Raise if wgpu cannot load a shader that has this binding."""
    name = binding.name
    if binding.kind == "combined_image_sampler":
        raise ValueError(
            f"wgpu cannot load '{name}' (set {binding.set}, binding {binding.binding}), a combined image sampler. "
            f"Declare a texture and a sampler at two bindings, such as `uniform texture2D {name}` and "
            f"`uniform sampler {name}Sampler`, and sample `sampler2D({name}, {name}Sampler)`"
        )
    if binding.kind not in ("uniform_buffer", "storage_buffer", "sampler", "sampled_image", "storage_image"):
        raise ValueError(f"wgpu has no {binding.kind.replace('_', ' ')} for '{name}': use a buffer or a texture")
    if binding.count != 1:
        raise ValueError(f"wgpu has no arrays of descriptors for '{name}': use an array texture, or a binding for each")


def explain(error: Exception, shader: str, stage: Stage, layout: Layout) -> None:
    """Raise an error that names the cause, if it is known. wgpu's own may say no more than "invalid id"."""
    if "CopyLogical" in str(error):
        raise ValueError(
            f"wgpu cannot load {shader}, which copies a whole struct or array to or from a block: "
            'set `target = "vulkan1.1"` under [compile]'
        ) from error
    for binding in layout.bindings:
        if binding.stages & stage:
            check(binding)
    names = [each.name for each in layout.attributes if stage.name == "VERTEX"]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(
                f"wgpu cannot load '{name}', a vertex input with several locations: declare a vector for each"
            ) from error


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
    raise ValueError(f"wgpu needs the format of '{binding.name}': give it one in the shader, such as `layout(rgba8)`")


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
