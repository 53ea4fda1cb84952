#include <stdio.h>

#include "game/tint.h"

int main(void) {
    shaderpipe_shader shaders[game_tint_SHADER_COUNT];
    if (game_tint_shaders(&game_tint_embedded, shaders) != SHADERPIPE_OK) return 1;
    printf("Tint: %zu bytes, SPIR-V: %zu bytes\n", sizeof(game_tint_Tint), shaders[0].size);
    return 0;
}
