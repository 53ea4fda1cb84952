"""A descriptor set whose bindings are those that a header declares."""

import pytest

from support.project import codes, only
from support.tools import need_dxc

SET = '[sets.frame]\nset = 0\nfrom = "frame.glsl"\n'
HEADER = """\
layout(set = 0, binding = 0) uniform Frame { mat4 view; } frame;
layout(set = 0, binding = 1) uniform sampler2D one[1];
layout(set = 0, binding = 2, r32f) writeonly uniform image2D target;
layout(set = 1, binding = 0) uniform sampler2D other;
"""
USER = '#version 450\n#include "frame.glsl"\nvoid main() { gl_Position = frame.view[0]; }\n'
STRANGER = "#version 450\nvoid main() {}\n"


def set_of(project, program):
    (layout,) = project.manifest()["programs"][program]["layouts"]
    return [each for each in layout.get("bindings", ()) if each["set"] == 0]


def outline(project, program):
    return [(each["binding"], each["names"][0], each["kind"], each["count"]) for each in set_of(project, program)]


@pytest.fixture
def engine(project):
    return project.write({"frame.glsl": HEADER, "a.vert": USER, "b.comp": STRANGER, "shaderpipe.toml": SET})


def test_every_program_has_the_whole_set_and_follows_an_edit(engine):
    assert engine.build().diagnostics == ()
    assert set_of(engine, "a") == set_of(engine, "b") and {each["stages"][0] for each in set_of(engine, "b")} == {"all"}
    assert outline(engine, "b") == [
        (0, "frame", "uniform_buffer", 1),
        (1, "one", "combined_image_sampler", 1),
        (2, "target", "storage_image", 1),
    ]
    engine.edit("frame.glsl", "one[1]", "one[3]")
    assert engine.build().ok and outline(engine, "b")[1][3] == 3
    assert engine.run("build", "--depfile", "deps.d").returncode == 0
    assert "frame.glsl" in (engine.root / "deps.d").read_text(encoding="utf-8")


def test_an_array_with_no_length_takes_the_configs(engine):
    engine.edit("frame.glsl", "one[1]", "one[]")
    assert engine.build().ok and outline(engine, "b")[1][3] is None
    engine.write({"shaderpipe.toml": f'bindings.array_sizes.one = 9\nbindings.dynamic = ["Frame"]\n{SET}'})
    assert engine.build().diagnostics == ()
    assert outline(engine, "b")[:2] == [
        (0, "frame", "uniform_buffer_dynamic", 1),
        (1, "one", "combined_image_sampler", 9),
    ]


def test_the_set_has_macros_and_bindings_of_its_own_and_ignores_a_programs(engine):
    engine.write({"frame.glsl": "layout(set = INDEX, binding = 0) uniform sampler2D maps[COUNT];", "a.vert": STRANGER})
    config = f"compile.defines.COUNT = 2\n{SET}defines.INDEX = 0\n"
    config += 'bindings = [{ binding = 5, name = "extra", kind = "sampler" }]\n'
    engine.write({"shaderpipe.toml": config + '[programs.b]\nstages = ["b.comp"]\ndefines.COUNT = 3'})
    assert engine.build().diagnostics == ()
    assert outline(engine, "b") == [(0, "maps", "combined_image_sampler", 2), (5, "extra", "sampler", 1)]


@pytest.mark.parametrize(
    "extra",
    [
        "float slope(float x) { if (x < 0) discard; return dFdx(x); }",
        "shared float tile[4];\nuint lane() { return gl_LocalInvocationIndex; }",
        "uvec3 pixel() { return gl_LaunchIDEXT; }",
        "layout(set = 2, binding = 0, scalar) buffer Packed { f16vec3 normal; uint64_t id; } never[];",
    ],
    ids=["fragment", "compute", "rays", "extensions"],
)
def test_a_header_that_needs_a_stage_or_its_includers_extensions(engine, extra):
    engine.write({"frame.glsl": HEADER + extra, "a.vert": STRANGER})
    assert engine.build().diagnostics == () and len(outline(engine, "b")) == 3


@pytest.mark.parametrize(("file", "compiler"), [("frame.hlsli", ""), ("frame.slang", ""), ("frame.hlsli", "dxc")])
def test_hlsl_and_slang(project, file, compiler):
    header = """
    struct Frame { float4x4 view; };
    ConstantBuffer<Frame> frame : register(b0);
    RaytracingAccelerationStructure scene : register(t0);
    ByteAddressBuffer raw : register(t1);
    Texture2D maps[] : register(t2);
    ByteAddressBuffer /* all */ meshes[] : register(t3);
    SamplerState linearWrap : register(s0);
    """
    config = "compile.register_shifts = { t = 10, s = 20 }\nbindings.array_sizes = { maps = 4, meshes = 2 }\n"
    config += f'compile.hlsl.compiler = "{need_dxc().kind}"\n' if compiler else ""
    project.write({file: header, "b.comp": STRANGER, "shaderpipe.toml": config + SET.replace("frame.glsl", file)})
    assert project.build().diagnostics == ()
    assert outline(project, "b") == [
        (0, "frame", "uniform_buffer", 1),
        (10, "scene", "acceleration_structure", 1),
        (11, "raw", "storage_buffer", 1),
        (12, "maps", "sampled_image", 4),
        (13, "meshes", "storage_buffer", 2),
        (20, "linearWrap", "sampler", 1),
    ]


def test_a_shader_that_disagrees_with_the_header(engine):
    own = "layout(binding = {}) uniform sampler2D map;\nvoid main() {{ texture(map, vec2(0)); }}"
    for binding, code in ((0, "set-kind-mismatch"), (7, "set-unknown-binding")):
        error = only(engine.write({"b.comp": "#version 450\n" + own.format(binding)}).build())
        assert (error.code, error.file, error.line) == (code, "b.comp", 2) and "frame.glsl" in error.hint


def test_a_broken_header_is_one_error_and_the_outputs_stay(engine):
    assert engine.write({"a.vert": STRANGER}).build().ok
    engine.edit("frame.glsl", "one[1]", "one[COUNT]")
    error = engine.build().diagnostics[0]
    assert (error.file, error.line, error.related[0].line) == ("frame.glsl", 2, 3) and "COUNT" in error.source
    assert len(outline(engine, "b")) == 3


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("set = 0", "set = 3", 3, "declares no binding in set 3"),
        ("frame.glsl", "fame.glsl", 3, "there is no file fame.glsl"),
        ('from = "frame.glsl"', "", 1, "the set has no bindings"),
        ("from", "form", 3, "did you mean `from`"),
    ],
)
def test_a_wrong_set_is_reported_at_its_line(engine, old, new, line, words):
    engine.edit("shaderpipe.toml", old, new)
    (error,) = engine.json()["diagnostics"]
    assert (error["file"], error["line"]) == ("shaderpipe.toml", line) and words in error["message"] + error["hint"]


def test_programs_that_declare_a_block_by_hand_are_still_compared(engine):
    engine.write({"b.comp": "#version 450\nlayout(binding = 0) uniform Frame { vec4 a; mat4 view; };\nvoid main() {}"})
    assert codes(engine.build()) == ["set-block-mismatch"]
