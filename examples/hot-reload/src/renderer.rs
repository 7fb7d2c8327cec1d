//! The least Vulkan that draws one triangle into memory. Nothing here is particular to
//! shaderc-watch: it takes modules as words.
//!
//! Invariant: the device is idle between calls, so any object may be destroyed then.

use anyhow::{Context, Result};
use ash::vk;

pub const SIZE: vk::Extent2D = vk::Extent2D { width: 400, height: 280 };
const AREA: vk::Rect2D = vk::Rect2D { offset: vk::Offset2D { x: 0, y: 0 }, extent: SIZE };
const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
const BYTES: u64 = 4 * SIZE.width as u64 * SIZE.height as u64;
const COLOUR: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

pub struct Renderer {
    /// Keeps the loader in memory.
    _entry: ash::Entry,
    instance: ash::Instance,
    device: ash::Device,
    memory_types: vk::PhysicalDeviceMemoryProperties,
    queue: vk::Queue,
    objects: Objects,
}

/// Null until made, which Vulkan allows to be destroyed.
#[derive(Default)]
struct Objects {
    pool: vk::CommandPool,
    layout: vk::PipelineLayout,
    image: vk::Image,
    image_memory: vk::DeviceMemory,
    view: vk::ImageView,
    buffer: vk::Buffer,
    buffer_memory: vk::DeviceMemory,
}

impl Renderer {
    /// Takes the first device that can draw with Vulkan 1.3.
    pub fn new() -> Result<Renderer> {
        unsafe {
            let entry = ash::Entry::load().context("cannot load Vulkan")?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None).context("no Vulkan driver")?;
            let (physical, family) = choose_device(&instance)?;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let mut features = vk::PhysicalDeviceVulkan13Features::default()
                .dynamic_rendering(true)
                .synchronization2(true);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;
            let mut renderer = Renderer {
                memory_types: instance.get_physical_device_memory_properties(physical),
                queue: device.get_device_queue(family, 0),
                objects: Objects::default(),
                _entry: entry,
                instance,
                device,
            };
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            renderer.objects.pool = renderer.device.create_command_pool(&pool, None)?;
            renderer.objects.layout =
                renderer.device.create_pipeline_layout(&Default::default(), None)?;
            renderer.create_image()?;
            renderer.create_buffer()?;
            Ok(renderer)
        }
    }

    fn create_image(&mut self) -> Result<()> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(SIZE.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
        unsafe {
            let image = self.device.create_image(&info, None)?;
            self.objects.image = image;
            let needs = self.device.get_image_memory_requirements(image);
            self.objects.image_memory = self.allocate(needs, vk::MemoryPropertyFlags::empty())?;
            self.device.bind_image_memory(image, self.objects.image_memory, 0)?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(FORMAT)
                .subresource_range(COLOUR);
            self.objects.view = self.device.create_image_view(&info, None)?;
        }
        Ok(())
    }

    fn create_buffer(&mut self) -> Result<()> {
        let info =
            vk::BufferCreateInfo::default().size(BYTES).usage(vk::BufferUsageFlags::TRANSFER_DST);
        let readable =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let buffer = self.device.create_buffer(&info, None)?;
            self.objects.buffer = buffer;
            let needs = self.device.get_buffer_memory_requirements(buffer);
            self.objects.buffer_memory = self.allocate(needs, readable)?;
            Ok(self.device.bind_buffer_memory(buffer, self.objects.buffer_memory, 0)?)
        }
    }

    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let mut types = (0..).zip(self.memory_types.memory_types_as_slice());
        let suits = |&(index, kind): &(u32, &vk::MemoryType)| {
            needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(flags)
        };
        let (index, _) = types.find(suits).context("the device has no suitable memory")?;
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    /// The pixels, as rows of RGBA.
    pub fn draw(&self, vertex: &[u32], fragment: &[u32]) -> Result<Vec<u8>> {
        let (device, objects) = (&self.device, &self.objects);
        let pipeline = self.create_pipeline(vertex, fragment)?;
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(objects.pool)
            .command_buffer_count(1);
        unsafe {
            let commands = device.allocate_command_buffers(&info)?;
            device.begin_command_buffer(commands[0], &Default::default())?;
            self.record_drawing(commands[0], pipeline);
            self.record_copy(commands[0]);
            device.end_command_buffer(commands[0])?;
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(self.queue, &[submit], vk::Fence::null())?;
            device.device_wait_idle()?;
            device.free_command_buffers(objects.pool, &commands);
            device.destroy_pipeline(pipeline, None);

            let mapped = device.map_memory(objects.buffer_memory, 0, BYTES, Default::default())?;
            let pixels = std::slice::from_raw_parts(mapped.cast::<u8>(), BYTES as usize).to_vec();
            device.unmap_memory(objects.buffer_memory);
            Ok(pixels)
        }
    }

    fn create_pipeline(&self, vertex: &[u32], fragment: &[u32]) -> Result<vk::Pipeline> {
        let stage = |stage, words| {
            let info = vk::ShaderModuleCreateInfo::default().code(words);
            let module = unsafe { self.device.create_shader_module(&info, None) }?;
            anyhow::Ok(
                vk::PipelineShaderStageCreateInfo::default()
                    .stage(stage)
                    .module(module)
                    .name(c"main"),
            )
        };
        let stages = [
            stage(vk::ShaderStageFlags::VERTEX, vertex)?,
            stage(vk::ShaderStageFlags::FRAGMENT, fragment)?,
        ];
        let no_vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports =
            [vk::Viewport::default().width(SIZE.width as f32).height(SIZE.height as f32)];
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&[AREA]);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let attachments = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let mut formats =
            vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&no_vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(self.objects.layout)
            .push_next(&mut formats);
        unsafe {
            let made = self.device.create_graphics_pipelines(Default::default(), &[info], None);
            stages.iter().for_each(|stage| self.device.destroy_shader_module(stage.module, None));
            Ok(made.map_err(|(_, error)| error)?[0])
        }
    }

    fn record_drawing(&self, commands: vk::CommandBuffer, pipeline: vk::Pipeline) {
        let layout = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
        self.record_barrier(commands, vk::ImageLayout::UNDEFINED, layout);
        let attachments = [vk::RenderingAttachmentInfo::default()
            .image_view(self.objects.view)
            .image_layout(layout)
            .load_op(vk::AttachmentLoadOp::DONT_CARE)];
        let info = vk::RenderingInfo::default()
            .render_area(AREA)
            .layer_count(1)
            .color_attachments(&attachments);
        unsafe {
            self.device.cmd_begin_rendering(commands, &info);
            self.device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            self.device.cmd_draw(commands, 3, 1, 0, 0);
            self.device.cmd_end_rendering(commands);
        }
    }

    fn record_copy(&self, commands: vk::CommandBuffer) {
        let (objects, layout) = (&self.objects, vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
        self.record_barrier(commands, vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL, layout);
        let layers =
            vk::ImageSubresourceLayers::default().aspect_mask(COLOUR.aspect_mask).layer_count(1);
        let all =
            [vk::BufferImageCopy::default().image_subresource(layers).image_extent(SIZE.into())];
        unsafe {
            self.device.cmd_copy_image_to_buffer(
                commands,
                objects.image,
                layout,
                objects.buffer,
                &all,
            );
        }
        self.record_barrier(commands, layout, layout);
    }

    /// Changes the image's layout, and shows all that was written to the host and to what follows.
    fn record_barrier(
        &self,
        commands: vk::CommandBuffer,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) {
        let (all, written) =
            (vk::PipelineStageFlags2::ALL_COMMANDS, vk::AccessFlags2::MEMORY_WRITE);
        let images = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(all)
            .src_access_mask(written)
            .dst_stage_mask(all)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | written)
            .old_layout(from)
            .new_layout(to)
            .image(self.objects.image)
            .subresource_range(COLOUR)];
        let host = [vk::MemoryBarrier2::default()
            .src_stage_mask(all)
            .src_access_mask(written)
            .dst_stage_mask(vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::HOST_READ)];
        let info =
            vk::DependencyInfo::default().image_memory_barriers(&images).memory_barriers(&host);
        unsafe { self.device.cmd_pipeline_barrier2(commands, &info) };
    }
}

/// A device, and one of its queue families.
fn choose_device(instance: &ash::Instance) -> Result<(vk::PhysicalDevice, u32)> {
    let with_family = |device| unsafe {
        let families = instance.get_physical_device_queue_family_properties(device);
        let family =
            families.iter().position(|it| it.queue_flags.contains(vk::QueueFlags::GRAPHICS))?;
        let version = instance.get_physical_device_properties(device).api_version;
        (version >= vk::API_VERSION_1_3).then_some((device, family as u32))
    };
    let devices = unsafe { instance.enumerate_physical_devices() }?;
    devices.into_iter().find_map(with_family).context("no device draws with Vulkan 1.3")
}

impl Drop for Renderer {
    fn drop(&mut self) {
        let (device, objects) = (&self.device, &self.objects);
        unsafe {
            device.destroy_buffer(objects.buffer, None);
            device.free_memory(objects.buffer_memory, None);
            device.destroy_image_view(objects.view, None);
            device.destroy_image(objects.image, None);
            device.free_memory(objects.image_memory, None);
            device.destroy_pipeline_layout(objects.layout, None);
            device.destroy_command_pool(objects.pool, None);
            device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
