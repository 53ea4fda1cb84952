"""Declares a block as plain words, and computes each access from the block's own offsets.

So any layout keeps its bytes, in a language that could not declare it.
"""

from typing import NamedTuple

from shaderpipe.reflect.layout import size_of
from shaderpipe.reflect.types import Array, Matrix, Struct, Type, Vector
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import Decoration, Op, StorageClass
from shaderpipe.spirv.module import Instruction
from shaderpipe.spirv.operands import ATOMICS, CHAINS, target_position

_MOST_COPIED = 64 << 10


class _View(NamedTuple):
    """What a pointer points to. Distances are in words."""

    type: Type
    offset: int = 0
    variable: int = 0
    """The id of a number to add to the offset, or 0."""
    aligned: bool = True
    """Whether that number is a multiple of 4."""
    step: int = 1
    """Between a vector's components."""

    def part(self, index: int) -> "_View":
        type, step = self.type, 1
        if isinstance(type, Struct):
            member = type.members[index]
            return self._replace(type=member.type, offset=self.offset + (member.offset or 0) // 4)
        if isinstance(type, Matrix):
            step = (type.stride or 0) // 4 if type.row_major else 1
        assert isinstance(type, Array | Matrix | Vector)
        inner = Vector(type.element, type.rows) if isinstance(type, Matrix) else type.element
        return self._replace(type=inner, offset=self.offset + index * self.stride(), step=step)

    def stride(self) -> int:
        if isinstance(self.type, Array) or (isinstance(self.type, Matrix) and not self.type.row_major):
            return (self.type.stride or 0) // 4
        return self.step


def as_words(editor: Editor, blocks: dict[int, Struct], in_fours: bool) -> None:
    """`blocks` has the variables at one binding, of which the first remains. A uniform one has its words `in_fours`."""
    _Words(editor, blocks, in_fours).rewrite()


class _Words:
    def __init__(self, editor: Editor, blocks: dict[int, Struct], in_fours: bool) -> None:
        variable = next(iter(blocks))
        self._editor, self._variable, self._in_fours = editor, variable, in_fours
        self._storage = editor.definitions[variable].operands[2]
        self._word, self._element = editor.number("uint"), editor.number("uint", 4 if in_fours else 1)
        self._views = {id: _View(block) for id, block in blocks.items()}
        self._fetched: dict[int, int] = {}
        self._declare(max(map(size_of, blocks.values())))

    def _declare(self, size: int) -> None:
        editor, stride = self._editor, 16 if self._in_fours else 4
        old = editor.type_of(self._variable).operands[0]
        if self._in_fours or self._storage == StorageClass.PushConstant:
            array = editor.define(Op.TypeArray, self._element, editor.constant(-(-size // stride)))
        else:
            array = editor.define(Op.TypeRuntimeArray, self._element)
        kind = Decoration.BufferBlock if editor.has(old, Decoration.BufferBlock) else Decoration.Block
        struct = editor.define_block(array, stride, kind, editor.name_of(old), "words")
        for each in editor.module.find(Op.MemberDecorate):
            if each.operands[0] == old and each.operands[2] in (Decoration.Coherent, Decoration.Volatile):
                editor.mark(self._variable, each.operands[2])
        editor.redeclare(self._variable, self._storage, struct)

    def rewrite(self) -> None:
        editor, views = self._editor, self._views
        for each in editor.each(*CHAINS, Op.CopyObject, Op.Load, Op.Store, Op.ArrayLength, *ATOMICS):
            operands = each.operands
            at = target_position(each.op)
            if (view := views.get(operands[at])) is None:
                continue
            editor.replace(each)
            self._fetched.clear()
            if each.op in (Op.Load, Op.Store) and size_of(view.type) > _MOST_COPIED:
                raise SpirvError(
                    f"it copies over {_MOST_COPIED >> 10} KiB at once, of a layout that must be read by words"
                )
            if each.op == Op.Load:
                editor.give(each, self._load(view, operands[0]))
            elif each.op == Op.Store:
                self._store(view, operands[1])
            elif each.op == Op.ArrayLength:
                tail = view.part(operands[3])
                words = editor.emit(Op.ArrayLength, self._word, self._variable, 0)
                editor.give(each, self._compute(Op.UDiv, self._compute(Op.ISub, words, tail.offset), tail.stride()))
            elif each.op in ATOMICS:
                self._atomic(each, at, view)
            else:
                views[operands[1]] = self._follow(view, operands[3:])

    def _compute(self, op: int, id: int, number: int) -> int:
        return self._editor.emit(op, self._word, id, self._editor.constant(number))

    def _follow(self, view: _View, indices: list[int]) -> _View:
        editor = self._editor
        for index in indices:
            if (literal := editor.literal(index)) is not None:
                view = view.part(literal)
                continue
            distance = self._compute(Op.IMul, editor.cast(index, "uint"), view.stride())
            variable = editor.emit(Op.IAdd, self._word, view.variable, distance) if view.variable else distance
            view = view.part(0)._replace(variable=variable, aligned=view.aligned and view.stride() % 4 == 0)
        return view

    def _position(self, view: _View) -> int:
        if view.variable and view.offset:
            return self._compute(Op.IAdd, view.variable, view.offset)
        return view.variable or self._editor.constant(view.offset)

    def _pointer(self, index: int) -> int:
        editor = self._editor
        type = editor.pointer(self._storage, self._element)
        return editor.emit(Op.AccessChain, type, self._variable, editor.constant(0), index)

    def _load(self, view: _View, type: int) -> int:
        editor = self._editor
        if parts := editor.parts(type):
            return editor.compose(type, [self._load(view.part(index), part) for index, part in enumerate(parts)])
        return editor.cast(self._fetch(view), editor.shape(type)[0])

    def _fetch(self, view: _View) -> int:
        editor = self._editor
        if not self._in_fours:
            return editor.emit(Op.Load, self._word, self._pointer(self._position(view)))
        if not view.aligned:
            position = self._position(view)
            four = editor.emit(Op.Load, self._element, self._pointer(self._compute(Op.ShiftRightLogical, position, 2)))
            return editor.emit(Op.VectorExtractDynamic, self._word, four, self._compute(Op.BitwiseAnd, position, 3))
        if (row := view.offset // 4) not in self._fetched:
            variable = view.variable and self._compute(Op.ShiftRightLogical, view.variable, 2)
            pointer = self._pointer(self._position(view._replace(offset=row, variable=variable)))
            self._fetched[row] = editor.emit(Op.Load, self._element, pointer)
        return editor.extract(self._fetched[row], view.offset % 4)

    def _store(self, view: _View, value: int) -> None:
        editor = self._editor
        if parts := editor.parts(editor.value_type(value)):
            for index in range(len(parts)):
                self._store(view.part(index), editor.extract(value, index))
        else:
            editor.store(self._pointer(self._position(view)), editor.cast(value, "uint"))

    def _atomic(self, each: Instruction, at: int, view: _View) -> None:
        if getattr(view.type, "kind", "") != "uint":
            raise SpirvError("it has an atomic `int` in a layout that must be read by words; make it a `uint`")
        each.operands[at] = self._pointer(self._position(view))
        self._editor.put(each)
