/* Runs one compute shader on a CPU Vulkan driver, from nothing but the generated tables. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) do { if ((call) != 0) { fprintf(stderr, "%s failed\n", #call); exit(1); } } while (0)

typedef struct Buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    void *data;
    size_t size;
} Buffer;

static VkDevice device;
static VkQueue queue;
static VkCommandPool command_pool;

static void start(void)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    CHECK(vkCreateInstance(&instance_info, NULL, &instance));
    VkPhysicalDevice all[16], chosen = VK_NULL_HANDLE;
    uint32_t count = 16;
    vkEnumeratePhysicalDevices(instance, &count, all);
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) chosen = all[i];
    }
    CHECK(chosen == VK_NULL_HANDLE);

    VkPhysicalDeviceVulkan12Features features12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceVulkan11Features features11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &features12};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features11};
    vkGetPhysicalDeviceFeatures2(chosen, &features);
    const float priority = 1;
    VkDeviceQueueCreateInfo queue_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = &features,
        .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue_info};
    CHECK(vkCreateDevice(chosen, &device_info, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
    VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    CHECK(vkCreateCommandPool(device, &pool_info, NULL, &command_pool));
}

/* Filled with a pattern, so that a member that is missed does not read as zero. */
static Buffer make_buffer(size_t size)
{
    Buffer buffer = {.size = size};
    /* lavapipe reads buffers in whole words. */
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = (size + 15) / 16 * 16,
        .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    CHECK(vkCreateBuffer(device, &info, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
    VkMemoryAllocateFlagsInfo flags = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .pNext = &flags, .allocationSize = needs.size};
    CHECK(vkAllocateMemory(device, &allocation, NULL, &buffer.memory));
    CHECK(vkBindBufferMemory(device, buffer.handle, buffer.memory, 0));
    CHECK(vkMapMemory(device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.data));
    VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer.handle};
    buffer.address = vkGetBufferDeviceAddress(device, &address);
    memset(buffer.data, 0x55, info.size);
    memset(buffer.data, 0x33, size);
    return buffer;
}

typedef struct Job {
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkDescriptorSet set;
} Job;

/* `buffers` is indexed by binding, in set 0. `constants` is the program's Specialization, if it has one. */
static Job prepare(
    const shaderpipe_vk_layout *layout, const shaderpipe_shader *shader, const Buffer *buffers, const void *constants)
{
    Job job;
    VkDescriptorSetLayout set_layout;
    VkDescriptorSetLayoutCreateInfo set_info = shaderpipe_vk_set_info(layout, 0);
    CHECK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
    VkPipelineLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout,
        .pushConstantRangeCount = layout->push_range_count, .pPushConstantRanges = layout->push_ranges};
    CHECK(vkCreatePipelineLayout(device, &layout_info, NULL, &job.layout));

    VkShaderModule module;
    VkShaderModuleCreateInfo module_info = shaderpipe_vk_module_info(shader);
    CHECK(vkCreateShaderModule(device, &module_info, NULL, &module));
    VkSpecializationInfo specialization = shaderpipe_vk_specialization_info(layout, 0, constants);
    VkComputePipelineCreateInfo pipeline_info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = shaderpipe_vk_stage_info(shader, module), .layout = job.layout};
    pipeline_info.stage.pSpecializationInfo = &specialization;
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline_info, NULL, &job.pipeline));

    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 16}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 16}};
    VkDescriptorPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 2, .pPoolSizes = sizes};
    VkDescriptorPool pool;
    CHECK(vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
    VkDescriptorSetAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
        .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    CHECK(vkAllocateDescriptorSets(device, &allocation, &job.set));
    for (uint32_t i = 0; i < set_info.bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &set_info.pBindings[i];
        VkDescriptorBufferInfo buffer = {buffers[binding->binding].handle, 0, VK_WHOLE_SIZE};
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = job.set, .dstBinding = binding->binding,
            .descriptorCount = 1, .descriptorType = binding->descriptorType, .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    return job;
}

static VkCommandBuffer begin(const Job *job)
{
    VkCommandBuffer commands;
    VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = command_pool, .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(device, &allocation, &commands));
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(commands, &info));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->layout, 0, 1, &job->set, 0, NULL);
    return commands;
}

/* Runs the shader once, with `results` cleared. */
static void dispatch(VkCommandBuffer commands, const Buffer *results)
{
    memset(results->data, 0, results->size);
    vkCmdDispatch(commands, 1, 1, 1);
    CHECK(vkEndCommandBuffer(commands));
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

/* And prints the doubles in `results` on one line. */
static void finish(VkCommandBuffer commands, const Buffer *results)
{
    dispatch(commands, results);
    for (size_t i = 0; i < results->size / sizeof(double); i++) printf("%.17g ", ((const double *)results->data)[i]);
    printf("\n");
}
