"""A file that looks like a shader and is not built gets a note, whose lines build it."""

import pytest

from support.advice import tables
from support.project import FRAGMENT, VERTEX

COMPUTE = "#version 450\nlayout(local_size_x = 8) in;\nvoid main() {}\n"
PIXEL = "float4 main() : SV_Target { return 1; }\n"
HLSL = "float4 VSMain(float4 at : POSITION) : SV_Position { return at; }\n" + PIXEL.replace("main", "PSMain")
BOTH = "#version 450\n#ifdef VERTEX_SHADER\nvoid main() { gl_Position = vec4(0); }\n#endif\n"
BOTH += "#ifdef FRAGMENT_SHADER\nvoid main() {}\n#endif\n"

# The files, and the stages of each program that they should make.
LAYOUTS = {
    "two endings": ({"water.fs": FRAGMENT, "sprite_fs.glsl": FRAGMENT}, {"water": "frag", "sprite": "frag"}),
    "folders": (
        {"a/b.vs": VERTEX, "a/b.fs": FRAGMENT, "a/b.cs": COMPUTE, "c.vs": VERTEX, "c.fs": FRAGMENT, "d.fs": "// none"},
        {"a/b": "vert frag", "a/b_comp": "comp", "c": "vert frag"},
    ),
    "a partner that is found": ({"a.vert": VERTEX, "a.fsh": FRAGMENT}, {"a": "vert frag"}),
    "a name that is taken": ({"a.frag": FRAGMENT, "a.fs": FRAGMENT}, {"a": "frag", "a_frag": "frag"}),
    "names and text": (
        {"sky é/vertex.glsl": VERTEX, "sky é/fragment.glsl": FRAGMENT, "cs_sum.glsl": COMPUTE, "one.glsl": BOTH},
        {"sky é": "vert frag", "sum": "comp", "one": "vert frag"},
    ),
    "Slang with no mark": ({"a.slang": HLSL, "lib.slang": "float4 vertex(float4 a) { return a; }"}, {"a": "vert frag"}),
    "saved by Notepad": ({"a.frag.txt": FRAGMENT}, {"a": "frag"}),
    "HLSL": (
        {"mesh.hlsl": HLSL, "BlurPS.hlsl": PIXEL, "old.ps": PIXEL},
        {"mesh": "vert frag", "Blur": "frag", "old": "frag"},
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_lines_in_the_note_build_the_files(project, name):
    files, wanted = LAYOUTS[name]
    (note,) = project.write(files).json()["notes"]
    assert (note["severity"], note["code"]) == ("note", "skipped-file")
    report = project.write({"shaderpipe.toml": tables(note["hint"])}).json()
    assert report["notes"] == report["diagnostics"] == []
    programs = project.manifest()["programs"]
    assert {name: " ".join(each["label"] for each in entry["stages"]) for name, entry in programs.items()} == wanted


def test_in_pyproject_with_source_folders_and_a_pattern_of_its_own(project):
    config = '[tool.shaderpipe.project]\nsources = ["gpu"]\n'
    config += '[tool.shaderpipe.programs."*"]\nstages = [{ file = "gpu/*.cs", stage = "comp" }]\n'
    project.write({"pyproject.toml": config, "gpu/sum.cs": COMPUTE, "gpu/a.vs": VERTEX, "gpu/a.fs": FRAGMENT})
    (note,) = project.json()["notes"]
    assert project.write({"pyproject.toml": config + tables(note["hint"])}).json()["notes"] == []
    assert sorted(project.manifest()["programs"]) == ["a", "sum"]


def test_what_gets_no_note(project):
    project.write({"a.frag": '#version 450\n#include "body.glsl"\n', "body.glsl": "void main() {}\n"})
    project.write({"unused.glsl": "// void main() {}\nvec4 f() { return vec4(0); }", "old/b.fs": FRAGMENT})
    project.write({"unused.hlsl": "float4 pixel_size(float4 a) { return a; }", "game/Main.cs": "void main() {}"})
    project.write({"Program.fs": "[<EntryPoint>]\nlet main argv = 0", "shaderpipe.toml": 'project.exclude = ["old"]'})
    assert project.json()["notes"] == []
    assert project.write({"shaderpipe.toml": 'check.allow = ["skipped-file"]'}).json()["notes"] == []


def test_it_fails_no_build_and_is_never_stale(project):
    def noted():
        done = project.run("build", "--werror")
        assert done.returncode == 0
        return "body.glsl: note: this file looks like a shader" in done.stderr

    project.write({"a.frag": FRAGMENT, "body.glsl": "// void main() {}"})
    assert not noted()
    project.write({"body.glsl": "void main() {}"})
    assert noted() and noted()
    assert project.build(werror=True).diagnostics == ()
    assert "::notice file=body.glsl," in project.run("check", "--format", "github", env={"GITHUB_WORKSPACE": ""}).stdout
    project.write({"a.frag": '#version 450\n#include "body.glsl"\n'})
    assert not noted()
