"""From the names that DXC and Slang put in a module back to those that the author typed."""

from __future__ import annotations

import re

from shaderpipe.reflect.types import Array, Matrix, Member, Struct, Type, Vector

_DXC_TYPE = r"type\.(?:(?:ConstantBuffer|TextureBuffer|PushConstant|ShaderRecordBuffer\w*)\.)?(?P<name>.*)"
_SLANG_TYPE = r"(?:SLANG_ParameterGroup_)?(?P<name>.+?)(?:_(?:std140|std430|natural|scalar|default|c)(?:_logical)?)?"
_BUFFER = r"(?:RW|Append|Consume|RasterizerOrdered)?(?:Structured|ByteAddress)Buffer(?:[.<_].*)?"
_SLANG_MATRIX = r"_MatrixStorage_(?P<name>\w*?(?P<rows>[1-4])x(?P<columns>[1-4]))(?P<column_major>_ColMajor)?"


def struct(name: str, members: tuple[Member, ...]) -> Type:
    """A struct of a module from DXC or Slang, or the matrix or array that it merely wraps."""
    if len(members) == 1 and isinstance(inner := members[0].type, Array):
        if name.startswith("_Array_"):
            return inner
        if (shape := re.match(_SLANG_MATRIX, name)) and isinstance(inner.element, Vector):
            # The author's rows are SPIR-V's columns, so the author's column-major is SPIR-V's row-major.
            columns, rows, row_major = int(shape["rows"]), int(shape["columns"]), bool(shape["column_major"])
            return Matrix(inner.element.element, columns, rows, inner.stride, row_major, transposed=True)
    return Struct(type_name(name), members)


def type_name(name: str) -> str:
    match = re.match(_SLANG_MATRIX, name) or re.fullmatch(_DXC_TYPE, name) or re.fullmatch(_SLANG_TYPE, name)
    return match["name"] if match else name


def buffer_block(block: Struct, variable: str) -> Struct:
    """The author names neither the block of a `StructuredBuffer<T> lights` nor its member: `lights { T data[]; }`."""
    if len(block.members) == 1 and re.fullmatch(_BUFFER, block.name):
        return Struct(variable, (Member("data", block.members[0].type, block.members[0].offset),))
    return block


def varying(name: str) -> tuple[str, str | None, bool]:
    """An input's or output's name, its semantic if the name gives that away, and whether its location is pinned."""
    if ":" in name:
        # Our Slang adapter writes `uv:TEXCOORD1`, since a UserSemantic decoration needs a device extension.
        # A final `!` says that the author chose the location.
        name, _, semantic = name.rpartition(":")
        return name, semantic.removesuffix("!") or None, semantic.endswith("!")
    if name.startswith(("in.var.", "out.var.")):
        semantic = name.split(".", 2)[2]
        return semantic, semantic, False
    parameter, _, field = name.partition(".")
    return field or parameter.removeprefix("entryPointParam_"), None, False
