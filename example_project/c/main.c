/* Draws the scene to an image file, once or after every change to a shader. */
#ifdef _WIN32
#include <windows.h>
#define sleep_a_frame() Sleep(16)
#define replace_file(from, to) MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING)
#else
#define _POSIX_C_SOURCE 200809L
#include <time.h>
#define sleep_a_frame() nanosleep(&(struct timespec){.tv_nsec = 16000000}, NULL)
#define replace_file(from, to) (rename(from, to) == 0)
#endif

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene.h"

static volatile sig_atomic_t watching;

static void stop(int signal_number)
{
    (void)signal_number;
    watching = 0;
}

/* Writes a BMP beside the file and renames it, so that a viewer never sees half of one. */
static void save(const void *pixels, const char *path)
{
    const int32_t size = 4 * WIDTH * HEIGHT, header[13] = {54 + size, 0, 54, 40, WIDTH, -HEIGHT, 32 << 16 | 1};
    char part[FILENAME_MAX];
    FILE *file = snprintf(part, sizeof part, "%s.part", path) < FILENAME_MAX ? fopen(part, "wb") : NULL;
    if (!file || fputs("BM", file) < 0 || !fwrite(header, sizeof header, 1, file) || !fwrite(pixels, size, 1, file) ||
        fclose(file) || !replace_file(part, path)) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    printf("wrote %s\n", path);
}

int main(int argc, char **argv)
{
    watching = argc == 3 && strcmp(argv[2], "--watch") == 0;
    if (argc != 2 + watching || argv[1][0] == '-') {
        fputs("usage: game IMAGE.bmp [--watch]\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IONBF, 0);
    signal(SIGINT, stop);

    scene_open(PACKS_FOLDER);
    save(scene_draw(), argv[1]);
    while (watching) {
        sleep_a_frame();
        if (scene_reload()) save(scene_draw(), argv[1]);
    }
    scene_close();
    return 0;
}
