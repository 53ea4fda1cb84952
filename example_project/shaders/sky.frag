#version 450
// The sky, the hills, and the lake that mirrors them.
#include "light.glsl"

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 pixel;

// Puts a range of hills in front of `behind`. Range 1 is the farthest, and the haziest.
vec3 hills(vec3 behind, vec3 ray, float range) {
    float x = ray.x * (7.0 + 2.0 * range) + 4.2 * range;
    float ridge = 0.5 + 0.30 * sin(x) + 0.14 * sin(2.3 * x + 1.0) + 0.05 * sin(5.9 * x) + 0.02 * sin(14.1 * x);
    float top = (0.075 - 0.018 * range) * ridge;
    vec3 haze = 0.5 * sky(normalize(vec3(ray.x, 0.13, ray.z)));
    return mix(mix(LAKE, haze, 1.0 / (range * range)), behind, smoothstep(top - 0.001, top + 0.001, ray.y));
}

vec3 landscape(vec3 ray) {
    return hills(hills(hills(sky(ray), ray, 1.0), ray, 2.0), ray, 3.0);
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
