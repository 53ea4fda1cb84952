"""The example's shaders build cleanly, and their headers compile."""

import json

import pytest

from support.bindings import need_header
from support.tools import need


@pytest.mark.parametrize("options", [[], ["--profile", "release"]], ids=["default", "release"])
def test_it_builds_with_no_warning(example, options):
    report = json.loads(example.shaderpipe("build", "--format", "json", *options))
    assert report["diagnostics"] == []
    assert sorted(report["updated"]) == ["marble", "mesh", "sky"]


@pytest.mark.parametrize("vulkan", [False, True], ids=["alone", "after vulkan.h"])
@pytest.mark.parametrize(("compiler", "language", "standard"), [("cc", "c", "c11"), ("c++", "c++", "c++17")])
def test_each_header_compiles_by_itself(example, compiler, language, standard, vulkan):
    example.shaderpipe("build")
    flags = ["-x", language, f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
    if vulkan:
        need_header("vulkan/vulkan.h", "libvulkan-dev")
        flags += ["-include", "vulkan/vulkan.h"]
    headers = ["game.h", "game/marble.h", "game/mesh.h", "game/sky.h"]
    users = {f"use{index}.c": f'#include "{header}"\n' for index, header in enumerate(headers)}
    example.write(users)
    assert not example.command(need(compiler), *flags, "-Ibuild/shaders/include", *users, "build/shaders/src/game.c")
