"""Declares one input or output for each location. What the author declared otherwise becomes a private copy."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderpipe.apis.wires import INTERPOLATIONS
from shaderpipe.interface.ports import Wire
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import Capability, Decoration, Op, StorageClass
from shaderpipe.spirv.module import Instruction


class _Leaf(NamedTuple):
    """A scalar or a vector in a variable."""

    variable: int
    path: tuple[int, ...]
    type: int
    key: tuple[int, int]
    """Its location and its blend source."""
    component: int


_Copies = list[tuple[int, Wire, list[_Leaf]]]
"""A new variable, with the parts of private ones that it holds."""


def rewire(editor: Editor, inputs: Sequence[Wire], outputs: Sequence[Wire]) -> None:
    marks = [each for each in editor.module.find(Op.MemberDecorate) if each.operands[2] != Decoration.BuiltIn]
    numbers = {(each.operands[0], each.operands[1], each.operands[2]): each.operands[-1] for each in marks}
    sides = [
        (storage, wires, [leaf for each in editor.variables(storage) for leaf in _leaves(editor, each, numbers)])
        for storage, wires in ((StorageClass.Input, inputs), (StorageClass.Output, outputs))
    ]
    before, after = (_declare(editor, *side) for side in sides)
    if before or after:
        inner = editor.begin_wrapper()
        for variable, _, leaves in before:
            _read(editor, variable, leaves)
        editor.emit(Op.FunctionCall, editor.type(Op.TypeVoid), inner)
        for variable, wire, leaves in after:
            _write(editor, variable, wire, leaves)
        editor.put(Instruction(Op.Return))
        editor.commit()


def _leaves(editor: Editor, variable: Instruction, numbers: dict[tuple[int, int, int], int]) -> list[_Leaf]:
    pointer, id = variable.operands[:2]
    source, location = editor.decoration(id, Decoration.Index) or 0, editor.decoration(id, Decoration.Location)

    def walk(type: int, path: tuple[int, ...], component: int) -> Iterator[_Leaf]:
        nonlocal location
        if editor.definitions[type].op not in (Op.TypeStruct, Op.TypeArray, Op.TypeMatrix):
            if location is not None:
                yield _Leaf(id, path, type, (location, source), component)
                location += 1
            return
        for index, part in enumerate(editor.parts(type)):
            location = numbers.get((type, index, Decoration.Location), location)
            yield from walk(part, (*path, index), numbers.get((type, index, Decoration.Component), component))

    return list(walk(editor.pointee(pointer), (), editor.decoration(id, Decoration.Component) or 0))


def _declare(editor: Editor, storage: int, wires: Sequence[Wire], leaves: list[_Leaf]) -> _Copies:
    copies: _Copies = []
    private = dict.fromkeys(each.variable for each in leaves)
    sharing = Counter(each.key for each in leaves)
    for wire in wires:
        type = editor.number(wire.kind, wire.length)
        own = [each for each in leaves if each.key == (wire.location, wire.blend_source)]
        if own and sharing[own[0].key] == 1 and (own[0].path, own[0].type) == ((), type):
            del private[variable := own[0].variable]
            editor.undecorate(variable, Decoration.Component, *INTERPOLATIONS.values())
            if storage == StorageClass.Input:
                editor.undecorate(variable, Decoration.Invariant)
        else:
            variable = editor.variable(storage, type)
            copies += [(variable, wire, own)] * bool(own)
        editor.decorate(variable, Decoration.Location, wire.location)
        if any(each.blend_source for each in wires):
            editor.decorate(variable, Decoration.Index, wire.blend_source)
        for decoration in wire.decorations:
            editor.mark(variable, decoration)
            if decoration == Decoration.Sample:
                editor.capability(Capability.SampleRateShading)
        editor.name(variable, wire.symbol)
    for variable in private:
        editor.unlist(variable)
        editor.undecorate(variable)
        _strip(editor, editor.type_of(variable).operands[0])
    editor.move(list(private), StorageClass.Private)
    return copies


def _strip(editor: Editor, type: int) -> None:
    if editor.definitions[type].op == Op.TypeStruct:
        editor.undecorate(type)
        editor.module.remove(each for each in editor.module.find(Op.MemberDecorate) if each.operands[0] == type)
    for part in set(editor.parts(type)):
        _strip(editor, part)


def _pointer(editor: Editor, leaf: _Leaf) -> int:
    type = editor.pointer(StorageClass.Private, leaf.type)
    return (
        editor.emit(Op.AccessChain, type, leaf.variable, *map(editor.constant, leaf.path))
        if leaf.path
        else leaf.variable
    )


def _read(editor: Editor, variable: int, leaves: list[_Leaf]) -> None:
    value = editor.emit(Op.Load, editor.type_of(variable).operands[0], variable)
    for leaf in leaves:
        kind, count = editor.shape(leaf.type)
        if leaf.type != editor.value_type(value):
            parts = editor.components(value)[leaf.component : leaf.component + count]
            editor.store(_pointer(editor, leaf), editor.compose(leaf.type, [editor.cast(each, kind) for each in parts]))
        else:
            editor.store(_pointer(editor, leaf), value)


def _write(editor: Editor, variable: int, wire: Wire, leaves: list[_Leaf]) -> None:
    type = editor.type_of(variable).operands[0]
    parts = [editor.value(Op.Constant, editor.number(wire.kind), 0)] * wire.length
    for leaf in leaves:
        value = editor.emit(Op.Load, leaf.type, _pointer(editor, leaf))
        if leaf.type == type:
            return editor.store(variable, value)
        own = [editor.cast(each, wire.kind) for each in editor.components(value)]
        parts[leaf.component : leaf.component + len(own)] = own
    return editor.store(variable, editor.compose(type, parts))
