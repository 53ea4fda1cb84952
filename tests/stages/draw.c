/* Draws three vertices on a CPU Vulkan device, and writes the 16 x 16 RGBA floats to a file.
 * draw OUTPUT [STAGE_BIT MODULE.spv ENTRY]... */
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define SIZE 16
#define NO_DEVICE 77
#define OK(call) do { if ((call) != VK_SUCCESS) { fprintf(stderr, "%s failed\n", #call); exit(1); } } while (0)
#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})

static VkShaderModule load(VkDevice device, const char *path) {
    static uint32_t words[1 << 16];
    FILE *file = fopen(path, "rb");
    size_t size = fread(words, 1, sizeof words, file);
    fclose(file);
    VkShaderModule module;
    OK(vkCreateShaderModule(device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
        .codeSize = size, .pCode = words), NULL, &module));
    return module;
}

int main(int argc, char **argv) {
    VkInstance instance;
    if (vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo =
        INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3)), NULL, &instance)) return NO_DEVICE;
    VkPhysicalDevice all[16], cpu = NULL;
    uint32_t count = 16;
    if (vkEnumeratePhysicalDevices(instance, &count, all) < 0) return NO_DEVICE;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) cpu = all[i];
    }
    if (!cpu) return NO_DEVICE;
    VkDevice device;
    OK(vkCreateDevice(cpu, INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO,
        .pNext = INFO(VkPhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = 1),
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.geometryShader = 1, .tessellationShader = 1},
        .queueCreateInfoCount = 1, .pQueueCreateInfos = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
            .queueCount = 1, .pQueuePriorities = &(float){1})), NULL, &device));

    /* All of lavapipe's memory is visible to the host, and it renders to linear images. */
    VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
    VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkImage image;
    OK(vkCreateImage(device, INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = format,
        .extent = {SIZE, SIZE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1, .tiling = VK_IMAGE_TILING_LINEAR,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT), NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image, &needs);
    VkDeviceMemory memory;
    OK(vkAllocateMemory(device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size), NULL, &memory));
    OK(vkBindImageMemory(device, image, memory, 0));
    VkImageView view;
    OK(vkCreateImageView(device, INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = whole), NULL, &view));

    VkPipelineShaderStageCreateInfo stages[5];
    uint32_t stage_count = 0;
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    for (int i = 2; i + 2 < argc; i += 3) {
        stages[stage_count++] = *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = atoi(argv[i]), .module = load(device, argv[i + 1]), .pName = argv[i + 2]);
        if (atoi(argv[i]) == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    }
    VkPipelineLayout layout;
    OK(vkCreatePipelineLayout(device, INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO), NULL, &layout));
    VkRect2D area = {{0, 0}, {SIZE, SIZE}};
    VkPipeline pipeline;
    OK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, INFO(VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = INFO(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO,
            .colorAttachmentCount = 1, .pColorAttachmentFormats = &format),
        .stageCount = stage_count, .pStages = stages, .layout = layout,
        .pVertexInputState = INFO(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
        .pInputAssemblyState = INFO(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = topology),
        .pTessellationState = INFO(VkPipelineTessellationStateCreateInfo, PIPELINE_TESSELLATION_STATE_CREATE_INFO,
            .patchControlPoints = 3),
        .pViewportState = INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
            .pViewports = &(VkViewport){0, 0, SIZE, SIZE, 0, 1}, .scissorCount = 1, .pScissors = &area),
        .pRasterizationState = INFO(VkPipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .lineWidth = 1),
        .pMultisampleState = INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = 1),
        .pColorBlendState = INFO(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = 1, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15})),
        NULL, &pipeline));

    VkCommandPool pool;
    OK(vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL, &pool));
    VkCommandBuffer commands;
    OK(vkAllocateCommandBuffers(device, INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool, .commandBufferCount = 1), &commands));
    OK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, 0, 0, NULL, 0, NULL,
        1, INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
            .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image, .subresourceRange = whole));
    vkCmdBeginRendering(commands, INFO(VkRenderingInfo, RENDERING_INFO, .renderArea = area, .layerCount = 1,
        .colorAttachmentCount = 1, .pColorAttachments = INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO,
            .imageView = view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR)));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
    OK(vkEndCommandBuffer(commands));
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    OK(vkQueueSubmit(queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
        VK_NULL_HANDLE));
    OK(vkQueueWaitIdle(queue));

    VkSubresourceLayout rows;
    vkGetImageSubresourceLayout(device, image, &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0}, &rows);
    void *pixels;
    OK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &pixels));
    FILE *output = fopen(argv[1], "wb");
    for (int y = 0; y < SIZE; y++) fwrite((char *)pixels + rows.offset + y * rows.rowPitch, 16, SIZE, output);
    return fclose(output);
}
