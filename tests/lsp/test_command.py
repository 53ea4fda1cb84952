"""`shaderpipe lsp` as a process."""

import subprocess
import sys

import pytest_lsp

from support.editor import Editor
from support.project import COMMAND, FRAGMENT

WITHOUT_PYGLS = "import sys; sys.modules['pygls'] = None; from shaderpipe.cli import main; sys.exit(main())"


def test_a_build_needs_no_pygls_and_the_server_says_how_to_get_it(project):
    def run(command):
        return subprocess.run([sys.executable, "-c", WITHOUT_PYGLS, command], cwd=project.root, capture_output=True)

    project.write({"a.frag": FRAGMENT})
    assert run("build").returncode == 0
    done = run("lsp")
    assert (done.returncode, done.stdout) == (2, b"") and b"[lsp]" in done.stderr


def test_it_ends_with_its_editor_and_prints_nothing_else():
    done = subprocess.run([*COMMAND, "lsp", "--stdio"], input=b"", capture_output=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (1, b"", b"")


async def test_it_takes_a_builds_config_profile_and_defines(project):
    config = 'project.sources = ["../shaders"]\nprofiles.release.defines.A = 1'
    project.write({"tools/game.toml": config, "shaders/a.frag": FRAGMENT.replace("0.25", "A + B")})
    arguments = ["lsp", str(project.root / "tools/game.toml"), "--profile", "release", "-D", "B=2"]
    editor = Editor(await pytest_lsp.ClientServerConfig([*COMMAND, *arguments]).start(), project)
    try:
        await editor.start({}, "shaders/a.frag")
        await editor.shows("shaders/a.frag")
        editor.type("shaders/a.frag", "B", "C")
        await editor.shows("shaders/a.frag", "compile-error")
    finally:
        await editor.quit()
