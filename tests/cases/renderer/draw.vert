#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_nonuniform_qualifier : require
#include "frame.glsl"

layout(location = 0) in vec2 position;
layout(location = 1) in mat2 model;
layout(location = 3) in float weight;
void main() {
    results[SLOT_DRAW + 2 * gl_InstanceIndex + gl_VertexIndex] = frame.scale * weight * (model * position).y;
    gl_Position = vec4(0);
    gl_PointSize = 1;
}
