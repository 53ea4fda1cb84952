"""Removes what only a debugger reads."""

from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module, decode_string

_NAMES = (Op.Name, Op.MemberName)
_SOURCE = (Op.Source, Op.SourceContinued, Op.SourceExtension, Op.ModuleProcessed, Op.Line, Op.NoLine)
_EXTENDED = (Op.ExtInst, Op.ExtInstWithForwardRefsKHR)
_NON_SEMANTIC_EXTENSIONS = ("SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction")


def strip(module: Module) -> None:
    """Names, lines and source text go. The format strings of `debugPrintf` stay."""
    strip_source_level(module)
    needed = {id for user in module.find(*_EXTENDED) for id in user.operands[4:]}
    strings = [string for string in module.find(Op.String) if string.operands[0] not in needed]
    module.remove(module.find(*_NAMES, *_SOURCE) + strings)


def strip_source_level(module: Module) -> None:
    """Remove `NonSemantic.Shader.DebugInfo`, as `glslang -gV` and `slangc -g` write it, and its extensions."""
    strip_non_semantic(module, "NonSemantic.Shader.DebugInfo")


def strip_non_semantic(module: Module, prefix: str = "NonSemantic.") -> None:
    sets = {each: decode_string(each.operands, 1)[0] for each in module.find(Op.ExtInstImport)}
    gone = [each for each, name in sets.items() if name.startswith(prefix)]
    if not gone:
        return
    if sum(name.startswith("NonSemantic.") for name in sets.values()) == len(gone):
        extensions = module.find(Op.Extension)
        module.remove(each for each in extensions if decode_string(each.operands)[0] in _NON_SEMANTIC_EXTENSIONS)
    set_ids = {each.result for each in gone}
    gone += [each for each in module.find(*_EXTENDED) if each.operands[2] in set_ids]
    ids = {each.result for each in gone}
    module.remove(gone + [each for each in module.find(Op.Name, Op.Decorate) if each.operands[0] in ids])
