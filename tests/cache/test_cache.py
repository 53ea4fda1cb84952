import os
import shutil
import sys
import time

import pytest

from shaderpipe.cache import entry, keys
from shaderpipe.cache.store import Store
from shaderpipe.compilers.job import CompileJob, Outcome
from shaderpipe.config.settings import Compiler, Limits
from shaderpipe.diagnostics import Diagnostic, Related
from shaderpipe.files import disk
from shaderpipe.files.recorder import Files
from shaderpipe.source.sources import Sources
from shaderpipe.spirv.stage import Stage
from support.project import FRAGMENT, VERTEX, Project, floats, only

FILES = {"a.vert": VERTEX, "a.frag": FRAGMENT.replace("450", '450\n#include "h.glsl"'), "h.glsl": "#define ONE"}


def test_only_what_changed_is_compiled(project):
    assert project.write(FILES).build()[1:] == (2, 0)
    assert project.build()[1:] == (0, 2)
    os.utime(project.root / "a.vert")
    assert project.build()[1:] == (0, 2)
    assert project.write({"h.glsl": "#define TWO"}).build()[1:] == (1, 1)
    assert project.write({"h.glsl": "#define ONE"}).build()[1:] == (0, 2)


def test_a_fresh_checkout_with_a_warm_cache_compiles_nothing(project, tmp_path):
    assert project.write(FILES).build().ok
    assert Project(tmp_path / "clone").write(FILES).build()[1:] == (0, 2)


def test_a_vanished_include_is_a_miss_and_failures_are_not_stored(project):
    assert project.write(FILES).build().ok
    (project.root / "h.glsl").unlink()
    for _ in range(2):
        result = project.build()
        assert (only(result).code, result.compiled) == ("missing-file", 1)


def test_a_new_program_of_cached_stages_is_checked(project):
    project.write({**FILES, "b.vert": VERTEX.replace("out vec2 uv", "out float uv").replace(".xy", ".x")})
    assert project.build().ok
    result = project.write({"shaderpipe.toml": 'programs.c.stages = ["b.vert", "a.frag"]'}).build()
    assert result.compiled == 0 and not result.ok


def test_every_field_of_a_job_is_in_its_key():
    job = CompileJob(Sources("a", {}, {}, digest="1"), "glsl", Stage.VERTEX)
    others = {
        "sources": job.sources._replace(digest="2"),
        "language": "hlsl",
        "stage": Stage.FRAGMENT,
        "entry": "other",
        "target": "vulkan1.3",
        "defines": (("A", ""),),
        "debug": True,
        "probe": "folded",
        "compiler": Compiler(flags=("-w",)),
        "register_shifts": (("t", 1),),
        "libraries": (("l", b"1"),),
        "limits": Limits(include_depth=3),
        "resource_limits": (("MeshOutputVerticesEXT", 512),),
    }
    assert set(others) == set(job._fields)
    found = {keys.key_of(job._replace(**{name: value}), "c") for name, value in others.items()}
    assert len(found | {keys.key_of(job, "c"), keys.key_of(job, "another compiler")}) == len(others) + 2
    assert keys.digest_of({"a": "bc"}) != keys.digest_of({"ab": "c"})


def test_explain_names_the_cause(project):
    def explained(*arguments):
        return project.run("build", "--explain", *arguments).stdout.splitlines()[:-1]

    project.write({**FILES, "shaderpipe.toml": 'compile.include_dirs = ["inc"]'})
    assert explained()[0] == "a.frag: compiled, as it was not built here before"
    assert explained() == ["No shader, include or setting changed."]
    project.write({"h.glsl": "#define TWO"})
    assert explained() == ["a.frag: compiled, as h.glsl changed"]
    assert explained("-DFOG")[1] == "a.vert: compiled, as define FOG is new"
    assert explained("-j1")[1] == "a.vert: from the cache, as define FOG is no longer used"
    project.write({"inc/h.glsl": "#define TWO"})
    (project.root / "h.glsl").unlink()
    assert 'the file that "h.glsl" means in a.frag changed' in explained()[0]
    (project.output / "spv/a.vert.spv").unlink()
    assert explained() == ["a: written again, as its outputs or its settings changed"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no time of last change, as the manual says")
def test_an_edit_that_keeps_the_size_and_the_time(project):
    assert project.write({"a.frag": FRAGMENT}).json()["ok"]
    before = (project.root / "a.frag").stat()
    project.edit("a.frag", "0.25", "0.75")
    os.utime(project.root / "a.frag", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.json()["compiled"] == 1 and 0.75 in floats(project.output / "spv/a.frag.spv")


def test_a_stamp_is_not_trusted_until_the_file_is_clearly_older(tmp_path, monkeypatch):
    path, files = tmp_path / "f", Files({})
    path.write_text("one")
    monkeypatch.setattr(disk, "stamp_of", lambda status: 1)  # A clock too coarse to tell the two writes apart.
    monkeypatch.setattr(time, "time_ns", lambda: path.stat().st_ctime_ns + 1000)
    first = files.digest(str(path))
    path.write_text("two")
    assert files.digest(str(path)) != first and files.take_changed() == {str(path)}


def test_nothing_changed_is_answered_from_stats_alone(project):
    def imported():
        done = project.run("build", env={"PYTHONPROFILEIMPORTTIME": "1"})
        return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    project.write({**FILES, "shaderpipe.toml": 'project.name = "game"'})
    assert "pydantic" in imported()[1]
    said, modules = imported()
    # Windows reads files through ctypes.
    slow = {"pydantic"} if sys.platform == "win32" else {"pydantic", "ctypes"}
    assert "up to date" in said and not modules & {*slow, "argparse", "shaderpipe.coordinator.builder"}
    project.edit("a.frag", "0.25", "0.75")
    said, modules = imported()
    assert "1 compiled" in said and not modules & {*slow, "rich", "watchdog"}


@pytest.mark.parametrize("change", ["new shader", "new folder", "new config", "deleted output", "damaged output"])
def test_what_the_fast_path_notices(project, change):
    assert project.write({**FILES, "deep/x.txt": ""}).json()["ok"]
    assert project.json()["updated"] == []
    match change:
        case "new shader":
            project.write({"deep/b.frag": FRAGMENT})
        case "new folder":
            project.write({"new/deep/b.frag": FRAGMENT})
        case "new config":
            project.write({"shaderpipe.toml": "compile.debug = true"})
        case "deleted output":
            (project.output / "include/shaders/a.h").unlink()
        case "damaged output":
            (project.output / "spv/a.frag.spv").write_bytes(b"")
    assert project.json()["updated"]


def test_an_entry_is_verified():
    related = (Related("b.h", 1, "declared here"),)
    outcome = Outcome(b"words", (Diagnostic("warning", "compile-warning", "mind é", "a.frag", 3, related=related),))
    data = entry.encode("key", outcome)
    assert entry.decode("key", data) == outcome and entry.decode("another key", data) is None
    for at in range(len(data)):
        assert entry.decode("key", data[:at]) is None
        assert entry.decode("key", data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]) is None


def test_eviction_keeps_the_store_within_its_size_and_spares_what_was_used(cache_folder):
    store, names = Store(str(cache_folder), 10_000), [f"{number:032x}" for number in range(30)]
    for age, name in enumerate(names):
        store.put(name, bytes(1000))
        os.utime(cache_folder / "entries/0" / name, (age, age))
        assert store.get(names[0])
        store.keep_within_limit()
        assert store.usage().size <= 10_000
    assert store.get(names[-1]) and not store.get(names[1])


def test_builds_evict_to_the_configured_size(project, cache_folder):
    project.write({"shaderpipe.toml": "cache.size_mib = 1\ncompile.debug = true"})
    for number in range(5):
        assert project.write({"a.frag": FRAGMENT + f"// {number}\n" * 25_000}).build().compiled == 1
    assert 300_000 < Store(str(cache_folder), 0).usage().size <= 1 << 20


def test_stats_prune_and_clear_touch_only_our_files(project, cache_folder):
    assert project.write(FILES).build().ok
    store = Store(str(cache_folder), 0)
    store.put("f" * 32, bytes(2 << 20))
    os.utime(cache_folder / "entries/f" / ("f" * 32), (1, 1))
    (cache_folder / "entries/f/notes.txt").write_text("mine")
    assert "6 files, 2.1 MiB of 2,048 MiB" in project.run("cache", "stats").stdout
    assert project.run("cache", "prune", "--size-mib", "1").stdout == "Removed 1 file, 2.0 MiB\n"
    assert project.run("cache", "clear").returncode == 0 and store.usage() == (0, 0)
    assert (cache_folder / "entries/f/notes.txt").exists()
    shutil.rmtree(project.output)
    assert project.build().compiled == 2
