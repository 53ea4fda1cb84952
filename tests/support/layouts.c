/* Reads the paths of libraries, a line each. Creates every layout in each under the validation layer, and prints a line
 * for each message, then "done". */
#include <dlfcn.h>
#include "device.h"
#include "shaderpipe-vulkan.h"

int main(void)
{
    open_device();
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
