"""A Slang file with two stages, and GLSL compiled in the test's own process."""

from shaderpipe.compilers.glslang import library as glslang
from shaderpipe.spirv.stage import STAGE_BY_NAME

BOTH_STAGES = """\
struct Camera { float4x4 view; float gain; };
ConstantBuffer<Camera> camera;
Texture2D albedo;
SamplerState smoothed;
struct Varyings { float4 clip : SV_Position; float2 uv : TEXCOORD0; };
[shader("vertex")] Varyings place(float4 p : POSITION) { return { mul(camera.view, p), p.xy }; }
[shader("fragment")] float4 shade(Varyings v) : SV_Target { return albedo.Sample(smoothed, v.uv) * 1.5; }
"""


def compile_glsl(text, stage="frag", target="vulkan1.2", debug=False):
    spirv, log = glslang.compile_text(text.encode(), f"shader.{stage}", STAGE_BY_NAME[stage], target, debug=debug)
    assert spirv is not None, log
    return spirv
