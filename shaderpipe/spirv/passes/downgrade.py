"""Rewrites what later versions of SPIR-V have added, so that a module is of version 1.0."""

from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import Decoration, ImageOperands, LoopControl, Op, StorageClass
from shaderpipe.spirv.module import Instruction
from shaderpipe.spirv.operands import IMAGE_ACCESSES, mask_position

_REMARKS = (Op.ModuleProcessed, Op.DecorateString, Op.MemberDecorateString, Op.DecorateId)
_PROMISES = (Decoration.NoSignedWrap, Decoration.NoUnsignedWrap, Decoration.FPFastMathMode)
# The texel's type implies the first two.
_IMAGE_HINTS = ImageOperands.SignExtend | ImageOperands.ZeroExtend | ImageOperands.Nontemporal
_UNROLLING = LoopControl.Unroll | LoopControl.DontUnroll


def downgrade(editor: Editor) -> None:
    """All but storage buffers, for which there is `use_buffer_blocks`, and the entry point's list."""
    module = editor.module
    module.remove(module.find(*_REMARKS))
    for each in module.find(Op.Decorate):
        target, kind = each.operands[:2]
        if kind in _PROMISES or (kind == Decoration.NonWritable and _is_private(editor, target)):
            editor.undecorate(target, kind)
    for each in editor.code:
        if each.op == Op.TerminateInvocation:
            each.op = Op.Kill
        elif each.op == Op.LoopMerge:
            each.operands[2:] = [each.operands[2] & _UNROLLING]
        elif each.op in IMAGE_ACCESSES and len(each.operands) > (at := mask_position(each.op)):
            each.operands[at] &= ~_IMAGE_HINTS
    _demote_by_killing(editor)
    for each in editor.each(Op.CopyLogical, Op.Select):
        type, _, *operands = each.operands
        if each.op == Op.CopyLogical:
            editor.replace(each)
            editor.give(each, _copy(editor, type, operands[0]))
        elif editor.parts(type) and not editor.parts(editor.value_type(operands[0])):
            editor.replace(each)
            editor.give(each, _select(editor, type, *operands))


def split_copies(editor: Editor) -> None:
    """Leave loads and stores as the only ways to reach memory."""
    for each in editor.each(Op.CopyMemory):
        target, source = each.operands[:2]
        editor.replace(each)
        editor.store(target, editor.emit(Op.Load, editor.pointee(editor.value_type(source)), source))


def use_buffer_blocks(editor: Editor) -> None:
    """Declare storage buffers as SPIR-V did before it had a class for them."""
    variables = [each.operands[1] for each in editor.variables(StorageClass.StorageBuffer)]
    for variable in variables:
        block = editor.type_of(variable).operands[0]
        editor.undecorate(block, Decoration.Block)
        editor.mark(block, Decoration.BufferBlock)
    editor.move(variables, StorageClass.Uniform)


def _is_private(editor: Editor, id: int) -> bool:
    made = editor.maker(id)
    return made.op == Op.Variable and made.operands[2] in (StorageClass.Function, StorageClass.Private)


def _demote_by_killing(editor: Editor) -> None:
    """`OpKill` must end a block, and a call to it need not."""
    if demotions := [each for each in editor.code if each.op == Op.DemoteToHelperInvocation]:
        function = editor.begin_function()
        editor.put(Instruction(Op.Kill))
        editor.name(function, "discard")
        for each in demotions:
            editor.replace(each)
            editor.emit(Op.FunctionCall, editor.type(Op.TypeVoid), function)
        editor.commit()


def _copy(editor: Editor, type: int, value: int) -> int:
    if editor.value_type(value) == type:
        return value
    parts = enumerate(editor.parts(type))
    return editor.compose(type, [_copy(editor, part, editor.extract(value, index)) for index, part in parts])


def _select(editor: Editor, type: int, condition: int, *choices: int) -> int:
    parts = editor.parts(type)
    if editor.definitions[type].op == Op.TypeVector:
        condition = editor.compose(editor.number("bool", len(parts)), [condition] * len(parts))
    elif parts:
        pairs = ((part, [editor.extract(each, index) for each in choices]) for index, part in enumerate(parts))
        return editor.compose(type, [_select(editor, part, condition, *pair) for part, pair in pairs])
    return editor.emit(Op.Select, type, condition, *choices)
