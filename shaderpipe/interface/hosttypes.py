"""Shader types as the host stores them: each with a size in bytes, and matrices in the author's terms.

SPIR-V gives offsets and strides but no sizes. A type takes its usual padding where there is room for it, and is
trimmed where the next member starts inside that padding.
"""

from functools import lru_cache
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from shaderpipe.reflect.floats import ENCODINGS
from shaderpipe.reflect.spelling import spell
from shaderpipe.reflect.types import Array, Matrix, Member, Opaque, Pointer, Scalar, Struct, Type, Vector

UNBOUNDED = 1 << 62
_MAX_BYTES = 1 << 48
"""No process has more addresses."""
_MAX_DIMENSIONS = 28
"""With a matrix's two and the records' one, below the 32 that every NumPy can index."""


class Unusable(Exception):
    """The bindings cannot be generated. `setting` is the key of `[bindings]` at fault, if it is not a shader."""

    def __init__(self, message: str, hint: str | None = None, setting: str | None = None) -> None:
        super().__init__(message)
        self.hint = hint
        self.setting = setting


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
        self.alignment = _alignment(fields)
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


def _alignment(fields: tuple[Field, ...]) -> int:
    if any(field.offset % field.type.alignment for field in fields):
        return max(field.type.grain for field in fields)
    return max(field.type.alignment for field in fields)


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step


class Lowering:
    """Turns the types of one program into host types, each struct once."""

    def __init__(self) -> None:
        # Structs are found by identity, as hashing one walks all that is inside it. Holding it keeps its id taken.
        self._records: dict[tuple[int, bool, int, int, int | None], tuple[Struct, Record | None]] = {}

    def block(self, struct: Struct, uniform: bool = False, step: int | None = None) -> Record | None:
        """None if it has no members. Its size is a multiple of `step`, or by default of its alignment."""
        return self._record(struct, UNBOUNDED, uniform, 0, step)

    def lower(self, type: Type, room: int = UNBOUNDED, uniform: bool = False, offset: int = 0) -> HostType | None:
        """None for a type that takes no bytes."""
        match type:
            case Scalar():
                return _value(type, 1)
            case Vector():
                return _value(type.element, type.count)
            case Pointer():
                return Value(Scalar("uint", 64), 1, type.name)
            case Matrix() if type.stride:
                return _grid(type, type.stride, room)
            case Struct():
                return self._record(type, room, uniform, offset % 32, None)
            case Array() if type.stride is not None:
                return self._series(type, type.stride, room, uniform)
            case Opaque("specializable_vector"):
                message = "a block holds a vector whose length is a specialization constant"
                raise Unusable(message, "give it a fixed length, or make it an array")
        raise Unusable(f"a block holds a {spell(type, 'glsl')}, which has no layout in memory")

    def _series(self, array: Array, stride: int, room: int, uniform: bool) -> Series | None:
        if isinstance(array.element, Struct):
            element: HostType | None = self._record(array.element, stride, uniform, 0, stride)
        else:
            element = self.lower(array.element, stride, uniform)
        if element is None or array.length == 0:
            return None
        if element.size > stride:
            raise Unusable(f"the elements of {spell(array, 'glsl')} overlap")
        if _is_open(element):
            raise Unusable(f"the elements of {spell(array, 'glsl')} have no fixed size")
        # A struct can be packed to fit any stride.
        if stride % element.grain and not isinstance(element, Record):
            raise Unusable(f"the stride of {spell(array, 'glsl')}, {stride}, is not a multiple of {element.grain}")
        if (array.length or 0) * stride > _MAX_BYTES:
            raise Unusable(f"{spell(array, 'glsl')} is larger than any host's memory", "make it runtime-sized")
        inner, dimensions = element, 1
        while isinstance(inner, Series):
            inner, dimensions = inner.element, dimensions + 1
        if dimensions > _MAX_DIMENSIONS:
            raise Unusable(f"an array in a block has more dimensions than the limit of {_MAX_DIMENSIONS}")
        last = None
        if array.length is not None and array.length * stride > room:
            last = self.lower(array.element, room - (array.length - 1) * stride, uniform)
        return Series(element, array.length, stride, array.spec_ids, last)

    def _record(self, struct: Struct, room: int, uniform: bool, offset: int, step: int | None) -> Record | None:
        key = (id(struct), uniform, room, offset, step)
        if key in self._records:
            return self._records[key][1]
        record = None
        members = named_members(struct)
        fields: list[Field] = []
        limit = room
        for name, start, member in reversed(members):
            type = self.lower(member.type, limit - start if limit < UNBOUNDED else limit, uniform, start)
            if type is None:
                continue
            if start + type.size > limit or (fields and isinstance(type, Series) and type.length is None):
                raise Unusable(f"member '{name}' of '{struct.name}' overlaps what follows it")
            if isinstance(type, Record) and _is_open(type):
                message = f"member '{name}' of '{struct.name}' holds a runtime-sized array"
                raise Unusable(message, "make the array the last member of the block itself")
            fields.append(Field(name, start, type))
            limit = start
        if fields:
            ordered = tuple(reversed(fields))
            record = Record(struct.name, ordered, _size(ordered, room, uniform, offset, step))
        self._records[key] = (struct, record)
        return record


def _grid(matrix: Matrix, stride: int, room: int) -> Grid:
    rows, columns = (matrix.columns, matrix.rows) if matrix.transposed else (matrix.rows, matrix.columns)
    grid = Grid(matrix.element, rows, columns, matrix.row_major != matrix.transposed, stride, room)
    if stride < grid.length * grid.grain:
        raise Unusable(f"the {'rows' if matrix.row_major else 'columns'} of {spell(matrix, 'glsl')} overlap")
    if grid.size < stride:
        raise Unusable(f"a {spell(matrix, 'glsl')} has no room for its stride of {stride}")
    if stride % grid.grain:
        raise Unusable(f"the stride of {spell(matrix, 'glsl')}, {stride}, is not a multiple of {grid.grain}")
    return grid


def _is_open(type: HostType) -> bool:
    """Whether it is, or ends in, a runtime-sized array."""
    last = type.fields[-1].type if isinstance(type, Record) else type
    return isinstance(last, Series) and last.length is None


def _size(fields: tuple[Field, ...], room: int, uniform: bool, offset: int, step: int | None) -> int:
    last = fields[-1].type
    end = fields[-1].offset + last.size
    if isinstance(last, Series) and last.length is None:
        return end
    if step:
        return round_up(end, step)
    alignment = _alignment(fields)
    grain = max(field.type.grain for field in fields)
    for each in (max(alignment, 16) if uniform else alignment, alignment, grain):
        if offset % each == 0 and round_up(end, each) <= room:
            return round_up(end, each)
    return end


def named_members(struct: Struct) -> list[tuple[str, int, Member]]:
    """The members by offset, each with a name of its own even if the module was stripped."""
    taken = {member.name for member in struct.members}
    seen = set()
    members = []
    for member in struct.members:
        if member.offset is None:
            raise Unusable(f"member '{member.name}' of '{struct.name}' has no offset")
        name = member.name
        if not name or name in seen:
            name = f"{name or 'member'}_at_{member.offset}"
            while name in taken:
                name += "_"
            taken.add(name)
        seen.add(name)
        members.append((name, member.offset, member))
    members.sort(key=lambda each: each[1])
    return members


@lru_cache(maxsize=256)
def _value(scalar: Scalar, count: int) -> Value:
    return Value(scalar, count)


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
