/* Fills the structs of SDL3's GPU API from a program's sdl3_layout. Copied here by shaderpipe; do not edit. */
#ifndef SHADERPIPE_SDL3_H
#define SHADERPIPE_SDL3_H

#include <SDL3/SDL_gpu.h>
#include <string.h>

#include "shaderpipe-apis.h"

/* How many slots of a kind a stage has, among those that can be written or those that cannot. */
SHADERPIPE_INLINE Uint32 shaderpipe_sdl3_count_(
    const shaderpipe_api_layout *layout, uint32_t stage, shaderpipe_slot_kind kind, bool writable)
{
    Uint32 count = 0;
    for (size_t i = 0; i < layout->slot_count; i++) {
        const shaderpipe_slot *slot = &layout->slots[i];
        count += slot->stages == stage && slot->kind == kind && (slot->access != SHADERPIPE_READ) == writable;
    }
    return count;
}

typedef struct shaderpipe_sdl3_code_ {
    shaderpipe_result result;
    SDL_GPUShaderFormat format;
    const char *entry;
    const Uint8 *bytes;
    size_t size;
} shaderpipe_sdl3_code_;

SHADERPIPE_INLINE shaderpipe_sdl3_code_ shaderpipe_sdl3_find_(
    const shaderpipe_api_layout *layout, const shaderpipe_pack *pack, uint32_t variant, SDL_GPUShaderFormat formats,
    uint32_t stage)
{
    shaderpipe_shader shaders[6]; /* two stages in three languages */
    shaderpipe_sdl3_code_ code = {SHADERPIPE_NO_SUCH_FORMAT, 0, SHADERPIPE_NULL, SHADERPIPE_NULL, 0};
    if (layout->program->shader_count > 6) return code;
    const shaderpipe_result selected = shaderpipe_select(layout->program, pack, variant, shaders);
    if (selected != SHADERPIPE_OK) code.result = selected;
    for (uint32_t i = 0; selected == SHADERPIPE_OK && !code.format && i < layout->program->shader_count; i++) {
        const bool is_spirv = !strcmp(shaders[i].capabilities, "spirv");
        const bool is_msl = !strcmp(shaders[i].capabilities, "msl");
        const SDL_GPUShaderFormat own = is_spirv ? SDL_GPU_SHADERFORMAT_SPIRV : is_msl ? SDL_GPU_SHADERFORMAT_MSL : 0;
        /* HLSL comes last, and is handed over for the game to compile. */
        if (shaders[i].stage != stage || (own && !(own & formats))) continue;
        code.result = own ? SHADERPIPE_OK : SHADERPIPE_NO_SUCH_FORMAT;
        code.format = own;
        code.entry = shaders[i].entry;
        code.bytes = SHADERPIPE_CAST(const Uint8 *, SHADERPIPE_CAST(const void *, shaders[i].code));
        code.size = is_spirv ? shaders[i].size : strlen(shaderpipe_text(&shaders[i]));
    }
    return code;
}

/* `formats` is from SDL_GetGPUShaderFormats, and `variant` is an index, or 0. `info` then points into the pack.
 * With SHADERPIPE_NO_SUCH_FORMAT, all but `format` is filled, and the code is HLSL if the program has that. */
SHADERPIPE_INLINE shaderpipe_result shaderpipe_sdl3_shader_info(
    const shaderpipe_api_layout *layout, const shaderpipe_pack *pack, uint32_t variant, SDL_GPUShaderFormat formats,
    SDL_GPUShaderStage stage, SDL_GPUShaderCreateInfo *info)
{
    const uint32_t bit = stage == SDL_GPU_SHADERSTAGE_VERTEX ? SHADERPIPE_VERTEX : SHADERPIPE_FRAGMENT;
    const shaderpipe_sdl3_code_ code = shaderpipe_sdl3_find_(layout, pack, variant, formats, bit);
    memset(info, 0, sizeof *info);
    info->code = code.bytes;
    info->code_size = code.size;
    info->entrypoint = code.entry;
    info->format = code.format;
    info->stage = stage;
    info->num_samplers = shaderpipe_sdl3_count_(layout, bit, SHADERPIPE_SLOT_SAMPLED_TEXTURE, false);
    info->num_storage_textures = shaderpipe_sdl3_count_(layout, bit, SHADERPIPE_SLOT_TEXTURE, false);
    info->num_storage_buffers = shaderpipe_sdl3_count_(layout, bit, SHADERPIPE_SLOT_STORAGE_BUFFER, false);
    info->num_uniform_buffers = shaderpipe_sdl3_count_(layout, bit, SHADERPIPE_SLOT_UNIFORM_BUFFER, false);
    return code.result;
}

/* As shaderpipe_sdl3_shader_info, for a compute program. */
SHADERPIPE_INLINE shaderpipe_result shaderpipe_sdl3_compute_info(
    const shaderpipe_api_layout *layout, const shaderpipe_pack *pack, uint32_t variant, SDL_GPUShaderFormat formats,
    SDL_GPUComputePipelineCreateInfo *info)
{
    const uint32_t bit = SHADERPIPE_COMPUTE;
    const shaderpipe_sdl3_code_ code = shaderpipe_sdl3_find_(layout, pack, variant, formats, bit);
    memset(info, 0, sizeof *info);
    info->code = code.bytes;
    info->code_size = code.size;
    info->entrypoint = code.entry;
    info->format = code.format;
    info->num_samplers = shaderpipe_sdl3_count_(layout, bit, SHADERPIPE_SLOT_SAMPLED_TEXTURE, false);
    info->num_readonly_storage_textures = shaderpipe_sdl3_count_(layout, bit, SHADERPIPE_SLOT_TEXTURE, false);
    info->num_readonly_storage_buffers = shaderpipe_sdl3_count_(layout, bit, SHADERPIPE_SLOT_STORAGE_BUFFER, false);
    info->num_readwrite_storage_textures = shaderpipe_sdl3_count_(layout, bit, SHADERPIPE_SLOT_STORAGE_TEXTURE, true);
    info->num_readwrite_storage_buffers = shaderpipe_sdl3_count_(layout, bit, SHADERPIPE_SLOT_STORAGE_BUFFER, true);
    info->num_uniform_buffers = shaderpipe_sdl3_count_(layout, bit, SHADERPIPE_SLOT_UNIFORM_BUFFER, false);
    info->threadcount_x = layout->workgroup_size[0];
    info->threadcount_y = layout->workgroup_size[1];
    info->threadcount_z = layout->workgroup_size[2];
    return code.result;
}

/* From a VkFormat. The build refuses the others. */
SHADERPIPE_INLINE SDL_GPUVertexElementFormat shaderpipe_sdl3_format_(uint32_t format)
{
    switch (format) {
    case 99: return SDL_GPU_VERTEXELEMENTFORMAT_INT;
    case 98: return SDL_GPU_VERTEXELEMENTFORMAT_UINT;
    case 100: return SDL_GPU_VERTEXELEMENTFORMAT_FLOAT;
    case 102: return SDL_GPU_VERTEXELEMENTFORMAT_INT2;
    case 101: return SDL_GPU_VERTEXELEMENTFORMAT_UINT2;
    case 103: return SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2;
    case 105: return SDL_GPU_VERTEXELEMENTFORMAT_INT3;
    case 104: return SDL_GPU_VERTEXELEMENTFORMAT_UINT3;
    case 106: return SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3;
    case 108: return SDL_GPU_VERTEXELEMENTFORMAT_INT4;
    case 107: return SDL_GPU_VERTEXELEMENTFORMAT_UINT4;
    case 109: return SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4;
    case 21: return SDL_GPU_VERTEXELEMENTFORMAT_BYTE2;
    case 20: return SDL_GPU_VERTEXELEMENTFORMAT_UBYTE2;
    case 17: return SDL_GPU_VERTEXELEMENTFORMAT_BYTE2_NORM;
    case 16: return SDL_GPU_VERTEXELEMENTFORMAT_UBYTE2_NORM;
    case 42: return SDL_GPU_VERTEXELEMENTFORMAT_BYTE4;
    case 41: return SDL_GPU_VERTEXELEMENTFORMAT_UBYTE4;
    case 38: return SDL_GPU_VERTEXELEMENTFORMAT_BYTE4_NORM;
    case 37: return SDL_GPU_VERTEXELEMENTFORMAT_UBYTE4_NORM;
    case 82: return SDL_GPU_VERTEXELEMENTFORMAT_SHORT2;
    case 81: return SDL_GPU_VERTEXELEMENTFORMAT_USHORT2;
    case 78: return SDL_GPU_VERTEXELEMENTFORMAT_SHORT2_NORM;
    case 77: return SDL_GPU_VERTEXELEMENTFORMAT_USHORT2_NORM;
    case 83: return SDL_GPU_VERTEXELEMENTFORMAT_HALF2;
    case 96: return SDL_GPU_VERTEXELEMENTFORMAT_SHORT4;
    case 95: return SDL_GPU_VERTEXELEMENTFORMAT_USHORT4;
    case 92: return SDL_GPU_VERTEXELEMENTFORMAT_SHORT4_NORM;
    case 91: return SDL_GPU_VERTEXELEMENTFORMAT_USHORT4_NORM;
    case 97: return SDL_GPU_VERTEXELEMENTFORMAT_HALF4;
    default: return SDL_GPU_VERTEXELEMENTFORMAT_INVALID;
    }
}

/* Room for what an SDL_GPUVertexInputState points to. */
typedef struct shaderpipe_sdl3_vertices {
    SDL_GPUVertexBufferDescription buffers[16];
    SDL_GPUVertexAttribute attributes[16];
} shaderpipe_sdl3_vertices;

SHADERPIPE_INLINE SDL_GPUVertexInputState shaderpipe_sdl3_vertex_input(
    const shaderpipe_api_layout *layout, shaderpipe_sdl3_vertices *room)
{
    const shaderpipe_layout *common = layout->common;
    SDL_GPUVertexInputState state = {room->buffers, 0, room->attributes, 0};
    for (size_t i = 0; i < common->vertex_buffer_count && i < 16; i++) {
        const shaderpipe_vertex_buffer *from = &common->vertex_buffers[i];
        const SDL_GPUVertexBufferDescription buffer = {
            from->binding, from->stride,
            from->per_instance ? SDL_GPU_VERTEXINPUTRATE_INSTANCE : SDL_GPU_VERTEXINPUTRATE_VERTEX, 0};
        room->buffers[state.num_vertex_buffers++] = buffer;
    }
    for (size_t i = 0; i < common->attribute_count && i < 16; i++) {
        const shaderpipe_attribute *from = &common->attributes[i];
        const SDL_GPUVertexAttribute attribute = {
            from->location, from->buffer, shaderpipe_sdl3_format_(from->format), from->offset};
        room->attributes[state.num_vertex_attributes++] = attribute;
    }
    return state;
}

#endif
