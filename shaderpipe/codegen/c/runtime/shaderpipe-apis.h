/* Where APIs other than Vulkan want a program's resources. Copied here by shaderpipe; do not edit. */
#ifndef SHADERPIPE_APIS_H
#define SHADERPIPE_APIS_H

#include "shaderpipe-core.h"

typedef enum shaderpipe_slot_kind {
    SHADERPIPE_SLOT_UNIFORM_BUFFER,
    SHADERPIPE_SLOT_STORAGE_BUFFER,
    SHADERPIPE_SLOT_TEXTURE,
    SHADERPIPE_SLOT_SAMPLER,
    SHADERPIPE_SLOT_SAMPLED_TEXTURE, /* a texture that is bound together with a sampler */
    SHADERPIPE_SLOT_STORAGE_TEXTURE
} shaderpipe_slot_kind;

typedef enum shaderpipe_access { SHADERPIPE_READ = 1, SHADERPIPE_WRITE, SHADERPIPE_READ_WRITE } shaderpipe_access;

/* Under Metal, vertex binding 0 is the buffer with this index, and the others follow it. */
#define SHADERPIPE_METAL_FIRST_VERTEX_BUFFER 16u

typedef struct shaderpipe_slot {
    const char *name; /* in the shader, or "push_constants" */
    shaderpipe_slot_kind kind;
    uint32_t stages;
    uint32_t space;  /* a bind group or a register space */
    uint32_t number; /* a binding, a slot, a unit, an index or a register */
    uint32_t count;  /* 0 for a runtime-sized array */
    shaderpipe_access access;
    bool compares;       /* whether it is a depth texture or a comparison sampler */
    uint32_t size;       /* the bytes that a uniform buffer must have */
    const char *sampler; /* the name of a sampled texture's sampler, if that is a variable of its own */
    const char *symbol;  /* its name in GLSL */
} shaderpipe_slot;

typedef struct shaderpipe_api_layout {
    const shaderpipe_program *program;
    const shaderpipe_layout *common; /* its vertex input, outputs and push ranges hold for every API */
    const shaderpipe_slot *slots;
    size_t slot_count;
    uint32_t workgroup_size[3];
    uint32_t version; /* of GLSL */
} shaderpipe_api_layout;

/* The source of a shader that is GLSL, MSL or HLSL, as its `capabilities` say. It ends in a zero. */
SHADERPIPE_INLINE const char *shaderpipe_text(const shaderpipe_shader *shader)
{
    return SHADERPIPE_CAST(const char *, SHADERPIPE_CAST(const void *, shader->code));
}

#endif
