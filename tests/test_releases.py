"""Both promises, held against each folder in `cases/releases`, which is never regenerated.

A folder has a project, the outputs that its release built from it, and programs written against that release, each
with what it printed then. The first is from commit 1e268b7.
"""

import json
import os
import shutil
import sys

import pytest

from support.bindings import need_header
from support.project import tree
from support.tools import CASES, need, run


@pytest.fixture(params=sorted((CASES / "releases").iterdir()), ids=lambda path: path.name)
def stored(request, project):
    shutil.copytree(request.param, project.root, dirs_exist_ok=True)
    project.output = project.root / "generated"
    return request.param


def printed(stored, name):
    return (stored / f"{name}.txt").read_text()


def compile_game(project, program):
    need_header("vulkan/vulkan.h", "libvulkan-dev")
    files = (project.root / "game.c", project.output / "src/game.c")
    run(need("gcc"), "-std=c11", "-Wall", "-Werror", "-I", project.output / "include", *files, "-o", program)
    return program


def play(project, package):
    return run(sys.executable, "-B", "play.py", cwd=project.root, env={**os.environ, "PYTHONPATH": str(package)})


def test_the_first_build_after_an_upgrade_knows_the_old_outputs_as_its_own(project, stored, tmp_path):
    result = project.build()
    assert result.ok and not result.diagnostics
    assert project.build(output=tmp_path / "clean").ok
    assert tree(project.output) == tree(tmp_path / "clean")
    assert tree(project.output).keys() >= tree(stored / "generated").keys()


def test_old_outputs_of_a_removed_shader_go(project, stored):
    (project.root / "shaders/sum.comp.hlsl").unlink()
    assert not project.build().diagnostics
    assert [name for name in tree(project.output) if "sum" in name] == []


def test_clean_removes_the_old_outputs(project, stored):
    assert project.run("clean").returncode == 0
    assert tree(project.output) == {}


def test_old_outputs_of_a_shader_that_now_fails_stay(project, stored):
    project.write({"shaders/mesh.frag": "#version 450\noops"})
    assert not project.build().ok
    before, after = tree(stored / "generated"), tree(project.output)
    assert all(after[name] == before[name] for name in before if "mesh" in name)
    assert project.manifest()["programs"]["mesh"] == json.loads(before["manifest.json"])["programs"]["mesh"]
    assert run(compile_game(project, project.root / "game"), project.output / "packs") == printed(stored, "game")
    assert play(project, project.output / "python") == printed(stored, "play")


def test_programs_written_against_the_release_still_work(project, stored, tmp_path):
    assert run(sys.executable, "tool.py", tmp_path / "release", cwd=project.root) == printed(stored, "tool")
    assert project.build().ok
    assert play(project, project.output / "python") == printed(stored, "play")
    game = compile_game(project, tmp_path / "game")
    assert run(game, project.output / "packs") == run(game, stored / "generated/packs") == printed(stored, "game")


def test_games_built_with_the_release_load_new_packs(project, stored, tmp_path):
    game = compile_game(project, tmp_path / "game")
    package = shutil.copytree(project.output / "python", tmp_path / "package")
    for name in ("mesh.frag", "sum.comp.hlsl", "copy.slang"):
        project.edit(f"shaders/{name}", "0.25", "0.75")
    assert project.build().ok
    old, new = tree(stored / "generated/packs"), tree(project.output / "packs")
    assert all(old[name] != new[name] for name in old)
    assert run(game, project.output / "packs") == printed(stored, "game")
    shutil.copytree(project.output / "packs", package / "game/_packs", dirs_exist_ok=True)
    assert play(project, package) == printed(stored, "play")
