"""What an engine's build needs of the config: axes, patterns, a stage's own settings, includes and fewer outputs."""

import json
import shutil

import pytest

from shaderpipe.reflect import reflect
from support.bindings import Bindings
from support.project import FRAGMENT, VERTEX, codes, floats, only, tree

COMPUTE = """\
#version 450
layout(binding = 0) buffer B { float x; };
void main() {
#ifdef COOPMAT
    x = SCALE;
#else
    x = -SCALE;
#endif
}
"""
MATMUL = """\
[project]
name = "game"
[compile]
defines = { SCALE = 8.0 }
[programs.matmul]
stages = [{ file = "mm.comp", output = "mm/{format}_{COOPMAT}.bin" }]
exclude = [{ format = "f32", COOPMAT = true }]
[programs.matmul.variants]
COOPMAT = "ifdef"
format.f32 = { SCALE = 0.5 }
format.q4_0 = { SCALE = 2.0, UNSEEN = 1 }
format.plain = {}
format.same = {}
"""


def build(project, config, **options):
    return project.write({"shaderpipe.toml": config}).build(**options)


def modules(project):
    return sorted(tree(project.output / "spv"))


def refusal(project, config, files=()):
    """The one error, whether or not it stops the build."""
    (found,) = project.write({"shaderpipe.toml": config, **dict(files)}).json()["diagnostics"]
    assert found["severity"] == "error"
    return found


def test_named_values_ifdef_axes_and_output_names(project):
    result = build(project.write({"mm.comp": COMPUTE}), MATMUL)
    assert result == ((), 5, 0)
    assert {name: floats(data)[-1] for name, data in tree(project.output / "spv/mm").items()} == {
        "f32_0.bin": -0.5,
        "q4_0_0.bin": -2,
        "q4_0_1.bin": 2,
        **{f"{name}_{on}.bin": 8 if on else -8 for name in ("plain", "same") for on in (0, 1)},
    }
    bindings = Bindings(project.output)
    matmul = bindings.load().matmul
    assert floats(bytes(matmul.shaders(format="q4_0", COOPMAT=False)["comp"].code))[-1] == -2
    with pytest.raises(ValueError):
        matmul.shaders(format="f32", COOPMAT=True)
    bindings.forget()
    variant = "game_matmul_variant v = {.coopmat = true, .format = game_matmul_format_q4_0};"
    assert bindings.run(variant + 'printf("%u", game_matmul_variant_index(v));', prelude="#include <stdio.h>") == ["5"]


def test_named_outputs_follow_the_config_and_survive_a_lost_manifest(project, cache_folder):
    build(project.write({"mm.comp": COMPUTE}), MATMUL)
    build(project, MATMUL.replace("format.same = {}", ""))
    assert len(modules(project)) == 5
    (project.output / "manifest.json").unlink()
    shutil.rmtree(cache_folder)
    project.edit("mm.comp", "-SCALE", "0.25")
    assert project.build().diagnostics == () and 0.25 in floats(project.output / "spv/mm/f32_0.bin")
    assert build(project, MATMUL + "[profiles.ship]\npack = true", profile="ship").ok and modules(project) == []


def test_explain_names_a_changed_value(project):
    build(project.write({"mm.comp": COMPUTE}), MATMUL)
    project.edit("shaderpipe.toml", "0.5", "0.75")
    report = project.json("build", "--explain")
    assert report["compiled"] == 1 and "variants" in report["reasons"][0]["causes"][0]


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "words"),
    [
        ("_{COOPMAT}.bin", ".bin", "name-collision", 6, "two different modules"),
        ("mm/{format}", "../{format}", "config-error", 6, "cannot be a file below spv/"),
        ("mm/{format}", "/tmp/{format}", "config-error", 6, "cannot be a file below spv/"),
        ("{format}_", "{fromat}_", "config-error", 6, "`fromat` is not in `variants`"),
        ("format.same", "format.F32", "name-collision", 6, "would both be"),
        ('"ifdef"', '"ifndef"', "config-error", 9, '"ifdef"'),
        ("UNSEEN = 1", "COOPMAT = 1", "config-error", 10, "`COOPMAT` also sets COOPMAT"),
        ("UNSEEN = 1", "UNSEEN = []", "config-error", 11, "expected a boolean"),
        ('format = "f32"', 'format = "f16"', "config-error", 7, "format is never f16"),
    ],
)
def test_faults_of_axes_and_outputs(project, old, new, code, line, words):
    found = refusal(project, MATMUL.replace(old, new), {"mm.comp": COMPUTE})
    assert (found["code"], found["file"], found["line"]) == (code, "shaderpipe.toml", line) and words in found[
        "message"
    ]
    assert not (project.output / "spv").exists()


@pytest.mark.parametrize("name", ["b.frag.spv", "B.frag.spv"])
def test_an_output_cannot_take_another_programs_name(project, name):
    config = f'[programs.a]\npartial = true\nstages = [{{ file = "a.frag", output = "{name}" }}]'
    found = refusal(project, config, {"a.frag": FRAGMENT.replace("0.25", "0.75"), "b.frag": FRAGMENT})
    assert (found["code"], found["line"]) == ("name-collision", 3)
    assert modules(project) == ["b.frag.spv"] and 0.25 in floats(project.output / "spv/b.frag.spv")


def test_one_file_with_defines_for_each_stage(project):
    both = f"#version 450\n#if FRAGMENT\n{FRAGMENT[13:].replace('0.25', 'K')}#else\n{VERTEX[13:]}#endif\n"
    config = """
        compile.defines = { FRAGMENT = 0, K = 0.5 }
        [programs.sky]
        stages = [
            { file = "sky.glsl", stage = "vertex" },
            { file = "sky.glsl", stage = "fragment", defines = { FRAGMENT = 1, K = 0.75 } },
        ]"""
    assert build(project.write({"sky.glsl": both}), config).diagnostics == ()
    assert 0.75 in floats(project.output / "spv/sky.frag.spv")
    assert project.build(defines={"K": "0.125"}).ok and 0.125 in floats(project.output / "spv/sky.frag.spv")


def test_a_stages_defines_decide_its_entry_points_and_its_includes(project):
    text = '#include NAME\n#if ON\n[shader("fragment")] float4 shade() : SV_Target { return K; }\n#endif\n'
    config = """[programs.a]\npartial = true\nstages = [{ file = "a.slang", defines = { ON = 1, NAME = '"k.h"' } }]"""
    assert build(project.write({"a.slang": text, "k.h": "#define K 0.75"}), config).diagnostics == ()
    assert 0.75 in floats(project.output / "spv/a.frag.spv")


def test_a_pragma_gives_the_stage(project):
    project.write({"a.glsl": VERTEX.replace("450", "450\n#pragma shader_stage(vertex)")})
    assert build(project, '[programs.a]\nstages = ["a.glsl"]').ok and modules(project) == ["a.vert.spv"]
    project.edit("a.glsl", "#pragma", "// #pragma")
    assert "cannot be told" in project.json()["diagnostics"][0]["message"]


def test_a_partial_program_lacks_nothing_and_loses_nothing(project):
    unread = VERTEX.replace("void main() {", "layout(location = 1) out float more;\nvoid main() { more = 1.0;")
    project.write({"a.vert": unread, "a.frag": FRAGMENT, "b.frag": FRAGMENT})
    config = """
        compile.optimize = "performance"
        check.allow = ["unused-output"]
        programs.a = { stages = ["a.vert", "a.frag"], partial = true }
        programs.b = { stages = ["b.frag"], partial = true }"""
    assert build(project, config).diagnostics == ()
    assert len(reflect(project.output / "spv/a.vert.spv").entry_points[0].outputs) == 2
    assert "partial = true" in only(build(project, config.replace('["b.frag"], partial = true', '["b.frag"]'))).hint


def test_a_pattern_makes_a_program_of_each_file(project):
    names = ["post/blur.frag", "post/é 2.frag", "post/own.frag", "post/deep/x.frag", "post/.hidden.frag"]
    project.write({"full.vert": VERTEX, **dict.fromkeys(names, FRAGMENT)})
    config = """
        project.exclude = ["post/deep"]
        programs."fx/*".stages = ["full.vert", { file = "post/*.frag", output = "*.ps" }]
        programs."fx/own" = { stages = ["post/own.frag"], partial = true }"""
    assert build(project, config).diagnostics == ()
    assert modules(project) == ["blur.ps", "fx/blur.vert.spv", "fx/own.frag.spv", "fx/é 2.vert.spv", "é 2.ps"]
    (project.root / "post/blur.frag").rename(project.root / "post/sharp.frag")
    assert project.json()["ok"] and sorted(project.manifest()["programs"]) == ["fx/own", "fx/sharp", "fx/é 2"]


@pytest.mark.parametrize("deep", ["**", "**/*"])
def test_a_stage_with_no_file_is_left_out(project, deep):
    project.write({"s/a_vs.glsl": VERTEX, "s/a_ps.glsl": FRAGMENT, "s/x/b_ps.glsl": FRAGMENT, "s/x/c_vs.glsl": VERTEX})
    config = f"""[programs."*"]
        stages = [{{ file = "s/{deep}_vs.glsl", stage = "vertex" }}, {{ file = "s/{deep}_ps.glsl", stage = "frag" }}]"""
    assert build(project, config).diagnostics == ()
    assert modules(project) == ["a.frag.spv", "a.vert.spv", "x/b.frag.spv", "x/c.vert.spv"]


@pytest.mark.parametrize(
    ("name", "stages", "words"),
    [
        ("*", '"gone/*.frag"', "no file matches gone/*.frag"),
        ("*", '"a.frag"', "no stage has"),
        ("*", '"*/*.frag"', "two wildcards"),
        ("p", '"*.frag"', "there is no file *.frag"),
    ],
)
def test_faults_of_patterns(project, name, stages, words):
    found = refusal(project, f'\n[programs."{name}"]\nstages = [{stages}]', {"a.frag": FRAGMENT})
    assert found["line"] == 3 and words in found["message"]


def test_excluded_paths_are_not_searched(project):
    names = ["a.frag", "third_party/x/b.frag", "c.old.frag", "x/y/d.old.frag", "x/e.frag", "xx/f.frag"]
    project.write(dict.fromkeys(names, FRAGMENT))
    assert build(project, 'project.exclude = ["third_party/**", "**/*.old.frag", "x"]').ok
    assert modules(project) == ["a.frag.spv", "xx/f.frag.spv"]


INCLUDED = {
    "gen/more.toml": 'include = ["../sets.toml"]\n[programs.p]\nstages = ["a.vert"]\ninclude_dirs = ["inc"]\n',
    "sets.toml": '[sets.frame]\nset = 0\nbindings = [{ binding = 0, name = "camera", kind = "uniform_buffer" }]',
    "gen/a.vert": VERTEX.replace("450", "450\n#include <k.glsl>"),
    "gen/inc/k.glsl": "",
}


def test_included_files_have_their_own_paths_and_are_followed(project):
    assert build(project.write(INCLUDED), 'include = ["gen/more.toml", "sets.toml"]').diagnostics == ()
    assert project.json("build", "--depfile", "out.d", "--stamp", "out.stamp")["updated"] == []
    assert modules(project) == ["p.vert.spv"] and "sets.toml" in (project.root / "out.d").read_text(encoding="utf-8")
    project.edit("sets.toml", "uniform_buffer", "storage_buffer")
    (found,) = project.json()["diagnostics"]
    (place,) = found["related"]
    assert (place["file"], place["line"]) == ("sets.toml", 3) and "storage_buffer" in place["source"]


@pytest.mark.parametrize(
    ("file", "old", "new", "line", "words"),
    [
        ("sets.toml", "[sets", 'include = ["gen/more.toml"]\n[sets', 1, "gen/more.toml, sets.toml, gen/more.toml"),
        ("gen/more.toml", "../sets", "sets", 1, "there is no file sets.toml"),
        ("gen/more.toml", "a.vert", "b.vert", 3, "there is no file b.vert"),
        ("gen/more.toml", "include_dirs", "include_dir", 4, "unknown key"),
        ("sets.toml", "[sets", "[compile]\n[sets", 1, "an included file has only"),
        ("sets.toml", "[sets", '[programs.p]\nstages = ["gen/a.vert"]\n[sets', 1, "gen/more.toml declares this too"),
    ],
)
def test_faults_of_included_files(project, file, old, new, line, words):
    found = refusal(project, 'include = ["gen/more.toml"]', {**INCLUDED, file: INCLUDED[file].replace(old, new)})
    assert (found["file"], found["line"]) == (file, line) and words in found["message"] and found["source"]


def test_only_the_bindings_that_are_asked_for_are_written(project, tmp_path):
    project.write({"a.vert": VERTEX})
    for languages, expected in [
        (["c", "python"], {"include", "src", "packs", "python"}),
        (["python"], {"python"}),
        ([], set()),
        (["c"], {"include", "src", "packs"}),
    ]:
        assert build(project, f"project.generate = {json.dumps(languages)}").diagnostics == ()
        written = {name: data for name, data in tree(project.output).items() if name[0] != "."}
        assert {name.partition("/")[0] for name in written} == {"spv", "manifest.json", *expected}
        project.build(output=(fresh := tmp_path / f"{languages}"))
        assert written == {name: data for name, data in tree(fresh).items() if name[0] != "."}


def test_with_no_bindings_the_manifest_shows_which_modules_are_ours(project, cache_folder):
    assert build(project.write({"a.frag": FRAGMENT, "b.frag": FRAGMENT}), "project.generate = []").ok
    shutil.rmtree(cache_folder)
    project.edit("a.frag", "0.25", "0.75")
    (project.root / "b.frag").unlink()
    assert project.build().diagnostics == () and modules(project) == ["a.frag.spv"]
    assert 0.75 in floats(project.output / "spv/a.frag.spv")


def test_with_no_bindings_their_naming_rules_do_not_apply(project):
    project.write({"a-b.frag": FRAGMENT, "a_b.frag": FRAGMENT})
    assert codes(project.build()) == ["name-collision"]
    assert build(project, '[project]\nname = "json"\ngenerate = []').diagnostics == ()
    assert modules(project) == ["a-b.frag.spv", "a_b.frag.spv"]


@pytest.mark.parametrize(
    ("test", "setting", "warned"),
    [
        ("#ifdef FOG", "defines = { FOG = false }", True),
        ("#if !defined(FOG)", "variants = { FOG = [false, true] }", True),
        ("#ifndef FOG", "variants = { FOG = [0, 1] }", True),
        ("#ifdef FOG", 'variants = { FOG = "ifdef" }', False),
        ("#ifdef FOG", "defines = { FOG = true }", False),
        ("#if defined(FOG) && FOG", "defines = { FOG = false }", False),
        ("// #ifdef FOG\n#if 1", "defines = { FOG = false }", False),
    ],
)
def test_ifdef_of_a_macro_that_is_false(project, test, setting, warned):
    project.write({"a.comp": COMPUTE.replace("#ifdef COOPMAT", test).replace("SCALE", "1.0")})
    result = build(project, f'[programs.a]\nstages = ["a.comp"]\n{setting}')
    assert [(each.code, each.line) for each in result.diagnostics] == [("ifdef-of-false", 4)] * warned


SWITCHED = "#version 450\nlayout(binding = 0) buffer B { uint n; };\nvoid main() {\n#ifdef WIDE\nn = 8;\n#endif\n}\n"


def test_a_declared_permutation_that_takes_the_plain_shader_away(project):
    wide = '[programs.a_wide]\nstages = ["a.comp"]\ndefines.WIDE = 1\n'
    warning = only(project.write({"a.comp": SWITCHED, "shaderpipe.toml": wide}).build())
    assert (warning.code, warning.file) == ("hidden-default", "a.comp")
    for meant in (
        wide + '[programs.plain]\nstages = ["a.comp"]',
        wide.replace("a_wide", "a"),
        f'project.exclude = ["a.comp"]\n{wide}',
        wide.replace("defines.WIDE = 1", 'variants.WIDE = "ifdef"'),
    ):
        assert project.write({"shaderpipe.toml": meant}).build().diagnostics == ()


def test_the_rest_of_a_stem_whose_one_stage_is_declared(project):
    config = '[programs.quad]\nstages = ["quad.frag"]\npartial = true'
    assert project.write({"quad.vert": VERTEX, "quad.frag": FRAGMENT, "shaderpipe.toml": config}).build().ok
    assert sorted(project.manifest()["programs"]) == ["quad", "quad_vert"]
