"""Finishes a module from Slang: adds what only Slang's reflection knows, and mends what it gets wrong."""

from __future__ import annotations

import re
from collections import Counter

from shaderpipe.compilers.job import CompileJob
from shaderpipe.compilers.slang_api import Code
from shaderpipe.spirv.grammar import Decoration, Op, SourceLanguage, StorageClass
from shaderpipe.spirv.module import Instruction, Module, decode_string, encode_string
from shaderpipe.spirv.stage import Stage

# With `-preserve-params`, Slang crashes if the first type that it writes is a pointer to a struct, as it is in many
# shaders that use buffer addresses. The input of this entry point comes before it. `finish` takes both out again.
OPENER_FILE = "shaderpipe-opener.hlsl"
OPENER_ENTRY = "shaderpipeOpener"
OPENER_TEXT = (
    b'[shader("compute")] [numthreads(1, 1, 1)] void shaderpipeOpener(uint shaderpipeIndex : SV_GroupIndex) {}'
)

_RESULT = "entryPointParam_"
_PLACED_TARGET = re.compile(rb"location\s*\((?:[^;{}:,]|::){0,200}:\s*SV_Target", re.IGNORECASE)
_ABOUT_AN_ID = (Op.Name, Op.Decorate, Op.DecorateId, Op.DecorateString)


def finish(code: Code, job: CompileJob) -> bytes:
    module = Module(code.spirv)
    entry = _keep_one_entry_point(module)
    varyings = _keep_the_interface(module, entry, job.stage)
    semantics = _name_varyings(module, varyings, code.semantics, job.entry)
    if job.stage is Stage.FRAGMENT and not any(map(_PLACED_TARGET.search, job.sources.files.values())):
        _place_targets(module, semantics)
    for source in module.find(Op.Source):
        source.operands[0] = SourceLanguage.HLSL if job.language == "hlsl" else SourceLanguage.Slang
    return module.write()


def _keep_one_entry_point(module: Module) -> Instruction:
    *others, entry = module.find(Op.EntryPoint)
    functions = {other.operands[1] for other in others}
    code = [each for function in module.functions() if function[0].result in functions for each in function]
    files = [each for each in module.find(Op.String) if decode_string(each.operands, 1)[0] == OPENER_FILE]
    # Slang also writes modes for a helper function that has a `[numthreads]`.
    modes = [
        each for each in module.find(Op.ExecutionMode, Op.ExecutionModeId) if each.operands[0] != entry.operands[1]
    ]
    _remove(module, [*others, *code, *files, *modes])
    return entry


def _keep_the_interface(module: Module, entry: Instruction, stage: Stage) -> dict[int, int]:
    """Drop the inputs that are never read, and return the storage class of each varying that has a location."""
    _, start = decode_string(entry.operands, 2)
    located = _decorations(module, Decoration.Location)
    variables = [
        each for each in module.find(Op.Variable) if each.operands[2] in (StorageClass.Input, StorageClass.Output)
    ]
    listed = set(entry.operands[start:])
    if stage is Stage.VERTEX:
        # Attributes are the host's vertex layout, which must not change with the shader's body.
        inputs = [each.operands[1] for each in variables if each.operands[2] == StorageClass.Input]
        entry.operands += [id for id in inputs if id in located and id not in listed]
        listed = set(entry.operands[start:])
    # Debug information mentions the others.
    if not any(
        decode_string(each.operands, 1)[0].startswith("NonSemantic.Shader") for each in module.find(Op.ExtInstImport)
    ):
        _remove(module, [each for each in variables if each.operands[1] not in listed])
    return {
        id: storage for _, id, storage, *_ in (each.operands for each in variables) if id in listed and id in located
    }


def _name_varyings(
    module: Module, varyings: dict[int, int], semantics: dict[str, str | None], function: str
) -> dict[int, str]:
    """Name each one `field:SEMANTIC`, and return the semantics by id.

    A `UserSemantic` decoration would need a device extension before Vulkan 1.2, and wgpu cannot load one.
    """
    names = {each.operands[0]: each for each in module.find(Op.Name) if each.operands[0] in varyings}
    paths = {id: decode_string(name.operands, 1)[0] for id, name in names.items()}
    short = {id: path.partition(".")[2] or path.removeprefix(_RESULT) for id, path in paths.items()}
    uses = Counter((varyings[id], name) for id, name in short.items())
    found = {}
    for id, path in paths.items():
        name = short[id] if uses[varyings[id], short[id]] == 1 else path.removeprefix(_RESULT)
        parameter, dot, fields = path.partition(".")
        if semantic := semantics.get(dot + fields if parameter == _RESULT + function else path):
            found[id] = semantic
            name += f":{semantic}"
        names[id].operands[1:] = encode_string(name)
    return found


def _place_targets(module: Module, semantics: dict[int, str]) -> None:
    """Slang numbers a pixel shader's outputs in the order of their declarations, whatever `SV_Target` they name."""
    if any(each.operands[2] for each in _decorations(module, Decoration.Index).values()):
        return
    for id, location in _decorations(module, Decoration.Location).items():
        if target := re.fullmatch(r"SV_TARGET(\d+)", semantics.get(id, "")):
            location.operands[2] = int(target[1])


def _decorations(module: Module, kind: int) -> dict[int, Instruction]:
    return {each.operands[0]: each for each in module.find(Op.Decorate) if each.operands[1] == kind}


def _remove(module: Module, instructions: list[Instruction]) -> None:
    """With their names and decorations."""
    ids = {each.result for each in instructions}
    module.remove([*instructions, *(each for each in module.find(*_ABOUT_AN_ID) if each.operands[0] in ids)])
