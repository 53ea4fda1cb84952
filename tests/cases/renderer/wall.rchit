#version 460
#extension GL_EXT_ray_tracing : require
#include "payload.glsl"
layout(location = 0) rayPayloadInEXT Payload payload;
hitAttributeEXT vec2 weights;
void main() { payload.value = 8 * weights.x; }
