import pytest

from shaderpipe.config.settings import Program, Shader
from shaderpipe.reflect import Array, EntryPoint, Scalar, Stage, Varying, Vector, reflect
from shaderpipe.stages.wiring import moves, wire
from support.project import codes
from support.spirv import assert_valid

FLOAT2 = Vector(Scalar("float", 32), 2)


def varyings(*semantics, pinned=False):
    return tuple(Varying(f"v{at}", FLOAT2, at, semantic=each, pinned=pinned) for at, each in enumerate(semantics))


def wired(outputs, inputs, language="hlsl"):
    """The inputs' new locations by name, the findings' severities, and the moves that the link step makes."""
    entries = (
        EntryPoint("main", Stage.VERTEX, "hlsl", outputs=outputs),
        EntryPoint("main", Stage.FRAGMENT, "hlsl", inputs=inputs),
    )
    program = Program("a", "a", tuple(Shader("a", each.stage, "main", language, "") for each in entries))
    (_, fragment), findings = wire(program, entries)
    assert all(finding.code == "missing-semantic" for finding in findings)
    moved = {old[0]: new[0] for old, new in moves(program, entries, 0, 1)}
    return {each.name: each.location for each in fragment.inputs}, [each.severity for each in findings], moved


def test_semantics_ignore_case_and_a_missing_index():
    assert wired(varyings("COLOR0", "TEXCOORD0"), varyings("TexCoord", "color")) == (
        {"v0": 1, "v1": 0},
        [],
        {0: 1, 1: 0},
    )


def test_locations_decide_when_either_side_has_no_semantics():
    assert wired(varyings(None, None), varyings("COLOR")) == ({"v0": 0}, [], {})
    assert wired(varyings("A", "B"), varyings(None)) == ({"v0": 0}, [], {})


def test_an_input_can_read_one_element_of_an_array():
    outputs = (Varying("all", Array(FLOAT2, 3), 4, semantic="TEXCOORD1"),)
    assert wired(outputs, varyings("TEXCOORD3"))[0] == {"v0": 6}
    assert wired(outputs, varyings("TEXCOORD4"))[1] == ["error"]


def test_an_input_with_no_output_is_one_error_and_is_moved_out_of_harms_way():
    assert wired(varyings("A", "B"), varyings("C", "B")) == ({"v1": 1}, ["error"], {0: 2})
    assert wired((), varyings("C"))[1] == ["error"]


def test_a_repeated_semantic_pairs_by_name():
    assert wired(varyings("A", "A"), varyings("A", "A")) == ({"v0": 0, "v1": 1}, [], {})


def test_locations_that_the_author_gave_on_both_sides_stand():
    inputs = varyings("B", "TYPO", pinned=True)
    assert wired(varyings("A", "B", pinned=True), inputs) == ({"v0": 0, "v1": 1}, [], {})
    assert wired(varyings("A", "B"), inputs[:1])[0] == {"v0": 1}


def test_a_prebuilt_module_may_have_been_given_its_locations():
    assert wired(varyings("A", "B"), varyings("TYPO", "B"), "spirv") == ({"v0": 0, "v1": 1}, ["warning"], {})
    assert wired(varyings("A", "B"), varyings("TYPO", "A"), "spirv")[1] == ["error"]


def test_a_missing_semantic_points_at_its_line(project):
    project.write(
        {
            "a.vert.hlsl": "float4 main(out float2 uv : TEXCOORD0) : SV_Position { uv = 1; return 1; }",
            "a.frag.hlsl": "struct I {\nfloat2 uv : TEXCOORD1;\n};\nfloat4 main(I i) : SV_Target { return i.uv.x; }",
        }
    )
    (error,) = [each for each in project.build().diagnostics if each.severity == "error"]
    assert (error.code, error.file, error.line) == ("missing-semantic", "a.frag.hlsl", 2)
    assert "TEXCOORD0" in error.related[0].message


MESH = """
struct V { float4 p : SV_Position; float shade : SHADE; };
struct P { nointerpolation uint spare : SPARE; nointerpolation uint material : MATERIAL; };
[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void ms(out vertices V v[3], out indices uint3 t[1], out primitives P p[1]) {
    SetMeshOutputCounts(3, 1); v[0].p = 1; v[0].shade = 1; t[0] = uint3(0, 1, 2); p[0].spare = 1; p[0].material = 2;
}
"""


@pytest.mark.parametrize("optimize", ["none", "performance"])
def test_an_input_becomes_per_primitive_like_its_output(project, optimize):
    pixel = "float4 main(nointerpolation uint m : MATERIAL, float s : SHADE) : SV_Target { return m * s; }"
    config = f'[compile]\noptimize = "{optimize}"'
    result = project.write({"a.mesh.slang": MESH, "a.frag.hlsl": pixel, "shaderpipe.toml": config}).build()
    assert codes(result) == ["unused-output"]
    spirv = (project.output / "spv/a.frag.spv").read_bytes()
    assert_valid(spirv, "vulkan1.2")
    (fragment,) = reflect(spirv).entry_points
    assert {each.type.kind: "PerPrimitiveEXT" in each.decorations for each in fragment.inputs} == {
        "uint": True,
        "float": False,
    }
    assert "MeshShadingEXT" in fragment.capabilities


def test_a_glsl_input_must_say_that_it_is_per_primitive(project):
    pixel = "#version 450\nlayout(location = 2) flat in uint m; layout(location = 0) out uint c; void main() { c = m; }"
    assert "qualifier-mismatch" in codes(project.write({"a.mesh.slang": MESH, "a.frag": pixel}).build())
