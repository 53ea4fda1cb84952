"""A DXBC file as its chunks, each of which can be read only within its bounds."""

import struct
from typing import NamedTuple

from shaderpipe.diagnostics import Diagnostic
from shaderpipe.spirv.stage import Stage

FROM_SOURCE = "build this shader from its HLSL, or compile it again with fxc for shader model 4 or 5"

_HEADER_BYTES = 32
_MOST_CHUNKS = 256
_LONGEST_NAME = 1024
# By the program type in the code's first word.
_STAGES = (Stage.FRAGMENT, Stage.VERTEX, Stage.GEOMETRY, Stage.TESS_CONTROL, Stage.TESS_EVALUATION, Stage.COMPUTE)
_OTHER_CONTENT = {
    "DXIL": "DXIL, the byte code of shader model 6",
    "FX10": "a compiled effect",
    "LIBF": "a library of functions",
    "LIBH": "a library of functions",
}


class Refused(Exception):
    """The byte code cannot become a stage."""

    def __init__(self, message: str, hint: str = FROM_SOURCE) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic("error", "compile-error", message, hint=hint)


def unexpected(what: str) -> Refused:
    hint = "try another release of libvkd3d-shader, or build this shader from its HLSL"
    return Refused(f"libvkd3d-shader translates {what} in a way that shaderpipe cannot follow", hint)


def damaged(reason: str) -> Refused:
    hint = "get a whole copy of the file, and see that nothing treats it as text: `*.cso binary` in .gitattributes"
    return Refused(f"the DXBC file is damaged: {reason}", hint)


class Chunk(NamedTuple):
    tag: str
    data: bytes

    def unpack(self, layout: str, at: int) -> tuple[int, ...]:
        if at + struct.calcsize(f"<{layout}") > len(self.data):
            raise damaged(f"its {self.tag} chunk refers to something past its end")
        return struct.unpack_from(f"<{layout}", self.data, at)

    def table(self, at: int, count: int, stride: int) -> range:
        """Where each record of a table starts."""
        if count and at + count * stride > len(self.data):
            raise damaged(f"a table runs past the end of its {self.tag} chunk")
        return range(at, at + count * stride, stride)

    def name(self, at: int) -> str:
        name, end, _ = self.data[at : at + _LONGEST_NAME].partition(b"\0")
        if not end or not (text := name.decode(errors="replace")).isprintable():
            raise damaged(f"a name in its {self.tag} chunk has no end, or is not text")
        return text


class Container:
    def __init__(self, data: bytes) -> None:
        """Raises Refused unless it holds one shader of model 4 or 5."""
        self._chunks = _chunks(data)
        code = self.chunk("SHEX", "SHDR")
        if code is None:
            other = next((what for tag, what in _OTHER_CONTENT.items() if tag in self._chunks), None)
            raise _not_ours(other or ("only a root signature" if "RTS0" in self._chunks else "no code"))
        self.code = code
        version, program = code.unpack("HH", 0)
        self.model = version >> 4, version & 15
        if program >= len(_STAGES) or not (4, 0) <= self.model <= (5, 1):
            raise damaged(f"its code is of no known stage and shader model ({program:#x}, {version:#x})")
        self.stage = _STAGES[program]

    def chunk(self, *tags: str) -> Chunk | None:
        """The one that has any of these tags."""
        found = [self._chunks[tag] for tag in tags if tag in self._chunks]
        if len(found) > 1:
            raise damaged(f"it has both a {found[0].tag} and a {found[1].tag} chunk")
        return found[0] if found else None


def _chunks(data: bytes) -> dict[str, Chunk]:
    if not b"DXBC".startswith(data[:4]):
        raise _foreign(data)
    if len(data) < _HEADER_BYTES:
        raise damaged(f"{len(data)} bytes are less than a header")
    size, count = struct.unpack_from("<II", data, 24)
    if size != len(data):
        raise damaged(f"it has {len(data)} bytes, and its header says {size}")
    if count > _MOST_CHUNKS or _HEADER_BYTES + 4 * count > size:
        raise damaged(f"its header lists {count} chunks")
    chunks, left = {}, size
    for at in struct.unpack_from(f"<{count}I", data, _HEADER_BYTES):
        length = int.from_bytes(data[at + 4 : at + 8], "little")
        tag, left = ascii(data[at : at + 4].decode("latin-1"))[1:-1], left - length
        if at + 8 + length > size or left < 0:
            raise damaged("a chunk runs past its end")
        if tag in chunks:
            raise damaged(f"it has two {tag} chunks")
        chunks[tag] = Chunk(tag, data[at + 8 : at + 8 + length])
    return chunks


def _foreign(data: bytes) -> Refused:
    if data[2:4] in (b"\xfe\xff", b"\xff\xff") and 1 <= data[1] <= 3:
        return _not_ours(f"Direct3D 9 byte code, of shader model {data[1]}")
    if data[2:4] == b"\xff\xfe":
        return _not_ours("a compiled effect")
    if data[:4] == b"\x03\x02\x23\x07":
        return Refused("the file holds SPIR-V, not DXBC", "give it the extension .spv")
    hint = "it must be the binary file that `fxc /Fo` writes, not a header, a listing or an engine's own wrapper"
    return Refused("the file is not Direct3D byte code: it does not start with `DXBC`", hint)


def _not_ours(content: str) -> Refused:
    return Refused(f"the file holds {content}, and only DXBC shaders of models 4.0 to 5.1 can be read")
