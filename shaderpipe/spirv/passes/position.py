"""Corrects the position that a stage hands to the rasterizer, for shaders written for another API's clip space."""

from typing import NamedTuple

from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import BuiltIn, Decoration, ExecutionModel, Op, StorageClass
from shaderpipe.spirv.module import Instruction

_IS_POSITION = [Decoration.BuiltIn, BuiltIn.Position]


class _Position(NamedTuple):
    variable: int
    member: int | None
    """Its index in the per-vertex block, if it is in one."""


def fix_position(
    builder: Builder, entry: Instruction, flip_y: bool, remap_depth: bool, to_opengl: bool = False
) -> None:
    """Depth goes from OpenGL's range of -1..1 to 0..1, or the other way."""
    model = entry.operands[0]
    if model not in (ExecutionModel.Vertex, ExecutionModel.TessellationEvaluation, ExecutionModel.Geometry):
        raise SpirvError("only the position of a vertex, tessellation evaluation or geometry stage can be changed")
    position = _find(builder, entry)
    if position is None:
        return
    if model != ExecutionModel.Geometry:
        _wrap(builder, entry, _correct(builder, position, flip_y, remap_depth, to_opengl)[0])
        return
    module = builder.module
    around = {
        emit: _correct(builder, position, flip_y, remap_depth, to_opengl)
        for emit in module.find(Op.EmitVertex, Op.EmitStreamVertex)
    }
    instructions = []
    for instruction in module.instructions:
        if instruction in around:
            # Outputs are undefined after an emit, but many shaders count on the position being left as it was.
            correct, restore = around[instruction]
            instructions += [*correct, instruction, restore]
        else:
            instructions.append(instruction)
    module.instructions = instructions


def _find(builder: Builder, entry: Instruction) -> _Position | None:
    marks = builder.module.find(Op.MemberDecorate)
    members = {mark.operands[0]: mark.operands[1] for mark in marks if mark.operands[2:] == _IS_POSITION}
    for variable in builder.interface(entry, StorageClass.Output):
        pointer, id = variable.operands[:2]
        if builder.decoration(id, Decoration.BuiltIn) == BuiltIn.Position:
            return _Position(id, None)
        if builder.pointee(pointer) in members:
            return _Position(id, members[builder.pointee(pointer)])
    return None


def _correct(
    builder: Builder, position: _Position, flip_y: bool, remap_depth: bool, to_opengl: bool
) -> tuple[list[Instruction], Instruction]:
    """The code that corrects the position in place, and the instruction that puts the old one back."""
    scalar = builder.type(Op.TypeFloat, 32)
    vector = builder.type(Op.TypeVector, scalar, 4)
    code = []

    def compute(op: int, type: int, *operands: int) -> int:
        id = builder.module.new_id()
        code.append(Instruction(op, (type, id, *operands)))
        return id

    pointer = position.variable
    if position.member is not None:
        pointer_type = builder.pointer(StorageClass.Output, vector)
        pointer = compute(Op.AccessChain, pointer_type, pointer, builder.constant(position.member))
    value = original = compute(Op.Load, vector, pointer)
    if flip_y:
        y = compute(Op.FNegate, scalar, compute(Op.CompositeExtract, scalar, value, 1))
        value = compute(Op.CompositeInsert, vector, y, value, 1)
    if remap_depth:
        z, w = (compute(Op.CompositeExtract, scalar, value, axis) for axis in (2, 3))
        if to_opengl:
            depth = compute(Op.FSub, scalar, compute(Op.FAdd, scalar, z, z), w)
        else:
            depth = compute(Op.FMul, scalar, compute(Op.FAdd, scalar, z, w), builder.constant(0.5))
        value = compute(Op.CompositeInsert, vector, depth, value, 2)
    return [*code, Instruction(Op.Store, (pointer, value))], Instruction(Op.Store, (pointer, original))


def _wrap(builder: Builder, entry: Instruction, epilogue: list[Instruction]) -> None:
    """Start from a new function that calls the old one, so that the epilogue follows every `return`."""
    module = builder.module
    void = builder.type(Op.TypeVoid)
    signature = builder.type(Op.TypeFunction, void)
    inner, wrapper = entry.operands[1], module.new_id()
    module.instructions += [
        Instruction(Op.Function, (void, wrapper, 0, signature)),
        Instruction(Op.Label, (module.new_id(),)),
        Instruction(Op.FunctionCall, (void, module.new_id(), inner)),
        *epilogue,
        Instruction(Op.Return),
        Instruction(Op.FunctionEnd),
    ]
    entry.operands[1] = wrapper
    for mode in module.find(Op.ExecutionMode, Op.ExecutionModeId):
        if mode.operands[0] == inner:
            mode.operands[0] = wrapper
