"""HLSL and Slang through a whole build."""

import re

from shaderpipe.reflect import reflect
from support.project import tree
from support.tools import CASES, REPOSITORY

EXAMPLES = re.findall(r"```toml\n(.*?)```", (REPOSITORY / "docs/compilers.md").read_text(encoding="utf-8"), re.DOTALL)

MESH = """\
import lights;
struct Varyings { float4 clip : SV_Position; float2 uv : TEXCOORD0; };
[shader("vertex")] Varyings place(float4 p : POSITION) { return { p, p.xy }; }
[shader("fragment")] float4 shade(Varyings v) : SV_Target { return v.uv.x * gain; }
"""


def example(word):
    return next(text for text in EXAMPLES if word in text)


def built(project, name):
    return reflect(project.output / "spv" / f"{name}.spv").entry_points[0]


def test_registers_clash_until_they_are_shifted_and_stages_meet_by_semantic(project):
    project.write({path.name: path.read_bytes() for path in (CASES / "field/hlsl-semantics-registers").glob("*.hlsl")})
    result = project.build()
    assert not result.ok
    assert any("register_shifts" in (each.hint or "") for each in result.diagnostics if each.severity == "error")

    result = project.write({"shaderpipe.toml": example("register_shifts = ")}).build()
    assert result.ok, result.diagnostics
    vertex, fragment = built(project, "a.vert"), built(project, "a.frag")
    assert fragment.input_by_semantic("TEXCOORD1").location == vertex.output_by_semantic("TEXCOORD1").location
    assert [(each.name, each.binding) for each in fragment.descriptors] == [("lightMap", 100), ("smoothed", 200)]


def test_imports_are_tracked_and_a_new_module_can_shadow_an_old_one(project):
    config = '[project]\nsources = ["s"]\n[compile]\ninclude_dirs = ["lib"]'
    project.write({"shaderpipe.toml": config, "s/mesh.slang": MESH, "lib/lights.slang": "static const float gain = 2;"})
    assert [project.json()["compiled"] for _ in range(2)] == [2, 0]
    outputs = [tree(project.output)]
    for name, gain in (("lib/lights.slang", 3), ("s/lights.slang", 4)):
        assert project.write({name: f"static const float gain = {gain};"}).json()["compiled"] == 2
        assert tree(project.output) not in outputs
        outputs.append(tree(project.output))
    assert not any(b"SLANG_" in text or b"_std140" in text for name, text in outputs[0].items() if name.endswith(".h"))


def test_entry_points_named_in_the_config_and_flags(project):
    text = """
        cbuffer Scene { float time; float3 sun; };
        float4 VSMain(float4 p : POSITION) : SV_Position { return p * time; }
        float4 PSMain() : SV_Target { return sun.x; }
    """
    result = project.write({"mesh.hlsl": text, "shaderpipe.toml": example("VSMain") + example("dx-layout")}).build()
    assert result.ok, result.diagnostics
    fragment = built(project, "mesh.frag")
    assert (fragment.name, fragment.descriptors[0].type.members[1].offset) == ("PSMain", 4)


def test_an_include_by_its_absolute_path(project, tmp_path):
    (tmp_path / "far.h").write_text('#include "near.h"\n')
    (tmp_path / "near.h").write_text("#define GAIN 2\n")
    text = f'#include "{(tmp_path / "far.h").as_posix()}"\nfloat4 main() : SV_Target {{ return GAIN; }}'
    result = project.write({"a.frag.hlsl": text}).build()
    assert result.ok, result.diagnostics


def test_a_crash_names_the_file_and_the_rest_is_built(project):
    hull = """\
        struct V { float4 clip : SV_Position; };
        struct C { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; };
        C constants(InputPatch<V, 3> v, uint id : SV_ViewID) { return (C)0; }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
        [patchconstantfunc("constants")]
        V main(InputPatch<V, 3> v, uint i : SV_OutputControlPointID) { return v[i]; }
    """
    # Slang warns of this pair, and we drop the warning.
    sampled = """
        Texture2D t : register(t0); SamplerState s : register(s0);
        float4 main() : SV_Target { return t.Sample(s, 0); }
    """
    project.write({"a.frag.hlsl": sampled, "b.tesc.hlsl": hull, "c.frag.hlsl": sampled})
    (error,) = project.json("build", "-j", "1")["diagnostics"]
    assert (error["file"], error["line"]) == ("b.tesc.hlsl", 6) and 'compiler = "dxc"' in error["hint"]
    assert "unknown patch constant parameter" in error["message"]
    assert "overlap" not in error["message"]
    assert sorted(tree(project.output / "spv")) == ["a.frag.spv", "c.frag.spv"]
