"""Structured buffers, byte address buffers, counters and each `tbuffer`, from texel buffers to storage buffers."""

from collections.abc import Collection, Mapping

from shaderpipe.compilers.dxbc.container import unexpected
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import OPERANDS, Decoration, Op, StorageClass
from shaderpipe.spirv.operands import id_operands

_ADDRESS_OPS = (Op.IAdd, Op.IMul, Op.ShiftRightLogical)


def _storage_class(editor: Editor) -> int:
    return StorageClass.StorageBuffer if editor.module.version >= (1, 3) else StorageClass.Uniform


def declare(editor: Editor, name: str, length: int | None = None) -> int:
    """A buffer of 32-bit words."""
    word, storage = editor.number("uint"), _storage_class(editor)
    if length is None:
        array = editor.define(Op.TypeRuntimeArray, word)
    else:
        array = editor.define(Op.TypeArray, word, editor.constant(length))
    kind = Decoration.BufferBlock if storage == StorageClass.Uniform else Decoration.Block
    return editor.variable(storage, editor.define_block(array, 4, kind, name, "data"))


def redirect(editor: Editor, buffers: Mapping[int, int], wide: Collection[int]) -> None:
    """Make each use of a texel buffer's variable a use of its storage buffer, and delete the former.

    A texel is one word, or four in the storage buffers that are `wide`.
    """
    word, zero = editor.number("uint"), editor.constant(0)
    pointer_type = editor.pointer(_storage_class(editor), word) if buffers else 0
    buffer_of = dict(buffers)

    def pointer(image: int, index: int, result: int = 0) -> int:
        return editor.emit(Op.AccessChain, pointer_type, buffer_of[image], zero, index, result=result)

    for each in editor.code:
        op, operands = each.op, each.operands
        if op == Op.ExtInst or buffer_of.keys().isdisjoint(id_operands(op, operands)):
            continue
        editor.replace(each)
        if op == Op.Load:
            buffer_of[operands[1]] = buffer_of[operands[2]]
        elif op == Op.ImageFetch and buffer_of[operands[2]] in wide:
            first = editor.emit(Op.IMul, word, operands[3], editor.constant(4))
            indices = [editor.emit(Op.IAdd, word, first, editor.constant(step)) for step in range(4)]
            words = [editor.emit(Op.Load, word, pointer(operands[2], index)) for index in indices]
            texel = editor.emit(Op.CompositeConstruct, editor.number("uint", 4), *words)
            convert = Op.CopyObject if operands[0] == editor.number("uint", 4) else Op.Bitcast
            editor.emit(convert, operands[0], texel, result=operands[1])
        elif op in (Op.ImageFetch, Op.ImageRead):
            value = editor.emit(Op.Load, word, pointer(operands[2], operands[3]))
            editor.emit(Op.CompositeConstruct, operands[0], *[value] * 4, result=operands[1])
        elif op == Op.ImageWrite:
            editor.store(pointer(operands[0], operands[1]), editor.emit(Op.CompositeExtract, word, operands[2], 0))
        elif op == Op.ImageTexelPointer:
            pointer(operands[2], operands[3], operands[1])
        elif op == Op.ImageQuerySize:
            editor.emit(Op.ArrayLength, word, buffer_of[operands[2]], 0, result=operands[1])
        else:
            raise unexpected("a structured or byte address buffer")
    editor.commit()
    for variable in buffers:
        editor.delete(variable)
    if buffers:
        _address_without_sign(editor)


def _address_without_sign(editor: Editor) -> None:
    """The library mixes `int` and `uint` in the arithmetic of an address. Vulkan allows that, and wgpu does not."""
    word, signed = editor.number("uint"), editor.number("int")
    values = (each for each in (*editor.definitions.values(), *editor.code) if each.op in OPERANDS)
    ints = {each.operands[1] for each in values if OPERANDS[each.op][1][:1] == "t" and each.operands[0] == signed}
    for each in editor.code:
        if each.op in _ADDRESS_OPS and each.operands[0] == word and not ints.isdisjoint(each.operands[2:]):
            editor.replace(each)
            operands = [editor.emit(Op.Bitcast, word, id) if id in ints else id for id in each.operands[2:]]
            editor.emit(each.op, word, *operands, result=each.operands[1])
    editor.commit()
