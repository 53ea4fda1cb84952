"""Builds the types that one entry point's interface refers to."""

from __future__ import annotations

from typing import Any

from shaderpipe.reflect import names
from shaderpipe.reflect.constants import Constants, scalar_type
from shaderpipe.reflect.spelling import spell
from shaderpipe.reflect.types import Array, Image, Matrix, Member, Opaque, Pointer, Struct, Type, Vector
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.binary import corrupt
from shaderpipe.spirv.grammar import DIM_NAMES, IMAGE_FORMAT_NAMES, TYPE_NAMES, Decoration, Op, StorageClass
from shaderpipe.spirv.index import NO_DECORATIONS, Index

MAX_DEPTH = 255
MAX_COMPONENTS = 65536

_DIMENSIONS: dict[str, Any] = {
    "1D": "1d",
    "2D": "2d",
    "3D": "3d",
    "Cube": "cube",
    "Rect": "rect",
    "Buffer": "buffer",
    "SubpassData": "subpass",
    "TileImageDataEXT": "tile",
}
_OPAQUE_NAMES = {Op.TypeSampler: "sampler", Op.TypeAccelerationStructureKHR: "acceleration_structure"}

# A member's decorations give the layout of the matrices in it, through any arrays: their stride, and if row-major.
_MatrixLayout = tuple[int | None, bool]
_NO_LAYOUT: _MatrixLayout = (None, False)
# A type, how deeply it nests, and how many parts it has when written out in full.
_Built = tuple[Type, int, int]


class TypeReader:
    def __init__(self, index: Index, constants: Constants, language: str) -> None:
        self._index = index
        self._constants = constants
        self._language = language
        self._built: dict[tuple[int, _MatrixLayout], _Built] = {}
        self._pointers: dict[int, int] = {}
        self._pointee_ids: list[int] = []

    def read(self, id: int) -> Type:
        type, depth, parts = self._build(id, _NO_LAYOUT, 0)
        # Sizing each level of a type walks all that is below it.
        self._index.spend(parts * (1 + depth // 8))
        return type

    def pointees(self) -> tuple[Type, ...]:
        """What the pointers read so far point to, then the structs that the shader reaches by a raw address."""
        index = self._index
        pointees: list[Type] = []
        self._follow(pointees)
        index.spend(len(index.forward_pointers))
        for id in sorted(index.forward_pointees(), key=index.name):
            if index.type(id)[0] == Op.TypeStruct:
                self._pointer_index(id)
        self._follow(pointees)
        return tuple(pointees)

    def _follow(self, pointees: list[Type]) -> None:
        while len(pointees) < len(self._pointee_ids):
            pointees.append(self.read(self._pointee_ids[len(pointees)]))

    def _pointer_index(self, pointee: int) -> int:
        if pointee not in self._pointers:
            self._pointers[pointee] = len(self._pointee_ids)
            self._pointee_ids.append(pointee)
        return self._pointers[pointee]

    def _build(self, id: int, layout: _MatrixLayout, level: int) -> _Built:
        built = self._built.get((id, layout))
        if built is None and level <= MAX_DEPTH:
            op, operands = self._index.type(id)
            if op == Op.TypeStruct:
                built = self._struct(id, operands, level)
            elif op == Op.TypeArray or op == Op.TypeRuntimeArray:
                element, depth, parts = self._build(operands[0], layout, level + 1)
                built = self._array(id, element, operands[1] if op == Op.TypeArray else None), depth + 1, parts + 1
            else:
                built = self._leaf(id, op, operands, layout), 0, 1
            self._built[id, layout] = built
        if built is None or built[1] > MAX_DEPTH:
            raise SpirvError(f"a type contains itself, or nests past the limit of {MAX_DEPTH} levels")
        return built

    def _struct(self, id: int, member_types: list[int], level: int) -> _Built:
        index = self._index
        index.spend(len(member_types))
        members = []
        deepest, total = 0, 1
        for number, member_type in enumerate(member_types):
            decorations = index.member_decorations.get((id, number), NO_DECORATIONS)
            layout = (decorations.get(Decoration.MatrixStride), Decoration.RowMajor in decorations)
            type, depth, parts = self._build(member_type, layout, level + 1)
            members.append(Member(index.member_name(id, number), type, decorations.get(Decoration.Offset)))
            deepest, total = max(deepest, depth), total + parts
        make = Struct if self._language == "glsl" else names.struct
        return make(index.name(id), tuple(members)), deepest + 1, total

    def _array(self, id: int, element: Type, length_id: int | None) -> Array:
        stride = self._index.decorations.get(id, NO_DECORATIONS).get(Decoration.ArrayStride)
        if length_id is None:
            return Array(element, None, stride)
        length = self._constants.value(length_id)
        self._index.spend(len(length.spec_ids))
        return Array(element, length.bits, stride, tuple(sorted(length.spec_ids)))

    def _leaf(self, id: int, op: int, operands: list[int], layout: _MatrixLayout) -> Type:
        index = self._index
        if op == Op.TypeVector:
            return self._vector(id, operands[0], operands[1])
        if op == Op.TypeVectorIdEXT:
            count = self._constants.literal(operands[1])
            return Opaque("specializable_vector") if count is None else self._vector(id, operands[0], count)
        if op == Op.TypeFloat or op == Op.TypeInt or op == Op.TypeBool:
            return scalar_type(index, id)
        if op == Op.TypeMatrix:
            element, rows = self._expect(operands[0], Op.TypeVector)[:2]
            shape = _count(id, operands[1]), _count(id, rows)
            return Matrix(scalar_type(index, element), *shape, *layout, transposed=self._language != "glsl")
        if op == Op.TypeImage:
            return self._image(operands, combined=False)
        if op == Op.TypeSampledImage:
            return self._image(self._expect(operands[0], Op.TypeImage), combined=True)
        if op == Op.TypePointer and operands[0] == StorageClass.PhysicalStorageBuffer:
            stride = index.decorations.get(id, NO_DECORATIONS).get(Decoration.ArrayStride)
            return Pointer(self._pointee_name(operands[1]), self._pointer_index(operands[1]), stride)
        return Opaque(_OPAQUE_NAMES.get(op) or TYPE_NAMES.get(op) or f"opcode {op}")

    def _vector(self, id: int, element: int, count: int) -> Vector:
        if not 1 <= count <= MAX_COMPONENTS:
            raise SpirvError(f"the vector %{id} has {count} components, outside the limits of 1 and {MAX_COMPONENTS}")
        return Vector(scalar_type(self._index, element), count)

    def _expect(self, id: int, op: int) -> list[int]:
        found, operands = self._index.type(id)
        if found != op:
            raise corrupt(f"%{id} is used as an OpType{TYPE_NAMES[op]}, and is not one")
        return operands

    def _pointee_name(self, id: int) -> str:
        """Found without building a struct, which may be the one that holds this pointer."""
        op, operands = self._index.type(id)
        if op in (Op.TypeFloat, Op.TypeInt, Op.TypeVector, Op.TypeMatrix):
            return spell(self._leaf(id, op, operands, _NO_LAYOUT), self._language)
        name = self._index.name(id)
        return name if self._language == "glsl" else names.type_name(name)

    def _image(self, operands: list[int], combined: bool) -> Image:
        sampled_type, dim, depth, arrayed, multisampled, sampled, format = operands[:7]
        dimension = _DIMENSIONS.get(DIM_NAMES.get(dim, ""))
        if dimension is None:
            raise corrupt(f"an image has the unknown dimension {dim}")
        return Image(
            dimension,
            scalar_type(self._index, sampled_type),
            arrayed=bool(arrayed),
            multisampled=bool(multisampled),
            depth=depth == 1,
            storage=sampled == 2 and dimension not in ("subpass", "tile"),
            format=_format_name(format) if format else None,
            combined=combined,
        )


def _count(id: int, count: int) -> int:
    if not 1 <= count <= 16:
        raise corrupt(f"the matrix %{id} has {count} rows or columns")
    return count


def _format_name(format: int) -> str:
    name = IMAGE_FORMAT_NAMES.get(format, str(format)).lower()
    return name.replace("snorm", "_snorm").replace("10a2", "10_a2").replace("r11fg11fb10f", "r11f_g11f_b10f")
