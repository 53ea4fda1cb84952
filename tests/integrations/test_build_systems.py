"""The examples under real CMake, Meson and Make, in a folder with a space in its name."""

import os
import re
import shutil
import subprocess
import sysconfig

import pytest

from shaderpipe import __version__
from support.project import Project
from support.tools import CASES, REPOSITORY, need, run

EXAMPLES = REPOSITORY / "example_project" / "integrations"
GENERATORS = ("Ninja", "Ninja Multi-Config", "Unix Makefiles")
BLUR = "#version 450\nlayout(binding = 0) buffer Pixels { float first; } pixels;\nvoid main() { pixels.first = 1.0; }\n"


@pytest.fixture(autouse=True)
def command_on_path(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"])
    for name in ("MAKEFLAGS", "CMAKE_GENERATOR", "CMAKE_BUILD_TYPE"):
        monkeypatch.delenv(name, raising=False)


class Game(Project):
    def __init__(self, root, system, folder="build"):
        shutil.copytree(EXAMPLES / ("cmake" if system in GENERATORS else system), root, dirs_exist_ok=True)
        super().__init__(root)
        self.system, self.folder = system, self.root / folder
        self.script = {"meson": "meson.build", "make": "Makefile"}.get(system, "CMakeLists.txt")

    def configure(self, *options):
        need("make" if self.system in ("make", "Unix Makefiles") else "ninja")
        if self.system == "meson":
            run(need("meson"), "setup", self.folder, *options, cwd=self.root)
        elif self.system != "make":
            run(need("cmake"), "-G", self.system, "-B", self.folder, *options, cwd=self.root)
        return self

    def attempt(self, *options):
        commands = {"make": ["make"], "meson": ["ninja", "-C", self.folder]}
        command = [*commands.get(self.system, ["cmake", "--build", self.folder]), *options]
        return subprocess.run(
            command, cwd=self.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=300
        )

    def make(self, *options):
        """Build, and return what was done: "shaderpipe", "link", and the stem of each file that was compiled."""
        done = self.attempt(*options)
        assert done.returncode == 0, done.stdout
        steps = set(re.findall(r"(?:object |-c -o ).*?([a-z]+)(?:\.c|\.cpp)?\.o\b", done.stdout))
        patterns = {"shaderpipe": r"compiled, |Generating|Checking the headers", "link": r"Linking|-o build/game"}
        return steps | {step for step, pattern in patterns.items() if re.search(pattern, done.stdout)}

    def make_once(self):
        steps = self.make()
        assert self.make() == set(), "a second build ran something"
        return steps

    def play(self, configuration="Debug"):
        folder = self.folder / configuration if self.system == "Ninja Multi-Config" else self.folder
        return tuple(map(int, re.findall(r"\d+", run(folder / "game"))))

    def add_source(self, name, text):
        self.write({f"{name}.c": text})
        old, new = {
            "meson": ("'main.c'", f"'main.c', '{name}.c'"),
            "make": ("build/main.o", f"build/main.o build/{name}.o"),
        }.get(self.system, ("main.c", f"main.c {name}.c"))
        self.edit(self.script, old, new)


@pytest.mark.parametrize("system", [*GENERATORS, "meson", "make"])
def test_each_edit_rebuilds_what_it_must_and_no_more(project, system):
    game = Game(project.root, system).write({"shaders/blur.comp": BLUR})
    game.add_source("blur", '#include "game/blur.h"\nint blur_size = sizeof(game_blur_Pixels);\n')
    game.add_source("all", '#include "game.h"\nint tint_size = sizeof(game_tint_Tint);\n')
    game.add_source("plain", "int plain;\n")
    assert game.configure().make_once() == {"shaderpipe", "shaders", "main", "blur", "all", "plain", "link"}
    block, code = game.play()
    assert block == 16

    game.edit("shaders/tint.frag", "tint.colour *", "sqrt(tint.colour) *")
    assert game.make_once() == {"shaderpipe", "shaders", "link"}
    assert game.play()[1] > code

    game.edit("shaders/tint.frag", "float strength;", "float strength; vec4 glow;")
    assert game.make_once() == {"shaderpipe", "shaders", "main", "all", "link"}
    assert game.play()[0] == 32

    # A program that was not there when the build was configured, with an include outside `sources`.
    game.write({"shaders/new/late.comp": BLUR.replace("layout(", '#include "../../lib/more.glsl"\nlayout(')})
    game.edit("shaders/new/late.comp", "float first;", "float first; MORE")
    game.write({"lib/more.glsl": "#define MORE float second;\n"})
    game.edit("main.c", '"game/tint.h"', '"game/tint.h"\n#include "game/new_late.h"')
    game.edit("main.c", "sizeof(game_tint_Tint)", "sizeof(game_new_late_Pixels)")
    assert game.make_once() == {"shaderpipe", "shaders", "main", "all", "link"}
    before = game.play()[0]
    game.edit("lib/more.glsl", "float second;", "mat4 second;")
    assert game.make_once() == {"shaderpipe", "shaders", "main", "all", "link"}
    assert (before, game.play()[0]) == (8, 80)

    game.edit("shaders/tint.frag", "sqrt(", "squirt(")
    for _ in range(2):
        failed = game.attempt()
        assert failed.returncode != 0
        assert "shaders/tint.frag:11:18: error: " in failed.stdout
    game.edit("shaders/tint.frag", "squirt(", "sqrt(")
    assert game.make_once() == {"shaderpipe"}

    (game.root / "shaders/blur.comp").unlink()
    failed = game.attempt()
    assert failed.returncode != 0
    assert "game/blur.h" in failed.stdout


@pytest.mark.parametrize("system", ["Ninja", "make"])
def test_awkward_include_names_and_a_header_that_shadows_another(project, system):
    game = Game(project.root, system)
    shutil.copytree(CASES / "field" / "includes-and-depfiles", game.root / "case")
    includes = '[compile]\ninclude_dirs = ["case/override", "case/base"]'
    game.edit("shaderpipe.toml", '["shaders"]', f'["shaders", "case"]\n{includes}')
    game.configure().make_once()
    game.write({"case/shared code/grade #2.glsl": (game.root / "case/shared code/grade #2.glsl").read_bytes() + b"\n"})
    assert "shaderpipe" in game.make_once()
    shutil.copyfile(game.root / "case/override/level.glsl.later", game.root / "case/override/level.glsl")
    assert game.make_once() == {"shaderpipe", "shaders", "link"}

    (manifest,) = game.folder.rglob("manifest.json")
    shutil.rmtree(manifest.parent)
    game.make_once()
    assert manifest.exists()


@pytest.mark.parametrize(
    ("system", "folder"),
    [("Ninja", "."), ("Unix Makefiles", "."), ("meson", "out"), ("make", "build")],
)
def test_a_build_inside_the_source_folder_settles_and_sees_new_shaders(project, system, folder):
    game = Game(project.root, system, folder)
    game.edit("shaderpipe.toml", '["shaders"]', '["."]')
    (game.root / "shaders/tint.frag").rename(game.root / "tint.frag")
    game.configure()
    for _ in range(2):
        assert "shaders" in game.make()
        # A new program in a searched folder takes a look to tell from a new shader, and so does Ninja's rewritten log.
        later = [game.make() for _ in range(3)]
        assert set().union(*later) <= {"shaderpipe"}
        assert later[-1] == set()
        game.write({"blur.comp": BLUR})


def test_each_configuration_has_its_profile(project):
    game = Game(project.root, "Ninja Multi-Config").configure()
    game.make("--config", "Debug")
    game.make("--config", "Release")
    assert game.play("Release")[1] < game.play("Debug")[1]
    assert game.make("--config", "Debug") == game.make("--config", "Release") == set()


def test_another_build_type_changes_the_profile(project):
    game = Game(project.root, "Unix Makefiles").configure("-DCMAKE_BUILD_TYPE=Debug")
    game.make()
    debug = game.play()[1]
    game.configure("-DCMAKE_BUILD_TYPE=Release").make_once()
    assert game.play()[1] < debug


@pytest.mark.parametrize("system", ["Ninja", "meson"])
def test_a_project_with_no_c_compiler(project, system):
    game = Game(project.root, system)
    (game.root / "main.c").rename(game.root / "main.cpp")
    game.edit(game.script, "main.c", "main.cpp")
    if system == "meson":
        game.edit(game.script, "'c', ", "'cpp', ")
        game.edit(game.script, "c_std=c11", "cpp_std=c++17")
        game.edit(game.script, "['shaders.c']", "['shaders.cpp']")
    else:
        game.edit(game.script, "game C)", "game CXX)")
    game.configure().make_once()
    assert game.play()[0] == 16


def test_shaders_in_a_subdirectory_with_every_option(project):
    game = Game(project.root, "Ninja")
    call = "shaderpipe_add_shaders(game_shaders PROFILE $<$<CONFIG:Release>:release>)"
    game.edit(game.script, call, "add_subdirectory(gpu)")
    options = 'PATH ../shaderpipe.toml OUTPUT_DIRECTORY "my out" OPTIONS "-DMORE=vec4 glow" --werror'
    note = 'file(WRITE where.txt "${game_shaders_OUTPUT_DIRECTORY}")'
    game.write({"gpu/CMakeLists.txt": f"shaderpipe_add_shaders(game_shaders {options})\n{note}\n"})
    game.edit("shaders/tint.frag", "float strength;", "float strength; MORE;")
    game.configure().make_once()
    assert game.play()[0] == 32
    assert os.path.samefile((game.root / "gpu/where.txt").read_text(), game.folder / "gpu" / "my out")
    game.edit("shaders/tint.frag", "MORE;", "MORE; vec4 fog;")
    game.make_once()
    assert game.play()[0] == 48


def test_meson_in_a_subdirectory(project):
    game = Game(project.root, "meson")
    first, *middle, last = (game.root / "meson.build").read_text().strip().splitlines()
    game.write({"meson.build": f"{first}\nsubdir('gpu')\n{last}\n", "gpu/meson.build": "\n".join(middle)})
    game.edit("gpu/meson.build", "current_source_dir", "project_source_root")
    game.configure("--buildtype=release").make_once()
    game.edit("shaders/tint.frag", "float strength;", "float strength; vec4 glow;")
    game.make_once()
    assert game.play()[0] == 32


@pytest.mark.skipif(os.name == "nt", reason="lays out an environment as Linux and macOS do")
def test_cmake_takes_the_command_that_was_installed_with_the_module(project, tmp_path):
    module = tmp_path / "env/lib/python3.11/site-packages/shaderpipe/integrations/cmake"
    shutil.copytree(project.run("cmake-dir").stdout.strip(), module)
    (tmp_path / "env/bin").mkdir()
    command = shutil.copy(shutil.which("shaderpipe"), tmp_path / "env/bin")
    script = "cmake_minimum_required(VERSION 3.21)\nproject(x NONE)\nfind_package(shaderpipe REQUIRED)\n"
    project.write({"CMakeLists.txt": script + 'message(STATUS "${SHADERPIPE_EXECUTABLE}")\n'})
    assert command in run(need("cmake"), "-B", "build", f"-Dshaderpipe_DIR={module}", cwd=project.root)


def test_a_list_of_shaders_is_refused_with_advice(project):
    game = Game(project.root, "Ninja")
    game.edit(game.script, "game_shaders PROFILE", "game_shaders shaders/tint.frag PROFILE")
    with pytest.raises(AssertionError, match=r"does not know `shaders/tint\.frag`"):
        game.configure()


def test_the_manual_shows_the_examples():
    manual = (REPOSITORY / "docs" / "build-systems.md").read_text(encoding="utf-8")
    for file in ("cmake/CMakeLists.txt", "meson/meson.build", "make/Makefile", "hatch/pyproject.toml"):
        assert (EXAMPLES / file).read_text(encoding="utf-8") in manual


@pytest.mark.parametrize("system", ["Ninja", "Unix Makefiles"])
def test_a_build_comes_to_rest_after_a_shader_is_deleted(project, system):
    game = Game(project.root, system).write({"shaders/blur.comp": BLUR})
    game.configure().make_once()
    (game.root / "shaders/blur.comp").unlink()
    assert "shaderpipe" in game.make_once()


@pytest.mark.parametrize(("version", "found"), [("0.1", True), (f"{__version__} EXACT", True), ("99", False)])
def test_cmake_can_ask_for_a_version(project, version, found):
    game = Game(project.root, "Ninja")
    game.edit("CMakeLists.txt", "find_package(shaderpipe ", f"find_package(shaderpipe {version} ")
    done = subprocess.run([need("cmake"), "-B", game.folder], cwd=game.root, capture_output=True)
    assert (done.returncode == 0) == found
