import pytest

from support.project import VERTEX, codes, only

SETS = '[sets.frame]\nset = 0\nbindings = [{ binding = 0, name = "camera", kind = "uniform_buffer" }]'


def test_a_name_that_no_program_has(project):
    project.write({"a.vert": VERTEX, "b.vert": VERTEX.replace("camera", "eye")})
    config = '[bindings]\nvertex_formats.position = "R16G16B16A16_SFLOAT"\ndynamic = ["eye", "Camera", "camrea"]'
    for _ in range(2):
        warning = only(project.write({"shaderpipe.toml": config}).build())
        assert (warning.code, warning.line, warning.hint) == ("unknown-name", 3, "did you mean `camera`?")
    assert not project.build(werror=True).ok
    project.write({"b.vert": "oops"}).edit("shaderpipe.toml", ', "camrea"', "")
    assert codes(project.build()) == ["compile-error"]


def test_a_name_that_only_another_program_has(project):
    config = '[programs.a]\nstages = ["a.vert"]\nbindings.dynamic = ["eye"]'
    project.write({"a.vert": VERTEX, "b.vert": VERTEX.replace("camera", "eye"), "shaderpipe.toml": config})
    assert only(project.build()).message == "programs.a.bindings.dynamic: no shader has a `eye`"


def test_programs_that_disagree_about_a_block_in_the_engines_set(project):
    project.write({"a.vert": VERTEX, "b.vert": VERTEX.replace(" float exposure;", ""), "shaderpipe.toml": SETS})
    assert codes(project.build()) == []
    project.edit("b.vert", "mat4 view;", "vec4 first; mat4 view;")
    warning = only(project.build())
    assert (warning.code, warning.line) == ("set-block-mismatch", 3)
    assert "`Camera.view` is at offset 0 in `a` but at 16 in `b`" in warning.message
    assert codes(project.write({"shaderpipe.toml": f'check.allow = ["set-block-mismatch"]\n{SETS}'}).build()) == []


PARTICLES = """#version 450
struct Particle { %s };
layout(binding = 0) buffer Particles { Particle p[]; };
void main() {}
"""
SIMULATED = PARTICLES % "vec2 pos; float life; vec4 color;"


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ("vec2 pos; vec4 color; float life;", "`life` is at offset 8 in `a`, but at 32 in `b`"),
        ("vec2 pos; uint life; vec4 color;", "`life` is `float` in `a`, but `uint` in `b`"),
        ("vec2 pos; float life; vec4 color; float size;", "its elements are 32 bytes apart in `a`, but 48 in `b`"),
    ],
)
def test_a_struct_with_two_layouts_at_one_binding(project, members, words):
    project.write({"a.comp": SIMULATED, "b.vert": PARTICLES % members})
    warning = only(project.build())
    assert warning.message == f"`Particle` at set 0, binding 0 has two layouts: {words}"
    assert (warning.file, warning.line, warning.related[0][:2]) == ("a.comp", 2, ("b.vert", 2))
    project.edit("a.comp", "struct", "\nstruct")
    assert only(project.build()).line == 3
    project.write({"shaderpipe.toml": '[programs.a]\nstages = ["a.comp"]\nallow = ["struct-mismatch"]'})
    assert codes(project.build()) == []


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("other/b.vert", PARTICLES % "vec2 pos; vec4 color; float life;"),
        ("b.vert", PARTICLES.replace("= 0", "= 1") % "vec2 pos; vec4 color; float life;"),
        ("b.vert", PARTICLES % "vec4 pos; vec4 speed;"),
    ],
    ids=["another folder", "another binding", "other members"],
)
def test_structs_that_only_share_a_name(project, file, text):
    assert codes(project.write({"a.comp": SIMULATED, file: text}).build()) == []
