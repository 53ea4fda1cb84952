"""A diagnostic's column is that of the token at fault, in the characters of the author's line."""

import pytest

from support.project import FRAGMENT, VERTEX

GLSL = "#version 450\nlayout(location = 0) out vec4 o;\n#define TWICE(x) (x + x)\nvoid main() {{\n{}\n}}\n"
HLSL = '#define TWICE(x) (x + x)\n[shader("fragment")]\nfloat4 main() : SV_Target {{\nfloat4 o = 0;\n{}\nreturn o; }}\n'
# `@` stands before the token.
LINES = {
    "one name": "o.x = @nothing;",
    "a name that stands twice": "o.x = @x + 1.0;",
    "after tabs and a comment": "\t\t/* déjà 影 😀 */ o.x = 1.0; o.y = @y;",
    "a missing operand": "o.x = 1.0; o.y = 1.0 + @; o.z = 1.0;",
    "after a macro": "o.x = TWICE(1.0) + @x;",
}


def column_of(project, name, template, line, encoding="utf-8"):
    project.write({name: template.format(line.replace("@", "")).encode(encoding)})
    first = project.build().diagnostics[0]
    assert (first.code, first.line) == ("compile-error", 5)
    return first.column


@pytest.mark.parametrize("line", LINES.values(), ids=LINES.keys())
@pytest.mark.parametrize("name", ["a.frag", "a.frag.hlsl", "a.slang"])
def test_an_error_has_the_column_of_its_token(project, name, line):
    assert column_of(project, name, GLSL if name == "a.frag" else HLSL, line) == line.index("@") + 1


@pytest.mark.parametrize("name", ["a.frag", "a.frag.hlsl", "a.slang"])
def test_a_byte_of_a_legacy_encoding_counts_as_one_character(project, name):
    line = "/* déjà vu */ o.x = @x;"
    assert column_of(project, name, GLSL if name == "a.frag" else HLSL, line, "latin-1") == line.index("@") + 1


def test_an_error_in_a_header_has_its_column(project):
    project.write({"a.glsl": "float one() { return 1.0; } float two() { return one() + ; }\n"})
    project.write({"a.frag": FRAGMENT.replace("layout(location = 0) in", '#include "a.glsl"\nlayout(location = 0) in')})
    (found,) = project.build().diagnostics
    assert (found.file, found.source[found.column - 1 :]) == ("a.glsl", "; }")


def test_a_line_that_the_author_has_renumbered_gets_no_wrong_column(project):
    project.write({"a.frag": "#version 450\n#line 900\nvoid main() { 1 + ; }\n"})
    assert project.build().diagnostics[0].column is None


def test_the_text_has_a_caret_under_each_declaration(project):
    project.write(
        {"a.vert": VERTEX, "a.frag": FRAGMENT.replace("in vec2 uv;", "in /* 影 */\tvec3 uv;").replace("uv, ", "")}
    )
    project.edit("a.frag", "0.25", "uv")
    rows = project.run("build").stderr.splitlines()
    assert rows[0].startswith("a.frag:2:38: error: ")
    assert rows[1:6] == [
        "    2 | layout(location = 0) in /* 影 */ vec3 uv;",
        "      |                                       ^~",
        "a.vert:4:31: note: the output",
        "    4 | layout(location = 0) out vec2 uv;",
        "      |                               ^~",
    ]


def test_the_caret_of_a_long_line_is_in_sight(project):
    project.write({"a.frag": GLSL.format("o.x = 1.0; " * 100 + "o.y = nothing;")})
    _, source, caret = project.run("build").stderr.splitlines()[:3]
    assert source[caret.index("^") : len(caret)] == "nothing"


@pytest.mark.parametrize("text", ['[compile]\n  @targt = "vulkan1.2"', "[compile]\ndebug = @yes"])
def test_an_error_in_the_config_has_its_column(project, text):
    project.write({"shaderpipe.toml": text.replace("@", "")})
    (found,) = project.build().diagnostics
    assert (found.line, found.column) == (2, text.split("\n")[1].index("@") + 1)
