"""The inputs and outputs of HLSL and Slang stages: their semantics and their locations."""

import pytest

from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module, decode_string
from support.jobs import entry_of, module_of
from support.shaders import BOTH_STAGES
from support.tools import missing


def semantics(varyings):
    return [(each.name, each.semantic, each.location) for each in varyings]


def names(spirv):
    return [decode_string(each.operands, 1)[0] for each in Module(spirv).find(Op.Name)]


def test_semantics_reach_the_reflection_with_no_extension():
    entry = entry_of(
        """
        struct Light { float3 dir; float power; };
        struct Out { float4 clip : SV_Position; float2 uv : texcoord1; Light light : LIGHT2; float plain; };
        Out main(float3 p : POSITION, inout float fog : FOG) { Out o = (Out)0; o.uv = p.xy * fog; return o; }
        """,
        "vert",
        target="vulkan1.1",
    )
    assert semantics(entry.inputs) == [("p", "POSITION0", 0), ("fog", "FOG0", 1)]
    assert semantics(entry.outputs) == [
        ("fog", "FOG0", 0),
        ("uv", "TEXCOORD1", 1),
        ("light.dir", "LIGHT2", 2),
        ("light.power", "LIGHT3", 3),
        ("plain", None, 4),
    ]
    assert entry.extensions == ()


VARYINGS = "struct V { float4 clip : SV_Position; float2 uv : TEXCOORD1; float3 n : NORMAL; };\n"
CONSTANTS = """
struct C { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; float3 mid[2] : MID; float d : DEPTH; };
"""
HULL = """
C constants(InputPatch<V, 3> v) { return (C)0; }
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("constants")]
V main(InputPatch<V, 3> v, uint i : SV_OutputControlPointID) { return v[i]; }
"""
DOMAIN = """
[domain("tri")] V main(C c, const OutputPatch<V, 3> v) { V o = v[0]; o.n += c.mid[1] * c.d; return o; }
"""
GEOMETRY = "[maxvertexcount(3)] void main(triangle V v[3], inout TriangleStream<V> s) { s.Append(v[0]); }"
MESH = """
[outputtopology("triangle")] [numthreads(1, 1, 1)]
void main(out indices uint3 t[1], out vertices V v[3]) { SetMeshOutputCounts(3, 1); v[0] = (V)0; t[0] = 0; }
"""


@pytest.mark.parametrize(("stage", "text"), [("tesc", HULL), ("tese", DOMAIN), ("geom", GEOMETRY), ("mesh", MESH)])
def test_semantics_of_patches_streams_and_meshes(stage, text):
    entry = entry_of(VARYINGS + CONSTANTS + text, stage)
    expected = [("uv", "TEXCOORD1", 0), ("n", "NORMAL0", 1)]
    assert semantics(entry.outputs)[:2] == expected
    assert semantics(entry.inputs)[:2] == ([] if stage == "mesh" else expected)


def test_patch_constants_follow_the_control_points_in_both_stages():
    hull, domain = entry_of(VARYINGS + CONSTANTS + HULL, "tesc"), entry_of(VARYINGS + CONSTANTS + DOMAIN, "tese")
    for constants in (hull.outputs[2:], domain.inputs[2:]):
        assert semantics(constants) == [("mid", None, 2), ("d", None, 4)]
        assert all("Patch" in each.decorations and not each.arrayed for each in constants)


def test_a_domain_shader_leaves_the_spacing_to_the_hull_shader():
    def spacings(text):
        return [mode for mode, _ in entry_of(VARYINGS + CONSTANTS + text, "tese").modes if mode.startswith("Spacing")]

    assert spacings(HULL.replace("V main", "V hull") + DOMAIN) == []
    assert spacings('[partitioning("integer")]' + DOMAIN) == ["SpacingEqual"]


@pytest.mark.parametrize("language", ["hlsl", "slang"])
def test_wgpu_loads_the_modules(language):
    wgpu = pytest.importorskip("wgpu")
    adapter = wgpu.gpu.request_adapter_sync() if wgpu.gpu.enumerate_adapters_sync() else missing("mesa-vulkan-drivers")
    device = adapter.request_device_sync()
    vertex, fragment = (
        {
            "module": device.create_shader_module(code=module_of(BOTH_STAGES, stage, language, entry=name)),
            "entry_point": name,
        }
        for stage, name in (("vert", "place"), ("frag", "shade"))
    )
    buffer = {"array_stride": 16, "attributes": [{"format": "float32x4", "offset": 0, "shader_location": 0}]}
    pipeline = device.create_render_pipeline(
        layout="auto",
        vertex={**vertex, "buffers": [buffer]},
        fragment={**fragment, "targets": [{"format": "rgba8unorm"}]},
    )
    assert pipeline.get_bind_group_layout(0)


def test_locations_that_the_author_wrote_are_marked():
    spirv = module_of(
        """
        #define AT(n) [[vk::location(n)]]
        struct In { AT(0) float2 uv : TEXCOORD0; };
        struct Out { float4 clip : SV_Position; float2 uv : TEXCOORD0; };
        [maxvertexcount(3)] void main(triangle In v[3], inout TriangleStream<Out> s) { s.Append({ 1, v[0].uv }); }
        """,
        "geom",
    )
    assert [name for name in names(spirv) if ":" in name] == ["uv:TEXCOORD0!", "uv:TEXCOORD0"]
    spirv = module_of("float4 main([[vk::location(3)]] float a : A) : SV_Target { return a; }")
    assert "a:A0!" in names(spirv)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("float4 main([[vk::location(0)]] float a : A) : SV_Target2 { return a; }", {"main": 2}),
        ("struct O { float4 a : SV_Target3; float4 b : SV_Target; }; O main() { return (O)0; }", {"a": 3, "b": 0}),
        ("void main([[vk::location(1)]] out float4 a : SV_Target0) { a = 1; }", {"a": 1}),
        (
            """struct O { [[vk::location(0), vk::index(0)]] float4 a : SV_Target0;
                          [[vk::location(0), vk::index(1)]] float4 b : SV_Target1; };
               O main() { return (O)0; }""",
            {"a": 0, "b": 0},
        ),
    ],
)
def test_a_target_is_at_the_location_that_it_names(text, expected):
    assert {each.name: each.location for each in entry_of(text).outputs} == expected


def test_only_the_vertex_stage_keeps_unread_inputs():
    text = "float4 main(float a : A, float b : B) : %s { return b; }"
    assert semantics(entry_of(text % "SV_Position", "vert").inputs) == [("a", "A0", 0), ("b", "B0", 1)]
    assert semantics(entry_of(text % "SV_Target").inputs) == [("b", "B0", 1)]
