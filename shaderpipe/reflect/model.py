"""The immutable description of a module that checks and generators work from."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from shaderpipe.reflect.layout import components_at, location_count
from shaderpipe.reflect.types import Member, Scalar, Struct, Type
from shaderpipe.source.semantics import split_semantic
from shaderpipe.spirv.stage import Stage


class DescriptorKind(StrEnum):
    SAMPLER = "sampler"
    COMBINED_IMAGE_SAMPLER = "combined_image_sampler"
    SAMPLED_IMAGE = "sampled_image"
    STORAGE_IMAGE = "storage_image"
    UNIFORM_TEXEL_BUFFER = "uniform_texel_buffer"
    STORAGE_TEXEL_BUFFER = "storage_texel_buffer"
    UNIFORM_BUFFER = "uniform_buffer"
    STORAGE_BUFFER = "storage_buffer"
    INPUT_ATTACHMENT = "input_attachment"
    ACCELERATION_STRUCTURE = "acceleration_structure"


@dataclass(frozen=True, slots=True)
class Varying:
    """An input or an output: a user's variable, a block of them, or a built-in."""

    name: str
    """The variable's name; for a block with no instance name, the block's."""
    type: Type
    """With the outer per-vertex or per-primitive array level removed."""
    location: int | None = None
    """None for a built-in. For a block, that of its first member."""
    component: int = 0
    builtin: str | None = None
    """As SPIR-V names it, such as "Position"."""
    semantic: str | None = None
    arrayed: bool = False
    """True if an outer array level was removed from `type`."""
    decorations: frozenset[str] = frozenset()
    """As SPIR-V names them: "Flat", "Patch", "PerPrimitiveEXT", "Invariant", "XfbBuffer", "Offset" and so on."""
    index: int = 0
    """The blend source of a fragment output."""
    read: bool = False
    written: bool = False
    members: tuple[Varying, ...] = ()
    """For a block or a struct, its members, each with its own location or built-in and its own use."""
    pinned: bool = False
    """True if the author of an HLSL or Slang varying is known to have given its location too."""


@dataclass(frozen=True, slots=True)
class Descriptor:
    name: str
    """The variable's name; for a block with no instance name, the block's."""
    set: int
    binding: int
    kind: DescriptorKind
    count: int | None
    """1 for a single descriptor, the product of all dimensions for an array, None if it is runtime-sized."""
    used: bool
    """Whether the entry point's call tree refers to it."""
    type: Type
    """Of one element: the block, image or opaque type."""
    dimensions: tuple[int | None, ...] = ()
    """Outermost first; empty if it is not an array."""
    spec_ids: tuple[int, ...] = ()
    """The specialization constants that can change `count`."""
    readonly: bool = False
    writeonly: bool = False
    input_attachment: int | None = None
    raw: bool = False
    """True for a byte address buffer, whose one member is an array of words."""
    flat: bool = False
    """True if the module addresses the block as plain words, so that Vulkan's packing rules do not apply to `type`."""


@dataclass(frozen=True, slots=True)
class PushConstants:
    name: str
    """The variable's name; for a block with no instance name, the block's."""
    offset: int
    """Of the lowest member."""
    size: int
    """From `offset` to the end of the last member."""
    type: Struct
    used: bool

    @property
    def members(self) -> tuple[Member, ...]:
        return self.type.members


@dataclass(frozen=True, slots=True)
class SpecConstant:
    name: str
    id: int
    type: Scalar
    default: bool | int | float

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SpecConstant) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        """A float counts by its bits, so 0.0 is not -0.0."""
        default = struct.pack("d", self.default) if self.type.kind == "float" else self.default
        return self.name, self.id, self.type, default


@dataclass(frozen=True, slots=True)
class Variable:
    """Data that is neither a varying nor a descriptor: payloads, hit attributes and shared memory."""

    name: str
    storage: str
    """As SPIR-V names it: "Workgroup", "TaskPayloadWorkgroupEXT", "RayPayloadKHR", "IncomingRayPayloadKHR",
    "CallableDataKHR", "IncomingCallableDataKHR", "HitAttributeKHR" or "ShaderRecordBufferKHR"."""
    type: Type
    read: bool = False
    written: bool = False
    passed: bool = False
    """Whether it is handed to a trace, a callable or the mesh stage."""
    switched_off: bool = False
    """True for a mesh stage's payload that is used only if a specialization constant leaves its default."""


@dataclass(frozen=True, slots=True)
class EntryPoint:
    name: str
    stage: Stage
    language: Literal["glsl", "hlsl", "slang"] = "glsl"
    inputs: tuple[Varying, ...] = ()
    """Those with a location, in its order."""
    outputs: tuple[Varying, ...] = ()
    builtin_inputs: tuple[Varying, ...] = ()
    """A block such as `gl_PerVertex` is one item, whose `members` are the built-ins."""
    builtin_outputs: tuple[Varying, ...] = ()
    descriptors: tuple[Descriptor, ...] = ()
    """By set and binding, unused ones included."""
    push_constants: tuple[PushConstants, ...] = ()
    spec_constants: tuple[SpecConstant, ...] = ()
    variables: tuple[Variable, ...] = ()
    pointees: tuple[Type, ...] = ()
    """What each `Pointer` points to."""
    workgroup_size: tuple[int, int, int] | None = None
    workgroup_spec_ids: tuple[int | None, int | None, int | None] = (None, None, None)
    """The specialization constant that sets each axis."""
    modes: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """Execution modes as SPIR-V names them, with their operands: `("OutputVertices", (3,))`."""
    capabilities: tuple[str, ...] = ()
    """The module's, since a device must support them all to load it."""
    extensions: tuple[str, ...] = ()
    heap_blocks: tuple[Struct, ...] = ()
    """The blocks that the shader reaches through a descriptor heap, and so through no binding."""

    def input_at(self, location: int, component: int | None = None) -> Varying | None:
        """The first input that occupies a location, or the one that occupies that component of it."""
        return _at(self.inputs, location, component)

    def output_at(self, location: int, component: int | None = None) -> Varying | None:
        return _at(self.outputs, location, component)

    def input_by_semantic(self, semantic: str) -> Varying | None:
        """As in HLSL, case is ignored and `TEXCOORD` means `TEXCOORD0`."""
        return _by_semantic(self.inputs + self.builtin_inputs, semantic)

    def output_by_semantic(self, semantic: str) -> Varying | None:
        return _by_semantic(self.outputs + self.builtin_outputs, semantic)

    def input_by_builtin(self, builtin: str) -> Varying | None:
        """By SPIR-V's name, such as "FragCoord". Finds the members of `gl_PerVertex` too."""
        return _by_builtin(self.builtin_inputs, builtin)

    def output_by_builtin(self, builtin: str) -> Varying | None:
        return _by_builtin(self.builtin_outputs, builtin)


@dataclass(frozen=True, slots=True)
class Reflection:
    version: tuple[int, int]
    entry_points: tuple[EntryPoint, ...]
    capabilities: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()


def _at(varyings: tuple[Varying, ...], location: int, component: int | None) -> Varying | None:
    for varying in varyings:
        for part in varying.members or (varying,):
            if part.location is not None and 0 <= location - part.location < location_count(part.type):
                taken = components_at(part.type, location - part.location, part.component)
                if component is None or component in taken:
                    return varying
    return None


def _by_semantic(varyings: tuple[Varying, ...], semantic: str) -> Varying | None:
    wanted = split_semantic(semantic)
    parts = (part for varying in varyings for part in (varying, *varying.members))
    return next((part for part in parts if part.semantic and split_semantic(part.semantic) == wanted), None)


def _by_builtin(varyings: tuple[Varying, ...], builtin: str) -> Varying | None:
    parts = (part for varying in varyings for part in (varying, *varying.members))
    return next((part for part in parts if part.builtin == builtin), None)
