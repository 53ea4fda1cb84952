"""What reflection says of each declaration: offsets, bindings, locations, and the stage at the other end."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from shaderpipe.diagnostics import Related
from shaderpipe.lsp.views import StageView, View
from shaderpipe.reflect.layout import location_count, size_of
from shaderpipe.reflect.model import Descriptor
from shaderpipe.reflect.spelling import spell, strides
from shaderpipe.reflect.types import Array, Member, Struct, Type
from shaderpipe.source.outline import Declaration
from shaderpipe.source.search import Declarations, Sought
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate.footprint import Leaf, Sides, sides_of
from shaderpipe.stages.validate.unit import Unit, dotted, hops


class Note(NamedTuple):
    declaration: Declaration
    text: str
    """In Markdown."""
    inlay: str = ""
    """What to show beside the declaration."""
    peers: tuple[Related, ...] = ()
    """For a varying, the outputs that feed it or the inputs that it feeds."""
    root: str = ""
    """The resource through which it is reached. One struct can lie differently in two."""


def notes_of(view: View, file: str) -> Iterator[Note]:
    units = {
        number: Unit(number, each.entry, each.shader.stage, each.entry.language, "")
        for number, each in enumerate(view.stages)
        if each.entry
    }
    sides = {number: sides_of(unit) for number, unit in units.items()}
    chain = list(hops(list(units.values()))) if view.is_whole else []
    for number, unit in units.items():
        stage = view.stages[number]
        if stage.declarations and file in stage.declarations.code:
            notes = [*_Resources(stage.declarations, unit).notes(), *_varyings(view, unit, sides, chain)]
            for side in sides[number] if unit.language == "glsl" else ():
                notes += _blocks(stage.declarations, unit, side)
            yield from (each for each in notes if each.declaration.statement.file == file)


def _varyings(view: View, unit: Unit, sides: dict[int, Sides], chain: list[tuple[Unit, Unit]]) -> Iterator[Note]:
    before = next((producer for producer, consumer in chain if consumer is unit), None)
    after = next((consumer for producer, consumer in chain if producer is unit), None)
    for leaf in (*sides[unit.shader].inputs, *sides[unit.shader].outputs):
        is_input = leaf.role == "input"
        # Linking moves an input with a semantic to its output's location, which takes both stages to know.
        unplaced = is_input and leaf.varying.semantic and not view.is_whole and unit.stage is not Stage.VERTEX
        if unplaced or not (declaration := _varying(view.stages[unit.shader], leaf)):
            continue
        place = _place(leaf)
        text = f"{leaf}\n\n{leaf.role.capitalize()} of {unit} at **{place}**."
        other = before if is_input else after
        across = [] if other is None else sides[other.shader].outputs if is_input else sides[other.shader].inputs
        met = [each for each in across if _meet(each, leaf)]
        if other and not met:
            text += f" No {'output' if is_input else 'input'} of {other} is there."
        peers = tuple(_peer(view.stages[each.unit.shader], each) for each in met)
        yield Note(declaration, text, place if unit.language != "glsl" else "", peers)


def _blocks(declarations: Declarations, unit: Unit, side: list[Leaf]) -> Iterator[Note]:
    """Each of GLSL's blocks of varyings as a whole."""
    for _, group in groupby((leaf for leaf in side if leaf.root.members), key=lambda leaf: id(leaf.root)):
        members = list(group)
        block, role = members[0].root, members[0].role
        if found := _surely(declarations, Sought((block.name,), role)):
            rows = "".join(f"\n- {leaf} at {_place(leaf)}" for leaf in members)
            yield Note(found, f"{unit.declare(block.type, block.name)}\n\n{role.capitalize()}s of {unit}:\n{rows}")


def _place(leaf: Leaf) -> str:
    first, count = leaf.start // 4, location_count(leaf.type)
    return f"locations {first} to {first + count - 1}" if count > 1 else leaf.place


def _meet(first: Leaf, second: Leaf) -> bool:
    same_rate = ("Patch" in first.decorations) == ("Patch" in second.decorations)
    return same_rate and not first.slots.keys().isdisjoint(second.slots)


def _varying(stage: StageView, leaf: Leaf) -> Declaration | None:
    sought = Sought(leaf.path, leaf.role, leaf.varying.semantic or "")
    found = stage.declarations and _surely(stage.declarations, sought)
    return found if found and (found.name == leaf.path[-1] or leaf.varying.semantic) else None


def _peer(stage: StageView, leaf: Leaf) -> Related:
    if leaf.role == "output":
        does = "Written as" if leaf.varying.written else "Declared, but never written, as"
    else:
        does = "Read as" if leaf.varying.read else "Declared, but never read, as"
    message, found = f"{does} {leaf} by {leaf.unit}", _varying(stage, leaf)
    if found is None:
        return Related(stage.shader.file, None, message)
    return stage.sources.place(found.statement.file, found.offset, message)


def _surely(declarations: Declarations, sought: Sought) -> Declaration | None:
    return declarations.sure(lambda: declarations.declaration(sought))


class _Resources:
    def __init__(self, declarations: Declarations, unit: Unit) -> None:
        self._declarations, self._unit = declarations, unit
        self._described: set[tuple[Struct, int]] = set()

    def notes(self) -> Iterator[Note]:
        entry = self._unit.entry
        for descriptor in entry.descriptors:
            place = f"set {descriptor.set}, binding {descriptor.binding}"
            text = f"{descriptor.kind.value.replace('_', ' ').capitalize()} at **{place}**.{_count(descriptor)}"
            yield from self._variable(descriptor.name, descriptor.type, text, place)
        for block in entry.push_constants:
            text = f"**Push constants** from offset {block.offset}."
            yield from self._variable(block.name, block.type, text)
        for variable in entry.variables:
            if variable.storage == "ShaderRecordBufferKHR":
                yield from self._variable(variable.name, variable.type, "**Shader record.**")
        for constant in entry.spec_constants:
            text = f"Specialization constant with **id {constant.id}**."
            yield from self._variable(constant.name, constant.type, text)
        for type in (*entry.pointees, *entry.heap_blocks):
            yield from self._struct(type, None, 0)

    def _variable(self, name: str, type: Type, text: str, inlay: str = "") -> Iterator[Note]:
        path = name.removeprefix("entryPointParams.").split(".")
        self._described.clear()
        return (each._replace(root=path[0]) for each in self._describe(path, type, text, inlay))

    def _describe(self, path: list[str], type: Type, text: str, inlay: str) -> Iterator[Note]:
        found = self._named(path)
        if found is None:
            # Slang gathers loose uniforms in a block that the source does not have.
            if isinstance(type, Struct) and type.name in ("GlobalParams", "EntryPointParams"):
                for member, padding in _padded(type, 0):
                    if loose := self._named([member.name]):
                        note = self._member(loose, member, padding, type)
                        yield note._replace(text=f"{note.text}\n\nIn a block of Slang's making: {text}")
                        yield from self._struct(member.type, loose, 0)
            return
        has_body = bool(found.statement.members())
        if isinstance(type, Struct) and not has_body and (inner := _wrapped(type)):
            type = inner
        if isinstance(type, Struct | Array):
            text += f"\n\n{self._layout(type)}"
        inlay = inlay if self._unit.language != "glsl" else ""  # GLSL's author has written it there.
        yield Note(found, f"{self._unit.declare(type, dotted(path))}\n\n{text}", inlay)
        yield from self._members(type, found, 0) if has_body else self._struct(type, found, 0)

    def _named(self, path: list[str]) -> Declaration | None:
        """For a part that only the compiler has, such as the counter of a buffer, it is what holds that."""
        found = _surely(self._declarations, Sought(tuple(path)))
        return found if found and found.name in path else None

    def _struct(self, type: Type, holder: Declaration | None, stride: int) -> Iterator[Note]:
        """For a struct or an array of them, and for all that is inside. `holder` is a variable of this type."""
        type, stride = _element(type, stride)
        if not isinstance(type, Struct) or (type, stride) in self._described:
            return
        self._described.add((type, stride))
        declared = self._declarations.declared(type.name, "type", "block")
        if len(declared) == 1:
            within = f" In an array, each takes {stride}." if stride > size_of(type) else ""
            yield Note(declared[0], f"`{type.name}`\n\n{self._layout(type, stride, within)}")
        if len(declared) < 2 and (owner := declared[0] if declared else holder):
            yield from self._members(type, owner, stride)

    def _members(self, type: Type, owner: Declaration, stride: int) -> Iterator[Note]:
        for member, padding in _padded(type, stride) if isinstance(type, Struct) else ():
            if found := self._declarations.sure(partial(self._declarations.member, owner, member.name)):
                yield self._member(found, member, padding, type)
                yield from self._struct(member.type, found, 0)

    def _member(self, declaration: Declaration, member: Member, padding: int, block: Type) -> Note:
        details = "".join(f", {each}" for each in strides(member.type))
        after = f"{padding} bytes of padding follow." if padding else "No padding follows."
        text = f"**Offset {member.offset}** in `{spell(block)}`, {_size(member.type)}{details}. {after}"
        inlay = f"offset {member.offset}" + f", then {padding} of padding" * bool(padding)
        return Note(declaration, f"{self._unit.declare(member.type, member.name)}\n\n{text}", inlay)

    def _layout(self, type: Type, stride: int = 0, more: str = "") -> str:
        text = f"{_size(type).capitalize()}.{more}"
        type, stride = _element(type, stride)
        if not isinstance(type, Struct):
            return text
        rows = [text, "", "| Offset | Size | Padding | Member |", "|--:|--:|--:|:--|"]
        for member, padding in _padded(type, stride):
            size = "" if _is_open(member.type) else size_of(member.type)
            rows.append(
                f"| {member.offset} | {size} | {padding or ''} | {self._unit.declare(member.type, member.name)} |"
            )
        return "\n".join(rows)


def _padded(struct: Struct, stride: int) -> Iterator[tuple[Member, int]]:
    """Each member, with the bytes between its end and the next one, or the next element of an array."""
    members = sorted((each for each in struct.members if each.offset is not None), key=lambda each: each.offset or 0)
    for member, limit in zip(members, [*(each.offset or 0 for each in members[1:]), stride], strict=False):
        yield member, max(limit - (member.offset or 0) - size_of(member.type), 0)


def _element(type: Type, stride: int) -> tuple[Type, int]:
    """Of the innermost array, with its stride."""
    return _element(type.element, type.stride or 0) if isinstance(type, Array) else (type, stride)


def _wrapped(block: Struct) -> Type | None:
    """What a `StructuredBuffer` or a `ConstantBuffer` holds, if the compiler has put a block around that."""
    match block.members:
        case (only,) if only.name.startswith("__member") or _is_open(only.type):
            return only.type
    return None


def _is_open(type: Type) -> bool:
    return isinstance(type, Array) and type.length is None


def _size(type: Type) -> str:
    last = type.members[-1].type if isinstance(type, Struct) and type.members else type
    if not (isinstance(last, Array) and _is_open(last)):
        start = min((each.offset or 0 for each in type.members), default=0) if isinstance(type, Struct) else 0
        return f"{size_of(type) - start} bytes" + f", up to {size_of(type)}" * bool(start)
    if size_of(type):
        return f"{size_of(type)} bytes, and {last.stride} for each element"
    return f"{last.stride} bytes for each element"


def _count(descriptor: Descriptor) -> str:
    if not descriptor.dimensions:
        return ""
    return " An array of any size." if descriptor.count is None else f" An array of {descriptor.count}."
