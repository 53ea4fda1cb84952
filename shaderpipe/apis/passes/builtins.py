"""Which built-in a pointer leads to, and the built-ins and hints that an API does without."""

from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import BuiltIn, Decoration, ExecutionMode, Op, StorageClass
from shaderpipe.spirv.operands import CHAINS


def member_builtins(editor: Editor) -> dict[tuple[int, int], int]:
    marks = (each.operands for each in editor.module.find(Op.MemberDecorate))
    return {(each[0], each[1]): each[3] for each in marks if each[2] == Decoration.BuiltIn}


def builtin_at(editor: Editor, pointer: int, members: dict[tuple[int, int], int]) -> int | None:
    """The built-in that a pointer points to, or into. `members` is from `member_builtins`."""
    made, first = editor.maker(pointer), None
    while made.op in (*CHAINS, Op.CopyObject):
        first = made.operands[3] if made.operands[3:] else first
        made = editor.maker(made.operands[2])
    if made.op != Op.Variable or made.operands[2] not in (StorageClass.Input, StorageClass.Output):
        return None
    own = editor.decoration(made.operands[1], Decoration.BuiltIn)
    if own is not None or first is None:
        return own
    return members.get((editor.pointee(made.operands[0]), editor.literal(first) or 0))


def zero(editor: Editor, *builtins: int) -> None:
    """For a draw's first vertex or instance, where the API's index counts from it already."""
    for each in editor.each(Op.Load):
        if builtin_at(editor, each.operands[2], {}) in builtins:
            editor.replace(each)
            editor.give(each, editor.value(Op.Constant, each.operands[0], 0))


def drop_point_size(editor: Editor) -> None:
    """It is only ever set to 1, which is what the API draws."""
    members = member_builtins(editor)
    for each in editor.each(Op.Store, *CHAINS):
        if builtin_at(editor, each.operands[0 if each.op == Op.Store else 1], members) == BuiltIn.PointSize:
            editor.replace(each)


def drop_depth_hints(editor: Editor) -> None:
    """They promise which way the depth will move, which can only save time."""
    hints = (ExecutionMode.DepthGreater, ExecutionMode.DepthLess, ExecutionMode.DepthUnchanged)
    editor.module.remove(each for each in editor.module.find(Op.ExecutionMode) if each.operands[1] in hints)


def drop_nonuniform(editor: Editor) -> None:
    """It matters only to an index into descriptors, and such a use has been refused."""
    module = editor.module
    module.remove(each for each in module.find(Op.Decorate) if each.operands[1] == Decoration.NonUniform)
    module.remove_capabilities(("ShaderNonUniform", "RuntimeDescriptorArray"))
