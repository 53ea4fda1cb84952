"""Linked programs, drawn on lavapipe from the very bytes that a build publishes."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from support.spirv import assert_valid
from support.tools import missing, need

STAGE_BITS = {"vert": 1, "tesc": 2, "tese": 4, "geom": 8, "frag": 16}

VERTEX = """#version 450
layout(location = 0) out Wasted { vec3 noise; float more[2]; } wasted;
layout(location = 3) out vec3 colour;
layout(location = 4) out float scratch;
void main() {
    vec2 corners[3] = vec2[](vec2(-0.83, -0.91), vec2(0.93, -0.37), vec2(-0.41, 0.57));
    wasted.noise = sin(vec3(gl_VertexIndex));
    scratch = float(gl_VertexIndex) * 0.5;
    colour = vec3(corners[gl_VertexIndex] * 0.5 + 0.5, scratch);
    gl_Position = vec4(corners[gl_VertexIndex], 0.25, 1.0) * 2.0;
    if (gl_VertexIndex == 1) return;
    wasted.more[1] = 2.0;
}"""
# The fragment stage declares an input that it never reads.
FRAGMENT = """#version 450
layout(location = 0) in Wasted { vec3 noise; float more[2]; } wasted;
layout(location = 3) in vec3 colour;
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(colour, gl_FragCoord.z); }"""
# Each invocation reads its neighbour's `relay`, which the next stage has no use for.
CONTROL = """#version 450
layout(vertices = 3) out;
layout(location = 3) in vec3 colour[];
layout(location = 0) out vec3 relay[];
layout(location = 1) out vec3 rotated[];
layout(location = 2) patch out float unread;
void main() {
    relay[gl_InvocationID] = colour[gl_InvocationID];
    barrier();
    rotated[gl_InvocationID] = relay[(gl_InvocationID + 1) % 3];
    unread = 1.0;
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
}"""
EVALUATION = """#version 450
layout(triangles) in;
layout(location = 1) in vec3 rotated[];
layout(location = 0) out Wasted { vec3 noise; float more[2]; } wasted;
layout(location = 3) out vec3 colour;
void main() {
    colour = mat3(rotated[0], rotated[1], rotated[2]) * gl_TessCoord;
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
}"""
# It counts on the position surviving an emit.
GEOMETRY = """#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 3) in vec3 given[];
layout(location = 0) out Wasted { vec3 noise; float more[2]; } wasted;
layout(location = 3) out vec3 colour;
void emit(int i) { colour = given[i].zyx; wasted.noise = colour; EmitVertex(); }
void main() {
    gl_Position = gl_in[0].gl_Position;
    emit(0);
    gl_Position.x += 3.3;
    emit(1);
    gl_Position = gl_in[2].gl_Position;
    emit(2);
}"""
HLSL_VERTEX = """
struct Out { float4 clip : SV_Position; float3 decoy : TEXCOORD0; float3 colour : TEXCOORD1; };
static const float2 corners[3] = { float2(-0.83, -0.91), float2(0.93, -0.37), float2(-0.41, 0.57) };
Out main(uint id : SV_VulkanVertexID) {
    Out o;
    o.clip = float4(corners[id], 0.25, 1.0) * 2.0;
    o.decoy = 9.0;
    o.colour = float3(corners[id] * 0.5 + 0.5, id * 0.5);
    return o;
}"""
HLSL_FRAGMENT = "float4 main(float4 at : SV_Position, float3 c : TEXCOORD1) : SV_Target { return float4(c, at.z); }"

PIPELINES = {
    "vertex": {"a.vert": VERTEX, "a.frag": FRAGMENT},
    "tessellation": {"a.vert": VERTEX, "a.tesc": CONTROL, "a.tese": EVALUATION, "a.frag": FRAGMENT},
    "geometry": {"a.vert": VERTEX, "a.geom": GEOMETRY, "a.frag": FRAGMENT},
    "hlsl": {"a.vert.hlsl": HLSL_VERTEX, "a.frag.hlsl": HLSL_FRAGMENT},
}


@pytest.fixture(scope="module")
def drawer(tmp_path_factory):
    program = tmp_path_factory.mktemp("draw") / "draw"
    command = [need("cc", "gcc"), Path(__file__).with_name("draw.c"), "-o", program, "-lvulkan"]
    if subprocess.run(command, capture_output=True).returncode:
        missing("libvulkan-dev")
    return program


@pytest.fixture
def draw(drawer, project):
    def draw(pipeline, settings="", target="vulkan1.2"):
        files = PIPELINES[pipeline]
        project.write({**files, "shaderpipe.toml": f'[compile]\ntarget = "{target}"\n{settings}'})
        result = project.build()
        assert result.ok, result.diagnostics
        arguments = []
        for stage in (name.split(".")[1] for name in files):
            module = project.output / "spv" / ("a.spv" if "merge" in settings else f"a.{stage}.spv")
            assert_valid(module.read_bytes(), target)
            arguments += [str(STAGE_BITS[stage]), module, "main"]
        done = subprocess.run([drawer, project.root / "pixels", *arguments], capture_output=True, timeout=120)
        if done.returncode == 77:
            missing("mesa-vulkan-drivers")
        assert done.returncode == 0, done.stderr
        return np.fromfile(project.root / "pixels", np.float32).reshape(16, 16, 4)

    return draw


@pytest.mark.parametrize(
    ("pipeline", "target"),
    [("vertex", "vulkan1.0"), ("tessellation", "vulkan1.2"), ("geometry", "vulkan1.3"), ("hlsl", "vulkan1.2")],
)
def test_linked_programs_draw_what_plain_ones_do(draw, pipeline, target):
    plain = draw(pipeline, "", target)
    covered = plain[..., 3] > 0
    assert 40 < covered.sum() < 200 and not np.array_equal(covered, covered[::-1])

    np.testing.assert_allclose(draw(pipeline, 'optimize = "performance"', target), plain, atol=1e-5)
    np.testing.assert_array_equal(draw(pipeline, "merge = true", target), plain)
    np.testing.assert_allclose(draw(pipeline, "flip_y = true", target), plain[::-1], atol=1e-5)

    remapped = plain.copy()
    remapped[covered, 3] = (0.25 + 1) / 2
    np.testing.assert_allclose(draw(pipeline, "remap_depth = true", target), remapped, atol=1e-5)
    everything = 'optimize = "size"\nmerge = true\nflip_y = true\nremap_depth = true'
    np.testing.assert_allclose(draw(pipeline, everything, target), remapped[::-1], atol=1e-5)


def test_wiring_by_semantic_draws_what_the_same_program_in_glsl_does(draw, project):
    expected = draw("vertex")
    for name in PIPELINES["vertex"]:
        (project.root / name).unlink()
    np.testing.assert_allclose(draw("hlsl"), expected, atol=1e-5)
