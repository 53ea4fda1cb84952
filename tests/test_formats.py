"""What users have stored must open in every later release. The files in `cases/formats` are never regenerated."""

import json
import shutil
import sys

import pytest

from support.tools import CASES, run

pytestmark = pytest.mark.parametrize("stored", sorted((CASES / "formats").iterdir()), ids=lambda path: path.name)


def test_a_stored_pack_loads_through_new_bindings(project, stored):
    shutil.copytree(stored / "project", project.root, dirs_exist_ok=True)
    project.edit("mesh.frag", "uv.xyxy", "uv.yxyx")
    assert project.build().ok
    shutil.copy(stored / "mesh.pack", project.output / "python/game/_packs")
    script = "from game import mesh; print(bytes(mesh.shaders(LEVEL=3)['frag'].code).hex())"
    code = bytes.fromhex(run(sys.executable, "-c", script, cwd=project.output / "python"))
    assert code.startswith(b"\x03\x02\x23\x07") and code in (stored / "mesh.pack").read_bytes()


def test_a_stored_manifest_keeps_the_entry_of_a_program_that_now_fails(project, stored):
    shutil.copytree(stored / "project", project.root, dirs_exist_ok=True)
    before = (stored / "manifest.json").read_bytes()
    project.write({"build/shaders/manifest.json": before, "mesh.frag": "#version 450\noops"})
    assert [found.code for found in project.build().diagnostics] == ["compile-error"]
    assert project.manifest()["programs"] == json.loads(before)["programs"]
