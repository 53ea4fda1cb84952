"""Gives shader types their sizes on the host.

SPIR-V gives offsets and strides but no sizes. A type takes its usual padding where there is room for it, and is
trimmed where the next member starts inside that padding.
"""

from functools import lru_cache
from typing import Literal

from shaderpipe.interface.faults import Gap, Unusable
from shaderpipe.interface.hosttypes import (
    UNBOUNDED,
    Field,
    Grid,
    HostType,
    Record,
    Series,
    Value,
    alignment_of,
    free_name,
)
from shaderpipe.reflect.layout import round_up
from shaderpipe.reflect.spelling import spell
from shaderpipe.reflect.types import Array, Matrix, Member, Opaque, Pointer, Scalar, Struct, Type, Vector

_MAX_BYTES = 1 << 48
"""No process has more addresses."""
_MAX_DIMENSIONS = 28
"""With a matrix's two and the records' one, below the 32 that every NumPy can index."""


class Lowering:
    """Turns the types of one program into host types, each struct once."""

    def __init__(self) -> None:
        self._gaps: list[Gap] = []
        # Structs are found by identity, as hashing one walks all that is inside it. Holding it keeps its id taken.
        self._records: dict[tuple[int, bool, int, int, int | None], tuple[Struct, Record | None]] = {}

    def leave_out(
        self, error: Unusable, label: str, name: str, type: Type, role: Literal["input", "global"] = "global"
    ) -> None:
        self._gaps.append(Gap(str(error), error.hint, label, name, type, role))

    def take_gaps(self) -> tuple[Gap, ...]:
        """What was left out since the last call."""
        gaps, self._gaps = self._gaps, []
        return tuple(dict.fromkeys(gaps))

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
    alignment = alignment_of(fields)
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
            name = free_name(f"{name or 'member'}_at_{member.offset}", taken)
            taken.add(name)
        seen.add(name)
        members.append((name, member.offset, member))
    members.sort(key=lambda each: each[1])
    return members


@lru_cache(maxsize=256)
def _value(scalar: Scalar, count: int) -> Value:
    return Value(scalar, count)
