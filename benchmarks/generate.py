"""Writes projects of any size: ordinary forward-rendering shaders, one program's variants, or heavy kernels."""

from __future__ import annotations

from pathlib import Path

_FRAME = """\
#ifndef FRAME_GLSL
#define FRAME_GLSL
struct Light { vec3 position; float range; vec3 color; float intensity; };
layout(set = 0, binding = 0) uniform Frame { mat4 view; mat4 projection; vec3 eye; float time; Light lights[4]; } frame;
#endif
"""

_LIGHTING = """\
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL
#include "frame.glsl"
vec3 shade(vec3 albedo, vec3 normal, vec3 position, float gloss) {
    vec3 toEye = normalize(frame.eye - position), sum = 0.03 * albedo;
    for (int i = 0; i < 4; ++i) {
        vec3 toLight = frame.lights[i].position - position;
        float fade = max(1.0 - length(toLight) / frame.lights[i].range, 0.0);
        float highlight = pow(max(dot(normal, normalize(normalize(toLight) + toEye)), 0.0), gloss);
        sum += (albedo * max(dot(normal, normalize(toLight)), 0.0) + highlight) * frame.lights[i].color * fade;
    }
    return sum;
}
#endif
"""

_VERTEX = """\
#version 450
#include <frame.glsl>
layout(push_constant) uniform Object { mat4 model; } object;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texel;
layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec2 uv;
void main() {
    worldPosition = vec3(object.model * vec4(position + normal * sin(frame.time + NUMBER.0), 1.0));
    worldNormal = mat3(object.model) * normal;
    uv = texel;
    gl_Position = frame.projection * frame.view * vec4(worldPosition, 1.0);
}
"""

_FRAGMENT = """\
#version 450
#include <lighting.glsl>
layout(set = 1, binding = 0) uniform MaterialNUMBER { vec4 tint; float gloss; vec2 tiling; } material;
layout(set = 1, binding = 1) uniform sampler2D albedoMap;
layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 pixel;
void main() {
    vec4 albedo = texture(albedoMap, uv * material.tiling + NUMBER.0) * material.tint;
    pixel = vec4(shade(albedo.rgb, normalize(worldNormal), worldPosition, material.gloss), albedo.a);
}
"""

_KERNEL = """\
#version 450
#extension GL_EXT_control_flow_attributes : require
#include <tiles.glsl>
layout(local_size_x = 64) in;
layout(push_constant) uniform Sizes { uint rows; uint columns; uint depth; float scale; } sizes;
layout(binding = 1) readonly buffer Right { vec4 right[]; };
layout(binding = 2) writeonly buffer Product { float product[]; };
shared vec4 tile[64 * ROWS];
void main() {
    uint lane = gl_LocalInvocationID.x, row = gl_WorkGroupID.y * ROWS, column = gl_GlobalInvocationID.x * COLUMNS;
    float sums[ROWS * COLUMNS];
    [[unroll]] for (uint i = 0; i < ROWS * COLUMNS; ++i) sums[i] = 0.0;
    for (uint k = 0; k < sizes.depth; k += 64) {
        [[unroll]] for (uint r = 0; r < ROWS; ++r) tile[r * 64 + lane] = unpacked((row + r) * sizes.depth + k + lane);
        barrier();
        for (uint step = 0; step < 64; ++step) {
            [[unroll]] for (uint c = 0; c < COLUMNS; ++c) {
                vec4 other = right[(column + c) * sizes.depth + k + step];
                [[unroll]] for (uint r = 0; r < ROWS; ++r) sums[r * COLUMNS + c] += dot(tile[r * 64 + step], other);
            }
        }
        barrier();
    }
    [[unroll]] for (uint i = 0; i < ROWS * COLUMNS; ++i)
        product[(row + i / COLUMNS) * sizes.columns + column + i % COLUMNS] = activated(sums[i] * sizes.scale);
}
"""

_TILES = """\
struct Group { float scale; float bias; uint bits[8]; };
layout(binding = 0) readonly buffer Left { Group left[]; };
vec4 unpacked(uint at) {
    vec4 values;
    [[unroll]] for (uint i = 0; i < 4; ++i) {
        uint bit = (at % 8 * 4 + i) * BITS;
        values[i] = float(bitfieldExtract(left[at / 8].bits[bit / 32], int(bit % 32), BITS));
    }
    return values * left[at / 8].scale + left[at / 8].bias;
}
float activated(float x) { return 0.5 * x * (1.0 + tanh(0.7978846 * (x + 0.044715 * x * x * x))); }
"""

_CONFIG = '[project]\nname = "bench"\nsources = ["shaders"]\n\n[compile]\ninclude_dirs = ["include"]\n'


def project(root: Path, shaders: int) -> Path:
    """Pairs of a vertex and a fragment shader, ten pairs to a folder."""
    files = {"shaderpipe.toml": _CONFIG, "include/frame.glsl": _FRAME, "include/lighting.glsl": _LIGHTING}
    for number in range(shaders // 2):
        stem = f"shaders/group{number // 10}/material{number}"
        files[f"{stem}.vert"] = _VERTEX.replace("NUMBER", str(number))
        files[f"{stem}.frag"] = _FRAGMENT.replace("NUMBER", str(number))
    return _write(root, files)


def variants(root: Path, count: int) -> Path:
    """One packed program with about this many variants, each of which has a fragment module of its own."""
    project(root, 2)
    stem = "shaders/group0/material0"
    (root / f"{stem}.frag").write_text(_FRAGMENT.replace("NUMBER.0", "vec2(U, V)").replace("NUMBER", ""))
    axes = f"{{ U = {list(range(100))}, V = {list(range(count // 100))} }}"
    program = f'[programs.uber]\nstages = ["{stem}.vert", "{stem}.frag"]\npack = true\nvariants = {axes}\n'
    (root / "shaderpipe.toml").write_text(f"{_CONFIG}\n{program}")
    return root


def kernels(root: Path, count: int) -> Path:
    """About this many optimised permutations of a tiled product of quantised matrices, whose loops unroll."""
    axes = f"{{ BITS = [2, 4, 8], COLUMNS = [2, 4, 6, 8], ROWS = {list(range(2, 2 + max(count // 12, 1)))} }}"
    program = f'[programs.product]\nstages = ["shaders/product.comp"]\nvariants = {axes}\n'
    config = f'{_CONFIG}optimize = "performance"\n\n{program}'
    return _write(root, {"shaderpipe.toml": config, "shaders/product.comp": _KERNEL, "include/tiles.glsl": _TILES})


def _write(root: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root
