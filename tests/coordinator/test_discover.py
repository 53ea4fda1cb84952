import errno
import os

from shaderpipe import build
from shaderpipe.config.load import load
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Request
from shaderpipe.coordinator.single import catalogue_of
from shaderpipe.files.recorder import Files
from support.project import FRAGMENT, VERTEX, codes, only


def programs(project, files):
    root = str(project.write(files if isinstance(files, dict) else dict.fromkeys(files, "")).root)
    plan = catalogue_of(Settings(load(root, Files({})), Request(root)), Files({}))
    assert not plan.diagnostics
    return {name: [shader.label for shader in program.shaders] for name, program in plan.programs.items()}


def test_stages_group_by_folder_and_stem(project):
    files = ["pbr/mesh.frag.glsl", "pbr/mesh.vert", "pbr/mesh.comp", "mesh.frag.hlsl", "blur.comp", "a.b.geom"]
    assert programs(project, [*files, "rt.rgen", "rt.rmiss", "rt.vert"]) == {
        "pbr/mesh": ["vert", "frag"],
        "pbr/mesh_compute": ["comp"],
        "mesh": ["frag"],
        "blur": ["comp"],
        "a.b": ["geom"],
        "rt": ["vert"],
        "rt_ray": ["rgen", "rmiss"],
    }


def test_what_is_not_searched(project):
    files = ["common.glsl", "a.vert.spv", "a.vert~", ".#a.vert", ".git/a.vert", "build/shaders/a.vert", "vert.glsl"]
    files += ["env/pyvenv.cfg", "env/lib/a.vert", "out/CMakeCache.txt", "out/a.vert", "node_modules/a.vert"]
    assert programs(project, files) == {}
    assert codes(project.build()) == ["no-shaders"]


def test_links_are_followed_but_not_in_circles(project, tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/a.vert").write_text("")
    os.symlink(tmp_path / "shared", project.root / "linked")
    os.symlink(project.root, tmp_path / "shared/back")
    os.symlink(".", project.root / "self")
    assert programs(project, ["b.frag"]) == {"b": ["frag"], "linked/a": ["vert"]}


def test_slang_files_by_their_entry_points(project):
    mark = '[shader("{}")] void {}() {{}}\n'.format
    files = {
        "lit.slang": mark("fragment", "shade") + mark("vertex", "place") + mark("compute", "cull"),
        "passes.slang": mark("compute", "first") + mark("compute", "second"),
        "rt.slang": mark("miss", "sky") + mark("miss", "shadow") + mark("raygeneration", "go"),
        "two.slang": mark("vertex", "v") + mark("fragment", "a") + mark("fragment", "b"),
        "library.slang": "float helper() { return 1; }",
    }
    assert programs(project, files) == {
        "lit": ["vert", "frag"],
        "lit_compute": ["comp"],
        "two_a": ["vert", "frag"],
        "two_b": ["vert", "frag"],
        "passes_first": ["comp"],
        "passes_second": ["comp"],
        "rt": ["rgen", "rmiss", "rmiss2"],
    }


def test_declared_files_are_not_discovered_again(project):
    config = 'project.sources = ["s", "s/deep"]\nprograms.a.stages = ["s/b.frag", "./s/a.vert"]'
    files = {"shaderpipe.toml": config, **dict.fromkeys(["s/a.vert", "s/a.comp", "s/b.frag", "s/deep/c.vert"], "")}
    assert programs(project, files) == {"a": ["vert", "frag"], "a_compute": ["comp"], "deep/c": ["vert"]}


def test_names_that_would_collide_fail_and_the_rest_are_built(project):
    result = project.write({"a-b.vert": VERTEX, "A_b.vert": VERTEX, "c.frag": FRAGMENT}).build()
    assert only(result).code == "name-collision" and "a-b.vert" in only(result).message
    assert (project.output / "spv/c.frag.spv").exists()


def test_two_files_for_one_stage(project):
    assert only(project.write({"a.vert": VERTEX, "a.vert.glsl": VERTEX}).build()).code == "name-collision"


def test_broken_links_hide_nothing_and_are_noticed_when_they_mend(project, tmp_path):
    os.symlink("loop", project.root / "loop")
    os.symlink(tmp_path / "vendor", project.root / "ext")
    assert [project.write({"a.frag": FRAGMENT}).json()["compiled"] for _ in range(2)] == [1, 0]
    assert project.write({"../vendor/b.frag": FRAGMENT}).json()["updated"] == ["ext/b"]


def test_a_folder_that_fails_to_be_listed_removes_nothing(project, monkeypatch):
    def failing(path):
        raise OSError(errno.EIO, os.strerror(errno.EIO), path)

    assert project.write({"a.frag": FRAGMENT}).build().ok
    monkeypatch.setattr("shaderpipe.files.disk.list_folder", failing)
    assert codes(project.build()) == ["io-error"] and (project.output / "spv/a.frag.spv").exists()


def test_the_parent_of_a_project_that_is_reached_through_a_link(project, tmp_path):
    project.write({"../common/a.frag": FRAGMENT, "shaderpipe.toml": 'project.sources = ["../common"]'})
    (tmp_path / "links").mkdir()
    os.symlink(project.root, tmp_path / "links/game")
    assert build(tmp_path / "links/game").compiled == 1


def test_folders_past_the_depth_limit(project):
    assert "deeper than 200" in only(project.write({"d/" * 202 + "a.frag": FRAGMENT}).build()).message
