#version 450
layout(binding = 0) uniform Camera { mat4 view; mat3 normal; float exposure; } camera;
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 uv;
void main() { uv = position.xy; gl_Position = camera.view * vec4(position, 1); }
