"""Shader types with their layout. They hold no SPIR-V ids, so equal types compare equal across modules."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Scalar:
    kind: Literal["bool", "int", "uint", "float"]
    bits: int
    encoding: str | None = None
    """For a float that is not IEEE 754's: "bfloat16", "floate4m3", "floate5m2", or one newer than our tables."""


@dataclass(frozen=True, slots=True)
class Vector:
    element: Scalar
    count: int


@dataclass(frozen=True, slots=True)
class Matrix:
    """A matrix in SPIR-V's terms, which are GLSL's."""

    element: Scalar
    columns: int
    rows: int
    stride: int | None = None
    """Bytes between columns, or between rows if `row_major`. None outside a block."""
    row_major: bool = False
    transposed: bool = False
    """True for HLSL and Slang, whose authors call SPIR-V's columns rows."""


@dataclass(frozen=True, slots=True)
class Array:
    element: Type
    length: int | None
    """None for a runtime-sized array. Specialization constants count at their defaults."""
    stride: int | None = None
    spec_ids: tuple[int, ...] = ()
    """The specialization constants that can change the length."""


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    """Empty in a stripped module."""
    type: Type
    offset: int | None = None
    """None outside a block."""


@dataclass(frozen=True, slots=True)
class Struct:
    name: str
    members: tuple[Member, ...]

    # The generated methods go through each `Member`, and so run out of stack before types reach their depth limit.
    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Struct) or self.name != other.name or len(self.members) != len(other.members):
            return False
        for ours, theirs in zip(self.members, other.members, strict=True):
            if ours.name != theirs.name or ours.offset != theirs.offset or not ours.type == theirs.type:
                return False
        return True

    def __hash__(self) -> int:
        parts: list[object] = [self.name]
        for member in self.members:
            parts += member.name, member.offset, member.type
        return hash(tuple(parts))


@dataclass(frozen=True, slots=True)
class Pointer:
    """A buffer reference: 8 bytes. What it points to is `EntryPoint.pointees[index]`, so types hold no cycle."""

    name: str
    index: int
    stride: int | None = None
    """Bytes from one element to the next, where the pointer can be indexed as Slang's can."""


@dataclass(frozen=True, slots=True)
class Image:
    dimension: Literal["1d", "2d", "3d", "cube", "rect", "buffer", "subpass", "tile"]
    sampled_type: Scalar
    arrayed: bool = False
    multisampled: bool = False
    depth: bool = False
    storage: bool = False
    format: str | None = None
    """As in a GLSL layout qualifier, such as "rgba8"."""
    combined: bool = False
    """True when it comes with its sampler, as `sampler2D` does."""


@dataclass(frozen=True, slots=True)
class Opaque:
    """A type with no layout: "sampler", "acceleration_structure", or one that is newer than our tables."""

    name: str


Type = Scalar | Vector | Matrix | Array | Struct | Pointer | Image | Opaque
