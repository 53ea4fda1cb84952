"""What cannot be read, decoded or honoured gets a diagnostic, and its last good outputs stay."""

import os

import pytest

from support.project import FRAGMENT, codes, floats, only, tree

SLANG = 'RWStructuredBuffer<float> r;\n[shader("compute")] [numthreads(1, 1, 1)] void main() { r[0] = 0.25; }\n'
HLSL = "RWStructuredBuffer<float> r;\n[numthreads(1, 1, 1)] void main() { r[0] = GAIN; }\n"


@pytest.mark.parametrize(
    "spoilt",
    [
        SLANG.encode("utf-16"),
        SLANG + "// pad\n" * 200_000,
        "#ifdef OPEN\n" + SLANG,
        "/* open\n" + SLANG,
        '#include "absent.h"\n' + SLANG,
    ],
    ids=["UTF-16", "too large", "no #endif", "open comment", "absent include"],
)
def test_a_slang_file_whose_entry_points_cannot_be_told(project, spoilt):
    assert project.write({"a.slang": SLANG, "shaderpipe.toml": "[limits]\nsource_mib = 1\n"}).build().ok
    wanted = tree(project.output)
    result = project.write({"a.slang": spoilt}).build()
    assert not result.ok and result.diagnostics[0].file == "a.slang"
    assert tree(project.output) == wanted
    assert not project.write({"a.slang": SLANG}).build().diagnostics


def test_lines_may_end_in_a_carriage_return_alone(project):
    assert project.write({"a.slang": f"// comment\n{SLANG}".replace("\n", "\r")}).build().ok
    assert 0.25 in floats(project.output / "spv/a.comp.spv")


def test_an_entry_point_that_cannot_be_built_is_named(project):
    inner = 'struct More { [shader("vertex")] static float4 inner() : SV_Position { return 1; } }\n'
    result = project.write({"a.slang": SLANG + inner}).build()
    assert result.ok and only(result).code == "skipped-entry-point"


def test_an_entry_point_in_a_namespace_gets_a_hint_that_works(project):
    found = only(project.write({"a.slang": f"namespace Name {{ {SLANG.replace('main', 'go')} }}"}).build())
    stage = f'{{ file = "a.slang", stage = "compute", {found.hint[found.hint.index("entry =") :]} }}'
    assert project.write({"shaderpipe.toml": f"[programs.a]\nstages = [{stage}]"}).build().ok


def test_an_entry_point_is_there_only_if_its_branch_is_live(project):
    project.write({"a.slang": SLANG + '#ifdef EXTRA\n[shader("vertex")] void extra() {}\n#endif\n'})
    for defines, modules in ({}, 1), ({"EXTRA": 1}, 2), ({}, 1):
        assert project.build(defines=defines).ok
        assert len(tree(project.output / "spv")) == modules


def test_a_folder_that_cannot_be_listed(project, monkeypatch):
    assert project.write({"a.frag": FRAGMENT, "locked/b.frag": FRAGMENT}).build().ok
    wanted, scandir = tree(project.output), os.scandir

    def refusing(path):
        if os.path.normpath(path) == str(project.root / "locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    project.write({"locked/notes.txt": ""})
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        found = only(project.build())
    assert (found.severity, found.code) == ("error", "io-error") and "locked" in f"{found.file} {found.message}"
    assert tree(project.output) == wanted
    assert not project.build().diagnostics


def test_each_flag_is_honoured_or_named(project):
    config = '[compile.glsl]\nflags = [\n"-DGAIN=0.75",\n"--nonsense",\n]\n'
    result = project.write({"a.frag": FRAGMENT.replace("0.25", "GAIN"), "shaderpipe.toml": config}).build()
    found = only(result)
    assert (found.severity, found.code, found.line) == ("warning", "ignored-setting", 4)
    assert "--nonsense" in found.message and 0.75 in floats(project.output / "spv/a.frag.spv")


def test_an_include_that_a_macro_names_is_followed(project):
    project.write({"a.comp.hlsl": f'#define FILE "gain.hlsli"\n#include FILE\n{HLSL}'})
    for gain in (0.25, 0.75):
        assert project.write({"gain.hlsli": f"#define GAIN {gain}\n"}).build().ok
        assert gain in floats(project.output / "spv/a.comp.spv")


@pytest.mark.parametrize(("condition", "expected"), [(1, ["limit-exceeded"]), (0, [])])
def test_includes_that_are_too_deep_matter_only_if_they_are_live(project, condition, expected):
    project.write({f"h{level}.h": f'#include "h{level + 1}.h"\n' for level in range(200)} | {"h200.h": ""})
    text = f'#if {condition}\n#include "h0.h"\n#endif\n{HLSL}'
    assert codes(project.write({"a.comp.hlsl": text}).build(defines={"GAIN": 1})) == expected


def test_names_in_another_alphabet_do_not_collide(project):
    assert project.write({"вода.frag": FRAGMENT, "небо.frag": FRAGMENT}).build().ok
    assert len({program["identifier"] for program in project.manifest()["programs"].values()}) == 2


def test_a_warning_from_the_cache_is_the_same_warning(project, tmp_path):
    text = SLANG + "#define TWICE 1\n#define TWICE 2\n"
    fresh = project.write({"a.slang": text}).build()
    cached = project.build(output=tmp_path / "elsewhere")
    assert only(fresh).related and cached.compiled == 0
    assert cached.diagnostics == fresh.diagnostics == project.build().diagnostics


def test_debug_information_follows_the_include_folders(project, tmp_path, monkeypatch):
    config = '[compile]\ninclude_dirs = ["one"]\ndebug = true\n[compile.hlsl]\nflags = ["-g2"]\n'
    files = {"a.comp.hlsl": f"#include <gain.h>\n{HLSL}", "one/gain.h": "#define GAIN 2\n", "two/other.h": ""}
    assert project.write(files | {"shaderpipe.toml": config}).build().ok
    project.edit("shaderpipe.toml", '"one"', '"one", "two"')
    assert project.build().ok
    monkeypatch.setenv("SHADERPIPE_CACHE_DIR", str(tmp_path / "empty"))
    assert project.build(output=tmp_path / "clean").ok and tree(project.output) == tree(tmp_path / "clean")
