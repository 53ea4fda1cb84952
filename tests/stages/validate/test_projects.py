"""Validation as a project meets it: includes, prebuilt modules, other languages, variants and the config."""

import pytest

from support.project import FRAGMENT, VERTEX
from support.shaders import compile_glsl
from support.tools import need, run

WIDE = FRAGMENT.replace("in vec2 uv", "in vec3 uv").replace("0.25, ", "")
PAIR = '[programs.a]\nstages = ["a.vert", "a.frag"]\n'


def places(found):
    return [(found.file, found.line), *((place.file, place.line) for place in found.related)]


def test_both_declarations_are_shown_even_in_an_include_saved_on_windows(project):
    header = b"\xef\xbb\xbf// in vec3 uv; \xe9\r\n\r\nlayout(location = 0) in vec3 uv;\r\n"
    fragment = WIDE.replace("layout(location = 0) in vec3 uv;", '#include "io é.glsl"')
    project.write({"a.vert": VERTEX, "a.frag": fragment, "io é.glsl": header, "shaderpipe.toml": PAIR})
    (found,) = project.build().diagnostics
    assert found.message == (
        "the vertex stage outputs `vec2 uv` at location 0, but the fragment stage expects `vec3 uv` there"
    )
    assert places(found) == [("io é.glsl", 3), ("a.vert", 4)]
    assert found.source == "layout(location = 0) in vec3 uv;"
    assert "grouped by name" not in found.hint


def test_an_allowed_error_builds(project):
    project.write({"a.vert": VERTEX, "a.frag": WIDE, "shaderpipe.toml": PAIR + 'allow = ["type-mismatch"]'})
    result = project.build()
    assert result.ok
    assert not result.diagnostics


def test_the_hint_for_files_grouped_by_name_declares_the_real_pipeline(project):
    geometry = (
        "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;\n"
        "layout(location = 0) in vec2 uv[]; layout(location = 0) out vec3 uvw;\n"
        "void main() { uvw = uv[0].xyx; EmitVertex(); }\n"
    )
    (found,) = project.write({"s/a.vert": VERTEX, "s/a.frag": WIDE, "s/widen.geom": geometry}).build().diagnostics
    assert "grouped by name" in found.hint
    assert project.write({"shaderpipe.toml": found.hint.partition("shaderpipe.toml:\n")[2]}).build().ok


@pytest.mark.parametrize("stripped", [False, True])
def test_a_prebuilt_module_is_checked_beside_a_source(project, stripped):
    def build(text):
        project.write({"a.vert": VERTEX, "a.spv": compile_glsl(text), "shaderpipe.toml": PAIR.replace("frag", "spv")})
        if stripped:
            run(need("spirv-opt", "spirv-tools"), "--strip-debug", project.root / "a.spv", "-o", project.root / "a.spv")
        return project.build().diagnostics

    block = "layout(set = 0, binding = 0) uniform Camera { mat4 view; } camera;\nvoid main() { pixel = camera.view[0];"
    assert not build(FRAGMENT.replace("void main() {", block))
    (found,) = build(WIDE)
    assert (found.code, places(found)) == ("type-mismatch", [("a.spv", None), ("a.vert", 4)])


def test_a_fault_in_several_variants_is_one_diagnostic_at_the_live_line(project):
    branches = "#if WIDE == 0\nlayout(location = 0) in vec2 uv;\n#else\nlayout(location = 0) in vec3 uv;\n#endif"
    fragment = FRAGMENT.replace("layout(location = 0) in vec2 uv;", branches).replace("uv, 0.25", "uv.xy, TINT")
    config = PAIR + "variants = { WIDE = [0, 1], TINT = [0, 1, 2] }"
    (found,) = project.write({"a.vert": VERTEX, "a.frag": fragment, "shaderpipe.toml": config}).build().diagnostics
    assert places(found) == [("a.frag", 5), ("a.vert", 4)]


def test_a_shader_is_held_to_the_engines_set(project):
    config = '[sets.frame]\nset = 0\nbindings = [{ binding = 0, name = "camera", kind = "storage_buffer" }]\n'
    (found,) = project.write({"a.vert": VERTEX, "a.frag": FRAGMENT, "shaderpipe.toml": config}).build().diagnostics
    assert (found.code, places(found)) == ("set-kind-mismatch", [("a.vert", 2), ("shaderpipe.toml", 3)])
    project.edit("shaderpipe.toml", "storage", "uniform")
    assert project.build().ok


def test_hlsl_is_compared_by_layout_and_spoken_of_in_its_own_words(project):
    pixel = (
        "cbuffer Camera : register(b0) {\n  float4x4 view;\n  float exposure;\n};\n"
        "float4 main(float2 uv : TEXCOORD0) : SV_Target { return view[0] * exposure.x * uv.x; }\n"
    )
    assert not project.write({"a.vert": VERTEX, "a.frag.hlsl": pixel}).build().diagnostics
    project.edit("a.frag.hlsl", "float exposure", "int2 exposure")
    (found,) = project.build().diagnostics
    assert "`float exposure` in the vertex stage but `int2 exposure` in the fragment stage" in found.message
    assert places(found) == [("a.frag.hlsl", 3), ("a.vert", 2)]


def test_a_stage_may_declare_part_of_the_struct_that_fills_a_cbuffer(project):
    def shader(members, semantic):
        block = f"struct Frame {{ {members} }};\ncbuffer frame : register(b0) {{ Frame frame; }}\n"
        return f"{block}float4 main() : {semantic} {{ return frame.eye; }}\n"

    project.write({"a.vert.hlsl": shader("float4 eye;", "SV_Position")})
    assert not project.write({"a.frag.hlsl": shader("float4 eye; float fog;", "SV_Target")}).build().diagnostics
    (found,) = project.write({"a.frag.hlsl": shader("float fog; float4 eye;", "SV_Target")}).build().diagnostics
    assert found.code == "block-mismatch"


def test_buffers_in_registers_t0_and_u0_are_told_apart(project):
    compute = (
        "StructuredBuffer<float> before : register(t0);\nRWStructuredBuffer<float> after : register(u0);\n"
        "[numthreads(1, 1, 1)] void main() { after[0] = before[0]; }\n"
    )
    found = [each for each in project.write({"a.comp.hlsl": compute}).build().diagnostics if "compile" not in each.code]
    assert [each.code for each in found] == ["shared-register"]
    assert not project.write({"shaderpipe.toml": "[compile]\nregister_shifts = { u = 48 }"}).build().diagnostics


def test_slangs_descriptor_heap_is_not_rejected(project):
    compute = (
        "uniform Texture2D.Handle source; uniform RWTexture2D<float4>.Handle target;\n"
        '[shader("compute")] [numthreads(1, 1, 1)] void copy() { target[uint2(0)] = source.Load(int3(0)); }\n'
    )
    result = project.write({"a.slang": compute}).build()
    assert result.ok
    assert [found.code for found in result.diagnostics] == ["binding-conflict", "unsized-array"]
    assert "MUTABLE" in result.diagnostics[0].hint


def test_a_payload_behind_a_constant_that_is_off_is_no_error(project):
    mesh = (
        "#version 450\n#extension GL_EXT_mesh_shader : require\n"
        "layout(constant_id = 0) const bool AFTER_TASK = false;\ntaskPayloadSharedEXT uint sent;\n"
        "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n"
        "void main() { SetMeshOutputsEXT(AFTER_TASK ? sent : 3, 1); }\n"
    )
    project.write({"a.mesh": mesh, "shaderpipe.toml": '[programs.a]\nstages = ["a.mesh"]\n'})
    assert [found.code for found in project.build().diagnostics] == ["unused-payload"]
    project.edit("a.mesh", "false", "true")
    assert [found.code for found in project.build().diagnostics] == ["payload-mismatch"]


def test_a_workgroup_size_and_a_constant_with_one_id_need_one_default(project):
    compute = (
        "#version 450\nlayout(constant_id = 0) const uint WIDTH = 64;\nlayout(local_size_x_id = 0) in;\n"
        "layout(binding = 0) buffer B { uint a; };\nvoid main() { a = WIDTH; }\n"
    )
    assert [found.code for found in project.write({"a.comp": compute}).build().diagnostics] == [
        "spec-constant-mismatch"
    ]
    project.edit("a.comp", "(local_size_x_id", "(local_size_x = 64, local_size_x_id")
    assert not project.build().diagnostics


def test_a_hint_names_only_a_few_of_the_files_that_have_no_partner(project):
    vertex = "#version 450\nvoid main() { gl_Position = vec4(0); }\n"
    geometry = "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {}\n"
    fragment = "#version 450\nlayout(location = 0) in vec4 a;\nvoid main() {}\n"
    project.write({"a.vert": vertex, "a.frag": fragment} | {f"lone{number}.geom": geometry for number in range(20)})
    (found,) = project.build().diagnostics
    assert 0 < found.hint.count("lone") <= 4
