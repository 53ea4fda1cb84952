import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from support.project import FRAGMENT, VERTEX, Project, only, tree

FILES = {"a.vert": VERTEX, "a.frag": FRAGMENT, "deep/b.vert": VERTEX}


def times(project):
    return {name: (project.output / name).stat().st_mtime_ns for name in tree(project.output)}


def test_two_checkouts_give_the_same_bytes(project, tmp_path, monkeypatch):
    assert project.write(FILES).build().ok
    monkeypatch.setenv("SHADERPIPE_CACHE_DIR", str(tmp_path / "another cache"))
    other = Project(tmp_path / "elsewhere").write({name: text.replace("\n", "\r\n") for name, text in FILES.items()})
    assert other.json()["compiled"] == 3
    assert tree(project.output) == tree(other.output)


def test_the_manifest_lists_every_file(project):
    assert project.write(FILES).build().ok
    manifest = project.manifest()
    listed = {name for program in manifest["programs"].values() for name in program["files"]}
    assert listed | {*manifest["files"], "manifest.json"} == set(tree(project.output))
    assert manifest["format"] == 1 and manifest["programs"]["deep/b"]["identifier"] == "deep_b"


def test_a_body_edit_touches_no_header_no_module_and_no_other_program(project):
    assert project.write(FILES).build().ok
    before = times(project)
    project.edit("a.frag", "0.25", "0.75")
    assert project.build().compiled == 1
    touched = {name for name, time in times(project).items() if time != before[name]}
    assert [name for name in touched if name.endswith((".h", ".py", ".json", ".spv"))] == ["spv/a.frag.spv"]
    assert not any("deep" in name for name in touched)


@pytest.mark.parametrize("forget", [False, True])
def test_a_broken_program_keeps_its_outputs_while_others_go_on(project, cache_folder, forget):
    assert project.write(FILES).build().ok
    good, entry = tree(project.output), project.manifest()["programs"]["a"]
    project.edit("a.vert", "position.xy", "position.yx")
    project.edit("a.frag", "uv, 0.25", "vu, 0.25")
    project.write({"c.frag": FRAGMENT})
    if forget:
        shutil.rmtree(cache_folder)
    assert not project.build().ok
    now = tree(project.output)
    assert all(now[name] == good[name] for name in entry["files"]) and "spv/c.frag.spv" in now
    assert project.manifest()["programs"]["a"] == entry and b"shaders/a.h" in now["include/shaders.h"]


@pytest.mark.parametrize("forget", [False, True])
def test_a_program_that_is_gone_takes_only_its_own_files(project, cache_folder, tmp_path, forget):
    assert project.write(FILES).build().ok
    project.write({"build/shaders/spv/mine.spv": "mine", "build/shaders/notes.txt": "mine"})
    (project.root / "deep/b.vert").unlink()
    if forget:
        shutil.rmtree(cache_folder)
    assert project.build().ok and not (project.output / "spv/deep").exists()
    now = tree(project.output)
    assert now.pop("spv/mine.spv") == now.pop("notes.txt") == b"mine"
    assert project.run("clean").returncode == 0
    assert set(tree(project.output)) == {"spv/mine.spv", "notes.txt"}
    shutil.rmtree(project.output)
    assert project.build().ok and tree(project.output) == now


@pytest.mark.parametrize("name", ["manifest.json", "include/shaders.h", "spv/a.vert.spv"])
def test_a_file_that_is_not_ours_is_never_replaced(project, name):
    project.write({**FILES, f"build/shaders/{name}": '{"mine": true}'})
    for _ in range(2):
        assert "did not write it" in only(project.build()).message
    project.run("clean")
    assert tree(project.output)[name] == b'{"mine": true}'


@pytest.mark.parametrize("damage", [b"", b"{", b"[1]", None])
def test_a_damaged_manifest_is_mended_even_without_the_cache(project, cache_folder, tmp_path, damage):
    assert project.write(FILES).build().ok
    (project.output / "manifest.json").unlink()
    if damage is not None:
        (project.output / "manifest.json").write_bytes(damage)
    shutil.rmtree(cache_folder)
    project.edit("a.frag", "0.25", "0.75")
    assert project.build().ok
    mended = tree(project.output)
    assert mended.pop(".shaderpipe-aside/manifest.json", damage) == damage
    shutil.rmtree(project.output)
    assert project.build().ok and tree(project.output) == mended


def test_a_manifest_from_a_later_release_is_refused(project):
    assert project.write(FILES).build().ok
    project.edit("build/shaders/manifest.json", '"format": 1', '"format": 2')
    assert "format 2" in only(project.build()).message


def test_no_name_in_the_manifest_or_the_journal_reaches_outside(project, tmp_path):
    assert project.write({**FILES, "victims/x": "keep"}).build().ok
    os.symlink(project.root / "victims", project.output / "spv/link")
    names = ["../../victims/x", "spv/../../../victims/x", str(project.root / "victims/x"), "spv/link/x"]
    manifest = project.manifest()
    manifest["files"] += names
    manifest["programs"] |= {f"gone{n}": {"identifier": "gone", "files": [name]} for n, name in enumerate(names)}
    for command in ("build", "clean"):
        project.write({"build/shaders/manifest.json": json.dumps(manifest)})
        project.write({"build/shaders/.shaderpipe-lock": json.dumps(names)})
        assert project.run(command).returncode == 0
        assert (project.root / "victims/x").read_text() == "keep"


def test_python_never_imports_a_layout_from_stale_bytecode(project):
    show = [sys.executable, "-c", "import shaders.a; print(shaders.a.LAYOUT_HASH)"]
    hashes = set()
    project.write(FILES)
    for name in ("exposure", "exposurf", "exposurg"):
        project.write({"a.vert": VERTEX.replace("exposure", name)})
        assert project.build().ok
        os.utime(project.output / "python/shaders/a.py", (1e9, 1e9))
        hashes.add(subprocess.check_output(show, cwd=project.output / "python"))
    assert len(hashes) == 3
    assert project.run("clean").returncode == 0 and not project.output.exists()


def test_a_file_at_a_path_that_was_ours_is_set_aside(project):
    mine = {"build/shaders/manifest.json": '{"mine": 1}', "build/shaders/include/shaders.h": "mine"}
    assert project.write(FILES).build().ok
    shutil.rmtree(project.output)
    result = project.write(mine).build()
    assert result.ok and {found.code for found in result.diagnostics} == {"foreign-output"}
    assert project.run("clean").returncode == 0
    assert tree(project.output) == {
        ".shaderpipe-aside/manifest.json": b'{"mine": 1}',
        ".shaderpipe-aside/include/shaders.h": b"mine",
    }


def test_outputs_behind_a_link_are_removed_too(project, tmp_path):
    (tmp_path / "assets").mkdir()
    project.output.mkdir(parents=True)
    os.symlink(tmp_path / "assets", project.output / "spv")
    assert project.write(FILES).build().ok and len(tree(tmp_path / "assets")) == 3
    (project.root / "a.frag").unlink()
    assert project.build().ok and len(tree(tmp_path / "assets")) == 2


def test_a_rename_of_case_where_both_names_are_one_file(project):
    assert project.write({"Foo.vert": VERTEX}).build().ok
    with suppress(FileExistsError):  # The disk ignores case itself.
        os.link(project.output / "include/shaders/Foo.h", project.output / "include/shaders/foo.h")
    # In two steps, since Wine ignores a rename that changes only case.
    (project.root / "Foo.vert").rename(project.root / "between").rename(project.root / "foo.vert")
    assert project.build().ok and b"shaders_foo" in (project.output / "include/shaders/foo.h").read_bytes()


def test_the_main_header_includes_only_what_exists_after_the_project_is_renamed(project):
    assert project.write(FILES).build().ok
    assert not project.write({"a.frag": "oops", "shaderpipe.toml": 'project.name = "game"'}).build().ok
    assert b"game/a.h" not in tree(project.output)["include/game.h"]
    assert project.write(FILES).build().ok and b"game/a.h" in tree(project.output)["include/game.h"]


def test_the_revision_is_right_after_mending_a_program_that_failed_while_nothing_was_remembered(project, cache_folder):
    assert project.write(FILES).build().ok
    good = tree(project.output)
    shutil.rmtree(cache_folder)
    assert not project.write({"a.frag": "oops"}).build().ok
    assert project.write(FILES).build().ok and tree(project.output) == good
