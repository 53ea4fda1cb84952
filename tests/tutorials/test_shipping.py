"""Runs the recipes of docs/shipping.md, and then each game away from its project."""

import shutil
import sys
from pathlib import Path

import pytest
from tutorials.reader import Page, Terminal

from support.bindings import Bindings
from support.tools import need, run

# Takes each of the runtime's late imports, a pack in a subfolder, and a program that no import statement names.
THOROUGH = """
import gfx, os, shutil, sys
assert getattr(gfx, "other").shaders().for_api("wgpu")["frag"].code
try:
    getattr(gfx, "other").Fog(densty=1)
except TypeError as error:
    assert "did you mean 'density'" in str(error)
reloader = gfx.Reloader(tint.program)
assert reloader.poll() == []
if sys.argv[1:]:
    before = tint.shaders()["frag"].code
    shutil.copytree(*sys.argv[1:], dirs_exist_ok=True)
    assert [change.safe for change in reloader.poll()] == [True] and tint.shaders()["frag"].code != before
    print("reloaded")
"""
OTHER = "#version 450\nlayout(binding = 0) uniform Fog { float density; } fog;\nvoid main() {}\n"


@pytest.fixture(scope="session")
def tools(machine, wheel, tmp_path_factory):
    """The variables of an active environment with shaderpipe and PyInstaller."""
    folder = tmp_path_factory.mktemp("tools")
    terminal = Terminal(folder, machine, folder)
    terminal.run(f"uv venv -q -p python3 && source .venv/bin/activate && uv pip install -q '{wheel}' pyinstaller")
    return terminal.env


@pytest.fixture
def recipe(wheel, project):
    """Saves the page's project, with more to ship, and gives a section."""
    page = Page("shipping.md", wheel)
    page.take("sh")
    (project.root / "shaders").mkdir()
    page.save_files(project.root)
    project.edit("shaderpipe.toml", "[project]", 'compile.apis = ["vulkan", "wgpu"]\n[project]')
    project.write({"shaders/other.frag": OTHER, "main.py": (project.root / "main.py").read_text() + THOROUGH})
    return lambda section=None: Page("shipping.md", wheel, section)


@pytest.fixture
def terminal(open_terminal, project, tools):
    return open_terminal(project.root, **tools)


def greeting(project):
    return f"{(project.output / 'spv/tint.frag.spv').stat().st_size} bytes of SPIR-V\n"


def ship(project, path, tmp_path):
    """Moves it out, and takes the project's outputs away."""
    shipped = shutil.move(project.root / path, tmp_path / f"shipped-{Path(path).name}")
    shutil.rmtree(project.root / "build")
    return shipped


def install(terminal):
    """The wheel, alone in an environment. Gives the command that runs the game there."""
    terminal.run("uv venv -q --clear player && uv pip install -q -p player dist/*.whl")
    return "player/bin/python -I main.py"


def test_a_pyinstaller_folder_runs_and_takes_new_packs(recipe, terminal, project, tmp_path):
    need("objdump", "binutils")
    assert terminal.run(recipe().take("sh")).endswith(expected := greeting(project))
    folder = ship(project, "dist/main", tmp_path)
    assert not {"numpy", "shaderpipe", "slangpy"} & {path.name for path in (folder / "_internal").iterdir()}
    project.edit("shaders/tint.frag", "1.0", "0.5")
    assert project.build().ok
    printed = run(folder / "main", project.output / "python/gfx/_packs", folder / "_internal/gfx/_packs", env={})
    assert printed == f"{expected}reloaded\n"

    shutil.rmtree(folder / "_internal/gfx/_packs")
    failed = terminal.attempt(f"'{folder}/main'")
    assert failed.returncode and "PackError: the pack of tint is missing" in failed.stdout
    (option,) = (line.strip() for line in failed.stdout.splitlines() if "--add-data" in line)
    assert any(f" {option} " in text for _, _, text in recipe("PyInstaller").blocks)


def test_a_single_file_runs_from_a_pyinstaller_that_has_no_shaderpipe(recipe, terminal, project, tmp_path):
    need("objdump", "binutils")
    terminal.run("uv venv -q freezer && uv pip install -q -p freezer pyinstaller && PATH=$PWD/freezer/bin:$PATH")
    assert terminal.run(recipe("PyInstaller").take("sh")).endswith(expected := greeting(project))
    assert run(ship(project, "dist/main", tmp_path), env={}) == expected


def test_a_setuptools_wheel_runs_with_the_games_own_package_too(recipe, terminal, project):
    page = recipe("A wheel, with setuptools")
    page.save_files(project.root)
    terminal.run(commands := page.take("sh"))
    assert terminal.run(install(terminal)) == greeting(project)

    project.edit("pyproject.toml", "where = [", 'where = ["src", ')
    project.edit("pyproject.toml", "[project]", f"{page.take('toml')}[project]")
    project.write({"src/game/__init__.py": "", "src/game/__main__.py": (project.root / "main.py").read_text()})
    shutil.rmtree(project.root / "build")
    terminal.run(commands)
    assert terminal.run(install(terminal).replace("main.py", "-m game")) == greeting(project)


def test_a_wheel_without_its_packs_names_the_lines_that_mend_it(recipe, terminal, project):
    page = recipe("A wheel, with setuptools")
    page.save_files(project.root)
    config = project.root / "pyproject.toml"
    config.write_text(config.read_text().partition("[tool.setuptools.package-data]")[0])
    terminal.run(commands := page.take("sh"))
    failed = terminal.attempt(install(terminal))
    assert failed.returncode and "PackError: the pack of tint is missing" in failed.stdout
    config.write_text(config.read_text() + failed.stdout.partition("add this to pyproject.toml:")[2])
    terminal.run(commands)
    assert terminal.run(install(terminal)) == greeting(project)


def test_uv_run_follows_the_shaders(recipe, open_terminal, project):
    page, terminal = recipe("uv"), open_terminal(project.root)
    page.save_files(project.root)
    command = page.take("sh")
    assert terminal.run(command).endswith(first := greeting(project))
    terminal.run(command)  # uv sees that the output folder has appeared.
    assert terminal.run(command) == first

    project.edit("shaders/tint.frag", "vec4(1.0)", "gl_FragCoord")
    assert terminal.run(command).endswith(greeting(project)) and greeting(project) != first
    (project.root / "shaders/other.frag").rename(project.root / "shaders/new.frag")
    assert terminal.run("uv run -q python -c 'import gfx; print(*gfx.PROGRAMS)'") == "new tint\n"
    shutil.rmtree(project.root / "build")
    assert terminal.run("uv run -q python -c 'import gfx; print(*gfx.PROGRAMS)'") == "new tint\n"
    project.write({"shaders/other.frag": "#version 450\noops"})
    failed = terminal.attempt(command)
    assert failed.returncode and "shaders/other.frag:2" in failed.stdout

    project.write({"shaders/other.frag": OTHER})
    terminal.run("uv run shaderpipe build && uv build")
    assert terminal.run(install(terminal)) == greeting(project)


def test_a_zip_file_runs(recipe, terminal, project, tmp_path):
    assert terminal.run(recipe("A zip file").take("sh")).endswith(expected := greeting(project))
    shutil.rmtree(project.root / "app")
    assert run(sys.executable, "-I", "-S", ship(project, "game.pyz", tmp_path)) == expected


def test_a_c_game_needs_no_file_beside_it(recipe, project, tmp_path):
    assert project.build().ok
    source = """
    #include <stdio.h>
    #include "gfx.h"
    int main(void) {
        shaderpipe_reloader reloader = shaderpipe_reloader_new("build/shaders/packs");
        shaderpipe_change change;
        shaderpipe_shader shaders[gfx_tint_SHADER_COUNT];
        if (shaderpipe_watch(&reloader, &gfx_tint_program, &gfx_tint_embedded, NULL)) return 1;
        if (shaderpipe_poll(&reloader, &change) || gfx_tint_shaders(&gfx_tint_embedded, shaders)) return 2;
        printf("%d bytes of SPIR-V\\n", (int)shaders[0].size);
    }
    """
    program, expected = Bindings(project.output, "gfx").link(source), greeting(project)
    assert run(ship(project, program, tmp_path), cwd=project.root) == expected
