/* Loads packs from files, and again when they change. Copied here by shaderpipe; do not edit. */
#ifndef SHADERPIPE_RELOAD_H
#define SHADERPIPE_RELOAD_H

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shaderpipe-core.h"

/* Define this to open files another way, such as by a UTF-8 path on Windows. It sets errno as fopen does. */
#ifndef SHADERPIPE_OPEN
#define SHADERPIPE_OPEN(path) fopen(path, "rb")
#endif

#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4996) /* fopen */
#endif

#define SHADERPIPE_HEADER_SIZE_ (4 * SHADERPIPE_TABLES_)

/* CRC-32, as zlib computes it. */
SHADERPIPE_INLINE uint32_t shaderpipe_checksum_(const unsigned char *bytes, size_t size)
{
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320u : 0);
    }
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++) sum = table[(sum ^ bytes[i]) & 0xFF] ^ sum >> 8;
    return ~sum;
}

SHADERPIPE_INLINE shaderpipe_result shaderpipe_check_header_(const uint32_t *words)
{
    if (words[0] != 0x4B415053u) return SHADERPIPE_DAMAGED; /* "SPAK" */
    return words[SHADERPIPE_VERSION_] == 1 ? SHADERPIPE_OK : SHADERPIPE_OTHER_VERSION;
}

/* Whether every index and offset in the tables stays inside the pack. */
SHADERPIPE_INLINE bool shaderpipe_in_bounds_(const uint32_t *words, const unsigned char *bytes, size_t size)
{
    const uint64_t shader_count = words[SHADERPIPE_SHADER_COUNT_], module_count = words[SHADERPIPE_MODULE_COUNT_];
    const uint64_t cells = shader_count * words[SHADERPIPE_VARIANT_COUNT_];
    const uint64_t tables = 2 * shader_count + cells + 4 * module_count + words[SHADERPIPE_BINDING_COUNT_];
    if (!module_count || SHADERPIPE_TABLES_ + tables > size / 4) return false;

    const uint32_t *stages = words + SHADERPIPE_TABLES_;
    const uint32_t *variants = stages + 2 * shader_count;
    const uint32_t *modules = variants + cells;
    /* The strings end, with a zero, where the first module starts. */
    const size_t text_end = modules[0];
    if (!text_end || text_end > size || bytes[text_end - 1]) return false;
    for (size_t i = 0; i < shader_count; i++) {
        if (stages[2 * i + 1] >= text_end) return false;
    }
    for (size_t i = 0; i < cells; i++) {
        if (variants[i] != UINT32_MAX && variants[i] >= module_count) return false;
    }
    for (const uint32_t *row = modules; row < modules + 4 * module_count; row += 4) {
        if (row[0] % 4 || row[1] % 4 || row[0] > size || row[1] > size - row[0]) return false;
        if (row[2] >= text_end || row[3] >= text_end) return false;
    }
    return true;
}

/* Checks a pack that is already in memory, aligned to 4 bytes. `pack` then points into `data`. */
SHADERPIPE_INLINE shaderpipe_result shaderpipe_pack_open(
    shaderpipe_pack *pack, const shaderpipe_program *program, const void *data, size_t size)
{
    const uint32_t *words = SHADERPIPE_CAST(const uint32_t *, data);
    const unsigned char *bytes = SHADERPIPE_CAST(const unsigned char *, data);
    const size_t unsummed = 4 * (SHADERPIPE_CHECKSUM_ + 1);
    pack->words = SHADERPIPE_NULL;
    pack->allocation = SHADERPIPE_NULL;
    if (size < SHADERPIPE_HEADER_SIZE_) return SHADERPIPE_DAMAGED;
    const shaderpipe_result result = shaderpipe_check_header_(words);
    if (result != SHADERPIPE_OK) return result;
    if (words[SHADERPIPE_SIZE_] != size) return SHADERPIPE_DAMAGED;
    const uint32_t checksum = shaderpipe_checksum_(bytes + unsummed, size - unsummed);
    if (words[SHADERPIPE_CHECKSUM_] != checksum) return SHADERPIPE_DAMAGED;
    if (shaderpipe_hash_(words + SHADERPIPE_LAYOUT_HASH_) != program->layout_hash) return SHADERPIPE_INTERFACE_CHANGED;
    if (words[SHADERPIPE_SHADER_COUNT_] != program->shader_count) return SHADERPIPE_DAMAGED;
    if (words[SHADERPIPE_VARIANT_COUNT_] != program->variant_count) return SHADERPIPE_DAMAGED;
    if (words[SHADERPIPE_BINDING_COUNT_] != program->binding_count) return SHADERPIPE_DAMAGED;
    if (!shaderpipe_in_bounds_(words, bytes, size)) return SHADERPIPE_DAMAGED;

    /* A stage may stop using a binding, but not start to use one that the game's layout hides from it. */
    const size_t shader_count = program->shader_count, module_count = words[SHADERPIPE_MODULE_COUNT_];
    const uint32_t *used = words + SHADERPIPE_TABLES_ + (2 + program->variant_count) * shader_count + 4 * module_count;
    for (size_t i = 0; i < program->binding_count; i++) {
        if (used[i] & ~program->visible[i]) return SHADERPIPE_INTERFACE_CHANGED;
    }
    pack->words = words;
    return SHADERPIPE_OK;
}

/* Frees a pack that was loaded, and leaves any pack empty. */
SHADERPIPE_INLINE void shaderpipe_pack_free(shaderpipe_pack *pack)
{
    free(pack->allocation);
    pack->words = SHADERPIPE_NULL;
    pack->allocation = SHADERPIPE_NULL;
}

/* Opens a file and reads its first `size` bytes. On success the caller closes it. */
SHADERPIPE_INLINE shaderpipe_result shaderpipe_start_(
    FILE **file, const char *folder, const char *name, void *start, size_t size)
{
    char path[4096];
    const int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    if (length < 0 || SHADERPIPE_CAST(size_t, length) >= sizeof path) return SHADERPIPE_NOT_FOUND;
    *file = SHADERPIPE_OPEN(path);
    if (!*file) return errno == ENOENT ? SHADERPIPE_NOT_FOUND : SHADERPIPE_UNREADABLE;
    if (fread(start, 1, size, *file) == size) return SHADERPIPE_OK;
    const shaderpipe_result result = ferror(*file) ? SHADERPIPE_UNREADABLE : SHADERPIPE_DAMAGED;
    fclose(*file);
    return result;
}

SHADERPIPE_INLINE shaderpipe_result shaderpipe_read_(
    shaderpipe_pack *pack, const shaderpipe_program *program, FILE *file)
{
    const long length = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
    if (length <= 0 || fseek(file, 0, SEEK_SET)) return SHADERPIPE_UNREADABLE;
    const size_t size = SHADERPIPE_CAST(size_t, length);
    void *data = malloc(size);
    if (!data) return SHADERPIPE_OUT_OF_MEMORY;
    const shaderpipe_result result =
        fread(data, 1, size, file) == size ? shaderpipe_pack_open(pack, program, data, size) : SHADERPIPE_UNREADABLE;
    if (result == SHADERPIPE_OK) {
        pack->allocation = data;
    } else {
        free(data);
    }
    return result;
}

/* Reads and checks a program's pack. `folder` is the build's `packs`, or a copy of it. */
SHADERPIPE_INLINE shaderpipe_result shaderpipe_pack_load(
    shaderpipe_pack *pack, const shaderpipe_program *program, const char *folder)
{
    FILE *file;
    uint32_t header[SHADERPIPE_TABLES_];
    pack->words = SHADERPIPE_NULL;
    pack->allocation = SHADERPIPE_NULL;
    shaderpipe_result result = shaderpipe_start_(&file, folder, program->file, header, sizeof header);
    if (result != SHADERPIPE_OK) return result;
    result = shaderpipe_read_(pack, program, file);
    fclose(file);
    return result;
}

typedef struct shaderpipe_watched_ {
    const shaderpipe_program *program;
    void *user;
    uint64_t seen; /* the content hash that the game last heard of */
    shaderpipe_pack pack;
} shaderpipe_watched_;

/* Its members are private. */
typedef struct shaderpipe_reloader {
    const char *folder;
    shaderpipe_watched_ *watched;
    size_t count;
    size_t next; /* below `count` while there are packs to look at */
    char revision[16];
} shaderpipe_reloader;

typedef struct shaderpipe_change {
    const shaderpipe_program *program; /* as given to shaderpipe_watch */
    void *user;
    shaderpipe_result result; /* SHADERPIPE_OK if the new shaders are safe to use */
    shaderpipe_pack pack;     /* empty unless they are; valid until the program's next safe change */
} shaderpipe_change;

/* `folder` is the build's `packs`. The string must outlive the reloader. */
SHADERPIPE_INLINE shaderpipe_reloader shaderpipe_reloader_new(const char *folder)
{
    shaderpipe_reloader reloader = {folder, SHADERPIPE_NULL, 0, 0, {0}};
    return reloader;
}

/* Follows a program. `running` is the pack that the game uses now; if it is null, the next poll gives one. */
SHADERPIPE_INLINE shaderpipe_result shaderpipe_watch(
    shaderpipe_reloader *reloader, const shaderpipe_program *program, const shaderpipe_pack *running, void *user)
{
    void *grown = realloc(reloader->watched, (reloader->count + 1) * sizeof *reloader->watched);
    if (!grown) return SHADERPIPE_OUT_OF_MEMORY;
    const uint64_t seen = running && running->words ? shaderpipe_hash_(running->words + SHADERPIPE_CONTENT_HASH_) : 0;
    const shaderpipe_watched_ watched = {program, user, seen, {SHADERPIPE_NULL, SHADERPIPE_NULL}};
    reloader->watched = SHADERPIPE_CAST(shaderpipe_watched_ *, grown);
    reloader->watched[reloader->count++] = watched;
    return SHADERPIPE_OK;
}

/* Whether there is news of one program. */
SHADERPIPE_INLINE bool shaderpipe_look_(
    shaderpipe_reloader *reloader, shaderpipe_watched_ *watched, shaderpipe_change *change)
{
    FILE *file;
    uint32_t header[SHADERPIPE_TABLES_];
    shaderpipe_pack pack = {SHADERPIPE_NULL, SHADERPIPE_NULL};
    uint64_t content = 1; /* stands for a file that is too short to have a hash */
    const char *name = watched->program->file;
    shaderpipe_result result = shaderpipe_start_(&file, reloader->folder, name, header, sizeof header);
    if (result == SHADERPIPE_OK) {
        content = shaderpipe_hash_(header + SHADERPIPE_CONTENT_HASH_);
        /* The file stays open, so the rest is of the same build as the header. */
        if (content != watched->seen) result = shaderpipe_read_(&pack, watched->program, file);
        fclose(file);
    }
    if (result == SHADERPIPE_UNREADABLE || result == SHADERPIPE_OUT_OF_MEMORY) {
        memset(reloader->revision, 0, sizeof reloader->revision); /* so that the next poll tries again */
        return false;
    }
    /* A damaged pack is remembered as another, so that the whole one is news when it comes. */
    const uint64_t seen = result == SHADERPIPE_DAMAGED ? ~content : content;
    if (result == SHADERPIPE_NOT_FOUND || seen == watched->seen) return false;

    watched->seen = seen;
    if (result == SHADERPIPE_OK) {
        shaderpipe_pack_free(&watched->pack);
        watched->pack = pack;
    }
    change->program = watched->program;
    change->user = watched->user;
    change->result = result;
    change->pack.words = pack.words;
    change->pack.allocation = SHADERPIPE_NULL;
    return true;
}

/* Gives one changed program a call, then false. With no new build, it reads one small file. */
SHADERPIPE_INLINE bool shaderpipe_poll(shaderpipe_reloader *reloader, shaderpipe_change *change)
{
    FILE *file;
    char revision[sizeof reloader->revision];
    if (shaderpipe_start_(&file, reloader->folder, "revision", revision, sizeof revision) != SHADERPIPE_OK) {
        return false;
    }
    fclose(file);
    if (memcmp(revision, reloader->revision, sizeof revision)) {
        memcpy(reloader->revision, revision, sizeof revision);
        reloader->next = 0;
    }
    while (reloader->next < reloader->count) {
        if (shaderpipe_look_(reloader, &reloader->watched[reloader->next++], change)) return true;
    }
    return false;
}

/* Frees the reloader, and every pack that it gave out. */
SHADERPIPE_INLINE void shaderpipe_reloader_free(shaderpipe_reloader *reloader)
{
    for (size_t i = 0; i < reloader->count; i++) shaderpipe_pack_free(&reloader->watched[i].pack);
    free(reloader->watched);
    *reloader = shaderpipe_reloader_new(reloader->folder);
}

#ifdef _MSC_VER
#pragma warning(pop)
#endif

#endif
