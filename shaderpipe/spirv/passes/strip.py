"""Removes what only a debugger reads."""

from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module

_DEBUG = (Op.Name, Op.MemberName, Op.SourceContinued, Op.SourceExtension, Op.ModuleProcessed, Op.Line, Op.NoLine)


def strip(module: Module) -> None:
    """Names, lines and source text go. The language stays, and so do the format strings of `debugPrintf`."""
    needed = {id for user in module.find(Op.ExtInst, Op.ExtInstWithForwardRefsKHR) for id in user.operands[4:]}
    strings = [string for string in module.find(Op.String) if string.operands[0] not in needed]
    sources = module.find(Op.Source)
    for source in sources:
        del source.operands[2:]
    module.remove(module.find(*_DEBUG) + strings + sources[1:])
