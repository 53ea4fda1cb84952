"""GLSL through the bundled glslang, with each of that library's traps closed."""

import shutil
import struct
import subprocess

import pytest

from shaderpipe.compilers.glslang import limits
from shaderpipe.compilers.glslang.suspects import may_warn
from shaderpipe.reflect import reflect
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module
from shaderpipe.spirv.stage import STAGE_BY_EXTENSION, Stage
from support.jobs import run_job
from support.project import FRAGMENT, VERTEX, codes, floats, only
from support.tools import CASES, missing, need, run

RAY = "#extension GL_EXT_ray_tracing : require\n"
MESH = "#extension GL_EXT_mesh_shader : require\n"
HEADS = {
    "tesc": "layout(vertices = 3) out;",
    "tese": "layout(triangles) in;",
    "geom": "layout(points) in; layout(points, max_vertices = 1) out;",
    "task": MESH,
    "mesh": MESH + "layout(triangles, max_vertices = 3, max_primitives = 1) out;",
    **dict.fromkeys(["rgen", "rint", "rahit", "rchit", "rmiss", "rcall"], RAY),
}
CONTROL = """#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 sized[32];
layout(location = 1) in vec2 unsized[];
layout(location = 0) out float result[];
void main() {
    result[gl_InvocationID] = sized[0].x + unsized[1].y + gl_in[0].gl_Position.x + 9999.0
        + float(gl_in.length() + gl_MaxDrawBuffers * 100);
}
"""


def pixel(expression, head=""):
    return (
        f"#version 450\n{head}\nlayout(location = 0) out vec4 pixel;\nvoid main() {{ pixel = vec4({expression}); }}\n"
    )


def instructions(path):
    """All but what says where the module came from."""
    debug = (Op.Source, Op.SourceExtension, Op.ModuleProcessed)
    return [(item.op, item.operands) for item in Module(path.read_bytes()).instructions if item.op not in debug]


def test_all_fourteen_stages(project):
    project.write({f"{e}.{e}": f"#version 460\n{HEADS.get(e, '')}\nvoid main() {{}}" for e in STAGE_BY_EXTENSION})
    result = project.build()
    assert result.ok and result.compiled == 14
    for extension, stage in STAGE_BY_EXTENSION.items():
        assert reflect(project.output / f"spv/{extension}.{extension}.spv").entry_points[0].stage == stage


def test_resource_limits_are_ordinary_ones(project):
    assert project.write({"a.tesc": CONTROL}).build().ok
    assert {832.0, 9999.0} <= set(floats(project.output / "spv/a.tesc.spv"))
    assert 9999 not in [
        c.operands[2] for c in Module((project.output / "spv/a.tesc.spv").read_bytes()).find(Op.Constant)
    ]


def test_a_shader_past_a_resource_limit_is_refused_as_glslc_does(project):
    project.write({"a.comp": "#version 450\nlayout(local_size_x = 2048) in;\nvoid main() {}"})
    assert "gl_MaxComputeWorkGroupSize" in only(project.build()).message


def test_limits_are_those_of_glslc():
    shown = (line.split() for line in run(need("glslc"), "--show-limits").splitlines())
    assert {name.removeprefix("Max"): int(value) for name, value in shown}.items() <= limits.LIMITS.items()


def test_writable_ranges_of_windows_and_macos_libraries():
    section = lambda start, size, flags: struct.pack("<8xII20xI", size, start, flags)  # noqa: E731
    pe = b"MZ" + struct.pack("<58xI", 64) + struct.pack("<4s2xH12xH2x", b"PE", 2, 16) + bytes(16)
    pe += section(0x1000, 50, 0x60000020) + section(0x2000, 70, 0xC0000040)
    assert list(limits.writable_ranges(pe)) == [(0x2000, 70)]
    segment = lambda name, start, size: struct.pack("<II16sQQ", 0x19, 40, name, start, size)  # noqa: E731
    mach = struct.pack("<I12xI12x", 0xFEEDFACF, 2) + segment(b"__DATA_CONST", 0, 9) + segment(b"__DATA", 0x4000, 99)
    assert list(limits.writable_ranges(mach)) == [(0x4000, 99)]


@pytest.mark.parametrize("target", ["vulkan1.0", "vulkan1.2", "vulkan1.3"])
def test_output_is_that_of_glslc(project, tmp_path, target):
    if "shaderc v2026." not in run(need("glslc"), "--version"):
        missing("glslc 2026, as other years order their instructions differently")
    sources = {"a.vert": VERTEX, "b.tesc": CONTROL, "c.frag": pixel("TINT + __LINE__", '#include "t.glsl"')}
    project.write(
        {**sources, "t.glsl": "#define TINT (LEVEL * 0.5)", "shaderpipe.toml": f'compile.target = "{target}"'}
    )
    assert project.build(defines={"LEVEL": 3}).ok
    for name in sources:
        run(need("glslc"), f"--target-env={target}", "-DLEVEL=3", project.root / name, "-o", tmp_path / "theirs")
        assert instructions(project.output / f"spv/{name}.spv") == instructions(tmp_path / "theirs")


@pytest.mark.parametrize(("target", "version"), [("1.0", 0), ("1.1", 3), ("1.2", 5), ("1.3", 6), ("1.4", 6)])
def test_targets(project, target, version):
    assert project.write({"a.frag": FRAGMENT, "shaderpipe.toml": f'compile.target = "vulkan{target}"'}).build().ok
    assert reflect(project.output / "spv/a.frag.spv").version == (1, version)


def test_warnings_of_a_successful_compile_are_kept_and_replayed(project):
    project.write({"a.frag": pixel("1", '#include "w.glsl"'), "w.glsl": "\n#extension GL_FOO_bar : enable\n"})
    first = project.build()
    assert first.ok and only(first)[:5] == ("warning", "compile-warning", only(first).message, "w.glsl", 2)
    assert "GL_FOO_bar" in only(first).message
    shutil.rmtree(project.output)
    again = project.build()
    assert again.compiled == 0 and again.diagnostics == first.diagnostics
    assert not project.build(werror=True).ok


@pytest.mark.parametrize(
    "head",
    [
        "float a__b;",
        "#extension GL_EXT_control_flow_attributes : enable\n#define unroll no\nvoid f() { [[unroll]] for (;;) {} }",
        "#define A+1",
        "// a comment that goes on \\\n",
        "layout(location = 1) out vec4;",
        "highp float a; mediump vec2 f(vec2 b) { return b; }",
        "void f(precise float a) {}",
        "#extension GL_FOO_bar : disable",
        "#extension GL_EXT_control_flow_attributes : warn\nvoid f() { [[unroll]] for (;;) {} }",
        "#extension GL_EXT_control_flow_attributes : enable\nvoid f() { [[flatten]] for (;;) {} }",
        "#extension GL_EXT_control_flow_attributes : require\nvoid f(bool b) { [[unroll]] if (b) { b = !b; } }",
        "layout(binding = 0) uniform sampler2D maps[2][2];",
        "layout(binding = 0) uniform sampler2D[2] maps[2];",
        "layout(binding = 0) buffer Cell { float a; } cells[2][2];",
        "#define TWO [2]\nlayout(binding = 0) uniform sampler2D maps TWO TWO;",
    ],
)
def test_each_warning_that_glslc_gives_is_given(project, tmp_path, head):
    project.write({"a.frag": pixel("1", head)})
    command = [need("glslc"), project.root / "a.frag", "-o", tmp_path / "theirs"]
    theirs = subprocess.run(command, capture_output=True, text=True).stderr.count(": warning:")
    assert codes(project.build()).count("compile-warning") == theirs > 0


def test_a_usual_kernel_is_parsed_once():
    text = b"""#version 450
#extension GL_EXT_control_flow_attributes : enable
#extension GL_EXT_shader_16bit_storage : require
#define AT(i) cells[0].a[i]
layout(local_size_x = 8) in;
layout(binding = 0) buffer Cell { float a[]; } cells[2];
shared float tile[8][8];
void main() {
    [[unroll]] for (int i = 0; i < 8; ++i) { if (AT(i) > 0) break; }
    tile[0][1] = 0;
}
"""
    assert run_job({"a.comp": text}, "comp").output and not may_warn(text, Stage.COMPUTE, "vulkan1.2")


def test_a_log_that_is_not_utf8(project):
    error = only(project.write({"a.frag": b"#version 450\n#error caf\xe9\nvoid main() {}"}).build())
    assert (error.code, error.line) == ("compile-error", 2)


def test_a_module_that_the_validator_rejects_is_not_published(project):
    head = "#extension GL_EXT_spirv_intrinsics : require\nspirv_instruction(id = 128) float add_ints(float a, float b);"
    error = only(project.write({"a.frag": pixel("add_ints(gl_FragCoord.x, 1.0)", head)}).build())
    assert (error.code, error.file) == ("invalid-spirv", "a.frag") and "IAdd" in error.message
    assert not (project.output / "spv").exists()


def test_a_prebuilt_module_newer_than_the_target(project):
    assert project.write({"a.frag": FRAGMENT}).build().ok
    config = 'compile.target = "vulkan1.1"\nprograms.b.stages = ["b.spv"]'
    project.write({"b.spv": (project.output / "spv/a.frag.spv").read_bytes(), "shaderpipe.toml": config})
    assert only(project.build()).message == "the module is SPIR-V 1.5, but vulkan1.1 accepts at most 1.3"


@pytest.mark.parametrize("content", [b"", b"\x03\x02\x23\x07" + bytes(17), b"not a module at all, just text.."])
def test_a_prebuilt_module_that_is_none(project, content):
    error = only(project.write({"b.spv": content, "shaderpipe.toml": 'programs.b.stages = ["b.spv"]'}).build())
    assert (error.code, error.file) == ("invalid-spirv", "b.spv")


def test_debug_holds_the_sources_and_no_absolute_path(project):
    header = "// é\n" * 30_000 + "float half_of(float x) { return x / 2.0; }\n"
    project.write({"s/a.frag": pixel("half_of(1.0)", '#include "h.glsl"'), "s/h.glsl": header})
    assert project.write({"shaderpipe.toml": "compile.debug = true"}).build().ok
    spirv = (project.output / "spv/s/a.frag.spv").read_bytes()
    assert b"s/h.glsl\0" in spirv and b"return x / 2.0;" in spirv and b"half_of(1.0)" in spirv
    assert project.root.name.encode() not in spirv and Module(spirv).find(Op.Line)


def test_optimising_changes_the_modules_and_no_header(project):
    unused = "layout(binding = 1) uniform sampler2D spare; float f(float x) { return x * 2.0; }"
    config = 'profiles.fast.optimize = "performance"\nprofiles.small.optimize = "size"'
    assert project.write({"a.frag": pixel("f(1.0)", unused), "shaderpipe.toml": config}).build().ok
    module, header = project.output / "spv/a.frag.spv", project.output / "include/shaders/a.h"
    plain_size, plain_header = module.stat().st_size, header.read_text()
    assert "spare" in plain_header
    for profile in ("fast", "small"):
        result = project.build(profile=profile)
        assert result.ok and result.compiled == 0
        assert module.stat().st_size < plain_size and header.read_text() == plain_header


def test_byte_order_marks_line_endings_and_accents(project):
    shutil.copytree(CASES / "field/bom-crlf-unicode", project.root, dirs_exist_ok=True)
    plain = (project.root / "lf.frag").read_bytes()
    project.write({"latin.frag": plain.replace(b"//", b"// \xe9\xff"), "cr.frag": plain.replace(b"\n", b"\r")})
    before = {path: path.read_bytes() for path in project.root.rglob("*.*")}
    result = project.build()
    assert result.ok and not result.diagnostics
    modules = [path.read_bytes() for path in (project.output / "spv").iterdir()]
    assert len(modules) == 6 and len(set(modules)) == 1
    assert before == {path: path.read_bytes() for path in before}
    for name in ("lf", "crlf", "bom-crlf", "bom-include"):
        project.edit(f"{name}.frag", "pixel = HALF", "pixl = HALF")
    assert {error.line for error in project.build().diagnostics} == {7}


def test_a_non_breaking_space_is_named_as_the_cause(project):
    errors = project.write({"a.frag": FRAGMENT.replace("in vec2", "in\u00a0vec2")}).build().diagnostics
    assert errors[0].hint.startswith("column 24 has the character U+00A0")


def test_utf16_is_named_as_the_cause(project):
    assert "UTF-16" in only(project.write({"a.frag": FRAGMENT.encode("utf-16")}).build()).message


@pytest.mark.parametrize("text", ["", "float4 main() : SV_Target { return 0; }"])
def test_a_missing_version_gets_a_hint(project, text):
    error = only(project.write({"a.frag": text}).build(defines={"A": 1}))
    assert error.file == "a.frag" and "#version 450" in error.hint
