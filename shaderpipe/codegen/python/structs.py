"""Spells structs in Python. Each is a module named after its layout, so that programs share one class."""

from __future__ import annotations

import math
from functools import lru_cache

from shaderpipe.codegen.marks import NOTICE
from shaderpipe.codegen.names import Scope, identifier, python_string, remark, reserved_in_python
from shaderpipe.interface.hosttypes import (
    Grid,
    HostType,
    Record,
    Series,
    Value,
    innermost,
    records_in,
    scalar_name,
    spelled,
)

# What a struct's class has or uses already.
_USED = """
_rt _typing self cls float dtype nbytes from_buffer from_buffer_copy from_address from_param in_dll mro sized size_for
offset_of numpy_view _type_ _length_ _shape_ _defaults_ _members_ _member_ _no_member_ _tail_ _tail_array_
_with_length_ _declared_ _dtype_ _b_base_ _b_needsfree_ _objects _as_parameter_ _fields_ _views_
"""
_TAKEN = frozenset(_USED.split())


def class_name(record: Record) -> str:
    name = identifier(record.name or "Struct")
    return name + "_" if reserved_in_python(name) or name in ("_rt", "_typing", "float") else name


def module_name(record: Record) -> str:
    # Cut short, as file names have a limit that shaders' names do not.
    name = class_name(record)[:48]
    return f"{'Struct' if name[0] == '_' else ''}{name}_{record.key[:12]}"


def reference(record: Record) -> str:
    return f"{module_name(record)}.{class_name(record)}"


def literal(value: bool | int | float | str) -> str:
    if isinstance(value, str):
        return python_string(value)
    return repr(value) if not isinstance(value, float) or math.isfinite(value) else f'float("{value}")'


def _kind(type: HostType) -> str:
    if isinstance(type, Record):
        return f"_rt.Nested({reference(type)})"
    if isinstance(type, Series):
        last = f", last={_kind(type.last)}" if type.last else ""
        spec_ids = f", spec_ids={type.spec_ids}" if type.spec_ids else ""
        return f"_rt.Array({_kind(type.element)}, {type.length}, stride={type.stride}{last}{spec_ids})"
    assert isinstance(type, Value | Grid)
    scalar = f"_rt.{scalar_name(type.scalar)}"
    if isinstance(type, Grid):
        stride = f"{'row' if type.by_rows else 'column'}_stride={type.stride}"
        trimmed = ", trimmed=True" if type.size % type.stride else ""
        return f"_rt.Matrix({scalar}, rows={type.rows}, columns={type.columns}, {stride}{trimmed})"
    if type.pointee is not None:
        return "_rt.address"
    return scalar if type.count == 1 else f"_rt.Vector({scalar}, {type.count})"


def _accepted(type: HostType) -> str:
    if isinstance(type, Record):
        return reference(type)
    if isinstance(type, Series):
        return f"_rt.Many[{_accepted(type.element)}]"
    assert isinstance(type, Value | Grid)
    number = "_rt.Real" if type.scalar.kind == "float" and not type.scalar.encoding else "_rt.Integer"
    if isinstance(type, Grid):
        return f"_rt.Many[_rt.Many[{number}] | float]"
    return number if type.count == 1 else f"_rt.Many[{number}]"


@lru_cache(maxsize=2048)
def type_module(record: Record) -> bytes:
    inner = sorted({module_name(each) for field in record.fields for each in records_in(field.type)})
    names = Scope(identifier, reserved_in_python, _TAKEN.union(inner)).add_all(field.name for field in record.fields)
    lines = [
        f'"""One layout of {remark(record.name) or "a struct"}. {NOTICE}"""',
        "",
        "import typing as _typing",
        "",
        "from .. import runtime as _rt",
        *(f"from . import {name}" for name in inner),
        "",
        "",
        f"class {class_name(record)}(_rt.Struct):",
        "    __slots__ = ()",
        f"    _length_ = {record.size}",
        f'    _shape_ = "{record.shape}"',
    ]
    if record.defaults:
        defaults = (f'"{names[f.name]}": {literal(v)}' for f, v in zip(record.fields, record.defaults, strict=True))
        lines.append(f"    _defaults_ = {{{', '.join(defaults)}}}")
    lines.append("")
    for field in record.fields:
        name = names[field.name]
        original = "" if name == field.name else f", {python_string(field.name)}"
        note = f"  # {remark(spelled(field.type, 'glsl'))}" if _is_address(field.type) else ""
        lines.append(f"    {name} = _rt.Member({field.offset}, {_kind(field.type)}{original}){note}")
    lines += ["", "    if _typing.TYPE_CHECKING:", "", "        def __init__(", "            self,", "            *,"]
    lines += [f"            {names[field.name]}: {_accepted(field.type)} = ...," for field in record.fields]
    lines += ["        ) -> None: ...", ""]
    return "\n".join(lines).encode()


def _is_address(type: HostType) -> bool:
    type = innermost(type)
    return isinstance(type, Value) and type.pointee is not None
