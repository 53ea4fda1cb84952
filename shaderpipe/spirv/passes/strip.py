"""Removes what only a debugger reads."""

from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module

_NAMES = (Op.Name, Op.MemberName)
_SOURCE = (Op.Source, Op.SourceContinued, Op.SourceExtension, Op.ModuleProcessed, Op.Line, Op.NoLine)


def strip(module: Module) -> None:
    """Names, lines and source text go. The format strings of `debugPrintf` stay."""
    needed = {id for user in module.find(Op.ExtInst, Op.ExtInstWithForwardRefsKHR) for id in user.operands[4:]}
    strings = [string for string in module.find(Op.String) if string.operands[0] not in needed]
    module.remove(module.find(*_NAMES, *_SOURCE) + strings)
