"""What a module imports and exports."""

from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import Capability, Decoration, LinkageType, Op
from shaderpipe.spirv.module import Module, decode_string


def symbols(module: Module, linkage: int) -> list[str]:
    marks = (mark.operands for mark in module.find(Op.Decorate) if mark.operands[1] == Decoration.LinkageAttributes)
    return list(dict.fromkeys(decode_string(mark, 2)[0] for mark in marks if mark[-1] == linkage))


def declare_imports(module: Module) -> None:
    """Import each function that has no body by its name. Slang writes an `extern` function without saying so."""
    bodiless = [function for function in module.functions() if all(each.op != Op.Label for each in function)]
    if not bodiless:
        return
    builder = Builder(module)
    names = {name.operands[0]: name.operands[1:] for name in module.find(Op.Name)}
    for function in bodiless:
        id = function[0].operands[1]
        if id in names and builder.decoration(id, Decoration.LinkageAttributes) is None:
            builder.capability(Capability.Linkage)
            module.add(Op.Decorate, id, Decoration.LinkageAttributes, *names[id], LinkageType.Import)
