/* A device under the validation layer, with every feature that generated bindings can need. Each message is a line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define STRUCT(type, name, tag, ...) type name = {.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__}

static VkPhysicalDevice gpu;
static VkDevice device;

static VkBool32 hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
                     const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    for (const char *at = data->pMessage; *at; at++) putchar(*at == '\n' ? ' ' : *at);
    putchar('\n');
    return VK_FALSE;
}

static void open_device(void)
{
    const char *layer = "VK_LAYER_KHRONOS_validation", *debug = "VK_EXT_debug_utils";
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, NULL, 0, &application, 1, &layer, 1, &debug};
    VkInstance instance;
    uint32_t count = 1;
    if (vkCreateInstance(&instance_info, NULL, &instance) || vkEnumeratePhysicalDevices(instance, &count, &gpu) < 0) exit(1);

    STRUCT(VkPhysicalDeviceVulkan12Features, two, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    STRUCT(VkPhysicalDeviceVulkan13Features, three, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &two);
    STRUCT(VkPhysicalDeviceFeatures2, core, PHYSICAL_DEVICE_FEATURES_2, &three);
    vkGetPhysicalDeviceFeatures2(gpu, &core);
    STRUCT(VkPhysicalDeviceMutableDescriptorTypeFeaturesEXT, mutables, PHYSICAL_DEVICE_MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT, &core);
    STRUCT(VkPhysicalDeviceMeshShaderFeaturesEXT, mesh, PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, &mutables);
    STRUCT(VkPhysicalDeviceRayTracingPipelineFeaturesKHR, rays, PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR, &mesh);
    STRUCT(VkPhysicalDeviceAccelerationStructureFeaturesKHR, scenes, PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR, &rays);
    STRUCT(VkPhysicalDeviceRayQueryFeaturesKHR, queries, PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR, &scenes, VK_TRUE);
    mutables.mutableDescriptorType = mesh.meshShader = mesh.taskShader = VK_TRUE;
    rays.rayTracingPipeline = scenes.accelerationStructure = VK_TRUE;
    const char *extensions[] = {"VK_EXT_mutable_descriptor_type", "VK_EXT_mesh_shader", "VK_KHR_ray_tracing_pipeline",
                                "VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations", "VK_KHR_pipeline_library",
                                "VK_KHR_ray_query"};
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &queries, 0, 1, &queue, 0, NULL, 7, extensions, NULL};
    if (vkCreateDevice(gpu, &info, NULL, &device)) exit(1);

    STRUCT(VkDebugUtilsMessengerCreateInfoEXT, listening, DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT, NULL);
    listening.messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    listening.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
    listening.pfnUserCallback = hear;
    VkDebugUtilsMessengerEXT messenger;
    ((PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"))(
        instance, &listening, NULL, &messenger);
}
