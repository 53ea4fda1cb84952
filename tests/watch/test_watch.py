"""The real watcher, on real saves."""

import json
import os
import queue
import shutil
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest
from watchdog.events import EventsLostEvent

from shaderpipe.files.disk import patiently
from shaderpipe.watch.events import Listener
from support import dxbc, processes
from support.project import COMMAND, FRAGMENT, VERTEX, floats, tree, wait_until
from support.tools import CASES


class Watcher:
    def __init__(self, project, *arguments, ending="SIGKILL" if sys.platform == "win32" else "SIGINT"):
        self.project, self.ending = project, ending
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        self.process = processes.start([*COMMAND, "watch", *arguments], ending, cwd=project.root, **pipes)
        self.lines = queue.Queue()
        self.seen = []
        threading.Thread(target=lambda: [self.lines.put(line) for line in self.process.stdout], daemon=True).start()

    def line(self, wanted):
        while True:
            self.seen.append(self.lines.get(timeout=60))
            if wanted(self.seen[-1]):
                return self.seen[-1]

    def report(self, wanted=lambda report: True):
        return json.loads(self.line(lambda line: wanted(json.loads(line))))

    def settles(self, tmp_path):
        shutil.rmtree(tmp_path / "clean", ignore_errors=True)
        assert self.project.build(output=tmp_path / "clean").ok
        wanted = tree(tmp_path / "clean")

        def is_there():
            try:
                return tree(self.project.output) == wanted
            except FileNotFoundError:
                return False

        wait_until(is_there)

    def comes_to_rest(self):
        def rests():
            before = self.process.cpu_times()
            time.sleep(1.5)
            return self.process.cpu_times()[:2] == before[:2]

        wait_until(rests)

    def close(self):
        workers = processes.workers(self.process)
        processes.send(self.process, self.ending)
        self.process.wait(60)
        assert self.process.stderr.read() == ""
        wait_until(lambda: not any(worker.is_running() for worker in workers))


@pytest.fixture
def watch(project):
    started = []

    def start(*arguments):
        started.append(Watcher(project, *(arguments or ("--format", "json"))))
        return started[-1]

    yield start
    for watcher in started:
        watcher.close()


def by_rename(path, text):
    path.with_suffix(".tmp").write_text(text)
    patiently(os.replace, path.with_suffix(".tmp"), path)


def by_delete_and_create(path, text):
    path.unlink()
    time.sleep(0.02)
    path.write_text(text)


def by_truncate_pause_write(path, text, pause=0.02):
    with path.open("w") as file:
        time.sleep(pause)
        file.write(text)


def as_vim(path, text, backups=None):
    backup = (backups or path.parent) / f"{path.name}~"
    (path.parent / "4913").touch()
    (path.parent / "4913").unlink()
    os.rename(path, backup)
    path.write_text(text)
    backup.unlink()


@pytest.mark.parametrize("poll", [[], ["--poll"]], ids=["events", "poll"])
def test_every_way_of_saving_the_field_case(project, watch, tmp_path, poll):
    shutil.copytree(CASES / "field/includes-and-depfiles", project.root, dirs_exist_ok=True)
    project.write({"shaderpipe.toml": 'compile.include_dirs = ["override", "base"]'})
    watcher, module = watch("--format", "json", *poll), project.output / "spv/a.frag.spv"
    assert watcher.report()["ok"]
    ways = [by_rename, by_delete_and_create, by_truncate_pause_write, as_vim, lambda *save: as_vim(*save, tmp_path)]
    for level, save in enumerate(ways * 3, 2):
        save(project.root / "base/level.glsl", f"#define LEVEL {level}.0\n")
        assert watcher.report(lambda report: report["ok"])["updated"] == ["a"]
        assert floats(module) == [level / 2]
    (project.root / "base/level.glsl").write_text("")
    assert not watcher.report()["ok"] and floats(module) == [level / 2]
    project.write({"override/level.glsl": "#define LEVEL 1.0"})
    assert watcher.report()["ok"] and floats(module) == [0.5]


def test_new_renamed_and_deleted_files_and_folders(project, watch, tmp_path):
    project.write({"s/a.vert": VERTEX, "shaderpipe.toml": 'project.sources = ["s"]'})
    watcher, sources = watch(), project.root / "s"
    watcher.report()
    changes = [
        lambda: project.write({"s/a.frag": FRAGMENT}),
        lambda: project.write({"s/new/deep/b.frag": FRAGMENT}),
        lambda: project.edit("s/new/deep/b.frag", "0.25", "0.5"),
        lambda: os.rename(sources / "new", sources / "renamed"),
        lambda: project.edit("s/renamed/deep/b.frag", "0.5", "0.75"),
        lambda: os.rename(sources / "a.frag", sources / "c.frag"),
        lambda: os.rename(sources / "renamed", tmp_path / "away"),
        lambda: (shutil.rmtree(sources), project.write({"s/z.frag": FRAGMENT})),
        lambda: project.edit("s/z.frag", "0.25", "0.5"),
    ]
    for change in changes:
        change()
        watcher.settles(tmp_path)


def test_includes_outside_the_project_and_behind_links(project, watch, tmp_path):
    project.write({"a.frag": FRAGMENT.replace("450", '450\n#include "../engine/v.glsl"').replace("0.25", "BLUE")})
    watcher = watch()
    assert not watcher.report()["ok"]
    project.write({"../store/real.glsl": "#define BLUE 0.5"})
    (tmp_path / "engine").mkdir()
    os.symlink(tmp_path / "store/real.glsl", tmp_path / "engine/v.glsl")
    watcher.report(lambda report: report["ok"])
    time.sleep(1.5)  # Past the check that follows each build, so that only an event can tell.
    project.write({"../store/real.glsl": "#define BLUE 0.75"})
    assert watcher.report()["ok"] and 0.75 in floats(project.output / "spv/a.frag.spv")


def test_a_broken_config_is_waited_out(project, watch, tmp_path):
    project.write({"s/a.vert": VERTEX, "shaderpipe.toml": "[projct]"})
    watcher = watch()
    assert watcher.report()["diagnostics"][0]["code"] == "config-error"
    project.write({"shaderpipe.toml": 'programs.p.stages = ["s/a.vert", "s/later.frag"]'})
    watcher.report(lambda report: "later.frag" in report["diagnostics"][0]["message"])
    project.write({"s/later.frag": FRAGMENT})
    watcher.report(lambda report: report["ok"])
    project.write({"shaderpipe.toml": "= oops"})
    assert not watcher.report()["ok"] and (project.output / "spv/p.frag.spv").exists()
    project.edit("s/later.frag", "0.25", "0.5")
    project.write({"shaderpipe.toml": 'project.name = "game"'})
    watcher.settles(tmp_path)


def test_a_branch_switch_saves_during_builds_a_killed_compiler_and_another_build(project, watch, tmp_path):
    def branch(numbers, blue):
        for path in project.root.glob("*/*.frag"):
            path.unlink()
        project.write({f"d{n % 7}/p{n}.frag": FRAGMENT.replace("0.25", f"{blue}.{n}") for n in numbers})

    branch(range(200), 1)
    watcher = watch()
    watcher.report()
    branch(range(100, 300), 2)
    wait_until(lambda: processes.workers(watcher.process))[0].kill()
    for blue in range(20):
        project.write({"d3/p150.frag": FRAGMENT.replace("0.25", f"{blue}.0")})
        time.sleep(0.01)
    watcher.settles(tmp_path)
    assert project.run("build", "-DOTHER", "--profile", "x").returncode == 2
    project.write({"shaderpipe.toml": "profiles.x.debug = true"})
    assert project.run("build", "--profile", "x").returncode == 0
    project.edit("d3/p150.frag", "19.0", "20.0")
    watcher.settles(tmp_path)


def test_ctrl_c_ends_a_watcher_that_is_at_rest(project):
    with closing(Watcher(project.write({"a.frag": FRAGMENT}), "--format", "json", ending="SIGINT")) as watcher:
        watcher.report()
        watcher.comes_to_rest()
    assert watcher.process.returncode == 0


def test_lost_events_mean_that_everything_is_checked(tmp_path):
    with closing(Listener()) as listener:
        listener.follow({f"{tmp_path}/"}, str(tmp_path))
        listener.on_any_event(EventsLostEvent(str(tmp_path)))
        assert listener.wait(10).everything


def test_a_change_that_raises_no_event_is_found_after_the_next_save(project, watch, tmp_path):
    project.write({"a.frag": FRAGMENT, "b.frag": FRAGMENT})
    (tmp_path / "far").mkdir()
    os.link(project.root / "b.frag", tmp_path / "far/other name")
    watcher = watch()
    watcher.report()
    (tmp_path / "far/other name").write_text(FRAGMENT.replace("0.25", "0.5"))
    project.edit("a.frag", "0.25", "0.75")
    watcher.settles(tmp_path)


def test_it_ignores_its_outputs_and_other_files_and_then_rests(project, watch):
    project.write({"a.frag": FRAGMENT})
    watcher = watch()
    watcher.report()
    project.write({"notes.txt": "", ".a.frag.swp": "", "a.frag": FRAGMENT})
    watcher.comes_to_rest()
    assert watcher.lines.empty()


def test_the_terminal_shows_what_was_built_what_stands_and_what_moved(project, watch):
    project.write({"a.vert": VERTEX, "b.frag": FRAGMENT})
    watcher = watch("--format", "text")
    watcher.line(lambda line: "Watching" in line)
    project.edit("b.frag", "uv, 0.25", "vu, 0.25")
    watcher.line(lambda line: "1 error" in line)
    watcher.seen.clear()
    project.edit("a.vert", "mat4 view; float exposure;", "float exposure; mat4 view;")
    assert "rebuilt a; 1 error" in watcher.line(lambda line: "rebuilt" in line)
    said = "".join(watcher.seen)
    assert "b.frag:4:28: error" in said and "interface changed" in said and "exposure" in said


@pytest.mark.parametrize("output", ["assets/s", "assets"])
def test_sources_inside_the_output_folder(project, watch, output):
    project.write({"assets/s/a.frag": FRAGMENT, "shaderpipe.toml": 'project.sources = ["assets/s"]'})
    watcher = watch("--format", "json", "-o", output)
    watcher.report()
    watcher.comes_to_rest()
    project.edit("assets/s/a.frag", "0.25", "0.5")
    assert watcher.report()["compiled"] == 1


def test_it_rests_while_its_config_is_gone_or_a_source_is_too_large(project, watch):
    project.write({"a.frag.hlsl": "//" + "x" * (2 << 20), "shaderpipe.toml": "limits.source_mib = 1"})
    watcher = watch("shaderpipe.toml", "--format", "json")
    assert watcher.report()["diagnostics"][0]["code"] == "limit-exceeded"
    watcher.comes_to_rest()
    (project.root / "shaderpipe.toml").unlink()
    assert watcher.report()["diagnostics"][0]["code"] == "config-error"
    watcher.comes_to_rest()


def test_a_link_that_is_pointed_elsewhere_and_a_project_that_is_replaced(project, watch, tmp_path):
    project.write({"../sdk/1/inc/v.glsl": "#define BLUE 0.5", "../sdk/2/inc/v.glsl": "#define BLUE 0.75"})
    project.write({"a.frag": FRAGMENT.replace("450", '450\n#include "../sdk/now/inc/v.glsl"').replace("0.25", "BLUE")})
    os.symlink("1", tmp_path / "sdk/now")
    watcher = watch()
    watcher.report()
    watcher.comes_to_rest()
    os.symlink("2", tmp_path / "sdk/next")
    os.replace(tmp_path / "sdk/next", tmp_path / "sdk/now")
    assert watcher.report()["ok"] and 0.75 in floats(project.output / "spv/a.frag.spv")
    watcher.comes_to_rest()
    os.rename(project.root, tmp_path / "moved")
    project.write({"b.frag": FRAGMENT})
    watcher.settles(tmp_path)


def test_a_file_in_the_way_is_tried_again_at_the_next_save(project, watch):
    project.write({"a.frag": FRAGMENT, "b.frag": FRAGMENT, "build/shaders/spv/a.frag.spv": "mine"})
    watcher = watch()
    assert not watcher.report()["ok"]
    (project.output / "spv/a.frag.spv").unlink()
    project.edit("b.frag", "0.25", "0.5")
    assert watcher.report()["updated"] == ["a", "b"]


def test_the_idle_sweep_finds_an_edit_through_a_hard_link(project, watch, tmp_path):
    project.write({"a.frag": FRAGMENT})
    os.link(project.root / "a.frag", tmp_path / "other.frag")
    watcher = watch()
    watcher.report()
    watcher.comes_to_rest()
    (tmp_path / "other.frag").write_text(FRAGMENT.replace("0.25", "0.75"))
    wait_until(lambda: 0.75 in floats(project.output / "spv/a.frag.spv"))


def test_a_link_in_the_middle_of_a_chain_may_change(project, watch, tmp_path):
    for name, gain in ("one", 0.25), ("two", 0.5):
        (tmp_path / name).write_text(FRAGMENT.replace("0.25", str(gain)))
    (tmp_path / "current").symlink_to("one")
    (project.root / "a.frag").symlink_to(tmp_path / "current")
    watch().report()
    (tmp_path / "current").unlink()
    (tmp_path / "current").symlink_to("two")
    wait_until(lambda: (path := project.output / "spv/a.frag.spv").exists() and 0.5 in floats(path))
    (tmp_path / "two").write_text(FRAGMENT.replace("0.25", "0.75"))
    wait_until(lambda: 0.75 in floats(project.output / "spv/a.frag.spv"))


def test_a_mended_config_is_seen_when_it_lies_in_the_output_folder(project, watch):
    good = '[project]\nsources = ["shaders"]\noutput = "."\n'
    project.write({"shaders/a.frag": FRAGMENT, "shaderpipe.toml": good})
    watcher = watch()
    watcher.report()
    project.write({"shaderpipe.toml": "[project"})
    watcher.report(lambda report: not report["ok"])
    watcher.comes_to_rest()
    project.write({"shaderpipe.toml": good})
    assert watcher.report(lambda report: report["ok"])["diagnostics"] == []


def test_byte_code_is_watched_through_a_half_written_save(project, watch, tmp_path):
    dxbc.declare(project, dxbc.QUAD)
    watcher = watch()
    project.write({"quad_ps.cso": dxbc.case("quad_ps.cso")[:500]})
    assert "damaged" in watcher.report(lambda report: not report["ok"])["diagnostics"][0]["message"]
    project.write({"quad_ps.cso": dxbc.case("quad_ps_stripped.cso")})
    watcher.settles(tmp_path)
    assert "ps_b0" in (project.output / "include/game/a.h").read_text()


def test_a_file_that_a_pattern_matches_and_an_included_config_are_followed(project, watch):
    more = '[programs."*"]\nstages = [{ file = "*_ps.txt", stage = "fragment", defines = { K = 0.5 } }]\npartial = true'
    shader = FRAGMENT.replace("0.25", "K")
    project.write({"shaderpipe.toml": 'include = ["gen/more.toml"]', "gen/more.toml": more, "gen/a_ps.txt": shader})
    watcher = watch()
    assert watcher.report()["updated"] == ["a"]
    watcher.comes_to_rest()
    project.write({"gen/b_ps.txt": shader})
    watcher.report(lambda report: report["updated"] == ["b"])
    project.edit("gen/more.toml", "0.5 }", "0.75")
    watcher.report(lambda report: not report["ok"])
    project.edit("gen/more.toml", "0.75", "0.75 }")
    watcher.report(lambda report: report["updated"] == ["a", "b"])
    assert 0.75 in floats(project.output / "spv/b.frag.spv")


def test_an_undo_is_reported_as_one(project, watch):
    def save(text):
        watcher.seen.clear()
        by_rename(project.root / "a.vert", text)
        watcher.line(lambda line: line[:1].isdigit())
        return "".join(watcher.seen)

    project.write({"a.vert": VERTEX, "a.frag": FRAGMENT})
    watcher = watch("--format", "text")
    start = watcher.line(lambda line: line[:1].isdigit())[:8]
    watcher.line(lambda line: "from shaders import a" in line)
    wider = VERTEX.replace("mat4 view;", "vec4 eye; mat4 view;")
    assert "interface changed" in save(wider)
    said = save(VERTEX)
    assert f"interface restored: it is as it was at {start} (a)" in said and f"restored a, as at {start}" in said
    assert "changed" not in said and "running game" not in said
    assert "rebuilt a" in save(VERTEX.replace("1.0", "2.0"))
    assert "1 error" in save(VERTEX.replace("1.0", "oops"))
    assert "ok again" in save(VERTEX.replace("1.0", "2.0"))
    assert "interface changed" in save(wider), "a game that has run since the start cannot take it this time either"


def test_the_save_of_a_skipped_shader_is_answered(project, watch):
    project.write({"a.frag": '#version 450\n#include "body.glsl"\n', "body.glsl": "void main() {}"})
    watcher = watch()
    assert watcher.report()["notes"] == []
    for text in (FRAGMENT, FRAGMENT + "// saved again"):
        by_rename(project.root / "water.fs", text)
        assert [note["file"] for note in watcher.report()["notes"]] == ["water.fs"]
    by_rename(project.root / "a.frag", FRAGMENT)
    assert watcher.report()["notes"][0]["file"] == "body.glsl"
    by_rename(project.root / "body.glsl", "// no more")
    assert watcher.report()["notes"][0]["file"] == "water.fs"
