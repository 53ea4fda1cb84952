/* What is drawn, in the structs of the generated game.h. It is the same for every graphics API. */
#ifndef WORLD_H
#define WORLD_H

#include "game.h"

enum { TEXTURE_WIDTH = 1024, TEXTURE_HEIGHT = 256, RINGS = 240, SIDES = 32, VERTEX_COUNT = RINGS * (SIDES + 1) * 2 };
enum { OBJECT_COUNT = 3 };

typedef struct World {
    game_mesh_Frame frame; /* game_mesh_Frame and game_sky_Frame are one type, so one value serves both programs */
    game_marble_Marble marble;
    game_mesh_Object objects[OBJECT_COUNT];
    game_mesh_VertexInput strip[VERTEX_COUNT];
} World;

const World *world_new(void);

#endif
