import json
import re

from shaderpipe.cli.reflect import show
from shaderpipe.reflect import reflect
from support.shaders import compile_glsl
from support.tools import REPOSITORY

PAGE = (REPOSITORY / "docs" / "reflection.md").read_text()


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_documented_tables(project):
    done = project.write({"lit.frag": block("glsl")}).run("reflect", "lit.frag")
    assert (done.returncode, done.stdout) == (0, block("text"))


def test_the_documented_json(capsys):
    show(reflect(compile_glsl(block("glsl"))), "json")
    report = json.loads(capsys.readouterr().out)
    assert (report["format"], report["spirv"]) == (1, "1.5")
    assert report["entry_points"][0]["push_constants"] == [json.loads(block("json"))]


def test_the_documented_python(project, monkeypatch):
    monkeypatch.chdir(project.write({"lit.frag.spv": compile_glsl(block("glsl"))}).root)
    exec(block("python"), {})


def test_a_corrupt_module_is_one_error(project):
    done = project.write({"a.spv": compile_glsl(block("glsl"))[:-8]}).run("reflect", "a.spv")
    assert done.returncode == 1
    assert "truncated or corrupt" in done.stderr and "Traceback" not in done.stderr
