#version 450
layout(binding = 0) uniform Camera { mat4 view; mat3 normal; float exposure; } camera;
layout(push_constant) uniform Draw { vec4 tint; } draw;
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 shade;
layout(location = 0) out vec4 color;
void main() { color = shade * draw.tint; gl_Position = camera.view * vec4(position, 1); }
