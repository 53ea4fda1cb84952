"""Builds the shaders in the docs, runs their Python, and compiles their C."""

import re

import pytest

from support.bindings import Bindings, need_lavapipe, wgpu_device
from support.tools import REPOSITORY

AMBIENT_C = """
extern void *mapped;
extern VkDevice device;
extern VkCommandBuffer commands;
extern VkPipeline pipeline;
extern VkPipelineLayout pipeline_layout;
void rebuild_pipeline(const shaderpipe_shader *shaders);
"""


def blocks(page, language):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


@pytest.fixture
def documented(project):
    def build(page):
        project.write({text.split()[1]: text for text in blocks(page, "glsl")})
        # The settings in bindings.md map types to C++, which the C examples cannot use.
        project.write({"shaderpipe.toml": blocks(page, "toml")[0].split("c_types")[0]})
        result = project.build()
        assert result.ok, result.diagnostics
        return Bindings(project.output)

    return build


@pytest.mark.parametrize("page", ["bindings-c.md", "reload.md", "variants.md", "renderer.md"])
def test_c(documented, page):
    need_lavapipe()
    bindings = documented(page if blocks(page, "glsl") else "bindings.md")
    includes, *_ = blocks("bindings-c.md", "c")
    body = "".join(text for text in blocks(page, "c") if text != includes)
    source = f"#include <stdio.h>\n#define SHADERPIPE_MEMBERS\n{includes}{AMBIENT_C}void examples(void) {{\n{body}}}\n"
    bindings.check(source, ["gcc", "clang"], ["-Wno-unused-variable", "-Wno-unused-but-set-variable"])


@pytest.mark.parametrize("page", ["bindings-python.md", "reload.md", "variants.md", "renderer.md"])
def test_python(documented, page):
    documented(page if blocks(page, "glsl") else "bindings.md").load()
    names = {}
    if page == "bindings-python.md":
        device = names["device"] = wgpu_device()
        usage = "TEXTURE_BINDING|RENDER_ATTACHMENT"
        texture = names["texture"] = device.create_texture(size=(4, 4, 1), format="rgba8unorm", usage=usage)
        target = {"view": texture.create_view(), "load_op": "clear", "store_op": "store"}
        encoder = device.create_command_encoder()
        names["render_pass"] = encoder.begin_render_pass(color_attachments=[target])
    for text in blocks(page, "python"):
        exec(text, names)
    assert "mesh" in names or "lit" in names
