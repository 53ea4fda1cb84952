#include "world.h"

#include <math.h>

#include "scene.h"

/* Matrices are in storage order, which the header gives beside each: here, by columns. */
#define PITCH(a) {{1, 0, 0}, {0, cosf(a), sinf(a)}, {0, -sinf(a), cosf(a)}}
#define YAW(a) {{cosf(a), 0, -sinf(a)}, {0, 1, 0}, {sinf(a), 0, cosf(a)}}

/* A point on a tube around a trefoil knot. */
static game_mesh_VertexInput knot(float u, float v)
{
    const float tau = 6.2831853f;
    const float c2 = cosf(2 * tau * u), s2 = sinf(2 * tau * u), c3 = cosf(3 * tau * u), s3 = sinf(3 * tau * u);
    const float radius = 2 + c3, middle[] = {radius * s2, radius * c2, s3}, out[] = {c3 * s2, c3 * c2, s3};
    const float across[] = {2 * radius * s3 * s2 + 3 * c2, 2 * radius * s3 * c2 - 3 * s2, -2 * radius * c3};
    const float around = tau * fmodf(v, 1); /* so that the two sides of the seam meet exactly */
    game_mesh_VertexInput vertex = {.uv = {4 * u, v}};
    for (int i = 0; i < 3; i++) {
        vertex.normal[i] = cosf(around) * out[i] + sinf(around) * across[i] / hypotf(2 * radius, 3);
        vertex.position[i] = middle[i] + 0.62f * vertex.normal[i];
    }
    return vertex;
}

const World *world_new(void)
{
    static World world;
    world.frame = (game_mesh_Frame){.view = PITCH(0.01f), .eye = {0, 0.7f, 9}, .exposure = 1.3f,
                                    .to_sun = {0.36f, 0.075f, -1}, .lens = {0.3f * WIDTH / HEIGHT, 0.3f}};
    world.marble = (game_marble_Marble){.size = {TEXTURE_WIDTH, TEXTURE_HEIGHT}, .swirl = 0.38f, .vein_width = 0.24f};
    const game_mesh_Object objects[OBJECT_COUNT] = {
        {.turn = YAW(0.35f), .center = {-0.9f, 1.4f, -0.5f}, .size = 0.45f, .tint = {0.02f, 0.42f, 0.36f}},
        {.turn = YAW(-0.3f), .center = {2.5f, 0.9f, -5}, .size = 0.27f, .tint = {0.9f, 0.8f, 0.75f}},
        {.turn = YAW(0.7f), .center = {-5.8f, 1.0f, -5}, .size = 0.3f, .tint = {0.55f, 0.03f, 0.06f}},
    };
    for (int i = 0; i < OBJECT_COUNT; i++) world.objects[i] = objects[i];
    for (int i = 0; i < VERTEX_COUNT; i++) {
        const int ring = i / 2 / (SIDES + 1) + i % 2, side = i / 2 % (SIDES + 1);
        world.strip[i] = knot((float)ring / RINGS, (float)side / SIDES);
    }
    return &world;
}
