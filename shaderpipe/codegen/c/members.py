"""Spells the members of each struct as data, for editors and debug panels. A game asks for them with a macro."""

from functools import lru_cache

from shaderpipe.codegen.c.structs import Dialect, type_name
from shaderpipe.codegen.c.tables import NULL, Names, Texts, initialised, table
from shaderpipe.codegen.names import c_string
from shaderpipe.interface.hosttypes import Grid, HostType, Record, Series, Value, innermost, scalar_name, spelled


@lru_cache(maxsize=2048)
def description(record: Record, dialect: Dialect) -> str:
    """Guarded, as the struct is. Those of its inner structs must come first."""
    name = type_name(record, dialect)
    inner: list[str] = []
    rows = [_row(field.name, field.offset, field.type, name, dialect, inner) for field in record.fields]
    own = _struct(f"{name}_members", record.name, record.size, rows)
    return "\n".join([f"#ifndef {name}_MEMBERS", f"#define {name}_MEMBERS", *inner, own, "#endif"])


def aliases(names: Names, prefix: str, dialect: Dialect) -> Texts:
    return {
        f"{name.removeprefix(prefix)}_members": f"#define @ {type_name(record, dialect)}_members"
        for record, name in names.types.items()
    }


def blocks(names: Names, dialect: Dialect) -> Texts:
    layout = names.layout
    places = [(b.names[0], f"{b.set}, {b.binding}", block) for b in layout.bindings for block in b.blocks]
    places += [(push.block.record.name, "SHADERPIPE_PUSH, 0", push.block) for push in layout.pushes]
    rows = [f"{{{c_string(name)}, {at}, &{type_name(block.record, dialect)}_members}}," for name, at, block in places]
    return table("blocks", "shaderpipe_block", [*rows, f"{{{NULL}, 0, 0, {NULL}}},"])


def _struct(symbol: str, name: str, size: int, rows: list[str]) -> str:
    whole = f"SHADERPIPE_CONST shaderpipe_struct {symbol} = {{{c_string(name)}, {size}, {symbol}_, {len(rows)}}};"
    return initialised(f"shaderpipe_member {symbol}_[]", rows) + "\n" + whole


def _row(name: str, offset: int, type: HostType, owner: str, dialect: Dialect, inner: list[str]) -> str:
    """An array of arrays has a nameless struct for its element, which is added to `inner`."""
    count, stride, element = (type.length or 0, type.stride, type.element) if isinstance(type, Series) else (1, 0, type)
    scalar, shape, members = "STRUCT", "0, 0, 0, false", NULL
    if isinstance(element, Series):
        row = _row("", 0, element, owner, dialect, inner)
        inner.append(_struct(symbol := f"{owner}_element{len(inner)}", "", element.size, [row]))
        members = f"&{symbol}"
    elif isinstance(element, Record):
        members = f"&{type_name(element, dialect)}_members"
    elif isinstance(element, Grid):
        scalar = scalar_name(element.scalar)
        shape = f"{element.rows}, {element.columns}, {element.stride}, {str(element.by_rows).lower()}"
    elif isinstance(element, Value):
        scalar = scalar_name(element.scalar) if element.pointee is None else "ADDRESS"
        shape = f"{element.count}, 1, 0, false"
    spelling = c_string(spelled(innermost(type), dialect.language))
    storage = f"SHADERPIPE_{scalar.upper()}, {shape}"
    return f"{{{c_string(name)}, {spelling}, {offset}, {count}, {stride}, {storage}, {members}}},"
