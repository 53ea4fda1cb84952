#version 450
// Polished stone with veins of gold, lit by the sun and the sky.
#include "light.glsl"

layout(set = 0, binding = 1) uniform texture2D stone; // alpha marks the veins
layout(set = 0, binding = 2) uniform sampler repeating;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) flat in vec3 tint;

layout(location = 0) out vec4 pixel;

const vec3 GOLD = vec3(1.00, 0.62, 0.16);
const vec3 LAMP = vec3(-0.48, 0.64, 0.60); // the direction to a light behind the camera

vec3 shade(vec3 ray, vec3 normal) {
    vec4 surface = texture(sampler2D(stone, repeating), texcoord);
    vec3 bounced = reflect(ray, normal);
    vec3 around = bounced.y > 0.0 ? sky(bounced) : lake(bounced, sky(bounced));
    float glint = max(dot(bounced, LAMP), 0.0);

    vec3 light = 2.0 * ZENITH * (0.6 + 0.4 * normal.y) + vec3(1.1, 0.95, 0.8) * max(dot(normal, LAMP), 0.0);
    light += 2.0 * SUNLIGHT * max(dot(normal, normalize(frame.to_sun)), 0.0);
    float fresnel = 0.05 + 0.5 * pow(1.0 - min(abs(dot(ray, normal)), 1.0), 4.0);
    vec3 rock = mix(tint * surface.rgb * light, around, fresnel) + 2.0 * pow(glint, 90.0);
    vec3 metal = GOLD * (0.6 * light + around + 4.0 * pow(glint, 8.0));
    return mix(rock, metal, surface.a);
}

void main() {
    vec3 ray = normalize(world_position - frame.eye);
#if MIRRORED
    pixel = expose(lake(ray, shade(vec3(ray.x, -ray.y, ray.z), normalize(world_normal))));
#else
    pixel = expose(shade(ray, normalize(world_normal)));
#endif
}
