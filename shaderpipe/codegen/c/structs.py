"""Spells structs in C, with explicit padding and an assertion on every offset."""

import re
from functools import lru_cache
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from shaderpipe.codegen.c.reserved import reserved_in_c
from shaderpipe.codegen.names import Scope, identifier, remark, word
from shaderpipe.config.settings import Host
from shaderpipe.interface.faults import BadSetting
from shaderpipe.interface.hosttypes import Grid, HostType, Record, Series, Value, scalar_name, spelled
from shaderpipe.reflect.types import Scalar

_FLOATS = {16: "shaderpipe_half", 32: "float", 64: "double"}
_MAPPABLE = (
    r"(?:[diu]|[fiu]\d+|bf16|fe4m3|fe5m2)?(?:vec[234]|mat[234](?:x[234])?)"
    r"|float|double|u?int|(?:b?float|u?int)\d+_t|floate(?:4m3|5m2)_t"
)


class Dialect(NamedTuple):
    """All that a struct's text depends on, apart from the struct."""

    project: str
    language: str
    mapped: tuple[tuple[str, str], ...] = ()
    """From a GLSL type to the user's own."""


def dialect_of(project: str, language: str, host: Host) -> Dialect:
    mapped = {}
    for name, text in host.c_types:
        if not re.fullmatch(_MAPPABLE, name):
            message = f"bindings.c_types maps '{name}', which is not a scalar, vector or matrix type"
            raise BadSetting(message, "use GLSL's names, such as vec3 and mat4, whatever the language", "c_types")
        if not re.fullmatch(r"[A-Za-z_:][\w:<>, ]*", text, re.ASCII):
            message = f"bindings.c_types maps '{name}' to {text!r}, which is not the name of a type"
            raise BadSetting(message, "give it a name with a typedef, in a header in bindings.c_includes", "c_types")
        mapped[re.sub(r"mat(\d)x\1", r"mat\1", name)] = text
    return Dialect(project, language, tuple(sorted(mapped.items())))


def include_lines(host: Host) -> list[str]:
    lines = []
    for name in host.c_includes:
        if not re.fullmatch(r'<[^<>"\0-\x1f]+>|"[^<>"\0-\x1f]+"|[^<>"\0-\x1f]+', name):
            message = f"bindings.c_includes has {name!r}, which is not the name of a header"
            raise BadSetting(message, 'write "<glm/glm.hpp>" or "maths.h"', "c_includes")
        lines.append(f"#include {name}" if name[0] in '<"' else f'#include "{name}"')
    return lines


def type_name(record: Record, dialect: Dialect) -> str:
    """The same in every program that has this struct."""
    key = xxh3_64_hexdigest(f"{record.key}{dialect.mapped}".encode()) if dialect.mapped else record.key
    return f"{dialect.project}_{word(record.name or 'struct')}_{key[:12]}"


def scalar_type(scalar: Scalar) -> str:
    if scalar.encoding:
        return f"shaderpipe_{scalar_name(scalar)}"
    return _FLOATS[scalar.bits] if scalar.kind == "float" else f"{scalar.kind}{scalar.bits}_t"


def _own_type(type: Value | Grid, dialect: Dialect) -> str | None:
    """The user's type, if it has this layout."""
    if not dialect.mapped:
        return None
    if isinstance(type, Grid) and (type.by_rows or type.stride != type.length * type.grain):
        return None
    return dict(dialect.mapped).get(spelled(type, "glsl"))


def _declare(type: HostType, name: str, dialect: Dialect) -> str:
    """A declaration of a type that has nothing trimmed at its end."""
    if isinstance(type, Record):
        return f"{type_name(type, dialect)} {name}"
    if isinstance(type, Series):
        return _repeat(type, f"{name}[{type.length or ''}]", dialect)
    assert isinstance(type, Value | Grid)
    if own := _own_type(type, dialect):
        return f"{own} {name}"
    if isinstance(type, Grid):
        return f"{scalar_type(type.scalar)} {name}[{type.size // type.stride}][{type.stride // type.grain}]"
    return f"{scalar_type(type.scalar)} {name}" + (f"[{type.count}]" if type.count > 1 else "")


def _repeat(array: Series, declarator: str, dialect: Dialect) -> str:
    element = array.element
    parts = _parts(element, dialect)
    if element.size == array.stride and len(parts) == 1:
        return parts[0].declaration.replace("@", declarator)
    members = [part.declaration.replace("@", "value" + part.suffix) + ";" for part in parts]
    if element.size < array.stride:
        members.append(f"uint8_t _pad[{array.stride - element.size}];")
    return f"struct {{ {' '.join(members)} }} {declarator}"


class _Part(NamedTuple):
    declaration: str
    """With `@` for its name."""
    suffix: str
    offset: int


def _parts(type: HostType, dialect: Dialect) -> list[_Part]:
    """C cannot trim the last element of an array, so that element becomes a member of its own."""
    if isinstance(type, Grid) and type.size % type.stride:
        last = f"{scalar_type(type.scalar)} @[{type.length}]"
        return [_Part(_declare(type, "@", dialect), "", 0), _Part(last, "_last", (type.vectors - 1) * type.stride)]
    if not isinstance(type, Series) or not type.last:
        return [_Part(_declare(type, "@", dialect), "", 0)]
    whole = (type.length or 1) - 1
    rest = _parts(type.last, dialect)
    if not whole:
        return [rest[0]._replace(declaration=rest[0].declaration.replace("@", "@[1]")), *rest[1:]]
    return [
        _Part(_repeat(type, f"@[{whole}]", dialect), "", 0),
        *(_Part(part.declaration, "_last" + part.suffix, whole * type.stride + part.offset) for part in rest),
    ]


def _note(type: HostType, language: str) -> str:
    notes = [spelled(type, language)]
    while isinstance(type, Series):
        if type.spec_ids:
            notes.append("length specializable by constant " + ", ".join(map(str, type.spec_ids)))
        type = type.element
    if isinstance(type, Grid):
        notes.append("stored [row][column]" if type.by_rows else "stored [column][row]")
    return ", ".join(notes)


def _packing(record: Record) -> int | None:
    """The limit on alignment under which C adds no padding of its own, if it needs one."""
    loose = [record.size | record.grain] if record.size % record.grain else []
    loose += [field.offset for field in record.fields if field.offset % field.type.grain]
    return min(value & -value for value in loose) if loose else None


@lru_cache(maxsize=2048)
def definition(record: Record, dialect: Dialect) -> str:
    """Guarded, so that programs which share the struct define it once."""
    name = type_name(record, dialect)
    own_types = (text for _, text in dialect.mapped)
    scope = Scope(identifier, reserved_in_c, own_types)
    members = scope.add_all(field.name for field in record.fields)
    rows: list[tuple[str, str]] = [] if record.size else [("SHADERPIPE_NOTHING", "")]
    # Compilers differ on the size of a struct that holds only a runtime-sized array.
    checks = [f"SHADERPIPE_ASSERT(sizeof({name}) == {record.size});"] if record.size else []
    end = 0

    def pad(to: int) -> None:
        if to > end:
            rows.append((f"uint8_t {scope.add(f'_pad{end}')}[{to - end}];", ""))

    for field in record.fields:
        pad(field.offset)
        for part in _parts(field.type, dialect):
            member = scope.add(members[field.name] + part.suffix) if part.suffix else members[field.name]
            offset = field.offset + part.offset
            note = "its end, which has no room for padding" if part.suffix else _note(field.type, dialect.language)
            if not part.suffix and member != field.name:
                note += f", named {field.name} in the shader"
            rows.append((part.declaration.replace("@", member) + ";", f"/* {offset:4}: {remark(note)} */"))
            checks.append(f"SHADERPIPE_ASSERT(offsetof({name}, {member}) == {offset});")
        end = field.offset + field.type.size
    pad(record.size)

    width = min(max(len(code) for code, note in rows if note), 64)
    lines = [
        f"typedef struct {name} {{",
        *(f"    {code:{width}} {note}".rstrip() for code, note in rows),
        f"}} {name};",
    ]
    if record.tail and record.tail.length is None:
        lines = ["SHADERPIPE_BEGIN_FLEXIBLE", *lines, "SHADERPIPE_END_FLEXIBLE"]
        checks.append(
            f"SHADERPIPE_ASSERT(SHADERPIPE_STRIDE({name}, {members[record.fields[-1].name]}) == {record.tail.stride});"
        )
    if packing := _packing(record):
        lines = [f"#pragma pack(push, {packing})", *lines, "#pragma pack(pop)"]
    # No list could hold all the macros of windows.h, so a member that looks like one is shielded.
    shouted = [member for member in members.values() if member.isupper() and len(member) > 1]
    before = [f'#pragma push_macro("{member}")\n#undef {member}' for member in shouted]
    after = [f'#pragma pop_macro("{member}")' for member in shouted]
    return "\n".join([f"#ifndef {name}_DEFINED", f"#define {name}_DEFINED", *before, *lines, *checks, *after, "#endif"])
