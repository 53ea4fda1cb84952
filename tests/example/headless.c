/* A game of the example's shaders that draws nothing. It prints the SPIR-V of each program's last stage as it reloads. */
#include <windows.h>

#include "game.h"

int main(void)
{
    shaderpipe_reloader reloader = shaderpipe_reloader_new("build/shaders/packs");
#define WATCH(prefix) shaderpipe_watch(&reloader, &prefix##_program, &prefix##_embedded, NULL);
    game_FOR_EACH_PROGRAM(WATCH)
    puts("running");
    for (;; Sleep(16)) {
        fflush(stdout);
        for (shaderpipe_change change; shaderpipe_poll(&reloader, &change);) {
            shaderpipe_shader shaders[2];
            if (shaderpipe_select(change.program, &change.pack, 0, shaders) != SHADERPIPE_OK) {
                printf("refused %s: %s\n", change.program->name, shaderpipe_describe(change.result));
                continue;
            }
            const shaderpipe_shader last = shaders[change.program->shader_count - 1];
            printf("reloaded %s ", change.program->name);
            for (size_t i = 0; i < last.size; i++) printf("%02x", ((const unsigned char *)last.code)[i]);
            puts("");
            fflush(stdout);
        }
    }
}
