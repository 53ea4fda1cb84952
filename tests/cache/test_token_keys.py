"""An edit to comments or spacing compiles nothing, unless a compiler could tell. Then it equals a clean build."""

import random
import re

import pytest

from shaderpipe.compilers.execute import execute
from shaderpipe.compilers.slang.hlsl.differences import DIFFERENCES
from shaderpipe.source.meaning import sealed
from support.hlsl_samples import SAMPLES
from support.jobs import make_job
from support.project import FRAGMENT, VERTEX, floats, tree

HEADER = "#define BLUE (0.25)\n#define TWICE(x) ((x) * 2.0)\nfloat level(float a, float b) { return a - -b; }\n"
SHADER = FRAGMENT.replace("450", '450\n#include "h.glsl"').replace("0.25", "level(BLUE, TWICE(uv.x))")


@pytest.fixture
def clean(project, tmp_path):
    """Gives the diagnostics and the outputs of a build from nothing."""

    def build():
        report = project.json("build", "-o", tmp_path / "clean", env={"SHADERPIPE_CACHE_DIR": str(tmp_path / "none")})
        return report["diagnostics"], tree(tmp_path / "clean")

    return build


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("#define BLUE", "// A comment.\n\n#define BLUE"),
        ("(0.25)", "  (0.25) /* a quarter */"),
        ("{ return", "{\n    // caf\xe9\n    return"),
        ("(float a, float b)", "( float a,float  b )"),
        ("* 2.0", "* /**/ 2.0"),
    ],
)
def test_an_edit_to_a_shared_header_that_compiles_nothing(project, old, new):
    assert project.write({"a.frag": SHADER, "b.frag": SHADER, "a.vert": VERTEX, "h.glsl": HEADER}).build().compiled == 3
    before = {path: path.stat().st_mtime_ns for path in project.output.rglob("*.*")}
    project.write({"h.glsl": HEADER.replace(old, new).encode("latin-1")})
    assert project.build() == ((), 0, 3)
    assert {path: path.stat().st_mtime_ns for path in before} == before


@pytest.mark.parametrize("name", ["a.frag.hlsl", "a.slang"])
def test_a_comment_in_the_other_languages(project, name):
    text = '[shader("pixel")] float4 main(float2 uv : TEXCOORD0) : SV_Target { return uv.xyxy; }\n'
    assert project.write({name: text}).build() == ((), 1, 0)
    assert project.write({name: "// New.\n" + text.replace("{ ", "{\n\t")}).build() == ((), 0, 1)


PASTED = "#define JOIN(a, b) a##b\n" + HEADER.replace("a - -b", "float(JOIN(__LI, NE__))")
UNUSED = VERTEX.replace("void main", "layout(location = 1) out float spare;\nvoid main")
WARNED = "#extension GL_NOT_YET : warn\n" + HEADER


@pytest.mark.parametrize(
    ("files", "name", "old", "new"),
    [
        ({"h.glsl": HEADER.replace("a - -b", "float(__LINE__)")}, "h.glsl", "float level", "\nfloat level"),
        ({"h.glsl": HEADER.replace("0.25", "__LINE__")}, "a.frag", "void main", "\n\nvoid main"),
        ({"h.glsl": PASTED}, "h.glsl", "float level", "\nfloat level"),
        (
            {"shaderpipe.toml": 'compile.defines.AT = "__LINE__"', "h.glsl": HEADER.replace("0.25", "AT")},
            "a.frag",
            "void main",
            "\nvoid main",
        ),
        ({"shaderpipe.toml": "compile.debug = true"}, "h.glsl", "float level", "/* */ float level"),
        ({"h.glsl": WARNED}, "h.glsl", "#extension", "\n#extension"),
        ({"a.vert": UNUSED}, "a.vert", "layout(location = 1)", "\nlayout(location = 1)"),
        ({}, "h.glsl", "TWICE(x)", "TWICE (x)"),
        ({"h.glsl": "#define BLUE (0.25)\n\n" + HEADER}, "h.glsl", "(0.25)\n\n", "( 0.25)\n\n"),
        ({}, "h.glsl", "- -b", "--b"),
        ({}, "h.glsl", "BLUE (", "BLUE\n("),
        ({}, "h.glsl", "(0.25)\n", "(0.25) // \\\n"),
        ({"a.frag": SHADER.replace("450", "320 es\nprecision highp float;")}, "a.frag", "#version", "\n#version"),
    ],
    ids=[
        "line",
        "line by a macro",
        "pasted line",
        "line by a define",
        "debug",
        "compiler's warning",
        "our warning",
        "macro's bracket",
        "macro defined twice",
        "operator",
        "directive's end",
        "continued comment",
        "before an ES version",
    ],
)
def test_an_edit_to_comments_or_spacing_that_shows(project, clean, files, name, old, new):
    before = project.write({"a.frag": SHADER, "a.vert": VERTEX, "h.glsl": HEADER, **files}).json()
    outputs = tree(project.output)
    assert before["ok"]
    project.edit(name, old, new)
    after, (diagnostics, wanted) = project.json(), clean()
    assert after["diagnostics"] == diagnostics
    assert not after["ok"] or tree(project.output) == wanted
    assert (diagnostics, tree(project.output)) != (before["diagnostics"], outputs)


def test_two_checkouts_that_differ_in_a_comment_each_get_their_own_lines(project):
    for blank in (0, 3, 0):
        project.write({"a.frag": FRAGMENT.replace("0.25", "__LINE__").replace("void", "\n" * blank + "void")})
        assert project.build().ok and 4.0 + blank in floats(project.output / "spv/a.frag.spv")


FUZZED = """\
#version 450
#define A(x) x + 1
#define B (2)
#define A(x) x + 1
#define JOIN(a, b) a ## b
#if defined(A) && B > 1
layout(location = 0) out ivec4 p;
#endif
void main() {
    int i = 3, j = A(i) - -i, ij = j++ + ++i; // one
    i <<= 1; j -= ij >> 1; /* two */
    p = ivec4(JOIN(i, j), i & ~j, 1e+1 < 1.5 ? 0x1e : B, i / j);
}
"""
FILLERS = [" ", "\t", "\n", "\\\n", "/**/", "/*\n*/", "//\n", "// \\\n", "\f", "/*/ */", "/*", "*/", "//"]


def test_equal_digests_compile_alike():
    chance, outputs, equal = random.Random(1), {}, 0
    for _ in range(1500):
        text = FUZZED
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(text))
            if chance.random() < 0.3:
                text = text[:at] + re.sub(r"\s", chance.choice(["", " ", "\n"]), text[at:], count=1)
            else:
                text = text[:at] + chance.choice(FILLERS) + text[at:]
        job = make_job({"a.frag": text})
        digest, output = sealed(job.sources).digest, execute(job).output
        equal += digest in outputs
        assert outputs.setdefault(digest, (output, text))[0] == output, (outputs[digest][1], text)
    assert equal > 200


@pytest.mark.parametrize(
    "sample", [each for each in SAMPLES if DIFFERENCES[each.key].outcome != "error"], ids=lambda sample: sample.key
)
def test_what_we_rewrite_in_hlsl_does_not_depend_on_lines_or_comments(sample):
    def broken_up(line):
        gaps = r"(?<=\S) +|(?<=[(){},;])|(?=[(){},;])|(?<=[a-z\])]\.)"
        return line if "#" in line or '"' in line else re.sub(gaps, " /* ; */\n", line.partition("//")[0])

    other = sample._replace(text="\n".join(map(broken_up, sample.text.split("\n"))))
    first, second = execute(sample.job()), execute(other.job())
    assert first.output and second.output == first.output
    assert {each.message for each in second.diagnostics} == {each.message for each in first.diagnostics}
