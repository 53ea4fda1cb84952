# Copied here by shaderpipe; do not edit.
"""Where an API other than Vulkan wants a program's resources."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .layout import Stage


@dataclass(frozen=True)
class Slot:
    name: str
    """In the shader, or "push_constants"."""
    kind: str
    """"uniform_buffer", "storage_buffer", "texture", "sampler", "storage_texture", or "sampled_texture" for a texture
    that is bound together with a sampler."""
    stages: Stage
    _: KW_ONLY
    number: int
    """A binding, a slot, a unit, an index or a register."""
    space: int = 0
    """A bind group or a register space."""
    place: tuple[int, int] | None = None
    """Its set and binding in the shader. None for push constants."""
    count: int | None = 1
    access: str = "read"
    size: int = 0
    """The bytes that a uniform buffer must have."""
    compares: bool = False
    """Whether it is a depth texture or a comparison sampler."""
    sampler: str = ""
    """The name of a sampled texture's sampler, if that is a variable of its own."""
    symbol: str = ""
    """Its name in GLSL."""


@dataclass(frozen=True, kw_only=True)
class BindingMap:
    slots: tuple[Slot, ...]
    version: int = 0
    """Of GLSL."""
    features: tuple[str, ...] = ()
    """Those that a wgpu device must be asked for."""
    attributes: Mapping[int, str] = field(default_factory=dict)
    """By location, the name of each vertex input in GLSL."""
