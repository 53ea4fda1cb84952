"""Gives the bundled glslang the resource limits that glslc has.

The library sets every limit to 9999 and has no call to change them. They reach the output: `gl_MaxDrawBuffers` and
`gl_in.length()` fold to 9999, and tessellation inputs get 9999 elements. No rewriting of source or SPIR-V undoes all
of that, so we find the table in the loaded library's data and fill it in. The file on disk is not touched.
"""

import ctypes
import struct
import sys
from collections.abc import Iterator

# glslang's TBuiltInResource in order, with the values of `glslc --show-limits`. "Max" is left off the names.
_LIMITS = """
Lights=8 ClipPlanes=6 TextureUnits=2 TextureCoords=8 VertexAttribs=16 VertexUniformComponents=4096 VaryingFloats=60
VertexTextureImageUnits=16 CombinedTextureImageUnits=80 TextureImageUnits=16 FragmentUniformComponents=1024
DrawBuffers=8 VertexUniformVectors=256 VaryingVectors=15 FragmentUniformVectors=256 VertexOutputVectors=16
FragmentInputVectors=15 MinProgramTexelOffset=-8 ProgramTexelOffset=7 ClipDistances=8 ComputeWorkGroupCountX=65535
ComputeWorkGroupCountY=65535 ComputeWorkGroupCountZ=65535 ComputeWorkGroupSizeX=1024 ComputeWorkGroupSizeY=1024
ComputeWorkGroupSizeZ=64 ComputeUniformComponents=512 ComputeTextureImageUnits=16 ComputeImageUniforms=8
ComputeAtomicCounters=8 ComputeAtomicCounterBuffers=1 VaryingComponents=60 VertexOutputComponents=64
GeometryInputComponents=64 GeometryOutputComponents=128 FragmentInputComponents=128 ImageUnits=8
CombinedImageUnitsAndFragmentOutputs=8 CombinedShaderOutputResources=8 ImageSamples=0 VertexImageUniforms=0
TessControlImageUniforms=0 TessEvaluationImageUniforms=0 GeometryImageUniforms=0 FragmentImageUniforms=8
CombinedImageUniforms=8 GeometryTextureImageUnits=16 GeometryOutputVertices=256 GeometryTotalOutputComponents=1024
GeometryUniformComponents=512 GeometryVaryingComponents=60 TessControlInputComponents=128
TessControlOutputComponents=128 TessControlTextureImageUnits=16 TessControlUniformComponents=1024
TessControlTotalOutputComponents=4096 TessEvaluationInputComponents=128 TessEvaluationOutputComponents=128
TessEvaluationTextureImageUnits=16 TessEvaluationUniformComponents=1024 TessPatchComponents=120 PatchVertices=32
TessGenLevel=64 Viewports=16 VertexAtomicCounters=0 TessControlAtomicCounters=0 TessEvaluationAtomicCounters=0
GeometryAtomicCounters=0 FragmentAtomicCounters=8 CombinedAtomicCounters=8 AtomicCounterBindings=1
VertexAtomicCounterBuffers=0 TessControlAtomicCounterBuffers=0 TessEvaluationAtomicCounterBuffers=0
GeometryAtomicCounterBuffers=0 FragmentAtomicCounterBuffers=0 CombinedAtomicCounterBuffers=1
AtomicCounterBufferSize=32 TransformFeedbackBuffers=4 TransformFeedbackInterleavedComponents=64 CullDistances=8
CombinedClipAndCullDistances=8 Samples=4 MeshOutputVerticesNV=256 MeshOutputPrimitivesNV=512
MeshWorkGroupSizeX_NV=32 MeshWorkGroupSizeY_NV=1 MeshWorkGroupSizeZ_NV=1 TaskWorkGroupSizeX_NV=32
TaskWorkGroupSizeY_NV=1 TaskWorkGroupSizeZ_NV=1 MeshViewCountNV=4 MeshOutputVerticesEXT=256
MeshOutputPrimitivesEXT=256 MeshWorkGroupSizeX_EXT=128 MeshWorkGroupSizeY_EXT=128 MeshWorkGroupSizeZ_EXT=128
TaskWorkGroupSizeX_EXT=128 TaskWorkGroupSizeY_EXT=128 TaskWorkGroupSizeZ_EXT=128 MeshViewCountEXT=4
DualSourceDrawBuffersEXT=1
"""
LIMITS = {name: int(value) for name, value in (item.split("=") for item in _LIMITS.split())}

_HEADER_BYTES = 8192


def install(library: ctypes.CDLL) -> None:
    """Replace the table, or raise LookupError if the library does not hold exactly the one that we know."""
    ours = struct.pack(f"={len(LIMITS)}i", *LIMITS.values())
    # The flags that follow the table pin its length, so a release that adds a limit is noticed.
    theirs = b"".join(struct.pack("=i", -9999 if value < 0 else 9999) for value in LIMITS.values()) + b"\x01" * 4
    base = _base_address(library)
    for start, size in writable_ranges(ctypes.string_at(base, _HEADER_BYTES)):
        found = ctypes.string_at(base + start, size).find(theirs)
        if found >= 0:
            ctypes.memmove(base + start + found, ours, len(ours))
            return
    raise LookupError("this release of slangpy keeps glslang's resource limits in a form that shaderpipe does not know")


def _base_address(library: ctypes.CDLL) -> int:
    if sys.platform == "win32":
        return library._handle
    info = (ctypes.c_size_t * 4)()  # Dl_info, whose second field is the base.
    ctypes.CDLL(None).dladdr(library.glslang_compile_1_2, info)
    return int(info[1])


def writable_ranges(header: bytes) -> Iterator[tuple[int, int]]:
    """The start and size of each writable part of a 64-bit ELF, PE or Mach-O library, from its base address."""
    if header.startswith(b"\x7fELF"):
        table, step, count = struct.unpack_from("<32xQ14xHH", header)
        for index in range(count):
            kind, flags, start, size = struct.unpack_from("<II8xQ16xQ", header, table + index * step)
            if kind == 1 and flags & 2:  # PT_LOAD, PF_W
                yield start, size
    elif header.startswith(b"MZ"):
        (signature,) = struct.unpack_from("<60xI", header)
        count, optional_size = struct.unpack_from("<6xH12xH", header, signature)
        for index in range(count):
            size, start, flags = struct.unpack_from("<8xII20xI", header, signature + 24 + optional_size + index * 40)
            if flags & 0x80000000:  # IMAGE_SCN_MEM_WRITE
                yield start, size
    else:
        position = 32
        for _ in range(struct.unpack_from("<16xI", header)[0]):
            command, length = struct.unpack_from("<II", header, position)
            if command == 0x19:  # LC_SEGMENT_64
                name, start, size = struct.unpack_from("<8x16sQQ", header, position)
                if name.rstrip(b"\0") == b"__DATA":
                    yield start, size
            position += length
