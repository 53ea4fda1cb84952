"""A shader's inputs, outputs and patch constants, as the container's signature chunks list them."""

from typing import Literal, NamedTuple

from shaderpipe.compilers.dxbc.container import Chunk, Container, damaged
from shaderpipe.spirv.stage import Stage

# By tag: the bytes in an element's record, and how many of them come before its name.
_RECORDS = {"ISG1": (32, 4), "OSG1": (32, 4), "PSG1": (32, 4), "OSG5": (28, 4)}
_KINDS: dict[int, Literal["uint", "int", "float"]] = {1: "uint", 2: "int", 3: "float"}
_REGISTERS = 32
_NO_REGISTER = 0xFFFFFFFF
_TARGET = 64


class Element(NamedTuple):
    semantic: str
    """With its index, as in `TEXCOORD0`."""
    kind: Literal["uint", "int", "float"]
    register: int
    components: range
    system: bool
    """Whether the pipeline gives or takes it, as it does `SV_Position`. A render target does not count."""
    accessed: bool
    """Whether the code may read an input, or write an output."""


class Signatures(NamedTuple):
    inputs: list[Element]
    outputs: list[Element]
    patch: list[Element]


def signatures(container: Container) -> Signatures:
    return Signatures(
        _elements(container.chunk("ISGN", "ISG1"), written=False),
        _elements(container.chunk("OSGN", "OSG5", "OSG1"), written=True),
        _elements(container.chunk("PCSG", "PSG1"), written=container.stage is Stage.TESS_CONTROL),
    )


def _elements(chunk: Chunk | None, written: bool) -> list[Element]:
    """In the order of their registers. One that has no register, such as `SV_Depth`, is left out."""
    if chunk is None:
        return []
    (count, start), (stride, skipped) = chunk.unpack("II", 0), _RECORDS.get(chunk.tag, (24, 0))
    elements = []
    if count > 16 * _REGISTERS:
        raise damaged(f"its {chunk.tag} chunk has {count} elements")
    for at in chunk.table(start, count, stride):
        name, index, system, kind, register, mask, other_mask = chunk.unpack("5I2B", at + skipped)
        semantic = f"{chunk.name(name)}{index}"
        if register == _NO_REGISTER:
            continue
        components = range((mask & -mask).bit_length() - 1, mask.bit_length())
        if register >= _REGISTERS or kind not in _KINDS or not 0 < mask < 16 or mask.bit_count() != len(components):
            raise damaged(f"{semantic} has a register or a type that Direct3D does not allow")
        # The second mask has the components that are read, or those that are never written.
        accessed = bool(mask & (~other_mask if written else other_mask))
        elements.append(Element(semantic, _KINDS[kind], register, components, system not in (0, _TARGET), accessed))
    return sorted(elements, key=lambda each: (each.register, each.components.start))
