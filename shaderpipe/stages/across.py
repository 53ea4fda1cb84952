"""The checks that need every program: names under `[bindings]` that none has, and blocks that several declare."""

from __future__ import annotations

import marshal
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from shaderpipe.config.document import Document, suggest
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.stages import shared_structs
from shaderpipe.stages.shared_structs import Mismatch

_NAMING = ("dynamic", "array_sizes", "vertex_formats", "flags")


class _Facts(NamedTuple):
    table: str
    names: list[str]
    """Of its variables and blocks."""
    values: list[str]
    offsets: list[tuple[tuple[str, ...], int]]
    """Of the members of blocks in the engine's sets."""
    structs: shared_structs.Structs


def check(document: Document, facts: Mapping[str, bytes], complete: bool) -> Iterator[Diagnostic | Mismatch]:
    """`facts` is by program. Unless they are `complete`, a name may belong to a program that has failed."""
    distinct = {data: name for name, data in sorted(facts.items(), reverse=True)}
    known = {name: _Facts(*marshal.loads(data)) for data, name in sorted(distinct.items(), key=lambda item: item[1])}
    yield from _moved_members(document, {name: each.offsets for name, each in known.items()})
    yield from shared_structs.mismatches({name: each.structs for name, each in known.items()})
    if complete:
        yield from _unknown_names(document, ("bindings",), list(known.values()))
        for each in document.every():
            for written, table in each.data.get("programs", {}).items():
                own = [facts for facts in known.values() if facts.table == written] if "bindings" in table else []
                if own:
                    yield from _unknown_names(each, ("programs", written, "bindings"), own)


def _unknown_names(document: Document, key: tuple[str, ...], facts: list[_Facts]) -> Iterator[Diagnostic]:
    table = document.data
    for part in key:
        table = table.get(part, {})

    def warning(setting: str, name: str, message: str, hint: str) -> Diagnostic:
        return document.diagnostic((*key, setting), message, hint, name)._replace(
            severity="warning", code="unknown-name"
        )

    names = {name for each in facts for name in each.names} - {""} if table else set()
    asked = [(setting, name) for setting in _NAMING for name in table.get(setting, ())]
    asked += (("vertex_buffers", name) for each in table.get("vertex_buffers", ()) for name in each.get("inputs", ()))
    for setting, name in asked:
        if name not in names:
            yield warning(setting, name, f"no shader has a `{name}`", suggest(name, names, "names"))
    for pattern in table.get("constants", ()):
        if not any(fnmatchcase(name, pattern) for each in facts for name in each.values):
            hint = "it must be a number or a vector, outside any function, that no specialization constant changes"
            yield warning("constants", pattern, f"no shader has a constant `{pattern}`", hint)


def _moved_members(document: Document, offsets: dict[str, list[tuple[tuple[str, ...], int]]]) -> Iterator[Diagnostic]:
    first: dict[tuple[str, ...], tuple[int, str]] = {}
    reported = set()
    for program, members in offsets.items():
        for place, offset in members:
            set_name, binding, block, member = place
            there, other = first.setdefault(place, (offset, program))
            if there != offset and other != program and (set_name, binding) not in reported:
                reported.add((set_name, binding))
                message = f"`{block}.{member}` is at offset {there} in `{other}` but at {offset} in `{program}`"
                hint = "one buffer serves both, so declare the block once, in a file that both include"
                own = document.declaring("sets", set_name)
                key = ("sets", set_name, "bindings" if "bindings" in own.data["sets"][set_name] else "from")
                found = own.diagnostic(key, message, hint, f'"{binding}"')
                yield found._replace(severity="warning", code="set-block-mismatch")
