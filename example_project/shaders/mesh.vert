#version 450
// Places an object in the world, or with MIRRORED, upside down below the lake's surface.
#include "frame.glsl"

layout(push_constant) uniform Object {
    mat3 turn;
    vec3 center;
    float size;
    vec3 tint;
} object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 texcoord;
layout(location = 3) flat out vec3 tint;

const float NEAR = 0.1;

void main() {
    vec3 world = object.center + object.size * (object.turn * position);
#if MIRRORED
    world.y = -world.y;
#endif
    world_position = world;
    world_normal = object.turn * normal;
    texcoord = uv;
    tint = object.tint;

    vec3 seen = frame.view * (world - frame.eye);
#if MIRRORED
    seen.x += 0.012 * world.y * sin(24.0 * world.y); // ripples
#endif
    gl_Position = vec4(seen.xy / frame.lens, -seen.z - NEAR, -seen.z);
}
