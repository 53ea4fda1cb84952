"""Rewrites the instructions that naga, wgpu's translator, refuses or reads with another meaning."""

from shaderpipe.apis.passes import arithmetic
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import OPERANDS, Op
from shaderpipe.spirv.grammar import GLSLstd450 as Std
from shaderpipe.spirv.module import Instruction

_SAMPLES = (*range(Op.ImageSampleImplicitLod, Op.ImageFetch), Op.ImageGather, Op.ImageDrefGather)
_LOD, _CONST_OFFSET = 0x2, 0x8
_LAYER_COMPONENT = {0: 1, 1: 2, 3: 3}
"""By the image's dimension."""
_SIGNED = (Op.SDiv, Op.SRem, Op.SMod, Op.SNegate, Op.ShiftRightArithmetic, Op.BitFieldSExtract, Op.ConvertSToF)
_UNSIGNED = (Op.UDiv, Op.UMod, Op.ShiftRightLogical, Op.BitFieldUExtract, Op.ConvertUToF)
_KINDS = {
    **dict.fromkeys((*_SIGNED, *range(Op.SGreaterThan, Op.SLessThanEqual + 1, 2)), "int"),
    **dict.fromkeys((*_UNSIGNED, *range(Op.UGreaterThan, Op.ULessThanEqual + 1, 2)), "uint"),
    **dict.fromkeys((Op.IAdd, Op.ISub, Op.IMul, Op.IEqual, Op.INotEqual, Op.ShiftLeftLogical, Op.BitCount), ""),
    **dict.fromkeys((Op.BitwiseOr, Op.BitwiseXor, Op.BitwiseAnd, Op.Not), ""),
}
"""What each takes its operands for. With "", either will do if all agree."""
_FUNCTION_KINDS = {
    **dict.fromkeys((Std.SAbs, Std.SSign, Std.SMin, Std.SMax, Std.SClamp, Std.FindSMsb), "int"),
    **dict.fromkeys((Std.UMin, Std.UMax, Std.UClamp, Std.FindUMsb), "uint"),
    Std.FindILsb: "",
}


def lower(editor: Editor) -> None:
    """Naga has `inverse` and `outerProduct` only on its way to Vulkan and OpenGL."""
    arithmetic.expand_functions(editor)
    arithmetic.expand_carries(editor)
    _match_signs(editor)
    _lower_images(editor)


def _match_signs(editor: Editor) -> None:
    """In SPIR-V the opcode says whether numbers are signed. Naga goes by their types."""
    for each in editor.each(Op.ExtInst, *_KINDS):
        start, kinds = (4, _FUNCTION_KINDS) if each.op == Op.ExtInst else (2, _KINDS)
        if (kind := kinds.get(each.operands[3] if each.op == Op.ExtInst else each.op)) is None:
            continue
        (result, count), operands = editor.shape(each.operands[0]), each.operands[start:]
        kind = kind or editor.shape(editor.value_type(operands[0]))[0]
        editor.replace(each)
        each.operands[start:] = [editor.cast(id, kind) for id in operands]
        if result in (kind, "bool", "float"):
            editor.put(each)
        else:
            editor.give(each, editor.cast(editor.emit(each.op, editor.number(kind, count), *each.operands[2:]), result))


def _lower_images(editor: Editor) -> None:
    """Naga cuts a layer's fraction off where Vulkan rounds it, and loses the offset of a fetch."""
    for each in editor.each(*_SAMPLES, Op.ImageFetch):
        editor.replace(each)
        image = editor.definitions[editor.value_type(each.operands[2])]
        if each.op == Op.ImageFetch:
            _add_offset(editor, each)
        elif (shape := editor.definitions[image.operands[1]].operands)[4]:
            coordinates, at = each.operands[3], _LAYER_COMPONENT[shape[2]]
            layer = arithmetic.call(editor, Std.RoundEven, editor.number("float"), editor.extract(coordinates, at))
            each.operands[3] = editor.emit(Op.CompositeInsert, editor.value_type(coordinates), layer, coordinates, at)
        editor.put(each)


def _add_offset(editor: Editor, fetch: Instruction) -> None:
    operands, at = fetch.operands, len(OPERANDS[Op.ImageFetch][1]) - 1
    if operands[at:] and operands[at] & _CONST_OFFSET:
        operands[at] &= ~_CONST_OFFSET
        offsets = editor.components(editor.cast(operands.pop(at + 1 + bool(operands[at] & _LOD)), "int"))
        parts = editor.components(editor.cast(operands[3], "int"))
        parts[: len(offsets)] = (
            editor.emit(Op.IAdd, editor.number("int"), *pair) for pair in zip(parts, offsets, strict=False)
        )
        operands[3] = editor.compose(editor.number("int", len(parts)), parts)
