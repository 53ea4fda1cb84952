"""Rewrites the instructions that naga, wgpu's translator, refuses or reads with another meaning."""

from shaderpipe.apis.passes import arithmetic
from shaderpipe.apis.passes.switches import simplify_switches
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import GLSLstd450 as Std
from shaderpipe.spirv.grammar import ImageOperands, Op, StorageClass
from shaderpipe.spirv.module import Instruction
from shaderpipe.spirv.operands import ATOMICS, CHAINS, IMAGE_SAMPLES, mask_position, target_position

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
_VECTOR_OPERANDS = {Std.Normalize: 1, Std.Reflect: 2, Std.Refract: 2, Std.FaceForward: 3}
_OPPOSITES = {
    Op.FUnordNotEqual: Op.FOrdEqual,
    Op.FUnordEqual: Op.FOrdNotEqual,
    Op.FUnordLessThan: Op.FOrdGreaterThanEqual,
    Op.FUnordGreaterThan: Op.FOrdLessThanEqual,
    Op.FUnordLessThanEqual: Op.FOrdGreaterThan,
    Op.FUnordGreaterThanEqual: Op.FOrdLessThan,
}
_EXPONENT = 0x7F800000


def lower(editor: Editor) -> None:
    """Naga has `inverse` and `outerProduct` only on its way to Vulkan and OpenGL."""
    arithmetic.expand_functions(editor)
    arithmetic.expand_carries(editor)
    _widen_scalars(editor)
    _order_comparisons(editor)
    _match_signs(editor)
    _respell(editor)
    _point_at_use(editor)
    _split_atomic_copies(editor)
    _lower_images(editor)
    simplify_switches(editor)
    for variable in editor.variables(StorageClass.Workgroup):
        del variable.operands[3:]  # It can only be zeros, which wgpu puts there anyway.


def hide_infinities(editor: Editor) -> None:
    """Naga has no constant that is infinite or not a number. Each becomes an expression, for `compute_at_use`."""
    hidden = set()
    for each in editor.module.find(Op.Constant, Op.ConstantComposite):
        type, id, *parts = each.operands
        if each.op == Op.Constant and editor.shape(type)[0] == "float" and parts[0] & _EXPONENT == _EXPONENT:
            each.op, each.operands[2:] = Op.SpecConstantOp, (Op.Bitcast, editor.constant(parts[0]))
            hidden.add(id)
        elif each.op == Op.ConstantComposite and hidden.intersection(parts):
            each.op = Op.SpecConstantComposite
            hidden.add(id)


def _widen_scalars(editor: Editor) -> None:
    """It has the geometric functions only for vectors."""
    for each in editor.each(Op.ExtInst):
        type, _, _, function, *operands = each.operands
        if function in _VECTOR_OPERANDS and not editor.parts(type):
            pair, count = editor.number("float", 2), _VECTOR_OPERANDS[function]
            editor.replace(each)
            operands[:count] = [editor.compose(pair, [id, editor.constant(0.0)]) for id in operands[:count]]
            editor.give(each, editor.extract(arithmetic.call(editor, function, pair, *operands), 0))


def _respell(editor: Editor) -> None:
    """It computes a signed `%` in floats, has `&&` only for scalars, and fails on an undefined value in a function."""
    for each in editor.each(Op.SMod, Op.LogicalAnd, Op.LogicalOr, Op.Undef, Op.ExtInst):
        type, id, *operands = each.operands
        if each.op == Op.Undef:
            each.op, each.operands[2:] = Op.CopyObject, [editor.value(Op.ConstantNull, type)]
        elif each.op == Op.SMod:
            editor.replace(each)
            editor.give(each, arithmetic.modulo(editor, *(editor.cast(operand, "int") for operand in operands)))
        elif each.op != Op.ExtInst and editor.parts(type):
            left, right = operands
            each.op, each.operands[2:] = (
                Op.Select,
                (left, right, left) if each.op == Op.LogicalAnd else (left, left, right),
            )
        elif each.op == Op.ExtInst and operands[1] == Std.Ldexp:
            editor.replace(each)
            editor.emit(Op.ExtInst, type, *operands[:3], editor.cast(operands[3], "int"), result=id)


def _point_at_use(editor: Editor) -> None:
    """It cannot carry a pointer out of the block that has made it, as optimised code may."""
    local: set[int] = set()

    def again(pointer: int) -> int:
        chain = editor.maker(pointer)
        if chain.op not in CHAINS or pointer in local:
            return pointer
        return editor.emit(chain.op, chain.operands[0], again(chain.operands[2]), *chain.operands[3:])

    for each in editor.each(Op.Label, Op.Load, Op.Store, *CHAINS, *ATOMICS):
        if each.op == Op.Label:
            local.clear()
            continue
        at = target_position(each.op)
        editor.replace(each)
        each.operands[at] = again(each.operands[at])
        editor.put(each)
        local.add(each.result or 0)


def _order_comparisons(editor: Editor) -> None:
    """It takes every comparison for one that is false of a NaN, and `!=` is not."""
    for each in editor.each(*_OPPOSITES):
        editor.replace(each)
        opposite = editor.emit(_OPPOSITES[each.op], each.operands[0], *each.operands[2:])
        editor.emit(Op.LogicalNot, each.operands[0], opposite, result=each.operands[1])


def _split_atomic_copies(editor: Editor) -> None:
    """It gives a variable with atomics in it a type of its own, which cannot be copied whole."""
    atomics = (each for each in editor.code if each.op in ATOMICS)
    roots = {editor.root(each.operands[target_position(each.op)]) for each in atomics}

    def copy(pointer: int, value: int) -> int:
        """Stores the value, or loads one if that is 0."""
        _, storage, type = editor.definitions[editor.value_type(pointer)].operands
        if editor.definitions[type].op not in (Op.TypeStruct, Op.TypeArray):
            if value:
                editor.store(pointer, value)
            return value or editor.emit(Op.Load, type, pointer)
        parts = [
            copy(
                editor.emit(Op.AccessChain, editor.pointer(storage, part), pointer, editor.constant(at)),
                value and editor.extract(value, at),
            )
            for at, part in enumerate(editor.parts(type))
        ]
        return value or editor.compose(type, parts)

    for each in editor.each(Op.Load, Op.Store) if roots else ():
        if editor.root(pointer := each.operands[target_position(each.op)]) in roots:
            editor.replace(each)
            if each.op == Op.Load:
                editor.give(each, copy(pointer, 0))
            else:
                copy(pointer, each.operands[1])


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
    """Naga cuts a layer's fraction off where Vulkan rounds it, loses the offset of a fetch, and wants its level."""
    for each in editor.each(*IMAGE_SAMPLES, Op.ImageFetch):
        editor.replace(each)
        image = editor.image_in(editor.value_type(each.operands[2]))
        if each.op == Op.ImageFetch:
            _add_offset(editor, each)
            if not (image.operands[5] or each.operands[5:]):
                each.operands[4:] = ImageOperands.Lod, editor.value(Op.Constant, editor.number("int"), 0)
        elif image.operands[4]:
            coordinates, at = each.operands[3], _LAYER_COMPONENT[image.operands[2]]
            layer = arithmetic.call(editor, Std.RoundEven, editor.number("float"), editor.extract(coordinates, at))
            each.operands[3] = editor.emit(Op.CompositeInsert, editor.value_type(coordinates), layer, coordinates, at)
        editor.put(each)


def _add_offset(editor: Editor, fetch: Instruction) -> None:
    operands, at = fetch.operands, mask_position(Op.ImageFetch)
    if operands[at:] and operands[at] & ImageOperands.ConstOffset:
        operands[at] &= ~ImageOperands.ConstOffset
        offsets = editor.components(editor.cast(operands.pop(at + 1 + bool(operands[at] & ImageOperands.Lod)), "int"))
        parts = editor.components(editor.cast(operands[3], "int"))
        parts[: len(offsets)] = (
            editor.emit(Op.IAdd, editor.number("int"), *pair) for pair in zip(parts, offsets, strict=False)
        )
        operands[3] = editor.compose(editor.number("int", len(parts)), parts)
