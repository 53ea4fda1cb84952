"""Shows a module's reflection, as tables or as JSON."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from rich.console import Console
from rich.table import Table
from rich.text import Text

from shaderpipe.cli.render import printable
from shaderpipe.reflect.layout import location_count, size_of
from shaderpipe.reflect.model import Descriptor, EntryPoint, Reflection, Varying
from shaderpipe.reflect.serialize import to_json
from shaderpipe.reflect.spelling import sized_by, spell, strides
from shaderpipe.reflect.types import Array, Image, Struct, Type

_Row = tuple[str, ...]
_NUMERIC = ("set", "binding", "count", "offset", "size", "id")


class _Table(NamedTuple):
    title: str
    headings: _Row
    rows: list[_Row]


def show(reflection: Reflection, format: Literal["text", "json"]) -> None:
    if format == "json":
        print(json.dumps(to_json(reflection)))
        return
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        # A file or a pipe has no edge, and a folded name cannot be searched for.
        console.width = 10_000
    version = "SPIR-V {}.{}".format(*reflection.version)
    console.print(printable(f"{version}: {', '.join(reflection.capabilities + reflection.extensions)}"))
    if not reflection.entry_points:
        console.print("a library, with no entry point")
    for entry in reflection.entry_points:
        console.print()
        console.print(printable(f"{entry.name}: {entry.stage.value.replace('_', ' ')} shader"), style="bold cyan")
        for fact in _facts(entry):
            console.print(printable(fact))
        for title, headings, rows in _tables(entry):
            if not rows:
                continue
            filled = [at for at in range(len(headings)) if any(row[at] for row in rows)]
            table = Table(box=None, pad_edge=False, header_style="dim")
            for at in filled:
                table.add_column(headings[at], justify="right" if headings[at] in _NUMERIC else "left", overflow="fold")
            for row in rows:
                table.add_row(*(printable(row[at]) for at in filled))
            console.print()
            console.print(printable(title), style="bold")
            with console.capture() as drawn:
                console.print(table, width=console.width - 2)
            for line in drawn.get().splitlines():
                console.print(Text.from_ansi(f"  {line.rstrip()}"), soft_wrap=True)


def _facts(entry: EntryPoint) -> Iterator[str]:
    if entry.workgroup_size:
        axes = zip(entry.workgroup_size, entry.workgroup_spec_ids, strict=True)
        yield "workgroup: " + " x ".join(f"{size}" if id is None else f"{size} (constant {id})" for size, id in axes)
    modes = [" ".join((name, *map(str, operands))) for name, operands in entry.modes if "LocalSize" not in name]
    if modes:
        yield f"modes: {', '.join(modes)}"


def _tables(entry: EntryPoint) -> Iterator[_Table]:
    language = entry.language
    for title, varyings, use in (
        ("Inputs", entry.inputs + entry.builtin_inputs, "read"),
        ("Outputs", entry.outputs + entry.builtin_outputs, "written"),
    ):
        yield _Table(title, ("location", "name", "type", "semantic", "notes"), [*_varyings(varyings, language, use)])
    headings = ("set", "binding", "name", "kind", "type", "count", "notes")
    yield _Table("Descriptors", headings, [_descriptor(each, language) for each in entry.descriptors])
    constants = entry.spec_constants
    yield _Table(
        "Specialization constants",
        ("id", "name", "type", "default"),
        [
            (str(each.id), each.name, spell(each.type, language), _default(each.default, each.type))
            for each in constants
        ],
    )
    yield _Table(
        "Variables",
        ("name", "storage", "type", "use"),
        [
            (each.name, each.storage, spell(each.type, language), _notes(_flags(each, "read", "written", "passed")))
            for each in entry.variables
        ],
    )

    blocks = [(f"set {each.set}, binding {each.binding}", each.type, 0) for each in entry.descriptors]
    blocks += [(f"push constants from offset {each.offset}", each.type, each.offset) for each in entry.push_constants]
    blocks += [("shader record", each.type, 0) for each in entry.variables if each.storage == "ShaderRecordBufferKHR"]
    blocks += [("by reference", type, 0) for type in entry.pointees]
    blocks += [("in a descriptor heap", type, 0) for type in entry.heap_blocks]
    for place, block, start in blocks:
        if isinstance(block, Struct):
            size = f"{size_of(block) - start} bytes"
            if block.members and isinstance(last := block.members[-1].type, Array) and last.length is None:
                size += f" + {last.stride} for each element"
            rows = [*_members(block, language, 0, start, 0, "")]
            yield _Table(f"{block.name or 'Block'}: {place}, {size}", ("offset", "size", "name", "type", "notes"), rows)


def _varyings(varyings: Sequence[Varying], language: str, use: str, indent: str = "") -> Iterator[_Row]:
    for varying in varyings:
        place = varying.builtin or ""
        if varying.location is not None:
            more = 0 if varying.members else location_count(varying.type) - 1
            place = f"{varying.location}-{varying.location + more}" if more > 0 else str(varying.location)
        notes = _notes(
            [f"component {varying.component}"] * bool(varying.component),
            [f"index {varying.index}"] * bool(varying.index),
            sorted(varying.decorations),
            [f"not {use}"] * (not getattr(varying, use)),
        )
        type = spell(Array(varying.type, None) if varying.arrayed else varying.type, language)
        yield place, indent + varying.name, type, varying.semantic or "", notes
        yield from _varyings(varying.members, language, use, indent + "  ")


def _descriptor(descriptor: Descriptor, language: str) -> _Row:
    type = descriptor.type
    notes = _notes(
        [type.format] if isinstance(type, Image) and type.format else [],
        [f"attachment {descriptor.input_attachment}"] * (descriptor.input_attachment is not None),
        _flags(descriptor, "readonly", "writeonly"),
        sized_by(descriptor.spec_ids),
        ["unused"] * (not descriptor.used),
    )
    count = " x ".join("unbounded" if size is None else str(size) for size in descriptor.dimensions)
    kind = descriptor.kind.value.replace("_", " ")
    return str(descriptor.set), str(descriptor.binding), descriptor.name, kind, spell(type, language), count, notes


def _members(block: Struct, language: str, base: int, start: int, stop: int, indent: str) -> Iterator[_Row]:
    """The members and the gaps between `start` and `stop`. An array of structs shows its first element."""
    end = base + start
    for number, member in sorted(enumerate(block.members), key=lambda item: item[1].offset or 0):
        offset, type = base + (member.offset or 0), member.type
        if offset > end:
            yield str(end), str(offset - end), f"{indent}(padding)", "", ""
        size = "..." if isinstance(type, Array) and type.length is None else str(size_of(type))
        end, stride = max(end, offset + size_of(type)), 0
        while isinstance(type, Array):
            stride, type = type.stride or 0, type.element
        name = indent + (member.name or f"member {number}")
        yield str(offset), size, name, spell(member.type, language), _notes(strides(member.type))
        if isinstance(type, Struct):
            yield from _members(type, language, offset, 0, stride, indent + "  ")
    if base + stop > end:
        yield str(end), str(base + stop - end), f"{indent}(padding)", "", ""


def _default(value: float, type: Type) -> str:
    if isinstance(value, float) and size_of(type) < 8:
        return f"{value:.7g}"
    return str(value).lower()


def _flags(item: object, *names: str) -> list[str]:
    return [name for name in names if getattr(item, name)]


def _notes(*groups: Iterable[str]) -> str:
    return ", ".join(note for group in groups for note in group)
