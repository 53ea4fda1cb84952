#version 450
layout(constant_id = 3) const float GAMMA = 2.5;
layout(input_attachment_index = 0, set = 1, binding = 0) uniform subpassInput depth;
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 pixel;
void main() {
    pixel = CURVE(color) * GAMMA * 0.25;
#if FOG
    pixel *= subpassLoad(depth).x;
#endif
}
