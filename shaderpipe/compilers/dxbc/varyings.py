"""Gives each input and output a variable of its own, with its semantic and its type.

fxc packs several into a register, and the library declares one vector for the register. Such a vector could not be
paired by semantic, and Vulkan does not let a `float` and a `uint` share a location.
"""

from typing import NamedTuple

from shaderpipe.compilers.dxbc.container import Refused, unexpected
from shaderpipe.compilers.dxbc.signatures import Element, Signatures
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import BuiltIn, Decoration, GLSLstd450, Op, StorageClass
from shaderpipe.spirv.module import Instruction
from shaderpipe.spirv.operands import CHAINS, id_operands
from shaderpipe.spirv.stage import Stage

_INPUT, _OUTPUT = StorageClass.Input, StorageClass.Output
_PER_VERTEX = {
    (Stage.GEOMETRY, _INPUT),
    (Stage.TESS_CONTROL, _INPUT),
    (Stage.TESS_CONTROL, _OUTPUT),
    (Stage.TESS_EVALUATION, _INPUT),
}
_INTERPOLATES = (GLSLstd450.InterpolateAtCentroid, GLSLstd450.InterpolateAtSample, GLSLstd450.InterpolateAtOffset)


class _Packed(NamedTuple):
    """One of the library's variables."""

    id: int
    storage: int
    vertices: int | None
    """The id of the length of its array, if it has a value for each vertex."""
    scalar: int
    registers: range
    components: range
    ranged: bool
    """Whether it is an array of registers."""


class _Lane(NamedTuple):
    """One component of one of our variables."""

    variable: int
    element: Element
    at: int


class _Place(NamedTuple):
    packed: _Packed
    indices: tuple[int, ...]


def unpack(editor: Editor, stage: Stage, signatures: Signatures, version: tuple[int, int]) -> None:
    lanes: dict[tuple[int, int, int], _Lane] = {}
    old: list[_Packed] = []
    if stage is Stage.TESS_CONTROL:
        _place_passed_through(editor, signatures.outputs)
    for storage, elements in ((_INPUT, signatures.inputs), (_OUTPUT, signatures.outputs)):
        has_patch = (stage, storage) in ((Stage.TESS_CONTROL, _OUTPUT), (Stage.TESS_EVALUATION, _INPUT))
        # The library puts patch constants after the control points, which it has counted in two ways.
        first = len(elements) if version < (1, 8) else max((each.register + 1 for each in elements), default=0)
        located = [each.operands[1] for each in editor.variables(storage)]
        located = [id for id in located if editor.decoration(id, Decoration.Location) is not None]
        patch = [id for id in located if editor.has(id, Decoration.Patch)]
        arrayed = (stage, storage) in _PER_VERTEX
        side = _Side(editor, stage, storage, lanes)
        points = [_packed(editor, id, 0, arrayed) for id in located if id not in patch]
        side.declare(elements, points, arrayed)
        old += points
        if has_patch:
            constants = [_packed(editor, id, first, False) for id in patch]
            side.declare(signatures.patch, constants, arrayed=False, patch=True)
            old += constants
    _Rewriter(editor, lanes).rewrite(old)
    for each in old:
        editor.delete(each.id)


def _place_passed_through(editor: Editor, outputs: list[Element]) -> None:
    """Where a hull shader only copies its control points, release 1.2 puts all of a register's at component 0."""
    chains = {each.operands[1]: each.operands[2] for each in editor.code if each.op == Op.AccessChain}
    copies: dict[int | None, list[list[int]]] = {}
    for each in (each for each in editor.code if each.op == Op.CopyMemory):
        ends = [chains.get(id, id) for id in each.operands[:2]]
        if not any(editor.decoration(id, Decoration.Component) for id in ends):
            copies.setdefault(editor.decoration(ends[0], Decoration.Location), []).append(ends)
    for register, group in copies.items():
        elements = [each for each in outputs if each.register == register]
        if len({target for target, _ in group}) == len(group) == len(elements) > 1:
            for element, ends in zip(elements, group, strict=True):
                for id in ends:
                    editor.decorate(id, Decoration.Component, element.components.start)


def _packed(editor: Editor, id: int, first_location: int, arrayed: bool) -> _Packed:
    type, vertices, count = editor.type_of(id), None, None
    if arrayed and type.op == Op.TypeArray:
        type, vertices = editor.definitions[type.operands[1]], type.operands[2]
    if type.op == Op.TypeArray:
        type, count = editor.definitions[type.operands[1]], editor.literal(type.operands[2])
    scalar, width = type.operands[1:3] if type.op == Op.TypeVector else (type.operands[0], 1)
    register = (editor.decoration(id, Decoration.Location) or 0) - first_location
    component = editor.decoration(id, Decoration.Component) or 0
    registers, components = range(register, register + (count or 1)), range(component, component + width)
    return _Packed(id, editor.definitions[id].operands[2], vertices, scalar, registers, components, count is not None)


class _Side:
    """Declares a stage's inputs, or its outputs, at locations in the order of the signature."""

    def __init__(self, editor: Editor, stage: Stage, storage: int, lanes: dict[tuple[int, int, int], _Lane]) -> None:
        self._editor, self._stage, self._storage, self._lanes = editor, stage, storage, lanes
        self._location = 0

    def declare(self, elements: list[Element], old: list[_Packed], arrayed: bool, patch: bool = False) -> None:
        editor = self._editor
        vertices = self._vertices(old) if arrayed else None
        for element in elements:
            near = [each for each in old if element.register in each.registers]
            holders = [each for each in near if set(each.components) & set(element.components)]
            if near and not holders and element.accessed and not element.system:
                raise unexpected(element.semantic)
            if not holders and (element.system or (arrayed and not vertices)):
                continue
            type = editor.number(element.kind, len(element.components))
            id = editor.variable(self._storage, editor.type(Op.TypeArray, type, vertices) if vertices else type)
            editor.name(id, f"{element.semantic}:{element.semantic}")
            self._decorate(id, element, holders, patch)
            for holder in holders:
                for at, component in enumerate(element.components):
                    self._lanes[holder.id, element.register, component] = _Lane(id, element, at)

    def _vertices(self, old: list[_Packed]) -> int | None:
        """The length of this side's arrays, which may all be built-ins. None if the code touches none."""
        editor = self._editor
        positions = (each.operands[1] for each in editor.variables(self._storage))
        types = (
            editor.type_of(id) for id in positions if editor.decoration(id, Decoration.BuiltIn) == BuiltIn.Position
        )
        lengths = [each.vertices for each in old] + [each.operands[2] for each in types if each.op == Op.TypeArray]
        return next(filter(None, lengths), None)

    def _decorate(self, id: int, element: Element, holders: list[_Packed], patch: bool) -> None:
        fragment = self._stage is Stage.FRAGMENT
        is_target = fragment and self._storage == _OUTPUT
        self._editor.decorate(id, Decoration.Location, element.register if is_target else self._location)
        self._location += 1
        if is_target and element.components.start:
            self._editor.decorate(id, Decoration.Component, element.components.start)
        kinds = {each.operands[1] for holder in holders for each in self._editor.decorations(holder.id)}
        kinds |= {Decoration.Flat} if fragment and not is_target and element.kind != "float" else set()
        kinds |= {Decoration.Patch} if patch else set()
        for kind in sorted(kinds - {Decoration.Location, Decoration.Component, Decoration.Index}):
            self._editor.module.add(Op.Decorate, id, kind)


class _Rewriter:
    """Turns each load and store of a packed variable into those of the variables that it held."""

    def __init__(self, editor: Editor, lanes: dict[tuple[int, int, int], _Lane]) -> None:
        self._editor, self._lanes = editor, lanes

    def rewrite(self, old: list[_Packed]) -> None:
        editor, places = self._editor, {each.id: _Place(each, ()) for each in old}
        for each in editor.code:
            op, operands = each.op, each.operands
            if op == Op.ExtInst:
                if operands[3] in _INTERPOLATES and operands[4] in places:
                    editor.replace(each)
                    self._load(places[operands[4]], operands[0], operands[1], each)
            elif places.keys().isdisjoint(id_operands(op, operands)):
                continue
            elif op in CHAINS:
                editor.replace(each)
                packed, indices = places[operands[2]]
                places[operands[1]] = _Place(packed, (*indices, *operands[3:]))
            elif op == Op.Load:
                editor.replace(each)
                self._load(places[operands[2]], operands[0], operands[1])
            elif op == Op.Store:
                editor.replace(each)
                self._store(places[operands[0]], operands[1])
            elif op == Op.CopyMemory:
                editor.replace(each)
                self._copy(operands[0], operands[1], places)
            else:
                raise unexpected("an input or an output")
        editor.commit()

    def _copy(self, target: int, source: int, places: dict[int, _Place]) -> None:
        editor, type = self._editor, self._type(places.get(target) or places[source])
        value = self._load(places[source], type) if source in places else editor.emit(Op.Load, type, source)
        if target in places:
            self._store(places[target], value)
        else:
            editor.store(target, value)

    def _resolve(self, place: _Place) -> tuple[list[int], list[_Lane | None]]:
        """The index of the vertex if there is one, and where each component is. A gap in a register has no place."""
        packed, indices = place.packed, list(place.indices)
        if len(indices) < bool(packed.vertices) + packed.ranged:
            raise unexpected("an array of inputs or outputs")
        vertex = [indices.pop(0)] if packed.vertices else []
        literals = [self._editor.literal(id) for id in indices]
        if None in literals:
            raise Refused("the shader indexes its inputs or outputs by a variable, which is not supported")
        register = packed.registers.start + ((literals.pop(0) or 0) if packed.ranged else 0)
        components = [packed.components.start + (literals[0] or 0)] if literals else packed.components
        return vertex, [self._lanes.get((packed.id, register, component)) for component in components]

    def _type(self, place: _Place) -> int:
        return self._editor.vector(place.packed.scalar, len(self._resolve(place)[1]))

    def _pointer(self, storage: int, lane: _Lane, vertex: list[int], whole: bool) -> tuple[int, int]:
        """To a lane, or to the whole of its variable, with the type that is there."""
        editor, count = self._editor, len(lane.element.components)
        type = editor.number(lane.element.kind, count if whole else 1)
        indices = vertex if whole or count == 1 else [*vertex, editor.constant(lane.at)]
        if not indices:
            return lane.variable, type
        return editor.emit(Op.AccessChain, editor.pointer(storage, type), lane.variable, *indices), type

    def _load(self, place: _Place, type: int, result: int = 0, interpolation: Instruction | None = None) -> int:
        editor, (vertex, lanes) = self._editor, self._resolve(place)
        parts = []
        for lane, count in _runs(lanes):
            wanted = editor.vector(place.packed.scalar, count)
            if lane is None:
                parts.append(editor.emit(Op.Undef, wanted))
                continue
            pointer, own = self._pointer(place.packed.storage, lane, vertex, count > 1)
            if interpolation:
                value = editor.emit(Op.ExtInst, own, *interpolation.operands[2:4], pointer, *interpolation.operands[5:])
            else:
                value = editor.emit(Op.Load, own, pointer)
            parts.append(value if own == wanted else editor.emit(Op.Bitcast, wanted, value))
        return editor.emit(Op.CompositeConstruct if len(parts) > 1 else Op.CopyObject, type, *parts, result=result)

    def _store(self, place: _Place, value: int) -> None:
        editor, (vertex, lanes), at = self._editor, self._resolve(place), 0
        for lane, count in _runs(lanes):
            given, part = editor.vector(place.packed.scalar, count), value
            if lane and 1 < count < len(lanes):
                part = editor.emit(Op.VectorShuffle, given, value, value, *range(at, at + count))
            elif lane and count < len(lanes):
                part = editor.emit(Op.CompositeExtract, given, value, at)
            if lane:
                pointer, own = self._pointer(place.packed.storage, lane, vertex, count > 1)
                editor.store(pointer, part if own == given else editor.emit(Op.Bitcast, own, part))
            at += count


def _runs(lanes: list[_Lane | None]) -> list[tuple[_Lane | None, int]]:
    """The lanes in groups, each by its first and its length: a whole variable, or else one lane."""
    runs, at = [], 0
    while at < len(lanes):
        lane = lanes[at]
        count = len(lane.element.components) if lane and lane.at == 0 else 1
        if at + count > len(lanes):
            count = 1
        runs.append((lane, count))
        at += count
    return runs
