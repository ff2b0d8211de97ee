//! Drawing into the caller's textures, with no trip through the CPU.

use std::collections::HashMap;

use glam::Vec2;
use inkcel_frame::{Frame, Resolution};
use wgpu::{Buffer, BufferUsages, TextureFormat};

use crate::{
    Gpu, GpuError, Result,
    bindings::{self, Resource},
    canvas::reserve,
    layout::{
        PLANE_NEARNESS, PLANE_PICTURE,
        present::{BINDINGS, Source},
    },
    regions::Plan,
};

/// The textures that a picture goes to. Each has the picture's size, one sample and `RENDER_ATTACHMENT` usage.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// Takes the picture, with premultiplied alpha, in place of what it held. Any 8-bit RGBA or BGRA format will do.
    pub color: &'a wgpu::Texture,
    /// Takes the depth of the surfaces, from 0 on the camera's near plane to 1 on its far one.
    pub depth: Option<&'a wgpu::Texture>,
}

/// How a whole frame goes to a [`Target`]. For depth, the frame must fill the nearness plane.
pub struct Presentation<'a> {
    /// The textures.
    pub target: Target<'a>,
    /// The plane that has the colours.
    pub plane: u32,
    /// How the drawn picture becomes the target's.
    pub resolution: Resolution,
    /// The distances of the camera's near and far planes.
    pub clip_planes: [f32; 2],
}

/// What a canvas keeps for presenting.
#[derive(Default)]
pub(crate) struct Presenter {
    pipelines: HashMap<(TextureFormat, Option<TextureFormat>), wgpu::RenderPipeline>,
    source: Option<Buffer>,
}

fn pipeline(device: &wgpu::Device, color: TextureFormat, depth: Option<TextureFormat>) -> wgpu::RenderPipeline {
    let source = [inkcel_shading::SRGB, include_str!("../wgsl/present.wgsl")];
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

fn source(frame: &Frame, plan: &Plan, how: &Presentation) -> Source {
    let start = |plane: u32| {
        let before = frame.planes().filter(|&other| other < plane).count();
        plan.planes[0] as u32 + (before * frame.bounds().area()) as u32
    };
    Source {
        size: frame.bounds().size(),
        colors: start(how.plane),
        nearness: start(PLANE_NEARNESS),
        shrink: how.resolution.shrink,
        enlarge: how.resolution.enlarge,
        clip_planes: Vec2::from(how.clip_planes),
        orthographic: frame.uniforms.camera.orthographic,
        back: frame.uniforms.camera.back,
        reach: frame.margin(),
        srgb: how.target.color.format().is_srgb().into(),
        background: if how.plane == PLANE_PICTURE {
            frame.uniforms.background
        } else {
            0
        },
        ..Source::default()
    }
}

impl Presenter {
    /// Records the copy of the planes in `work`.
    pub fn encode(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        work: &Buffer,
        frame: &Frame,
        plan: &Plan,
        how: &Presentation,
    ) -> Result<()> {
        let Target { color, depth } = how.target;
        let expected = how.resolution.output.to_array();
        let mut sizes = [Some(color), depth]
            .into_iter()
            .flatten()
            .map(|texture| [texture.width(), texture.height()]);
        if let Some(found) = sizes.find(|size| *size != expected) {
            return Err(GpuError::TargetSize { found, expected });
        }
        let formats = (color.format(), depth.map(wgpu::Texture::format));
        let pipeline = self
            .pipelines
            .entry(formats)
            .or_insert_with(|| pipeline(&gpu.device, formats.0, formats.1));
        let buffer = reserve(
            gpu,
            &mut self.source,
            "settings",
            size_of::<Source>() as u64,
            BufferUsages::UNIFORM,
        )?;
        gpu.queue
            .write_buffer(&buffer, 0, bytemuck::bytes_of(&source(frame, plan, how)));
        let resources = vec![
            ("source", Resource::Buffer(buffer)),
            ("words", Resource::Buffer(work.clone())),
        ];
        let bindings = bindings::group(&gpu.device, &pipeline.get_bind_group_layout(0), BINDINGS, &resources);
        let color = color.create_view(&Default::default());
        let depth = depth.map(|depth| depth.create_view(&Default::default()));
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
        Ok(())
    }
}
