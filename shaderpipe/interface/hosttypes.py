"""Shader types as the host stores them: each with a size in bytes, and matrices in the author's terms."""

from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from shaderpipe.interface.faults import Unusable
from shaderpipe.reflect.floats import ENCODINGS
from shaderpipe.reflect.spelling import spell
from shaderpipe.reflect.types import Matrix, Scalar, Type, Vector

UNBOUNDED = 1 << 62


def stored_scalar(scalar: Scalar) -> Scalar:
    """What stands for it in the host's memory."""
    if scalar.kind == "bool":
        return Scalar("uint", 32)
    widths = (16, 32, 64) if scalar.kind == "float" else (8, 16, 32, 64)
    if not (scalar.encoding in ENCODINGS.values() if scalar.encoding else scalar.bits in widths):
        raise Unusable(f"the host has no type for {spell(scalar)}", "pass it in a uint, and convert it in the shader")
    return scalar


def scalar_name(scalar: Scalar) -> str:
    """A float that neither C nor Python has is kept as its bits, and its name says so."""
    return f"{scalar.encoding}_bits" if scalar.encoding else f"{scalar.kind}{scalar.bits}"


class HostType:
    """Two are equal if their keys are."""

    __slots__ = ("alignment", "extent", "grain", "key", "shape", "size")

    size: int
    extent: int
    """Where its last byte of data ends."""
    grain: int
    """The size of its largest scalar."""
    alignment: int
    """By std430's rules, as far as its offsets follow them."""
    key: str
    shape: str
    """Equal for types that keep the same data in the same places, whatever their padding and struct names."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HostType) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


class Value(HostType):
    """A scalar, a vector or a buffer reference."""

    __slots__ = ("count", "pointee", "scalar")

    def __init__(self, scalar: Scalar, count: int = 1, pointee: str | None = None) -> None:
        self.scalar = stored_scalar(scalar)
        self.count = count
        self.pointee = pointee
        self.grain = self.scalar.bits // 8
        self.size = self.extent = self.grain * count
        self.alignment = self.grain * (4 if count > 2 else count)
        self.shape = f"{scalar_name(self.scalar)}x{count}"
        self.key = self.shape if pointee is None else f"*{pointee!a}"


class Grid(HostType):
    """A matrix: `vectors` rows or columns of `length` scalars, `stride` bytes apart."""

    __slots__ = ("by_rows", "columns", "length", "rows", "scalar", "stride", "vectors")

    def __init__(self, scalar: Scalar, rows: int, columns: int, by_rows: bool, stride: int, room: int) -> None:
        scalar = stored_scalar(scalar)
        self.scalar, self.rows, self.columns, self.by_rows, self.stride = scalar, rows, columns, by_rows, stride
        self.vectors, self.length = (rows, columns) if by_rows else (columns, rows)
        self.grain = scalar.bits // 8
        self.extent = (self.vectors - 1) * stride + self.length * self.grain
        self.size = self.vectors * stride if self.vectors * stride <= room else self.extent
        self.alignment = _kept(self.grain * (4 if self.length > 2 else 2), stride, self.grain)
        self.shape = f"matrix{scalar_name(scalar).removeprefix('float')} {rows}x{columns} {by_rows} {stride}"
        self.key = f"{self.shape} {self.size}"


class Series(HostType):
    """An array. One that is runtime-sized has no length, and counts for no bytes."""

    __slots__ = ("element", "last", "length", "spec_ids", "stride")

    def __init__(
        self,
        element: HostType,
        length: int | None,
        stride: int,
        spec_ids: tuple[int, ...] = (),
        last: HostType | None = None,
    ) -> None:
        self.element, self.length, self.stride, self.spec_ids = element, length, stride, spec_ids
        self.last = last
        """The last element, if there is no room for a whole stride."""
        before_last = ((length or 1) - 1) * stride
        self.size = before_last + (last.size if last else stride) if length else 0
        self.extent = before_last + element.extent
        self.grain = element.grain
        self.alignment = _kept(element.alignment, stride, element.grain)
        self.shape = f"[{length} {stride} {element.shape}]"
        self.key = f"[{length} {stride} {spec_ids} {element.key} {last.size if last else ''}]"


class Field(NamedTuple):
    name: str
    offset: int
    type: HostType


class Record(HostType):
    """A struct or a block. Its fields are in the order of their offsets, and their names are distinct."""

    __slots__ = ("defaults", "fields", "name")

    def __init__(self, name: str, fields: tuple[Field, ...], size: int, defaults: tuple[float, ...] = ()) -> None:
        self.name, self.fields, self.size = name, fields, size
        self.defaults = defaults
        """A value for each field, if they are specialization constants."""
        self.extent = fields[-1].offset + fields[-1].type.extent
        self.grain = max(field.type.grain for field in fields)
        self.alignment = alignment_of(fields)
        self.shape = _digest([(field.name, field.offset, field.type.shape) for field in fields])
        self.key = _digest([name, size, defaults, self.shape, [field.type.key for field in fields]])

    @property
    def tail(self) -> Series | None:
        """The last member, if it is an array whose length the host chooses."""
        last = self.fields[-1].type
        return last if isinstance(last, Series) and (last.length is None or last.spec_ids) else None


def _digest(value: object) -> str:
    return xxh3_64_hexdigest(ascii(value).encode())


def _kept(alignment: int, offset: int, otherwise: int) -> int:
    return otherwise if offset % alignment else alignment


def alignment_of(fields: tuple[Field, ...]) -> int:
    if any(field.offset % field.type.alignment for field in fields):
        return max(field.type.grain for field in fields)
    return max(field.type.alignment for field in fields)


def free_name(name: str, taken: Container[str]) -> str:
    """With as many underscores after it as it takes."""
    while name in taken:
        name += "_"
    return name


def innermost(type: HostType) -> HostType:
    while isinstance(type, Series):
        type = type.element
    return type


def records_in(type: HostType) -> list[Record]:
    """The structs that a member of this type is made of, without those inside them."""
    if isinstance(type, Series):
        return [*records_in(type.element), *(records_in(type.last) if type.last else ())]
    return [type] if isinstance(type, Record) else []


@lru_cache(maxsize=2048)
def spelled(type: HostType, language: str) -> str:
    """As the shader's author would write it."""
    lengths = ""
    while isinstance(type, Series):
        lengths += f"[{type.length or ''}]"
        type = type.element
    if isinstance(type, Record):
        return (type.name or "struct") + lengths
    source: Type
    if isinstance(type, Grid):
        glsl = language == "glsl"
        columns, rows = (type.columns, type.rows) if glsl else (type.rows, type.columns)
        source = Matrix(type.scalar, columns, rows, transposed=not glsl)
    else:
        assert isinstance(type, Value)
        if type.pointee is not None:
            return f"address of {type.pointee or 'a buffer'}{lengths}"
        source = type.scalar if type.count == 1 else Vector(type.scalar, type.count)
    return spell(source, language) + lengths
