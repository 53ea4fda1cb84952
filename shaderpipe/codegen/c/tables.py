"""What the parts of a header share: how a table is spelled, and the names of what is defined so far."""

from collections.abc import Sequence
from typing import NamedTuple

from shaderpipe.interface.descriptors import Binding, stage_words
from shaderpipe.interface.hosttypes import Record
from shaderpipe.interface.layout import Layout

Texts = dict[str, str]
"""From a name to its definition, which has `@` for the name."""
NULL = "SHADERPIPE_NULL"


class Names(NamedTuple):
    """One layout of a program."""

    layout: Layout
    of: dict[str, str]
    """The C name of each thing defined so far."""
    types: dict[Record, str]

    def counted(self, table: str, count: int) -> str:
        return f"{self.of[table]}, {count}," if count else f"{NULL}, 0,"

    def sizeof(self, record: Record | None) -> str:
        return f"sizeof({self.types[record]})" if record else "0"


def initialised(declaration: str, rows: Sequence[str]) -> str:
    return f"SHADERPIPE_CONST {declaration} = {{\n    " + "\n    ".join(rows) + "\n};"


def table(name: str, type: str, rows: Sequence[str]) -> Texts:
    return {name: initialised(f"{type} @[]", rows)} if rows else {}


def kind_of(binding: Binding) -> str:
    return binding.kind.upper() + ("_DYNAMIC" if binding.dynamic else "")


def stage_flags(mask: int) -> str:
    return " | ".join(f"SHADERPIPE_{word}" for word in stage_words(mask))
