"""Works out where DXC puts each member of a block, and moves Slang's members there or says that they differ."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from shaderpipe.compilers.slang.hlsl.flags import Packing
from shaderpipe.reflect.layout import round_up
from shaderpipe.reflect.names import type_name
from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import Decoration, Op, StorageClass
from shaderpipe.spirv.module import Instruction, Module, decode_string

Member = tuple[str, str]
"""The name of a struct or a block, and that of one of its members."""

_WRAPPERS = ("_Array_", "_MatrixStorage_", "vk.BufferPointer")
_LAID_OUT = (StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.PushConstant)


class Move(NamedTuple):
    """An offset or a stride of Slang's that is not DXC's."""

    decoration: Instruction
    value: int
    member: Member
    """The one that it belongs to."""

    @property
    def kind(self) -> int:
        return self.decoration.operands[-2]


class _Extent(NamedTuple):
    alignment: int
    size: int


class Layout:
    """`placed` has the offsets that the author chose, with None for those that Slang already has right.

    `order` is that of members which the module may list in another.
    """

    def __init__(
        self, module: Module, packing: Packing, placed: Mapping[Member, int | None], order: Mapping[Member, int]
    ) -> None:
        self._packing, self._placed, self._order = packing, placed, order
        self._types = Builder(module)
        self._names = module.texts(Op.Name)
        self._members = {tuple(each.operands[:2]): each for each in module.find(Op.MemberName)}
        self._marks = {tuple(each.operands[:3]): each for each in module.find(Op.MemberDecorate)}
        self._extents: dict[tuple[int, bool], _Extent] = {}
        self._wanted: dict[Instruction, dict[int, Member]] = {}
        for pointer, _, storage, *_ in (each.operands for each in module.find(Op.Variable)):
            if storage in (*_LAID_OUT, StorageClass.ShaderRecordBufferKHR):
                block = self._types.definitions[self._types.pointee(pointer)]
                while block.op != Op.TypeStruct:
                    block = self._types.definitions[block.operands[1]]
                is_storage = self._types.has(block.operands[0], Decoration.BufferBlock)
                uniform = storage == StorageClass.Uniform and not is_storage
                self._measure(block.operands[0], uniform, ("", ""))

    def moves(self) -> Iterator[Move]:
        """Those of a member come before those of what holds it."""
        for decoration, values in self._wanted.items():
            yield from (Move(decoration, *each) for each in values.items() if each[0] != decoration.operands[-1])

    def is_shared(self, move: Move) -> bool:
        """Whether two blocks have one type in the module, and need two."""
        return len(self._wanted[move.decoration]) > 1

    def _want(self, decoration: Instruction | None, value: int, member: Member) -> None:
        if decoration:
            self._wanted.setdefault(decoration, {}).setdefault(value, member)

    def _measure(self, id: int, uniform: bool, member: Member) -> _Extent:
        if (id, uniform) not in self._extents:
            self._extents[id, uniform] = self._extent(self._types.definitions[id], uniform, member)
        return self._extents[id, uniform]

    def _extent(self, type: Instruction, uniform: bool, member: Member) -> _Extent:
        id, *operands = type.operands
        match type.op:
            case Op.TypeInt | Op.TypeFloat:
                return _Extent(operands[0] // 8, operands[0] // 8)
            case Op.TypeVector:
                return self._vector(self._measure(operands[0], uniform, member).size, operands[1])
            case Op.TypeArray | Op.TypeRuntimeArray:
                length = self._types.definitions[operands[1]].operands[-1] if operands[1:] else 1
                stride, extent = self._series(self._measure(operands[0], uniform, member), length, uniform)
                marks = (each for each in self._types.decorations(id) if each.operands[1] == Decoration.ArrayStride)
                self._want(next(marks, None), stride, member)
                return extent
            case Op.TypeStruct:
                return self._struct(id, operands, uniform, member)
        return _Extent(8, 8)  # A pointer.

    def _vector(self, lane: int, count: int) -> _Extent:
        return _Extent(lane * (1 if self._packing in ("dx", "scalar") else 4 if count == 3 else count), lane * count)

    def _series(self, element: _Extent, length: int, uniform: bool) -> tuple[int, _Extent]:
        """The stride and the extent of an array, or of a matrix."""
        alignment = round_up(element.alignment, 16 if uniform and self._packing != "scalar" else 1)
        stride = round_up(element.size, alignment)
        # Direct3D lets the next member into what the last element leaves free.
        last = element.size if self._packing == "dx" else stride
        return stride, _Extent(alignment, stride * (length - 1) + last)

    def _struct(self, id: int, types: list[int], uniform: bool, outer: Member) -> _Extent:
        name = self._names.get(id, "")
        # Slang wraps an array, a matrix or a pointer in a struct that the author never wrote.
        wrapper = len(types) == 1 and name.startswith(_WRAPPERS)
        members = [
            outer if wrapper else (type_name(name).rpartition(".")[2], self._member_name(id, at))
            for at in range(len(types))
        ]
        extents = [self._member(id, at, type, uniform, members[at]) for at, type in enumerate(types)]
        if wrapper:
            return extents[0]
        # The globals that have no `register(c#)` follow the highest of those that have one.
        chosen = {at: offset for at, each in enumerate(members) if (offset := self._placed.get(each)) is not None}
        end = size = 0
        for at in sorted(
            range(len(types)), key=lambda at: (at not in chosen, chosen.get(at, self._order.get(members[at], at)))
        ):
            mark = self._marks.get((id, at, Decoration.Offset))
            if mark and members[at] in self._placed:
                offset = chosen.get(at, mark.operands[3])
            else:
                offset = self._next_offset(end, self._types.definitions[types[at]], extents[at], uniform)
            self._want(mark, offset, members[at])
            end = offset + extents[at].size
            size = max(size, end)
        alignment = max((each.alignment for each in extents), default=1)
        alignment = round_up(alignment, 16 if uniform and self._packing != "scalar" else 1)
        return _Extent(alignment, size if uniform and self._packing == "dx" else round_up(size, alignment))

    def _member_name(self, id: int, at: int) -> str:
        return decode_string(self._members[id, at].operands, 2)[0] if (id, at) in self._members else ""

    def _member(self, struct: int, at: int, id: int, uniform: bool, member: Member) -> _Extent:
        """A matrix has its order and its stride from the member that holds it, through any arrays."""
        chain = [self._types.definitions[id]]
        while chain[-1].op in (Op.TypeArray, Op.TypeRuntimeArray):
            chain.append(self._types.definitions[chain[-1].operands[1]])
        if chain[-1].op == Op.TypeMatrix:
            matrix, column, columns = chain[-1].operands
            _, scalar, rows = self._types.definitions[column].operands
            lanes, length = (columns, rows) if (struct, at, Decoration.RowMajor) in self._marks else (rows, columns)
            vector = self._vector(self._measure(scalar, uniform, member).size, lanes)
            for each in chain:
                self._extents.pop((each.operands[0], uniform), None)
            stride, extent = self._series(vector, length, uniform)
            self._extents[matrix, uniform] = (
                extent._replace(alignment=stride) if uniform and self._packing == "dx" else extent
            )
            self._want(self._marks.get((struct, at, Decoration.MatrixStride)), stride, member)
        return self._measure(id, uniform, member)

    def _next_offset(self, end: int, type: Instruction, extent: _Extent, uniform: bool) -> int:
        """A vector needs only its components' alignment, as long as it does not straddle 16 bytes."""
        if type.op != Op.TypeVector or not (self._packing == "relaxed" or (self._packing == "dx" and uniform)):
            return round_up(end, extent.alignment)
        lane = extent.size // type.operands[2]
        offset = round_up(end, lane if lane <= 4 else extent.alignment)
        return round_up(offset, 16) if offset % 16 + min(extent.size, 16) > 16 else offset
