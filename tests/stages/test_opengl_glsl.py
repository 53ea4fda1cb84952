"""GLSL that was written for OpenGL: each file gets one error, and doing what it says gives a build that passes."""

import re

import pytest

from support.advice import follow
from support.project import FRAGMENT, VERTEX, codes, only
from support.tools import REPOSITORY

COURSE = {
    "a.vert": "#version 330 core\nlayout(location = 0) in vec3 pos;\nout vec2 uv;\nuniform mat4 model;\n"
    "void main() { gl_Position = model * vec4(pos, 1); uv = pos.xy; }\n",
    "a.frag": "#version 330 core\nout vec4 color;\nin vec2 uv;\nuniform sampler2D image;\n"
    "void main() { color = texture(image, uv); }\n",
}

# Each is a vertex shader and a fragment shader.
PAIRS = {
    "WebGL 1": """\
attribute vec3 position, normal;
varying highp vec3 shade;
void main() { shade = normal; gl_Position = vec4(position, 1.0); }
---
#extension GL_OES_standard_derivatives : enable
#extension GL_EXT_draw_buffers : require
#ifdef GL_ES
precision mediump float;
#endif
varying vec3 shade;
varying vec2 neverFed;
uniform sampler2D texture;
uniform samplerCube sky;
#define LOOK textureCube
void main() {
    vec4 sample = texture2D(texture, dFdx(shade.xy)) + LOOK(sky, shade) + texture2DLodEXT(texture, shade.xy, 1.0);
    gl_FragData[0] = sample;
    gl_FragData[1] = sample.bgra;
    gl_FragDepthEXT = 0.5;
}""",
    "ES 3.0": """\
#version 300 es
in mat4 instance; in vec4 position;
flat out int id;
void main() { id = gl_InstanceID + gl_VertexID; gl_Position = instance * position; }
---
#version 300 es
precision highp float;
flat in int id;
uniform lowp float weights[4];
out vec4 pixel;
void main() { pixel = vec4(weights[id]); }""",
    "ES 3.1": """\
#version 310 es
uniform mat4 view;
void main() { gl_Position = view[0]; }
---
#version 310 es
precision mediump float;
uniform vec4 tint;
out vec4 pixel;
void main() { pixel = tint; }""",
    "fixed function": """\
#version 120
mat3 transpose(mat3 m) { return m; }
void main() {
    gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
    gl_FrontColor = gl_Color * (transpose(gl_NormalMatrix) * gl_Normal).z;
    gl_Position = ftransform();
}
---
#version 120
uniform sampler2DShadow depths;
void main() { vec4 lit = shadow2DProj(depths, (gl_TexCoord[0])); gl_FragColor = gl_Color * lit; }""",
    "structs and constants": """\
#version 410 core
uniform vec3 color = vec3(1.0, 0.5, 0.0), offset;
uniform float scale;
void main() { gl_Position = vec4(color + offset, scale); }
---
#version 410 core
out vec4 color;
uniform float scale; // shared
struct Material { sampler2D diffuse; float shine; };
struct Maps { sampler2D a, b; };
uniform Material materials[2];
uniform Maps maps;
float early() { return materials[0].shine; }
const int COUNT = 3;
uniform struct { vec4 at; } lights[COUNT];
void main() { color = texture(materials[1].diffuse, lights[2].at.xy) * early() * scale + texture(maps.b, vec2(0)); }""",
    "bindings of each kind from 0": """\
#version 430
layout(shared, binding = 0) uniform Camera { mat4 view; };
layout(std430, binding = 0) readonly buffer Points { vec4 points[]; };
layout(location = 7) uniform float size;
void main() { gl_Position = view * points[gl_VertexID] * size; }
---
#version 430
layout(binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 pixel;
void main() { pixel = texture(image, vec2(0)); }""",
    "macros and branches": """\
#version 330
#if __VERSION__ >= 130
#define OUT out
#else
#define OUT varying
#endif
OUT vec2 uv;
uniform float time;
void main() { uv = vec2(time); gl_Position = vec4(0); }
---
#version 330
#ifndef PLAIN
uniform vec2 shift;
#endif
#if 0
varying vec4 dead;
#endif
/* uniform float inComment; */ in vec2 uv; uniform float time; out vec4 pixel;
void main() { pixel = vec4(uv + shift, time, 1); }""",
}


def converted(project):
    """Follow the advice once. Returns the first layout of each program."""
    result = project.build()
    assert set(codes(result)) == {"opengl-glsl"}
    files = [each.file for each in result.diagnostics]
    assert len(files) == len(set(files))
    follow(project, result.diagnostics)
    assert project.build().diagnostics == ()
    return {name: entry["layouts"][0] for name, entry in project.manifest()["programs"].items()}


def bindings(layout):
    return {each["names"][0]: (each["binding"], each["stages"]) for each in layout["bindings"]}


def test_the_message_has_every_line_to_write(project):
    vertex, fragment = project.write(COURSE).build().diagnostics
    assert (vertex.file, vertex.line, fragment.file) == ("a.vert", 1, "a.frag")
    assert vertex.message.split("\n") == [
        "this GLSL is written for OpenGL; for Vulkan it needs `#version 450`, a uniform block, locations and bindings",
        "1 - #version 330 core",
        "  + #version 450",
        "3 - out vec2 uv;",
        "4 - uniform mat4 model;",
        "  + layout(location = 0) out vec2 uv;",
        "  + layout(binding = 0) uniform AUniforms {",
        "  +     mat4 model;",
        "  + };",
    ]
    assert bindings(converted(project)["a"]) == {"AUniforms": (0, ["vertex"]), "image": (1, ["fragment"])}


@pytest.mark.parametrize("name", PAIRS)
def test_one_step_is_enough(project, name):
    vertex, fragment = PAIRS[name].split("---\n")
    # As a Windows editor saves it.
    converted(project.write({"a.vert": b"\xef\xbb\xbf" + vertex.replace("\n", "\r\n").encode(), "a.frag": fragment}))


def test_stages_get_one_block_and_the_same_locations_in_whichever_order_they_are_changed(project):
    vertex = "#version 330\nuniform mat4 view;\nuniform float time;\nout mat3 frame;\nout vec2 a, b;\n"
    vertex += "void main() { frame = mat3(view); a = b = vec2(time); gl_Position = view[0]; }"
    fragment = "#version 330\nin vec2 b;\nin vec2 a;\nin mat3 frame;\nuniform vec2 tint; // sRGB\nuniform float time;\n"
    fragment += "out vec4 pixel;\nvoid main() { pixel = vec4(a * tint, b * time) * frame[0].x; }"
    results = []
    for first in (0, 1):
        follow(project, [project.write({"a.vert": vertex, "a.frag": fragment}).build().diagnostics[first]])
        assert bindings(converted(project)["a"]) == {"AUniforms": (0, ["vertex", "fragment"])}
        results.append([(project.root / name).read_text() for name in ("a.vert", "a.frag")])
    assert results[0] == results[1]
    for text in results[0]:
        assert "{\n    mat4 view;\n    float time;\n    vec2 tint; // sRGB\n};" in text
    assert "layout(location = 4) in vec2 b;" in results[0][1]


def test_a_geometry_stage_and_a_stage_that_compiles(project):
    vertex = "#version 400\nlayout(location = 0) in vec4 at;\nvoid main() { gl_Position = at; }"
    geometry = "#version 400\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\n"
    geometry += "out Data { vec2 uv; float w[2]; } data;\nout float last;\n"
    geometry += "void main() { gl_Position = gl_in[0].gl_Position; data.uv = vec2(0); last = 1.0; EmitVertex(); }"
    fragment = "#version 400\nin float last;\nin Data { vec2 uv; float w[2]; } given;\nout vec4 pixel;\n"
    fragment += "void main() { pixel = vec4(given.uv, last, 1); }"
    converted(project.write({"a.vert": vertex, "a.geom": geometry, "a.frag": fragment}))
    assert "layout(location = 3) in float last;" in (project.root / "a.frag").read_text()


def test_a_header_in_both_stages_with_variants_and_an_engines_set(project):
    header = "#ifndef H\n#define H\nvarying vec2 uv;\n#if FOG\nuniform float fog;\n#endif\nuniform vec4 eye;\n#endif\n"
    vertex = (
        '#version 120\n#include "both.glsl"\nuniform mat4 view;\nvoid main() { uv = eye.xy; gl_Position = view[0]; }'
    )
    fragment = '#version 120\n#include "both.glsl"\nvoid main() {\ngl_FragColor = uv.xyxy;\n'
    fragment += "#if FOG\ngl_FragColor *= fog;\n#endif\n}"
    config = '[programs.a]\nstages = ["a.vert", "a.frag"]\nvariants = { FOG = [0, 1] }\n'
    config += '[sets.frame]\nset = 0\nbindings = [{ binding = 0, name = "noise", kind = "sampler" }]'
    converted(project.write({"both.glsl": header, "a.vert": vertex, "a.frag": fragment, "shaderpipe.toml": config}))
    assert "layout(set = 1, binding = 1) uniform BothUniforms {" in (project.root / "both.glsl").read_text()


def test_programs_that_share_files_are_numbered_together(project):
    def vertex(order):
        outputs = "".join(f"out vec2 {name};\n" for name in order)
        return (
            f"#version 330\n{outputs}uniform vec4 {order};\nvoid main() {{ a = b = vec2(0); gl_Position = {order}; }}"
        )

    def fragment(name):
        body = f"void main() {{ o = vec4(a, b) * {name}; }}"
        return f"#version 330\nin vec2 a, b;\nuniform vec4 {name};\nout vec4 o;\n{body}"

    pairs = ("xp", "xq", "yq")
    config = "".join(f'[programs.{each}]\nstages = ["{each[0]}.vert", "{each[1]}.frag"]\n' for each in pairs)
    project.write({"x.vert": vertex("ab"), "y.vert": vertex("ba"), "p.frag": fragment("p"), "q.frag": fragment("q")})
    layouts = converted(project.write({"shaderpipe.toml": config}))
    assert bindings(layouts["xq"])["QUniforms"] == bindings(layouts["yq"])["QUniforms"]


def test_one_file_with_both_stages(project):
    text = "#version 120\nvarying vec2 uv;\nuniform float time;\n#ifdef VERTEX\nattribute vec4 at;\n"
    text += "void main() { uv = at.xy * time; gl_Position = at; }\n#else\nuniform sampler2D image;\n"
    text += "void main() { gl_FragColor = texture2D(image, uv); }\n#endif\n"
    stages = '{ file = "a.glsl", stage = "vert", defines = { VERTEX = 1 } }, { file = "a.glsl", stage = "frag" }'
    converted(project.write({"a.glsl": text, "shaderpipe.toml": f"programs.a.stages = [{stages}]"}))


def test_a_real_mistake_is_reported_beside_the_changes_at_its_own_line(project):
    project.write({"a.vert": COURSE["a.vert"].replace("uv = pos", "uv = poss")})
    advice, mistake = project.build().diagnostics
    assert advice.code == "opengl-glsl"
    assert (mistake.line, mistake.message) == (5, "'poss': undeclared identifier")


@pytest.mark.parametrize(
    "more",
    [
        "// varying vec2 a;\n",
        "#if 0\nuniform float a;\n#endif\n",
        "#if GL_GOOGLE_include_directive == 0\nin vec2 a;\n#endif\n",
    ],
)
def test_text_that_the_compiler_skips_changes_no_verdict_and_no_message(project, more):
    assert project.write({"a.vert": VERTEX, "a.frag": FRAGMENT + more}).build().diagnostics == ()
    project.edit("a.frag", "0.25", "nothing")
    assert only(project.build()).message == "'nothing': undeclared identifier"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#version 450\nsubroutine void Shade();\nvoid main() {}", "no subroutines"),
        ("#version 450\nlayout(binding = 0) uniform atomic_uint n;\nvoid main() {}", "atomicAdd"),
        ("#version 450\nvoid main() { vec4 a = gl_LightSource[0].diffuse; }", "a variable of your own"),
        ("#version 450\nvoid mainImage(out vec4 a, vec2 b) {}", "Shadertoy"),
        ("uniform float4 tint;\nfloat4 main() : SV_Target { return tint; }", "if it is HLSL"),
    ],
)
def test_what_must_be_done_by_hand_gets_a_hint(project, text, words):
    assert words in only(project.write({"a.frag": text}).build()).hint


@pytest.mark.parametrize(
    "text", ["struct A) { float a; };", "struct * { float a; };", "uniform struct { float a; b;", "uniform struct a;"]
)
def test_a_half_typed_declaration_is_the_compilers_to_report(project, text):
    assert "compile-error" in codes(project.write({"a.frag": f"#version 330\nin vec2 uv;\n{text}"}).build())


def test_the_manual_shows_real_output(project):
    shader, said = re.findall(r"(?s)```\w+\n(.*?)```", (REPOSITORY / "docs/opengl-shaders.md").read_text("utf-8"))
    assert project.write({"mesh.vert": shader}).run("build").stderr.strip() == said.strip()
