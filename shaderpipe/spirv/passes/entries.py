"""Choosing among a module's entry points, and making modules fit to be joined."""

from __future__ import annotations

from collections.abc import Sequence

from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import ExecutionMode, Op
from shaderpipe.spirv.models import STAGE_BY_MODEL
from shaderpipe.spirv.module import DECORATIONS, Instruction, Module, decode_string
from shaderpipe.spirv.operands import WORKGROUP_SIZE
from shaderpipe.spirv.stage import Stage


def isolate(module: Module, stage: Stage, name: str) -> Instruction:
    """Make one entry point the only one, and return it. The optimiser removes the code of the others."""
    for entry in module.find(Op.EntryPoint):
        if STAGE_BY_MODEL.get(entry.operands[0]) is stage and decode_string(entry.operands, 2)[0] == name:
            keep_entries(module, [entry])
            return entry
    raise SpirvError(f"the module has no {stage.value} entry point '{name}'")


def keep_entries(module: Module, entries: Sequence[Instruction]) -> None:
    functions = {entry.operands[1] for entry in entries}
    modes = module.find(Op.ExecutionMode, Op.ExecutionModeId)
    others = [entry for entry in module.find(Op.EntryPoint) if entry not in entries]
    module.remove(others + [mode for mode in modes if mode.operands[0] not in functions])


def ungroup_decorations(module: Module) -> None:
    """Replace decoration groups by plain decorations, which can be changed for one target at a time."""
    groups = module.find(Op.DecorationGroup)
    if not groups:
        return
    shared: dict[int, list[Instruction]] = {group.operands[0]: [] for group in groups}
    for instruction in module.find(*DECORATIONS):
        shared.get(instruction.operands[0], []).append(instruction)
    plain = []
    for use in module.find(Op.GroupDecorate, Op.GroupMemberDecorate):
        group, *targets = use.operands
        for decoration in shared[group]:
            if use.op == Op.GroupDecorate:
                plain += [Instruction(decoration.op, (id, *decoration.operands[1:])) for id in targets]
            else:
                op = Op.MemberDecorateString if decoration.op == Op.DecorateString else Op.MemberDecorate
                members = zip(targets[::2], targets[1::2], strict=True)
                plain += [Instruction(op, (*member, *decoration.operands[1:])) for member in members]
    at = module.instructions.index(groups[0])
    module.instructions[at:at] = plain
    names = [name for name in module.find(Op.Name) if name.operands[0] in shared]
    decorations = [decoration for group in shared.values() for decoration in group]
    module.remove(groups + names + decorations + module.find(Op.GroupDecorate, Op.GroupMemberDecorate))


def localize_workgroup_size(module: Module) -> None:
    """Turn the `WorkgroupSize` built-in, which binds every entry point of a module, into modes that bind one each."""
    marks = [mark for mark in module.find(Op.Decorate) if mark.operands[1:] == WORKGROUP_SIZE]
    if not marks:
        return
    definitions = Builder(module).definitions
    axes = [definitions[id] for id in definitions[marks[0].operands[0]].operands[2:]]
    if len(axes) != 3 or any(axis.op != Op.Constant for axis in axes):
        raise SpirvError(
            "a workgroup size that is set by a specialization constant would apply to both the task and the mesh "
            "stage; from target vulkan1.3, compilers give each stage its own"
        )
    sizes = (ExecutionMode.LocalSize, ExecutionMode.LocalSizeId)
    modes = module.find(Op.ExecutionMode, Op.ExecutionModeId)
    module.remove(marks + [mode for mode in modes if mode.operands[1] in sizes])
    for entry in module.find(Op.EntryPoint):
        module.add(Op.ExecutionMode, entry.operands[1], ExecutionMode.LocalSize, *(axis.operands[2] for axis in axes))


def workgroup_as_builtin(module: Module, entry: Instruction) -> None:
    """Turn `LocalSizeId`, which takes `maintenance4`, into the `WorkgroupSize` built-in, which any Vulkan has."""
    mode = next(each for each in module.find(Op.ExecutionModeId) if each.operands[1] == ExecutionMode.LocalSizeId)
    module.remove([mode])
    module.add(Op.ExecutionMode, entry.operands[1], ExecutionMode.LocalSize, 1, 1, 1)
    if any(each.operands[1:] == WORKGROUP_SIZE for each in module.find(Op.Decorate)):
        return  # That overrode the mode already.
    builder = Builder(module)
    unsigned, axes = builder.type(Op.TypeInt, 32, 0), []
    for id in mode.operands[2:]:
        constant = builder.definitions[id]
        if constant.op == Op.Constant:
            id = builder.constant(constant.operands[2])
        elif constant.operands[0] != unsigned:
            # Adding 0 is how a specialization constant changes its sign.
            id, operands = module.new_id(), (Op.IAdd, id, builder.constant(0))
            module.add(Op.SpecConstantOp, unsigned, id, *operands)
        axes.append(id)
    vector, size = builder.type(Op.TypeVector, unsigned, 3), module.new_id()
    module.add(Op.SpecConstantComposite, vector, size, *axes)
    module.add(Op.Decorate, size, *WORKGROUP_SIZE)


def share_addressing(modules: Sequence[Module]) -> None:
    """The linker wants one addressing model. That of buffer references includes the logical one, which is 0."""
    models = [model for module in modules for model in module.find(Op.MemoryModel)]
    widest = max(model.operands[0] for model in models)
    for model in models:
        model.operands[0] = widest
