"""The names of resources and the members of buffers, from the RDEF chunk. `fxc /Qstrip_reflect` leaves that out."""

import re
from typing import NamedTuple

from shaderpipe.compilers.dxbc.code import Register
from shaderpipe.compilers.dxbc.container import Chunk, Refused, damaged
from shaderpipe.reflect.layout import round_up
from shaderpipe.reflect.types import Array, Matrix, Member, Scalar, Struct, Type, Vector

# By D3D_SHADER_INPUT_TYPE.
_LETTERS = "bttsututuuuu"
# From that to the D3D_CBUFFER_TYPE of the record that has its members.
_ELEMENT = 3
_RECORDS = {0: 0, 1: 1, **dict.fromkeys((5, 6, 9, 10, 11), _ELEMENT)}
# D3D_SHADER_VARIABLE_CLASS.
_COLUMN_MAJOR, _OBJECT, _STRUCT = 3, 4, 5
# By D3D_SHADER_VARIABLE_TYPE. A `bool` and each minimum precision type take 32 bits.
_SCALARS = {
    **dict.fromkeys((1, 19, 57), Scalar("uint", 32)),
    **dict.fromkeys((2, 55, 56), Scalar("int", 32)),
    **dict.fromkeys((3, 52, 53, 54), Scalar("float", 32)),
    39: Scalar("float", 64),
}
_NOWHERE = 0xFFFFFFFF
_MOST_PARTS, _DEEPEST = 1 << 15, 32


class Definition(NamedTuple):
    name: str
    type: Type | None
    """A constant buffer's struct, or a structured buffer's element."""
    size: int
    """Of that type, in bytes."""


def definitions(chunk: Chunk | None) -> dict[Register, Definition]:
    return _Reader(chunk).definitions() if chunk else {}


class _Reader:
    def __init__(self, chunk: Chunk) -> None:
        self._chunk = chunk
        minor, major = chunk.unpack("BB", 16)
        self._model = major, minor
        self._parts = 0
        # Before vkd3d 1.12, Wine's compiler counted the offsets within a struct in words.
        wine = re.match(r"vkd3d-shader 1\.(\d{1,4})", chunk.name(*chunk.unpack("I", 24)))
        self._offset_unit = 4 if wine and int(wine[1]) < 12 else 1

    def definitions(self) -> dict[Register, Definition]:
        chunk, ranged = self._chunk, self._model >= (5, 1)
        buffer_count, buffers_at, count, start = chunk.unpack("4I", 0)
        buffers: dict[tuple[str, int], list[int]] = {}
        for at in chunk.table(buffers_at, buffer_count, 24):
            self._spend(1)
            name_at, kind = chunk.unpack("I16xI", at)
            buffers.setdefault((chunk.name(name_at), kind), []).append(at)
        found = {}
        for at in chunk.table(start, count, 40 if ranged else 32):
            name_at, kind, _, _, _, first, length = chunk.unpack("7I", at)
            name, space = chunk.name(name_at), chunk.unpack("I", at + 32)[0] if ranged else 0
            if kind >= len(_LETTERS):
                raise damaged(f"`{name}` is of no known kind of resource")
            self._spend(1 + length)
            type, size = None, 0
            record = _RECORDS.get(kind, -1)
            # Two constant buffers may share a name, and then come in the order of their bindings.
            if places := buffers.get((name, record)) or buffers.get((f"{name}[0]", record)):
                type, size = self._buffer(name, places.pop(0) if len(places) > 1 else places[0], record == _ELEMENT)
            for offset in range(length):
                label = _plain(f"{name}[{offset}]" if length > 1 else name)
                found[Register(_LETTERS[kind], first + offset, space)] = Definition(label, type, size)
        return found

    def _buffer(self, name: str, at: int, structured: bool) -> tuple[Type | None, int]:
        count, start, size = self._chunk.unpack("3I", at + 4)
        members = []
        for place in self._chunk.table(start, count, 40 if self._model >= (5, 0) else 24):
            name_at, offset, room, _, type_at = self._chunk.unpack("5I", place)
            type, extent = self._type(type_at, not structured, 0)
            if type and offset != _NOWHERE:
                members.append(Member(self._chunk.name(name_at), type, offset))
                if extent > room or offset + extent > size or offset % 4:
                    raise damaged(f"`{members[-1].name}` does not fit its place in `{name}`")
        if not members:
            return None, size
        only = members[0].type if len(members) == 1 else None
        # From model 5.1, `ConstantBuffer<T> name` is written as a buffer whose one member is `T name`.
        if structured or (self._model >= (5, 1) and isinstance(only, Struct) and members[0].name == name):
            return only, size
        return Struct(_plain(name), tuple(members)), size

    def _type(self, at: int, in_registers: bool, depth: int) -> tuple[Type | None, int]:
        """With the bytes up to its last value. None for what holds no data, such as a texture in a struct.

        In a constant buffer each array element, and each row or column of a matrix, starts a register of 16 bytes.
        A structured buffer is packed as C would pack it.
        """
        self._spend(1)
        if depth > _DEEPEST:
            raise damaged(f"a struct contains itself, or nests deeper than {_DEEPEST}")
        category, base, rows, columns, length, count, members_at = self._chunk.unpack("6HI", at)
        type: Type | None
        if category == _STRUCT:
            type, size = self._struct(at, count, members_at, in_registers, depth)
        elif category == _OBJECT:
            type, size = None, 0
        elif category < _OBJECT and base in _SCALARS and 1 <= rows <= 4 and 1 <= columns <= 4:
            type, size = _numbers(_SCALARS[base], rows, columns, category == _COLUMN_MAJOR, in_registers)
        else:
            raise Refused(f"a buffer has a member of an unknown type (class {category}, type {base})")
        if type is None or not length:
            return type, size
        stride = round_up(size, 16) if in_registers else size
        return Array(type, length, stride), stride * (length - 1) + size

    def _struct(self, at: int, count: int, start: int, in_registers: bool, depth: int) -> tuple[Type | None, int]:
        members, end = [], 0
        for place in self._chunk.table(start, count, 12):
            name_at, type_at, offset = self._chunk.unpack("3I", place)
            type, size = self._type(type_at, in_registers, depth + 1)
            if type:
                offset *= self._offset_unit
                members.append(Member(self._chunk.name(name_at), type, offset))
                if offset < end or offset % 4:
                    raise damaged(f"the member `{members[-1].name}` has a wrong offset")
                end = offset + size
        # Model 4 keeps no names of types, and fxc calls a struct that has none `<unnamed>`.
        name_at = self._chunk.unpack("I", at + 32)[0] if self._model >= (5, 0) else 0
        name = self._chunk.name(name_at).rpartition("::")[2] if name_at else ""
        struct = Struct("" if "<" in name else name, tuple(members))
        return struct if members else None, end if in_registers else round_up(end, _alignment(struct))

    def _spend(self, parts: int) -> None:
        self._parts += parts
        if self._parts > _MOST_PARTS:
            raise damaged(f"its resources and their members have over {_MOST_PARTS:,} parts")


def _plain(name: str) -> str:
    """As host code can spell it: `Globals` for `$Globals`, and `layers_2_map` for `layers[2].map`."""
    return name.removeprefix("$").replace("[", "_").replace("]", "").replace(".", "_")


def _numbers(scalar: Scalar, rows: int, columns: int, column_major: bool, in_registers: bool) -> tuple[Type, int]:
    """A scalar, a vector or a matrix. One row or column is a vector where its values touch, and else an array."""
    lines, length = (columns, rows) if column_major else (rows, columns)
    line_bytes = length * scalar.bits // 8
    stride = round_up(line_bytes, 16) if in_registers else line_bytes
    size = stride * (lines - 1) + line_bytes
    if rows > 1 and columns > 1:
        # The author's rows are SPIR-V's columns, so the author's column-major is SPIR-V's row-major.
        return Matrix(scalar, rows, columns, stride, column_major, transposed=True), size
    if lines > 1 and in_registers:
        return Array(scalar, lines, stride), size
    return Vector(scalar, rows * columns) if rows * columns > 1 else scalar, size


def _alignment(type: Type) -> int:
    match type:
        case Struct():
            return max((_alignment(member.type) for member in type.members), default=4)
        case Array() | Matrix() | Vector():
            return _alignment(type.element)
    return 8 if type == Scalar("float", 64) else 4
