#version 450

layout(set = 0, binding = 0) uniform Tint {
    vec3 colour;
    float strength;
} tint;

layout(location = 0) out vec4 pixel;

void main() {
    pixel = vec4(tint.colour * tint.strength, 1.0);
}
