//! Paints the window cheaply on a software driver.
//!
//! egui's own shader has branches that cost a GPU nothing, but that make a software driver spend far longer on the
//! window than the renderer does on the picture. This takes over egui's output and draws it with a plain shader.

use std::{collections::HashMap, ops::Range};

use eframe::{
    egui::{
        Context, FullOutput, ImageData, PaintCallbackInfo, Rect, TextureId, TextureOptions, TextureWrapMode,
        emath::RectTransform,
        epaint::{ClippedShape, ImageDelta, Primitive, Vertex},
        pos2,
    },
    egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState},
};
use inkcel::gpu::wgpu::{self, util::DeviceExt};

use crate::viewport::screen;

struct Texture {
    texture: wgpu::Texture,
    options: TextureOptions,
    bindings: wgpu::BindGroup,
}

pub struct PlainPainter {
    state: RenderState,
    pipeline: wgpu::RenderPipeline,
    textures: HashMap<TextureId, Texture>,
}

fn pipeline(state: &RenderState) -> wgpu::RenderPipeline {
    let module = &state
        .device
        .create_shader_module(wgpu::include_wgsl!("plain_painter.wgsl"));
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
    };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets = &[Some(wgpu::ColorTargetState {
        blend,
        ..state.target_format.into()
    })];
    let options = wgpu::PipelineCompilationOptions::default;
    state.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("lean"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: options(),
            buffers: &[Some(vertices)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: options(),
            targets,
        }),
        depth_stencil: None,
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

impl PlainPainter {
    /// A painter for the window of `state`, if that is one that needs it.
    pub fn new(state: &RenderState) -> Option<Self> {
        let is_needed = screen::is_software(state) && !state.target_format.is_srgb();
        is_needed.then(|| Self {
            state: state.clone(),
            pipeline: pipeline(state),
            textures: HashMap::new(),
        })
    }

    fn texture(&self, size: [u32; 2], options: TextureOptions) -> Texture {
        let texture = screen::texture(&self.state, size, wgpu::TextureUsages::COPY_DST);
        let filter = screen::filter_mode(options.magnification);
        let repeats = options.wrap_mode == TextureWrapMode::Repeat;
        let wrap = if repeats {
            wgpu::AddressMode::Repeat
        } else {
            wgpu::AddressMode::ClampToEdge
        };
        let sampler = self.state.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wrap,
            address_mode_v: wrap,
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        });
        let view = texture.create_view(&Default::default());
        let resources = [
            wgpu::BindingResource::TextureView(&view),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let layout = &self.pipeline.get_bind_group_layout(0);
        let bindings = self.state.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        });
        Texture {
            texture,
            options,
            bindings,
        }
    }

    fn upload(&mut self, id: TextureId, change: &ImageDelta) {
        let ImageData::Color(image) = &change.image;
        let [width, height] = image.resolution().map(|side| side as u32);
        let size = wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        };
        let fits = self
            .textures
            .get(&id)
            .is_some_and(|it| it.texture.size() == size && it.options == change.options);
        if change.pos.is_none() && !fits {
            self.textures.insert(id, self.texture([width, height], change.options));
        }
        let Some(Texture { texture, .. }) = self.textures.get(&id) else {
            return;
        };
        let [x, y] = change.pos.unwrap_or_default().map(|at| at as u32);
        let place = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z: 0 },
            ..texture.as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * width),
            ..Default::default()
        };
        self.state.queue.write_texture(place, image.as_raw(), layout, size);
    }

    /// Takes the shapes and textures out of `output`, and leaves a call that draws them.
    pub fn take_over(&mut self, window: &Context, output: &mut FullOutput) {
        for (id, changes) in &output.textures_delta.set {
            changes.iter().for_each(|change| self.upload(*id, change));
        }
        let whole = window.viewport_rect();
        let to_clip = RectTransform::from_to(whole, Rect::from_min_max(pos2(-1.0, 1.0), pos2(1.0, -1.0)));
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        let mut draws = Vec::new();
        for piece in window.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point) {
            let Primitive::Mesh(mesh) = piece.primitive else {
                continue;
            };
            let Some(texture) = self.textures.get(&mesh.texture_id) else {
                continue;
            };
            let first = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            vertices.extend(mesh.vertices.iter().map(|vertex| Vertex {
                pos: to_clip * vertex.pos,
                ..*vertex
            }));
            draws.push((piece.clip_rect, texture.bindings.clone(), first..indices.len() as u32));
        }
        self.textures.retain(|id, _| !output.textures_delta.free.contains(id));
        output.textures_delta.clear();
        if !indices.is_empty() {
            let vertices = self.buffer(bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX);
            let indices = self.buffer(bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX);
            let call = Callback::new_paint_callback(
                whole,
                Painting {
                    pipeline: self.pipeline.clone(),
                    vertices,
                    indices,
                    draws,
                },
            );
            output.shapes.push(ClippedShape::new(whole, call));
        }
    }

    fn buffer(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.state.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }
}

/// One frame of the window.
struct Painting {
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// For each mesh: what it is clipped to, its texture, and its indices.
    draws: Vec<(Rect, wgpu::BindGroup, Range<u32>)>,
}

impl CallbackTrait for Painting {
    fn paint(&self, info: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (clip_rect, bindings, indices) in &self.draws {
            let clip = PaintCallbackInfo {
                clip_rect: *clip_rect,
                ..info
            }
            .clip_rect_in_pixels();
            if clip.width_px > 0 && clip.height_px > 0 {
                pass.set_scissor_rect(
                    clip.left_px as u32,
                    clip.top_px as u32,
                    clip.width_px as u32,
                    clip.height_px as u32,
                );
                pass.set_bind_group(0, bindings, &[]);
                pass.draw_indexed(indices.clone(), 0, 0..1);
            }
        }
    }
}
