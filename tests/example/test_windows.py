"""The example on Windows, held to what Linux built. The games here draw nothing, as Wine has no Vulkan device."""

import json
import os
import sys
from pathlib import Path

import pytest

from support.project import COMMAND, tree

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="is for Windows; .ci/windows runs it")


@pytest.fixture
def from_linux():
    """A folder with Linux's outputs for each profile, and headless.c built against them."""
    if "SHADERPIPE_TEST_FROM_LINUX" not in os.environ:
        assert not os.environ.get("CI")
        pytest.skip("needs what .ci/windows builds on Linux")
    return Path(os.environ["SHADERPIPE_TEST_FROM_LINUX"])


@pytest.mark.parametrize(("folder", "options"), [("default", []), ("release", ["--profile", "release"])])
def test_every_output_has_the_bytes_that_it_has_on_linux(example, from_linux, folder, options):
    assert example.json("build", "-o", "out", *options)["compiled"] > 0
    assert tree(example.root / "out") == tree(from_linux / folder)


@pytest.mark.parametrize("language", ["c", "python"])
def test_a_running_game_takes_safe_edits_and_no_others(example, request, language):
    if language == "c":
        command = [request.getfixturevalue("from_linux") / "headless.exe"]
    else:
        command = [sys.executable, Path(__file__).with_name("headless.py")]
    watcher = example.start(*COMMAND, "watch", "--format", "json")
    watcher.until(lambda line: json.loads(line)["ok"])
    game = example.start(*command)
    assert game.until(bool) == ["running"]

    def reloads(program, module, *edit):
        path = example.output / "spv" / module
        before = path.read_bytes()
        example.edit(*edit)
        watcher.until(lambda line: json.loads(line)["updated"] == [program])
        assert path.read_bytes() != before
        assert game.until(bool) == [f"reloaded {program} {path.read_bytes().hex()}"]

    reloads("sky", "sky.frag.spv", "shaders/sky.frag", "expose(landscape(ray))", "expose(0.5 * landscape(ray))")
    reloads("marble", "marble.comp.spv", "shaders/marble.slang", "cloud, vein)", "cloud, 1.0)")

    example.edit("shaders/mesh.frag", "texture(sampler2D", "typo * texture(sampler2D")
    watcher.until(lambda line: "typo" in line)
    reloads("mesh", "mesh.frag.0.spv", "shaders/mesh.frag", "typo", "0.5")

    example.edit("shaders/mesh.vert", "vec3 center;\n    float size;", "float size;\n    vec3 center;")
    (refusal,) = game.until(bool)
    assert refusal.startswith("refused mesh: ") and "interface" in refusal
    reloads("sky", "sky.frag.spv", "shaders/sky.frag", "0.5 * landscape(ray)", "landscape(ray)")
