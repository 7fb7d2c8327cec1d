// Runs modules on the first Vulkan 1.3 device. Standard input is a script of words:
//
//   buffer SET BINDING uniform|storage FILE   binds a buffer with the file's bytes
//   image SET BINDING KIND SIZE LAYERS FILE   binds a square image with the file's texels; KIND is
//                                             2d, array, cube, storage or target (RGBA halves),
//                                             or shadow (an array of float depths)
//   push FILE                                 sets the push constants
//   dispatch COMPUTE X Y                      makes a pipeline, to run X by Y workgroups
//   draw VERTEX FRAGMENT COUNT                makes a pipeline, to draw COUNT vertices
//   run                                       restores all bytes, runs it, and prints the seconds
//   save SET BINDING FILE                     writes what the run left there, and prints a line
//
// Everything is bound before the first pipeline is made. Any failure ends the program.
#define _POSIX_C_SOURCE 200809L
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vulkan/vulkan.h>

#define CHECK(call) require((call) >= VK_SUCCESS, #call)
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

enum { SETS = 3, BINDINGS = 8, PUSH_BYTES = 128 };

typedef struct {
    void* data;
    size_t size;
} Bytes;

// An image is filled and read through a buffer.
typedef struct {
    Bytes initial;
    void* mapped;
    VkBuffer buffer;
    VkDescriptorType type;
    VkImage image;
    VkBufferImageCopy extent;
    VkDescriptorImageInfo view;
} Resource;

static VkPhysicalDevice gpu;
static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands;
static Resource resources[SETS][BINDINGS];
static const Resource* target;
static Bytes push;
static VkPipelineLayout layout;
static VkDescriptorSet sets[SETS];
static VkPipeline pipeline;
static VkPipelineBindPoint bind_point;
static uint32_t counts[2];

static void require(bool holds, const char* what) {
    if (!holds) {
        fprintf(stderr, "vulkan-host: failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

// The next word, valid until the one after; empty at the end of the script.
static const char* word(void) {
    static char text[4096];
    return scanf("%4095s", text) == 1 ? text : "";
}

static uint32_t number(void) { return strtoul(word(), NULL, 10); }

static Bytes file_bytes(void) {
    const char* path = word();
    FILE* file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, path);
    Bytes bytes = {.size = ftell(file)};
    rewind(file);
    bytes.data = malloc(bytes.size);
    require(bytes.data && fread(bytes.data, bytes.size, 1, file) == 1, path);
    fclose(file);
    return bytes;
}

static Resource* slot(void) {
    uint32_t set = number(), binding = number();
    require(set < SETS && binding < BINDINGS, "a set and binding in range");
    return &resources[set][binding];
}

static void open_device(void) {
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {TYPE(INSTANCE_CREATE_INFO),
                                          .pApplicationInfo = &application};
    VkInstance instance;
    CHECK(vkCreateInstance(&instance_info, NULL, &instance));
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu));
    require(gpu, "finding a device");

    VkPhysicalDeviceVulkan13Features features = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
                                                 .dynamicRendering = VK_TRUE};
    VkDeviceQueueCreateInfo queue_info = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                          .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device_info = {TYPE(DEVICE_CREATE_INFO), .pNext = &features,
                                      .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue_info};
    CHECK(vkCreateDevice(gpu, &device_info, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);

    VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO),
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandBufferAllocateInfo wanted = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                          .commandBufferCount = 1};
    CHECK(vkCreateCommandPool(device, &pool, NULL, &wanted.commandPool));
    CHECK(vkAllocateCommandBuffers(device, &wanted, &commands));
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(gpu, &kinds);
    uint32_t kind = 0;
    while (!(needs.memoryTypeBits >> kind & 1) ||
           (kinds.memoryTypes[kind].propertyFlags & flags) != flags) {
        require(++kind < kinds.memoryTypeCount, "finding memory");
    }
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size,
                                 .memoryTypeIndex = kind};
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(device, &info, NULL, &memory));
    return memory;
}

static void make_buffer(Resource* resource) {
    resource->initial = file_bytes();
    VkBufferCreateInfo info = {
        TYPE(BUFFER_CREATE_INFO), .size = resource->initial.size,
        .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateBuffer(device, &info, NULL, &resource->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, resource->buffer, &needs);
    VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(device, resource->buffer, memory, 0));
    CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &resource->mapped));
}

static void bind_buffer(void) {
    Resource* resource = slot();
    bool uniform = strcmp(word(), "uniform") == 0;
    resource->type =
        uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    make_buffer(resource);
}

static void bind_image(void) {
    Resource* resource = slot();
    const char* kind = word();
    bool shadow = !strcmp(kind, "shadow"), cube = !strcmp(kind, "cube"),
         array = !strcmp(kind, "array");
    bool storage = !strcmp(kind, "storage"), is_target = !strcmp(kind, "target");
    uint32_t size = number(), layers = number();
    make_buffer(resource);
    target = is_target ? resource : target;
    resource->type =
        storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    VkImageAspectFlags aspect = shadow ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    resource->extent = (VkBufferImageCopy){.imageSubresource = {aspect, 0, 0, layers},
                                           .imageExtent = {size, size, 1}};

    VkImageCreateInfo info = {
        TYPE(IMAGE_CREATE_INFO),
        .flags = cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = shadow ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_R16G16B16A16_SFLOAT,
        .extent = {size, size, 1},
        .mipLevels = 1,
        .arrayLayers = layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 VK_IMAGE_USAGE_SAMPLED_BIT | (storage ? VK_IMAGE_USAGE_STORAGE_BIT : 0) |
                 (is_target ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : 0)};
    CHECK(vkCreateImage(device, &info, NULL, &resource->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, resource->image, &needs);
    CHECK(vkBindImageMemory(device, resource->image, allocate(needs, 0), 0));

    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = resource->image,
                                  .format = info.format,
                                  .viewType = cube              ? VK_IMAGE_VIEW_TYPE_CUBE
                                              : shadow || array ? VK_IMAGE_VIEW_TYPE_2D_ARRAY
                                                                : VK_IMAGE_VIEW_TYPE_2D,
                                  .subresourceRange = {aspect, 0, 1, 0, layers}};
    CHECK(vkCreateImageView(device, &view, NULL, &resource->view.imageView));
    VkSamplerCreateInfo sampler = {TYPE(SAMPLER_CREATE_INFO), .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR, .compareEnable = shadow,
                                   .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
    CHECK(vkCreateSampler(device, &sampler, NULL, &resource->view.sampler));
    resource->view.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
}

static VkDescriptorSetLayout make_set(uint32_t set) {
    VkDescriptorSetLayoutBinding bindings[BINDINGS];
    VkDescriptorPoolSize sizes[BINDINGS];
    uint32_t count = 0;
    for (uint32_t binding = 0; binding < BINDINGS; ++binding) {
        const Resource* resource = &resources[set][binding];
        if (resource->buffer && resource != target) {
            sizes[count] = (VkDescriptorPoolSize){resource->type, 1};
            bindings[count++] = (VkDescriptorSetLayoutBinding){binding, resource->type, 1,
                                                               VK_SHADER_STAGE_ALL, NULL};
        }
    }
    VkDescriptorSetLayoutCreateInfo info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                            .bindingCount = count, .pBindings = bindings};
    VkDescriptorSetLayout set_layout;
    CHECK(vkCreateDescriptorSetLayout(device, &info, NULL, &set_layout));
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                       .poolSizeCount = count, .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo wanted = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                          .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    CHECK(vkCreateDescriptorPool(device, &pool, NULL, &wanted.descriptorPool));
    CHECK(vkAllocateDescriptorSets(device, &wanted, &sets[set]));

    for (uint32_t i = 0; i < count; ++i) {
        const Resource* resource = &resources[set][bindings[i].binding];
        VkDescriptorBufferInfo buffer = {resource->buffer, 0, VK_WHOLE_SIZE};
        VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                      .dstSet = sets[set],
                                      .dstBinding = bindings[i].binding,
                                      .descriptorCount = 1,
                                      .descriptorType = resource->type,
                                      .pImageInfo = &resource->view,
                                      .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    return set_layout;
}

// Drops the last pipeline, and makes the layout if this is the first.
static void begin_pipeline(VkPipelineBindPoint point) {
    vkDestroyPipeline(device, pipeline, NULL);
    bind_point = point;
    if (!layout) {
        VkDescriptorSetLayout set_layouts[SETS] = {make_set(0), make_set(1), make_set(2)};
        VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, PUSH_BYTES};
        VkPipelineLayoutCreateInfo info = {
            TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = SETS, .pSetLayouts = set_layouts,
            .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
        CHECK(vkCreatePipelineLayout(device, &info, NULL, &layout));
    }
}

static VkPipelineShaderStageCreateInfo load_stage(VkShaderStageFlagBits stage) {
    Bytes code = file_bytes();
    VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = code.size,
                                       .pCode = code.data};
    VkPipelineShaderStageCreateInfo info = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage,
                                            .pName = "main"};
    CHECK(vkCreateShaderModule(device, &module, NULL, &info.module));
    free(code.data);
    return info;
}

static void make_compute_pipeline(void) {
    begin_pipeline(VK_PIPELINE_BIND_POINT_COMPUTE);
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                        .stage = load_stage(VK_SHADER_STAGE_COMPUTE_BIT),
                                        .layout = layout};
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(device, info.stage.module, NULL);
    counts[0] = number();
    counts[1] = number();
}

static void make_graphics_pipeline(void) {
    require(target, "a target to draw on");
    begin_pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    VkPipelineShaderStageCreateInfo stages[2];
    stages[0] = load_stage(VK_SHADER_STAGE_VERTEX_BIT);
    stages[1] = load_stage(VK_SHADER_STAGE_FRAGMENT_BIT);
    uint32_t size = target->extent.imageExtent.width;
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .stageCount = 2,
        .pStages = stages,
        .layout = layout,
        .pNext = &(VkPipelineRenderingCreateInfo){TYPE(PIPELINE_RENDERING_CREATE_INFO),
                                                  .colorAttachmentCount = 1,
                                                  .pColorAttachmentFormats =
                                                      &(VkFormat){VK_FORMAT_R16G16B16A16_SFLOAT}},
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1,
                .pViewports = &(VkViewport){0, 0, size, size, 0, 1}, .scissorCount = 1,
                .pScissors = &(VkRect2D){.extent = {size, size}}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .cullMode = VK_CULL_MODE_BACK_BIT,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
            .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}}};
    CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(device, stages[0].module, NULL);
    vkDestroyShaderModule(device, stages[1].module, NULL);
    counts[0] = number();
}

static void begin_commands(void) {
    CHECK(vkBeginCommandBuffer(commands,
                               &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
}

// Submits the commands and waits for them. Gives the seconds of processor time, which for a
// software driver is the work done, however busy the machine is.
static double finish_commands(void) {
    VkMemoryBarrier written = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask =
                                   VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &written, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(commands));
    struct timespec start, end;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
    VkSubmitInfo submit = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
    return (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) * 1e-9;
}

static void restore(const Resource* resource) {
    if (resource->buffer) {
        memcpy(resource->mapped, resource->initial.data, resource->initial.size);
    }
    if (resource->image) {
        VkImageSubresourceLayers layers = resource->extent.imageSubresource;
        VkImageMemoryBarrier fresh = {
            TYPE(IMAGE_MEMORY_BARRIER), .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
            .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = resource->image,
            .subresourceRange = {layers.aspectMask, 0, 1, 0, layers.layerCount}};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &fresh);
        vkCmdCopyBufferToImage(commands, resource->buffer, resource->image, VK_IMAGE_LAYOUT_GENERAL,
                               1, &resource->extent);
    }
}

static void draw(void) {
    uint32_t size = target->extent.imageExtent.width;
    VkRenderingAttachmentInfo color = {TYPE(RENDERING_ATTACHMENT_INFO),
                                       .imageView = target->view.imageView,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkRenderingInfo info = {TYPE(RENDERING_INFO), .renderArea.extent = {size, size},
                            .layerCount = 1, .colorAttachmentCount = 1,
                            .pColorAttachments = &color};
    vkCmdBeginRendering(commands, &info);
    vkCmdDraw(commands, counts[0], 1, 0, 0);
    vkCmdEndRendering(commands);
}

static void run(void) {
    require(pipeline, "a pipeline to run");
    begin_commands();
    for (int i = 0; i < SETS * BINDINGS; ++i) {
        restore(&resources[i / BINDINGS][i % BINDINGS]);
    }
    finish_commands();

    begin_commands();
    vkCmdBindPipeline(commands, bind_point, pipeline);
    vkCmdBindDescriptorSets(commands, bind_point, layout, 0, SETS, sets, 0, NULL);
    if (push.size) {
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, push.size, push.data);
    }
    if (bind_point == VK_PIPELINE_BIND_POINT_COMPUTE) {
        vkCmdDispatch(commands, counts[0], counts[1], 1);
    } else {
        draw();
    }
    printf("%.9f\n", finish_commands());
}

static void save(void) {
    const Resource* resource = slot();
    require(resource->buffer, "something bound to save");
    if (resource->image) {
        begin_commands();
        vkCmdCopyImageToBuffer(commands, resource->image, VK_IMAGE_LAYOUT_GENERAL, resource->buffer,
                               1, &resource->extent);
        finish_commands();
    }
    const char* path = word();
    FILE* file = fopen(path, "wb");
    require(file, path);
    size_t written = fwrite(resource->mapped, resource->initial.size, 1, file);
    int closed = fclose(file);
    require(written == 1 && closed == 0, path);
    puts("saved");
}

static void set_push_constants(void) { push = file_bytes(); }

int main(void) {
    static const struct {
        const char* name;
        void (*action)(void);
    } verbs[] = {{"buffer", bind_buffer},
                 {"image", bind_image},
                 {"push", set_push_constants},
                 {"dispatch", make_compute_pipeline},
                 {"draw", make_graphics_pipeline},
                 {"run", run},
                 {"save", save}};
    open_device();
    for (const char* verb = word(); *verb; verb = word()) {
        size_t i = 0;
        while (strcmp(verb, verbs[i].name) != 0) {
            require(++i < sizeof verbs / sizeof *verbs, verb);
        }
        verbs[i].action();
        fflush(stdout);
    }
    // The driver's threads still run, so its exit handlers must not.
    _Exit(EXIT_SUCCESS);
}
