/* The scene, drawn with Vulkan. Every offset, binding number and layout comes from the generated game.h. */
#include "scene.h"

#include <stdio.h>

#include "gpu.h" /* With Vulkan's header first, the bindings add their Vulkan tables. */

#include "world.h"

/* One variant of one program, with its resources. Each of these programs has a single set. */
typedef struct Pass {
    const shaderpipe_program *program;
    uint32_t variant, set_number;
    const shaderpipe_vk_layout *tables;
    VkDescriptorSetLayout set_layout;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} Pass;

enum { MARBLE, SKY, MESH, REFLECTION, PASS_COUNT };
static Pass passes[PASS_COUNT];
static const World *world;
static VkBuffer vertices;
static shaderpipe_reloader reloader;

/* A safe reload changes no layout, so only the pipeline is made again. */
static void load(Pass *pass, const shaderpipe_pack *pack)
{
    shaderpipe_shader shaders[game_mesh_SHADER_COUNT]; /* no program here has more */
    VkPipelineShaderStageCreateInfo stages[game_mesh_SHADER_COUNT];
    const uint32_t count = pass->program->shader_count;
    CHECK(shaderpipe_select(pass->program, pack, pass->variant, shaders));
    for (uint32_t i = 0; i < count; i++) {
        VkShaderModuleCreateInfo info = shaderpipe_vk_module_info(&shaders[i]);
        VkShaderModule module;
        CHECK(vkCreateShaderModule(device, &info, NULL, &module));
        stages[i] = shaderpipe_vk_stage_info(&shaders[i], module);
    }
    vkDestroyPipeline(device, pass->pipeline, NULL); /* no frame is in flight */
    pass->pipeline = gpu_pipeline(pass->layout, stages, count, pass->tables->attributes, pass->tables->attribute_count,
                                  pass->tables->vertex_stride);
    for (uint32_t i = 0; i < count; i++) vkDestroyShaderModule(device, stages[i].module, NULL);
}

static Pass new_pass(const shaderpipe_program *program, const shaderpipe_pack *pack, uint32_t variant,
                     const shaderpipe_vk_layout *tables, uint32_t set_number)
{
    Pass pass = {.program = program, .variant = variant, .set_number = set_number, .tables = tables};
    VkDescriptorSetLayoutCreateInfo set_info = shaderpipe_vk_set_info(tables, set_number);
    CHECK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &pass.set_layout));
    pass.set = gpu_set(pass.set_layout);
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &pass.set_layout,
        .pushConstantRangeCount = tables->push_range_count, .pPushConstantRanges = tables->push_ranges};
    CHECK(vkCreatePipelineLayout(device, &info, NULL, &pass.layout));
    load(&pass, pack);
    return pass;
}

void scene_open(const char *packs)
{
    gpu_open();
    world = world_new();
    vertices = gpu_buffer(world->strip, sizeof world->strip, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    VkBuffer frame = gpu_buffer(&world->frame, sizeof world->frame, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    VkImageView stone = gpu_texture(TEXTURE_WIDTH, TEXTURE_HEIGHT);
    VkSampler repeating = gpu_sampler();

    passes[MARBLE] =
        new_pass(&game_marble_program, &game_marble_embedded, 0, &game_marble_vk_layout, game_marble_SET_canvas);
    gpu_set_storage_image(passes[MARBLE].set, game_marble_BINDING_canvas, stone);

    passes[SKY] = new_pass(&game_sky_program, &game_sky_embedded, 0, &game_sky_vk_layout, game_sky_SET_frame);
    gpu_set_uniform(passes[SKY].set, game_sky_BINDING_frame, frame);

    for (int i = MESH; i <= REFLECTION; i++) {
        const game_mesh_variant variant = {.mirrored = i == REFLECTION};
        passes[i] = new_pass(&game_mesh_program, &game_mesh_embedded, game_mesh_variant_index(variant),
                             game_mesh_vk_layout_for(variant), game_mesh_SET_frame);
        gpu_set_uniform(passes[i].set, game_mesh_BINDING_frame, frame);
        gpu_set_texture(passes[i].set, game_mesh_BINDING_stone, stone);
        gpu_set_sampler(passes[i].set, game_mesh_BINDING_repeating, repeating);
    }

    reloader = shaderpipe_reloader_new(packs);
#define WATCH(name) CHECK(shaderpipe_watch(&reloader, &name##_program, &name##_embedded, NULL));
    game_FOR_EACH_PROGRAM(WATCH)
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
        for (Pass *pass = passes; pass < passes + PASS_COUNT; pass++) {
            if (pass->program == change.program) load(pass, &change.pack);
        }
        printf("reloaded %s\n", change.program->name);
        swapped = true;
    }
    return swapped;
}

static void use(VkCommandBuffer commands, VkPipelineBindPoint point, const Pass *pass)
{
    vkCmdBindPipeline(commands, point, pass->pipeline);
    vkCmdBindDescriptorSets(commands, point, pass->layout, pass->set_number, 1, &pass->set, 0, NULL);
}

const void *scene_draw(void)
{
    VkCommandBuffer commands = gpu_begin_frame();
    use(commands, VK_PIPELINE_BIND_POINT_COMPUTE, &passes[MARBLE]);
    game_marble_vk_push_Marble(commands, passes[MARBLE].layout, &world->marble);
    vkCmdDispatch(commands, (TEXTURE_WIDTH + game_marble_WORKGROUP_X - 1) / game_marble_WORKGROUP_X,
                  (TEXTURE_HEIGHT + game_marble_WORKGROUP_Y - 1) / game_marble_WORKGROUP_Y, 1);

    gpu_begin_drawing();
    use(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, &passes[SKY]);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &(VkDeviceSize){0});
    for (Pass *pass = &passes[MESH]; pass <= &passes[REFLECTION]; pass++) {
        use(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass);
        for (int i = 0; i < OBJECT_COUNT; i++) {
            game_mesh_vk_push_Object(commands, pass->layout, &world->objects[i]);
            vkCmdDraw(commands, VERTEX_COUNT, 1, 0, 0);
        }
    }
    return gpu_end_frame();
}

void scene_close(void)
{
    shaderpipe_reloader_free(&reloader);
    for (Pass *pass = passes; pass < passes + PASS_COUNT; pass++) {
        vkDestroyPipeline(device, pass->pipeline, NULL);
        vkDestroyPipelineLayout(device, pass->layout, NULL);
        vkDestroyDescriptorSetLayout(device, pass->set_layout, NULL);
    }
    gpu_close();
}
