"""Includes resolve as in glslc, while `#if` is left to the compiler."""

import os
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.project import floats, only
from support.shaders import compile_glsl
from support.tools import CASES, need

MAIN = "layout(location = 0) out vec4 pixel;\nvoid main() { pixel = vec4(VALUE); }\n"


def value(project, head, files=(), **options):
    result = project.write({"a.frag": f"#version 450\n{head}\n{MAIN}", **dict(files)}).build(**options)
    assert result.ok, result.diagnostics
    return floats(project.output / "spv/a.frag.spv")[0]


def failure(project, head, files=()):
    return only(project.write({"a.frag": f"#version 450\n{head}\n{MAIN}", **dict(files)}).build())


def test_the_field_case(project):
    shutil.copytree(CASES / "field/includes-and-depfiles", project.root, dirs_exist_ok=True)
    project.write({"shaderpipe.toml": 'compile.include_dirs = ["override", "base"]'})
    assert project.json("build", "--depfile", "build/d")["diagnostics"] == []
    depfile = (project.root / "build/d").read_text()
    assert all(name in depfile for name in ("a.frag", r"shared\ code/grade\ \#2.glsl", "base/level.glsl"))
    assert floats(project.output / "spv/a.frag.spv") == [0.5]
    shutil.copy(project.root / "override/level.glsl.later", project.root / "override/level.glsl")
    assert project.json("build", "--depfile", "build/d")["compiled"] == 1
    assert floats(project.output / "spv/a.frag.spv") == [2.0]


def test_quotes_look_beside_the_includer_and_brackets_do_not(project):
    files = {"v.glsl": "#define VALUE 1.0", "inc/v.glsl": "#define VALUE 2.0", "inc/n.glsl": '#include "v.glsl"'}
    files["shaderpipe.toml"] = 'compile.include_dirs = ["inc"]'
    assert value(project, '#include "v.glsl"', files) == 1
    assert value(project, "#include <v.glsl>") == 2
    assert value(project, '#extension GL_GOOGLE_include_directive : require\n#include "n.glsl"') == 2


@pytest.mark.parametrize(
    "line",
    [
        '  #  include"v.glsl" // why',
        '/* a */ # /* b */ include /* c\n */ "v.glsl"',
        '#include \\\n "v.glsl"',
        '#include ".//v.glsl"',
        '// \\\n#include "gone"\n/*\n#include "gone"\n*/\n#include "v.glsl"',
    ],
)
def test_ways_to_write_one(project, line):
    assert value(project, line, {"v.glsl": "#define VALUE 3.0 // no final line feed"}) == 3


def test_a_parent_after_a_link_is_the_parent_of_its_target(project):
    project.write({".deep/in/x.glsl": '#include "../v.glsl"', ".deep/v.glsl": "#define VALUE 1.0"})
    os.symlink(project.root / ".deep/in", project.root / "link")
    assert value(project, '#include "link/x.glsl"', {"v.glsl": "#define VALUE 2.0"}) == 1


def test_missing_is_an_error_only_in_a_live_branch(project):
    head = '#ifdef LIVE\n#include "h.glsl"\n#endif\n#define VALUE 1.0'
    assert value(project, head, {"h.glsl": '\n#include "gone.glsl"'}) == 1
    error = only(project.build(defines={"LIVE": 1}))
    assert (error.code, error.file, error.line, error.source) == ("missing-file", "h.glsl", 2, '#include "gone.glsl"')
    assert error.related[0][:2] == ("a.frag", 3)


@pytest.mark.parametrize("version", ["450", "150\n#extension GL_ARB_separate_shader_objects : enable", "310 es"])
def test_lines_are_right_in_and_after_includes_and_skipped_branches(project, version):
    text = f'#version {version}\n#if 0\n#include "h.glsl"\n#else\n#include "h.glsl"\n#endif\n#if 0\n#include "h.glsl"\n'
    text += "#endif\nvoid main() { wrong; }"
    project.write({"a.vert": text, "h.glsl": "\n\n\n#ifdef BREAK\nbroken!\n#endif\n"})
    assert only(project.build(defines={"A": 1}))[3:5] == ("a.vert", text.count("\n") + 1)
    assert only(project.build(defines={"BREAK": 1}))[3:6] == ("h.glsl", 5, "broken!")


@pytest.mark.parametrize("guard", ["#ifndef {0}\n#define {0}\n{1}\n#endif", "#pragma once\n{1}"])
def test_guarded_headers_neither_loop_nor_multiply(project, guard):
    body = '#ifndef NO\n#include "h{0}"\n#endif\n#ifndef NEVER\n#include "h{0}"\n#endif\nconst int c{0} = 1;'
    files = {f"h{n}": guard.format(f"H{n}", body.format((n + 1) % 30)) for n in range(30)}
    assert value(project, '#include "h0"\n#define VALUE float(c0 + c29)', files) == 2


def test_a_guarded_header_counts_again_after_an_undef_or_a_dead_first_use(project):
    files = {"g": "#ifndef G\n#define G\nconst float NAME = 1.0;\n#endif"}
    head = (
        '#if 0\n#include "g"\n#endif\n#define NAME x\n#include "g"\n#undef G\n#undef NAME\n#define NAME y\n#include "g"'
    )
    assert value(project, head + "\n#define VALUE x + y", files) == 2


def test_a_guard_that_is_undefined_after_each_of_many_uses(project):
    files = {"g": "#ifndef G\n#define G\n+ 1.0\n#endif"}
    assert value(project, "const float VALUE = 0.0\n" + '#include "g"\n#undef G\n' * 5000 + ";", files) == 5000


def test_a_header_may_include_itself_under_a_condition(project):
    files = {"r": '#ifndef AGAIN\n#define AGAIN\n#include "r"\n#else\n#define VALUE 5.0\n#endif'}
    assert value(project, '#include "r"', files) == 5


def test_a_dead_branch_does_not_count_towards_the_nesting_of_conditions(project):
    chain = {f"h{n}": f'#ifndef H{n}\n#define H{n}\n#include "h{n + 1}"\n#endif' for n in range(100)}
    assert value(project, '#if 0\n#include "h0"\n#endif\n#define VALUE 6.0', chain) == 6


def test_a_live_cycle_meets_the_depth_limit(project):
    error = failure(project, '#include "x"', {"x": '#include "y"\n#include "y"', "y": '#include "x"'})
    assert error.code == "limit-exceeded" and "128" in error.message and "includes itself" in error.hint


def test_the_depth_limit_is_exact_and_can_be_raised(project):
    chain = {f"h{n}": f'#include "h{n + 1}"' for n in range(1, 1500)} | {"h1500": "#define VALUE 7.0"}
    assert value(project, '#include "h1373"', chain) == 7
    assert failure(project, '#include "h1372"').code == "limit-exceeded"
    assert value(project, '#include "h1"', {"shaderpipe.toml": "limits.include_depth = 1500"}) == 7


def test_an_include_by_macro_is_refused_as_glslc_does(project):
    assert failure(project, '#define H "v"\n#include H')[1:5:3] == ("compile-error", 3)


STATEMENTS = st.recursive(
    st.sampled_from(
        [*(f'#include "h{n}"' for n in range(4)), "#define A", "#undef A", "#undef G1", "total += __LINE__;", ""]
    ),
    lambda inner: st.one_of(
        st.lists(inner, max_size=4).map("\n".join),
        st.builds("#{} A\n{}\n#else\n{}\n#endif".format, st.sampled_from(["ifdef", "ifndef"]), inner, inner),
    ),
    max_leaves=8,
)
GUARDS = st.sampled_from(
    ["{1}\n", "#ifndef G{0}\n#define G{0}\n{1}\n#endif\n", "#ifndef G{0}\n{1}\n#define G{0}\n#endif\n"]
)


@settings(max_examples=120)
@given(st.lists(st.tuples(GUARDS, STATEMENTS), min_size=4, max_size=4), STATEMENTS)
def test_the_result_is_that_of_a_c_preprocessor(project, headers, body):
    main = f'layout(location = 0) out float total;\nvoid main() {{\n#include "h0"\n{body}\n#include "h1"\n}}\n'
    project.write({f"h{n}": guard.format(n, f"total *= {n + 2}.0;\n{text}") for n, (guard, text) in enumerate(headers)})
    project.write(
        {"a.frag": "#version 450\n" + main, "a.c": "\n" + main, "shaderpipe.toml": "limits.include_depth = 6"}
    )
    command = [need("gcc"), "-E", "-P", "-fmax-include-depth=7", "-Wfatal-errors", project.root / "a.c"]
    theirs, ours = subprocess.run(command, capture_output=True, text=True), project.build()
    assert ours.ok == (theirs.returncode == 0), (ours.diagnostics, theirs.stderr)
    if ours.ok:
        assert (project.output / "spv/a.frag.spv").read_bytes() == compile_glsl("#version 450\n" + theirs.stdout)


def test_a_comment_left_open_in_a_header_swallows_nothing(project):
    assert failure(project, '#include "h"\n#define VALUE 1.0 /* */', {"h": "/* open"}).file == "h"


def test_a_header_in_utf16_is_an_error_only_in_a_live_branch(project):
    head = '#ifdef LIVE\n#include "h"\n#endif\n#define VALUE 1.0'
    assert value(project, head, {"h": "// é".encode("utf-16")}) == 1
    error = only(project.build(defines={"LIVE": 1}))
    assert error.file == "h" and "UTF-16" in error.message
