"""HLSL through the bundled compiler. The expected values are DXC's; `test_hlsl_against_dxc` asks DXC itself."""

import re

import pytest

from shaderpipe.compilers.execute import execute
from shaderpipe.compilers.slang.hlsl.differences import DIFFERENCES
from shaderpipe.reflect import Matrix, reflect
from shaderpipe.spirv.grammar import Decoration, Op
from shaderpipe.spirv.module import Module, decode_string
from support.hlsl_samples import SAMPLES, compute, pixel
from support.jobs import entry_of, in_a_worker, module_of, run_job
from support.project import codes, floats, only
from support.tools import REPOSITORY

CODES = {"same": None, "warning": "differs-from-dxc", "error": "needs-dxc"}
WHITE = "float4 main() : SV_Target { return 1; }\n"


def sample(key, number=0):
    return [each for each in SAMPLES if each.key == key][number]


def entry(sample, **fields):
    spirv, said = execute(sample.job(**fields))
    assert all(each.severity == "warning" for each in said), said
    return reflect(spirv).entry_points[0]


def offsets(block):
    return {member.name: member.offset for member in block.type.members}


def test_the_manual_and_the_samples_have_each_row_of_the_table():
    manual = (REPOSITORY / "docs" / "hlsl.md").read_text(encoding="utf-8")
    sections = dict(zip(CODES, re.split(r"\n## ", manual)[1:4], strict=True))
    listed = {(row, outcome) for outcome, text in sections.items() for row in re.findall(r"(?m)^\| (.*?) \|", text)}
    assert {each for each in listed if each[0] != "Construct"} == {each[:2] for each in DIFFERENCES.values()}
    assert {each.key for each in SAMPLES} == DIFFERENCES.keys()


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.key)
def test_each_construct_has_its_outcome_at_its_line(_workers, sample):
    row = DIFFERENCES[sample.key]
    spirv, said = in_a_worker(_workers, sample.job())
    found = [(each.code, each.line) for each in said if each.code != "compile-warning"]
    found = [(code.replace("compiler-crash", "needs-dxc"), line) for code, line in found]
    assert found == ([] if row.outcome == "same" else [(CODES[row.outcome], sample.line)]), said
    if row.outcome == "error":
        assert 'compiler = "dxc"' in next(each.hint for each in said if each.severity == "error")
    else:
        assert spirv


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("half", {"lift": 0, "gain": 12, "at": 16, "n": 24, "m": 28, "tail": 32}),
        ("row-major", {"bones": 0, "tail": 96}),
        ("pack-matrix", {"a": 0, "b": 48, "c": 96, "m": 160, "p": 224}),
        ("register-c", {"x": 160, "y": 164, "z": 16}),
    ],
)
def test_offsets(key, expected):
    found = entry(sample(key))
    assert offsets(found.descriptors[0]) == expected and found.capabilities == ("Shader",)


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("implicit-binding", {"t": 0, "s": 1, "globalParams": 2}),
        ("counter-binding", {"given": 0, "o": 1, "kept": 2, "next": 3, "kept.counter": 7}),
        ("combined", {"t": 101, "s": 101}),
    ],
)
def test_bindings(key, expected):
    assert {each.name.removesuffix(".elements"): each.binding for each in entry(sample(key)).descriptors} == expected


@pytest.mark.parametrize(("flag", "offset"), [("dx", 4), ("relaxed", 4), ("scalar", 4), ("gl", 16)])
def test_a_packing_flag_removes_the_warning(flag, offset):
    packed = sample("packing")._replace(flags=(f"-fvk-use-{flag}-layout",))
    assert execute(packed.job()).diagnostics == () and offsets(entry(packed).descriptors[0])["b"] == offset


@pytest.mark.parametrize(("flag", "format"), [("infer", "rgba32f"), ("use-unknown", None)])
def test_a_format_flag_removes_the_warning(flag, format):
    chosen = sample("image-format")._replace(flags=(f"-fspv-{flag}-image-format",))
    assert execute(chosen.job()).diagnostics == () and entry(chosen).descriptors[-1].type.format == format


def test_allow_keeps_a_module_that_differs(project):
    project.write({"a.comp.hlsl": sample("bit-field").text})
    assert codes(project.build()) == ["needs-dxc"] and not (project.output / "spv").exists()
    result = project.write({"shaderpipe.toml": 'check.allow = ["needs-dxc"]'}).build()
    assert result.ok and (project.output / "spv/a.comp.spv").exists()


def test_precise_counts_only_where_the_entry_point_reaches_it():
    def marks(call):
        helpers = "float exact(float x) { precise float y = x * x + x; return y; }"
        helpers += "float via(float x) { return exact(x); }"
        spirv = execute(compute("", f"o[0] = {call}(a.x) + a.y * a.z;", helpers).job()).output
        return sum(each.operands[1] == Decoration.NoContraction for each in Module(spirv).find(Op.Decorate))

    assert (marks("via"), marks("abs")) == (4, 0)


def test_a_matrix_input_has_a_row_in_each_location_and_slangs_a_column():
    text = "float4 main(float4x3 m : M, float z : Z) : SV_Position { return m[3][2] + z; }"
    for file, shape, location in [("a.hlsl", (4, 3, True), 4), ("a.slang", (3, 4, False), 3)]:
        matrix, after = entry_of({file: text}, "vert").inputs
        assert isinstance(matrix.type, Matrix) and after.location == location
        assert (matrix.type.columns, matrix.type.rows, matrix.type.transposed) == shape


def test_the_fields_of_a_member_with_a_semantic_are_told_apart():
    text = "struct P { float2 a, b; }; struct V { P pair : TEXCOORD4; };"
    inputs = entry_of(text + "float4 main(V v) : SV_Target { return float4(v.pair.a, v.pair.b); }").inputs
    assert [each.semantic for each in inputs] == ["TEXCOORD4", "TEXCOORD5"]


def test_a_point_size_is_no_input_of_a_pixel_shader():
    members = '[[vk::builtin("PointSize")]] float size : PSIZE; [[vk::location(0)]] float shade : COLOR0;'
    found = entry(pixel("", "v.shade", f"struct V {{ {members} }};", "V v"))
    assert [(each.name, each.location) for each in found.inputs] == [("shade", 0)] and not found.builtin_inputs


def test_older_code_may_use_a_loops_variable_after_it():
    assert entry(compute("", "for (int k = 0; k < i.x; k++) o[k] = 1; o[k] = 2;", "struct S { float k; };"))


@pytest.mark.parametrize(
    ("before", "body"),
    [
        ("struct B { float x, y; }; struct D : B { float z; };", "D d = (D)0.f; B base = (B)d; o[0] = base.y;"),
        ("struct S { float x, y; }; ByteAddressBuffer raw;", "o[0] = ((S)raw.Load<S>(0)).y + sizeof(S) - 1;"),
        ("struct S { float4 v; };", "float z[2] = (float[2])0.0; o[0] = ((S)a.x).v.y + z[1];"),
        ("struct Idle { uint x : 4; int y : 8; }; float msad4(float x) { return x; }", "o[0] = msad4(a.x);"),
        ("struct S { float x, y; }; float f(float S) { return abs(S) - 1; }", "o[0] = f(a.x);"),
        ("enum Kind { Point, Light }; struct Light { float x; };", "o[0] = (int)Kind::Light;"),
        ("#define F(x) (x * 2)\n#define CALL(f, x) f x", "o[0] = CALL(F,\n(2));"),
    ],
)
def test_what_only_looks_like_a_difference_is_left_alone(before, body):
    assert entry(compute("", body, before))


def test_too_large_a_shift_is_masked_and_not_said_to_give_zero():
    text = "RWStructuredBuffer<uint> o; [numthreads(1, 1, 1)] void main() { o[0] = o[1] << 33; }"
    spirv, said = run_job(text, "comp")
    module = Module(spirv)
    (mask,), (shift,) = module.find(Op.BitwiseAnd), module.find(Op.ShiftLeftLogical)
    assert not said and shift.operands[3] == mask.result


def test_a_string_keeps_its_words():
    text = "half %f, sampler s, linear sample, 1.0h"
    assert text.encode() in execute(compute("", f'printf("{text}", a.x);').job()).output


def test_a_space_that_no_layout_could_reach_is_refused(project):
    project.write({"a.frag.hlsl": "Texture2D t : register(t0, space100000000);" + WHITE})
    assert only(project.build()).code == "limit-exceeded"


@pytest.mark.parametrize(
    "text",
    [
        "float4 main() : SV_Target { return 0.75; } // half, precise, #pragma pack_matrix(row_major)",
        "#if 0\ntemplate <typename T>\nmsad4()\n#endif\nfloat4 main() : SV_Target { return 0.75; }",
        "#define JOIN(a, b) a##b\nfloat4 main() : SV_Target { return JOIN(\n0.7\n,\n5\n); }",
        "#define ONE(x) x\nfloat4 main() : SV_Target { ret\\\nurn ONE\n(0.75); }",
        "/* a\ncomment */ float4 main() : SV_Target {\n#pragma warning(disable : 30081)\nint i = 0.5; return 0.75; }",
        "float4 main() : SV_Target;\nfloat4 main() : SV_Target { return 0.75; }",
    ],
)
def test_text_comes_through_the_preprocessor_unharmed(text):
    spirv, said = run_job(text)
    assert said == () and floats(spirv) == [0.75]


def test_a_define_is_expanded_once():
    assert floats(module_of(WHITE.replace("1", "float(0.75)"), defines=(("float", "-float"),))) == [-0.75]


def test_errors_and_debug_lines_are_the_authors(project):
    header = "#define PAIR(a, b) \\\n a; b\nhalf tint(half4 c) {\n half3 x = c;\n return x.x *\n missing;\n}\n"
    project.write({"a.frag.hlsl": '\n#include "dé jà/h.hlsli"\n' + WHITE.replace("1", "tint(1)")})
    error = next(each for each in project.write({"dé jà/h.hlsli": header}).build().diagnostics if each.hint)
    assert (error.file, error.line) == ("dé jà/h.hlsli", 6) and 'compiler = "dxc"' in error.hint
    project.edit("dé jà/h.hlsli", "missing", "c.y")
    warning = only(project.write({"shaderpipe.toml": "compile.debug = true"}).build())
    assert (warning.file, warning.line) == ("dé jà/h.hlsli", 4) and "truncation" in warning.message
    module = Module((project.output / "spv/a.frag.spv").read_bytes())
    names = {each.result: decode_string(each.operands, 1)[0] for each in module.find(Op.String)}
    lines = {(names[each.operands[0]], each.operands[1]) for each in module.find(Op.Line)}
    assert {("a.frag.hlsl", 3), ("dé jà/h.hlsli", 5)} <= lines


def test_a_header_imports_from_beside_itself(project):
    files = {"lib/h.hlsli": "import tints;", "lib/tints.slang": "float tint() { return K; }"}
    project.write({"a.frag.hlsl": '#include "lib/h.hlsli"\n' + WHITE.replace("1", "tint()"), **files})
    assert project.build(defines={"K": "0.75"}).ok and 0.75 in floats(project.output / "spv/a.frag.spv")


LAYERED = (
    "struct V { float4 p : SV_Position; uint layer : SV_RenderTargetArrayIndex; uint view : SV_ViewportArrayIndex; };"
)


@pytest.mark.parametrize(
    ("stage", "target", "text", "expected"),
    [
        ("frag", "1.2", sample("register", 1).text, {"InputAttachment"}),
        ("comp", "1.1", compute("", "o[0] = 1;", "RWTexture2D<float4> idle;").text, set()),
        ("comp", "1.2", sample("image-format").text, {"StorageImageWriteWithoutFormat"}),
        ("comp", "1.2", compute("", "o[0] = dot(i, i);").text, set()),
        ("frag", "1.2", pixel("", "t.Gather(s, uv, int2(1, 2))", "Texture2D t; SamplerState s;").text, set()),
        ("frag", "1.2", pixel("", "WaveGetLaneIndex()").text, {"GroupNonUniform"}),
        ("frag", "1.1", pixel("", "select(uv.x > 1, uv.xyxy, 1)").text, set()),
        ("frag", "1.0", pixel("", "view", inputs="uint view : SV_ViewID").text, {"MultiView"}),
        ("vert", "1.1", LAYERED + "V main() { return (V)0; }", {"ShaderViewportIndexLayerEXT"}),
        ("vert", "1.2", LAYERED + "V main() { return (V)0; }", {"ShaderLayer", "ShaderViewportIndex"}),
        (
            "geom",
            "1.0",
            LAYERED + "[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) { s.Append((V)0); }",
            {"Geometry", "MultiViewport"},
        ),
    ],
)
@pytest.mark.parametrize("extension", ["hlsl", "slang"])
def test_a_module_asks_only_for_what_it_needs(project, extension, stage, target, text, expected):
    config = f'compile.target = "vulkan{target}"\ncheck.allow = ["missing-stage"]'
    assert project.write({f"a.{stage}.{extension}": text, "shaderpipe.toml": config}).build().ok
    assert set(reflect(project.output / f"spv/a.{stage}.spv").capabilities) == {"Shader", *expected}
