"""The checks that need every program: names under `[bindings]` that none has, and blocks in the engine's sets."""

from __future__ import annotations

import marshal
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from shaderpipe.config.document import Document, suggest
from shaderpipe.config.settings import Program
from shaderpipe.diagnostics import Diagnostic

if TYPE_CHECKING:
    from shaderpipe.reflect.model import EntryPoint

_NAMING = ("dynamic", "array_sizes", "vertex_formats")


def facts_of(program: Program, entries: Iterable[EntryPoint]) -> bytes:
    """What these checks need of one program. It is kept between builds, and is empty for most."""
    host, owned = program.host, {(binding.set, binding.binding): binding for binding in program.sets}
    if not (owned or host.dynamic or host.array_sizes or host.vertex_formats):
        return b""
    names: set[str] = set()
    offsets: set[tuple[tuple[str, ...], int]] = set()
    for entry in entries:
        names.update(varying.name for varying in entry.inputs)
        for descriptor in entry.descriptors:
            names.update((descriptor.name, getattr(descriptor.type, "name", "")))
            if binding := owned.get((descriptor.set, descriptor.binding)):
                block = (binding.set_name, binding.name, getattr(descriptor.type, "name", ""))
                members = getattr(descriptor.type, "members", ())
                offsets.update(((*block, member.name), member.offset) for member in members if member.name)
    return marshal.dumps((program.table, sorted(names), sorted(offsets)))


def check(document: Document, facts: Mapping[str, bytes], complete: bool) -> Iterator[Diagnostic]:
    """`facts` is by program. Unless they are `complete`, a name may belong to a program that has failed."""
    distinct = {data: name for name, data in sorted(facts.items(), reverse=True) if data}
    known = {name: marshal.loads(data) for data, name in sorted(distinct.items(), key=lambda item: item[1])}
    yield from _moved_members(document, {name: offsets for name, (_, _, offsets) in known.items()})
    if complete:
        yield from _unknown_names(document, ("bindings",), {name for _, names, _ in known.values() for name in names})
        for each in document.every():
            for written, table in each.data.get("programs", {}).items():
                own = [names for of, names, _ in known.values() if of == written] if "bindings" in table else []
                if own:
                    yield from _unknown_names(each, ("programs", written, "bindings"), set().union(*own))


def _unknown_names(document: Document, key: tuple[str, ...], names: set[str]) -> Iterator[Diagnostic]:
    table = document.data
    for part in key:
        table = table.get(part, {})
    for setting in _NAMING:
        for name in table.get(setting, ()):
            if name not in names:
                hint = suggest(name, names - {""}, "names")
                found = document.diagnostic((*key, setting), f"no shader has a `{name}`", hint, name)
                yield found._replace(severity="warning", code="unknown-name")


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
                key = ("sets", set_name, "bindings")
                found = document.declaring(*key[:2]).diagnostic(key, message, hint, f'"{binding}"')
                yield found._replace(severity="warning", code="set-block-mismatch")
