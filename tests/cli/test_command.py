import json
import os
import re
import signal
import subprocess
import sys

import pytest

from support.project import COMMAND, FRAGMENT, VERTEX, tree

GOOD = {"s/a.vert": VERTEX, "s/a.frag": FRAGMENT}
MISMATCHED = {**GOOD, "s/a.frag": FRAGMENT.replace("in vec2 uv", "flat in ivec2 uv")}


def test_a_good_build_sums_up_in_one_line(project):
    done = project.write(GOOD).run("build")
    assert (done.returncode, done.stderr) == (0, "")
    assert re.fullmatch(
        r"1 program ok: 2 compiled, 0 cached \([\d.]+ m?s\)", done.stdout.split("\nThe outputs are in ")[0]
    )


def test_an_error_shows_both_lines_and_a_hint_each_time(project):
    first, again = project.write(MISMATCHED).run("build"), project.run("build")
    assert (first.returncode, again.returncode, first.stderr) == (1, 1, again.stderr)
    rows = first.stderr.splitlines()
    assert rows[0].startswith("s/a.frag:2:36: error: ") and rows[0].endswith("[type-mismatch]")
    assert rows[1] == "    2 | layout(location = 0) flat in ivec2 uv;"
    assert rows[3].startswith("s/a.vert:4:31: note: ") and rows[6].startswith("  hint: ")
    assert first.stdout.startswith("1 of 1 program failed")


def test_paths_in_text_work_from_the_current_folder(project, tmp_path):
    project.write(MISMATCHED)
    done = subprocess.run([*COMMAND, "check", project.root], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.stderr.startswith(f"{project.root.name}/s/a.frag:2:36: error")


def test_json_is_one_line_with_the_contracts_keys(project):
    done = project.write(MISMATCHED).run("build", "--format", "json")
    assert done.stdout.count("\n") == 1 and done.stderr == ""
    report = json.loads(done.stdout)
    assert {"ok": False, "compiled": 2, "cached": 0}.items() <= report.items()
    (error,) = report["diagnostics"]
    assert {"severity": "error", "code": "type-mismatch", "file": "s/a.frag", "line": 2}.items() <= error.items()
    assert {"file": "s/a.vert", "line": 4}.items() <= error["related"][0].items()


def test_github_annotations_are_escaped(project):
    project.write({"a,b%.frag": "#version 450\n#error 100%\n"})
    row = project.run("check", "--format", "github").stdout.splitlines()[0]
    assert row == "::error file=a%2Cb%25.frag,line=2,col=1,title=compile-error::'#error': 100 %25"


def test_check_gives_the_verdict_and_writes_nothing(project):
    assert project.write(GOOD).run("check").returncode == 0
    assert project.write(MISMATCHED).run("check").returncode == 1
    assert set(tree(project.root)) == set(GOOD) and not (project.root / "build").exists()


def test_many_warnings_of_one_kind_are_counted_and_werror_fails(project):
    frag = "#version 450\nvoid main() {}"
    project.write(
        {f"p{n}.{extension}": text for n in range(8) for extension, text in (("vert", VERTEX), ("frag", frag))}
    )
    done = project.run("build")
    assert done.returncode == 0 and done.stderr.count("[unused-output]") == 3 and "5 unused-output" in done.stderr
    assert project.run("build", "--all-warnings").stderr.count("[unused-output]") == 8
    assert project.run("build", "--werror").returncode == 1


def test_one_fault_in_a_shared_include_is_reported_once(project):
    project.write({f"p{n}.frag": '#version 450\n#include "h"' for n in range(5)} | {"h": "\noops \x1b[2J;"})
    done = project.run("build")
    assert done.stderr.count("error:") == 1 and done.stderr.startswith("h:2:1: error") and "\x1b" not in done.stderr
    assert done.stdout.startswith("5 of 5 programs failed")


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["build", "nowhere"],
        ["watch", "nowhere"],
        ["build", "s/a.vert"],
        ["build", "-j", "0"],
        ["build", "-D", "1X=2"],
        ["build", "-D", "X=a\nb"],
        ["build", "--profile", "none"],
        ["build", "-o", "s/a.vert"],
        ["reflect", "nothing.spv"],
        ["reflect", "s"],
        ["init", "nowhere"],
    ],
)
def test_wrong_usage_exits_with_2(project, arguments):
    done = project.write(GOOD).run(*arguments)
    assert done.returncode == 2 and "error" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "`shaderpipe build` builds"),
        (["biuld"], "did you mean `build`?"),
        (["a.vert"], "the commands are build, cache, check, "),
        (["build", "--watch"], "run `shaderpipe watch`"),
        (["clean", "--werror"], "--werror; see `shaderpipe clean --help`"),
    ],
)
def test_a_mistyped_command_is_told_what_to_type(project, arguments, advice):
    done = project.run(*arguments)
    assert done.returncode == 2 and advice in done.stderr


def test_a_terminal_that_cannot_show_a_name(project):
    done = project.write({"影.frag": "#version 450\noops"}).run("build", env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 1 and done.stderr.startswith("\\u5f71.frag:2:1: error")


def test_init_writes_a_config_that_builds(project):
    vertex = VERTEX.replace("450", "450\n#include <common.glsl>")
    project.write({"gfx/pbr/a.vert": vertex, "gfx/pbr/a.frag": FRAGMENT, "gfx/b.frag": FRAGMENT, "lib/common.glsl": ""})
    assert "2 programs" in project.run("init").stdout
    text = (project.root / "shaderpipe.toml").read_text()
    assert 'sources = ["gfx"]' in text and 'name = "my_jeu_vid_o"' in text
    assert project.build(profile="release").ok and set(project.manifest()["programs"]) == {"pbr/a", "b"}
    assert project.run("init").returncode == 2 and (project.root / "shaderpipe.toml").read_text() == text
    project.write({"shaderpipe.toml": re.sub(r"(?m)^# (?=\[|\w+ =)", "", text)})
    assert project.build().ok and "example" in project.manifest()["programs"]


def test_reflect_compiles_a_source_with_its_projects_settings(project):
    config = 'compile.include_dirs = ["inc"]\ncompile.defines.SLOT = 5'
    project.write({"shaderpipe.toml": config, "inc/u.glsl": "layout(binding = SLOT) uniform U { float f; } u;"})
    project.write({"s/a.frag": FRAGMENT.replace("450", "450\n#include <u.glsl>"), "s/bad.frag": "#version 450\noops"})
    assert project.json("reflect", "s/a.frag")["entry_points"][0]["descriptors"][0]["binding"] == 5
    assert project.json("reflect", "s/a.frag", "-DSLOT=6")["entry_points"][0]["descriptors"][0]["binding"] == 6
    done = project.run("reflect", "s/bad.frag")
    assert done.returncode == 1 and done.stderr.startswith("s/bad.frag:2:1: error")


def test_the_stamp_is_touched_only_by_success(project):
    stamp = project.root / "build/stamp"
    assert project.write(MISMATCHED).run("build", "--stamp", stamp).returncode == 1 and not stamp.exists()
    project.write(GOOD)
    for _ in range(3):
        assert project.run("build", "--stamp", stamp).returncode == 0 and stamp.stat().st_mtime > 1
        os.utime(stamp, (1, 1))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_long_build_shows_progress_on_a_terminal(project):
    import pty

    slow = "#version 450\n#define M0\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40)) + "M40\n"
    project.write({"a.vert": slow, "shaderpipe.toml": "limits.compile_seconds = 2"})
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    subprocess.run([*COMMAND, "build"], cwd=project.root, stdout=theirs, stderr=theirs, env=environment, timeout=60)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert "Compiling" in shown and "0/1" in shown


@pytest.mark.skipif(sys.platform == "win32", reason="changes the process between fork and exec")
@pytest.mark.parametrize("oddity", ["no stdin", "no stdout", "no stderr", "children reaped", "folder gone"])
def test_odd_ways_to_be_started(project, tmp_path, oddity):
    (tmp_path / "here").mkdir()
    prepare = {
        "no stdin": lambda: os.close(0),
        "no stdout": lambda: os.close(1),
        "no stderr": lambda: os.close(2),
        "children reaped": lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        "folder gone": lambda: os.rmdir(tmp_path / "here"),
    }[oddity]
    command = [*COMMAND, "build", project.write(GOOD).root]
    done = subprocess.run(command, cwd=tmp_path / "here", preexec_fn=prepare, capture_output=True, timeout=60)
    assert b"Traceback" not in done.stderr and done.returncode == (2 if oddity == "folder gone" else 0)
