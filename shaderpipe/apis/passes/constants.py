"""Specialization constants, for APIs that have less of them than Vulkan, or none."""

from shaderpipe.reflect.constants import Constants
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import Decoration, ExecutionMode, Op
from shaderpipe.spirv.index import Index
from shaderpipe.spirv.module import Instruction
from shaderpipe.spirv.operands import WORKGROUP_SIZE, id_positions

_FROZEN = {Op.SpecConstant: Op.Constant, Op.SpecConstantTrue: Op.ConstantTrue, Op.SpecConstantFalse: Op.ConstantFalse}
_DERIVED = (Op.SpecConstantOp, Op.SpecConstantComposite)


def freeze(editor: Editor, workgroup: tuple[int, int, int] | None, everything: bool) -> None:
    """Fix those that size an array or a workgroup at their defaults, or else `everything`."""
    module = editor.module
    if not module.find(*_FROZEN, *_DERIVED, Op.ExecutionModeId):
        return
    constants = Constants(Index(module.write()))
    marks = [each for each in module.find(Op.Decorate) if each.operands[1:] == WORKGROUP_SIZE]
    modes = [each for each in module.find(Op.ExecutionModeId) if each.operands[1] == ExecutionMode.LocalSizeId]
    sizes = [each.operands[0] for each in marks] + [id for each in modes for id in each.operands[2:]]
    for array in module.find(Op.TypeArray):
        if editor.literal(length := array.operands[2]) is None:
            sizes.append(length)
            array.operands[2] = editor.constant(constants.value(length).bits)
            editor.hoist(editor.number("uint"), array)
            editor.hoist(array.operands[2], array)
    if workgroup:
        modes += (each for each in module.find(Op.ExecutionMode) if each.operands[1] == ExecutionMode.LocalSize)
        module.remove(marks + modes)
        module.add(Op.ExecutionMode, editor.entry.operands[1], ExecutionMode.LocalSize, *workgroup)
    frozen = {id for size in sizes for id in constants.value(size).spec_ids}
    for each in module.find(*_FROZEN):
        if everything or editor.decoration(each.operands[1], Decoration.SpecId) in frozen:
            each.op = _FROZEN[each.op]
            editor.undecorate(each.operands[1], Decoration.SpecId)


def join_constants(editor: Editor) -> None:
    """Where several have one id, all but the first become expressions of it, for `compute_at_use`."""
    firsts: dict[int | None, Instruction] = {}
    for each in editor.module.find(*_FROZEN):
        id = editor.decoration(each.operands[1], Decoration.SpecId)
        if (first := firsts.setdefault(id, each)) is not each and id is not None:
            if (first.op == Op.SpecConstant) != (each.op == Op.SpecConstant):
                raise SpirvError(f"a bool and a number share the constant id {id}")
            editor.undecorate(each.operands[1], Decoration.SpecId)
            cast = Op.CopyObject if first.operands[0] == each.operands[0] else Op.Bitcast
            each.op, each.operands[2:] = Op.SpecConstantOp, (cast, first.operands[1])


def compute_at_use(editor: Editor) -> None:
    """Turn expressions of specialization constants into code, at the start of each function that has a use for them."""
    derived = {each.operands[1]: each for each in editor.module.find(*_DERIVED)}
    if not derived:
        return
    shared = [each for each in editor.definitions.values() if each.op == Op.Variable]
    for body in list(editor.module.functions()):
        variables = [each for each in body if each.op == Op.Variable]
        anchor = variables[-1] if variables else next(each for each in body if each.op == Op.Label)
        editor.replace(anchor)
        editor.put(anchor)
        computed: dict[int, int] = {}
        for each in variables + (shared if body[0].operands[1] == editor.entry.operands[1] else []):
            if each.operands[3:] and each.operands[3] in derived:
                editor.store(each.operands[1], _compute(editor, each.operands.pop(), derived, computed))
        for each in body:
            for at in id_positions(each):
                each.operands[at] = _compute(editor, each.operands[at], derived, computed)
    editor.commit()


def _compute(editor: Editor, id: int, derived: dict[int, Instruction], computed: dict[int, int]) -> int:
    if id in derived and id not in computed:
        made = Instruction(derived[id].op, derived[id].operands)
        for at in id_positions(made)[2:]:
            made.operands[at] = _compute(editor, made.operands[at], derived, computed)
        op = made.operands.pop(2) if made.op == Op.SpecConstantOp else Op.CompositeConstruct
        computed[id] = editor.emit(op, made.operands[0], *made.operands[2:])
    return computed.get(id, id)
