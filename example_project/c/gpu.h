/* Vulkan's boilerplate: a device, and an image to draw to in place of a window. Nothing here knows the shaders. */
#ifndef GPU_H
#define GPU_H

#include <vulkan/vulkan.h>

#include "scene.h"

/* Exits unless the call returns 0, as VK_SUCCESS and SHADERPIPE_OK both are. */
#define CHECK(call) check(call, #call)
void check(int result, const char *call);

extern VkDevice device;

void gpu_open(void);
void gpu_close(void);

/* What these make lasts until gpu_close. */
VkBuffer gpu_buffer(const void *data, size_t size, VkBufferUsageFlags usage);
VkImageView gpu_texture(uint32_t width, uint32_t height);
VkSampler gpu_sampler(void);
VkDescriptorSet gpu_set(VkDescriptorSetLayout layout);

void gpu_set_uniform(VkDescriptorSet set, uint32_t binding, VkBuffer buffer);
void gpu_set_texture(VkDescriptorSet set, uint32_t binding, VkImageView view);
void gpu_set_storage_image(VkDescriptorSet set, uint32_t binding, VkImageView view);
void gpu_set_sampler(VkDescriptorSet set, uint32_t binding, VkSampler sampler);

/* A compute pipeline, or one that draws triangle strips from a single vertex buffer. */
VkPipeline gpu_pipeline(VkPipelineLayout layout, const VkPipelineShaderStageCreateInfo *stages, uint32_t stage_count,
                        const VkVertexInputAttributeDescription *attributes, uint32_t attribute_count, uint32_t stride);

/* A frame is compute work, then drawing. The last call waits for it, and returns its pixels: blue, green, red and
   alpha, from the top left. */
VkCommandBuffer gpu_begin_frame(void);
void gpu_begin_drawing(void);
const void *gpu_end_frame(void);

#endif
