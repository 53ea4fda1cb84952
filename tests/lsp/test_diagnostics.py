"""Diagnostics from unsaved text."""

import json
import os
import shutil
import sys

import psutil
import pytest
from lsprotocol import types

from support.project import FRAGMENT, VERTEX, tree

MESH = {"mesh.vert": VERTEX, "mesh.frag": FRAGMENT}
HEADER = "float gain() { return 0.25; }\n"
INCLUDER = FRAGMENT.replace("void main", '#include "gain.glsl"\nvoid main').replace("0.25", "gain()")


async def test_a_mismatch_shows_in_both_stages_before_a_save_and_goes_with_its_undo(editor, project):
    await editor.start(MESH, "mesh.vert")
    await editor.shows("mesh.vert")
    editor.type("mesh.vert", "out vec2 uv", "flat out ivec2 uv")
    editor.type("mesh.vert", "position.xy", "ivec2(position.xy)")
    (here,), (there,) = (
        await editor.shows("mesh.vert", "type-mismatch"),
        await editor.shows("mesh.frag", "type-mismatch"),
    )
    assert (here.range.start.line, editor.marked(here, "mesh.vert")) == (3, "uv")
    assert here.severity == types.DiagnosticSeverity.Error and "`ivec2 uv`" in here.message
    assert [(each.location.uri, each.location.range) for each in there.related_information] == [
        (editor.uri("mesh.vert"), here.range)
    ]
    assert editor.name(here.related_information[0].location.uri) == "mesh.frag"

    editor.close("mesh.vert")
    await editor.shows("mesh.frag")
    assert tree(project.root) == {name: text.encode() for name, text in MESH.items()}


@pytest.mark.parametrize("kind", ["visual-studio-code", "neovim@0.11"])
async def test_a_column_counts_in_the_editors_units(editor, kind):
    await editor.start({"a.frag": b"\xef\xbb\xbf" + FRAGMENT.replace("\n", "\r\n").encode()}, "a.frag", kind=kind)
    editor.type("a.frag", "0.25", "/* é😀\f */ nothing")
    (found,) = await editor.shows("a.frag", "compile-error")
    before = editor.texts["a.frag"].split("\n")[3].partition("nothing")[0]
    units = len(before.encode()) if kind.startswith("neovim") else len(before) + 1
    assert found.range == types.Range(types.Position(3, units), types.Position(3, units + 7))


async def test_an_edit_to_a_header_shows_in_the_files_that_include_it(editor):
    await editor.start({"gain.glsl": HEADER, "a.frag": INCLUDER, "b.frag": INCLUDER}, "gain.glsl", "a.frag")
    await editor.shows("gain.glsl")
    editor.type("gain.glsl", "gain()", "loss()")
    for name in ("a.frag", "b.frag"):
        assert editor.marked((await editor.shows(name, "compile-error"))[0], name) == "gain"

    editor.type("gain.glsl", "loss() { return 0.25", "gain() { return nothing")
    (cause,) = await editor.shows("gain.glsl", "compile-error")
    await editor.shows("b.frag")
    (found,) = await editor.shows("a.frag", "compile-error")
    assert editor.marked(found, "a.frag") == "#include" and found.message.startswith("in gain.glsl:1: 'nothing'")
    assert found.related_information[0].location == types.Location(editor.uri("gain.glsl"), cause.range)


async def test_the_projects_defines_and_variants_count_and_a_build_after_the_save_compiles_nothing(editor, project):
    config = 'compile.defines.GAIN = 2\n[programs.mesh]\nstages = ["mesh.vert", "mesh.frag"]\nvariants.FOG = [0, 1]\n'
    fragment = FRAGMENT.replace("0.25", "\n#if FOG\nGAIN\n#else\n0\n#endif\n")
    await editor.start({**MESH, "mesh.frag": fragment, "shaderpipe.toml": config}, "mesh.frag")
    editor.type("mesh.frag", "GAIN", "GAIN * fog")
    (found,) = await editor.shows("mesh.frag", "compile-error")
    assert "those with FOG=1" in found.message
    editor.type("mesh.frag", "fog", "7")
    await editor.shows("mesh.frag")
    editor.save("mesh.frag")
    result = project.build()
    assert (result.ok, result.compiled, result.cached) == (True, 0, 3)


async def test_errors_in_the_config_show_there_and_the_server_outlives_them(editor):
    await editor.start({**MESH, "shaderpipe.toml": "[compile]\ndebug = false\n"}, "shaderpipe.toml", "mesh.frag")
    for old, new, marked in ("debug", "debig", "debig"), ("debig = false", "debug = fal", "fal"):
        editor.type("shaderpipe.toml", old, new)
        (found,) = await editor.shows("shaderpipe.toml", "config-error")
        assert editor.marked(found, "shaderpipe.toml") == marked
    (remark,) = await editor.shows("mesh.frag", None)
    assert "not checked" in remark.message and remark.severity == types.DiagnosticSeverity.Information
    assert await editor.hover("mesh.frag", "vec2 @uv") is None

    editor.type("shaderpipe.toml", "debug = fal", 'defines.pixel = "uv"')
    await editor.shows("shaderpipe.toml")
    await editor.shows("mesh.frag", "compile-error")


async def test_a_command_is_run_only_once_the_config_is_saved(editor, project):
    command = json.dumps([sys.executable, "-c", f"open({str(project.root / 'ran')!r}, 'w')", "{input}", "{output}"])
    await editor.start({"a.frag": FRAGMENT, "shaderpipe.toml": "# empty\n"}, "shaderpipe.toml", "a.frag")
    editor.type("shaderpipe.toml", "# empty", f"compile.glsl.compiler = {command}")
    (remark,) = await editor.shows("shaderpipe.toml", None)
    await editor.shows("a.frag")
    assert remark.message.startswith("Save this file") and not (project.root / "ran").exists()
    editor.save("shaderpipe.toml")
    await editor.shows("a.frag", "compile-error")
    assert (project.root / "ran").exists()


async def test_a_compiler_that_hangs_or_crashes_costs_only_its_own_text(editor, project):
    script = """\
import os, shutil, sys, time
text = open(sys.argv[1]).read()
if "hang" in text:
    open(sys.argv[4], "w").close()
    time.sleep(300)
if "crash" in text:
    os._exit(139)
shutil.copy(sys.argv[3], sys.argv[2])
"""
    assert project.write({"a.frag": FRAGMENT}).build().ok
    module, hung = shutil.copy(project.output / "spv/a.frag.spv", project.root / "module"), project.root / "hung"
    command = [sys.executable, str(project.root / "compile.py"), "{input}", "{output}", str(module), str(hung)]
    await editor.start({"compile.py": script, "shaderpipe.toml": f"compile.glsl.compiler = {json.dumps(command)}"})
    editor.open("a.frag", FRAGMENT + "// hang")
    await editor.until(hung.exists)
    editor.type("a.frag", "hang", "crash")
    await editor.shows("a.frag", "compile-error")
    editor.type("a.frag", "crash", "calm")
    await editor.shows("a.frag")


async def test_the_server_outlives_its_workers(editor):
    await editor.start(MESH, "mesh.frag")
    await editor.shows("mesh.frag")
    workers = [each for each in psutil.Process(editor.client._server.pid).children(True) if "-S" in each.cmdline()]
    assert workers
    for worker in workers:
        worker.kill()
    editor.type("mesh.frag", "0.25", "nothing")
    await editor.shows("mesh.frag", "compile-error")


async def test_a_burst_of_edits_is_answered_for_the_text_that_each_answer_names(editor):
    await editor.start({"a.frag": FRAGMENT.replace("0.25", "name1")}, "a.frag")
    await editor.shows("a.frag", "compile-error")
    for version in range(2, 301):
        editor.type("a.frag", f"name{version - 1}", f"name{version}")
    await editor.shows("a.frag", "compile-error")
    assert all(f"'name{version}'" in found[0].message for _, version, found in editor.published)
    assert len(editor.published) < 300


async def test_a_header_of_many_programs_reaches_them_all_and_the_open_one_first(editor):
    files = {f"s{number:02}.frag": INCLUDER.replace("1.0", f"{number}.0") for number in range(40)}
    await editor.start({"gain.glsl": HEADER, **files}, "s39.frag", "gain.glsl")
    await editor.shows("s39.frag")
    editor.type("gain.glsl", "gain()", "loss()")
    for name in files:
        await editor.shows(name, "compile-error")
    assert next(name for name, _, found in editor.published if found) == "s39.frag"


async def test_a_file_that_was_never_saved_joins_its_program(editor):
    await editor.start({"mesh.vert": VERTEX}, folder=None)
    editor.open("mesh.frag", FRAGMENT.replace("location = 0) in", "location = 3) in"))
    await editor.shows("mesh.frag", "missing-output")


async def test_a_change_on_disk_is_seen_with_no_word_from_the_editor(editor, project):
    await editor.start({"a.frag": INCLUDER}, "a.frag")
    await editor.shows("a.frag", "missing-file")
    project.write({"gain.glsl": HEADER})
    await editor.shows("a.frag")


async def test_each_file_has_the_nearest_config_and_one_outside_every_program_says_so(editor):
    files = {"one/shaderpipe.toml": "compile.defines.GAIN = 1", "two/pyproject.toml": "[tool.shaderpipe]"}
    files |= {f"{folder}/deep/a.frag": FRAGMENT.replace("0.25", "GAIN") for folder in ("one", "two")}
    await editor.start({**files, "one/water.fs": FRAGMENT}, "one/deep/a.frag", "two/deep/a.frag", "one/water.fs")
    await editor.shows("one/deep/a.frag")
    await editor.shows("two/deep/a.frag", "compile-error")
    (remark,) = await editor.shows("one/water.fs", None)
    assert "no program" in remark.message and "[programs." in remark.message


async def test_a_header_that_is_open_by_its_real_path_counts_through_a_link(editor, project):
    project.write({"real/gain.glsl": HEADER, "game/a.frag": INCLUDER, "game/shaderpipe.toml": ""})
    os.symlink(project.root / "real/gain.glsl", project.root / "game/gain.glsl")
    await editor.start({}, "real/gain.glsl", folder="game")
    await editor.shows("real/gain.glsl")
    editor.type("real/gain.glsl", "0.25", "nothing")
    await editor.shows("real/gain.glsl", "compile-error")


async def test_unsaved_text_stays_out_of_the_teams_cache(editor, project):
    config = '[cache]\nshared = "team"\nupload = true\n'
    await editor.start({**MESH, "shaderpipe.toml": config, "team/.keep": ""}, "mesh.frag")
    editor.type("mesh.frag", "0.25", "0.5")
    await editor.shows("mesh.frag")
    assert list(tree(project.root / "team")) == [".keep"]


async def test_a_project_inside_the_editors_folder_is_built_only_with_its_config(editor):
    files = {"game/shaderpipe.toml": 'compile.include_dirs = ["../common"]', "game/a.frag": INCLUDER}
    files |= {"common/gain.glsl": HEADER, "notes/try.frag": FRAGMENT.replace("0.25", "nothing")}
    await editor.start(files, "game/a.frag", "common/gain.glsl", "notes/try.frag")
    await editor.shows("notes/try.frag", "compile-error")
    editor.type("common/gain.glsl", "0.25", "0.5")
    await editor.shows("common/gain.glsl")
    assert {name for name, _, found in editor.published if found} == {"notes/try.frag"}
    assert await editor.definitions("common/gain.glsl", "@gain") == [("common/gain.glsl", 1, "gain")]


async def test_an_error_after_a_line_directive_is_marked_where_it_stands(editor):
    await editor.start({"a.frag": "#version 450\n#line 100\n\nvoid main() { nothing; }\n"}, "a.frag")
    (found,) = await editor.shows("a.frag", "compile-error")
    assert editor.marked(found, "a.frag") == "void main() { nothing; }"


async def test_another_tools_toml_gets_no_remark(editor):
    await editor.start({"shaderpipe.toml": "", "a.frag": FRAGMENT}, "a.frag")
    for name, text in ("Cargo.toml", 'sources = ["a"]'), ("pyproject.toml", '[tool.other]\nlibrary = "z"'):
        editor.open(name, text)
        await editor.shows(name)
