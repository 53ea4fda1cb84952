/* Runs the three programs of cases/renderer with one pair of descriptor sets, and with nothing but the bindings to say
 * how. Prints what they wrote. */
#include "device.h"
#include "game.h"

#define LOAD(name) PFN_##name name = (PFN_##name)vkGetDeviceProcAddr(device, #name)

typedef struct { VkBuffer handle; void *bytes; VkDeviceAddress address; } Buffer;

static VkCommandBuffer commands;
static VkDescriptorSet sets[2];

static Buffer buffer_of(const void *data, size_t size)
{
    Buffer made;
    STRUCT(VkBufferCreateInfo, info, BUFFER_CREATE_INFO, .size = size,
           .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                    VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                    VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
    vkCreateBuffer(device, &info, NULL, &made.handle);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, made.handle, &needs);
    STRUCT(VkMemoryAllocateFlagsInfo, flags, MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
    STRUCT(VkMemoryAllocateInfo, wanted, MEMORY_ALLOCATE_INFO, &flags, needs.size);
    VkDeviceMemory memory;
    vkAllocateMemory(device, &wanted, NULL, &memory);
    vkBindBufferMemory(device, made.handle, memory, 0);
    vkMapMemory(device, memory, 0, size, 0, &made.bytes);
    if (data) memcpy(made.bytes, data, size);
    STRUCT(VkBufferDeviceAddressInfo, place, BUFFER_DEVICE_ADDRESS_INFO, .buffer = made.handle);
    made.address = vkGetBufferDeviceAddress(device, &place);
    return made;
}

static Buffer number(float value) { return buffer_of((float[4]){value}, 16); }

static void describe(uint32_t set, uint32_t binding, uint32_t element, VkDescriptorType type, Buffer buffer)
{
    VkDescriptorBufferInfo whole = {buffer.handle, 0, VK_WHOLE_SIZE};
    STRUCT(VkWriteDescriptorSet, write, WRITE_DESCRIPTOR_SET, NULL, sets[set], binding, element, 1, type, NULL, &whole);
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static VkPipelineLayout layout_of(const shaderpipe_vk_layout *layout, VkDescriptorSetLayout own[2])
{
    for (uint32_t set = 0; set < layout->set_count; set++) {
        VkDescriptorSetLayoutCreateInfo info = shaderpipe_vk_set_info(layout, set);
        vkCreateDescriptorSetLayout(device, &info, NULL, &own[set]);
    }
    STRUCT(VkPipelineLayoutCreateInfo, info, PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, layout->set_count, own);
    VkPipelineLayout made;
    vkCreatePipelineLayout(device, &info, NULL, &made);
    return made;
}

static VkPipelineLayout bind(VkPipelineBindPoint point, const shaderpipe_vk_layout *layout)
{
    VkPipelineLayout made = layout_of(layout, (VkDescriptorSetLayout[2]){0});
    vkCmdBindDescriptorSets(commands, point, made, 0, 2, sets, 0, NULL);
    return made;
}

static VkPipelineShaderStageCreateInfo stage_of(const shaderpipe_shader *shader)
{
    VkShaderModule handle;
    VkShaderModuleCreateInfo info = shaderpipe_vk_module_info(shader);
    vkCreateShaderModule(device, &info, NULL, &handle);
    return shaderpipe_vk_stage_info(shader, handle);
}

static void allocate_sets(void)
{
    const shaderpipe_vk_layout *layout = &game_draw_vk_layout;
    VkDescriptorSetLayout own[2];
    layout_of(layout, own);
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 6},
                                    {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1}, {VK_DESCRIPTOR_TYPE_MUTABLE_EXT, 8}};
    STRUCT(VkDescriptorPoolCreateInfo, info, DESCRIPTOR_POOL_CREATE_INFO, NULL,
           VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, 2, 4, sizes);
    VkDescriptorPool pool;
    vkCreateDescriptorPool(device, &info, NULL, &pool);
    uint32_t counts[] = {layout->sets[0].variable_count, layout->sets[1].variable_count / 200};
    STRUCT(VkDescriptorSetVariableDescriptorCountAllocateInfo, variable,
           DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, NULL, 2, counts);
    STRUCT(VkDescriptorSetAllocateInfo, wanted, DESCRIPTOR_SET_ALLOCATE_INFO, &variable, pool, 2, own);
    if (vkAllocateDescriptorSets(device, &wanted, sets)) exit(1);
}

static VkAccelerationStructureKHR structure(VkGeometryTypeKHR type, VkAccelerationStructureGeometryDataKHR data, uint32_t count)
{
    LOAD(vkCreateAccelerationStructureKHR);
    LOAD(vkCmdBuildAccelerationStructuresKHR);
    VkAccelerationStructureTypeKHR level = type == VK_GEOMETRY_TYPE_INSTANCES_KHR
        ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
    STRUCT(VkAccelerationStructureCreateInfoKHR, info, ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
           .buffer = buffer_of(NULL, 1 << 16).handle, .size = 1 << 16, .type = level);
    VkAccelerationStructureKHR made;
    vkCreateAccelerationStructureKHR(device, &info, NULL, &made);
    STRUCT(VkAccelerationStructureGeometryKHR, geometry, ACCELERATION_STRUCTURE_GEOMETRY_KHR, NULL, type, data);
    STRUCT(VkAccelerationStructureBuildGeometryInfoKHR, build, ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR, .type = level,
           .dstAccelerationStructure = made, .geometryCount = 1, .pGeometries = &geometry,
           .scratchData.deviceAddress = (buffer_of(NULL, 1 << 20).address + 255) & ~255ull);
    const VkAccelerationStructureBuildRangeInfoKHR *range = &(VkAccelerationStructureBuildRangeInfoKHR){count};
    vkCmdBuildAccelerationStructuresKHR(commands, 1, &build, &range);
    STRUCT(VkMemoryBarrier, barrier, MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT);
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 1, &barrier, 0, NULL, 0, NULL);
    return made;
}

static void build_scene(void)
{
    LOAD(vkGetAccelerationStructureDeviceAddressKHR);
    STRUCT(VkAccelerationStructureGeometryAabbsDataKHR, box, ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR, NULL,
           {buffer_of((float[]){0, 0, 0, 1, 1, 1}, 24).address}, 24);
    STRUCT(VkAccelerationStructureGeometryTrianglesDataKHR, triangle, ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
           NULL, VK_FORMAT_R32G32B32_SFLOAT, {buffer_of((float[]){10, 0, 0, 11, 0, 0, 10, 1, 0}, 36).address}, 12, 2,
           VK_INDEX_TYPE_NONE_KHR);
    VkAccelerationStructureKHR shapes[] = {
        structure(VK_GEOMETRY_TYPE_AABBS_KHR, (VkAccelerationStructureGeometryDataKHR){.aabbs = box}, 1),
        structure(VK_GEOMETRY_TYPE_TRIANGLES_KHR, (VkAccelerationStructureGeometryDataKHR){.triangles = triangle}, 1)};
    uint32_t records[] = {0, game_trace_GROUP_wall - game_trace_GROUP_ball};
    VkAccelerationStructureInstanceKHR instances[2];
    for (int i = 0; i < 2; i++) {
        STRUCT(VkAccelerationStructureDeviceAddressInfoKHR, of, ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL, shapes[i]);
        instances[i] = (VkAccelerationStructureInstanceKHR){
            {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, 0, 0xFF, records[i], 0,
            vkGetAccelerationStructureDeviceAddressKHR(device, &of)};
    }
    STRUCT(VkAccelerationStructureGeometryInstancesDataKHR, both, ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
           .data = {buffer_of(instances, sizeof instances).address});
    VkAccelerationStructureKHR scene =
        structure(VK_GEOMETRY_TYPE_INSTANCES_KHR, (VkAccelerationStructureGeometryDataKHR){.instances = both}, 2);
    STRUCT(VkWriteDescriptorSetAccelerationStructureKHR, held, WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1, &scene);
    STRUCT(VkWriteDescriptorSet, write, WRITE_DESCRIPTOR_SET, &held, sets[0], game_trace_BINDING_scene, 0, 1,
           VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR);
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static void sum(void)
{
    shaderpipe_shader shader;
    game_sum_shaders(&game_sum_embedded, &shader);
    STRUCT(VkComputePipelineCreateInfo, info, COMPUTE_PIPELINE_CREATE_INFO, .stage = stage_of(&shader),
           .layout = bind(VK_PIPELINE_BIND_POINT_COMPUTE, &game_sum_vk_layout));
    VkPipeline pipeline;
    vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, 1, 1, 1);
}

static void draw(void)
{
    shaderpipe_shader shader;
    game_draw_shaders(&game_draw_embedded, &shader);
    VkPipelineShaderStageCreateInfo stage = stage_of(&shader);
    VkPipelineVertexInputStateCreateInfo input = shaderpipe_vk_vertex_info(&game_draw_vk_layout);
    STRUCT(VkPipelineInputAssemblyStateCreateInfo, points, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO);
    STRUCT(VkPipelineRasterizationStateCreateInfo, none, PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
           .rasterizerDiscardEnable = VK_TRUE, .lineWidth = 1);
    STRUCT(VkGraphicsPipelineCreateInfo, info, GRAPHICS_PIPELINE_CREATE_INFO, NULL, 0, 1, &stage, &input, &points,
           .pRasterizationState = &none, .layout = bind(VK_PIPELINE_BIND_POINT_GRAPHICS, &game_draw_vk_layout));
    VkPipeline pipeline;
    vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    game_draw_VertexInput vertices[] = {{.position = {1, 0}, .weight = 1}, {.position = {0, 1}, .weight = 10}};
    game_draw_Instance instances[] = {{.model = {{0, 1}, {0, 2}}}, {.model = {{0, 3}, {0, 4}}}};
    VkBuffer buffers[] = {buffer_of(vertices, sizeof vertices).handle, buffer_of(instances, sizeof instances).handle};
    STRUCT(VkRenderingInfo, pass, RENDERING_INFO, .renderArea.extent = {1, 1}, .layerCount = 1);
    vkCmdBeginRendering(commands, &pass);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindVertexBuffers(commands, 0, 2, buffers, (VkDeviceSize[2]){0});
    vkCmdDraw(commands, 2, 2, 0, 0);
    vkCmdEndRendering(commands);
}

static void trace(void)
{
    LOAD(vkCreateRayTracingPipelinesKHR);
    LOAD(vkGetRayTracingShaderGroupHandlesKHR);
    LOAD(vkCmdTraceRaysKHR);
    const shaderpipe_vk_layout *layout = &game_trace_vk_layout;
    shaderpipe_shader shaders[game_trace_SHADER_COUNT];
    VkPipelineShaderStageCreateInfo stages[game_trace_SHADER_COUNT];
    game_trace_shaders(&game_trace_embedded, shaders);
    for (int i = 0; i < game_trace_SHADER_COUNT; i++) stages[i] = stage_of(&shaders[i]);
    STRUCT(VkRayTracingPipelineInterfaceCreateInfoKHR, sizes, RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR, NULL,
           layout->ray_payload_size, layout->ray_attribute_size);
    STRUCT(VkRayTracingPipelineCreateInfoKHR, info, RAY_TRACING_PIPELINE_CREATE_INFO_KHR, NULL, 0, game_trace_SHADER_COUNT,
           stages, layout->group_count, layout->groups, 1, NULL, &sizes,
           .layout = bind(VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, layout));
    VkPipeline pipeline;
    vkCreateRayTracingPipelinesKHR(device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);

    Buffer table = buffer_of(NULL, 64 * layout->group_count);
    for (uint32_t i = 0; i < layout->group_count; i++) {
        vkGetRayTracingShaderGroupHandlesKHR(device, pipeline, i, 1, 64, (char *)table.bytes + 64 * i);
    }
#define REGION(first, count) &(VkStridedDeviceAddressRegionKHR){table.address + 64 * game_trace_GROUP_##first, 64, 64 * count}
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    vkCmdTraceRaysKHR(commands, REGION(rgen, 1), REGION(rmiss, 1), REGION(ball, 2), REGION(rcall, 1), 3, 1, 1);
}

int main(void)
{
    open_device();
    STRUCT(VkCommandPoolCreateInfo, pool_info, COMMAND_POOL_CREATE_INFO);
    STRUCT(VkCommandBufferAllocateInfo, wanted, COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1);
    vkCreateCommandPool(device, &pool_info, NULL, &wanted.commandPool);
    vkAllocateCommandBuffers(device, &wanted, &commands);
    STRUCT(VkCommandBufferBeginInfo, begin, COMMAND_BUFFER_BEGIN_INFO);
    vkBeginCommandBuffer(commands, &begin);

    allocate_sets();
    Buffer results = buffer_of(NULL, game_sum_Results_size(game_trace_SLOT_RAYS + 3));
    describe(0, game_sum_BINDING_frame, 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, number(2));
    describe(0, game_sum_BINDING_Results, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, results);
    describe(1, game_sum_BINDING_heapData, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, number(1));
    describe(1, game_sum_BINDING_heapConstants, 2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, number(20));
    build_scene();
    sum();
    draw();
    trace();
    vkEndCommandBuffer(commands);
    /* Only now, long after the set was bound. */
    describe(1, game_sum_BINDING_tables, 4, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, number(300));

    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    STRUCT(VkSubmitInfo, submit, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands);
    vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE);
    vkQueueWaitIdle(queue);
    for (uint32_t i = 0; i < game_trace_SLOT_RAYS + 3; i++) printf("%g ", ((float *)results.bytes)[i]);
    return 0;
}
