"""Unwraps the per-vertex array of a matrix varying, which Slang puts into a struct, where Vulkan wants an array."""

from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import Op, StorageClass
from shaderpipe.spirv.module import Instruction, Module, decode_string


def unwrap_varyings(module: Module) -> None:
    wrappers = {
        each.operands[0] for each in module.find(Op.Name) if decode_string(each.operands, 1)[0][:7] == "_Array_"
    }
    if not wrappers:
        return
    builder = Builder(module)
    arrays = {}
    for variable in module.find(Op.Variable):
        pointer, id, storage, *_ = variable.operands
        if storage in (StorageClass.Input, StorageClass.Output) and builder.pointee(pointer) in wrappers:
            arrays[id] = builder.definitions[builder.pointee(pointer)].operands[1]
            variable.operands[0] = builder.pointer(storage, arrays[id])
            builder.hoist(variable.operands[0], variable)
    added = {}
    for each in module.find(Op.AccessChain, Op.Load, Op.Store):
        if each.op == Op.Store and each.operands[0] in arrays:
            id, whole = each.operands[:2]
            each.operands[1] = module.new_id()
            added[each] = [Instruction(Op.CompositeExtract, [arrays[id], each.operands[1], whole, 0])]
        elif each.op == Op.Load and each.operands[2] in arrays:
            id, each.operands[2:] = each.operands[2], [module.new_id()]
            each.op, added[each] = Op.CompositeConstruct, [Instruction(Op.Load, [arrays[id], each.operands[2], id])]
        elif each.op == Op.AccessChain and each.operands[2] in arrays:
            del each.operands[3]
    module.insert(added)
