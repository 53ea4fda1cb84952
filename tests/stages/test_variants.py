import shutil

import pytest

from shaderpipe.config.settings import Axis
from shaderpipe.stages.variants import describe
from support.project import FRAGMENT, VERTEX, floats, only
from support.tools import CASES


def config(variants, more="", stages='"a.vert", "a.frag"'):
    return {"shaderpipe.toml": f"[programs.a]\nstages = [{stages}]\nvariants = {{ {variants} }}\n{more}"}


def test_the_field_case_stores_three_modules_for_eight_keys(project):
    shutil.copy(CASES / "field/permutations-stable-bindings/a.frag", project.root)
    stages = '"a.vert", "a.frag"'
    project.write({"a.vert": "#version 450\nvoid main() { gl_Position = vec4(0); }"})
    axes = "LIT = [0, 1], SHADOWS = [0, 1], SKINNED = [0, 1]"
    result = project.write(config(axes, '[profiles.release]\noptimize = "performance"', stages)).build()
    assert result.ok and result.compiled == 1 + 4
    assert only(result).code == "unused-axis" and "SKINNED" in only(result).message
    assert len(list(project.output.glob("spv/**/*frag*"))) == 3
    header = (project.output / "include/shaders/a.h").read_text()
    assert "shadowMap" in header
    assert project.build(profile="release").diagnostics == result.diagnostics
    assert (project.output / "include/shaders/a.h").read_text() == header


def test_a_stage_is_compiled_only_for_the_axes_that_it_sees(project):
    project.write({"a.vert": VERTEX.replace("1.0", "W"), "a.frag": FRAGMENT.replace("0.25", "BLUE")})
    result = project.write(config("W = [1, 2], BLUE = [3, 4, 5]", "exclude = [{ BLUE = 5 }]")).build()
    assert (result.compiled, result.diagnostics) == (4, ())


@pytest.mark.parametrize(
    ("head", "more"),
    [
        ("#define GET(x) USE_##x\n#define BLUE GET(FOG)", ""),
        ("#define BLUE USE_\\\nFOG", ""),
        ("", 'defines = { BLUE = "USE_FOG" }'),
    ],
)
def test_an_axis_that_the_source_never_spells_whole(project, head, more):
    project.write({"a.vert": VERTEX, "a.frag": FRAGMENT.replace("0.25", "BLUE").replace("450", f"450\n{head}")})
    result = project.write(config("USE_FOG = [3, 4]", more)).build()
    assert (result.compiled, result.diagnostics) == (3, ())
    assert {max(floats(path)) for path in project.output.glob("spv/**/*frag*")} == {3, 4}


def test_one_fault_in_many_variants_is_one_diagnostic(project):
    fragment = FRAGMENT.replace(
        "layout(location = 0) in vec2 uv;",
        "#if B && C > 0\nlayout(location = 0) in ivec2 uv;\n#else\nlayout(location = 0) in vec2 uv;\n#endif",
    )
    project.write(
        {
            "a.vert": VERTEX.replace("1.0", "A"),
            "a.frag": fragment.replace("(location = 0) in ivec2", "(location = 0) flat in ivec2"),
        }
    )
    project.write(config(f"A = {list(range(20))}, B = [false, true], C = [0, 1, 2]", 'allow = ["unused-axis"]'))
    error = only(project.build())
    assert error.message.endswith("(in 40 of 120 variants: those with B=1 and C=1|2)")
    assert (error.code, error.file, error.line) == ("type-mismatch", "a.frag", 3)
    project.edit("a.vert", "void main", "#if A == 7\n#error no\n#endif\nvoid main")
    assert only(project.build()).message.endswith("(in 6 of 120 variants: those with A=7)")


def test_describing_variants_that_no_condition_picks():
    axes, every = [Axis("A", (0, 1)), Axis("B", (0, 1))], [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert describe(axes, [(0, 1), (1, 0)], every) == "in 2 of 4 variants: A=0 B=1; A=1 B=0"
    assert describe(axes, [(1, 1)], [(0, 0), (0, 1), (1, 1)]) == "in 1 of 3 variants: those with A=1"


def test_the_limit_counts_what_is_left_after_exclusions(project):
    project.write({"a.vert": VERTEX.replace("1.0", "A"), "a.frag": FRAGMENT})
    assert project.write(config("A = [1, 2, 3]", "exclude = [{ A = 3 }]\n[limits]\nvariants = 2")).build().ok
    assert only(project.write(config("A = [1, 2, 3]", "[limits]\nvariants = 2")).build()).code == "limit-exceeded"
    assert "no variant" in only(project.write(config("A = [1]", "exclude = [{ A = 1 }]")).build()).message
