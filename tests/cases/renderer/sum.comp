#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_nonuniform_qualifier : require
#include "frame.glsl"

void main() {
    uint i = gl_WorkGroupID.x;
    results[SLOT_SUM] = frame.scale * (heapData[i + 1].value + heapConstants[i + 2].value + tables[i + 4].value);
}
