"""What is published is valid for its target, or a diagnostic says what it needs."""

import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shaderpipe.compilers import table
from shaderpipe.compilers.validator import validate
from shaderpipe.config.settings import Compiler
from shaderpipe.reflect import reflect
from support.audit import AUDIT
from support.project import codes, only
from support.shaders import compile_glsl
from support.tools import missing, need
from support.validation import check, source

NEWER = """#version 450
#extension GL_EXT_float_e2m1 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Result { float second; };
void main() { second = float(unpackFloat2xfe2m1EXT(uint8_t(gl_LocalInvocationIndex)).y); }
"""
TYPES = st.sampled_from(["float", "vec2", "vec3", "vec4", "double", "dvec3", "mat2", "mat3", "mat2x4", "Inner"])
MEMBERS = st.lists(st.tuples(TYPES, st.sampled_from(["", "", "[2]"])), min_size=1, max_size=4)


def members(pairs):
    return " ".join(f"{type} m{number}{length};" for number, (type, length) in enumerate(pairs))


@settings(max_examples=80)
@given(
    MEMBERS,
    MEMBERS,
    st.sampled_from(["std430", "scalar"]),
    st.sampled_from(["uniform", "buffer"]),
    st.sampled_from(["vulkan1.0", "vulkan1.2"]),
)
def test_a_block_needs_a_feature_just_when_spirv_val_says_so(inner, outer, layout, kind, target):
    text = f"struct Inner {{ {members(inner).replace('Inner', 'int')} }}; "
    text += f"layout(binding = 0, {layout}) {kind} B {{ {members(outer)} }};"
    command = [AUDIT.validator or missing("spirv-val"), "--target-env", target, "-"]
    judged = subprocess.run(command, input=compile_glsl(source("comp", text), "comp", target), capture_output=True)
    assert [found.code for found in check({"comp": text}, target)] == ["device-feature"] * bool(judged.returncode)


@pytest.mark.parametrize("target", ["vulkan1.1", "vulkan1.2", "vulkan1.3"])
def test_a_workgroup_sized_by_a_constant_needs_no_feature(project, target):
    text = "[vk::constant_id(4)] const int WIDTH = 8;\nRWStructuredBuffer<uint> r;\n"
    text += '[shader("compute")] [numthreads(WIDTH, 2, 1)] void main(uint i : SV_GroupIndex) { r[i] = i; }\n'
    assert (
        not project.write({"a.slang": text, "shaderpipe.toml": f'[compile]\ntarget = "{target}"'}).build().diagnostics
    )
    (entry,) = reflect((project.output / "spv/a.comp.spv").read_bytes()).entry_points
    assert entry.workgroup_size == (8, 2, 1) and [each.id for each in entry.spec_constants] == [4]


def test_the_bundled_compiler_names_the_way_to_a_newer_extension(project):
    result = project.write({"a.comp": NEWER}).build()
    assert not result.ok and "shaderc" in result.diagnostics[0].hint


@pytest.mark.parametrize(
    "compiler", [Compiler("shaderc"), Compiler("command", command=("glslc", "{input}", "{output}"))]
)
def test_the_users_compiler_is_judged_by_the_validator_beside_it(compiler):
    if not AUDIT.validator:
        missing("a current Vulkan SDK")
    own = table.find(compiler, "glsl").validator
    assert Path(own).parents[1] == Path(need("glslc")).resolve().parents[1]
    # Only the bundled validator takes every target for the newest.
    newer = compile_glsl(source("comp", ""), "comp", "vulkan1.3")
    assert validate(newer, "vulkan1.3", own) is None and validate(newer, "vulkan1.0", None) is None
    assert "Vulkan 1.0" in validate(newer, "vulkan1.0", own)


def test_allow_gets_past_a_validator_that_is_too_old(project):
    if not AUDIT.validator:
        missing("a current Vulkan SDK")
    config = '[compile]\ntarget = "vulkan1.3"\n[programs.a]\nstages = ["a.spv"]\n'
    project.write({"newer/a.comp": NEWER, "shaderpipe.toml": config + "[project]\nsources = []\n"})
    subprocess.run(
        [need("glslc"), "--target-env=vulkan1.3", "newer/a.comp", "-o", "a.spv"], cwd=project.root, check=True
    )
    found = only(project.build())
    assert found.code == "invalid-spirv" and "allow" in found.hint
    project.edit("shaderpipe.toml", "stages", 'allow = ["invalid-spirv"]\nstages')
    assert not project.build().diagnostics
    assert (project.output / "spv/a.comp.spv").read_bytes() == (project.root / "a.spv").read_bytes()


def test_the_configs_limits_are_the_compilers(project):
    mesh = source("mesh", "layout(triangles, max_vertices = 512, max_primitives = 512) out;")
    assert codes(project.write({"a.mesh": mesh}).build())[0] == "compile-error"
    limits = "[check.limits]\nmaxMeshOutputVertices = 512\nmaxMeshOutputPrimitives = 512\n"
    assert not project.write({"shaderpipe.toml": limits}).build().diagnostics


def test_an_array_of_arrays_of_descriptors_is_refused_at_its_line(project):
    text = "#version 450\nlayout(binding = 0) uniform sampler2D pages[2][3];\n"
    result = project.write({"a.comp": text + "void main() { textureSize(pages[1][2], 0); }"}).build()
    assert not result.ok and 2 in {found.line for found in result.diagnostics}


def test_a_runtime_array_that_is_used_needs_a_size(project):
    text = source("comp", "layout(binding = 0) buffer B { int a; } pool[]; | pool[gl_WorkGroupID.x].a = 1;")
    found = only(project.write({"a.comp": text}).build())
    assert found.code == "unsized-array"
    setting = found.hint.split("`")[-2].replace("1024", "4")
    assert not project.write({"shaderpipe.toml": f"[bindings]\n{setting}"}).build().diagnostics


def test_an_input_attachment_is_for_the_fragment_stage_alone(project):
    text = "[[vk::input_attachment_index(0)]] SubpassInput albedo;\n"
    text += '[shader("vertex")] float4 vs() : SV_Position { return 1; }\n'
    text += '[shader("fragment")] float4 fs() : SV_Target { return 1; }\n'
    config = '[sets.g]\nset = 1\nbindings = [{ binding = 0, name = "depth", kind = "input_attachment" }]\n'
    assert project.write({"a.slang": text, "shaderpipe.toml": config}).build().ok
    rows = [line for line in (project.output / "include/shaders/a.h").read_text().splitlines() if "TYPE_INPUT" in line]
    assert len(rows) == 2 and all(", VK_SHADER_STAGE_FRAGMENT_BIT," in row for row in rows)
