"""Depfiles as Make, Ninja and CMake really read them."""

import os
import subprocess
import sys
import time

import pytest

from shaderpipe.diagnostics import ShaderpipeError
from shaderpipe.integrations.depfile import write_depfile
from support.project import FRAGMENT
from support.tools import need, run

odd_names = pytest.mark.skipif(sys.platform == "win32", reason="Windows allows few of these names")

NAMES = [
    *(f"a{character}b" for character in " !\"#$%&'()*+,:;<=>?@[\\]^`{|}~\t\n\ré影"),
    *("a ", "a:", "a\\", "a(b)", "a (b) c", "a[b]", "a\\ b", "a\\#b", "a: b", "a$$b", "$(error injected)b"),
    "a\n\tfalse\nb",
]
STEP = "cp wanted {0} && touch stamp && echo RAN"
SCRIPTS = {
    "make": ("Makefile", f"stamp:\n\t@{STEP}\n-include {{0}}\n"),
    "ninja": ("build.ninja", f"rule r\n command = {STEP}\n depfile = {{0}}\n description = r\nbuild stamp: r\n"),
    "cmake": (
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.21)\nproject(x NONE)\n"
        f'add_custom_command(OUTPUT stamp COMMAND sh -c "{STEP}" DEPFILE {{0}} VERBATIM)\n'
        "add_custom_target(x ALL DEPENDS stamp)\n",
    ),
}


def builder(folder, tool, inputs):
    """A function that builds, and says whether the rule ran."""
    kind = tool if tool in SCRIPTS else "cmake"
    depfile = folder / ("rule.cmake.d" if kind == "cmake" else "rule.d")
    write_depfile(str(depfile), "stamp", list(map(str, inputs)))
    depfile.rename(folder / "wanted")
    name, text = SCRIPTS[kind]
    (folder / name).write_text(text.format(depfile.name))
    if kind == "cmake":
        run(need("cmake"), "-G", tool, ".", cwd=folder)
    command = [need("ninja" if tool.lower() == "ninja" else "make")]
    return lambda: "RAN" in run(*command, cwd=folder)


def set_age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


@pytest.mark.parametrize("tool", ["make", "ninja", "Ninja", "Unix Makefiles"])
@odd_names
def test_every_name_is_followed(tmp_path, tool):
    files = [tmp_path / "in" / name for name in NAMES]
    files[0].parent.mkdir()
    # A name that was read as a pattern would match this, and not itself.
    for file in (*files, tmp_path / "in" / "ab"):
        file.touch()
        set_age(file, 100)
    ran = builder(tmp_path / "build", tool, files)
    assert ran()
    assert not ran()
    for file in files:
        set_age(file, -100)
        assert ran(), file.name
        set_age(file, 100)
    assert not ran()
    for file in files:
        file.unlink()
    assert ran()


@pytest.mark.parametrize("tool", ["make", "ninja", "Ninja", "Unix Makefiles"])
def test_without_links_an_unspellable_name_reruns_the_rule(tmp_path, tool, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "symlink", refuse)
    (tmp_path / "a;b").touch()
    ran = builder(tmp_path / "build", tool, [tmp_path / "a;b"])
    assert [ran(), ran(), ran()] == [True] * 3


def listed(path):
    return [line[:-1] for line in path.read_text().split("\n\n")[1].splitlines()]


@odd_names
def test_usual_names_are_escaped_in_the_usual_way(tmp_path):
    (tmp_path / "a #1: $2").touch()
    write_depfile(str(tmp_path / "x.d"), "my stamp", [str(tmp_path / "a #1: $2")])
    name = rf"{tmp_path}/a\ \#1\:\ $$2"
    assert (tmp_path / "x.d").read_text() == f"my\\ stamp: \\\n  {name}\n\n{name}:\n"


def test_an_absent_file_is_stood_for_by_the_folder_where_it_would_appear(tmp_path):
    for folder in ("here", "real/deep", "there"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "here/dangling").symlink_to("../there/later")
    (tmp_path / "here/loop").symlink_to("loop")
    (tmp_path / "link").symlink_to("real/deep")
    inputs = ["here/no/such", "here/dangling", "here/loop", "link/../absent"]
    write_depfile(str(tmp_path / "x.d"), "stamp", [f"{tmp_path}/{name}" for name in inputs])
    assert listed(tmp_path / "x.d") == [f"{tmp_path}/{name}" for name in ("here", "real", "there")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_links_that_are_no_longer_needed_go(tmp_path):
    for name in ("a;b", "a=b"):
        (tmp_path / name).touch()
        write_depfile(str(tmp_path / "x.d"), "stamp", [str(tmp_path / name)])
    assert [link.resolve().name for link in (tmp_path / ".x.d.links").iterdir()] == ["a=b"]


def test_a_target_that_cannot_be_spelled_is_refused(tmp_path):
    with pytest.raises(ShaderpipeError, match="cannot spell"):
        write_depfile(str(tmp_path / "x.d"), "a;b", [])


def test_the_command_in_a_project_folder_that_cannot_be_spelled(tmp_path):
    root = tmp_path / "O'Brien's R&D = 100%"
    (root / "shaders").mkdir(parents=True)
    (root / "shaders" / "a.frag").write_text(FRAGMENT)
    command = f"'{sys.executable}' -m shaderpipe build shaders -o out --stamp stamp --depfile stamp.d"
    (root / "Makefile").write_text(f"stamp:\n\t{command}\n-include stamp.d\n")
    assert "1 compiled" in run(need("make"), cwd=root)
    assert subprocess.run(["make", "--question"], cwd=root).returncode == 0
    (root / "shaders" / "b.frag").write_text(FRAGMENT)
    assert "2 programs" in run("make", cwd=root)
