"""What the bindings give a host, where a shader or a game does something unusual."""

import os
import subprocess
import sys

import pytest

from support.bindings import need_header
from support.project import FRAGMENT, VERTEX, only
from support.tools import need, run
from support.validation import source


def c_says(project, text):
    need_header("vulkan/vulkan.h", "libvulkan-dev")
    command = [need("gcc"), "-fsyntax-only", "-Wall", "-Werror", "-I", project.output / "include", "-xc", "-"]
    return subprocess.run(command, input=text, text=True, capture_output=True).stderr


def python_says(project, text):
    return run(sys.executable, "-c", text, env={**os.environ, "PYTHONPATH": str(project.output / "python")}).strip()


@pytest.mark.parametrize("header", ["shaders.h", "shaders/a.h"])
def test_the_header_may_come_before_vulkans_and_again_after_it(project, header):
    assert project.write({"a.vert": VERTEX, "a.frag": FRAGMENT}).build().ok
    ours, theirs = f'#include "{header}"\n', "#include <vulkan/vulkan.h>\n"
    use = "const void *layout(void) { return &shaders_a_vk_layout; }\n"
    assert c_says(project, ours + theirs + ours + ours + use) == ""
    assert "include_the_bindings_after_vulkan_h" in c_says(project, ours + theirs + use)


def test_a_packed_vertex_format(project):
    config = '[bindings]\nvertex_formats = { position = "A8B8G8R8_UNORM_PACK32" }\n'
    assert not project.write({"a.vert": VERTEX, "shaderpipe.toml": config}).build().diagnostics
    assert python_says(project, "from shaders import a; print(a.layout.vertex_stride)") == "4"
    assert "VK_FORMAT_A8B8G8R8_UNORM_PACK32" in (project.output / "include/shaders/a.h").read_text()


def test_a_block_in_a_descriptor_heap_has_a_struct(project):
    text = "#extension GL_EXT_descriptor_heap : require\n"
    text += "layout(descriptor_heap) buffer Cell { vec3 tint; float gain; uint hits; } cells[];"
    text += " | cells[gl_WorkGroupID.x].hits = 1;"
    assert (
        project.write({"a.comp": source("comp", text), "shaderpipe.toml": '[compile]\ntarget = "vulkan1.4"'}).build().ok
    )
    assert python_says(project, "from shaders.a import Cell; print(Cell.offset_of('gain'), Cell.nbytes)") == "12 32"


def test_a_heap_of_several_kinds_is_a_mutable_descriptor(project):
    text = "uniform Texture2D.Handle a; uniform RWStructuredBuffer<float4>.Handle b;\n"
    text += '[shader("compute")] [numthreads(1, 1, 1)] void main() { b[0] = a.Load(int3(0)); }\n'
    config = "[bindings]\narray_sizes = { __slang_resource_heap = 2 }\n"
    assert project.write({"a.slang": text, "shaderpipe.toml": config}).build().ok
    header = (project.output / "include/shaders/a.h").read_text()
    assert all(f"VK_DESCRIPTOR_TYPE_{kind}" in header for kind in ("MUTABLE_EXT", "SAMPLED_IMAGE", "STORAGE_BUFFER"))


def test_a_block_with_no_host_layout_costs_only_its_struct(project):
    block = "// Too deep.\nlayout(binding = 1) uniform Odd { vec4 b; float deep" + "[1]" * 30 + "; } odd;\n"
    fragment = FRAGMENT.replace("void main", block + "void main").replace("0.25", "odd.b.x")
    result = project.write({"a.vert": VERTEX, "a.frag": fragment}).build()
    found = only(result)
    assert (found.severity, found.code, found.file, found.line) == ("warning", "no-host-layout", "a.frag", 5)
    assert (project.output / "spv/a.frag.spv").exists()
    assert python_says(project, "from shaders import a; print(hasattr(a, 'Camera'), hasattr(a, 'Odd'))") == "True False"
