"""Finding a declaration's line. In each source, `@` marks the line that is wanted."""

import tomllib

import pytest

from shaderpipe.config.settings import Program, Shader
from shaderpipe.source.conditions import Preprocessor
from shaderpipe.source.sources import Sources
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.locate import locate


def assert_found(files, path, role="global", language="glsl", entry="main", alias="", defines=()):
    files = {"a": files} if isinstance(files, str) else files
    ((file, text),) = ((name, text) for name, text in files.items() if "@" in text)
    line = text[: text.index("@")].count("\n") + 1
    includes = {(name, f'"{other}"'): other for name in files for other in files}
    sources = Sources("a", {name: text.replace("@", "").encode() for name, text in files.items()}, includes)
    program = Program("p", "p", (Shader("a", Stage.FRAGMENT, entry, language, "frag"),))
    finding = Finding("error", "type-mismatch", "", (Subject(0, tuple(path.split()), "", role, alias),))
    found = locate(finding, program, [sources], defines)
    assert (found.file, found.line, found.source) == (file, line, text.replace("@", "").split("\n")[line - 1])


@pytest.mark.parametrize(
    ("text", "path", "role"),
    [
        ("// in vec2 uv;\n/* é {\nin vec2 uv; */\n@in vec2 uv; // à\nvoid main() {}", "uv", "input"),
        ("// a comment \\\nin vec2 uv;\n@in vec2 uv;", "uv", "input"),
        ("#define GET in vec2 uv;\nin vec2 uv2;\n@in vec2 uv;", "uv", "input"),
        ("vec2 f(vec2 uv) {\nvec2 uv; { } }\nvec2 g(in vec2 uv);\n@in vec2 uv;", "uv", "input"),
        ("struct S {\nvec2 uv; };\nin B {\nvec2 uv; } b;\n@in vec2 uv;", "uv", "input"),
        ("layout(location = 0)\nin vec2\n@uv[2];", "uv", "input"),
        ("uniform B { float a,\n@b[2],\nc; };", "B b", "global"),
        ("uniform A {\nint n; } a;\nuniform B {\n@int n;\n} b;", "b n", "global"),
        ("@layout(binding = 0) uniform B {\nint n;\n} b[2];", "b", "global"),
        ("struct K {\nint n; };\nstruct L {\n@int n; };\nuniform B { K k;\nL l[2]; };", "B l n", "global"),
        ("in V {\nvec2 uv; } i[];\nout V {\n@vec2 uv; };", "V uv", "output"),
        ("in gl_PerVertex {\nvec4 gl_Position; } gl_in[];\n@out gl_PerVertex {\n};", "gl_PerVertex", "output"),
        ("out gl_PerVertex {\nvec4 gl_Position; };\n@in gl_PerVertex {\n} gl_in[];", "gl_PerVertex", "input"),
        (
            "layout(constant_id = 1) const int M = 2;\n@layout(constant_id = 0) const int N = M;\nint K = N;",
            "N",
            "global",
        ),
        ("const int T[2] = {1,\n2};\n@shared float s[T[0]];", "s", "global"),
        ("#define IN(n, t, v) layout(location = n) in t v\n@IN(0, vec2, uv);\nvoid main() {\nuv; }", "uv", "input"),
        ("#define IN(v) in vec2 v;\n@IN(uv)\nvoid main() {\nuv; }", "uv", "input"),
        ("#define IN(v) in vec2 in_##v;\nIN(uv)\n@void main() {\nin_uv; }", "in_uv", "input"),
        ("buffer B { int triangles; };\n@layout(triangles) in;", "triangles", "word"),
        ("void main();\nvoid f() {}\n@void main() {\n}", "", "global"),
        ("#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n}\n@in vec2 uv;", "uv", "input"),
        ("#if 0\nin vec2 uv;\n#elif 1\n@in vec3 uv;\n#else\nin vec4 uv;\n#endif", "uv", "input"),
        ("uniform B {\n#ifdef A\nint n;\n#else\n@float n;\n#endif\n};", "B n", "global"),
        ("#ifdef A\nlayout(lines) in;\n#else\n@layout(lines) in;\n#endif", "lines", "word"),
    ],
)
def test_glsl(text, path, role):
    assert_found(text, path, role)


def test_the_live_include_is_chosen_by_the_defines():
    root = '#include "config"\n#if WIDE\n#include "wide"\n#else\n#include "narrow"\n#endif'
    files = {"a": root, "config": "#define WIDE (QUALITY > 1)", "wide": "in vec4 uv;", "narrow": "\nin vec2 uv;"}
    assert_found({**files, "wide": "@in vec4 uv;"}, "uv", "input", defines=(("QUALITY", "2"),))
    assert_found({**files, "narrow": "\n@in vec2 uv;"}, "uv", "input", defines=(("QUALITY", "1"),))


HLSL = """\
struct In {
    float2 uv : TEXCOORD0; // in
};
struct Light { float3 dir : DIRECTION; } // nested
struct Out
{
    [[vk::location(0)]] float2 uv : TEXCOORD0; // out
    Light light;
};
namespace scene {
cbuffer Camera : register(b0, space1) // block
{
    float4 eye : packoffset(c0); // member
}
}
struct Material {
    float4 eye; // field
    float f(float eye) { return eye; }
};
[[vk::binding(1, 0)]] ConstantBuffer<Material> material;
Texture2D<float4> maps[4] : register(t0), // first
    more : register(t4); // second
float4 other(float2 extra : EXTRA, uniform float zoom) : SV_Target { return 0; }
[shader("vertex")]
[numthreads(1, 1, 1)] // attribute
Out shade(In input, // entry
    vector<float, 2> extra : EXTRA, // parameter
    out float fog : FOG, // result
    uniform float zoom) // uniform
{
    Out uv; float extra; return uv;
}
"""


@pytest.mark.parametrize(
    ("path", "role", "alias", "mark"),
    [
        ("uv", "input", "TEXCOORD0", "in"),
        ("uv", "output", "TEXCOORD0", "out"),
        ("TEXCOORD0", "output", "TEXCOORD0", "out"),
        ("light.dir", "output", "", "nested"),
        ("extra", "input", "", "parameter"),
        ("fog", "output", "", "result"),
        ("Camera", "global", "", "block"),
        ("Camera eye", "global", "", "member"),
        ("material eye", "global", "", "field"),
        ("maps", "global", "", "first"),
        ("more", "global", "", "second"),
        ("entryPointParams zoom", "global", "", "uniform"),
        ("p", "global", "Light", "nested"),
        ("local_size_x numthreads", "word", "", "attribute"),
        ("", "global", "", "entry"),
    ],
)
def test_hlsl_and_slang(path, role, alias, mark):
    assert_found(HLSL.replace(f"// {mark}\n", "@//\n"), path, role, "slang", "shade", alias)


@pytest.mark.parametrize(
    ("condition", "live"),
    [
        ("A == 2 && !defined(C) && defined B", True),
        ("B * 2 == 4", True),
        ("(1 | 2) << 1 == 0x6 && 010 == 8u", True),
        ("10 - 3 - 2 == 5", True),
        ("C || -A > 0 || LOOP", False),
        ("1 / 0", False),
        ("F(1", False),
        ("(" * 5000, False),
    ],
    ids=lambda value: str(value)[:30],
)
def test_conditions(condition, live):
    preprocessor = Preprocessor({"A": "2", "B": "A + 1", "LOOP": "LOOP"})
    preprocessor.follow("if", condition)
    assert preprocessor.live == live


def test_the_lines_in_a_hint_are_toml_whatever_the_names():
    name = 'my "sky"\\é\x7f/a.b'
    shaders = (
        Shader(f"{name}.vert", Stage.VERTEX, "main", "spirv", "vert"),
        Shader(f"{name}.slang", Stage.FRAGMENT, "shade", "spirv", "frag"),
    )
    program = Program(name, "p", shaders, declared=False)
    finding = Finding("error", "type-mismatch", "", (Subject(1), Subject(0)))
    hint = locate(finding, program, [Sources("", {}, {})] * 2, ()).hint
    stages = [f"{name}.vert", {"file": f"{name}.slang", "stage": "fragment", "entry": "shade"}]
    assert tomllib.loads(hint.partition("\n")[2]) == {"programs": {name: {"stages": stages}}}
