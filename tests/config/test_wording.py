"""What a diagnostic says of the config is true of the file that the project has."""

import ast
import re

import pytest

import shaderpipe
from shaderpipe.config import schema
from shaderpipe.config.document import Document
from shaderpipe.config.wording import TABLES, worded_text
from support.project import FRAGMENT, VERTEX, only
from support.tools import REPOSITORY

LOST = '#version 450\n#include "lost.h"\nvoid main() {}'


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        (None, "", "under [compile] in a new shaderpipe.toml"),
        ("shaderpipe.toml", "", "under [compile]"),
        ("game.toml", "", "under [compile] in game.toml"),
        ("pyproject.toml", "[tool.shaderpipe]", "under [tool.shaderpipe.compile] in pyproject.toml"),
    ],
)
def test_a_hint_at_a_shader(project, name, text, wanted):
    project.write({"a.comp": LOST} | ({name: text} if name else {}))
    assert only(shaderpipe.build(project.root / (name or ""))).hint.endswith(f"`include_dirs` {wanted}")


def test_following_the_hint_in_pyproject_names_the_package(project):
    project.write({"pyproject.toml": '[tool.shaderpipe]\nname = "game"\n', "a.frag": FRAGMENT})
    found = only(project.build())
    assert found.message == "tool.shaderpipe.name: unknown key"
    project.edit("pyproject.toml", "[tool.shaderpipe]", found.hint.removeprefix("`name` belongs under "))
    assert project.build().ok and project.manifest()["name"] == "game"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('name = "game"', "`name` belongs under [tool.shaderpipe.project] in pyproject.toml"),
        ("[compile]", "write it under [tool.shaderpipe.compile] in pyproject.toml"),
        ("stages = []", "`stages` belongs under [programs.NAME]"),
        ('programs.a.stages = ["*.frag"]', 'as in [programs."post/*"]'),
        ("[tool.shaderpipe.programs]", "take that out"),
    ],
)
def test_in_a_file_that_pyproject_includes(project, text, wanted):
    project.write({"pyproject.toml": '[tool.shaderpipe]\ninclude = ["more.toml"]', "more.toml": text})
    found = only(project.build())
    assert found.file == "more.toml" and found.hint.endswith(wanted)


def test_a_set_is_named_with_the_file_that_declares_it(project):
    more = '[sets.frame]\nset = 0\nbindings = [{ binding = 5, name = "noise", kind = "sampler" }]'
    project.write({"pyproject.toml": '[tool.shaderpipe]\ninclude = ["more.toml"]', "more.toml": more, "a.vert": VERTEX})
    assert "to `[sets.frame]` in more.toml, or" in only(project.build()).hint


def test_other_commands(project):
    config = '[tool.shaderpipe.compile.hlsl]\ncompiler = "dxc"\nlibrary = "absent.so"'
    project.write({"pyproject.toml": config, "a.comp": LOST})
    assert "[tool.shaderpipe.compile]" in project.run("reflect", "a.comp").stderr
    assert "[tool.shaderpipe.compile.hlsl]" in project.run("doctor").stdout


def test_every_table_that_any_message_names_is_reworded():
    assert set(TABLES) == schema.Config.model_fields.keys() - {"include"}
    main, mention, found = Document("", "pyproject.toml"), rf"(?<!\w)\[(?:{'|'.join(TABLES)})[].]", 0
    for path in (REPOSITORY / "shaderpipe").rglob("*.py"):
        if {"cli", "migrate", "runtime"}.isdisjoint(path.relative_to(REPOSITORY).parts):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.JoinedStr):
                    text = "".join(each.value if isinstance(each, ast.Constant) else "X" for each in node.values)
                else:
                    text = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
                if re.search(mention + r"(?:(?<=\])|.*\])", text):
                    found += 1
                    once = worded_text(text, main)
                    assert not re.search(mention, once) and worded_text(once, main) == once, (path, text)
    assert found > 40


def test_a_users_text_stays():
    text = "'[': scalar integer expression required in lights[limits], [[vk::binding]] and a[sets]"
    assert worded_text(text, Document("", "pyproject.toml")) == text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('project.name = "my-game"', 'write "my_game"'),
        ("project.name = game", 'in quotes: "game"'),
        ("compile.debug = True", "write true"),
        ('project.sources = ["shader"]', "did you mean `shaders`?"),
        ('project.sources = ["shaders/*.frag"]', "list folders"),
        ('compile.target = "opengl"', 'apis = ["opengl"]'),
        ("[[programs]]", "[programs.NAME]"),
        ("[programs.a]", "stages = ["),
    ],
)
def test_a_newcomers_mistake_gets_the_words_to_write(project, text, words):
    assert words in only(project.write({"shaderpipe.toml": text, "shaders/a.frag": FRAGMENT}).build()).hint
