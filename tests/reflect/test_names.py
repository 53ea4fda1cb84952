"""Modules as DXC and slangc write them reflect with the author's names and types."""

import pytest

from shaderpipe.reflect import Array, Matrix, Scalar, Vector, names, reflect
from shaderpipe.reflect.spelling import spell
from support.spirv import assemble

FLOAT = Scalar("float", 32)


@pytest.mark.parametrize(
    ("mangled", "plain"),
    [
        ("type.Camera", "Camera"),
        ("type.ConstantBuffer.Camera", "Camera"),
        ("type.PushConstant.Draw", "Draw"),
        ("SLANG_ParameterGroup_Pose_std140", "Pose"),
        ("Light_std430_logical", "Light"),
        ("vec_c_natural", "vec_c"),
        ("Camera", "Camera"),
    ],
)
def test_type_names(mangled, plain):
    assert names.type_name(mangled) == plain


def test_wrappers_buffers_and_semantics():
    module = assemble("""
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %a %b %c %d
        OpSource HLSL 600
        OpName %a "in.var.TEXCOORD"
        OpName %b "input.normal"
        OpName %c "uv:TEXCOORD1!"
        OpName %d "tint"
        OpName %Wrapped "_MatrixStorage_float3x4_ColMajorstd430"
        OpName %Pair "_Array_std430_matrix<float,3,4>2"
        OpName %Buffer "type.StructuredBuffer.Pair"
        OpName %bones "bones"
        OpDecorate %a Location 0
        OpDecorate %b Location 1
        OpDecorate %c Location 2
        OpDecorate %d Location 3
        OpDecorateString %d UserSemantic "Color2"
        OpDecorate %columns ArrayStride 16
        OpDecorate %two ArrayStride 64
        OpDecorate %many ArrayStride 128
        OpMemberDecorate %Buffer 0 Offset 0
        OpDecorate %Buffer BufferBlock
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %2 = OpConstant %uint 2
        %4 = OpConstant %uint 4
        %float = OpTypeFloat 32
        %vec3 = OpTypeVector %float 3
        %columns = OpTypeArray %vec3 %4
        %Wrapped = OpTypeStruct %columns
        %two = OpTypeArray %Wrapped %2
        %Pair = OpTypeStruct %two
        %many = OpTypeRuntimeArray %Pair
        %Buffer = OpTypeStruct %many
        %uniform = OpTypePointer Uniform %Buffer
        %in = OpTypePointer Input %vec3
        %bones = OpVariable %uniform Uniform
        %a = OpVariable %in Input
        %b = OpVariable %in Input
        %c = OpVariable %in Input
        %d = OpVariable %in Input
        %main = OpFunction %void None %signature
        %1 = OpLabel
        OpReturn
        OpFunctionEnd""")
    (entry,) = reflect(module).entry_points
    assert [(each.name, each.semantic, each.pinned) for each in entry.inputs] == [
        ("TEXCOORD", "TEXCOORD", False),
        ("normal", None, False),
        ("uv", "TEXCOORD1", True),
        ("tint", "Color2", False),
    ]
    assert [entry.input_by_semantic(each).location for each in ("texcoord0", "TEXCOORD1", "COLOR2")] == [0, 2, 3]
    assert entry.input_by_semantic("COLOR") is None
    block = entry.descriptors[0].type
    (data,) = block.members
    assert (block.name, data.name, spell(data.type, entry.language)) == ("bones", "data", "float3x4[][2]")
    assert data.type == Array(Array(Matrix(FLOAT, 3, 4, 16, row_major=True, transposed=True), 2, 64), None, 128)


@pytest.mark.parametrize(
    ("type", "glsl", "hlsl"),
    [
        (Vector(Scalar("float", 16), 3), "f16vec3", "half3"),
        (Vector(Scalar("uint", 64), 2), "u64vec2", "uint64_t2"),
        (Vector(Scalar("bool", 32), 4), "bvec4", "bool4"),
        (Matrix(Scalar("float", 64), 4, 4), "dmat4", "double4x4"),
        (Array(Array(Matrix(FLOAT, 4, 3), 2), 5), "mat4x3[5][2]", "float4x3[5][2]"),
    ],
)
def test_spelling(type, glsl, hlsl):
    assert (spell(type, "glsl"), spell(type, "hlsl")) == (glsl, hlsl)
