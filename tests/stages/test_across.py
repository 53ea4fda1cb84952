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
