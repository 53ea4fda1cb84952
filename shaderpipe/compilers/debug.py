"""Puts source text into a module, as `glslc -g` does, so that a debugger can show it."""

from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Instruction, Module, decode_string, encode_string

# An instruction holds 65,535 words, and a character takes up to one.
_CHUNK = 65_000


def embed_sources(spirv: bytes, files: dict[str, bytes]) -> bytes:
    module = Module(spirv)
    (source,) = module.find(Op.Source)
    language = source.operands[:2]
    added = []
    for string in module.find(Op.String):
        name = decode_string(string.operands, 1)[0]
        if name in files:
            text = files[name].decode(errors="replace").replace("\0", " ")
            first, *rest = (encode_string(text[at : at + _CHUNK]) for at in range(0, len(text) + 1, _CHUNK))
            added.append(Instruction(Op.Source, [*language, string.operands[0], *first]))
            added += (Instruction(Op.SourceContinued, words) for words in rest)
    at = module.instructions.index(source)
    module.instructions[at : at + 1] = added or [source]
    return module.write()
