import pytest

from shaderpipe.reflect import Array, Matrix, Pointer, Scalar, SpirvError, reflect
from shaderpipe.reflect.layout import size_of
from shaderpipe.reflect.serialize import to_json
from shaderpipe.reflect.spelling import spell
from shaderpipe.spirv.module import Module
from shaderpipe.spirv.passes.strip import strip
from support.shaders import compile_glsl
from support.spirv import TWO_STAGES, assemble, compute, entry_of, glsl
from support.tools import CASES


def field(name, target="vulkan1.2"):
    path = CASES / "field" / name
    return reflect(compile_glsl(path.read_text(), path.suffix[1:], target)).entry_points[0]


def offsets(struct):
    return {member.name: member.offset for member in struct.members}


@pytest.mark.parametrize("target", ["vulkan1.2", "vulkan1.3"])
def test_spec_constant_sizes(target):
    entry = field("spec-constant-sizes/a.comp", target)
    counts = [(each.name, each.count, each.spec_ids) for each in entry.descriptors]
    assert counts == [("shadows", 3, (7,)), ("edges", 7, (7,)), ("splits", 1, ()), ("pool", None, ())]
    splits = entry.descriptors[2].type
    assert (size_of(splits), splits.members[1].type.spec_ids) == (16, (7,))
    assert (entry.workgroup_size, entry.workgroup_spec_ids) == ((32, 2, 1), (9, None, None))
    assert [(each.id, each.name, each.default) for each in entry.spec_constants] == [(7, "CASCADES", 3), (9, "", 32)]


def test_push_constant_ranges_are_exact():
    blocks = [field(f"push-constant-ranges/a.{stage}").push_constants[0] for stage in ("vert", "frag")]
    assert [(block.name, block.offset, block.size) for block in blocks] == [("place", 0, 12), ("paint", 16, 20)]
    assert [member.offset for member in blocks[1].members] == [16, 28, 32]


def test_recursive_buffer_references():
    entry = field("buffer-reference/a.comp")
    (walk,) = entry.push_constants
    assert (offsets(walk.type), walk.size) == ({"depth": 0, "root": 8, "journal": 16, "lane": 24}, 28)
    branch, journal = entry.pointees
    assert branch.members[0].type == Array(Pointer("Branch", 0), 2, 8)
    assert offsets(journal) == {"first": 0, "count": 12, "rest": 16}


def test_a_struct_that_is_reached_only_by_its_address_is_listed():
    entry = entry_of(
        """layout(buffer_reference) buffer Cell { uint value; };
        layout(push_constant) uniform P { uvec2 address; };
        void main() { Cell(address).value = 1; }""",
        "comp",
        "EXT_buffer_reference",
        "EXT_buffer_reference_uvec2",
    )
    assert [each.name for each in entry.pointees] == ["Cell"]


@pytest.mark.parametrize("target", ["vulkan1.0", "vulkan1.3"])
def test_every_kind_of_descriptor(target):
    entry = entry_of(
        """layout(binding = 0) uniform sampler a;
        layout(binding = 1) uniform samplerCubeArrayShadow b[2][3];
        layout(binding = 2) uniform utexture2DMS c;
        layout(binding = 3, r11f_g11f_b10f) writeonly uniform image3D d;
        layout(binding = 4) uniform textureBuffer e;
        layout(binding = 5, rg8_snorm) readonly uniform imageBuffer f;
        layout(binding = 6) uniform G { layout(row_major) mat4x3 m[2]; };
        layout(binding = 7) readonly buffer H { float x; } h;
        layout(binding = 8, input_attachment_index = 2) uniform isubpassInput i;
        void main() { gl_FragDepth = h.x; }""",
        target=target,
    )
    assert [(each.name, each.kind, spell(each.type)) for each in entry.descriptors] == [
        ("a", "sampler", "sampler"),
        ("b", "combined_image_sampler", "samplerCubeArrayShadow"),
        ("c", "sampled_image", "utexture2DMS"),
        ("d", "storage_image", "image3D"),
        ("e", "uniform_texel_buffer", "textureBuffer"),
        ("f", "storage_texel_buffer", "imageBuffer"),
        ("G", "uniform_buffer", "G"),
        ("h", "storage_buffer", "H"),
        ("i", "input_attachment", "isubpassInput"),
    ]
    _, b, _, d, _, f, g, _, i = entry.descriptors
    assert (b.count, b.dimensions, i.input_attachment) == (6, (2, 3), 2)
    assert (d.type.format, f.type.format) == ("r11f_g11f_b10f", "rg8_snorm")
    assert g.type.members[0].type == Array(Matrix(Scalar("float", 32), 4, 3, 16, row_major=True), 2, 48)
    for flag, names in (("readonly", "fh"), ("writeonly", "d"), ("used", "h")):
        assert "".join(each.name for each in entry.descriptors if getattr(each, flag)) == names


def test_specialization_constant_defaults():
    entry = entry_of(
        """layout(constant_id = 4) const bool on = true;
        layout(constant_id = 0) const int low = -5;
        layout(constant_id = 1) const double far = 1e100lf;
        layout(constant_id = 2) const uint64_t big = 0x100000001ul;
        layout(constant_id = 3) const float16_t part = 0.5hf;
        layout(constant_id = 5) const int16_t small = -2s;
        layout(constant_id = 6) const float limit = 1.0 / 0.0;
        void main() {}""",
        "comp",
        "EXT_shader_explicit_arithmetic_types",
    )
    assert [each.default for each in entry.spec_constants] == [-5, 1e100, 0x100000001, 0.5, True, -2, float("inf")]
    assert to_json(entry)["spec_constants"][-1]["default"] == "inf"


@pytest.mark.parametrize(
    "expression",
    [
        "A * A - B",
        "10 + B / A",
        "20 + (B >> 1)",
        "(A << 4 | 1) ^ 2",
        "~B & 15",
        "-B % A + 1",
        "(B < A) != !(A == 2) ? 5 : 9",
        "uint(B) > uint(A) ? 5 : 9",
        "uint(B) >> 28",
        "ivec3(A, 8, B).zy.y + (ivec2(A, B) * 2).x",
    ],
)
def test_size_expressions_equal_the_compilers_own_folding(expression):
    def count(a, b):
        declarations = f"{a} const int A = 3; {b} const int B = -7;"
        (found,) = entry_of(
            f"{declarations} layout(binding = 0) uniform sampler s[{expression}]; void main() {{}}"
        ).descriptors
        return found.count, bool(found.spec_ids)

    assert count("layout(constant_id = 0)", "layout(constant_id = 1)") == (count("", "")[0], True)


def test_each_entry_point_has_its_own_interface_and_resources():
    vertex, fragment = reflect(assemble(TWO_STAGES, "1.3")).entry_points
    assert [(each.name, each.used) for each in vertex.descriptors] == [("near", True), ("idle", False)]
    assert [(each.name, each.used) for each in fragment.descriptors] == [("far", True), ("idle", False)]
    near = vertex.descriptors[0]
    assert (near.set, near.readonly, near.type.members[0].offset) == (2, True, 0)
    assert [(each.location, each.written) for each in vertex.outputs] == [(0, True), (1, True)]
    assert (vertex.inputs, vertex.modes, fragment.modes) == ((), (), (("OriginUpperLeft", ()),))
    assert (fragment.inputs[0].read, fragment.outputs[0].written, fragment.outputs[0].read) == (True, True, False)


def test_a_stripped_module_keeps_its_layout():
    module = Module(glsl("layout(set = 1, binding = 2) uniform U { vec3 a; mat3 b; } u; void main() {}"))
    strip(module)
    (found,) = reflect(module.write()).entry_points[0].descriptors
    assert (found.name, found.set, found.binding, size_of(found.type)) == ("", 1, 2, 64)


def nested(depth, width):
    structs = "".join(f"%s{n} = OpTypeStruct {f'%s{n - 1} ' * width}\n" for n in range(1, depth + 1))
    variable = f"%pointer = OpTypePointer Workgroup %s{depth}\n%v = OpVariable %pointer Workgroup"
    return compute(declarations=f"%s0 = OpTypeFloat 16\n{structs}{variable}")


def test_types_may_nest_to_the_limit_and_no_further():
    deepest = nested(255, 1)
    assert len({reflect(deepest), reflect(deepest)}) == 1
    assert to_json(reflect(deepest))["entry_points"][0]["variables"][0]["type"]["kind"] == "struct"
    with pytest.raises(SpirvError, match="limit of 255"):
        reflect(nested(256, 1))


def test_a_small_module_that_describes_a_vast_type_is_refused():
    with pytest.raises(SpirvError, match="expands past the limit"):
        reflect(nested(60, 2))


def test_a_struct_that_contains_itself_is_refused():
    loop = "%s = OpTypeStruct %s\n%pointer = OpTypePointer Workgroup %s\n%v = OpVariable %pointer Workgroup"
    with pytest.raises(SpirvError, match="contains itself"):
        reflect(compute(declarations=loop))
