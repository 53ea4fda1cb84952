"""Reads an entry point's inputs and outputs."""

from __future__ import annotations

from dataclasses import replace

from shaderpipe.reflect import names
from shaderpipe.reflect.constants import Constants
from shaderpipe.reflect.layout import location_count
from shaderpipe.reflect.model import Varying
from shaderpipe.reflect.type_reader import TypeReader
from shaderpipe.reflect.types import Array, Matrix, Struct, Type
from shaderpipe.spirv.grammar import BUILTIN_NAMES, DECORATION_NAMES, BuiltIn, Decoration, Op, StorageClass
from shaderpipe.spirv.index import NO_DECORATIONS, Decorations, Index
from shaderpipe.spirv.stage import Stage
from shaderpipe.spirv.usage import READ, WRITE, Uses, combined

# These have a field of their own, or are part of the type.
_NOT_LISTED = frozenset(
    (
        Decoration.Location,
        Decoration.Component,
        Decoration.Index,
        Decoration.BuiltIn,
        Decoration.UserSemantic,
        Decoration.UserTypeGOOGLE,
        Decoration.ColMajor,
        Decoration.RowMajor,
        Decoration.MatrixStride,
    )
)
_PER_VERTEX_BUILTINS = (BuiltIn.Position, BuiltIn.PointSize, BuiltIn.ClipDistance, BuiltIn.CullDistance)
_NONE: frozenset[str] = frozenset()


class VaryingReader:
    def __init__(self, index: Index, constants: Constants, types: TypeReader, stage: Stage, language: str) -> None:
        self._index = index
        self._constants = constants
        self._types = types
        self._stage = stage
        self._language = language

    def read(self, id: int, type_id: int, uses: Uses) -> Varying:
        index = self._index
        variable = index.variables[id]
        type = self._types.read(type_id)
        decorations = index.decorations.get(id, NO_DECORATIONS)
        listed = self._listed(decorations)
        element, element_id = type, type_id
        while isinstance(element, Array) and index.type(element_id)[0] != Op.TypeStruct:
            element, element_id = element.element, index.type(element_id)[1][0]
        if isinstance(element, Struct) and element.members:
            # A compiler may put a block's qualifier on each of its members instead.
            each = (index.member_decorations.get((element_id, n), NO_DECORATIONS) for n in range(len(element.members)))
            listed |= frozenset.intersection(*map(self._listed, each))
        if variable.initialized:
            uses = {**uses, (): uses.get((), 0) | WRITE}

        arrayed = False
        if isinstance(type, Array) and self._is_arrayed(variable.storage, listed, decorations.get(Decoration.BuiltIn)):
            arrayed, type, type_id = True, type.element, index.type(type_id)[1][0]
            uses = _within_any(uses)
        type = _by_location(type)
        name, semantic, pinned = index.name(id), None, False
        if self._language != "glsl":
            name, semantic, pinned = names.varying(name)
        if not name and isinstance(element, Struct):
            name = element.name
        location = decorations.get(Decoration.Location)
        return self._varying(name, type, type_id, decorations, listed, location, uses, semantic, pinned, arrayed)

    def _is_arrayed(self, storage: int, listed: frozenset[str], builtin: int | None) -> bool:
        stage = self._stage
        if stage is Stage.FRAGMENT:
            return "PerVertexKHR" in listed
        if stage is Stage.MESH:
            return storage == StorageClass.Output and builtin != BuiltIn.PrimitiveIndicesNV
        if "Patch" in listed or (builtin is not None and builtin not in _PER_VERTEX_BUILTINS):
            return False
        if stage is Stage.TESS_EVALUATION or stage is Stage.GEOMETRY:
            return storage == StorageClass.Input
        return stage is Stage.TESS_CONTROL

    def _listed(self, decorations: Decorations) -> frozenset[str]:
        self._index.spend(len(decorations))
        kinds = decorations.keys() - _NOT_LISTED
        return frozenset(DECORATION_NAMES.get(kind) or str(kind) for kind in kinds) if kinds else _NONE

    def _varying(
        self,
        name: str,
        type: Type,
        type_id: int,
        decorations: Decorations,
        listed: frozenset[str],
        location: int | None,
        uses: Uses,
        semantic: str | None = None,
        pinned: bool = False,
        arrayed: bool = False,
    ) -> Varying:
        members = self._members(type, type_id, listed, location, uses) if isinstance(type, Struct) else ()
        builtin = decorations.get(Decoration.BuiltIn)
        flags = combined(uses)
        return Varying(
            name,
            type,
            members[0].location if members else location if builtin is None else None,
            decorations.get(Decoration.Component, 0),
            None if builtin is None else BUILTIN_NAMES.get(builtin) or str(builtin),
            self._index.semantic(decorations) or semantic,
            arrayed,
            listed,
            decorations.get(Decoration.Index, 0),
            bool(flags & READ),
            bool(flags & WRITE),
            members,
            pinned,
        )

    def _members(
        self, struct: Struct, id: int, inherited: frozenset[str], location: int | None, uses: Uses
    ) -> tuple[Varying, ...]:
        member_ids = self._index.type(id)[1]
        # Under None is what happens to the whole struct, and so to every member.
        by_member: dict[int | None, Uses] = {}
        for path, flags in uses.items():
            number = self._constants.literal(path[0]) if path else None
            inner, rest = by_member.setdefault(number, {}), () if number is None else path[1:]
            inner[rest] = inner.get(rest, 0) | flags
        whole = combined(by_member.get(None, {}))

        members = []
        for number, (member, member_id) in enumerate(zip(struct.members, member_ids, strict=False)):
            decorations = self._index.member_decorations.get((id, number), NO_DECORATIONS)
            location = decorations.get(Decoration.Location, location)
            inner = by_member.get(number, {})
            inner[()] = inner.get((), 0) | whole
            listed = inherited | self._listed(decorations)
            self._index.spend(len(listed))
            members.append(self._varying(member.name, member.type, member_id, decorations, listed, location, inner))
            if location is not None:
                location += location_count(member.type)
        return tuple(members)


def _within_any(uses: Uses) -> Uses:
    """What happens to the elements of an array, taken together."""
    inner: Uses = {}
    for path, flags in uses.items():
        inner[path[1:]] = inner.get(path[1:], 0) | flags
    return inner


def _by_location(type: Type) -> Type:
    """Slang passes a column-major matrix as its author's columns, which makes it GLSL's matrix of the same shape."""
    if isinstance(type, Array):
        return replace(type, element=_by_location(type.element))
    if isinstance(type, Matrix) and type.transposed and type.row_major:
        return Matrix(type.element, type.rows, type.columns)
    return type
