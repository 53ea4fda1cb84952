"""The generated text, pinned. To rewrite it: SHADERPIPE_UPDATE_GOLDEN=1 pytest tests/codegen/test_golden.py"""

import os
import shutil
from pathlib import Path

import pytest

import shaderpipe
from support.bindings import Bindings, checked, need_header
from support.project import tree
from support.tools import CASES

GOLDEN = Path(__file__).parent / "golden"
VERTEX = """#version 450
struct Light { vec3 position; float range; vec3 color; };
layout(set = 0, binding = 0) uniform Camera { mat4 view; float near; float bands[2]; Light lights[4]; } camera;
layout(location = 0) in vec3 position;
#if SKINNED
layout(set = 2, binding = 0) readonly buffer Bones { mat4 bones[]; };
layout(location = 1) in uvec4 joints;
#endif
void main() { gl_Position = camera.view * vec4(position, 1.0); }
"""
FRAGMENT = """#version 450
layout(set = 0, binding = 1) uniform texture2D albedo;
layout(push_constant) uniform Draw { vec4 tint; } draw;
layout(constant_id = 0) const float GAMMA = 2.2;
layout(location = 0) out vec4 pixel;
void main() { pixel = CURVE(draw.tint) * GAMMA; }
"""


def programs():
    yield checked("pbr/mesh", {"vert": VERTEX, "frag": FRAGMENT}, {"SKINNED": [False, True], "CURVE": ["sqrt", "abs"]})
    yield checked("walk", {"comp": (CASES / "field/buffer-reference/a.comp").read_text()})


def test_the_generated_text(bindings):
    files = tree(bindings.publish(*programs()).folder)
    text = {
        path: content
        for path, content in files.items()
        if path.endswith((".h", ".py")) and "/runtime/" not in path and "shaderpipe-" not in path
    }
    if os.environ.get("SHADERPIPE_UPDATE_GOLDEN"):
        shutil.rmtree(GOLDEN, ignore_errors=True)
        for path, content in text.items():
            (GOLDEN / path).parent.mkdir(parents=True, exist_ok=True)
            (GOLDEN / path).write_bytes(content)
    assert {path: each.decode() for path, each in text.items()} == {p: c.decode() for p, c in tree(GOLDEN).items()}

    game = bindings.load()
    assert [getattr(game, name).program.name for name in game.PROGRAMS] == ["pbr/mesh", "walk"]
    bindings.check('#include "game/walk.h"\n#include "game/pbr_mesh.h"\n')
    need_header("vulkan/vulkan.h", "libvulkan-dev")
    fussy = ["-Wconversion", "-Wsign-conversion", "-Wshadow", "-Wcast-qual", "-Wcast-align", "-Wundef"]
    source = '#include <vulkan/vulkan.h>\n#include "game.h"\n#include "src/game.c"\n'
    bindings.check(source, flags=fussy)
    bindings.check(source, ["g++", "clang++"], ["-Wold-style-cast", "-std=c++20"])


def test_two_projects_in_one_translation_unit(bindings):
    other = Bindings(bindings.folder, "engine")
    other.publish(checked("walk", {"comp": "#version 450\nvoid main() {}"}, project="engine"))
    bindings.publish(*programs())
    bindings.check(
        '#include "engine.h"\n#include "game.h"\n#include "src/engine.c"\n#include "src/game.c"\n', ["gcc", "g++"]
    )


def test_a_tree_of_real_shaders(project):
    """SHADERPIPE_REAL_SHADERS names a folder, such as shaders/glsl of SaschaWillems/Vulkan."""
    folder = os.environ.get("SHADERPIPE_REAL_SHADERS")
    if not folder:
        pytest.skip("set SHADERPIPE_REAL_SHADERS to a folder of shaders")
    result = shaderpipe.build(folder, output=project.output)
    assert not [each for each in result.diagnostics if each.code == "no-host-layout"]
    (header,) = (project.output / "include").glob("*.h")
    bindings = Bindings(project.output, header.stem)
    bindings.check(f'#include <vulkan/vulkan.h>\n#include "{header.name}"\n#include "src/{header.stem}.c"\n')
    package = bindings.load()
    assert package.PROGRAMS
    for name in package.PROGRAMS:
        program = getattr(package, name).program
        assert all(shader.code for shader in program.select(next(program.variants())).values())
    bindings.forget()
