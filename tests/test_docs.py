"""The manual says what the product does."""

import re
import subprocess
import sys

import api_table
import pytest
from pydantic import BaseModel

from shaderpipe.cli.arguments import parser
from shaderpipe.config import schema
from support.tools import REPOSITORY

PAGES = [REPOSITORY / "README.md", REPOSITORY / "example_project/README.md", *(REPOSITORY / "docs").glob("*.md")]
SLANG = """
[shader("fragment")]
float4 shade() : SV_Target { return float4(QUALITY, MAX_LIGHTS, 0, 1); }
"""


def page(name):
    return (REPOSITORY / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def test_the_config_example_builds_through_the_python_example(project):
    vertex = "#version 450\nlayout(binding = 0) uniform Camera { vec4 eye; } camera;\n"
    vertex += "void main() { gl_Position = camera.eye * SKINNED; }"
    project.write({"shaders/mesh.vert": vertex, "shaders/pbr.slang": SLANG})
    project.write({"shaderpipe.toml": blocks("docs/config.md", "toml")[0], "go.py": blocks("docs/cli.md", "python")[0]})
    assert subprocess.check_output([sys.executable, "go.py"], cwd=project.root) == b""
    assert len(project.manifest()["programs"]["mesh"]["variants"]["layout"]) == 6


def test_every_config_key_is_documented():
    tables = [value for value in vars(schema).values() if isinstance(value, type) and issubclass(value, BaseModel)]
    fields = (each for table in tables if table is not BaseModel for each in table.model_fields.items())
    keys = {field.alias or key for key, field in fields}
    assert {key for key in keys if not re.search(rf"[`\[]{key}[`\].]", page("docs/config.md"))} == set()


def test_the_table_of_what_each_api_has_is_current():
    assert api_table.table() in page("docs/api-limits.md")


def test_every_command_and_option_is_documented():
    commands = parser()._subparsers._group_actions[0].choices
    options = {option for each in commands.values() for action in each._actions for option in action.option_strings}
    words = [f"shaderpipe {name}" for name in commands] + sorted(options - {"-h", "--help"})
    assert [word for word in words if word not in page("docs/cli.md")] == []


def test_the_readme_shows_real_output(project):
    shaders = {text.split()[1]: text.partition("\n")[2] for text in blocks("README.md", "glsl")}
    project.write({**shaders, "shaderpipe.toml": 'project.name = "game"'})
    assert project.run("build").stderr.strip() == blocks("README.md", "text")[0].strip()
    project.edit("mesh.frag", "in vec3 uv", "in vec2 uv")
    assert project.build().ok
    assert blocks("README.md", "c")[0].split("/* ... */")[0] in (project.output / "include/game/mesh.h").read_text()
    subprocess.run([sys.executable, "-c", blocks("README.md", "python")[0]], cwd=project.output / "python", check=True)


def test_ci_runs_the_readmes_test_command():
    (command,) = (row for text in blocks("README.md", "sh") for row in text.splitlines() if "pytest" in row)
    assert command in page(".ci/run").splitlines()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(REPOSITORY).as_posix())
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```", "", page(path))):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", page(linked), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], anchor
