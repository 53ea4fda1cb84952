"""Binding flags, vertex buffers, hit groups and member tables. `test_renderer` runs them on a device."""

import re
import shutil

import pytest

from support.bindings import Bindings, wgpu_device
from support.project import codes, only
from support.tools import CASES, need, run

BINDLESS = """#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform Frame { int index; } frame;
layout(binding = 1) uniform sampler2D maps[];
layout(location = 0) out vec4 pixel;
void main() { pixel = texture(maps[frame.index], vec2(0)); }
"""
STREAMS = """#version 450
layout(location = 0) in vec2 pos;
layout(location = 1) in vec2 offset;
layout(location = 2) in vec4 color;
void main() { gl_Position = vec4(pos + offset, 0, 1) * color; }
"""


def build(project, files, bindings):
    return project.write({**files, "shaderpipe.toml": f'project.name = "game"\n[bindings]\n{bindings}'}).build()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ('flags.frame = ["variable_count"]', "'maps' comes after it"),
        ('flags.maps = ["update_after_bind"]\ndynamic = ["frame"]', "its set has the dynamic buffer 'frame'"),
        ('flags.Frame = ["mutable"]\ndynamic = ["frame"]', "it is dynamic"),
    ],
)
def test_flags_that_vulkan_forbids(project, settings, words):
    error = only(build(project, {"a.frag": BINDLESS}, f"{settings}\narray_sizes.maps = 4"))
    assert (error.code, error.line) == ("bad-bindings-setting", 3) and words in error.message


def test_a_set_that_is_updated_after_binding_has_limits_of_its_own(project):
    assert codes(build(project, {"a.frag": BINDLESS}, "array_sizes.maps = 4096")) == ["device-limit"]
    late = 'flags.maps = ["update_after_bind"]\narray_sizes.maps = '
    assert codes(build(project, {}, f"{late}4096")) == []
    assert "maxPerStageDescriptorUpdateAfterBindSamplers = 600000" in only(build(project, {}, f"{late}600_000")).hint


def test_a_program_cannot_give_the_engines_set_flags_of_its_own(project):
    listed = '{ binding = 0, name = "frame", kind = "uniform_buffer" }'
    listed += ', { binding = 1, name = "maps", kind = "combined_image_sampler", count = 4 }'
    engine, flags = f"[sets.all]\nset = 0\nbindings = [{listed}]\n", 'flags.maps = ["partially_bound"]\n'
    assert build(project, {"a.frag": BINDLESS}, flags + engine).diagnostics == ()
    assert project.manifest()["programs"]["a"]["layouts"][0]["bindings"][1]["flags"] == ["partially_bound"]
    error = only(build(project, {}, f'{engine}[programs.a]\nstages = ["a.frag"]\npartial = true\nbindings.{flags}'))
    assert (error.code, error.line) == ("bad-bindings-setting", 9)


def test_two_kinds_at_one_binding_need_the_flag(project):
    shader = BINDLESS.replace("layout(location", "layout(binding = 1, r32f) uniform image2D images[];\nlayout(location")
    shader = shader.replace("vec2(0));", "vec2(0)) + imageLoad(images[frame.index], ivec2(0));")
    error = build(project, {"a.frag": shader}, "array_sizes.maps = 2").diagnostics[0]
    assert error.code == "binding-conflict"
    assert build(project, {}, "array_sizes.maps = 2\n" + re.search(r"`(flags.*?)`", error.hint)[1]).diagnostics == ()


def test_inputs_that_no_buffer_lists_and_buffers_that_a_program_does_not_read(project):
    files = {
        "a.vert": STREAMS,
        "b.vert": "#version 450\nlayout(location = 3) in vec4 color;\nvoid main() { gl_Position = color; }",
    }
    buffers = '{ name = "Sprite", inputs = ["offset"], rate = "instance" }, {}, { inputs = ["color"] }'
    settings = f'vertex_buffers = [{buffers}]\nvertex_formats.color = "R8G8B8A8_UNORM"'
    assert build(project, files, settings).diagnostics == ()
    game = Bindings(project.output).load()
    names = [each.struct.dtype.names for each in game.a.layout.vertex_buffers]
    assert names == [("offset",), ("pos",), ("color",)] and game.a.VertexInput2.nbytes == 4
    assert [each.binding for each in game.b.layout.vertex_buffers] == [2] and game.b.layout.vertex_stride == 0
    buffers = game.a.layout.wgpu_vertex_buffers()
    assert [(each["array_stride"], each["step_mode"]) for each in buffers] == [
        (8, "instance"),
        (8, "vertex"),
        (4, "vertex"),
    ]
    device = wgpu_device()
    for program in (game.a, game.b):
        stage = {**program.shaders().wgpu_stage(device, "vert"), "buffers": program.layout.wgpu_vertex_buffers()}
        depth = {"format": "depth32float", "depth_write_enabled": True, "depth_compare": "less"}
        assert device.create_render_pipeline(layout="auto", vertex=stage, depth_stencil=depth)


def test_wrong_vertex_buffers(project):
    warning = only(build(project, {"a.vert": STREAMS}, 'vertex_buffers = [{ inputs = ["ofset"] }]'))
    assert (warning.code, warning.line, warning.hint) == ("unknown-name", 3, "did you mean `offset`?")
    project.edit("shaderpipe.toml", '["ofset"] }', '["pos"] }, { inputs = ["pos"] }')
    assert "`pos` stands twice" in project.json()["diagnostics"][0]["message"]


@pytest.fixture
def rays(project):
    shutil.copytree(CASES / "renderer", project.root, dirs_exist_ok=True)
    return project


def groups(project):
    return [
        (each["name"], each["shaders"]) for each in project.manifest()["programs"]["trace"]["ray_tracing"]["groups"]
    ]


def test_groups_that_are_not_declared_are_given_only_where_there_is_no_choice(rays):
    config = (rays.root / "shaderpipe.toml").read_text().partition("hit_groups")[0]
    assert rays.write({"shaderpipe.toml": config}).build().ok and groups(rays) == []
    assert rays.write({"shaderpipe.toml": config.replace('"wall.rchit", ', "")}).build().ok
    assert groups(rays)[2] == ("hit", ["rchit", "rint"])
    assert rays.write({"shaderpipe.toml": config.replace(', "ball.rint"', "")}).build().ok
    assert groups(rays)[2:4] == [("rchit", ["rchit"]), ("rchit2", ["rchit2"])]


def test_declared_groups_are_checked_one_by_one(rays):
    rays.edit("shaderpipe.toml", 'closest_hit = "ball.rchit"', 'closest_hit = "wall.rchit"')
    assert sorted(codes(rays.build())) == ["attribute-mismatch", "ungrouped-stage"]
    rays.edit("shaderpipe.toml", '"ball.rint" }', '"bal.rint" }')
    error = only(rays.build())
    assert (error.code, error.hint) == ("config-error", "did you mean `ball.rint`?") and "bal.rint" in error.source


def test_entry_points_of_one_file_are_grouped_by_name(project):
    shader = """
    struct Payload { half a; double b; };
    RaytracingAccelerationStructure scene;
    [shader("raygeneration")] void start() { Payload p; RayDesc r = {}; TraceRay(scene, 0, 255, 0, 0, 0, r, p); }
    [shader("closesthit")] void shade(inout Payload p, BuiltInTriangleIntersectionAttributes at) { p.b = 1; }
    [shader("anyhit")] void cut(inout Payload p, BuiltInTriangleIntersectionAttributes at) { p.b = 2; }
    """
    config = '[programs.trace]\nstages = ["t.slang"]\n'
    config += 'hit_groups = [{ name = "leaf", closest_hit = "shade", any_hit = "cut" }, { name = "empty" }]'
    assert project.write({"t.slang": shader, "shaderpipe.toml": config}).build().ok
    assert groups(project) == [("rgen", ["rgen"]), ("leaf", ["rchit", "rahit"]), ("empty", [])]
    assert project.manifest()["programs"]["trace"]["ray_tracing"]["payload_size"] == 16


MATERIAL = """#version 450
struct Layer { vec3 tint; bool on; };
layout(set = 1, binding = 2) uniform Material { layout(row_major) mat2x3 uv; Layer layers[2]; int grid[2][3]; } material;
layout(binding = 0) buffer Log { uint count; vec2 points[]; };
layout(push_constant) uniform Draw { layout(offset = 8) float fade; };
void main() { count = uint(fade) + material.grid[0][0]; }
"""  # noqa: E501
WALK = r"""
#include <stdio.h>
#include "game.h"
#define SHADERPIPE_MEMBERS
#include "game.h"
static void walk(const shaderpipe_struct *type) {
    for (const shaderpipe_member *m = type->members; m < type->members + type->member_count; m++) {
        printf("%s:%s@%d*%d+%d/%d,%ux%u,%u,%d ", m->name, m->type, (int)m->offset, (int)m->count, (int)m->stride,
               (int)m->scalar, m->rows, m->columns, m->matrix_stride, m->row_major);
        if (m->members) walk(m->members);
    }
}
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang++"])
def test_an_editor_can_walk_every_block(project, compiler):
    assert build(project, {"a.comp": MATERIAL, "b.comp": MATERIAL}, "").ok
    body = """for (const shaderpipe_block *block = game_b_blocks; block->name; block++) {
        printf("%s(%d,%u) ", block->name, (int)block->set, block->binding);
        walk(block->type);
    }
    printf("%d", game_a_Layer_members.size == sizeof(game_a_Layer));"""
    assert Bindings(project.output).run(body, compiler, WALK) == [
        *("Log(0,0)", "count:uint@0*1+0/10,1x1,0,0", "points:vec2@8*0+8/2,2x1,0,0"),
        *("material(1,2)", "uv:mat2x3@0*1+0/2,3x2,16,1", "layers:Layer@48*2+16/0,0x0,0,0"),
        *("tint:vec3@0*1+0/2,3x1,0,0", "on:uint@12*1+0/10,1x1,0,0"),
        *("grid:int@80*2+48/0,0x0,0,0", ":int@0*3+16/6,1x1,0,0"),
        *("Draw(-1,0)", "fade:float@8*1+0/2,1x1,0,0", "1"),
    ]


def test_member_tables_are_not_even_parsed_unless_they_are_asked_for(project):
    assert build(project, {"a.comp": MATERIAL}, "").ok
    assert "shaderpipe_member" not in run(need("gcc"), "-E", "-xc", project.output / "include/game.h")
