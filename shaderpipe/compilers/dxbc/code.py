"""The declarations among a shader's instructions. They tell its resources even when the container is stripped."""

import struct
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from shaderpipe.compilers.dxbc.container import Chunk, Container, Refused, damaged

Form = Literal["constants", "sampler", "typed", "raw", "structured", "tbuffer"]

_MOST_BYTES = 2 << 20
# Opcodes and flags are those of Microsoft's d3d11TokenizedProgramFormat.hpp.
_CUSTOM_DATA, _GLOBAL_FLAGS, _INTERFACE = 53, 106, 146
_RESOURCES: dict[int, tuple[str, Form]] = {
    88: ("t", "typed"),
    89: ("b", "constants"),
    90: ("s", "sampler"),
    156: ("u", "typed"),
    157: ("u", "raw"),
    158: ("u", "structured"),
    161: ("t", "raw"),
    162: ("t", "structured"),
}
_MIXED_TEXELS = 0x6666
_DOUBLES, _COHERENT, _RASTERIZER_ORDERED = 1 << 12, 1 << 16, 1 << 17
# The library takes time or memory in proportion to these. By opcode: which word, Direct3D's limit, and what it counts.
_COUNTS = {
    91: (-1, 32, "indexed registers"),
    104: (1, 4096, "temporary registers"),
    105: (2, 4096, "temporary registers"),
    153: (1, 128, "instances of a hull shader phase"),
    154: (1, 128, "instances of a hull shader phase"),
}
_INPUTS = range(95, 101)
_MOST_VERTICES = 32
_MOST_RESOURCES = 1024
# A layout has every set below its last, and the bindings spell out each.
_MOST_SPACES = 4096


class Register(NamedTuple):
    letter: str
    number: int
    space: int = 0

    def __str__(self) -> str:
        return f"{self.letter}{self.number}" + (f"_space{self.space}" if self.space else "")


class Resource(NamedTuple):
    register: Register
    form: Form
    size: int
    """In bytes: as much of a constant buffer as the code may read, or one element of a structured buffer."""
    coherent: bool


class Declarations(NamedTuple):
    resources: list[Resource]
    doubles: bool


def declarations(container: Container) -> Declarations:
    resources: dict[Register, Resource] = {}
    doubles = False
    for opcode, words in _instructions(container.code):
        if opcode in _RESOURCES:
            resource = _resource(words, *_RESOURCES[opcode], container.model)
            if resources.setdefault(resource.register, resource) is not resource or len(resources) > _MOST_RESOURCES:
                raise damaged(f"it declares {resource.register} twice, or over {_MOST_RESOURCES} resources")
        elif opcode == _INTERFACE:
            raise Refused("the shader calls interfaces by dynamic linkage, which Vulkan does not have")
        elif opcode == _GLOBAL_FLAGS:
            doubles |= bool(words[0] & _DOUBLES)
        elif opcode in _COUNTS:
            at, most, what = _COUNTS[opcode]
            if at >= len(words) or words[at] > most:
                raise damaged(f"it declares more {what} than Direct3D's limit of {most}")
        elif opcode in _INPUTS and _vertex_count(words) > _MOST_VERTICES:
            raise damaged(f"an input has more vertices than Direct3D's limit of {_MOST_VERTICES}")
    return Declarations(list(resources.values()), doubles)


def _instructions(code: Chunk) -> Iterator[tuple[int, Sequence[int]]]:
    (count,) = code.unpack("I", 4)
    if 4 * count > len(code.data):
        raise damaged("its code is longer than the chunk that holds it")
    if 4 * count > _MOST_BYTES:
        raise Refused(f"the shader's code is over the limit of {_MOST_BYTES >> 20} MiB")
    words, at = struct.unpack_from(f"<{count}I", code.data), 2
    while at < count:
        opcode, length = words[at] & 0x7FF, words[at] >> 24 & 0x7F
        if (opcode == _CUSTOM_DATA or not length) and at + 1 < count:
            length = words[at + 1]
        if not 0 < length <= count - at:
            raise damaged(f"the instruction at byte {4 * at} of its code has a wrong length")
        yield opcode, words[at : at + length]
        at += length


def _indices(words: Sequence[int]) -> Sequence[int]:
    """What follows the token of a declaration's operand, and its extension if it has one."""
    return words[2 + (words[1] >> 31) :] if len(words) > 1 else ()


def _vertex_count(words: Sequence[int]) -> int:
    """An input that has a value for each vertex has two indices, of which the first is their number."""
    return _indices(words)[0] if len(words) > 3 and words[1] >> 20 & 3 == 2 else 0


def _resource(words: Sequence[int], letter: str, form: Form, model: tuple[int, int]) -> Resource:
    """The operand has a register, or from model 5.1 an id and a range. Then come a size or a type, and the space."""
    rest, ranged = _indices(words), model >= (5, 1)
    if len(rest) < (4 if ranged else 1) + (form not in ("sampler", "raw")):
        raise damaged("the declaration of a resource is cut short")
    register = Register(letter, rest[1], rest[-1]) if ranged else Register(letter, rest[0])
    if ranged and rest[2] != rest[1]:
        hint = "build this shader from its HLSL, or compile it for shader model 5.0, where each element has a register"
        raise Refused(f"{register} is an array of resources in shader model 5.1, which is not supported", hint)
    if register.space >= _MOST_SPACES:
        raise Refused(f"{register} would need a pipeline layout of over {_MOST_SPACES} descriptor sets")
    if letter == "u" and words[0] & _RASTERIZER_ORDERED:
        raise Refused(f"{register} is a rasterizer ordered view, which is not supported")
    if (letter, form) == ("t", "typed") and rest[3 if ranged else 1] == _MIXED_TEXELS:
        form = "tbuffer"
    size = rest[3 if ranged else 1] if form in ("constants", "structured") else 0
    if (form == "constants" and size > 4096) or (form == "structured" and (size % 4 or not 0 < size <= 2048)):
        raise damaged(f"{register} has a size that Direct3D does not allow")
    coherent = letter == "u" and bool(words[0] & _COHERENT)
    return Resource(register, form, size * 16 if form == "constants" else size, coherent)
