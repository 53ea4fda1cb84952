"""What a newcomer is told: how to use the outputs, which config is not used, and a name that is free."""

import re
import sys
import tomllib

import pytest

from support.project import FRAGMENT, Project
from support.tools import need, run

CONFIG = '[project]\nname = "game"\nsources = ["shaders"]\n'


def test_the_first_build_says_how_to_import_and_no_later_one_does(project):
    assert "import" not in project.write({"shaders/a.frag": "wrong"}).run("build").stdout
    said = project.write({"shaders/a.frag": FRAGMENT}).run("build").stdout
    assert "Python takes the folder shaders/ for the package" in said
    run(sys.executable, "-c", "\n".join(re.findall(r"(?m)(?:import sys|from \w+ import).*", said)), cwd=project.root)
    assert project.run("build").stdout.count("\n") == 1
    assert project.write({"shaders/b.frag": FRAGMENT}).run("build").stdout.count("\n") == 1


def test_it_says_how_to_compile_and_only_of_what_is_generated(project):
    said = (
        project.write({"shaders/a.frag": FRAGMENT, "shaderpipe.toml": CONFIG + 'generate = ["c"]'}).run("build").stdout
    )
    assert "Python" not in said
    line, folder, source = re.search(r"(#include .*), with (.*) on the include path\s+Compile (\S+)", said).groups()
    project.write({"main.c": line + "\nint main(void) { return 0; }\n"})
    run(need("cc"), "main.c", source, f"-I{folder}", cwd=project.root)


@pytest.mark.parametrize("arguments", [("build", "--stamp", "done"), ("build", "--format", "json"), ("check",)])
def test_a_tool_is_not_told(project, arguments):
    assert project.write({"a.frag": FRAGMENT}).run(*arguments).stdout.count("\n") == 1


@pytest.mark.parametrize(
    ("folder", "more", "name"),
    [
        ("rocket", {}, "rocket"),
        ("rocket", {"src/Rocket/__init__.py": ""}, "rocket_shaders"),
        ("rocket", {"rocket.py": "", "rocket_shaders.h": ""}, "rocket_shaders2"),
        ("json", {}, "json_shaders"),
        ("pydantic", {}, "pydantic_shaders"),
        ("3d", {}, "game"),
    ],
)
def test_init_chooses_a_name_that_is_free(tmp_path, folder, more, name):
    project = Project(tmp_path / folder).write({"shaders/a.frag": FRAGMENT, **more})
    assert project.run("init").returncode == 0
    assert tomllib.loads((project.root / "shaderpipe.toml").read_text())["project"]["name"] == name


def test_init_keeps_skipped_shaders_in_sight(project):
    project.write({"gpu/mesh/a.frag": FRAGMENT, "gpu/old/water.fs": FRAGMENT})
    assert "gpu/old/water.fs" in project.run("init").stdout
    assert [note["file"] for note in project.json()["notes"]] == ["gpu/old/water.fs"]


def test_in_a_folder_of_a_project(project):
    inner = Project(project.root / "shaders").write({"a.frag": FRAGMENT})
    project.write({"pyproject.toml": '[project]\ndependencies = ["shaderpipe"]'})
    assert inner.run("build", "--werror").stderr == ""
    project.write({"shaderpipe.toml": CONFIG})
    for _ in range(2):
        done = inner.run("build", "--werror")
        assert done.returncode == 0 and inner.manifest()["name"] == "shaders"
        assert "../shaderpipe.toml above it is not used [unused-config]" in done.stderr
        assert "run `shaderpipe build ..`" in done.stderr
    assert "run `shaderpipe clean ..`" in inner.run("clean").stderr
    assert inner.run("build", "..").stderr == "" and project.manifest()["name"] == "game"
    assert inner.write({"shaderpipe.toml": ""}).run("build").stderr == ""


def test_a_config_that_is_misnamed_or_hidden_by_another(project):
    def warned():
        return [(each["code"], each["file"]) for each in project.json("check", "--werror")["diagnostics"]]

    project.write({"a.frag": FRAGMENT, "shaderpipe.toml.txt": ""})
    assert warned() == [("unused-config", "shaderpipe.toml.txt")]
    project.write({"pyproject.toml": '[tool.shaderpipe.project]\nname = "game"'})
    assert warned() == []
    project.write({"shaderpipe.toml": ""})
    assert warned() == [("unused-config", "pyproject.toml")]
    project.write({"shaderpipe.toml": 'check.allow = ["unused-config"]'})
    assert warned() == []
