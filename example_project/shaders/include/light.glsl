// The evening's light, shared by the sky and by everything that reflects it.
#ifndef LIGHT_GLSL
#define LIGHT_GLSL

#include "frame.glsl"

const vec3 ZENITH = vec3(0.02, 0.07, 0.26);
const vec3 HORIZON = vec3(0.85, 0.30, 0.24);
const vec3 SUNLIGHT = vec3(1.00, 0.52, 0.18);
const vec3 LAKE = vec3(0.004, 0.030, 0.055);

vec3 sky(vec3 ray) {
    float height = abs(ray.y);
    float from_sun = distance(ray, normalize(frame.to_sun));
    vec3 color = mix(ZENITH, HORIZON, exp(-9.0 * height));
    color += SUNLIGHT * 1.6 * exp(-4.5 * from_sun - 6.0 * height);
    return color + SUNLIGHT * 12.0 * (1.0 - smoothstep(0.020, 0.026, from_sun));
}

// What a ray that points down sees, given what the surface mirrors.
vec3 lake(vec3 ray, vec3 mirrored) {
    return mix(LAKE, mirrored, 0.15 + 0.7 * pow(1.0 - abs(ray.y), 7.0));
}

// From light to the screen's range.
vec4 expose(vec3 light) {
    return vec4(1.0 - exp(-frame.exposure * light), 1.0);
}

#endif
