"""A worker keeps what it derived for the last save, and must never take the next save for the same."""

from contextlib import closing

import pytest

from shaderpipe.config.settings import Request
from shaderpipe.coordinator.builder import Builder
from shaderpipe.interface.again import unless_same_as_last
from support.project import only, tree

SHADER = """#version 450
#define SCALE 0.0
layout(constant_id = 0) const float bias = 0.0;
layout(binding = 0) buffer Out { float x; };
void main() { x = bias + SCALE + float(MODE) + 7.0; }
"""
CONFIG = """[project]
name = "game"
[programs.a]
stages = ["a.comp"]
variants.MODE = [1, 2]
bindings.constants = ["SCALE"]
"""


@pytest.mark.parametrize(
    ("file", "old", "new", "changes_header"),
    [
        ("a.comp", "7.0", "8.0", False),
        ("a.comp", "bias = 0.0", "bias = -0.0", True),
        ("a.comp", "SCALE 0.0", "SCALE -0.0", True),
        ("a.comp", "float x;", "float x, y;", True),
        ("shaderpipe.toml", "[1, 2]", "[true, 2]", True),
    ],
)
def test_a_save_gives_what_a_clean_build_does(project, tmp_path, monkeypatch, file, old, new, changes_header):
    project.write({"a.comp": SHADER, "shaderpipe.toml": CONFIG})
    with closing(Builder(Request(str(project.root), jobs=1))) as watcher:
        assert watcher.run().result.ok
        before = tree(project.output)
        project.edit(file, old, new)
        assert watcher.run().result.ok
    monkeypatch.setenv("SHADERPIPE_CACHE_DIR", str(tmp_path / "empty"))
    assert project.run("build", "-o", str(tmp_path / "clean")).returncode == 0  # With workers of its own.
    assert (after := tree(project.output)) == tree(tmp_path / "clean")
    assert (before["include/game/a.h"] != after["include/game/a.h"]) == changes_header


def test_variants_keep_the_sign_of_a_default_of_zero(project):
    shader = SHADER.replace("bias = 0.0", "bias = MODE").replace("float(MODE)", "1.0")
    assert project.write({"a.comp": shader, "shaderpipe.toml": CONFIG.replace("1, 2", '"0.0", "-0.0"')}).build().ok
    reflections = project.manifest()["programs"]["a"]["reflection"]
    assert [repr(stage["spec_constants"][0]["default"]) for (stage,) in reflections] == ["0.0", "-0.0"]


def test_only_the_last_call_is_remembered():
    calls = []
    copy = unless_same_as_last(lambda items: calls.append(items) or list(items))
    assert [copy([1]), copy([1]), copy([2]), copy([1])] == [[1], [1], [2], [1]]
    assert calls == [[1], [2], [1]]


def test_a_watcher_stores_nothing_under_the_name_of_a_later_release(project, tmp_path, monkeypatch):
    (code := tmp_path / "code.py").write_text("one")
    monkeypatch.setattr("shaderpipe.coordinator.toolchain.own_files", lambda: [str(code)])
    project.write({"a.comp": SHADER, "shaderpipe.toml": "oops"})
    with closing(Builder(Request(str(project.root)))) as watcher:
        assert watcher.run().aborted
        project.write({"shaderpipe.toml": CONFIG})
        code.write_text("another")
        assert only(watcher.run().result).message == "shaderpipe has changed on disk since this process started"
    assert project.build().compiled == 2
