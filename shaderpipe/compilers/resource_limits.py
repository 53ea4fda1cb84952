"""The limits against which glslang and libshaderc compile GLSL, and those of them that `[check.limits]` raises."""

from collections.abc import Iterable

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

# From the name of a device's limit to the compiler's that it stands for.
_RAISED_BY = {
    "maxMeshOutputVertices": ("MeshOutputVerticesEXT",),
    "maxMeshOutputPrimitives": ("MeshOutputPrimitivesEXT",),
    "maxMeshWorkGroupInvocations": tuple(f"MeshWorkGroupSize{axis}_EXT" for axis in "XYZ"),
    "maxTaskWorkGroupInvocations": tuple(f"TaskWorkGroupSize{axis}_EXT" for axis in "XYZ"),
    **{f"maxComputeWorkGroupSize{axis}": (f"ComputeWorkGroupSize{axis}",) for axis in "XYZ"},
    "maxGeometryOutputVertices": ("GeometryOutputVertices",),
    "maxTessellationPatchSize": ("PatchVertices",),
    "maxCombinedClipAndCullDistances": ("ClipDistances", "CullDistances", "CombinedClipAndCullDistances"),
}
_LARGEST = (1 << 31) - 1


def raised(device_limits: Iterable[tuple[str, int]]) -> tuple[tuple[str, int], ...]:
    """A lower limit is left to the checks, which give a warning where the compiler would give an error."""
    pairs = ((name, min(value, _LARGEST)) for limit, value in device_limits for name in _RAISED_BY.get(limit, ()))
    return tuple(sorted((name, value) for name, value in pairs if value > LIMITS[name]))
