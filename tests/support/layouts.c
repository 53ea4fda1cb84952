/* Reads the paths of libraries, a line each. Creates every layout in each under the validation layer, and prints a line
 * for each message, then "done". The device has every feature that a generated layout can need. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>
#include "shaderpipe-vulkan.h"

#define STRUCT(type, name, tag, next) type name = {.sType = VK_STRUCTURE_TYPE_##tag, .pNext = next}

static VkBool32 hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
                     const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    for (const char *at = data->pMessage; *at; at++) putchar(*at == '\n' ? ' ' : *at);
    putchar('\n');
    return VK_FALSE;
}

static VkDevice open_device(void)
{
    const char *layer = "VK_LAYER_KHRONOS_validation", *debug = "VK_EXT_debug_utils";
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, NULL, 0, &application, 1, &layer, 1, &debug};
    VkInstance instance;
    VkPhysicalDevice gpu;
    uint32_t count = 1;
    if (vkCreateInstance(&instance_info, NULL, &instance) || vkEnumeratePhysicalDevices(instance, &count, &gpu) < 0) exit(1);

    STRUCT(VkPhysicalDeviceMutableDescriptorTypeFeaturesEXT, mutables, PHYSICAL_DEVICE_MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT, NULL);
    STRUCT(VkPhysicalDeviceMeshShaderFeaturesEXT, mesh, PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, &mutables);
    STRUCT(VkPhysicalDeviceRayTracingPipelineFeaturesKHR, rays, PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR, &mesh);
    STRUCT(VkPhysicalDeviceAccelerationStructureFeaturesKHR, scenes, PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR, &rays);
    mutables.mutableDescriptorType = mesh.meshShader = mesh.taskShader = VK_TRUE;
    rays.rayTracingPipeline = scenes.accelerationStructure = VK_TRUE;
    const char *extensions[] = {"VK_EXT_mutable_descriptor_type", "VK_EXT_mesh_shader", "VK_KHR_ray_tracing_pipeline",
                                "VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations"};
    VkPhysicalDeviceFeatures features = {.geometryShader = VK_TRUE, .tessellationShader = VK_TRUE};
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &scenes, 0, 1, &queue, 0, NULL, 5, extensions, &features};
    VkDevice device;
    if (vkCreateDevice(gpu, &info, NULL, &device)) exit(1);

    STRUCT(VkDebugUtilsMessengerCreateInfoEXT, listening, DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT, NULL);
    listening.messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    listening.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
    listening.pfnUserCallback = hear;
    VkDebugUtilsMessengerEXT messenger;
    ((PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"))(
        instance, &listening, NULL, &messenger);
    return device;
}

int main(void)
{
    VkDevice device = open_device();
    for (char path[4096]; fgets(path, sizeof path, stdin); puts("done"), fflush(stdout)) {
        path[strcspn(path, "\n")] = 0;
        void *library = dlopen(path, RTLD_NOW);
        VkDescriptorSetLayoutCreateInfo (*set_info)(const shaderpipe_vk_layout *, uint32_t) = dlsym(library, "set_info");
        for (const shaderpipe_vk_layout **each = dlsym(library, "layouts"); *each; each++) {
            const shaderpipe_vk_layout *layout = *each;
            VkDescriptorSetLayout *sets = calloc(layout->set_count + 1, sizeof *sets);
            for (uint32_t set = 0; set < layout->set_count; set++) {
                VkDescriptorSetLayoutCreateInfo info = set_info(layout, set);
                vkCreateDescriptorSetLayout(device, &info, NULL, &sets[set]);
            }
            VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, layout->set_count,
                                               sets, layout->push_range_count, layout->push_ranges};
            VkPipelineLayout whole = VK_NULL_HANDLE;
            vkCreatePipelineLayout(device, &info, NULL, &whole);
            vkDestroyPipelineLayout(device, whole, NULL);
            for (uint32_t set = 0; set < layout->set_count; set++) vkDestroyDescriptorSetLayout(device, sets[set], NULL);
            free(sets);
        }
    }
    return 0;
}
