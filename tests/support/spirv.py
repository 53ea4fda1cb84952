"""SPIR-V by the reference tools: assembled from text, and validated for a target."""

import subprocess

from shaderpipe.reflect import reflect
from support.shaders import compile_glsl
from support.tools import need


def _tool(name, data, *arguments):
    done = subprocess.run([need(name, "spirv-tools"), *arguments, "-"], input=data, capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr.decode() + done.stdout.decode(errors="replace")
    return done.stdout


def assemble(text, version="1.0"):
    return _tool("spirv-as", text.encode(), "--target-env", f"spv{version}", "-o", "-")


def assert_valid(spirv, target="vulkan1.2"):
    _tool("spirv-val", spirv, "--target-env", target, "--scalar-block-layout")


def glsl(text, stage="frag", *extensions, **options):
    header = "#version 460\n" + "".join(f"#extension GL_{name} : require\n" for name in extensions)
    return compile_glsl(header + text, stage, **options)


def entry_of(text, stage="frag", *extensions, **options):
    (entry,) = reflect(glsl(text, stage, *extensions, **options)).entry_points
    return entry


def compute(annotations="", declarations="", body=""):
    """A compute module around some assembly, with %uint, %int, %float and %bool declared."""
    return assemble(f"""
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        {annotations}
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %int = OpTypeInt 32 1
        %float = OpTypeFloat 32
        %bool = OpTypeBool
        {declarations}
        %main = OpFunction %void None %signature
        %start = OpLabel
        {body}
        OpReturn
        OpFunctionEnd""")


# Two stages in one module. They share a function, which reads whichever buffer it is handed.
TWO_STAGES = """
    OpCapability Shader
    OpCapability VariablePointersStorageBuffer
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %vs "vs" %position %tint %spare
    OpEntryPoint Fragment %fs "fs" %tinted %pixel
    OpExecutionMode %fs OriginUpperLeft
    OpName %near "near"
    OpName %far "far"
    OpName %idle "idle"
    OpDecorate %position BuiltIn Position
    OpDecorate %first Location 0
    %first = OpDecorationGroup
    OpGroupDecorate %first %tint %tinted %pixel
    OpDecorate %spare Location 1
    OpDecorate %Block Block
    OpDecorate %start Offset 0
    %start = OpDecorationGroup
    OpGroupMemberDecorate %start %Block 0
    OpDecorate %set DescriptorSet 2
    OpDecorate %set NonWritable
    %set = OpDecorationGroup
    OpGroupDecorate %set %near %far %idle
    OpDecorate %near Binding 0
    OpDecorate %far Binding 1
    OpDecorate %idle Binding 2
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %Block = OpTypeStruct %vec4
    %to_block = OpTypePointer StorageBuffer %Block
    %to_member = OpTypePointer StorageBuffer %vec4
    %in = OpTypePointer Input %vec4
    %out = OpTypePointer Output %vec4
    %fetcher = OpTypeFunction %vec4 %to_block
    %near = OpVariable %to_block StorageBuffer
    %far = OpVariable %to_block StorageBuffer
    %idle = OpVariable %to_block StorageBuffer
    %position = OpVariable %out Output
    %tint = OpVariable %out Output
    %spare = OpVariable %out Output
    %tinted = OpVariable %in Input
    %pixel = OpVariable %out Output
    %vs = OpFunction %void None %signature
    %1 = OpLabel
    %2 = OpFunctionCall %vec4 %fetch %near
    OpStore %position %2
    OpStore %tint %2
    %alias = OpCopyObject %out %spare
    OpStore %alias %2
    OpReturn
    OpFunctionEnd
    %fs = OpFunction %void None %signature
    %3 = OpLabel
    %4 = OpFunctionCall %vec4 %fetch %far
    OpCopyMemory %pixel %tinted
    OpReturn
    OpFunctionEnd
    %fetch = OpFunction %vec4 None %fetcher
    %block = OpFunctionParameter %to_block
    %5 = OpLabel
    %6 = OpAccessChain %to_member %block %zero
    %7 = OpLoad %vec4 %6
    OpReturnValue %7
    OpFunctionEnd
"""
