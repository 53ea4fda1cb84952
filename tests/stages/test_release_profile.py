"""A release build does what the debug build does."""

import pytest

from shaderpipe.reflect import reflect
from support.project import FRAGMENT, VERTEX, codes, tree

RELEASE = '[compile]\noptimize = "performance"\n'
TWO_OUTPUTS = VERTEX.replace("void main() {", "layout(location = 1) out vec4 tint;\nvoid main() { tint = vec4(2);")
TINTED = "#version 450\nlayout(location = 1) in vec4 tint;\nlayout(location = 0) out vec4 p;\nvoid main() { p = tint; }"


def module(project, name):
    return reflect((project.output / "spv" / name).read_bytes())


@pytest.mark.parametrize("declared", ["", '[programs.t]\nstages = ["tinted.frag"]\nallow = ["missing-stage"]\n'])
def test_an_output_stays_while_a_lone_fragment_shader_may_read_it(project, declared):
    def locations():
        assert project.build().ok
        return [each.location for each in module(project, "a.vert.spv").entry_points[0].outputs]

    project.write({"a.vert": TWO_OUTPUTS, "a.frag": FRAGMENT, "shaderpipe.toml": RELEASE})
    assert locations() == [0]
    project.write({"tinted.frag": TINTED, "shaderpipe.toml": RELEASE + declared})
    assert locations() == [0, 1]


def test_a_shader_that_the_optimiser_spoils_is_published_as_compiled(project):
    text = "#version 450\n#extension GL_EXT_shader_16bit_storage : require\n"
    text += "layout(binding = 0) buffer Marks { uint16_t state; };\nvoid main() { state = uint16_t(3u); }\n"
    result = project.write({"a.comp": text, "shaderpipe.toml": RELEASE}).build(werror=True)
    assert result.ok and codes(result) == ["not-optimized"]
    assert "Int16" not in module(project, "a.comp.spv").capabilities


def test_size_is_performance(project):
    assert project.write({"a.vert": VERTEX, "a.frag": FRAGMENT, "shaderpipe.toml": RELEASE}).build().ok
    wanted = tree(project.output / "spv")
    project.edit("shaderpipe.toml", "performance", "size")
    assert project.build().ok and tree(project.output / "spv") == wanted
