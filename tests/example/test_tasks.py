"""The VS Code tasks, run as the editor would, print what their problem matchers expect."""

import json
import re
import subprocess

import pytest

from support.tools import REPOSITORY

BUILD, WATCH = json.loads((REPOSITORY / "example_project/.vscode/tasks.json").read_bytes())["tasks"]


def problems(task, lines):
    pattern = task["problemMatcher"]["pattern"]
    matches = filter(None, (re.search(pattern["regexp"], line) for line in lines))
    return [{key: match[group] for key, group in pattern.items() if key != "regexp"} for match in matches]


def line_of(example, file, text):
    return str((example.root / file).read_text().partition(text)[0].count("\n") + 1)


@pytest.mark.parametrize("folder", [".", "c"], ids=["relative paths", "absolute paths"])
def test_the_build_task_marks_each_error_and_warning(example, folder):
    example.edit("shaders/include/light.glsl", "abs(ray.y);", "abs(typo.y);")
    example.write(
        {
            "shaders/a.vert": "#version 450\nlayout(location = 0) out vec2 unread;\n"
            "void main() { unread = vec2(0); gl_Position = vec4(0); }\n",
            "shaders/a.frag": "#version 450\nlayout(location = 0) out vec4 pixel;\nvoid main() { pixel = vec4(1); }\n",
        }
    )

    def run(*arguments):
        options = {"cwd": example.root / folder, "env": example.environment, "encoding": "utf-8", "timeout": 300}
        return subprocess.run(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options).stdout

    command = [BUILD["command"], *BUILD["args"], example.root]
    marked = problems(BUILD, run(*command).splitlines())
    reported = json.loads(run(*command, "--format", "json"))["diagnostics"]

    start = "" if folder == "." else f"{example.root.as_posix()}/"
    expected = [
        {key: str(found[key]) for key in ("line", "column", "severity", "message", "code")}
        | {"file": start + found["file"]}
        for found in reported
    ]
    assert sorted(marked, key=lambda found: found["message"]) == sorted(expected, key=lambda found: found["message"])
    assert {(found["severity"], found["file"], found["line"]) for found in marked} == {
        ("error", f"{start}shaders/include/light.glsl", line_of(example, "shaders/include/light.glsl", "typo")),
        ("warning", f"{start}shaders/a.vert", "2"),
    }


def test_the_watch_task_marks_an_error_and_then_clears_it(example):
    background = WATCH["problemMatcher"]["background"]
    watcher = example.start(WATCH["command"], *WATCH["args"])

    def next_build():
        watcher.until(re.compile(background["beginsPattern"]).search)
        return problems(WATCH, watcher.until(re.compile(background["endsPattern"]).search))

    assert next_build() == []
    example.edit("shaders/sky.frag", "normalize(direction)", "normalize(typo)")
    marks = next_build()
    assert {(mark["file"], mark["line"]) for mark in marks} == {
        ("shaders/sky.frag", line_of(example, "shaders/sky.frag", "typo"))
    }
    example.edit("shaders/sky.frag", "typo", "direction")
    assert next_build() == []
