/* What main.c needs of the scene. */
#ifndef SCENE_H
#define SCENE_H

#include <stdbool.h>

/* `packs` is the folder of that name in shaderpipe's output. Only scene_reload reads it. */
void scene_open(const char *packs);
void scene_close(void);

/* Takes whatever `shaderpipe watch` has built since the last frame, and says whether a pipeline changed. */
bool scene_reload(void);

/* Returns the pixels, as gpu_end_frame does. */
const void *scene_draw(void);

#endif
