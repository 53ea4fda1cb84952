"""What is particular to HLSL and Slang, and to a program that mixes them with GLSL."""

import pytest

from shaderpipe.config.settings import Options, Program, Shader
from shaderpipe.reflect import Array, Scalar
from shaderpipe.stages.wiring import wire
from support.jobs import entry_of
from support.validation import entry
from support.validation import judge as findings_of

LAYOUTS = "error block-mismatch"


def hlsl(stage, declarations, value, parameters="", language="hlsl"):
    semantic = "SV_Position" if stage == "vert" else "SV_Target"
    text = f"{declarations}\nfloat4 main({parameters}) : {semantic} {{ return {value}; }}"
    return entry_of(text, stage, language=language)


def judge(*entries, target="vulkan1.2"):
    shaders = tuple(Shader("a", each.stage, "main", each.language, "") for each in entries)
    program = Program("a", "a", shaders, options=Options(target=target))
    wired, findings = wire(program, entries)
    return wired, findings + findings_of(program, wired)


def verdict(*entries, **settings):
    return ", ".join(f"{found.severity} {found.code}" for found in judge(*entries, **settings)[1])


@pytest.mark.parametrize(
    ("declaration", "b"),
    [
        ("ByteAddressBuffer b : register(t0);", "b"),
        ("ByteAddressBuffer b[2] : register(t0);", "b[1]"),
        ("struct M { ByteAddressBuffer b; }; ParameterBlock<M> m;", "m.b"),
    ],
)
@pytest.mark.parametrize("load", ["B.Load4(0) + B.Load(32)", "B.Load2(0).x", "B.Load<float4>(16)"])
def test_a_byte_address_buffer_is_one_array_of_words_at_any_width(declaration, b, load):
    wired, findings = judge(hlsl("vert", declaration, load.replace("B", b)), hlsl("frag", declaration, f"{b}.Load4(0)"))
    assert not findings
    for each in wired:
        (buffer,) = each.descriptors
        assert buffer.used
        assert [member.type for member in buffer.type.members] == [Array(Scalar("uint", 32), None, 4)]


def test_only_a_byte_address_buffer_agrees_with_every_other():
    def structured(stage, type):
        return hlsl(stage, f"StructuredBuffer<{type}> b : register(t0); ByteAddressBuffer c;", "b[0] + c.Load4(0)")

    assert verdict(structured("vert", "uint4"), structured("frag", "uint")) == LAYOUTS
    raw = hlsl("vert", "ByteAddressBuffer b : register(t0);", "b.Load4(0)")
    assert verdict(raw, entry("frag", "layout(binding = 0) readonly buffer b { vec4 v[]; }; | vec4 x = v[0];")) == ""


@pytest.mark.parametrize("push", [False, True])
@pytest.mark.parametrize(
    ("ours", "theirs", "agree"),
    [
        ("float4x4 m", "mat4 m", True),
        ("row_major float4x4 m", "layout(row_major) mat4 m", True),
        ("row_major float4x4 m", "mat4 m", False),
        ("float4x4 m", "layout(row_major) mat4 m", False),
        ("float3x4 m", "mat4x3 m", True),
        ("row_major float3x4 m", "layout(row_major) mat4x3 m", True),
        ("float3x4 m", "mat3x4 m", False),
        ("row_major float3x4 m", "mat3x4 m", False),
        ("float4x2 m[2]", "mat2x4 m[2]", True),
        ("S m", "S m", True),
        ("bool m", "bool m", True),
        ("bool3 m[2]", "bvec3 m[2]", True),
        ("bool m", "int m", False),
        ("int m", "bool m", False),
    ],
)
def test_a_member_is_compared_in_its_authors_terms(ours, theirs, agree, push):
    members = f"float4 v; {ours};"
    block = f"struct U {{ {members} }}; [[vk::push_constant]] U u;" if push else f"cbuffer U {{ {members} }};"
    vertex = hlsl("vert", "struct S { float3x4 a; bool b; };" + block, "u.v" if push else "v")
    layout = "push_constant" if push else "binding = 0"
    glsl = f"struct S {{ mat4x3 a; bool b; }}; layout({layout}) uniform U {{ vec4 v; {theirs}; }}; | vec4 x = v;"
    expected = "" if agree else "error push-constant-mismatch" if push else LAYOUTS
    assert verdict(vertex, entry("frag", glsl)) == expected


def test_matrices_that_look_alike_are_told_apart():
    glsl = entry("frag", "layout(binding = 0) uniform U { mat3x4 m; }; | vec4 x = m[0];")
    (found,) = judge(hlsl("vert", "cbuffer U { float3x4 m; };", "m[0]"), glsl)[1]
    assert "`float3x4 m` with 3 rows and 4 columns in the vertex stage but `mat3x4 m` with 4 rows" in found.message


@pytest.mark.parametrize(("type", "expected"), [("mat3x4", ""), ("mat4x3", "error type-mismatch")])
def test_a_matrix_between_stages_is_compared_as_vulkan_does(type, expected):
    vertex = hlsl("vert", "", "(m = 1)[0]", "out float3x4 m : M")
    assert verdict(vertex, entry("frag", f"layout(location = 0) in {type} m; | float x = m[0].x;")) == expected


@pytest.mark.parametrize(
    ("block", "value", "expected"),
    [
        ("cbuffer Material { float4 tint; };", "tint", "warning aliased-blocks"),
        ("cbuffer Material { float4 scale; };", "scale", ""),
        ("cbuffer Material { float4 tint; float4 shift; };", "tint", ""),
        ("cbuffer Material : register(b1) { float4 tint; };", "tint", ""),
        ("cbuffer Material { float4 tint; };", "0", ""),
    ],
)
def test_two_cbuffers_with_nothing_in_common_but_their_register(block, value, expected):
    vertex = hlsl("vert", "cbuffer Object { float4 scale; float4 shift; };", "scale")
    assert verdict(vertex, hlsl("frag", block, value)) == expected


def test_one_struct_in_cbuffers_of_two_names_is_one_buffer():
    def stage(stage, name):
        return hlsl(stage, f"struct S {{ float4 v; }}; cbuffer {name} {{ S {name}; }};", f"{name}.v")

    assert verdict(stage("vert", "a"), stage("frag", "b")) == ""


@pytest.mark.parametrize(
    ("output", "input", "target", "expected"),
    [
        ("float4 t[2]", "float4 t : T1", "vulkan1.2", "warning partial-input"),
        ("float4 t[2]", "float4 t : T0", "vulkan1.2", "warning partial-input"),
        ("float4x4 t", "float4 t : T2", "vulkan1.2", "warning partial-input"),
        ("float4 t[2]", "float2 t : T1", "vulkan1.3", "warning partial-input"),
        ("float4 t[2]", "float2 t : T1", "vulkan1.2", "error type-mismatch"),
        ("float4 t[2]", "int4 t : T1", "vulkan1.2", "error type-mismatch"),
        ("float2 t[2]", "float4 t : T1", "vulkan1.2", "error missing-output"),
    ],
)
def test_an_input_may_take_one_element_by_its_semantic(output, input, target, expected):
    vertex = hlsl("vert", "", "(t[1] = 1).x", f"out {output} : T0")
    assert verdict(vertex, hlsl("frag", "", "t.x", input), target=target) == expected


def test_the_hint_for_uniform_parameters_is_one_that_slang_accepts():
    vertex = hlsl("vert", "", "m[0]", "uniform float4x4 m", "slang")
    (found,) = judge(vertex, hlsl("frag", "", "tint", "uniform float4 tint", "slang"))[1]
    assert "vk::offset" not in found.hint
    assert verdict(vertex, hlsl("frag", "", "m[1]", "uniform float4x4 m", "slang")) == ""


@pytest.mark.parametrize(
    ("members", "expected"), [("float4 v; N* next;", ""), ("N* next; float4 v;", f"{LAYOUTS}, warning device-feature")]
)
def test_slangs_pointers_are_followed(members, expected):
    def stage(stage, members):
        return hlsl(stage, f"struct N {{ {members} }}; cbuffer U {{ N* n; }};", "n.next.v", language="slang")

    assert verdict(stage("vert", "float4 v; N* next;"), stage("frag", members)) == expected
