//! The textures that pictures are shown from.

use eframe::{
    egui::{ColorImage, Context, TextureFilter, TextureHandle, TextureId, TextureOptions},
    egui_wgpu::RenderState,
};
use inkcel::{
    Backend, Renderer, Result, Stage,
    gpu::{Gpu, Target, wgpu},
};

use crate::render_thread::{DrawRequest, Drawn, to_image};

pub fn is_software(state: &RenderState) -> bool {
    state.adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

/// A texture that the window can show, and that is filled by `usage`.
pub fn texture(state: &RenderState, [width, height]: [u32; 2], usage: wgpu::TextureUsages) -> wgpu::Texture {
    state.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

pub fn filter_mode(filter: TextureFilter) -> wgpu::FilterMode {
    if filter == TextureFilter::Nearest {
        wgpu::FilterMode::Nearest
    } else {
        wgpu::FilterMode::Linear
    }
}

/// The window's own device, drawing straight into textures that the window shows.
pub struct GpuPresenter {
    state: RenderState,
    renderer: Renderer,
}

impl GpuPresenter {
    /// A presenter if `backend` allows one. A software driver is slower than the CPU back end, so `Auto` declines it.
    pub fn new(state: &RenderState, backend: Backend) -> Result<Option<Self>> {
        let is_fit = Gpu::can_use(&state.adapter) && !is_software(state);
        if backend == Backend::Cpu || backend == Backend::Auto && !is_fit {
            return Ok(None);
        }
        match Gpu::on(state.device.clone(), state.queue.clone()) {
            Ok(gpu) => Ok(Some(Self {
                state: state.clone(),
                renderer: Renderer::on_gpu(gpu, backend),
            })),
            Err(_) if backend == Backend::Auto => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// Draws `stage` into the texture of `slot`, which is made anew when its size or its filter changes.
    fn draw(
        &self,
        slot: &mut Option<GpuTexture>,
        stage: &Stage,
        request: &DrawRequest,
        filter: TextureFilter,
    ) -> Result<()> {
        slot.take_if(|it| [it.texture.width(), it.texture.height()] != stage.size() || it.filter != filter);
        let on_gpu = slot.get_or_insert_with(|| {
            let texture = texture(&self.state, stage.size(), wgpu::TextureUsages::RENDER_ATTACHMENT);
            let mode = filter_mode(filter);
            let view = texture.create_view(&Default::default());
            let id = self
                .state
                .renderer
                .write()
                .register_native_texture(&self.state.device, &view, mode);
            GpuTexture {
                state: self.state.clone(),
                texture,
                id,
                filter,
            }
        });
        self.renderer.render_to_texture(
            stage,
            request.moment,
            request.pass,
            &Target {
                color: &on_gpu.texture,
                depth: None,
            },
        )
    }
}

/// A texture on the window's device, known to egui for as long as it lives.
struct GpuTexture {
    state: RenderState,
    texture: wgpu::Texture,
    id: TextureId,
    filter: TextureFilter,
}

impl Drop for GpuTexture {
    fn drop(&mut self) {
        self.state.renderer.write().free_texture(&self.id);
    }
}

/// Holds one picture, wherever it was drawn.
#[derive(Default)]
pub struct Screen {
    on_gpu: Option<GpuTexture>,
    uploaded: Option<TextureHandle>,
}

impl Screen {
    pub fn texture(&self) -> Option<TextureId> {
        self.on_gpu
            .as_ref()
            .map(|it| it.id)
            .or(self.uploaded.as_ref().map(TextureHandle::id))
    }

    pub fn is_on_gpu(&self) -> bool {
        self.on_gpu.is_some()
    }

    pub fn show(
        &mut self,
        window: &Context,
        presenter: Option<&GpuPresenter>,
        drawn: Drawn,
        request: &DrawRequest,
        filter: TextureFilter,
    ) -> Result<()> {
        if let Some(image) = drawn.image {
            self.upload(window, image, filter);
        } else if let Some(presenter) = presenter {
            let stage = drawn.stage.read();
            if presenter.draw(&mut self.on_gpu, &stage, request, filter).is_err() {
                // Some passes are worked out on the CPU, which also takes over from a device that has failed.
                self.upload(window, to_image(&presenter.renderer, &stage, request)?, filter);
            }
        }
        Ok(())
    }

    fn upload(&mut self, window: &Context, image: ColorImage, filter: TextureFilter) {
        let options = TextureOptions {
            magnification: filter,
            minification: filter,
            ..TextureOptions::LINEAR
        };
        self.on_gpu = None;
        match &mut self.uploaded {
            Some(texture) => texture.set(image, options),
            None => self.uploaded = Some(window.load_texture("picture", image, options)),
        }
    }
}
