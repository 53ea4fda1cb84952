"""A small renderer that takes its shared sets, bindless flags, vertex buffers and ray groups from the bindings."""

import shutil
from pathlib import Path

import pytest

from support import audit
from support.bindings import Bindings, need_header
from support.tools import CASES, REPOSITORY, missing, need, run


@pytest.fixture
def renderer(project):
    shutil.copytree(CASES / "renderer", project.root, dirs_exist_ok=True)
    assert project.build().diagnostics == ()
    return project


def results_of(project):
    if not audit.VULKAN:
        missing("conda-forge's mesa-lavapipe and vulkan-validation-layers, in the folder SHADERPIPE_TEST_VULKAN")
    program, output = project.root / "renderer", project.output
    folders = (f"-I{each}" for each in (f"{audit.VULKAN}/include", output / "include", REPOSITORY / "tests/support"))
    sources = Path(__file__).with_name("renderer.c"), output / "src/game.c"
    run(need("gcc"), *folders, *sources, "-o", program, *audit.LINK_VULKAN)
    return run(program, env=audit.on_lavapipe())


def test_it_runs_under_the_validation_layer(renderer):
    assert results_of(renderer).split() == ["642", "2", "40", "6", "80", "2", "4", "6"]


def test_the_layer_objects_without_the_flags(renderer):
    renderer.edit("shaderpipe.toml", '"update_after_bind", ', "")
    assert renderer.build().ok
    assert "VUID-vkQueueSubmit-pCommandBuffers-00070" in results_of(renderer)


def test_numbers_and_tables_are_constant_expressions_in_cpp(renderer):
    need_header("vulkan/vulkan.h", "libvulkan-dev")
    source = """
    #include <vulkan/vulkan.h>
    #define SHADERPIPE_MEMBERS
    #include "game.h"
    static_assert(game_trace_SLOT_RAYS == 5);
    static_assert(game_trace_RAY_PAYLOAD_SIZE == 20 && game_trace_RAY_ATTRIBUTE_SIZE == 12);
    static_assert(game_draw_vk_layout.sets[1].variable_count == 1000 && game_sum_Results_size(3) == 12);
    static_assert(game_draw_vk_layout.vertex_buffers[1].inputRate == VK_VERTEX_INPUT_RATE_INSTANCE);
    static_assert(shaderpipe_find_binding(&game_sum_layout, "tables")->flags == 13);
    static_assert(game_trace_groups[game_trace_GROUP_ball].intersection == game_trace_SHADER_rint);
    static_assert(game_sum_Frame_members.members[0].scalar == SHADERPIPE_FLOAT32);
    """
    Bindings(renderer.output).check(source, ["g++", "clang++"])


def test_python_has_the_same(renderer):
    game = Bindings(renderer.output).load()
    assert game.sum.layout.bindings == game.draw.layout.bindings
    assert game.sum.bindings.tables.flags == ("update_after_bind", "partially_bound", "variable_count")
    assert set(game.sum.bindings.heapData.kinds) == {"storage_buffer", "uniform_buffer"}
    assert [(each.binding, each.stride, each.rate) for each in game.draw.layout.vertex_buffers] == [
        (0, 12, "vertex"),
        (1, 16, "instance"),
    ]
    assert game.draw.VertexInput.dtype.names == ("weight", "position") and game.draw.Instance.dtype.itemsize == 16
    layout = game.trace.layout
    assert [each.name for each in layout.groups] == ["rgen", "rmiss", "ball", "wall", "rcall"]
    assert layout.groups[2] == game.runtime.Group("ball", "procedural", closest_hit="rchit2", intersection="rint")
    assert (layout.ray_payload_size, layout.ray_attribute_size, game.trace.SLOT_RAYS) == (20, 12, 5)
