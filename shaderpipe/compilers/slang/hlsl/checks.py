"""Finds the differences from DXC that are left in a shader, which we can only report."""

import re
from collections.abc import Iterator
from itertools import pairwise

from shaderpipe.compilers.slang.hlsl.casts import numbers_cast
from shaderpipe.compilers.slang.hlsl.declarations import Declarations, Function
from shaderpipe.compilers.slang.hlsl.differences import Fault
from shaderpipe.compilers.slang.hlsl.types import image_formats
from shaderpipe.compilers.slang.hlsl.varyings import leaves, signature
from shaderpipe.reflect import Image, reflect
from shaderpipe.reflect.names import type_name
from shaderpipe.spirv.grammar import ExecutionMode, Op
from shaderpipe.spirv.module import Module, decode_string
from shaderpipe.spirv.stage import Stage

# DXC acts on these. It ignores an attribute that it does not know, as Slang does.
_ATTRIBUTE = re.compile(r"unknown attribute '(vk_\w+|WaveOpsIncludeHelperLanes)'")
_QUAD_OPS = (
    *(Op.GroupNonUniformQuadBroadcast, Op.GroupNonUniformQuadSwap, Op.GroupNonUniformQuadAllKHR),
    *(Op.GroupNonUniformQuadAnyKHR, Op.DPdx, Op.DPdy, Op.Fwidth, Op.DPdxFine, Op.DPdyFine, Op.DPdxCoarse),
    *(Op.DPdyCoarse, Op.ImageSampleImplicitLod, Op.ImageSampleDrefImplicitLod, Op.ImageQueryLod),
)
_QUAD_MODES = (ExecutionMode.DerivativeGroupQuadsKHR, ExecutionMode.DerivativeGroupLinearKHR)
_QUAD_CALL = re.compile(r"\b(?:Quad[A-Z]\w+|dd[xy]\w*|fwidth|Sample|SampleBias|SampleCmp|CalculateLevelOfDetail)\s*\(")


def unknown_attribute(message: str) -> str | None:
    """The name of one that means something to DXC, from Slang's warning."""
    match = _ATTRIBUTE.match(message)
    return match and match[1].replace("vk_", "vk::", 1)


def inherited_varyings(found: Declarations, entry: Function, stage: Stage) -> Iterator[Fault]:
    """Slang crashes on them. In the two common stages they are rewritten."""
    for each in () if stage in (Stage.VERTEX, Stage.FRAGMENT) else signature(found, entry, stage):
        held = each._replace(type=each.element, dimensions="")
        if any(leaf.inherited and leaf.variable.semantic for leaf in leaves(found, held, "")):
            yield Fault("base", each.offset)


def live(faults: list[Fault], found: Declarations, entry: Function) -> list[Fault]:
    """Less those in a function that the entry point never reaches."""
    idle = found.idle(entry) if faults else []
    return [each for each in faults if not any(start <= each.offset < end for start, end in idle)]


def in_source(found: Declarations, entry: Function, module: Module) -> Iterator[Fault]:
    yield from (*numbers_cast(found), *_inner_padding(found))
    if found.function("msad4") is None:
        yield from (Fault("msad4", each.start()) for each in re.finditer(r"(?<!\. )\bmsad4\s*\(", found.code))
    for each in entry.parameters:
        if "uniform" in each.qualifiers and all(leaf.variable.semantic for leaf in leaves(found, each, "")):
            yield Fault("uniform-parameter", each.offset, f"`{each.name}` is a push constant, and an input under DXC")
    for name, struct in found.structs.items():
        for one, next in pairwise(struct.members):
            if one.type != next.type and all(re.match(r"\s*:\s*\d", each.suffix) for each in (one, next)):
                built = (type_name(decode_string(each.operands, 1)[0]) for each in module.find(Op.Name))
                yield from [Fault("bit-field", next.offset)] * any(each.rpartition(".")[2] == name for each in built)


def bool_varyings(found: Declarations, entry: Function, stage: Stage) -> Iterator[Fault]:
    for each in found.reach(signature(found, entry, stage)):
        own = each.semantic and not each.semantic.upper().startswith("SV_") and not each.attribute("builtin")
        if own and re.fullmatch(r"bool[1-4]?", found.aliases(each)[-1].type):
            yield Fault("bool-varying", each.offset, f"`{each.name}` travels as an `int`, and as a `uint` under DXC")


def _inner_padding(found: Declarations) -> Iterator[Fault]:
    """Slang starts the next member in it."""
    for use in re.finditer(r"\bsizeof\s*\(\s*(\w+)|\b(?:Load|Store)\s*<\s*(\w+)", found.code):
        outer = found.structs.get(use[1] or use[2])
        for inner in filter(None, map(found.struct_of, found.reach(found.fields(outer)) if outer else ())):
            bits = [_bits(found.aliases(each)[-1].type) for each in found.fields(inner)]
            if bits and bits[-1] < max(bits):
                yield Fault("tail", use.start())


def _bits(type: str) -> int:
    return 64 if re.search("double|64_t", type) else 16 if "16_t" in type else 32


def formatless_images(module: Module, found: Declarations) -> Iterator[Fault]:
    """An image with no format fits any view. DXC's guess does not, so a game that works would break under it."""
    if not (guessed := {each.name: (each, name) for each, name in image_formats(found)}):
        return
    (entry,) = reflect(module.write()).entry_points
    accessed = any("WithoutFormat" in each for each in entry.capabilities)
    for each in entry.descriptors:
        variable, guess = guessed.get(each.name.rpartition(".")[2], (None, None))
        format = each.type.format if isinstance(each.type, Image) else None
        if variable and each.used and format != guess and (format or accessed):
            ours = f"the format {format}" if format else "no format, which takes a device feature"
            yield Fault("image-format", variable.offset, f"`{each.name}` has {ours}, where DXC gives it {guess}")


def widths(module: Module, code: str) -> Iterator[Fault]:
    """Slang takes a device feature for each, where DXC moves words."""
    if "ByteAddressBuffer" in code and (typed := re.search(r"\.\s*(?:Load|Store)\s*<", code)):
        wide = "int64_t" not in code and "Int64" in module.capabilities()
        if wide or ("StructuredBuffer" not in code and "StorageBuffer16BitAccess" in module.capabilities()):
            yield Fault("raw-width", typed.start())


def quads(module: Module, code: str, stage: Stage) -> Iterator[Fault]:
    """DXC says how a workgroup divides into quads. Slang leaves that to the driver, except for some derivatives."""
    if stage in (Stage.COMPUTE, Stage.MESH, Stage.TASK) and module.find(*_QUAD_OPS):
        call = _QUAD_CALL.search(code)
        if call and all(each.operands[1] not in _QUAD_MODES for each in module.find(Op.ExecutionMode)):
            yield Fault("quad", call.start())
