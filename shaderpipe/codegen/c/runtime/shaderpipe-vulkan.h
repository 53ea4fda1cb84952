/* The bindings' Vulkan types. It needs a Vulkan header first. Copied here by shaderpipe; do not edit. */
#ifndef SHADERPIPE_VULKAN_H
#define SHADERPIPE_VULKAN_H

#include "shaderpipe-core.h"

#undef shaderpipe_vk_layout
#undef shaderpipe_vk_set_info

/* With a loader of your own, define this as its vkCmdPushConstants to get the push functions. */
#if !defined(SHADERPIPE_CMD_PUSH_CONSTANTS) && (!defined(VK_NO_PROTOTYPES) || defined(VOLK_H_))
#define SHADERPIPE_CMD_PUSH_CONSTANTS vkCmdPushConstants
#endif

typedef struct shaderpipe_vk_set {
    const VkDescriptorSetLayoutBinding *bindings;
    uint32_t binding_count;
    const void *next; /* for pNext: its bindings' flags, and what the mutable ones can hold */
    VkDescriptorSetLayoutCreateFlags flags;
    uint32_t variable_count; /* the most descriptors that its last binding can have, if that count is variable */
} shaderpipe_vk_set;

typedef struct shaderpipe_vk_constants {
    const VkSpecializationMapEntry *entries;
    uint32_t entry_count;
} shaderpipe_vk_constants;

/* All that a pipeline takes from its shaders. A table with no rows is null. */
typedef struct shaderpipe_vk_layout {
    const shaderpipe_vk_set *sets; /* by set number; one that is skipped has no bindings */
    uint32_t set_count;
    const VkPushConstantRange *push_ranges;
    uint32_t push_range_count;
    const VkVertexInputAttributeDescription *attributes;
    uint32_t attribute_count;
    uint32_t vertex_stride; /* of vertex binding 0 */
    const shaderpipe_vk_constants *constants; /* by shader */
    size_t specialization_size;
    const VkVertexInputBindingDescription *vertex_buffers;
    uint32_t vertex_buffer_count;
    const struct VkRayTracingShaderGroupCreateInfoKHR *groups;
    uint32_t group_count;
    uint32_t ray_payload_size;
    uint32_t ray_attribute_size;
} shaderpipe_vk_layout;

SHADERPIPE_INLINE VkDescriptorSetLayoutCreateInfo shaderpipe_vk_set_info(
    const shaderpipe_vk_layout *layout, uint32_t set)
{
    VkDescriptorSetLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, SHADERPIPE_NULL, 0, 0, SHADERPIPE_NULL};
    if (set < layout->set_count) {
        info.pNext = layout->sets[set].next;
        info.flags = layout->sets[set].flags;
        info.bindingCount = layout->sets[set].binding_count;
        info.pBindings = layout->sets[set].bindings;
    }
    return info;
}

SHADERPIPE_INLINE VkPipelineVertexInputStateCreateInfo shaderpipe_vk_vertex_info(const shaderpipe_vk_layout *layout)
{
    VkPipelineVertexInputStateCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, SHADERPIPE_NULL, 0,
        layout->vertex_buffer_count, layout->vertex_buffers, layout->attribute_count, layout->attributes};
    return info;
}

SHADERPIPE_INLINE VkShaderModuleCreateInfo shaderpipe_vk_module_info(const shaderpipe_shader *shader)
{
    VkShaderModuleCreateInfo info = {
        VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, SHADERPIPE_NULL, 0, shader->size, shader->code};
    return info;
}

SHADERPIPE_INLINE VkPipelineShaderStageCreateInfo shaderpipe_vk_stage_info(
    const shaderpipe_shader *shader, VkShaderModule handle)
{
    VkPipelineShaderStageCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, SHADERPIPE_NULL, 0,
        SHADERPIPE_CAST(VkShaderStageFlagBits, shader->stage), handle, shader->entry, SHADERPIPE_NULL};
    return info;
}

/* For the shader with this index, given the program's Specialization. */
SHADERPIPE_INLINE VkSpecializationInfo shaderpipe_vk_specialization_info(
    const shaderpipe_vk_layout *layout, uint32_t shader, const void *values)
{
    VkSpecializationInfo info = {0, SHADERPIPE_NULL, layout->specialization_size, values};
    if (layout->constants) {
        info.mapEntryCount = layout->constants[shader].entry_count;
        info.pMapEntries = layout->constants[shader].entries;
    }
    return info;
}

#ifdef SHADERPIPE_CMD_PUSH_CONSTANTS
SHADERPIPE_INLINE void shaderpipe_vk_push_(
    VkCommandBuffer commands, VkPipelineLayout layout, uint32_t stages, uint32_t offset, uint32_t size, const void *all)
{
    SHADERPIPE_CMD_PUSH_CONSTANTS(commands, layout, stages, offset, size, SHADERPIPE_CAST(const char *, all) + offset);
}
#endif

#endif
