"""What the stages of a program, and the config, add up to."""

import json
from dataclasses import replace
from functools import reduce

import numpy
import pytest

from shaderpipe.config.settings import Host, Options, SetBinding
from shaderpipe.config.vertex_formats import VERTEX_FORMATS
from shaderpipe.interface.changes import layout_changes
from shaderpipe.interface.faults import BadSetting
from shaderpipe.reflect import reflect
from shaderpipe.reflect.types import Array, Matrix, Member, Opaque, Scalar, Struct
from shaderpipe.spirv.stage import Stage
from support.bindings import Bindings, checked, gaps, need_header, program_files
from support.project import only

VULKAN = "#include <vulkan/vulkan.h>"
FLOAT = Scalar("float", 32)


def glsl(declarations, body=""):
    return f"#version 450\n#extension GL_EXT_nonuniform_qualifier : enable\n{declarations}\nvoid main() {{ {body} }}\n"


def pair(vertex, fragment, **settings):
    return checked("a", {"vert": vertex, "frag": fragment}, **settings)


def with_block(*members):
    """A layout that none of our compilers makes, but a prebuilt module can have."""
    program = checked("a", {"comp": glsl("layout(binding = 0) uniform B { float x; };")})
    entry = program.interfaces[0][0]
    descriptor = replace(entry.descriptors[0], type=Struct("B", members))
    return program._replace(interfaces=((replace(entry, descriptors=(descriptor,)),),))


def test_blocks_declared_in_part_are_merged(bindings):
    vertex = glsl("layout(binding = 0) uniform U { mat4 view; layout(offset = 80) vec3 eye; } u;")
    fragment = glsl("layout(binding = 0) uniform U { layout(offset = 64) vec4 fog; layout(offset = 92) float t; } v;")
    module = bindings.publish(pair(vertex, fragment)).load().a
    assert {n: module.U.offset_of(n) for n in module.U.dtype.names} == {"view": 0, "fog": 64, "eye": 80, "t": 92}
    assert module.bindings.u is module.bindings.v


def test_an_inner_struct_declared_in_part_is_merged(bindings):
    short = glsl("struct S { vec4 a; }; layout(binding = 0) uniform U { S s; };")
    long = glsl("struct S { vec4 a; float b; }; layout(binding = 0) uniform U { S s; };")
    followed = short.replace("S s;", "S s; int other;")
    game = bindings.publish(pair(short, long), checked("b", {"vert": followed, "frag": long})).load()
    assert (game.a.S.dtype.names, game.a.U.nbytes) == (("a", "b"), 32)
    assert (game.b.U_vert.offset_of("other"), game.b.S_in_U_frag.offset_of("b")) == (16, 16)


def test_members_that_overlap_are_not_merged(bindings):
    vertex = glsl("layout(binding = 0) uniform U { float a[2]; mat2 m; };")
    for index, offset in enumerate((4, 16, 48, 52)):
        fragment = glsl(f"layout(binding = 0) uniform U {{ layout(offset = {offset}) float x; }};")
        module = getattr(bindings.publish(checked(f"p{index}", {"vert": vertex, "frag": fragment})).load(), f"p{index}")
        assert (module.U_vert.offset_of("m"), module.U_frag.offset_of("x")) == (32, offset)


def test_blocks_that_share_a_name_and_nothing_else(bindings):
    vertex = glsl("layout(binding = 0) uniform U { vec4 a; } ubo; layout(binding = 2) uniform C { vec4 a; } c;")
    fragment = glsl("layout(binding = 1) uniform U { int b; } ubo; layout(binding = 2) uniform C { int b; } c;")
    module = bindings.publish(pair(vertex, fragment)).load().a
    assert (module.bindings.ubo_at_0_0.block, module.bindings.ubo_at_0_1.block) == (module.U_at_0_0, module.U_at_0_1)
    assert (module.C_vert.dtype.names, module.C_frag.dtype.names) == (("a",), ("b",))
    bindings.check('#include "game.h"\n', ["gcc"])


def test_views_of_one_buffer_each_get_a_struct(bindings):
    source = glsl("layout(binding = 0) buffer F { float f[]; } f; layout(binding = 0) buffer U { uvec4 u[]; } u;")
    module = bindings.publish(checked("a", {"comp": source})).load().a
    assert (module.F.size_for(2), module.U.size_for(2), len(module.layout.bindings)) == (8, 32, 1)


def test_a_member_in_the_last_padding_of_a_matrix_or_an_array(bindings):
    matrix, array = Matrix(FLOAT, 3, 4, 16, row_major=True, transposed=True), Array(FLOAT, 2, 16)
    members = Member("m", matrix, 0), Member("tail", FLOAT, 60), Member("a", array, 64), Member("end", FLOAT, 84)
    module = bindings.publish(with_block(*members)).load().a
    block = module.B(tail=-1, end=-2)
    for value in (numpy.ones((3, 4)), numpy.ones((3, 4)), [[1] * 4] * 3):
        block.m, block.a = value, (5, 6)
    assert numpy.frombuffer(block, "f4")[12:22].tolist() == [1, 1, 1, -1, 5, 0, 0, 0, 6, -2]
    record = numpy.frombuffer(block, module.B.dtype)[0]
    assert (record["m"]["columns_last"].tolist(), record["a_last"], record["end"]) == ([1, 1, 1], 6, -2)
    places = ", ".join(f"(int)offsetof(game_a_B, {name})" for name in ("m_last", "tail", "a_last", "end"))
    assert bindings.run(f'printf("%d %d %d %d", {places});') == ["48", "60", "80", "84"]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ((Member("a", Scalar("float", 64), 0), Member("b", FLOAT, 4)), "member 'a' of 'B' overlaps what follows it"),
        ((Member("a", reduce(lambda inner, _: Array(inner, 1, 4), range(29), FLOAT), 0),), "the limit of 28"),
        ((Member("a", Matrix(FLOAT, 1, 2, 16), 0), Member("b", FLOAT, 8)), "no room for its stride of 16"),
        ((Member("a", Opaque("sampler"), 0),), "a block holds a sampler"),
    ],
)
def test_a_block_with_no_host_layout_is_left_out(members, message):
    (reason,) = gaps(with_block(*members))
    assert message in reason


def test_stage_flags_name_the_users_or_else_the_declarers(bindings):
    shared = "layout(binding = 0) uniform A { vec4 a; }; layout(binding = 1) uniform B { vec4 b; };"
    shared += "layout(binding = 2) uniform C { vec4 c; };"
    vertex = glsl(shared, "gl_Position = a; \n#if X\n gl_Position += c;\n#endif\n")
    game = bindings.publish(pair(vertex, glsl(shared), axes={"X": [0, 1]})).load()
    stage = game.runtime.Stage
    assert [b.stages for b in game.a.layout.bindings] == [stage.VERTEX, stage.VERTEX | stage.FRAGMENT, stage.VERTEX]


def test_a_binding_takes_the_kind_that_serves_its_users(bindings):
    vertex = glsl("layout(binding = 0) uniform texture2D t[2]; layout(binding = 1) uniform sampler2D unused;")
    fragment = glsl(
        "layout(binding = 0) uniform sampler s[3]; layout(binding = 1) uniform U { float u; };", "gl_FragDepth = u;"
    )
    layout = bindings.publish(pair(vertex, fragment)).load().a.layout
    assert [(b.kind, b.count) for b in layout.bindings] == [("combined_image_sampler", 3), ("uniform_buffer", 1)]
    assert layout.bindings[1].name == "U"


def test_push_updates_follow_the_ranges_and_spare_other_blocks(bindings):
    need_header("vulkan/vulkan.h", "libvulkan-dev")
    vertex = glsl("layout(push_constant) uniform V { vec3 a; vec4 b; };")
    fragment = glsl("layout(push_constant) uniform F { layout(offset = 12) float c; vec4 b; float d; };")
    bindings.publish(pair(vertex, fragment))
    recorder = "#define SHADERPIPE_CMD_PUSH_CONSTANTS(c, l, stages, offset, size, data) ((void)c, (void)l, "
    recorder += (
        'printf("%u:%u+%u=%g ", stages, offset, size, *(const float *)(const void *)(data)))\n#include <stdio.h>\n'
    )
    body = """game_a_V v = {.a = {1}, .b = {2}};
        game_a_F f = {.c = 3, .b = {4}, .d = 5};
        game_a_vk_push_V(NULL, NULL, &v);
        game_a_vk_push_F(NULL, NULL, &f);"""
    assert bindings.run(body, prelude=recorder + VULKAN) == ["1:0+12=1", "17:16+16=2", "17:12+20=3", "16:32+4=5"]
    bindings.check(f'#define VK_NO_PROTOTYPES\n{VULKAN}\n#include "game.h"\n', ["gcc"])


def test_stages_that_disagree_on_a_constant_each_get_their_own(bindings):
    vertex = glsl("layout(constant_id = 0) const int N = -2147483648; layout(constant_id = 1) const bool B = true;")
    fragment = glsl("layout(constant_id = 0) const float N = 1.0 / 0.0; layout(constant_id = 1) const bool B = true;")
    module = bindings.publish(pair(vertex, fragment)).load().a
    found = [(c.name, c.default, c.shaders) for c in module.layout.constants]
    assert found == [("N_vert", -(2**31), ("vert",)), ("N_frag", numpy.inf, ("frag",)), ("B", True, ("vert", "frag"))]
    assert module.Specialization().N_frag == numpy.inf
    bindings.check('#include "game.h"\n')


def test_vertex_attributes(bindings):
    vertex = glsl("""layout(location = 0) in vec4 color; layout(location = 1) in dvec3 wide;
        layout(location = 3) in mat3x2 m; layout(location = 6) in ivec2 pair[2];
        layout(location = 8) in vec2 uv; layout(location = 8, component = 2) in float ao;""")
    host = Host(vertex_formats=(("color", "R8G8B8A8_UNORM"), ("elsewhere", "R8_UINT")))
    module = bindings.publish(checked("a", {"vert": vertex}, host=host)).load().a
    assert [(a.name, a.location, a.format, a.offset) for a in module.layout.attributes] == [
        ("color", 0, "R8G8B8A8_UNORM", 0),
        ("wide", 1, "R64G64B64_SFLOAT", 8),
        *(("m", 3 + index, "R32G32_SFLOAT", 32 + 8 * index) for index in range(3)),
        *(("pair", 6 + index, "R32G32_SINT", 56 + 8 * index) for index in range(2)),
        ("uv_ao", 8, "R32G32B32_SFLOAT", 72),
    ]
    assert module.layout.vertex_stride == module.VertexInput.nbytes == 88
    assert bytes(module.VertexInput(color=(1, 2, 3, 255)))[:4] == b"\1\2\3\xff"
    bindings.check('#include "game.h"\n')


def test_our_numbers_are_vulkans(bindings):
    need_header("vulkan/vulkan.h", "libvulkan-dev")
    game = bindings.publish().load()
    facts = [f"VK_FORMAT_{name} == {each.value}" for name, each in VERTEX_FORMATS.items()]
    for stage in game.runtime.Stage:
        suffix = "_KHR" if stage >= 0x100 else "_EXT" if stage >= 0x40 else ""
        facts.append(
            f"VK_SHADER_STAGE_{stage.name}_BIT{suffix} == {stage.value} && SHADERPIPE_{stage.name} == {stage.value}"
        )
    core = (bindings.folder / "include/game/shaderpipe-core.h").read_text()
    for kind in core.split("shaderpipe_kind")[1].split()[1:-1:3]:
        theirs = kind.replace("SHADERPIPE", "VK_DESCRIPTOR_TYPE").replace("STRUCTURE", "STRUCTURE_KHR")
        theirs = theirs.replace("MUTABLE", "MUTABLE_EXT")
        facts.append(f"(int){kind} == (int){theirs}")
    checks = "".join(f"SHADERPIPE_ASSERT({fact});\n" for fact in facts)
    bindings.check(f'{VULKAN}\n#include "game.h"\n{checks}', ["gcc"])


def test_the_config_supplies_what_reflection_cannot(bindings):
    source = glsl(
        "layout(binding = 0) uniform Object { vec4 a; } object; layout(binding = 1) uniform texture2D all_[];"
    )
    host = Host(dynamic=("Object", "absent"), array_sizes=(("all_", 500), ("absent", 1)))
    module = bindings.publish(checked("a", {"frag": source}, host=host)).load().a
    assert (module.bindings.object.dynamic, module.bindings.all_.count) == (True, 500)
    assert bindings.run('printf("%d %u", game_a_bindings[0].kind, game_a_bindings[1].count);') == ["8", "500"]


@pytest.mark.parametrize(
    ("host", "message"),
    [
        (Host(dynamic=("t",)), "'t' is listed in bindings.dynamic, but it is a sampled image"),
        (Host(array_sizes=(("t", 3),)), "gives 't' 3 descriptors, but the shader needs 4"),
        (Host(vertex_formats=(("p", "R8G8_UINT"),)), "cannot feed a vec2"),
        (Host(vertex_formats=(("p", "RG8"),)), "unknown format 'RG8'"),
        (Host(c_types=(("float3", "V"),)), "maps 'float3', which is not"),
        (Host(c_types=(("vec3", "int x; int"),)), "not the name of a type"),
        (Host(c_includes=("a.h\nint x;",)), "not the name of a header"),
    ],
)
def test_a_setting_that_cannot_work_is_named(host, message):
    source = glsl("layout(binding = 0) uniform texture2D t[4]; layout(location = 0) in vec2 p;")
    with pytest.raises(BadSetting) as refusal:
        program_files(checked("a", {"vert": source}, host=host))
    assert getattr(host, refusal.value.setting) and message in str(refusal.value)


def test_an_engines_set_is_the_same_in_every_program(bindings):
    sets = (
        SetBinding("frame", 0, 0, "frame", "uniform_buffer", dynamic=True),
        SetBinding("frame", 0, 3, "shadows", "sampled_image", 4, (Stage.FRAGMENT,)),
    )
    user = checked(
        "a", {"vert": glsl("layout(binding = 0) uniform Frame { vec4 v; } f;", "gl_Position = f.v;")}, sets=sets
    )
    game = bindings.publish(user, checked("b", {"comp": glsl("")}, sets=sets)).load()
    for module in (game.a, game.b):
        found = [(b.name, b.binding, b.count, b.stages.name, b.dynamic) for b in module.layout.bindings]
        assert found == [("frame", 0, 1, "ALL", True), ("shadows", 3, 4, "FRAGMENT", False)]
    assert game.a.bindings.f.block is game.a.Frame
    need_header("vulkan/vulkan.h", "libvulkan-dev")
    same = 'printf("%d %d", (int)(sizeof game_b_vk_set0 / sizeof *game_b_vk_set0), '
    same += "memcmp(game_a_vk_set0, game_b_vk_set0, sizeof game_a_vk_set0));"
    assert bindings.run(same, prelude=VULKAN) == ["2", "0"]


@pytest.mark.parametrize("compiler", ["gcc", "clang", "g++", "clang++"])
def test_an_optimiser_takes_a_runtime_sized_array_as_long(bindings, compiler):
    source = glsl("layout(binding = 0) buffer A { uint n; mat2 m[]; }; layout(binding = 1) buffer B { uvec2 v[]; };")
    body = """volatile size_t count = 100;
        const uint32_t ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};
        game_a_A *a = (game_a_A *)calloc(1, game_a_A_size(count));
        game_a_B *b = (game_a_B *)calloc(1, game_a_B_size(4));
        for (size_t i = 0; i < count; i++) a->m[i][1][1] = (float)i;
        memcpy(b->v, ones, sizeof ones);
        printf("%g %u", a->m[99][1][1], b->v[3][1]);
        free(a);
        free(b);"""
    flags = ["-O3", "-U_FORTIFY_SOURCE", "-D_FORTIFY_SOURCE=2", *(["-fsanitize=bounds"] * ("clang" not in compiler))]
    assert bindings.publish(checked("a", {"comp": source})).run(body, compiler, flags=flags) == ["99", "1"]


def test_slang_pointers_step_by_the_size_of_our_struct(project):
    source = """struct Point { double x; float y; };
        struct Root { Point *points; };
        [[vk::push_constant]] ConstantBuffer<Root> root;
        [shader("compute")] [numthreads(1, 1, 1)] void main() { root.points[3].y = 1; }"""
    assert project.write({"shaderpipe.toml": '[project]\nname = "game"', "a.slang": source}).build().ok
    pointer = reflect(project.output / "spv/a.comp.spv").entry_points[0].push_constants[0].members[0].type
    assert Bindings(project.output).load().a.Point.nbytes == pointer.stride


def test_glm_types_are_used_where_the_layout_allows(bindings):
    need_header("glm/glm.hpp", "libglm-dev")
    source = glsl(
        "layout(binding = 0) uniform U { mat4 m; mat3 n; layout(row_major) mat4 r; vec3 v; float f; vec3 a[2]; };"
    )
    types = (("mat4x4", "glm::mat4"), ("mat3", "glm::mat3"), ("vec3", "glm::vec3"))
    mapped = checked("a", {"comp": source}, host=Host(c_types=types, c_includes=("<glm/glm.hpp>",)))
    bindings.publish(mapped, checked("b", {"comp": source}))
    body = """game_a_U u = {};
        u.m = glm::mat4(2); u.v = u.a[1].value = glm::vec3(3); u.n[2][3] = u.r[0][0] = 1;
        float (*plain)[4] = u.r;
        game_b_U other;
        memcpy(&other, &u, sizeof u);
        printf("%g %g %g", other.m[3][3], other.a[1].value[2], plain[0][0]);"""
    assert bindings.run(body, "g++") == ["2", "3", "1"]


BASE = """#version 450
layout(binding = 0) uniform Camera { mat4 view; float near; float far; } camera;
layout(binding = 1, rgba8) uniform readonly image2D picture;
layout(push_constant) uniform Draw { vec2 shift; } draw;
layout(constant_id = 3) const int STEPS = 4;
layout(location = 0) in vec3 position;
void main() { gl_Position = camera.view * vec4(position, 1.0); }
"""


def generated(source, **settings):
    return program_files(checked("a", {"vert": source}, **settings))


def test_a_body_edit_changes_only_spirv():
    before, after = generated(BASE), generated(BASE.replace("1.0)", "double(draw.shift.x) * gl_VertexIndex * STEPS)"))
    assert before.files.keys() == after.files.keys()
    changed = {path for path in before.files if before.files[path] != after.files[path]}
    assert changed == {"spv/a.vert.spv", "src/game/a.inc", "packs/a.pack", "python/game/_packs/a.pack"}
    older = generated(BASE, options=Options("vulkan1.0", pack=True))
    for key in ("layout_hash", "layouts"):
        assert before.manifest[key] == after.manifest[key] == older.manifest[key]
    assert before.revision != after.revision
    assert layout_changes(before.manifest, after.manifest) == []


@pytest.mark.parametrize(
    ("old", "new", "first"),
    [
        ("float near; float far;", "float far; float near;", "Camera.near moved from offset 64 to offset 68"),
        ("float far", "int far", "Camera.far changed type from float to int"),
        ("float far;", "float far; float fog;", "Camera.fog was added at offset 72"),
        ("float far;", "", "Camera.far was removed"),
        (
            "mat4 view",
            "layout(row_major) mat4 view",
            "Camera.view changed type from mat4, columns 16 apart to mat4, rows",
        ),
        ("binding = 1", "binding = 2", "binding picture moved from set 0, binding 1 to set 0, binding 2"),
        ("uniform Camera", "buffer Camera", "binding camera changed kind from uniform_buffer to storage_buffer"),
        ("rgba8", "rgba16f", "binding picture changed image from image2D rgba8 to image2D rgba16f"),
        ("picture", "picture[2]", "binding picture changed count from 1 to 2"),
        ("vec2 shift", "layout(offset = 8) vec2 shift", "Draw.shift moved from offset 0 to offset 8"),
        ("location = 0", "location = 1", "vertex input position moved from location 0 to location 1"),
        ("STEPS = 4", "STEPS = 5", "constant STEPS changed default from 4 to 5"),
    ],
)
def test_a_layout_edit_changes_the_hash_and_is_named(old, new, first):
    before, after = (json.loads(json.dumps(generated(text).manifest)) for text in (BASE, BASE.replace(old, new)))
    assert before["layout_hash"] != after["layout_hash"]
    assert any(change.startswith(first) for change in layout_changes(before, after)), layout_changes(before, after)


def test_a_build_names_the_line_of_a_bad_setting(project):
    config = '[bindings]\nc_includes = ["a.h"]\ndynamic = ["t"]\n'
    project.write({"shaderpipe.toml": config, "a.comp": glsl("layout(binding = 0) uniform texture2D t;")})
    error = only(project.build())
    assert (error.code, error.file, error.line) == ("bad-bindings-setting", "shaderpipe.toml", 3)


@pytest.mark.parametrize(
    ("hlsl", "twin"),
    [
        ("float4x4 m", "mat4 m"),
        ("float4x3 m", "mat3x4 m"),
        ("float4x4 m[2]", "mat4 m[2]"),
        ("row_major float2x4 m", "layout(row_major) mat4x2 m"),
    ],
)
def test_hlsl_and_glsl_that_mean_the_same_share_a_struct(project, hlsl, twin):
    m = "m[0]" if "[" in hlsl else "m"
    vertex = f"cbuffer U : register(b0) {{ {hlsl}; bool on; }};\n"
    vertex += f"float4 main() : SV_Position {{ return on ? {m}[0][0] : 0; }}"
    fragment = glsl(f"layout(binding = 0) uniform U {{ {twin}; bool on; float more; }};", f"gl_FragDepth = {m}[0][0];")
    assert not project.write({"a.vert.hlsl": vertex, "a.frag": fragment}).build().diagnostics
    types = project.manifest()["programs"]["a"]["layouts"][0]["types"]
    assert {name: [member[0] for member in each["members"]] for name, each in types.items()} == {
        "U": ["m", "on", "more"]
    }
