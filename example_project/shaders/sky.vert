#version 450
// One triangle that covers the screen.
#include "frame.glsl"

layout(location = 0) out vec3 direction;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    direction = transpose(frame.view) * vec3(corner * frame.lens, -1.0);
    gl_Position = vec4(corner, 1.0, 1.0);
}
