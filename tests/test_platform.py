"""What differs between Linux, Windows and macOS. Each test runs everywhere, and expects what is right for its disk."""

import os
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from watchdog.events import DirModifiedEvent, FileModifiedEvent

from shaderpipe.cache.shared_stores import Folder
from shaderpipe.cache.store import Store
from shaderpipe.compilers.glslang import library
from shaderpipe.files import disk
from shaderpipe.spirv.stage import Stage
from shaderpipe.watch.events import Listener
from shaderpipe.workers import kinds
from support.project import FRAGMENT, VERTEX, codes, only, tree
from support.tools import CASES, need

ON_WINDOWS = sys.platform == "win32"
WHITE = "float4 main() : SV_Target { return 1; }\n"


@pytest.fixture
def ignores_case(tmp_path):
    (tmp_path / "probe").touch()
    return (tmp_path / "PROBE").exists()


@pytest.mark.parametrize(
    ("name", "text"), [("a.frag", FRAGMENT), ("a.frag.hlsl", WHITE), ("a.slang", f'[shader("fragment")] {WHITE}')]
)
def test_each_language_builds_in_a_fresh_process(project, name, text):
    report = project.write({name: text}).json()
    assert (report["ok"], report["compiled"], report["diagnostics"]) == (True, 1, [])


def test_every_system_builds_the_modules_that_linux_did(project):
    stored = tree(CASES / "releases/1")
    project.write({name: data for name, data in stored.items() if not name.startswith("generated/")})
    assert project.json()["ok"]
    assert tree(project.root / "generated/spv") == tree(CASES / "releases/1/generated/spv")


@pytest.mark.parametrize("shader", ["a.frag", "a.frag.hlsl"])
def test_a_header_in_two_spellings_is_read_once(project, ignores_case, shader):
    includes = '#include "common.h"\n#include "Common.h"\n#include <COMMON.H>\n'
    text = FRAGMENT.replace("void main", includes + "void main") if shader == "a.frag" else includes + WHITE
    files = {shader: text, "common.h": "#pragma once\nfloat gain() { return 2.0; }\n"}
    assert project.write(files | {"shaderpipe.toml": '[compile]\ninclude_dirs = ["."]'}).build().ok == ignores_case


def test_a_declared_file_in_another_case_is_not_found_again(project, ignores_case):
    config = '[programs.mesh]\nstages = ["Shaders/A.vert"]\n'
    result = project.write({"shaders/a.vert": VERTEX, "shaderpipe.toml": config}).build()
    assert list(project.manifest()["programs"]) == ["mesh"] if ignores_case else codes(result) == ["config-error"]


def test_files_that_differ_only_in_case_stay_apart_where_they_can(project, ignores_case):
    if ignores_case:
        pytest.skip("this disk cannot hold both")
    text = FRAGMENT.replace("void main", '#include "a.h"\n#include "A.h"\nvoid main').replace("0.25", "ONE + TWO")
    assert project.write({"a.frag": text, "a.h": "#define ONE 1\n", "A.h": "#define TWO 2\n"}).build().ok


def test_an_extension_in_capitals_is_named_or_declared(project):
    found = only(project.write({"a.FRAG": FRAGMENT, "b.vert": VERTEX}).build())
    assert (found.severity, found.code, found.file) == ("warning", "skipped-file", "a.FRAG")
    assert not project.write({"shaderpipe.toml": '[programs.a]\nstages = ["b.vert", "a.FRAG"]'}).build().diagnostics


def hints_of(project, inputs, event):
    with closing(Listener()) as listener:
        listener.follow(inputs, str(project.root))
        listener.on_any_event(event)
        return listener.wait(5)


def test_the_watcher_hears_of_a_file_in_the_disks_spelling(project):
    included = str(project.write({"common.h": "//"}).root / "Common.h")
    assert hints_of(project, {included}, FileModifiedEvent(str(project.root / "common.h"))).paths == {included}


def test_the_watcher_lists_a_folder_again_when_macos_says_only_that_it_changed(project):
    searched = f"{project.root}/"
    hints = hints_of(project, {searched}, DirModifiedEvent(str(project.root)))
    assert hints.paths == {searched} and not hints.everything


def test_the_validator_and_the_linker_give_their_reasons(project):
    grid = "#version 450\nlayout(binding = 0) uniform sampler2D a[2][3];\nvoid main() { textureSize(a[1][2], 0); }"
    (error,) = (each for each in project.write({"a.comp": grid}).build().diagnostics if each.severity == "error")
    assert "VUID-StandaloneSpirv" in error.message

    module, _ = library.compile_text(FRAGMENT.encode(), "a", Stage.FRAGMENT, "vulkan1.2")
    with pytest.raises(library.ToolError, match="entry point"):
        library.link([module, module])


def test_a_file_that_is_being_read_can_be_deleted(tmp_path):
    (path := tmp_path / "é色").write_bytes(b"text")
    with disk.open_shared(str(path)) as file:
        path.unlink()
        assert file.readall() == b"text"
    with pytest.raises(FileNotFoundError):
        disk.open_shared(str(path))


def test_nothing_that_a_build_reads_is_kept_from_being_deleted(project, tmp_path):
    """Windows refuses a plain `open` of a file that is open for deletion, just as it refuses the reverse."""
    source = str(project.write({"a.frag": FRAGMENT}).root / "a.frag")
    stores = Store(str(tmp_path / "stores/own"), 1 << 20), Folder(str(tmp_path / "stores/team"), writing=True)
    for store in stores:
        store.put("0" * 32, b"entry")
    with ExitStack() as stack:
        for path in [source, *(tmp_path / "stores").rglob("0" * 32)]:
            stack.callback(os.close, os.open(path, os.O_RDONLY | getattr(os, "O_TEMPORARY", 0)))
        assert project.build().compiled == 1
        assert kinds.of_file(source, "vulkan1.2") == "bundled vulkan1.2 450"
        assert [store.get("0" * 32) for store in stores] == [b"entry"] * 2


@pytest.mark.parametrize("change", [os.replace, os.unlink], ids=["replaced", "removed"])
def test_a_build_waits_for_a_game_that_is_reading_a_pack(project, monkeypatch, change):
    assert project.write({"a.frag": FRAGMENT, "b.frag": FRAGMENT}).build().ok
    pack = project.output / "packs/a.pack"
    before = pack.read_bytes()
    project.edit("a.frag", "0.25", "0.5") if change is os.replace else (project.root / "a.frag").unlink()
    with pack.open("rb") as game:

        def then_the_game_lets_go(*paths):
            try:
                change(*paths)
            finally:
                if Path(paths[-1]) == pack:
                    game.close()

        monkeypatch.setattr(os, change.__name__, then_the_game_lets_go)
        assert not project.build().diagnostics and game.closed
    assert tree(pack.parent).get(pack.name) != before


def test_a_piped_path_is_one_that_an_editor_opens(project):
    assert project.write({"é色.frag": "#version 450\noops"}).run("build").stderr.startswith("é色.frag:2:1: error")


def test_a_crash_in_slang_fails_one_shader_with_no_traceback(project):
    crash = "struct A { float4 p : SV_Position; };\nstruct B : A { float2 uv : T; };\n"
    crash += "B main() { B b; b.p = 1; b.uv = 2; return b; }\n"
    report = project.write({"a.vert.slang": crash, "b.frag.hlsl": WHITE}).json("build", "-j1")
    (error,) = (each for each in report["diagnostics"] if each["severity"] == "error")
    assert error["code"] == "compiler-crash" and "Traceback" not in error["message"]
    assert report["updated"] == ["b"]


def test_a_path_that_windows_takes_literally(project):
    root = f"\\\\?\\{project.root}" if ON_WINDOWS else str(project.root)
    project.write({"deep/a.frag": FRAGMENT})
    assert project.json("build", root, "-o", os.path.join(root, "out"))["ok"]
    assert (project.root / "out/spv/deep/a.frag.spv").exists()


def test_a_program_named_as_a_device_fails_alone_on_windows(project):
    config = '[programs.aux]\nstages = ["a.vert"]\n'
    result = project.write({"a.vert": VERTEX, "b.frag": FRAGMENT, "shaderpipe.toml": config}).build()
    assert codes(result) == ["io-error"] * ON_WINDOWS
    assert list(project.manifest()["programs"]) == ["aux", "b"][ON_WINDOWS:]


@pytest.mark.skipif(ON_WINDOWS, reason="it cross-compiles")
def test_members_may_be_named_as_macros_of_windows(project):
    vertex = VERTEX.replace("float exposure;", "float DOUBLE_CLICK; int DEFAULT_QUALITY;")
    assert project.write({"a.vert": vertex}).build().ok
    text = '#include <windows.h>\n#include "shaders.h"\nshaders_a_Camera camera; int kept = DOUBLE_CLICK;\n'
    compiler = need("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32")
    command = [compiler, "-fsyntax-only", "-Wall", "-Werror", "-I", project.output / "include", "-xc", "-"]
    assert subprocess.run(command, input=text, text=True, capture_output=True).stderr == ""
