/* Plain Vulkan 1.3, kept short: one allocation a resource, the general image layout, and one frame at a time. */
#include "gpu.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COLOR_FORMAT VK_FORMAT_B8G8R8A8_SRGB
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT
#define SAMPLES VK_SAMPLE_COUNT_4_BIT

enum { MOST = 16 }; /* resources, sets, and descriptors of a kind */

typedef struct Resource {
    VkDeviceMemory memory;
    VkBuffer buffer;
    void *mapped;
    VkImage image;
    VkImageView view;
    VkImageSubresourceRange range;
    VkSampler sampler;
} Resource;

VkDevice device;
static VkInstance instance;
static VkPhysicalDevice adapter;
static VkQueue queue;
static VkCommandPool command_pool;
static VkCommandBuffer commands;
static VkDescriptorPool descriptor_pool;
static Resource resources[MOST], *color, *depth, *resolved, *pixels;
static size_t resource_count;

void check(int result, const char *call)
{
    if (result == 0) return;
    fprintf(stderr, "%s failed with %d\n", call, result);
    exit(EXIT_FAILURE);
}

static Resource *new_resource(void)
{
    assert(resource_count < MOST);
    return &resources[resource_count++];
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(adapter, &offered);
    uint32_t type = 0; /* Vulkan promises a type with the flags that this file asks for */
    while (!(needs.memoryTypeBits >> type & 1) || (offered.memoryTypes[type].propertyFlags & flags) != flags) type++;
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(device, &info, NULL, &memory));
    return memory;
}

static Resource *new_buffer(size_t size, VkBufferUsageFlags usage)
{
    Resource *made = new_resource();
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    CHECK(vkCreateBuffer(device, &info, NULL, &made->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, made->buffer, &needs);
    made->memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(device, made->buffer, made->memory, 0));
    CHECK(vkMapMemory(device, made->memory, 0, VK_WHOLE_SIZE, 0, &made->mapped));
    return made;
}

static Resource *new_image(uint32_t width, uint32_t height, VkFormat format, VkSampleCountFlagBits samples,
                           VkImageUsageFlags usage)
{
    Resource *made = new_resource();
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = format,
        .extent = {width, height, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = samples, .usage = usage};
    CHECK(vkCreateImage(device, &info, NULL, &made->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made->image, &needs);
    made->memory = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK(vkBindImageMemory(device, made->image, made->memory, 0));

    VkImageAspectFlags aspect = format == DEPTH_FORMAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    made->range = (VkImageSubresourceRange){.aspectMask = aspect, .levelCount = 1, .layerCount = 1};
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = made->image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format, .subresourceRange = made->range};
    CHECK(vkCreateImageView(device, &view, NULL, &made->view));
    return made;
}

/* Picks the first device with Vulkan 1.3, and returns its queue family for graphics and compute. */
static uint32_t pick_adapter(void)
{
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkPhysicalDevice adapters[MOST];
    uint32_t adapter_count = MOST;
    CHECK(vkEnumeratePhysicalDevices(instance, &adapter_count, adapters));
    for (uint32_t i = 0; i < adapter_count; i++) {
        adapter = adapters[i];
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(adapter, &properties);
        VkQueueFamilyProperties families[MOST];
        uint32_t family_count = MOST;
        vkGetPhysicalDeviceQueueFamilyProperties(adapter, &family_count, families);
        for (uint32_t family = 0; family < family_count; family++) {
            if (properties.apiVersion >= VK_API_VERSION_1_3 && (families[family].queueFlags & wanted) == wanted) {
                return family;
            }
        }
    }
    fputs("no device has Vulkan 1.3\n", stderr);
    exit(EXIT_FAILURE);
}

void gpu_open(void)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    CHECK(vkCreateInstance(&info, NULL, &instance));

    uint32_t family = pick_adapter();
    VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, family, 1, &(float){1}};
    VkPhysicalDeviceVulkan13Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
    VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = &features,
        .queueCreateInfoCount = 1, .pQueueCreateInfos = &queues};
    CHECK(vkCreateDevice(adapter, &device_info, NULL, &device));
    vkGetDeviceQueue(device, family, 0, &queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
    CHECK(vkCreateCommandPool(device, &pool, NULL, &command_pool));
    VkCommandBufferAllocateInfo buffers = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = command_pool, .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(device, &buffers, &commands));

    VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, MOST}, {VK_DESCRIPTOR_TYPE_SAMPLER, MOST},
        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, MOST}, {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, MOST}};
    VkDescriptorPoolCreateInfo descriptors = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = MOST,
        .poolSizeCount = sizeof sizes / sizeof *sizes, .pPoolSizes = sizes};
    CHECK(vkCreateDescriptorPool(device, &descriptors, NULL, &descriptor_pool));

    color = new_image(WIDTH, HEIGHT, COLOR_FORMAT, SAMPLES, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    depth = new_image(WIDTH, HEIGHT, DEPTH_FORMAT, SAMPLES, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    resolved = new_image(WIDTH, HEIGHT, COLOR_FORMAT, VK_SAMPLE_COUNT_1_BIT,
                         VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    pixels = new_buffer(4 * WIDTH * HEIGHT, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
}

void gpu_close(void)
{
    for (Resource *each = resources; each < resources + resource_count; each++) {
        vkDestroySampler(device, each->sampler, NULL);
        vkDestroyImageView(device, each->view, NULL);
        vkDestroyImage(device, each->image, NULL);
        vkDestroyBuffer(device, each->buffer, NULL);
        vkFreeMemory(device, each->memory, NULL);
    }
    vkDestroyDescriptorPool(device, descriptor_pool, NULL);
    vkDestroyCommandPool(device, command_pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

VkBuffer gpu_buffer(const void *data, size_t size, VkBufferUsageFlags usage)
{
    Resource *made = new_buffer(size, usage);
    memcpy(made->mapped, data, size);
    return made->buffer;
}

VkImageView gpu_texture(uint32_t width, uint32_t height)
{
    VkImageUsageFlags usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    return new_image(width, height, VK_FORMAT_R8G8B8A8_UNORM, VK_SAMPLE_COUNT_1_BIT, usage)->view;
}

VkSampler gpu_sampler(void)
{
    Resource *made = new_resource();
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR};
    CHECK(vkCreateSampler(device, &info, NULL, &made->sampler));
    return made->sampler;
}

VkDescriptorSet gpu_set(VkDescriptorSetLayout layout)
{
    VkDescriptorSetAllocateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, descriptor_pool, 1, &layout};
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(device, &info, &set));
    return set;
}

static void write_set(VkDescriptorSet set, uint32_t binding, VkDescriptorType type, Resource resource)
{
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = binding,
        .descriptorCount = 1, .descriptorType = type,
        .pBufferInfo = &(VkDescriptorBufferInfo){resource.buffer, 0, VK_WHOLE_SIZE},
        .pImageInfo = &(VkDescriptorImageInfo){resource.sampler, resource.view, VK_IMAGE_LAYOUT_GENERAL}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

void gpu_set_uniform(VkDescriptorSet set, uint32_t binding, VkBuffer buffer)
{
    write_set(set, binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, (Resource){.buffer = buffer});
}

void gpu_set_texture(VkDescriptorSet set, uint32_t binding, VkImageView view)
{
    write_set(set, binding, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, (Resource){.view = view});
}

void gpu_set_storage_image(VkDescriptorSet set, uint32_t binding, VkImageView view)
{
    write_set(set, binding, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, (Resource){.view = view});
}

void gpu_set_sampler(VkDescriptorSet set, uint32_t binding, VkSampler sampler)
{
    write_set(set, binding, VK_DESCRIPTOR_TYPE_SAMPLER, (Resource){.sampler = sampler});
}

VkPipeline gpu_pipeline(VkPipelineLayout layout, const VkPipelineShaderStageCreateInfo *stages, uint32_t stage_count,
                        const VkVertexInputAttributeDescription *attributes, uint32_t attribute_count, uint32_t stride)
{
    VkPipeline pipeline;
    if (stages->stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        VkComputePipelineCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = *stages, .layout = layout};
        CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
        return pipeline;
    }
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &(VkPipelineRenderingCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
            .pColorAttachmentFormats = &(VkFormat){COLOR_FORMAT}, .depthAttachmentFormat = DEPTH_FORMAT},
        .layout = layout, .stageCount = stage_count, .pStages = stages,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = attribute_count ? 1 : 0,
            .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = stride},
            .vertexAttributeDescriptionCount = attribute_count, .pVertexAttributeDescriptions = attributes},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = 1, .pViewports = &(VkViewport){0, HEIGHT, WIDTH, -HEIGHT, 0, 1}, /* y is up, as in wgpu */
            .scissorCount = 1, .pScissors = &(VkRect2D){.extent = {WIDTH, HEIGHT}}},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = SAMPLES},
        .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = 1, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}}};
    CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static void wait_for_writes(VkPipelineStageFlags readers)
{
    VkMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, readers, 0, 1, &barrier, 0, NULL, 0, NULL);
}

VkCommandBuffer gpu_begin_frame(void)
{
    CHECK(vkResetCommandPool(device, command_pool, 0));
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(commands, &info));
    for (Resource *each = resources; each < resources + resource_count; each++) {
        if (!each->image) continue;
        VkImageMemoryBarrier discard = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .image = each->image, .subresourceRange = each->range,
            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
            .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED, .newLayout = VK_IMAGE_LAYOUT_GENERAL};
        VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &discard);
    }
    return commands;
}

void gpu_begin_drawing(void)
{
    wait_for_writes(VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT);
    VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = {WIDTH, HEIGHT}, .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &(VkRenderingAttachmentInfo){
            .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = color->view,
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
            .resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT, .resolveImageView = resolved->view,
            .resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL},
        .pDepthAttachment = &(VkRenderingAttachmentInfo){
            .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = depth->view,
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
            .clearValue.depthStencil.depth = 1}};
    vkCmdBeginRendering(commands, &info);
}

const void *gpu_end_frame(void)
{
    vkCmdEndRendering(commands);
    wait_for_writes(VK_PIPELINE_STAGE_TRANSFER_BIT);
    VkBufferImageCopy whole = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {WIDTH, HEIGHT, 1}};
    vkCmdCopyImageToBuffer(commands, resolved->image, VK_IMAGE_LAYOUT_GENERAL, pixels->buffer, 1, &whole);
    wait_for_writes(VK_PIPELINE_STAGE_HOST_BIT);
    CHECK(vkEndCommandBuffer(commands));
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
    return pixels->mapped;
}
