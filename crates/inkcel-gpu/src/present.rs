//! Drawing into the caller's textures, with no trip through the CPU.

use std::collections::HashMap;

use inkcel_frame::{Aspect, Frame, Resolution};
use wgpu::{BufferUsages as Usage, TextureFormat, util::DeviceExt};

use crate::{Canvas, Gpu, GpuError, Result, canvas::reserve};

/// The textures that a picture goes to. Each has the picture's size, one sample and `RENDER_ATTACHMENT` usage.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// Takes the picture, with premultiplied alpha, in place of what it held. Any 8-bit RGBA or BGRA format will do.
    pub color: &'a wgpu::Texture,
    /// Takes the depth of the surfaces, from 0 on the camera's near plane to 1 on its far one.
    pub depth: Option<&'a wgpu::Texture>,
}

/// What a canvas keeps for presenting.
#[derive(Default)]
pub(crate) struct Presenter {
    pipelines: HashMap<(TextureFormat, Option<TextureFormat>), wgpu::RenderPipeline>,
    /// The picture, then its depth.
    words: Option<wgpu::Buffer>,
}

fn pipeline(device: &wgpu::Device, color: TextureFormat, depth: Option<TextureFormat>) -> wgpu::RenderPipeline {
    // The shading is there for its sRGB curve. Its own variables go unused, so they may share these bindings.
    let source = [
        inkcel_shading::WGSL,
        include_str!("../wgsl/memory.wgsl"),
        include_str!("../wgsl/plain.wgsl"),
        include_str!("../wgsl/present.wgsl"),
    ];
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("present"),
        source: wgpu::ShaderSource::Wgsl(source.join("\n").into()),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("present"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("cover"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(if depth.is_some() { "with_depth" } else { "without_depth" }),
            compilation_options: Default::default(),
            targets: &[Some(color.into())],
        }),
        depth_stencil: depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// The WGSL's `Source`.
fn source(frame: &Frame, resolution: Resolution, planes: [f32; 2], format: TextureFormat) -> [u32; 16] {
    let ([front, back], [near, far]) = (frame.depths().map(f32::to_bits), planes.map(f32::to_bits));
    let ([width, height], pixels) = (resolution.drawn().into(), frame.bounds().area() as u32);
    // A hull is seldom wider than a fiftieth of the picture.
    let reach = (frame.uniforms.lines.reach as u32).max(height / 50);
    let (Resolution { shrink, enlarge, .. }, background) = (resolution, frame.uniforms.background);
    let (orthographic, srgb) = (frame.uniforms.camera.orthographic, format.is_srgb().into());
    [height, width, shrink, enlarge, pixels, reach, front, back, near, far, orthographic, srgb, background, 0, 0, 0]
}

impl Presenter {
    fn present(&mut self, gpu: &Gpu, words: &wgpu::Buffer, source: [u32; 16], target: &Target) {
        let (device, formats) = (&gpu.device, (target.color.format(), target.depth.map(wgpu::Texture::format)));
        let pipeline = self.pipelines.entry(formats).or_insert_with(|| pipeline(device, formats.0, formats.1));
        let source = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(&source),
            usage: Usage::UNIFORM,
        });
        let entries = [(0, &source), (1, words)]
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        let (color, depth) = (
            target.color.create_view(&Default::default()),
            target.depth.map(|depth| depth.create_view(&Default::default())),
        );
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

impl Canvas {
    /// Draws `frame` into `target`. `planes` are the distances of the camera's near and far planes.
    pub fn draw_to_target(
        &mut self,
        frame: &Frame,
        resolution: Resolution,
        planes: [f32; 2],
        target: &Target,
    ) -> Result<()> {
        let sizes =
            [Some(target.color), target.depth].into_iter().flatten().map(|texture| [texture.width(), texture.height()]);
        if let Some([width, height]) = sizes.into_iter().find(|size| *size != resolution.output.to_array()) {
            return Err(GpuError::Failed(format!(
                "a target is {width}x{height}, and the picture {}x{}",
                resolution.output.x, resolution.output.y
            )));
        }
        let (gpu, bytes) = (self.gpu.clone(), 4 * frame.bounds().area() as u64);
        let depth = target.depth.map(|_| frame.clone().showing(Aspect::Depth));
        gpu.guarded(|| {
            let words = reserve(&gpu, &mut self.presenter.words, "pixels", 2 * bytes, Usage::STORAGE)?;
            for (frame, offset) in [Some(frame), depth.as_ref()].into_iter().flatten().zip([0, bytes]) {
                let (work, first) = self.draw_on_device(frame)?;
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                encoder.copy_buffer_to_buffer(&work, first, &words, offset, bytes);
                gpu.queue.submit([encoder.finish()]);
            }
            self.presenter.present(&gpu, &words, source(frame, resolution, planes, target.color.format()), target);
            Ok(())
        })
    }
}
