/* What main.c needs of the scene. */
#ifndef SCENE_H
#define SCENE_H

#include <stdbool.h>

enum { WIDTH = 960, HEIGHT = 480 };

/* `packs` is the folder of that name in shaderpipe's output. Only scene_reload reads it. */
void scene_open(const char *packs);
void scene_close(void);

/* Takes whatever `shaderpipe watch` has built since the last frame, and says whether a pipeline changed. */
bool scene_reload(void);

/* Returns the pixels: blue, green, red and alpha, from the top left. */
const void *scene_draw(void);

#endif
