# Copied here by shaderpipe; do not edit.
"""A program's interface as data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntFlag
from typing import Any

from . import opengl, webgpu
from .slots import BindingMap
from .structs import Struct


class Stage(IntFlag):
    """The values of VkShaderStageFlagBits."""

    VERTEX = 0x1
    TESSELLATION_CONTROL = 0x2
    TESSELLATION_EVALUATION = 0x4
    GEOMETRY = 0x8
    FRAGMENT = 0x10
    COMPUTE = 0x20
    TASK = 0x40
    MESH = 0x80
    RAYGEN = 0x100
    ANY_HIT = 0x200
    CLOSEST_HIT = 0x400
    MISS = 0x800
    INTERSECTION = 0x1000
    CALLABLE = 0x2000
    ALL = 0x7FFFFFFF


@dataclass(frozen=True)
class Image:
    dimension: str
    sampled_type: str
    """"float", "int" or "uint"."""
    arrayed: bool = False
    multisampled: bool = False
    depth: bool = False
    format: str | None = None
    """As in a GLSL layout qualifier, such as "rgba8"."""


@dataclass(frozen=True, kw_only=True)
class Binding:
    name: str
    set: int
    binding: int
    kind: str
    stages: Stage
    count: int | None = 1
    """None for a runtime-sized array that the config gives no size."""
    aliases: tuple[str, ...] = ()
    """The names of other variables that are bound here."""
    dynamic: bool = False
    access: str = "read_write"
    """For storage buffers and images: also "read" or "write"."""
    spec_ids: tuple[int, ...] = ()
    """The specialization constants that can change `count`."""
    image: Image | None = None
    block: type[Struct] | None = None
    kinds: tuple[str, ...] = ()
    """What a binding of the kind "mutable" can hold."""
    flags: tuple[str, ...] = ()
    """As the config's `bindings.flags` names them."""
    sampler: str = ""
    """The name of a sampler that shares the binding with a texture."""


@dataclass(frozen=True)
class PushRange:
    stages: Stage
    offset: int
    size: int


@dataclass(frozen=True, kw_only=True)
class Attribute:
    """One location of a vertex input. A matrix or an array has several."""

    name: str
    location: int
    format: str
    """A VkFormat, without `VK_FORMAT_`."""
    offset: int
    """In the struct of its buffer."""
    size: int
    buffer: int = 0
    """Its vertex binding."""


@dataclass(frozen=True)
class VertexBuffer:
    binding: int
    struct: type[Struct]
    rate: str
    """"vertex" or "instance"."""

    @property
    def stride(self) -> int:
        return self.struct._length_


@dataclass(frozen=True)
class Group:
    """A shader group of a ray tracing pipeline. Its shaders are given by label."""

    name: str
    kind: str
    """"raygen", "miss", "triangles", "procedural" or "callable"."""
    general: str | None = None
    closest_hit: str | None = None
    any_hit: str | None = None
    intersection: str | None = None


@dataclass(frozen=True, kw_only=True)
class Output:
    name: str
    location: int
    type: str
    index: int = 0
    """1 for the second source of dual-source blending."""


@dataclass(frozen=True, kw_only=True)
class Constant:
    name: str
    id: int
    default: bool | int | float
    offset: int
    """In the program's `Specialization`."""
    size: int
    shaders: tuple[str, ...]
    """The labels of those that declare it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Layout:
    bindings: tuple[Binding, ...] = ()
    push_ranges: tuple[PushRange, ...] = ()
    push_blocks: Mapping[type[Struct], tuple[PushRange, ...]] = field(default_factory=dict)
    """For each block, the updates that send it."""
    attributes: tuple[Attribute, ...] = ()
    vertex_stride: int = 0
    """Of vertex binding 0."""
    vertex_buffers: tuple[VertexBuffer, ...] = ()
    outputs: tuple[Output, ...] = ()
    constants: tuple[Constant, ...] = ()
    workgroup_sizes: Mapping[str, tuple[int, int, int]] = field(default_factory=dict)
    """By shader label."""
    workgroup_spec_ids: Mapping[str, tuple[int | None, int | None, int | None]] = field(default_factory=dict)
    """For a shader whose size can be specialized, the constant that sets each axis."""
    groups: tuple[Group, ...] = ()
    ray_payload_size: int = 0
    ray_attribute_size: int = 0
    apis: Mapping[str, BindingMap] = field(default_factory=dict)
    """For each of the config's `apis` but Vulkan."""

    @property
    def set_count(self) -> int:
        return max((binding.set + 1 for binding in self.bindings), default=0)

    @property
    def push_size(self) -> int:
        """Where the last push constant ends."""
        return max((each.offset + each.size for each in self.push_ranges), default=0)

    def binding(self, name: str) -> Binding:
        """The binding of the variable with this name in the shader."""
        for binding in self.bindings:
            if name == binding.name or name in binding.aliases:
                return binding
        raise KeyError(f"there is no binding {name!r}, only {', '.join(b.name for b in self.bindings) or 'none'}")

    def push_updates(self, block: Struct) -> list[tuple[Stage, int, bytes]]:
        """The stages, offset and bytes of each call of `vkCmdPushConstants` that sends the block."""
        for cls, updates in self.push_blocks.items():
            if isinstance(block, cls):
                data = bytes(block)
                return [(each.stages, each.offset, data[each.offset : each.offset + each.size]) for each in updates]
        raise TypeError(f"{type(block).__name__} is not a push-constant block of this program")

    def wgpu_bind_group_layouts(self, /, **overrides: Mapping[str, Any]) -> list[list[dict[str, Any]]]:
        """For each set, the `entries` of `create_bind_group_layout`.

        A keyword named after a binding gives what SPIR-V does not say: `shadow={"type": "comparison"}`.
        """
        if "wgpu" in self.apis:
            return webgpu.slot_entries(self, overrides)
        changes = {self.binding(name).name: change for name, change in overrides.items()}
        groups: list[list[dict[str, Any]]] = [[] for _ in range(self.set_count)]
        for binding in self.bindings:
            groups[binding.set].append(webgpu.layout_entry(binding, changes.get(binding.name, {})))
        return groups

    def wgpu_bind_group(self, /, **resources: Any) -> list[dict[str, Any]]:
        """The `entries` of `create_bind_group`, from a buffer, view or sampler for each binding of one set.

        A `sampler2D` takes a view and a sampler, as a tuple.
        """
        given = {self.binding(name): resource for name, resource in resources.items()}
        sets = {binding.set for binding in given}
        if len(sets) > 1:
            names = ", ".join(f"{binding.name} is in set {binding.set}" for binding in given)
            raise ValueError(f"a bind group holds one set, but {names}")
        if "wgpu" in self.apis:
            return webgpu.slot_resources(self, sets, resources)
        wanted = [binding for binding in self.bindings if binding.set in sets]
        if missing := [binding.name for binding in wanted if binding not in given]:
            raise ValueError(f"set {wanted[0].set} also needs {', '.join(missing)}")
        return [{"binding": binding.binding, "resource": given[binding]} for binding in wanted]

    def wgpu_vertex_buffers(self) -> list[dict[str, Any]]:
        """The `buffers` of a pipeline's `vertex`. One that this program does not read has no attributes."""
        count = max((each.binding + 1 for each in self.vertex_buffers), default=0)
        return [self._wgpu_buffer(binding) for binding in range(count)]

    def _wgpu_buffer(self, binding: int, step_mode: str | None = None) -> dict[str, Any]:
        placed = [(each, each.offset) for each in self.attributes if each.buffer == binding]
        found = ((each.stride, each.rate) for each in self.vertex_buffers if each.binding == binding)
        stride, rate = next(found, (0, "vertex"))
        return webgpu.vertex_buffer(placed, stride, step_mode or rate)

    def wgpu_vertex_buffer(self, /, *names: str, step_mode: str | None = None) -> dict[str, Any]:
        """The layout of vertex binding 0, or of a buffer that holds just the inputs named, in that order."""
        if not names:
            return self._wgpu_buffer(0, step_mode)
        placed, end = [], 0
        for name in names:
            attributes = [each for each in self.attributes if each.name == name]
            if not attributes:
                raise KeyError(f"there is no vertex input {name!r}")
            for attribute in attributes:
                placed.append((attribute, end))
                end += -(-attribute.size // 4) * 4
        return webgpu.vertex_buffer(placed, end, step_mode or "vertex")

    def _glsl_api(self) -> str:
        """ "opengl", or "gles" if the config has only that."""
        for api in ("opengl", "gles"):
            if api in self.apis:
                return api
        raise ValueError('the program has no GLSL: add "opengl" to `apis` in the `compile` table of the config')

    def moderngl_bind(self, /, **resources: Any) -> None:
        """Bind buffers, textures and samplers by their names in the shader."""
        opengl.bind(self, self.apis[self._glsl_api()], resources)

    def moderngl_push(self, buffer: Any, block: Struct) -> None:
        """Write push constants to a buffer, and bind that."""
        opengl.push(self.apis[self._glsl_api()], buffer, self.push_updates(block))

    def moderngl_vertex_array(self, program: Any, /, *buffers: Any, **options: Any) -> Any:
        """From a buffer for each vertex binding. Keywords, such as `index_buffer`, go to `vertex_array`."""
        return opengl.vertex_array(self, program, buffers, options)
