"""Whatever befalls a build, the next one is right and no worker outlives it."""

import errno
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from shaderpipe.coordinator import runner
from shaderpipe.coordinator.output import Output
from shaderpipe.files import disk
from shaderpipe.source import gather as preprocess
from support import processes
from support.project import COMMAND, FRAGMENT, VERTEX, Project, codes, floats, only, tree, wait_until

ON_WINDOWS = sys.platform == "win32"
KILLS = int(os.environ.get("SHADERPIPE_TEST_KILLS", "6"))
# Doubles at each of 40 levels, which keeps glslang busy for ever in little memory.
ENDLESS = "#version 450\n#define M0\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40)) + "M40\n"
# Overflows glslang's stack.
CRASHING = "#version 450\nvoid main() { float x = gl_FragCoord.x" + " + gl_FragCoord.x" * 200_000 + "; }"


def programs(count, mark=0):
    files = {f"p{n}.vert": VERTEX.replace("exposure", f"m{n}_{mark}") for n in range(count)}
    return files | {f"p{n}.frag": FRAGMENT.replace("0.25", f"{n}.{mark}") for n in range(count)}


def clean_outputs(project, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        shutil.rmtree(tmp_path / "clean", ignore_errors=True)
        patch.setenv("SHADERPIPE_CACHE_DIR", str(tmp_path / "clean/cache"))
        assert project.build(output=tmp_path / "clean/out").ok
    return tree(tmp_path / "clean/out")


def start(project, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return processes.start([*COMMAND, "build", *map(str, arguments)], cwd=project.root, **pipes, **options)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_build_that_is_ended_at_a_random_moment(project, tmp_path, how):
    chance = random.Random(how)
    for attempt in range(KILLS // 2):
        project.write(programs(40, attempt))
        build = start(project, ending=how)
        # It has begun to publish.
        journal = project.output / ".shaderpipe-lock"
        wait_until(lambda: build.poll() is not None or (disk.stamp(str(journal)) and os.path.getsize(journal)))  # noqa: B023
        workers = processes.workers(build)
        time.sleep(chance.uniform(0, 0.15))
        processes.send(build, how)
        assert b"Traceback" not in build.communicate()[1]
        wait_until(lambda: all(map(is_gone, workers)))  # noqa: B023
        if how == "SIGINT":
            assert [name for name in tree(project.output) if name.startswith(".")] == []
        for number in chance.sample(range(40), 20):  # What it had written for these is now an orphan.
            (project.root / f"p{number}.vert").unlink()
            (project.root / f"p{number}.frag").unlink()
        assert project.build().ok
        assert tree(project.output) == clean_outputs(project, tmp_path)


@pytest.mark.parametrize("command", ["build", "clean"])
def test_a_build_that_is_killed_before_it_publishes_leaves_nothing_for_long(project, command):
    assert project.write(programs(1)).build().ok
    build = start(project.write({"a.vert": ENDLESS}), ending="SIGKILL")
    (staging,) = wait_until(lambda: list(project.output.glob(".*-staged")))
    processes.send(build, "SIGKILL")
    build.communicate()
    (project.root / "a.vert").unlink()
    assert staging.exists() and project.run(command).returncode == 0 and not staging.exists()


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"] + ["SIGTERM"] * (not ON_WINDOWS))
def test_a_worker_in_a_hang_ends_with_its_parent(project, how):
    build = start(project.write({"a.vert": ENDLESS}), ending=how)
    (worker,) = wait_until(lambda: processes.workers(build))
    wait_until(lambda: worker.cpu_times().user > 0.5)
    processes.send(build, how)
    assert build.communicate()[1] == b"" and build.returncode == (processes.KILLED if how == "SIGKILL" else 130)
    wait_until(lambda: is_gone(worker))


@pytest.mark.parametrize(
    ("text", "code"), [(ENDLESS, "compiler-timeout"), (CRASHING, "compiler-crash")], ids=["hang", "crash"]
)
def test_a_hang_or_a_crash_costs_one_shader(project, text, code):
    if ON_WINDOWS and code == "compiler-crash":
        pytest.skip("Wine ends only the thread whose stack has overflowed")
    limit = 4 if code == "compiler-timeout" else 100
    project.write({**programs(10), "p3_bad.frag": text, "shaderpipe.toml": f"limits.compile_seconds = {limit}"})
    report = project.json("build", "-j", "1")
    assert [(found["code"], found["file"]) for found in report["diagnostics"]] == [(code, "p3_bad.frag")]
    assert len(project.manifest()["programs"]) == 10
    assert code == "compiler-timeout" or "Segmentation fault" in report["diagnostics"][0]["message"]


def test_a_worker_that_is_killed_from_outside_costs_nothing(project):
    build = start(project.write(programs(200)), "-j", "1")
    wait_until(lambda: processes.workers(build))[0].kill()
    assert build.communicate()[1] == b"" and build.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a nursery")
@pytest.mark.parametrize("born", [0, 1])
def test_a_nursery_that_is_killed_costs_nothing_and_a_hang_is_still_stopped(project, born):
    project.write({**programs(20), "bad.frag": ENDLESS, "shaderpipe.toml": "limits.compile_seconds = 4"})
    build = start(project, "-j", "1", "--format", "json")
    wait_until(lambda: build.children() and len(processes.workers(build)) >= born)
    workers = processes.workers(build)
    build.children()[0].kill()
    found = json.loads(build.communicate(timeout=120)[0])["diagnostics"]
    assert [(each["code"], each["file"]) for each in found] == [("compiler-timeout", "bad.frag")]
    assert len(project.manifest()["programs"]) == 20
    wait_until(lambda: all(map(is_gone, workers)))


# Ends the nursery between a fork and its word of that.
_DYING_NURSERY = """
import os, sys
from shaderpipe.cli import main
ours, fork = os.getpid(), os.fork
os.fork = lambda: pid if not (pid := fork()) or os.getpid() == ours else os._exit(1)
sys.exit(main())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a nursery")
def test_a_worker_that_its_nursery_never_announced_is_still_stopped(project):
    project.write({"bad.frag": ENDLESS, "shaderpipe.toml": "limits.compile_seconds = 1"})
    command = [sys.executable, "-c", _DYING_NURSERY, "build"]
    assert b"[compiler-timeout]" in subprocess.run(command, cwd=project.root, capture_output=True, timeout=120).stderr


@pytest.mark.parametrize("room", [0, 1, 7, 12, 16])
def test_a_disk_that_fills_up(project, tmp_path, monkeypatch, room):
    assert project.write(programs(2)).build().ok
    project.write(programs(3, mark=1))
    writes = iter(range(room))

    class Filling:
        def __init__(self, path, mode, **options):
            self.file = open(path, mode, **options)  # noqa: SIM115

        def __enter__(self):
            return self if "w" in self.file.mode else self.file

        def __exit__(self, *error):
            self.file.close()

        def write(self, data):
            self.file.write(data[:10])
            if next(writes, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            self.file.write(data[10:])

    with monkeypatch.context() as patch:
        patch.setattr(disk, "open", Filling, raising=False)
        result = project.build()
    assert "No space left" in result.diagnostics[-1].message and not result.ok
    assert [name for name, data in tree(project.output).items() if len(data) == 10] == []
    assert project.build().ok and tree(project.output) == clean_outputs(project, tmp_path)


def test_a_cache_that_cannot_be_written_costs_one_warning(project, tmp_path, cache_folder):
    cache_folder.write_text("a file, where the folder should be")
    result = project.write(programs(3)).build()
    assert result.ok and codes(result) == ["cache-unavailable"]
    assert tree(project.output) == clean_outputs(project, tmp_path)


def test_a_cache_that_takes_nothing_new_still_serves(project, tmp_path, cache_folder):
    assert project.write(programs(2)).build().ok
    old, other = tree(cache_folder), Project(tmp_path / "other").write(programs(3))
    assert other.build().ok
    for name in tree(cache_folder).keys() - old.keys():  # Permissions would not stop root.
        (cache_folder / name).unlink()
        (cache_folder / name).mkdir()
    shutil.rmtree(other.output)
    result = other.build()
    assert result.ok and result[1:] == (2, 4) and only(result).code == "cache-unavailable"


def test_workers_that_cannot_write_the_outputs_hand_them_over(project, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Output, "staging", lambda self: str(tmp_path / "absent"))
        assert project.write(programs(3)).build().diagnostics == ()
    assert tree(project.output) == clean_outputs(project, tmp_path)


@pytest.mark.parametrize("damage", ["empty", "flipped", "swapped"])
def test_a_corrupt_cache(project, tmp_path, cache_folder, damage):
    assert project.write(programs(3)).json()["ok"]
    stored = tree(cache_folder)
    others = [*list(stored.values())[1:], b"x"]
    for (name, data), other in zip(stored.items(), others, strict=True):
        flipped = data[:-9] + bytes(byte ^ 1 for byte in data[-9:])
        (cache_folder / name).write_bytes({"empty": b"", "flipped": flipped, "swapped": other}[damage])
    (project.output / "spv/p1.vert.spv").unlink()
    assert project.json()["compiled"] == 6
    assert tree(project.output) == clean_outputs(project, tmp_path)


def test_eight_builds_share_a_cache_that_keeps_evicting(project, tmp_path):
    padding = {f"p{n}.frag": FRAGMENT + f"// {n}\n" * 20_000 for n in range(12)}
    files = {**programs(12), **padding, "shaderpipe.toml": "cache.size_mib = 1\ncompile.debug = true"}
    checkouts = [Project(tmp_path / f"checkout {number}").write(files) for number in range(8)]
    for build in [start(checkout, "-j", "1") for checkout in checkouts]:
        assert build.communicate()[1] == b"" and build.returncode == 0
    wanted = clean_outputs(project.write(files), tmp_path)
    assert all(tree(checkout.output) == wanted for checkout in checkouts)


def test_two_builds_share_an_output_folder(project, tmp_path):
    other = Project(tmp_path / "other").write(programs(20, mark=1))
    wanted = [clean_outputs(each, tmp_path) for each in (project.write(programs(30)), other)]
    for _ in range(2):
        for build in [start(each, "-o", project.output) for each in (project, other)]:
            said = re.findall(rb"\[([a-z-]+)\]", build.communicate()[1])
            assert said in ([], [b"foreign-output"]) and build.returncode == 0
        assert tree(project.output) in wanted
    assert project.json()["ok"] and tree(project.output) == wanted[0]


def test_an_edit_during_a_compile(project, monkeypatch):
    project.write({"a.frag": FRAGMENT})
    submit = runner.Runner._submit

    def edit_and_submit(*arguments):
        project.edit("a.frag", "0.25", "0.75")
        submit(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(runner.Runner, "_submit", edit_and_submit)
        assert project.build().ok
    assert project.build().compiled == 1 and 0.75 in floats(project.output / "spv/a.frag.spv")
    assert project.write({"a.frag": FRAGMENT}).build().compiled == 0
    assert 0.25 in floats(project.output / "spv/a.frag.spv")


def test_a_shared_header_edited_after_the_build_chose_what_to_rebuild(project, tmp_path, monkeypatch):
    text = FRAGMENT.replace("450", '450\n#include "h.glsl"').replace("0.25", "BLUE")
    assert project.write({"a.frag": text, "b.frag": text, "h.glsl": "#define BLUE 0.5"}).build().ok
    gather = preprocess.Reader.gather

    def edit_and_gather(*arguments):
        project.write({"h.glsl": "#define BLUE 0.7"})
        return gather(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(preprocess.Reader, "gather", edit_and_gather)
        assert project.write({"a.frag": text + "\n"}).build().compiled == 1
    assert project.build().compiled == 1 and tree(project.output) == clean_outputs(project, tmp_path)


@pytest.mark.skipif(ON_WINDOWS, reason="Wine does not list the files that a process has open")
def test_a_config_edited_while_the_build_waits_for_the_output_folder(project):
    from shaderpipe.files.lock import locked

    assert project.write({"a.frag": FRAGMENT, "shaderpipe.toml": 'project.name = "one"'}).build().ok
    with locked(str(project.output / ".shaderpipe-lock")):
        build = start(project)
        wait_until(lambda: any(file.path.endswith("-lock") for file in build.open_files()))
        project.edit("shaderpipe.toml", "one", "two")
        time.sleep(0.05)
    build.communicate()
    assert project.run("build").returncode == 0 and project.manifest()["name"] == "two"


def test_a_changed_compiler(project, tmp_path):
    from shaderpipe.compilers.bundled import library_path

    library = tmp_path / "site/slangpy" / os.path.basename(library_path("glslang"))
    library.parent.mkdir(parents=True)
    (library.parent / "__init__.py").touch()
    shutil.copy(library_path("glslang"), library)
    environment = {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])}
    project.write({"a.frag": FRAGMENT})
    assert [project.json(env=environment)["compiled"] for _ in range(2)] == [1, 0]
    with library.open("ab") as file:
        file.write(b"another build of it")
    assert project.json(env=environment)["compiled"] == 1


def bomb(condition):
    twice = '{0}\n#include "h{2}"\n#include "h{2}"\n{1}\n'
    files = {f"h{n}": twice.format(*condition, n + 1) for n in range(50)}
    return {"a.vert": '#version 450\n#include "h0"\n', **files, "h50": "// " + "x" * 1000}


NESTED = "#version 450\nstruct S0 { int i; };\n" + "".join(f"struct S{n + 1} {{ S{n} s; }};\n" for n in range(300))
NESTED += "layout(binding = 0) buffer B { S300 s; };\nvoid main() {}"


@pytest.mark.parametrize(
    ("files", "limit"),
    [
        (bomb(("", "")), "64 MiB"),
        (bomb(("#ifndef NO", "#endif")), "64 MiB"),
        ({"a.vert": '#version 450\n#include "a.glsl"', "a.glsl": '#include "a.glsl"\n' * 9}, "128"),
        ({"a.vert": 65 << 20}, "64 MiB"),
        ({"a.vert": '#include "big"', "big": 100 << 30}, "64 MiB"),
        ({"a.vert.spv": 257 << 20, "shaderpipe.toml": 'programs.a.stages = ["a.vert.spv"]'}, "256 MiB"),
        (
            {
                "a.vert": VERTEX,
                "shaderpipe.toml": '[programs.a]\nstages = ["a.vert"]\n'
                + "".join(f"variants.A{n} = [0, 1]\n" for n in range(60)),
            },
            "65,536",
        ),
        (
            {"a.comp": NESTED},
            "255",
        ),
    ],
    ids=["bomb", "conditional bomb", "cycle", "source", "include", "module", "variants", "types"],
)
@pytest.mark.skipif(ON_WINDOWS, reason="needs setrlimit")
def test_each_limit_refuses_under_a_cap_on_memory_and_time(project, files, limit):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    project.write({name: "" if isinstance(content, int) else content for name, content in files.items()})
    for name, content in files.items():
        if isinstance(content, int):
            os.truncate(project.root / name, content)
    build = start(project, preexec_fn=cap)
    said = build.communicate()[1].decode()
    assert build.returncode == 1 and limit in said and "Traceback" not in said, said


@pytest.mark.skipif(ON_WINDOWS, reason="needs mkfifo and /dev/zero")
def test_an_include_that_is_a_pipe_or_a_device_is_not_read(project):
    os.mkfifo(project.root / "pipe")
    project.write({"a.vert": '#version 450\n#include "pipe"', "b.vert": '#version 450\n#include "/dev/zero"'})
    assert codes(project.build()) == ["missing-file"] * 2
