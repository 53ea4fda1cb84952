"""The audit that follows every test can fail, and in CI it has its tools."""

import json

import pytest

from support.audit import AUDIT, VULKAN
from support.project import FRAGMENT, VERTEX
from support.tools import missing


@pytest.fixture
def built(project):
    assert project.write({"a.vert": VERTEX, "a.frag": FRAGMENT}).build().ok
    return project


def test_a_module_that_its_target_rejects_is_found(built):
    if not AUDIT.validator:
        missing("a spirv-val that knows Vulkan 1.4")
    manifest = built.manifest()
    manifest["programs"]["a"]["target"] = "vulkan1.0"
    (built.output / "manifest.json").write_text(json.dumps(manifest))
    assert "a is invalid for vulkan1.0" in AUDIT.finish(built.root)[0]


def test_a_layout_that_the_validation_layer_rejects_is_found(built):
    if not VULKAN:
        missing("conda-forge's mesa-lavapipe and vulkan-validation-layers, in the folder SHADERPIPE_TEST_VULKAN")
    built.edit("build/shaders/include/shaders/a.h", "TYPE_UNIFORM_BUFFER", "TYPE_INPUT_ATTACHMENT")
    built.edit("build/shaders/manifest.json", '"uniform_buffer"', '"an input attachment for the vertex stage"')
    assert "descriptorType-01510" in " ".join(AUDIT.finish(built.root))
