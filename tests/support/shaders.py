"""Compiles a shader in the test's own process, with the bundled glslang."""

from shaderpipe.compilers.glslang import library as glslang
from shaderpipe.spirv.stage import STAGE_BY_NAME


def compile_glsl(text, stage="frag", target="vulkan1.2", debug=False):
    spirv, log = glslang.compile_text(text.encode(), f"shader.{stage}", STAGE_BY_NAME[stage], target, debug=debug)
    assert spirv is not None, log
    return spirv
