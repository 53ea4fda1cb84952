/* Makes a pipeline for each program, draws those named draw_*, and prints their pixels. See api_samples.py. */
#include <SDL3/SDL.h>
#include <stdio.h>
#include <stdlib.h>

#include "tried.h"
#include "tried/shaderpipe-sdl3.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (printf("%s: %s\n", #condition, SDL_GetError()), exit(1)))
#define TARGET SDL_GPU_TEXTUREFORMAT_R32G32B32A32_FLOAT

static SDL_GPUDevice *device;
static SDL_GPUTexture *plain, *layers, *ints, *shadow, *image, *target;
static SDL_GPUSampler *nearest, *less;
static SDL_GPUBuffer *buffer;
static SDL_GPUTransferBuffer *pixel;
static float words[256];

static SDL_GPUTexture *texture(SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage, Uint32 size, Uint32 count)
{
    const SDL_GPUTextureType type = count > 1 ? SDL_GPU_TEXTURETYPE_2D_ARRAY : SDL_GPU_TEXTURETYPE_2D;
    return SDL_CreateGPUTexture(device, &(SDL_GPUTextureCreateInfo){type, format, usage, size, size, count, 1, 0, 0});
}

static void fill(void)
{
    const SDL_GPUTextureFormat rgba = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM;
    const SDL_GPUTextureUsageFlags sampled = SDL_GPU_TEXTUREUSAGE_SAMPLER, stored =
        SDL_GPU_TEXTUREUSAGE_GRAPHICS_STORAGE_READ;
    plain = texture(rgba, sampled, 4, 1), layers = texture(rgba, sampled, 4, 3), image = texture(rgba, stored, 4, 1);
    ints = texture(SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UINT, stored, 4, 1);
    shadow = texture(SDL_GPU_TEXTUREFORMAT_D32_FLOAT, sampled | SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET, 4, 1);
    target = texture(TARGET, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, 1, 1);
    nearest = SDL_CreateGPUSampler(device, &(SDL_GPUSamplerCreateInfo){0});
    less = SDL_CreateGPUSampler(
        device, &(SDL_GPUSamplerCreateInfo){.compare_op = SDL_GPU_COMPAREOP_LESS, .enable_compare = true});
    buffer = SDL_CreateGPUBuffer(
        device, &(SDL_GPUBufferCreateInfo){SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ, sizeof words, 0});
    pixel = SDL_CreateGPUTransferBuffer(
        device, &(SDL_GPUTransferBufferCreateInfo){SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, 16, 0});

    SDL_GPUTransferBuffer *staged =
        SDL_CreateGPUTransferBuffer(device, &(SDL_GPUTransferBufferCreateInfo){.size = 2048});
    Uint8 *bytes = SDL_MapGPUTransferBuffer(device, staged, false);
    for (int i = 0; i < 256; i++) words[i] = (float)i;
    for (int i = 0; i < 48; i++) memcpy(bytes + 4 * i, (Uint8[]){i % 4, i / 4 % 4, i / 16, 1}, 4);
    memcpy(bytes + 1024, words, sizeof words);
    SDL_UnmapGPUTransferBuffer(device, staged);

    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    SDL_GPUTexture *const filled[] = {layers, layers, layers, plain, image, ints};
    for (Uint32 i = 0; i < 6; i++) {
        const Uint32 layer = i < 3 ? i : 0;
        SDL_UploadToGPUTexture(copy, &(SDL_GPUTextureTransferInfo){.transfer_buffer = staged, .offset = 64 * layer},
                               &(SDL_GPUTextureRegion){.texture = filled[i], .layer = layer, .w = 4, .h = 4, .d = 1},
                                   false);
    }
    SDL_UploadToGPUBuffer(copy, &(SDL_GPUTransferBufferLocation){staged, 1024},
        &(SDL_GPUBufferRegion){buffer, 0, 1024}, false);
    SDL_EndGPUCopyPass(copy);
    const SDL_GPUDepthStencilTargetInfo half =
        {.texture = shadow, .clear_depth = 0.5f, .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_EndGPURenderPass(SDL_BeginGPURenderPass(commands, NULL, 0, &half));
    REQUIRE(SDL_SubmitGPUCommandBuffer(commands));
}

static void bind(SDL_GPUCommandBuffer *commands, SDL_GPURenderPass *pass, const shaderpipe_slot *slot)
{
    const bool vertex = slot->stages == SHADERPIPE_VERTEX;
    SDL_GPUTexture *named = slot->compares ? shadow : !strcmp(slot->name, "layers") ? layers : plain;
    if (slot->kind == SHADERPIPE_SLOT_UNIFORM_BUFFER) {
        (vertex ? SDL_PushGPUVertexUniformData : SDL_PushGPUFragmentUniformData)(commands, slot->number, words,
            slot->size);
    } else if (slot->kind == SHADERPIPE_SLOT_STORAGE_BUFFER) {
        (vertex ? SDL_BindGPUVertexStorageBuffers : SDL_BindGPUFragmentStorageBuffers)(pass, slot->number, &buffer, 1);
    } else if (slot->kind == SHADERPIPE_SLOT_TEXTURE) {
        SDL_BindGPUFragmentStorageTextures(pass, slot->number, strcmp(slot->name, "ints") ? &image : &ints, 1);
    } else {
        SDL_BindGPUFragmentSamplers(
            pass, slot->number, &(SDL_GPUTextureSamplerBinding){named, slot->compares ? less : nearest}, 1);
    }
}

static void draw(const shaderpipe_api_layout *layout, SDL_GPUGraphicsPipeline *pipeline)
{
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    SDL_GPURenderPass *pass =
        SDL_BeginGPURenderPass(
            commands, &(SDL_GPUColorTargetInfo){.texture = target, .load_op = SDL_GPU_LOADOP_CLEAR}, 1, NULL);
    SDL_BindGPUGraphicsPipeline(pass, pipeline);
    for (size_t i = 0; i < layout->slot_count; i++) bind(commands, pass, &layout->slots[i]);
    SDL_DrawGPUPrimitives(pass, 3, 1, 0, 0);
    SDL_EndGPURenderPass(pass);
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    SDL_DownloadFromGPUTexture(copy, &(SDL_GPUTextureRegion){.texture = target, .w = 1, .h = 1, .d = 1},
                               &(SDL_GPUTextureTransferInfo){.transfer_buffer = pixel});
    SDL_EndGPUCopyPass(copy);
    REQUIRE(SDL_SubmitGPUCommandBuffer(commands) && SDL_WaitForGPUIdle(device));
    const float *color = SDL_MapGPUTransferBuffer(device, pixel, false);
    printf(" %g %g %g %g", color[0], color[1], color[2], color[3]);
    SDL_UnmapGPUTransferBuffer(device, pixel);
}

static SDL_GPUShader *shader(const shaderpipe_api_layout *layout, const shaderpipe_pack *pack, SDL_GPUShaderStage stage)
{
    SDL_GPUShaderCreateInfo info;
    if (shaderpipe_sdl3_shader_info(layout, pack, 0, SDL_GetGPUShaderFormats(device), stage, &info)) return NULL;
    return SDL_CreateGPUShader(device, &info);
}

static void try(const shaderpipe_api_layout *layout, const shaderpipe_pack *pack)
{
    SDL_GPUComputePipelineCreateInfo compute;
    shaderpipe_sdl3_vertices room;
    const SDL_GPUColorTargetDescription targets[] = {{.format = TARGET}, {.format = TARGET}, {.format = TARGET}};
    const SDL_GPUGraphicsPipelineCreateInfo info = {
        .vertex_shader = shader(layout, pack, SDL_GPU_SHADERSTAGE_VERTEX),
        .fragment_shader = shader(layout, pack, SDL_GPU_SHADERSTAGE_FRAGMENT),
        .vertex_input_state = shaderpipe_sdl3_vertex_input(layout, &room),
        .target_info =
            {.color_target_descriptions = targets, .num_color_targets = layout->common->output_count > 1 ? 3 : 1}};
    printf("%s", layout->program->name);
    if (!shaderpipe_sdl3_compute_info(layout, pack, 0, SDL_GetGPUShaderFormats(device), &compute)) {
        REQUIRE(SDL_CreateGPUComputePipeline(device, &compute));
    } else if (info.fragment_shader) {
        SDL_GPUGraphicsPipeline *pipeline;
        REQUIRE(pipeline = SDL_CreateGPUGraphicsPipeline(device, &info));
        if (!strncmp(layout->program->name, "draw_", 5)) draw(layout, pipeline);
    } else {
        REQUIRE(info.vertex_shader);
    }
    puts("");
}

int main(void)
{
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    /* In debug mode SDL checks each binding, and turns the validation layer on. */
    REQUIRE(SDL_Init(SDL_INIT_VIDEO) && (device = SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, true, "vulkan")));
    fill();
#define TRY(name) try(&name##_sdl3_layout, &name##_sdl3_embedded);
    tried_FOR_EACH_PROGRAM(TRY)
    fflush(stdout);
    _Exit(0);
}
