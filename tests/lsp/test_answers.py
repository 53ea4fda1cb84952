"""Hover, inlay hints and go to definition. The offsets are worked out by the rules of std140 and std430."""

import re

FRAME = """\
struct Light { vec3 position; vec4 color; float radius; };
layout(set = 1, binding = 2) uniform Camera {
    mat4 view;
    float exposure;
#if FOG
    vec4 fog;
#endif
    Light lights[2];
} camera;
layout(binding = 3) readonly buffer Bones { uint count; mat4 bones[]; };
"""
VERTEX = """\
#version 450
#include "frame.glsl"
layout(location = 0) in vec3 position;
layout(location = 1) out vec2 uv;
layout(location = 2) out Extra { vec3 normal; mat2 twist; } extra;
void main() {
    uv = position.xy * camera.lights[count].radius;
    extra.normal = position; extra.twist = mat2(1);
    gl_Position = camera.view * bones[0] * vec4(position, 1);
    { float uv = 2.0; gl_Position *= uv; }
}
"""
FRAGMENT = """\
#version 450
layout(binding = 4) uniform sampler2D layers[3];
layout(push_constant) uniform Draw { layout(offset = 16) float fade; } draw;
layout(location = 1) in /* 😀 */ vec2 coordinate;
layout(location = 2) in Extra { vec3 normal; mat2 twist; } extra;
layout(location = 0) out vec4 pixel;
void main() { pixel = texture(layers[1], extra.twist * coordinate) * draw.fade; }
"""
GLSL = {"frame.glsl": FRAME, "mesh.vert": VERTEX, "mesh.frag": FRAGMENT}
SLANG = """\
import lights;
cbuffer Frame { float4x4 view; float exposure; }
StructuredBuffer<Light> all;
struct Material { float4 tint; Texture2D albedo; SamplerState linear_; };
ParameterBlock<Material> material;
uniform float loose;
struct Out { float4 position : SV_Position; float3 normal : NORMAL; float2 uv : TEXCOORD0; };
[shader("vertex")] Out vs(float3 at : POSITION) {
    Out result; result.position = mul(view, all[0].color) * loose; result.normal = at; result.uv = at.xy;
    return result;
}
[shader("fragment")] float4 fs(float2 where : TEXCOORD0) : SV_Target {
    return material.albedo.Sample(material.linear_, where) * material.tint;
}
"""


async def test_hover_gives_offsets_sizes_padding_and_bindings(editor):
    await editor.start(GLSL, *GLSL)
    assert await editor.hover("frame.glsl", "float @exposure") == (
        "`float exposure`\n\n**Offset 64** in `Camera`, 4 bytes. 12 bytes of padding follow.\n\nIn `mesh`."
    )
    block = await editor.hover("frame.glsl", "uniform @Camera")
    assert "Uniform buffer at **set 1, binding 2**" in block and "176 bytes" in block
    assert "| 64 | 4 | 12 | `float exposure` |\n| 80 | 96 |  | `Light lights[2]` |" in block
    for name, text in ("frame.glsl", "} @camera"), ("frame.glsl", "@binding = 2"), ("mesh.vert", "@camera.view"):
        assert await editor.hover(name, text) == block
    assert "**Offset 32** in `Light`, 4 bytes. 12 bytes of padding" in await editor.hover("mesh.vert", "].@radius")
    assert "36 bytes. In an array, each takes 48." in await editor.hover("frame.glsl", "@Light lights")
    assert "**Offset 16** in `Bones`, 64 bytes for each element" in await editor.hover("mesh.vert", "@bones[0]")
    assert "16 bytes, and 64 for each element" in await editor.hover("frame.glsl", "@Bones")
    assert "**set 0, binding 4**. An array of 3." in await editor.hover("mesh.frag", "(@layers[1]")
    assert "**Push constants** from offset 16.\n\n4 bytes, up to 20." in await editor.hover("mesh.frag", "@draw.fade")


async def test_hover_gives_a_varyings_location_and_its_other_end(editor):
    await editor.start(GLSL, *GLSL)
    assert await editor.hover("mesh.vert", "out vec2 @uv") == (
        "`vec2 uv`\n\nOutput of the vertex stage at **location 1**.\n\n"
        "- Read as `vec2 coordinate` by the fragment stage, in `mesh.frag:4`\n\nIn `mesh`."
    )
    assert "Written as `vec2 uv` by the vertex stage" in await editor.hover("mesh.frag", "*/ vec2 @coordinate")
    assert "Declared, but never read, as" in await editor.hover("mesh.vert", "extra.@normal")
    assert "**locations 3 to 4**" in await editor.hover("mesh.frag", "extra.@twist")
    assert "- `mat2 extra.twist` at locations 3 to 4" in await editor.hover("mesh.vert", "} @extra")
    for text in ("*= @uv", "float @uv", "void @main", "@gl_Position", "position.@xy", "#@version"):
        assert await editor.hover("mesh.vert", text) is None


async def test_inlay_hints_follow_the_unsaved_text_and_name_what_differs_by_variant(editor):
    config = '[programs.mesh]\nstages = ["mesh.vert", "mesh.frag"]\nvariants.FOG = [0, 1]\n'
    await editor.start({**GLSL, "shaderpipe.toml": config}, "frame.glsl", "mesh.vert", kind="neovim@0.11")
    assert await editor.inlays("frame.glsl") == {
        "vec3 position;": "offset 0, then 4 of padding",
        "vec4 color;": "offset 16",
        "float radius;": "offset 32, then 12 of padding",
        "mat4 view;": "offset 0",
        "float exposure;": "offset 64, then 12 of padding",
        "vec4 fog;": "offset 80",
        "Light lights[2];": "offset 80 or offset 96",
        "uint count;": "offset 0, then 12 of padding",
        "mat4 bones[];": "offset 16",
    }
    plain, foggy = (await editor.hover("frame.glsl", "@lights")).split("---")
    assert "Offset 80" in plain and "those with FOG=0" in plain and "Offset 96" in foggy and "FOG=1" in foggy

    refreshes = editor.refreshes
    editor.type("frame.glsl", "mat4 view;", "vec2 jitter, size; mat4 view;")
    hints = await editor.inlays("frame.glsl")
    assert [hints[key] for key in ("vec2 jitter", "jitter, size", "mat4 view;")] == [
        "offset 0",
        "offset 8",
        "offset 16",
    ]
    await editor.until(lambda: editor.refreshes > refreshes)
    editor.type("frame.glsl", "size;", "size")
    assert await editor.inlays("frame.glsl") == {}


async def test_definitions_follow_includes_uses_and_varyings(editor):
    await editor.start(GLSL, "mesh.vert", "mesh.frag")
    assert await editor.definitions("mesh.vert", '"fr@ame.glsl"') == [("frame.glsl", 1, "")]
    assert await editor.definitions("mesh.frag", "vec2 @coordinate") == [("mesh.vert", 4, "uv")]
    assert await editor.definitions("mesh.frag", "mat2 @twist") == [("mesh.vert", 5, "twist")]
    assert await editor.definitions("mesh.vert", "out vec2 @uv") == [("mesh.frag", 4, "coordinate")]
    assert await editor.definitions("mesh.frag", "* @coordinate") == [("mesh.frag", 4, "coordinate")]
    assert await editor.definitions("mesh.vert", "camera.@view") == [("frame.glsl", 3, "view")]
    assert await editor.definitions("mesh.vert", "*= @uv") == [("mesh.vert", 10, "uv")]
    editor.type("mesh.vert", "void main", "oops main")
    assert await editor.definitions("mesh.vert", '"fr@ame.glsl"') == [("frame.glsl", 1, "")]


async def test_slang_gets_the_bindings_and_locations_that_its_text_does_not_show(editor, project):
    lights = "public struct Light { public float3 position; public float4 color; };\n"
    await editor.start({"a.slang": SLANG, "lights.slang": lights}, "a.slang", "lights.slang")
    hints = await editor.inlays("a.slang")
    assert project.build().ok
    bindings = {each["names"][0]: each for each in project.manifest()["programs"]["a"]["layouts"][0]["bindings"]}
    for words, name in ("cbuffer Frame", "Frame"), ("Texture2D albedo;", "material.albedo"):
        assert hints[words] == "set {set}, binding {binding}".format(**bindings[name])
    assert hints["float exposure;"] == "offset 64" and hints["float loose;"] == "offset 0"
    # Linking moves the input from location 0 to where its semantic is.
    assert hints[": TEXCOORD0;"] == hints[": TEXCOORD0"] == "location 1"
    assert "32 bytes for each element" in await editor.hover("a.slang", "@all[0]")
    assert "**Offset 16** in `Light`" in await editor.hover("a.slang", "].@color")
    assert "**Offset 0** in `Material`" in await editor.hover("a.slang", "material.@tint")
    assert "Read as `float2 where : TEXCOORD0`" in await editor.hover("a.slang", "result.@uv")
    assert await editor.definitions("a.slang", "float2 @where") == [("a.slang", 7, "uv")]
    assert await editor.definitions("a.slang", "import @lights") == [("lights.slang", 1, "")]
    assert (await editor.inlays("lights.slang"))["float3 position;"] == "offset 0, then 4 of padding"


async def test_a_use_picks_its_own_layout_of_a_struct(editor):
    text = """\
#version 450
struct Pair { float few[2], last; };
layout(binding = 0, std140) uniform Wide { Pair pair; } wide;
layout(binding = 1, std430) buffer Tight { Pair pair; } tight;
void main() { tight.pair.last = wide.pair.last; }
"""
    await editor.start({"a.comp": text}, "a.comp")
    assert re.findall(r"Offset (\d+)", await editor.hover("a.comp", "tight.pair.@last")) == ["8"]
    assert re.findall(r"Offset (\d+)", await editor.hover("a.comp", "wide.pair.@last")) == ["32"]
    both = await editor.hover("a.comp", ", @last")
    assert re.findall(r"(?s)Offset (\d+).*?through `(\w+)`", both) == [("32", "wide"), ("8", "tight")]
    assert (await editor.inlays("a.comp"))["float few[2]"] == "offset 0"


async def test_a_name_that_could_mean_two_things_gets_no_answer(editor):
    text = """\
#if defined(__SLANG__)
cbuffer C : register(b0) { float twin; };
#else
cbuffer C : register(b1) { float4 pad; float twin; };
#endif
namespace A { struct P { float a; float4 b; }; }
namespace B { struct P { float4 b; float a; }; }
ConstantBuffer<A::P> first;
ConstantBuffer<B::P> second;
cbuffer clear { float s; float t; float w; float clear; };
float4 main() : SV_Target {
    float sum = twin + first.a + second.a + clear;
    [unroll] for (int s = 0; s < 2; s++) { sum += s; }
    for (int t = 0; t < 2; t++) sum *= 2;
    switch (int(sum)) { case 0: float w = 2; sum -= w; break; }
    return sum / t;
}
"""
    await editor.start({"a.frag.hlsl": text}, "a.frag.hlsl")
    assert "**Offset 12** in `clear`" in await editor.hover("a.frag.hlsl", "+ @clear")
    for use in ("= @twin", "first.@a", "second.@a", "+= @s", "-= @w", "/ @t"):
        assert (await editor.hover("a.frag.hlsl", use), await editor.definitions("a.frag.hlsl", use)) == (None, [])
    assert not {"float twin;", "float a;", "float4 b;", ": register(b1)"} & (await editor.inlays("a.frag.hlsl")).keys()
