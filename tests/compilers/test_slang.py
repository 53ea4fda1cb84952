import gc
from importlib import metadata

import psutil
import pytest

from shaderpipe.compilers.slang import adapter as slang
from shaderpipe.config.settings import Compiler
from shaderpipe.reflect import Pointer, reflect
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module, decode_string
from shaderpipe.spirv.stage import SPIRV_VERSION
from support.jobs import entry_of, make_job, module_of, run_job
from support.shaders import BOTH_STAGES
from support.tools import CASES, missing, need, run

WHITE = "float4 main() : SV_Target { return 1; }\n"


def bindings(entry):
    return {each.name: (each.set, each.binding) for each in entry.descriptors}


def test_the_entry_point_and_the_language_are_the_authors():
    entry = entry_of({"a.slang": BOTH_STAGES}, entry="shade")
    assert (entry.name, entry.language) == ("shade", "slang")
    assert entry_of(WHITE).language == "hlsl"
    # Debian 12's validation layer rejects Slang's own number.
    assert Module(module_of(WHITE, language="slang")).find(Op.Source)[0].operands[0] == 0


def test_matrices_are_column_major_unless_the_author_says_otherwise():
    text = (CASES / "field/matrix-order/b.vert.hlsl").read_text().replace("float tail;", "float tail; float3x4 plain;")
    (pose,) = entry_of(text, "vert").descriptors
    by_rows, by_columns, tail, plain = pose.type.members
    assert pose.name == pose.type.name == "Pose"
    assert (by_rows.offset, by_columns.offset, tail.offset) == (0, 48, 112)
    # These are SPIR-V's terms, in which HLSL's matrices are transposed.
    assert (by_rows.type.columns, by_rows.type.rows, by_rows.type.transposed) == (3, 4, True)
    assert (by_rows.type.row_major, by_columns.type.row_major) == (False, True)
    assert plain.type == by_columns.type


def test_flags_reach_the_compiler():
    text = "cbuffer Pose { float3x4 m; }; float4 main() : SV_Target { return m[0]; }"
    flags = Compiler(flags=("-matrix-layout-row-major", "-profile", "sm_6_6"))
    spirv = module_of(text, compiler=flags, target="vulkan1.3")
    assert not reflect(spirv).entry_points[0].descriptors[0].type.members[0].type.row_major
    assert reflect(spirv).version == (1, 6)
    (error,) = run_job(WHITE, compiler=Compiler(flags=("-nonsense",))).diagnostics
    assert (error.message, error.file) == ("unknown command-line option '-nonsense' [E00017]", None)


@pytest.mark.parametrize("language", ["hlsl", "slang"])
def test_unused_resources_are_listed_as_unused(language):
    text = """
        struct Material { float4 tint; Texture2D albedo; ByteAddressBuffer raw; };
        cbuffer Pose { float4 eye; };
        StructuredBuffer<Material2> lights;
        RWByteAddressBuffer heap;
        ParameterBlock<Material> material;
        struct Material2 { float4 tint; };
        float4 main() : SV_Target { return eye; }
    """
    entry = entry_of(text, language=language)
    assert [(each.name, each.set, each.binding, each.used) for each in entry.descriptors] == [
        ("Pose", 0, 0, True),
        ("lights", 0, 1, False),
        ("heap", 0, 2, False),
        ("material", 1, 0, False),
        ("material.albedo", 1, 1, False),
        ("material.raw", 1, 2, False),
    ]
    assert len(Module(module_of(text, language=language)).find(Op.Function)) == 1


@pytest.mark.parametrize(
    "unused",
    [
        "AppendStructuredBuffer<float> queues[2];",
        "ByteAddressBuffer heaps[];",
        "tbuffer Table { float4 row; };",
        "struct R { float r; }; [[vk::shader_record]] ConstantBuffer<R> record;",
    ],
)
def test_a_resource_that_slang_cannot_keep_does_not_fail_the_shader(unused):
    assert entry_of(unused + WHITE).descriptors == ()


@pytest.mark.parametrize(("debug", "flags"), [(False, ()), (True, ()), (False, ("-g2",))])
def test_a_shader_whose_first_type_is_a_pointer(debug, flags):
    text = """
        struct Node { float4 value; Node* next; };
        Texture2D unused;
        [shader("vertex")] float4 place(uniform Node* node) : SV_Position { return node.next.value; }
        [shader("fragment")] float4 shade() : SV_Target { return 1; }
    """
    spirv = module_of({"a.slang": text}, "vert", entry="place", debug=debug, compiler=Compiler(flags=flags))
    (entry,) = reflect(spirv).entry_points
    assert isinstance(entry.push_constants[0].members[0].type, Pointer)
    assert [each.name for each in entry.descriptors] == ["unused"]
    assert b"shaderpipe" not in spirv


def test_a_helper_with_numthreads():
    text = """
        RWStructuredBuffer<float> data;
        [numthreads(2, 1, 1)] float twice(float x) { return 2 * x; }
        [numthreads(8, 4, 1)] void main(uint i : SV_GroupIndex) { data[i] = twice(data[i]); }
    """
    assert entry_of(text, "comp").workgroup_size == (8, 4, 1)


REGISTERS = """
#define TEXTURE(name, n) Texture2D name : register(t##n)
#define SLOT u1
cbuffer Camera : register(b0) { float4 eye; };
Texture2D map : register(T0);
TEXTURE(detail, 7);
SamplerState smoothed : register( s0, space2 );
RWStructuredBuffer<float> counts : register(SLOT);
[[vk::binding(5)]] Texture2D pinned : register(t3);
Texture2D automatic;
float4 main() : SV_Target { float t0 = 1; return eye * t0; }
"""


def test_register_shifts():
    entry = entry_of(REGISTERS, register_shifts=(("t", 1), ("s", 200), ("u", 300)))
    assert bindings(entry) == {
        "Camera": (0, 0),
        "map": (0, 1),
        "automatic": (0, 2),
        "pinned": (0, 5),
        "detail": (0, 8),
        "counts": (0, 301),
        "smoothed": (2, 200),
    }


def test_shifts_reach_imported_modules_and_keep_line_numbers():
    files = {"a.slang": "import maps;\n" + WHITE, "maps.slang": "// A map.\nTexture2D map : register(t2);\n"}
    assert bindings(entry_of(files, register_shifts=(("t", 10),))) == {"map": (0, 12)}
    files["maps.slang"] += "float f() { return missing; }\n"
    error = run_job(files, register_shifts=(("t", 10),)).diagnostics[0]
    assert (error.file, error.line) == ("maps.slang", 3)


def test_an_overlap_is_a_warning_only_where_nothing_else_would_notice():
    combined = "Texture2D t : register(t0); SamplerState s : register(s0);"
    assert run_job(combined + "float4 main() : SV_Target { return t.Sample(s, 0); }").diagnostics == ()
    buffers = "StructuredBuffer<float> a : register(t0);\nRWStructuredBuffer<float> b : register(u0);\n"
    (warning,) = run_job(buffers + "float4 main() : SV_Target { return a[0] + b[0]; }").diagnostics
    assert (warning.code, warning.line, warning.related[0].line) == ("compile-warning", 2, 1)
    assert "'b' overlaps with parameter 'a'" in warning.message


def test_hlsl_is_read_as_dxc_reads_it():
    entry = entry_of(
        """
        #ifndef __spirv__
        #error not for Vulkan
        #endif
        struct Out { float4 clip : SV_Position; [[vk::builtin("PointSize")]] float size : PSIZE; };
        Out main(uint v : SV_VertexID, uint i : sv_instanceid) { Out o; o.clip = v; o.size = i; return o; }
        """,
        "vert",
    )
    assert {each.builtin for each in entry.builtin_inputs} == {"VertexIndex", "InstanceIndex"}
    assert {each.builtin for each in entry.builtin_outputs} == {"Position", "PointSize"}
    assert entry.capabilities == ("Shader",)


def test_a_struct_of_system_values_serves_both_stages():
    text = """
        struct V {
            float4 clip : SV_Position; uint i : SV_InstanceID; [[vk::builtin("PointSize")]] float size : PSIZE;
        };
        V place(uint i : SV_InstanceID, [[vk::builtin("BaseInstance")]] uint base : BASE) { return { base, i, 1 }; }
        float4 shade(V v) : SV_Target { return v.i; }
    """
    vertex, fragment = entry_of(text, "vert", entry="place"), entry_of(text, entry="shade")
    assert {each.builtin for each in vertex.builtin_inputs} == {"InstanceIndex", "BaseInstance"}
    assert [each.location for each in (*vertex.outputs, *fragment.inputs)] == [0, 0]


@pytest.mark.parametrize(
    "text",
    [
        "RaytracingAccelerationStructure scene;" + WHITE,
        "float4 main(uint sample : SV_SampleIndex, uint primitive : SV_PrimitiveID) : SV_Target { return 1; }",
    ],
)
def test_what_is_unused_asks_nothing_of_the_device(text):
    entry = entry_of(text)
    assert (entry.capabilities, entry.extensions) == (("Shader",), ())


def test_a_shader_that_needs_a_capability_still_lists_what_is_unused():
    entry = entry_of("Texture2D unused; float4 main(uint sample : SV_SampleIndex) : SV_Target { return sample; }")
    assert (bindings(entry), entry.capabilities) == ({"unused": (0, 0)}, ("SampleRateShading", "Shader"))


@pytest.mark.parametrize("space", [0, 1])
def test_a_counter_gets_a_binding_of_its_own(space):
    text = f"""
        AppendStructuredBuffer<uint> queue : register(u0, space{space});
        RWStructuredBuffer<uint> data : register(u1, space{space});
        [numthreads(1, 1, 1)] void main() {{ queue.Append(data[0]); }}
    """
    expected = {"queue.elements": (space, 0), "data": (space, 1), "queue.counter": (space, 2)}
    assert bindings(entry_of(text, "comp")) == expected


@pytest.mark.parametrize("target", SPIRV_VERSION)
def test_each_target(target, tmp_path):
    text = "StructuredBuffer<float4> data; float4 main(uint i : SV_VertexID) : SV_Position { return data[i]; }"
    spirv, diagnostics = run_job(text, "vert", "slang", target=target)
    assert (reflect(spirv).version, diagnostics) == (SPIRV_VERSION[target], ())
    (tmp_path / "a.spv").write_bytes(spirv)
    if target not in run(need("spirv-val", "spirv-tools"), "--help"):
        missing(f"a spirv-tools that knows {target}")
    run("spirv-val", "--target-env", target, tmp_path / "a.spv")


@pytest.mark.parametrize("target", ["vulkan1.0", "vulkan1.3"])
def test_debug_names_the_files_as_the_project_does_and_changes_no_reflection(target):
    files = {"shaders/a.slang": '#include "../../common/b.h"\n', "../common/b.h": BOTH_STAGES}
    plain, debug = (module_of(files, entry="shade", target=target, debug=flag) for flag in (False, True))
    assert "../common/b.h" in [decode_string(each.operands, 1)[0] for each in Module(debug).find(Op.String)]
    assert debug.count(BOTH_STAGES.encode()) == 1
    assert reflect(debug) == reflect(plain)


def test_includes_imports_and_defines():
    files = {
        "-odd é/a.slang": 'import lib.my_math;\n#include <level.h>\n#include "empty.h"\n'
        "[numthreads(twice, LEVEL, DEPTH)] void main() {}",
        "-odd é/level.h": "#error brackets do not look here",
        "-odd é/empty.h": "",
        "../inc/level.h": b"/* caf\xe9*/ #define LEVEL 3 // caf\xe9\n#define TWO 2\n",
        "../inc/lib/my-math.slang": 'module my_math;\n__include "part";',
        "../inc/lib/part.slang": "implementing my_math;\npublic static const int twice = 2;",
    }
    entry = entry_of(files, "comp", include_dirs=("../inc",), defines=(("DEPTH", "(1 + 3)"),))
    assert entry.workgroup_size == (2, 3, 4)


def test_slangs_own_modules():
    assert entry_of({"a.slang": "import glsl;\nfloat4 main() : SV_Target { return vec4(fract(1.5)); }"}).outputs
    if metadata.version("slangpy").startswith("0.42."):
        return  # Its wheel has no standard modules.
    flags = Compiler(flags=("-experimental-feature",))
    assert entry_of({"a.slang": "import slang.neural;\n" + WHITE}, compiler=flags).outputs


def test_no_file_outside_the_job_is_read(tmp_path, monkeypatch):
    (tmp_path / "real.h").write_text("")
    monkeypatch.chdir(tmp_path)
    for name in ("real.h", (tmp_path / "real.h").as_posix()):
        (error,) = run_job(f'#include "{name}"\n' + WHITE).diagnostics
        assert (error.file, error.line) == ("a.hlsl", 1)
        assert "include file not found" in error.message


def test_diagnostics_have_their_place_and_reach_standard_error(capfd):
    files = {
        "s/a.hlsl": '#include "../b.h"\nfloat f() { return 2; }\n' + WHITE,
        "b.h": "#warning old\nfloat f() { return 1; }",
    }
    warning, error = run_job(files).diagnostics
    assert (warning.code, warning.file, warning.line) == ("compile-warning", "b.h", 1)
    assert (error.code, error.file, error.line) == ("compile-error", "s/a.hlsl", 2)
    assert error.message.startswith("function 'f' already has a body")
    assert [(each.file, each.line) for each in error.related] == [("b.h", 2)]
    assert "s/a.hlsl:2: error: function 'f' already has a body" in capfd.readouterr().err


def test_an_entry_point_with_another_name_gets_a_hint():
    (error,) = run_job("float helper() { return 1; }\nfloat4 PSMain() : SV_Target { return helper(); }").diagnostics
    assert error.message == "there is no entry point called 'main'"
    assert error.hint.endswith('{ file = "a.hlsl", stage = "fragment", entry = "PSMain" }')


def test_a_library_that_is_not_slang(tmp_path):
    (tmp_path / "libslang.so").write_text("not a library")
    (error,) = run_job(WHITE, compiler=Compiler(library=str(tmp_path / "libslang.so"))).diagnostics
    assert error.message.startswith("the Slang library cannot be used")
    assert str(tmp_path) not in error.message


def test_a_result_does_not_depend_on_what_came_before():
    text = "#warning always\n" + BOTH_STAGES
    vertex, fragment = make_job({"a.slang": text}, "vert", entry="place"), make_job({"a.slang": text}, entry="shade")
    edited = make_job({"a.slang": text.replace("1.5", "2.5")}, entry="shade")
    defined = fragment._replace(defines=(("gain", "exposure"),))
    first = {}
    for job in (fragment, vertex, edited, vertex, fragment, fragment, defined, fragment, edited, defined):
        outcome = slang.compile_shader(job)
        assert [each.line for each in outcome.diagnostics] == [1]
        assert first.setdefault(id(job), outcome) == outcome
    assert len({outcome.output for outcome in first.values()}) == 4


def test_a_fault_in_one_entry_point_does_not_fail_the_other():
    files = {"a.slang": BOTH_STAGES.replace("shade(Varyings v)", "shade(Varyings v, float s : SV_PointSize)")}
    assert run_job(files, "vert", entry="place").output
    assert "SV_PointSize" in run_job(files, entry="shade").diagnostics[0].message


def test_memory_stays_flat():
    def resident_after(numbers):
        for number in numbers:
            # A large comment, so that keeping any job's text would show.
            text = f"// {number} {'x' * 500_000}\n" + BOTH_STAGES
            assert run_job({"a.slang": text}, entry="shade").output
        gc.collect()
        return psutil.Process().memory_info().rss

    before = resident_after(range(5))
    assert resident_after(range(5, 35)) - before < 10 << 20
