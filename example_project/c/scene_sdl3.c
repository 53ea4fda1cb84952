/* The scene, drawn with SDL3's GPU API. Every slot, count and layout comes from the generated game.h. */
#include <SDL3/SDL.h>
#include <stdio.h>
#include <stdlib.h>

#include "game/shaderpipe-sdl3.h"
#include "scene.h"
#include "world.h"

#define COLOR SDL_GPU_TEXTUREFORMAT_B8G8R8A8_UNORM_SRGB
#define DEPTH SDL_GPU_TEXTUREFORMAT_D32_FLOAT
#define SAMPLES SDL_GPU_SAMPLECOUNT_4
#define REQUIRE(condition) ((condition) ? (void)0 : (printf("%s: %s\n", #condition, SDL_GetError()), exit(1)))

/* One variant of one graphics program. */
typedef struct Pass {
    const shaderpipe_api_layout *layout;
    uint32_t variant;
    SDL_GPUGraphicsPipeline *pipeline;
} Pass;

enum { SKY, MESH, REFLECTION, PASS_COUNT };
static Pass passes[PASS_COUNT];
static const World *world;
static shaderpipe_reloader reloader;
static SDL_GPUDevice *device;
static SDL_GPUComputePipeline *marble;
static SDL_GPUTexture *color, *depth, *resolved, *stone;
static SDL_GPUSampler *repeating;
static SDL_GPUBuffer *vertices;
static SDL_GPUTransferBuffer *pixels;

static SDL_GPUShader *new_shader(const Pass *pass, const shaderpipe_pack *pack, SDL_GPUShaderStage stage)
{
    SDL_GPUShaderCreateInfo info;
    REQUIRE(
        !shaderpipe_sdl3_shader_info(pass->layout, pack, pass->variant, SDL_GetGPUShaderFormats(device), stage, &info));
    return SDL_CreateGPUShader(device, &info);
}

/* Makes every pipeline of one program. A safe reload changes no slot, so this is all that it takes. */
static void load(const shaderpipe_program *program, const shaderpipe_pack *pack)
{
    if (program == &game_marble_sdl3_program) {
        SDL_GPUComputePipelineCreateInfo info;
        REQUIRE(
            !shaderpipe_sdl3_compute_info(&game_marble_sdl3_layout, pack, 0, SDL_GetGPUShaderFormats(device), &info));
        SDL_ReleaseGPUComputePipeline(device, marble);
        REQUIRE(marble = SDL_CreateGPUComputePipeline(device, &info));
    }
    for (Pass *pass = passes; pass < passes + PASS_COUNT; pass++) {
        if (pass->layout->program != program) continue;
        shaderpipe_sdl3_vertices room;
        const SDL_GPUGraphicsPipelineCreateInfo info = {
            .vertex_shader = new_shader(pass, pack, SDL_GPU_SHADERSTAGE_VERTEX),
            .fragment_shader = new_shader(pass, pack, SDL_GPU_SHADERSTAGE_FRAGMENT),
            .vertex_input_state = shaderpipe_sdl3_vertex_input(pass->layout, &room),
            .primitive_type = SDL_GPU_PRIMITIVETYPE_TRIANGLESTRIP,
            .rasterizer_state = {.enable_depth_clip = true},
            .multisample_state = {.sample_count = SAMPLES},
            .depth_stencil_state =
                {SDL_GPU_COMPAREOP_LESS_OR_EQUAL, .enable_depth_test = true, .enable_depth_write = true},
            .target_info =
                {&(SDL_GPUColorTargetDescription){.format = COLOR}, 1, DEPTH, .has_depth_stencil_target = true}};
        SDL_ReleaseGPUGraphicsPipeline(device, pass->pipeline);
        REQUIRE(pass->pipeline = SDL_CreateGPUGraphicsPipeline(device, &info));
        SDL_ReleaseGPUShader(device, info.vertex_shader);
        SDL_ReleaseGPUShader(device, info.fragment_shader);
    }
}

static SDL_GPUTexture *new_texture(SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage, Uint32 width,
    Uint32 height,
                                   SDL_GPUSampleCount samples)
{
    return SDL_CreateGPUTexture(
        device, &(SDL_GPUTextureCreateInfo){SDL_GPU_TEXTURETYPE_2D, format, usage, width, height, 1, 1, samples, 0});
}

static void upload_vertices(void)
{
    const Uint32 size = sizeof world->strip;
    SDL_GPUTransferBuffer *staged =
        SDL_CreateGPUTransferBuffer(
            device, &(SDL_GPUTransferBufferCreateInfo){SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, size, 0});
    vertices = SDL_CreateGPUBuffer(device, &(SDL_GPUBufferCreateInfo){SDL_GPU_BUFFERUSAGE_VERTEX, size, 0});
    SDL_memcpy(SDL_MapGPUTransferBuffer(device, staged, false), world->strip, size);
    SDL_UnmapGPUTransferBuffer(device, staged);
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUBuffer(copy, &(SDL_GPUTransferBufferLocation){staged, 0},
        &(SDL_GPUBufferRegion){vertices, 0, size}, false);
    SDL_EndGPUCopyPass(copy);
    REQUIRE(SDL_SubmitGPUCommandBuffer(commands));
    SDL_ReleaseGPUTransferBuffer(device, staged);
}

void scene_open(const char *packs)
{
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    REQUIRE(SDL_Init(SDL_INIT_VIDEO) && (device = SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, NULL)));
    world = world_new();
    upload_vertices();
    color = new_texture(COLOR, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, WIDTH, HEIGHT, SAMPLES);
    depth = new_texture(DEPTH, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET, WIDTH, HEIGHT, SAMPLES);
    resolved = new_texture(COLOR, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, WIDTH, HEIGHT, SDL_GPU_SAMPLECOUNT_1);
    stone = new_texture(
        SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM, SDL_GPU_TEXTUREUSAGE_SAMPLER | SDL_GPU_TEXTUREUSAGE_COMPUTE_STORAGE_WRITE,
                        TEXTURE_WIDTH, TEXTURE_HEIGHT, SDL_GPU_SAMPLECOUNT_1);
    repeating = SDL_CreateGPUSampler(
        device, &(SDL_GPUSamplerCreateInfo){.min_filter = SDL_GPU_FILTER_LINEAR, .mag_filter = SDL_GPU_FILTER_LINEAR});
    pixels = SDL_CreateGPUTransferBuffer(
        device, &(SDL_GPUTransferBufferCreateInfo){SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, 4 * WIDTH * HEIGHT, 0});

    passes[SKY].layout = &game_sky_sdl3_layout;
    for (int i = MESH; i <= REFLECTION; i++) {
        const game_mesh_variant variant = {.mirrored = i == REFLECTION};
        passes[i] = (Pass){game_mesh_sdl3_layout_for(variant), game_mesh_variant_index(variant), NULL};
    }
    reloader = shaderpipe_reloader_new(packs);
#define START(name)                                    \
    load(&name##_sdl3_program, &name##_sdl3_embedded); \
    REQUIRE(!shaderpipe_watch(&reloader, &name##_sdl3_program, &name##_sdl3_embedded, NULL));
    game_FOR_EACH_PROGRAM(START)
}

bool scene_reload(void)
{
    bool swapped = false;
    shaderpipe_change change;
    while (shaderpipe_poll(&reloader, &change)) {
        if (change.result != SHADERPIPE_OK) {
            printf("refused %s: %s\n", change.program->name, shaderpipe_describe(change.result));
            continue;
        }
        load(change.program, &change.pack);
        printf("reloaded %s\n", change.program->name);
        swapped = true;
    }
    return swapped;
}

const void *scene_draw(void)
{
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    SDL_GPUComputePass *compute =
        SDL_BeginGPUComputePass(commands, &(SDL_GPUStorageTextureReadWriteBinding){.texture = stone}, 1, NULL, 0);
    SDL_BindGPUComputePipeline(compute, marble);
    SDL_PushGPUComputeUniformData(commands, game_marble_sdl3_SLOT_comp_push_constants, &world->marble,
        sizeof world->marble);
    SDL_DispatchGPUCompute(compute, TEXTURE_WIDTH / game_marble_WORKGROUP_X, TEXTURE_HEIGHT / game_marble_WORKGROUP_Y,
        1);
    SDL_EndGPUComputePass(compute);

    const SDL_GPUColorTargetInfo target = {
        .texture = color, .load_op = SDL_GPU_LOADOP_CLEAR, .store_op = SDL_GPU_STOREOP_RESOLVE, .resolve_texture =
            resolved};
    const SDL_GPUDepthStencilTargetInfo z = {.texture = depth, .clear_depth = 1, .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_GPURenderPass *drawing = SDL_BeginGPURenderPass(commands, &target, 1, &z);
    SDL_BindGPUGraphicsPipeline(drawing, passes[SKY].pipeline);
    SDL_PushGPUVertexUniformData(commands, game_sky_sdl3_SLOT_vert_frame, &world->frame, sizeof world->frame);
    SDL_PushGPUFragmentUniformData(commands, game_sky_sdl3_SLOT_frag_frame, &world->frame, sizeof world->frame);
    SDL_DrawGPUPrimitives(drawing, 3, 1, 0, 0);

    SDL_PushGPUVertexUniformData(commands, game_mesh_sdl3_SLOT_vert_frame, &world->frame, sizeof world->frame);
    SDL_PushGPUFragmentUniformData(commands, game_mesh_sdl3_SLOT_frag_frame, &world->frame, sizeof world->frame);
    for (const Pass *pass = &passes[MESH]; pass <= &passes[REFLECTION]; pass++) {
        SDL_BindGPUGraphicsPipeline(drawing, pass->pipeline);
        SDL_BindGPUVertexBuffers(drawing, 0, &(SDL_GPUBufferBinding){vertices, 0}, 1);
        SDL_BindGPUFragmentSamplers(drawing, game_mesh_sdl3_SLOT_frag_stone,
            &(SDL_GPUTextureSamplerBinding){stone, repeating}, 1);
        for (const game_mesh_Object *object = world->objects; object < world->objects + OBJECT_COUNT; object++) {
            SDL_PushGPUVertexUniformData(commands, game_mesh_sdl3_SLOT_vert_push_constants, object, sizeof *object);
            SDL_DrawGPUPrimitives(drawing, VERTEX_COUNT, 1, 0, 0);
        }
    }
    SDL_EndGPURenderPass(drawing);

    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    SDL_DownloadFromGPUTexture(copy, &(SDL_GPUTextureRegion){.texture = resolved, .w = WIDTH, .h = HEIGHT, .d = 1},
                               &(SDL_GPUTextureTransferInfo){.transfer_buffer = pixels});
    SDL_EndGPUCopyPass(copy);
    REQUIRE(SDL_SubmitGPUCommandBuffer(commands) && SDL_WaitForGPUIdle(device));
    static Uint8 image[4 * WIDTH * HEIGHT];
    SDL_memcpy(image, SDL_MapGPUTransferBuffer(device, pixels, false), sizeof image);
    SDL_UnmapGPUTransferBuffer(device, pixels);
    return image;
}

/* SDL's objects go with the process. */
void scene_close(void)
{
    shaderpipe_reloader_free(&reloader);
}
