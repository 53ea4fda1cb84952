// What the game sets once a frame. Every program that includes it gets the same host type.
#ifndef FRAME_GLSL
#define FRAME_GLSL

layout(set = 0, binding = 0) uniform Frame {
    mat3 view; // turns a direction in the world into the camera's space, which looks down -z
    vec3 eye;
    float exposure;
    vec3 to_sun;
    vec2 lens; // the tangents of half the field of view
} frame;

#endif
