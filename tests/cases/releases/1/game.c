/* Prints what it was compiled against, and then whether each pack in the folder argv[1] loads. */
#include <stdio.h>
#include <vulkan/vulkan.h>
#include "game.h"

int main(int argc, char **argv) {
    game_mesh_Camera camera = {.exposure = 1.0f};
    game_mesh_Draw draw = {.tint = {1, 1, 1, 1}};
    game_sum_Particle particle = {.mass = 2};
    printf("sizes %zu %zu %zu %zu\n", sizeof camera, offsetof(game_mesh_Camera, exposure), sizeof draw, sizeof particle);
    printf("numbers %d %d %d %d %d\n", game_mesh_SET_depth, game_sum_BINDING_weights, game_mesh_INPUT_shade,
           game_mesh_CONSTANT_GAMMA, game_sum_WORKGROUP_X);
    printf("hashes %llx %llx %llx\n", (unsigned long long)game_mesh_LAYOUT_HASH,
           (unsigned long long)game_sum_LAYOUT_HASH, (unsigned long long)game_copy_LAYOUT_HASH);
    printf("default %g\n", game_mesh_Specialization_defaults.GAMMA);

    game_mesh_variant variant = {.fog = true, .curve = game_mesh_CURVE_sqrt};
    const shaderpipe_vk_layout *layout = game_mesh_vk_layout_for(variant);
    VkDescriptorSetLayoutCreateInfo set = shaderpipe_vk_set_info(layout, 0);
    printf("vulkan %u %u %d %d %u\n", layout->set_count, set.bindingCount, set.pBindings[0].descriptorType,
           layout->attributes[1].format, layout->vertex_stride);
    printf("found %u\n", shaderpipe_find_binding(&game_sum_layout, "weights")->binding);

    shaderpipe_shader shaders[game_mesh_SHADER_COUNT];
    shaderpipe_result result = game_mesh_shaders(&game_mesh_embedded, variant, shaders);
    printf("embedded %d %s\n", result == SHADERPIPE_OK, shaders[game_mesh_SHADER_frag].entry);
    variant.curve = game_mesh_CURVE_log2;
    printf("excluded %d\n", game_mesh_shaders(&game_mesh_embedded, variant, shaders) == SHADERPIPE_EXCLUDED);

    shaderpipe_pack pack;
#define LOAD(prefix) \
    result = shaderpipe_pack_load(&pack, &prefix##_program, argv[argc - 1]); \
    printf("%s %s\n", prefix##_program.name, result == SHADERPIPE_OK ? "loads" : shaderpipe_describe(result)); \
    shaderpipe_pack_free(&pack);
    game_FOR_EACH_PROGRAM(LOAD)
    return 0;
}
