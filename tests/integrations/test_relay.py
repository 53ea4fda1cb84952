"""What the relay does apart from any build system."""

import os

import pytest

from shaderpipe.diagnostics import ShaderpipeError
from shaderpipe.integrations.relay import write_relay
from support.project import FRAGMENT, VERTEX


def relay(project):
    """Build and relay, and return the files that were written or touched."""
    folder = project.root / ".relay"
    for path in project.root.rglob("*"):
        os.utime(path, (1000, 1000))
    assert project.build().ok
    write_relay(str(project.output), str(folder / "s.c"))
    files = (path for path in folder.rglob("*") if path.is_file() and path.stat().st_mtime != 1000)
    return {path.relative_to(folder).as_posix() for path in files}


def test_the_declared_files_always_exist_and_change_only_with_a_cause(project):
    assert relay(project) >= {"s.c", *(f"s-{index}.h" for index in range(64))}
    project.write({"a.vert": VERTEX, "a.frag": FRAGMENT})
    assert "s-include/shaders/a.h" in relay(project)
    assert relay(project) == set()
    project.edit("a.frag", "0.25", "0.5")
    assert relay(project) == {"s.c"}


def test_a_renamed_project_leaves_no_header_behind(project):
    relay(project.write({"a.frag": FRAGMENT}))
    project.write({"shaderpipe.toml": '[project]\nname = "game"\n', ".relay/s-include/mine.h": "int mine;"})
    relay(project)
    headers = {path.name for path in (project.root / ".relay/s-include").rglob("*.h")}
    assert {"game.h", "a.h", "mine.h"} <= headers
    assert "shaders.h" not in headers
    assert not (project.root / ".relay/s-include/shaders/a.h").exists()


def test_a_users_file_is_not_replaced(project):
    project.write({"a.frag": FRAGMENT, ".relay/s.c": "int mine;"})
    with pytest.raises(ShaderpipeError, match="is in the way"):
        relay(project)
    assert (project.root / ".relay/s.c").read_text() == "int mine;"


def test_a_folder_with_no_build(project):
    done = project.run("relay", "nowhere", "s.c")
    assert done.returncode == 2
    assert "holds no finished build" in done.stderr
