"""How each of `FEATURES` shows in a module or in its reflection."""

from collections.abc import Iterator

from shaderpipe.reflect.model import Descriptor
from shaderpipe.reflect.types import Image, Struct
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import BuiltIn, Op, StorageClass
from shaderpipe.spirv.grammar import GLSLstd450 as Std
from shaderpipe.spirv.module import Instruction
from shaderpipe.spirv.operands import CHAINS


def _by_number(table: dict[str, tuple[int, ...]]) -> dict[int, str]:
    return {number: feature for feature, numbers in table.items() for number in numbers}


OPERATIONS = _by_number(
    {
        "bit_functions": tuple(range(Op.BitFieldInsert, Op.BitCount + 1)),
        "carry": (Op.IAddCarry, Op.ISubBorrow),
        "wide_product": (Op.UMulExtended, Op.SMulExtended),
        "quantize": (Op.QuantizeToF16,),
        "fine_derivative": tuple(range(Op.DPdxFine, Op.FwidthCoarse + 1)),
        "array_length": (Op.ArrayLength,),
        "compare_exchange": (Op.AtomicCompareExchange,),
        "image_atomic": (Op.ImageTexelPointer,),
        "gather": (Op.ImageGather,),
        "gather_compare": (Op.ImageDrefGather,),
        "query_lod": (Op.ImageQueryLod,),
        "query_levels": (Op.ImageQueryLevels,),
        "query_samples": (Op.ImageQuerySamples,),
        "helper": (Op.IsHelperInvocationEXT,),
        "subgroups": tuple(range(Op.GroupNonUniformElect, Op.GroupNonUniformQuadSwap + 1)),
    }
)
FUNCTIONS = _by_number(
    {
        "bit_functions": (Std.FindILsb, Std.FindSMsb, Std.FindUMsb),
        "exponent": (Std.Frexp, Std.FrexpStruct, Std.Ldexp),
        "pack4x8": (Std.PackSnorm4x8, Std.PackUnorm4x8, Std.UnpackSnorm4x8, Std.UnpackUnorm4x8),
        "pack2x16": (
            *(Std.PackSnorm2x16, Std.PackUnorm2x16, Std.PackHalf2x16),
            *(Std.UnpackSnorm2x16, Std.UnpackUnorm2x16, Std.UnpackHalf2x16),
        ),
        "interpolate_at": (Std.InterpolateAtCentroid, Std.InterpolateAtSample, Std.InterpolateAtOffset),
    }
)
BUILTINS = _by_number(
    {
        "point_size": (BuiltIn.PointSize,),
        "point_coord": (BuiltIn.PointCoord,),
        "clip_distance": (BuiltIn.ClipDistance,),
        "cull_distance": (BuiltIn.CullDistance,),
        "layer": (BuiltIn.Layer, BuiltIn.ViewportIndex),
        "primitive_id": (BuiltIn.PrimitiveId,),
        "sample_shading": (BuiltIn.SampleId,),
        "sample_position": (BuiltIn.SamplePosition,),
        "sample_mask": (BuiltIn.SampleMask,),
        "helper": (BuiltIn.HelperInvocation,),
        "workgroup_count": (BuiltIn.NumWorkgroups,),
        "draw_index": (BuiltIn.DrawIndex,),
        "multiview": (BuiltIn.ViewIndex,),
        "subgroups": (
            BuiltIn.SubgroupSize,
            BuiltIn.NumSubgroups,
            BuiltIn.SubgroupId,
            BuiltIn.SubgroupLocalInvocationId,
        ),
    }
)
COMPARISONS = (
    *(Op.ImageSampleDrefImplicitLod, Op.ImageSampleDrefExplicitLod, Op.ImageDrefGather),
    *(Op.ImageSampleProjDrefImplicitLod, Op.ImageSampleProjDrefExplicitLod),
)
USUAL = (Op.NoLine, Op.CopyLogical, Op.TerminateInvocation, Op.DemoteToHelperInvocation)
"""The later opcodes that ordinary shaders have."""

# These ask for nothing that a type, an instruction, a built-in or a declaration does not show at a better place.
_SHOWN_ELSEWHERE = """
    Matrix Shader Geometry Tessellation Float16 Float64 Int8 Int16 Int64 ImageQuery DerivativeControl
    ImageGatherExtended StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess StoragePushConstant16
    StorageInputOutput16 StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8
    InterpolationFunction Sampled1D Image1D SampledBuffer ImageBuffer SampledCubeArray ImageCubeArray ImageMSArray
    StorageImageMultisample StorageImageExtendedFormats StorageImageReadWithoutFormat StorageImageWriteWithoutFormat
    InputAttachment ClipDistance CullDistance SampleRateShading DrawParameters MultiViewport ShaderLayer
    ShaderViewportIndex ShaderViewportIndexLayerEXT DemoteToHelperInvocation RuntimeDescriptorArray ShaderNonUniform
    MultiView
"""
_CAPABILITIES = {
    "GroupNonUniform": "subgroups",
    "ComputeDerivative": "compute_derivative",
    "PhysicalStorageBuffer": "buffer_address",
    "RayQuery": "ray_query",
    "SparseResidency": "sparse",
    "MinLod": "sparse",
    "DescriptorHeap": "descriptor_heap",
}


def of_capability(name: str) -> str | None:
    if name in _SHOWN_ELSEWHERE.split() or name.endswith("Indexing"):
        return None
    return next((feature for start, feature in _CAPABILITIES.items() if name.startswith(start)), name)


def of_type(editor: Editor, type: Instruction) -> set[str]:
    """Without those of its parts."""
    if type.op in (Op.TypeInt, Op.TypeFloat) and type.operands[1] != 32:
        return {f"bits{type.operands[1]}"}
    if type.op == Op.TypePointer and type.operands[1] == StorageClass.PhysicalStorageBuffer:
        return {"buffer_address"}
    if type.op == Op.TypeStruct and not type.operands[1:]:
        return {"empty_struct"}
    is_nested = type.op == Op.TypeArray and editor.definitions[type.operands[1]].op == Op.TypeArray
    return {"nested_array"} if is_nested else set()


def of_access(editor: Editor, pointer: int, is_atomic: bool) -> Iterator[str]:
    variable, chain = editor.maker(editor.root(pointer)), editor.maker(pointer)
    if variable.op == Op.Variable and variable.operands[2] == StorageClass.Workgroup and variable.operands[3:]:
        yield "zeroed_shared"
    if (
        is_atomic
        and chain.op in CHAINS
        and (base := editor.definitions[editor.value_type(chain.operands[2])]).op == Op.TypePointer
    ):
        holder = editor.definitions[base.operands[2]]
        for index in chain.operands[3:-1]:
            holder = editor.definitions[
                holder.operands[1 + (editor.literal(index) or 0) * (holder.op == Op.TypeStruct)]
            ]
        yield from ["component_atomic"] * (holder.op == Op.TypeVector)


def of_descriptor(descriptor: Descriptor) -> Iterator[str]:
    type = descriptor.type
    if descriptor.dimensions:
        yield "buffer_array" if isinstance(type, Struct) or descriptor.dimensions[1:] else "descriptor_array"
        yield from ["unbounded_array"] * (descriptor.count is None)
    if descriptor.kind == "storage_buffer":
        yield "storage_buffer"
    elif descriptor.kind == "acceleration_structure":
        yield "ray_query"
    elif isinstance(type, Image) and type.dimension in ("subpass", "tile", "rect"):
        yield "input_attachment"
    elif isinstance(type, Image):
        shown = {
            "storage_texture": type.storage,
            "texel_buffer": type.dimension == "buffer",
            "texture_1d_array" if type.arrayed else "texture_1d": type.dimension == "1d",
            "cube_array": type.dimension == "cube" and type.arrayed,
            "storage_cube": type.dimension == "cube" and type.storage,
            "multisampled_array" if type.arrayed else "multisampled": type.multisampled,
            "multisampled_storage": type.multisampled and type.storage,
        }
        yield from (feature for feature, there in shown.items() if there)
