import json
import tomllib

import jsonschema
import pytest

from shaderpipe.config.load import load
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Request
from shaderpipe.files.recorder import Files
from support.project import FRAGMENT, VERTEX, only, tree

CONFIG = """\
[project]
name = "game"  # é
sources = ["shaders"]

[compile]
include_dirs = ["base"]
defines = { A = 1, B = "x", C = true }
debug = true

[profiles.release]
optimize = "performance"
debug = false
defines = { A = 2, D = 0.5 }
include_dirs = ["release"]

[programs.mesh]
stages = ["shaders/mesh.vert", { file = "shaders/other.frag", stage = "fragment" }]
optimize = "size"
defines = { B = "y" }
"""
FILES = {"shaders/mesh.vert": VERTEX, "shaders/other.frag": FRAGMENT}


def test_a_program_overrides_the_profile_and_the_command_line_overrides_all(project):
    root = str(project.write({"shaderpipe.toml": CONFIG}).root)
    settings = Settings(load(root, Files({})), Request(root, profile="release", defines=(("C", "7"),)))
    options = settings.declared()[0][0].options
    assert dict(options.defines) == {"A": "2", "B": "y", "C": "7", "D": "0.5"}
    assert (options.optimize, options.debug, options.include_dirs) == ("size", False, ("release", "base"))
    assert settings.template.options.optimize == "performance"


@pytest.mark.parametrize(
    "saved",
    [
        CONFIG.encode("utf-8-sig"),
        CONFIG.replace("\n", "\r\n").encode(),
        CONFIG.replace("\n", "\r").encode(),
        CONFIG.encode("cp1252"),
        CONFIG.replace("shaders/", "shaders\\\\").encode(),
        CONFIG.replace('"shaders', '"./shaders').encode(),
    ],
)
def test_a_config_as_people_save_it(project, tmp_path, saved):
    assert project.write({**FILES, "shaderpipe.toml": CONFIG}).build(output=tmp_path / "clean").ok
    assert project.write({"shaderpipe.toml": saved}).build().ok
    assert tree(project.output) == tree(tmp_path / "clean")


def test_pyproject_serves_unless_there_is_a_shaderpipe_toml(project):
    project.write({**FILES, "pyproject.toml": '[project]\nname = "other"\ndependencies = ["shaderpipe"]'})
    assert project.build().ok and project.manifest()["name"] == "shaders"
    project.write({"pyproject.toml": '[project]\nname = "other"\n\n[tool.shaderpipe.project]\nnmae = "py"'})
    assert only(project.build())[2:5] == ("tool.shaderpipe.project.nmae: unknown key", "pyproject.toml", 5)
    project.edit("pyproject.toml", "nmae", "name")
    assert project.build().ok and project.manifest()["name"] == "py"
    assert project.write({"shaderpipe.toml": CONFIG}).build().ok and project.manifest()["name"] == "game"


@pytest.mark.parametrize(
    ("old", "new", "line", "message", "hint"),
    [
        ('include_dirs = ["base', 'include_dir = ["base', 6, "compile.include_dir: unknown key", "`include_dirs`?"),
        ("[compile]", "[compiler]", 5, "compiler: unknown key", "`compile`?"),
        ("debug = true", 'output = "x"', 8, "compile.output: unknown key", "belongs under [project]"),
        ("debug = true", 'debug = "true"', 8, "compile.debug: expected true or false", None),
        ("debug = true", 'target = "vulkan12"', 8, "`vulkan12` is not among the targets", "`vulkan1.2`?"),
        ('"performance"', '"perfomance"', 11, "profiles.release.optimize", "`performance`?"),
        ('["shaders"]', '"shaders"', 3, "project.sources: expected a list", 'write ["shaders"]'),
        ('["shaders"]', '["shader"]', 3, "there is no folder shader", None),
        ('"game"', '"my-game"', 2, "project.name", None),
        ('"game"', '"json"', 2, "Python already has `json`", None),
        ('stage = "fragment"', 'stag = "fragment"', 17, "programs.mesh.stages[1].stag: unknown key", "`stage`?"),
        ('"fragment"', '"fragmnet"', 17, "not among the stages", "`fragment`?"),
        ('"shaders/mesh.vert"', '\n  "shaders/mseh.vert"', 18, "there is no file shaders/mseh.vert", "`mesh.vert`?"),
        ('"shaders/mesh.vert"', "3", 17, "stages[0]: expected a path, or a table", None),
        ('"shaders/mesh.vert"', '"shaderpipe.toml"', 17, "cannot be told from the file", 'stage = "fragment"'),
        ('"shaders/mesh.vert"', '"shaders\\mesh.vert"', 17, "not valid TOML", "forward slashes"),
        ('["base"]', '["a\\base"]', 6, "is not a path", None),
        ('B = "y"', 'B = "y\\n#error"', 19, "one line of text", None),
        ('B = "y"', '"B C" = 1', 19, "ASCII letters", None),
        ("[programs.mesh]", '[programs."../../mesh"]', 16, "cannot be a program's name", None),
        ("[programs.mesh]", '[programs."/mesh"]', 16, "cannot be a program's name", None),
        ('optimize = "size"', 'allow = ["unused-outputs"]', 18, "diagnostic codes", "`unused-output`?"),
        ('optimize = "size"', "variants = { N = [1, true] }", 18, "a value stands twice", None),
        ('optimize = "size"', "variants = { N = [] }", 18, "cannot be empty", None),
        ('optimize = "size"', "variants = { ON = [0] }\nexclude = [{ OM = 0 }]", 19, "`OM` is not in", None),
        ('optimize = "size"', "variants = { ON = [0] }\nexclude = [{ ON = 4 }]", 19, "ON is never 4", None),
        ('optimize = "size"', "optimize = [1, 2", 19, "not valid TOML", None),
        ('"game"', "\u201cgame\u201d", 2, "not valid TOML", "typographic"),
    ],
)
def test_an_error_gives_the_key_the_line_and_a_suggestion(project, old, new, line, message, hint):
    project.write({**FILES, "shaderpipe.toml": CONFIG}).edit("shaderpipe.toml", old, new)
    error = only(project.build())
    assert (error.code, error.file, error.line) == ("config-error", "shaderpipe.toml", line)
    assert message in error.message and (hint or "") in (error.hint or "")


@pytest.mark.parametrize(
    ("saved", "cause"),
    [(CONFIG.encode("utf-16"), "UTF-16"), (CONFIG.replace("base", "bé").encode("cp1252"), "not UTF-8")],
)
def test_an_encoding_that_cannot_be_read_is_named(project, saved, cause):
    assert cause in only(project.write({"shaderpipe.toml": saved}).build()).message


def test_an_unknown_profile(project):
    assert only(project.write({"shaderpipe.toml": CONFIG}).build(profile="relaese")).hint == "did you mean `release`?"


def test_the_json_schema_describes_the_config(project):
    validator = jsonschema.Draft202012Validator(json.loads(project.run("schema").stdout))
    validator.validate(tomllib.loads(CONFIG))
    for old, new in [("debug", "debgu"), ("debug = true", 'target = "metal"'), ('"fragment"', '"fog"')]:
        assert not validator.is_valid(tomllib.loads(CONFIG.replace(old, new)))
