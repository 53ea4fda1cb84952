"""Writes a project of ordinary forward-rendering shaders, of any size."""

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

_CONFIG = '[project]\nname = "bench"\nsources = ["shaders"]\n\n[compile]\ninclude_dirs = ["include"]\n'


def project(root: Path, shaders: int) -> Path:
    """Pairs of a vertex and a fragment shader, ten pairs to a folder."""
    files = {"shaderpipe.toml": _CONFIG, "include/frame.glsl": _FRAME, "include/lighting.glsl": _LIGHTING}
    for number in range(shaders // 2):
        stem = f"shaders/group{number // 10}/material{number}"
        files[f"{stem}.vert"] = _VERTEX.replace("NUMBER", str(number))
        files[f"{stem}.frag"] = _FRAGMENT.replace("NUMBER", str(number))
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def variants(root: Path, count: int) -> Path:
    """One packed program with about this many variants, each of which has a fragment module of its own."""
    project(root, 2)
    stem = "shaders/group0/material0"
    (root / f"{stem}.frag").write_text(_FRAGMENT.replace("NUMBER.0", "vec2(U, V)").replace("NUMBER", ""))
    axes = f"{{ U = {list(range(100))}, V = {list(range(count // 100))} }}"
    program = f'[programs.uber]\nstages = ["{stem}.vert", "{stem}.frag"]\npack = true\nvariants = {axes}\n'
    (root / "shaderpipe.toml").write_text(f"{_CONFIG}\n{program}")
    return root
