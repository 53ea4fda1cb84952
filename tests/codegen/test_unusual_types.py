"""Whatever a module puts before the host gets right bindings, or an error for its program alone."""

import math
from random import Random

import numpy
import pytest

from shaderpipe.config.settings import Host
from shaderpipe.interface.changes import layout_changes
from shaderpipe.reflect import reflect
from shaderpipe.reflect.floats import decode, encode
from shaderpipe.reflect.serialize import to_json
from shaderpipe.reflect.spelling import spell
from support.bindings import Bindings, checked, gaps, program_files
from support.project import FRAGMENT, VERTEX, only
from support.spirv import assemble, compute

EXTENSIONS = ("bfloat16", "float_e4m3", "float_e5m2", "long_vector", "shader_explicit_arithmetic_types")


def glsl(declarations, body=""):
    head = "".join(f"#extension GL_EXT_{name} : require\n" for name in EXTENSIONS)
    return f"#version 460\n{head}{declarations}\nvoid main() {{ {body} }}\n"


def block(members, body=""):
    return glsl(f"layout(binding = 0) readonly buffer B {{ {members} }};", body)


@pytest.mark.parametrize(
    ("type", "stored", "in_slang"),
    [
        ("float16_t", "float16", "half"),
        ("bfloat16_t", "bfloat16", "BFloat16"),
        ("floate4m3_t", "floate4m3", "FloatE4M3"),
        ("floate5m2_t", "floate5m2", "FloatE5M2"),
        ("bf16vec3", "bfloat16x3", "vector<BFloat16, 3>"),
        ("fe4m3vec2", "floate4m3x2", "vector<FloatE4M3, 2>"),
        ("fe5m2vec4", "floate5m2x4", "vector<FloatE5M2, 4>"),
        ("vector<float, 100>", "float32x100", "vector<float, 100>"),
    ],
)
def test_reflection_keeps_the_type(type, stored, in_slang):
    entry = checked("a", {"comp": block(f"{type} x;")}).interfaces[0][0]
    found = entry.descriptors[0].type.members[0].type
    assert (spell(found), spell(found, "slang")) == (type, in_slang)
    assert to_json(entry)["descriptors"][0]["type"]["members"][0]["type"] == stored


@pytest.mark.parametrize(
    ("encoding", "numbers"),
    [
        ("bfloat16", {0x3FC0: 1.5, 0xC2F7: -123.5, 0x7F80: math.inf, 0x8000: -0.0, 0x7FC0: math.nan}),
        ("floate4m3", {0x3C: 1.5, 0x7E: 448.0, 0x01: 2**-9, 0x08: 2**-6, 0x80: -0.0, 0x7F: math.nan}),
        ("floate5m2", {0x3E: 1.5, 0x7B: 57344.0, 0x01: 2**-16, 0xFC: -math.inf, 0x80: -0.0, 0x7D: math.nan}),
    ],
)
def test_encodings(encoding, numbers):
    for bits, number in numbers.items():
        assert (repr(decode(encoding, bits)), encode(encoding, number)) == (repr(number), bits)


def test_other_floats_are_bound_as_their_bits(bindings):
    constants = """
        layout(constant_id = 0) const bfloat16_t P = bfloat16_t(1.5);
        layout(constant_id = 1) const floate4m3_t Q = floate4m3_t(1.5);
        layout(constant_id = 2) const floate5m2_t R = floate5m2_t(1.5);"""
    members = "bfloat16_t a; float16_t h; fe5m2vec2 b; floate4m3_t c[];"
    program = checked("a", {"comp": glsl(f"{constants} layout(binding = 0) buffer B {{ {members} }};")})
    assert [each.default for each in program.interfaces[0][0].spec_constants] == [1.5] * 3
    module = bindings.publish(program).load().a
    assert bytes(module.B(a=0x3FC0, h=1.5, b=(1, 2), c=numpy.array([3, 4]))).hex() == "c03f003e01020304"
    assert bytes(module.Specialization()).hex() == "c03f3c3e"
    with pytest.raises(TypeError, match=r"B\.a: expected a bfloat16's bits as an integer, got 1\.5"):
        module.B(a=1.5)
    assert "shaderpipe_bfloat16_bits a;" in bindings.header("a")
    show = 'game_a_Specialization s = game_a_Specialization_defaults; printf("%x %x %x", s.P, s.Q, s.R);'
    assert bindings.run(show) == ["3fc0", "3c", "3e"]
    bindings.check('#include "game.h"\n')


def test_c_types_can_replace_the_bits(bindings):
    host = Host(c_types=(("bfloat16_t", "Brain"), ("float16_t", "Half")))
    bindings.publish(checked("a", {"comp": block("bfloat16_t a; float16_t h;")}, host=host))
    prelude = "typedef struct { short brain; } Brain; typedef struct { short half; } Half;"
    assert bindings.run('game_a_B b = {{1}, {2}}; printf("%d %d", b.a.brain, b.h.half);', prelude=prelude) == ["1", "2"]


def test_a_change_of_encoding_is_a_change_of_layout():
    before, after = (program_files(checked("a", {"comp": block(f"{t} x;")})) for t in ("float16_t", "bfloat16_t"))
    assert layout_changes(before.manifest, after.manifest) == ["B.x changed type from float16_t to bfloat16_t"]


def test_stages_must_agree_on_the_encoding(project):
    vertex = block("float16_t x;", "gl_Position = vec4(float(x));")
    fragment = block("bfloat16_t x;", "gl_FragDepth = float(x);")
    message = only(project.write({"a.vert": vertex, "a.frag": fragment}).build()).message
    assert "`float16_t x`" in message and "`bfloat16_t x`" in message


def test_long_vectors(bindings):
    module = bindings.publish(checked("a", {"comp": block("vector<float, 5> a; vector<int, 40> b;")})).load().a
    data = bytes(module.B(a=range(5), b=range(40)))
    assert numpy.frombuffer(data, "i4", offset=32).tolist() == list(range(40))
    assert bindings.run('game_a_B b; printf("%d %d", (int)sizeof b.a, (int)sizeof b.b);') == ["20", "160"]


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        (
            "layout(constant_id = 0) const int N = 6; layout(binding = 0) buffer B { vector<float, N> v; };",
            "a vector whose length is a specialization constant",
        ),
        ("layout(location = 0) in vector<float, 5> v;", "vector<float, 5>, which no vertex format can feed"),
    ],
)
def test_long_vectors_that_vulkan_forbids(declaration, message):
    (reason,) = gaps(checked("a", {"vert": glsl(declaration)}))
    assert message in reason


def test_a_block_with_no_layout_costs_only_its_struct(project):
    deep = "layout(binding = 1) buffer Deep { float x" + "[1]" * 29 + "; };\nvoid main"
    project.write({"a.vert": VERTEX, "a.frag": FRAGMENT.replace("void main", deep)})
    warning = only(project.build())
    assert (warning.severity, warning.code, warning.file, warning.line) == ("warning", "no-host-layout", "a.frag", 4)
    header = (project.output / "include/shaders/a.h").read_text()
    assert "a_Camera;" in header and "BINDING_Deep 1u" in header and "a_Deep;" not in header
    assert (project.output / "spv/a.frag.spv").exists()
    before = project.manifest()["programs"]["a"]["layout_hash"]
    project.edit("a.frag", "float x", "int x")
    assert project.build().ok and project.manifest()["programs"]["a"]["layout_hash"] != before


def prebuilt(types, decorations=""):
    """A module whose block has one member, of the type %T."""
    annotations = "OpDecorate %B Block OpMemberDecorate %B 0 Offset 0 OpDecorate %b Binding 0 " + decorations
    declarations = f"%two = OpConstant %uint 2 {types} %B = OpTypeStruct %T %p = OpTypePointer StorageBuffer %B"
    return compute(annotations, declarations + " %b = OpVariable %p StorageBuffer")


MATRIX = "%v = OpTypeVector %float 4 %T = OpTypeMatrix %v 4"
OPEN = "%r = OpTypeRuntimeArray %float"


@pytest.mark.parametrize(
    ("types", "decorations", "message"),
    [
        ("%T = OpTypeInt 4 1", "", "no type for int4_t"),
        ("%T = OpTypeFloat 8", "", "no type for float8_t"),
        ("%T = OpTypeCooperativeMatrixKHR %float %two %two %two %two", "", "CooperativeMatrixKHR"),
        (MATRIX, "OpMemberDecorate %B 0 MatrixStride 8", "the columns of mat4 overlap"),
        (MATRIX, "OpMemberDecorate %B 0 MatrixStride 18", "the stride of mat4, 18, is not a multiple of 4"),
        ("%T = OpTypeArray %float %two", "OpDecorate %T ArrayStride 6", "6, is not a multiple of 4"),
        (OPEN + " %T = OpTypeArray %r %two", "OpDecorate %T ArrayStride 4 OpDecorate %r ArrayStride 4", "fixed size"),
        (OPEN + " %T = OpTypeStruct %r", "OpMemberDecorate %T 0 Offset 0 OpDecorate %r ArrayStride 4", "runtime-sized"),
        ("%n = OpConstant %uint 4000000000 %T = OpTypeArray %float %n", "OpDecorate %T ArrayStride 400000", "larger"),
    ],
)  # fmt: skip
def test_a_prebuilt_block_with_no_layout(types, decorations, message):
    (reason,) = gaps(checked("a", {"comp": prebuilt(types, decorations)}))
    assert message in reason


def test_an_encoding_newer_than_our_tables_is_not_taken_for_a_half():
    known = (16).to_bytes(4, "little") + bytes(4)
    code = prebuilt("%T = OpTypeFloat 16 BFloat16KHR").replace(known, known[:4] + (77).to_bytes(4, "little"))
    assert "no type for float16_encoding77_t" in gaps(checked("a", {"comp": code}))[0]


def test_a_constant_with_no_host_type():
    code = compute("OpDecorate %c SpecId 0", "%T = OpTypeInt 24 0 %c = OpSpecConstant %T 5")
    assert reflect(code).entry_points[0].spec_constants[0].default == 5
    assert gaps(checked("a", {"comp": code})) == ["the host has no type for uint24_t"]


SCALARS = [
    *("Float 32", "Float 32", "Float 32", "Float 16", "Float 64", "Int 32 1", "Int 8 0", "Int 16 1", "Int 64 0"),
    *("Bool", "Float 16 BFloat16KHR", "Float 8 Float8E4M3EXT", "Float 8", "Int 4 0", "Int 24 1"),
]  # fmt: skip


def random_module(random):
    """A vertex shader with a block or an input that need follow no rule of layout."""
    types, notes = [], []

    def add(text):
        types.append(f"%t{len(types)} = {text}")
        return f"%t{len(types) - 1}"

    def spacing(level):
        return random.choice([1, 2, 3, 4, 6, 8, 12, 16, 18, 32, 40, 64]) * 4**level + random.choice([0] * 6 + [1, 2, 4])

    def struct(level):
        members = [any_type(level) for _ in range(random.randint(1, 3))]
        id, offset = add("OpTypeStruct " + " ".join(members)), random.choice([0, 0, 0, 1, 4])
        for number in range(len(members)):
            order = random.choice(["RowMajor", "ColMajor"])
            for note in (f"Offset {offset}", f"MatrixStride {spacing(0)}", order):
                notes.append(f"OpMemberDecorate {id} {number} {note}")
            offset += spacing(level + 1)
        return id

    def any_type(level):
        kind = random.choice(["scalar", "vector", "matrix", *["array", "struct"] * level])
        if kind == "struct":
            return struct(level - 1)
        if kind == "array":
            element, length = any_type(level - 1), add(f"OpConstant %uint {random.randint(1, 3)}")
            id = add(f"OpTypeArray {element} {length}" if random.random() < 0.85 else f"OpTypeRuntimeArray {element}")
            notes.append(f"OpDecorate {id} ArrayStride {spacing(level)}")
            return id
        id = add("OpType" + random.choice(SCALARS))
        if kind != "scalar":
            id = add(f"OpTypeVector {id} {random.choice([1, 2, 3, 4, 4, 5])}")
        return add(f"OpTypeMatrix {id} {random.randint(1, 4)}") if kind == "matrix" else id

    storage = random.choice(["StorageBuffer", "Uniform", "PushConstant", "Input"])
    if storage == "Input":
        type = any_type(random.randint(0, 1))
        notes.append(f"OpDecorate %v Location 0 OpDecorate %v Component {random.choice([0, 0, 0, 1, 3])}")
    else:
        type = struct(random.randint(0, 2))
        notes.append(f"OpDecorate {type} Block OpDecorate %v DescriptorSet 0 OpDecorate %v Binding 0")
    return assemble(f"""
        OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main "main" %v {" ".join(notes)}
        %uint = OpTypeInt 32 0 {" ".join(types)} %p = OpTypePointer {storage} {type} %v = OpVariable %p {storage}
        %void = OpTypeVoid %signature = OpTypeFunction %void
        %main = OpFunction %void None %signature %start = OpLabel OpReturn OpFunctionEnd""")


def test_random_layouts_are_bound_or_refused(tmp_path, count=150):
    random = Random(1)
    programs = [checked(f"p{number}", {"vert": random_module(random)}) for number in range(count)]
    assert {bool(gaps(each)) for each in programs} == {False, True}
    bindings = Bindings(tmp_path).publish(*programs)
    # The headers assert every size and offset.
    bindings.check('#include "game.h"\n', ["gcc", "clang++"])
    game = bindings.load()
    for name in game.PROGRAMS:
        for each in vars(getattr(game, name)).values():
            if isinstance(each, type) and issubclass(each, game.runtime.Struct):
                value = each()
                assert each.dtype.itemsize == len(value)
                for member in each._members_:
                    value[member] = value[member]
                assert not any(bytes(value))
