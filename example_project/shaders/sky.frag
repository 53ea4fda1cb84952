#version 450
// The sky, the hills, and the lake that mirrors them.
#include "light.glsl"

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 pixel;

float ridge(float x) {
    return 0.5 + 0.30 * sin(x) + 0.14 * sin(2.3 * x + 1.0) + 0.05 * sin(5.9 * x) + 0.02 * sin(14.1 * x);
}

vec3 landscape(vec3 ray) {
    vec3 color = sky(ray);
    vec3 haze = 0.5 * sky(normalize(vec3(ray.x, 0.13, ray.z)));
    for (float range = 1.0; range <= 3.0; range++) {
        float top = (0.075 - 0.018 * range) * ridge(ray.x * (7.0 + 2.0 * range) + 4.2 * range);
        color = mix(mix(LAKE, haze, 1.0 / (range * range)), color, smoothstep(top - 0.001, top + 0.001, ray.y));
    }
    return color;
}

void main() {
    vec3 ray = normalize(direction);
    if (ray.y >= 0.0) {
        pixel = expose(landscape(ray));
        return;
    }
    vec2 spot = frame.eye.xz - ray.xz * frame.eye.y / ray.y;
    float ripple = sin(5.0 * spot.y + 2.0 * sin(1.3 * spot.x)) + sin(8.3 * spot.y - 1.7 * spot.x);
    vec3 bounced = normalize(vec3(ray.x, -ray.y * (1.0 - 0.9 * ray.y * ripple), ray.z));
    pixel = expose(lake(ray, landscape(bounced)));
}
