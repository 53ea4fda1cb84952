/* What the bindings of every program share. Copied here by shaderpipe; do not edit. */
#ifndef SHADERPIPE_CORE_H
#define SHADERPIPE_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SHADERPIPE_ASSERT(condition) static_assert(condition, #condition)
#define SHADERPIPE_EXTERN extern "C"
#define SHADERPIPE_CAST(type, value) static_cast<type>(value)
#define SHADERPIPE_NULL nullptr
#else
#define SHADERPIPE_ASSERT(condition) _Static_assert(condition, #condition)
#define SHADERPIPE_EXTERN extern
#define SHADERPIPE_CAST(type, value) ((type)(value))
#define SHADERPIPE_NULL NULL
#endif

#if defined(__GNUC__) || defined(__clang__)
#define SHADERPIPE_UNUSED __attribute__((unused))
#else
#define SHADERPIPE_UNUSED
#endif

#define SHADERPIPE_INLINE SHADERPIPE_UNUSED static inline
#ifdef __cplusplus
#define SHADERPIPE_CONST SHADERPIPE_UNUSED static constexpr
#define SHADERPIPE_CONSTEXPR SHADERPIPE_UNUSED static constexpr
#else
#define SHADERPIPE_CONST SHADERPIPE_UNUSED static const
#define SHADERPIPE_CONSTEXPR SHADERPIPE_INLINE
#endif

/* Around a struct that ends in a runtime-sized array. A flexible array member is an extension in C++, and gcc wants
 * another member before it: SHADERPIPE_NOTHING is one that takes no bytes. */
#if defined(__GNUC__) || defined(__clang__)
#define SHADERPIPE_BEGIN_FLEXIBLE __extension__
#define SHADERPIPE_END_FLEXIBLE
#if defined(__cplusplus) && !defined(__clang__)
struct shaderpipe_empty_ {};
#define SHADERPIPE_NOTHING [[no_unique_address]] shaderpipe_empty_ shaderpipe_nothing;
#else
#define SHADERPIPE_NOTHING uint8_t shaderpipe_nothing[0];
#endif
#elif defined(_MSC_VER)
#define SHADERPIPE_BEGIN_FLEXIBLE __pragma(warning(push)) __pragma(warning(disable : 4200))
#define SHADERPIPE_END_FLEXIBLE __pragma(warning(pop))
#define SHADERPIPE_NOTHING
#else
#define SHADERPIPE_BEGIN_FLEXIBLE
#define SHADERPIPE_END_FLEXIBLE
#define SHADERPIPE_NOTHING
#endif

#define SHADERPIPE_STRIDE(type, member) sizeof(SHADERPIPE_CAST(type *, SHADERPIPE_NULL)->member[0])

/* The Vulkan tables need Vulkan's header first. Until they are there, the compiler's error says so. */
#ifndef SHADERPIPE_VULKAN_H
#define shaderpipe_vk_layout include_the_bindings_after_vulkan_h
#define shaderpipe_vk_set_info include_the_bindings_after_vulkan_h
#endif

/* The bits of a 16-bit float. */
typedef uint16_t shaderpipe_half;

/* The bits of floats in other encodings. */
typedef uint16_t shaderpipe_bfloat16_bits;
typedef uint8_t shaderpipe_floate4m3_bits;
typedef uint8_t shaderpipe_floate5m2_bits;

/* The values of VkShaderStageFlagBits. */
#define SHADERPIPE_VERTEX 0x1u
#define SHADERPIPE_TESSELLATION_CONTROL 0x2u
#define SHADERPIPE_TESSELLATION_EVALUATION 0x4u
#define SHADERPIPE_GEOMETRY 0x8u
#define SHADERPIPE_FRAGMENT 0x10u
#define SHADERPIPE_COMPUTE 0x20u
#define SHADERPIPE_TASK 0x40u
#define SHADERPIPE_MESH 0x80u
#define SHADERPIPE_RAYGEN 0x100u
#define SHADERPIPE_ANY_HIT 0x200u
#define SHADERPIPE_CLOSEST_HIT 0x400u
#define SHADERPIPE_MISS 0x800u
#define SHADERPIPE_INTERSECTION 0x1000u
#define SHADERPIPE_CALLABLE 0x2000u
#define SHADERPIPE_ALL 0x7FFFFFFFu

/* The values of VkDescriptorType. */
typedef enum shaderpipe_kind {
    SHADERPIPE_SAMPLER = 0,
    SHADERPIPE_COMBINED_IMAGE_SAMPLER = 1,
    SHADERPIPE_SAMPLED_IMAGE = 2,
    SHADERPIPE_STORAGE_IMAGE = 3,
    SHADERPIPE_UNIFORM_TEXEL_BUFFER = 4,
    SHADERPIPE_STORAGE_TEXEL_BUFFER = 5,
    SHADERPIPE_UNIFORM_BUFFER = 6,
    SHADERPIPE_STORAGE_BUFFER = 7,
    SHADERPIPE_UNIFORM_BUFFER_DYNAMIC = 8,
    SHADERPIPE_STORAGE_BUFFER_DYNAMIC = 9,
    SHADERPIPE_INPUT_ATTACHMENT = 10,
    SHADERPIPE_ACCELERATION_STRUCTURE = 1000150000,
    SHADERPIPE_MUTABLE = 1000351000
} shaderpipe_kind;

/* The values of VkDescriptorBindingFlagBits. */
#define SHADERPIPE_UPDATE_AFTER_BIND 0x1u
#define SHADERPIPE_UPDATE_UNUSED_WHILE_PENDING 0x2u
#define SHADERPIPE_PARTIALLY_BOUND 0x4u
#define SHADERPIPE_VARIABLE_COUNT 0x8u

typedef struct shaderpipe_binding {
    const char *name;
    uint32_t set;
    uint32_t binding;
    shaderpipe_kind kind;
    uint32_t count; /* 0 for a runtime-sized array that the config gives no size */
    uint32_t stages;
    uint32_t flags;
} shaderpipe_binding;

typedef struct shaderpipe_push_range {
    uint32_t stages;
    uint32_t offset;
    uint32_t size;
} shaderpipe_push_range;

/* One location of a vertex input. A matrix or an array has several. */
typedef struct shaderpipe_attribute {
    const char *name;
    uint32_t location;
    uint32_t format; /* a VkFormat */
    uint32_t offset; /* in the struct of its buffer */
    uint32_t buffer; /* its vertex binding */
} shaderpipe_attribute;

typedef struct shaderpipe_vertex_buffer {
    uint32_t binding;
    uint32_t stride;
    bool per_instance;
} shaderpipe_vertex_buffer;

/* In the order of a shader binding table, except that the two kinds of hit group are mixed. */
typedef enum shaderpipe_group_kind {
    SHADERPIPE_GROUP_RAYGEN,
    SHADERPIPE_GROUP_MISS,
    SHADERPIPE_GROUP_TRIANGLES,
    SHADERPIPE_GROUP_PROCEDURAL,
    SHADERPIPE_GROUP_CALLABLE
} shaderpipe_group_kind;

#define SHADERPIPE_NO_SHADER UINT32_MAX

/* A shader group of a ray tracing pipeline. The numbers are indices of the program's shaders. */
typedef struct shaderpipe_group {
    const char *name;
    shaderpipe_group_kind kind;
    uint32_t general;
    uint32_t closest_hit;
    uint32_t any_hit;
    uint32_t intersection;
} shaderpipe_group;

typedef struct shaderpipe_output {
    const char *name;
    uint32_t location;
    uint32_t index; /* 1 for the second source of dual-source blending */
} shaderpipe_output;

typedef struct shaderpipe_constant {
    const char *name;
    uint32_t id;
    uint32_t offset; /* in the program's Specialization */
    uint32_t size;
    uint32_t stages;
} shaderpipe_constant;

/* A program's interface as data. A table with no rows is null. */
typedef struct shaderpipe_layout {
    const shaderpipe_binding *bindings;
    size_t binding_count;
    const shaderpipe_push_range *push_ranges;
    size_t push_range_count;
    const shaderpipe_attribute *attributes;
    size_t attribute_count;
    size_t vertex_stride; /* of vertex binding 0 */
    const shaderpipe_output *outputs;
    size_t output_count;
    const shaderpipe_constant *constants;
    size_t constant_count;
    const shaderpipe_vertex_buffer *vertex_buffers;
    size_t vertex_buffer_count;
    const shaderpipe_group *groups;
    size_t group_count;
} shaderpipe_layout;

/* What the game was built against. */
typedef struct shaderpipe_program {
    const char *name;
    const char *file; /* its pack, in the folder `packs` */
    uint64_t layout_hash;
    uint32_t shader_count;
    uint32_t variant_count; /* excluded ones too */
    uint32_t binding_count;
    const uint32_t *visible; /* for each binding, the stages that may use it */
} shaderpipe_program;

/* Every variant of one program's SPIR-V, embedded or loaded. All zeros is an empty pack. */
typedef struct shaderpipe_pack {
    const uint32_t *words;
    void *allocation; /* what shaderpipe_pack_free frees */
} shaderpipe_pack;

/* One stage of one variant. It points into its pack. */
typedef struct shaderpipe_shader {
    uint32_t stage;
    const char *entry;
    const uint32_t *code;
    size_t size;              /* in bytes */
    const char *capabilities; /* SPIR-V's names, with spaces between them */
    const char *extensions;
} shaderpipe_shader;

typedef enum shaderpipe_result {
    SHADERPIPE_OK = 0,
    SHADERPIPE_NO_SUCH_VARIANT,
    SHADERPIPE_EXCLUDED,
    SHADERPIPE_INTERFACE_CHANGED,
    SHADERPIPE_NOT_FOUND,
    SHADERPIPE_UNREADABLE,
    SHADERPIPE_DAMAGED,
    SHADERPIPE_OTHER_VERSION,
    SHADERPIPE_OUT_OF_MEMORY,
    SHADERPIPE_NO_SUCH_FORMAT
} shaderpipe_result;

SHADERPIPE_INLINE const char *shaderpipe_describe(shaderpipe_result result)
{
    switch (result) {
    case SHADERPIPE_OK: return "success";
    case SHADERPIPE_NO_SUCH_VARIANT: return "a value is not on its variant axis";
    case SHADERPIPE_EXCLUDED: return "the config excludes this variant";
    case SHADERPIPE_INTERFACE_CHANGED: return "the shader's interface has changed: rebuild the game";
    case SHADERPIPE_NOT_FOUND: return "there is no pack";
    case SHADERPIPE_UNREADABLE: return "the pack cannot be read";
    case SHADERPIPE_DAMAGED: return "the pack is damaged";
    case SHADERPIPE_OTHER_VERSION: return "the pack is from another version of shaderpipe: rebuild the game";
    case SHADERPIPE_OUT_OF_MEMORY: return "out of memory";
    case SHADERPIPE_NO_SUCH_FORMAT: return "the program does not have this stage in a format that the device takes";
    }
    return "unknown result";
}

/* The binding of the variable with this name in the shader, or null. */
SHADERPIPE_CONSTEXPR const shaderpipe_binding *shaderpipe_find_binding(
    const shaderpipe_layout *layout, const char *name)
{
    for (size_t row = 0; row < layout->binding_count; row++) {
        const char *known = layout->bindings[row].name;
        size_t i = 0;
        while (name[i] && name[i] == known[i]) i++;
        if (name[i] == known[i]) return &layout->bindings[row];
    }
    return SHADERPIPE_NULL;
}

/* From here on, names that end in an underscore are private. These index the words of a pack. */
#define SHADERPIPE_VERSION_ 1u
#define SHADERPIPE_CHECKSUM_ 2u
#define SHADERPIPE_SIZE_ 3u
#define SHADERPIPE_LAYOUT_HASH_ 4u
#define SHADERPIPE_CONTENT_HASH_ 6u
#define SHADERPIPE_SHADER_COUNT_ 8u
#define SHADERPIPE_VARIANT_COUNT_ 9u
#define SHADERPIPE_MODULE_COUNT_ 10u
#define SHADERPIPE_BINDING_COUNT_ 11u
#define SHADERPIPE_TABLES_ 12u

SHADERPIPE_INLINE uint64_t shaderpipe_hash_(const uint32_t *words)
{
    return SHADERPIPE_CAST(uint64_t, words[1]) << 32 | words[0];
}

/* Fills `program->shader_count` shaders, given a variant's index. Each program has a typed form of this. */
SHADERPIPE_INLINE shaderpipe_result shaderpipe_select(
    const shaderpipe_program *program, const shaderpipe_pack *pack, uint32_t variant, shaderpipe_shader *shaders)
{
    if (!pack || !pack->words) return SHADERPIPE_NOT_FOUND;
    if (shaderpipe_hash_(pack->words + SHADERPIPE_LAYOUT_HASH_) != program->layout_hash) {
        return SHADERPIPE_INTERFACE_CHANGED;
    }
    if (variant >= program->variant_count) return SHADERPIPE_NO_SUCH_VARIANT;

    const size_t count = program->shader_count;
    const char *text = SHADERPIPE_CAST(const char *, SHADERPIPE_CAST(const void *, pack->words));
    const uint32_t *stages = pack->words + SHADERPIPE_TABLES_;
    const uint32_t *variants = stages + 2 * count;
    const uint32_t *modules = variants + program->variant_count * count;
    for (size_t i = 0; i < count; i++) {
        const size_t index = variants[variant * count + i];
        if (index == UINT32_MAX) return SHADERPIPE_EXCLUDED;
        const uint32_t *row = modules + 4 * index;
        shaders[i].stage = stages[2 * i];
        shaders[i].entry = text + stages[2 * i + 1];
        shaders[i].code = pack->words + row[0] / 4;
        shaders[i].size = row[1];
        shaders[i].capabilities = text + row[2];
        shaders[i].extensions = text + row[3];
    }
    return SHADERPIPE_OK;
}

#endif
