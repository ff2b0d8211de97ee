//! Compute pipelines, each compiled on first use for just the stages that a frame has.

use std::{
    collections::HashMap,
    sync::{Mutex, OnceLock, PoisonError},
};

use wgpu::{BindingType, BufferBindingType, ComputePipeline};

use crate::Gpu;

/// The binding of the viewport, which is the only one with a dynamic offset.
pub const VIEWPORT_BINDING: u32 = 1;

/// What a rasterising pipeline writes. The order is that of the `TARGET_` constants in `raster.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Raster {
    Nearest,
    Ids,
    Shadow,
    Blend,
}

/// An entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Clusters(Raster),
    Queue(Raster),
    Shade,
    FindLines,
    Dabs,
    Finish,
}

/// What a frame has, as far as it changes the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    pub features: u32,
    pub sample_shift: u32,
    pub cutouts: bool,
    pub layers: bool,
    pub lines: bool,
    pub hard_lines: bool,
}

#[derive(Clone, Copy)]
enum Module {
    WideRaster,
    Raster,
    Pixels,
    Dabs,
}

impl Module {
    fn source(self) -> String {
        let (buffers, passes) = match self {
            Self::WideRaster => (include_str!("../wgsl/atomic64.wgsl"), include_str!("../wgsl/raster.wgsl")),
            Self::Raster => (include_str!("../wgsl/atomic32.wgsl"), include_str!("../wgsl/raster.wgsl")),
            Self::Pixels => (include_str!("../wgsl/plain.wgsl"), include_str!("../wgsl/pixels.wgsl")),
            Self::Dabs => (include_str!("../wgsl/atomic32.wgsl"), include_str!("../wgsl/dabs.wgsl")),
        };
        [inkcel_shading::WGSL, include_str!("../wgsl/memory.wgsl"), buffers, passes].join("\n")
    }
}

impl Kernel {
    /// `variant`, without what this kernel does not look at, so that frames share as many pipelines as they can.
    fn essentials(self, variant: Variant) -> Variant {
        use inkcel_shading::layout::*;
        const MOVING: u32 = FEATURE_HULL | FEATURE_WELD | FEATURE_HULL_WIDTH;
        const PAINTING: u32 = FEATURE_TEXTURES
            | FEATURE_OPACITY_MAP
            | FEATURE_COVERAGE
            | FEATURE_VERTEX_COLOR
            | FEATURE_SECOND_UV
            | FEATURE_FLOW;
        match self {
            Self::Clusters(pass) | Self::Queue(pass) => {
                let cutouts = pass != Raster::Blend && (variant.cutouts || pass == Raster::Shadow && variant.layers);
                let features = variant.features & if cutouts { MOVING | PAINTING } else { MOVING };
                let sample_shift = if pass == Raster::Shadow { 0 } else { variant.sample_shift };
                Variant { features, sample_shift, cutouts, ..Variant::default() }
            }
            Self::Shade => Variant { sample_shift: 0, cutouts: false, hard_lines: false, ..variant },
            Self::FindLines => Variant { hard_lines: variant.hard_lines, ..Variant::default() },
            Self::Dabs | Self::Finish => Variant::default(),
        }
    }
}

pub struct Pipelines {
    pub bindings: wgpu::BindGroupLayout,
    /// Whether one pass finds both nearness and id.
    pub wide_atomics: bool,
    layout: wgpu::PipelineLayout,
    modules: [OnceLock<wgpu::ShaderModule>; 4],
    compiled: Mutex<HashMap<(Kernel, Variant), ComputePipeline>>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let entry = |binding: u32| {
            let buffer = |ty| BindingType::Buffer {
                ty,
                has_dynamic_offset: binding == VIEWPORT_BINDING,
                min_binding_size: None,
            };
            let ty = match binding {
                0 | 1 | 8 => buffer(BufferBindingType::Uniform),
                9 => BindingType::Texture {
                    sample_type: wgpu::TextureSampleType::Uint,
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled: false,
                },
                _ => buffer(BufferBindingType::Storage { read_only: binding < 8 }),
            };
            wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
        };
        let entries: Vec<_> = (0..12).map(entry).collect();
        let bindings =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&bindings)], ..Default::default() };
        Self {
            layout: device.create_pipeline_layout(&layout),
            bindings,
            wide_atomics: device.features().contains(Gpu::FAST_FEATURES),
            modules: Default::default(),
            compiled: Mutex::default(),
        }
    }

    fn compile(&self, device: &wgpu::Device, kernel: Kernel, variant: Variant) -> ComputePipeline {
        let raster = |pass: Raster| {
            let module = if self.wide_atomics && pass == Raster::Nearest { Module::WideRaster } else { Module::Raster };
            (
                module,
                vec![
                    ("TARGET", f64::from(pass as u32)),
                    ("HAS_CUTOUTS", variant.cutouts.into()),
                    ("SAMPLE_SHIFT", variant.sample_shift.into()),
                ],
            )
        };
        let flags =
            [("HAS_LAYERS", variant.layers), ("HAS_LINES", variant.lines), ("HAS_HARD_LINES", variant.hard_lines)];
        let pixels = (Module::Pixels, flags.map(|(name, on)| (name, f64::from(on))).into());
        let (entry, (module, mut constants)) = match kernel {
            Kernel::Clusters(pass) => ("draw_clusters", raster(pass)),
            Kernel::Queue(pass) => ("draw_queue", raster(pass)),
            Kernel::Shade => ("shade", pixels),
            Kernel::FindLines => ("find_lines", pixels),
            Kernel::Finish => ("finish", pixels),
            Kernel::Dabs => ("draw_dabs", (Module::Dabs, Vec::new())),
        };
        constants.push(("FEATURES_IN_USE", variant.features.into()));
        let module = self.modules[module as usize].get_or_init(|| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(entry),
                source: wgpu::ShaderSource::Wgsl(module.source().into()),
            })
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&self.layout),
            module,
            entry_point: Some(entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants,
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        })
    }
}

impl Gpu {
    /// The pipeline of each of `kernels`. Those that are new compile side by side.
    pub(crate) fn pipelines_for(
        &self,
        kernels: impl Iterator<Item = Kernel> + Clone,
        variant: Variant,
    ) -> crate::Result<Vec<ComputePipeline>> {
        let mut compiled = self.pipelines.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        let keys = kernels.map(|kernel| (kernel, kernel.essentials(variant)));
        let missing: std::collections::HashSet<_> = keys.clone().filter(|key| !compiled.contains_key(key)).collect();
        let compile =
            |key: (Kernel, Variant)| self.guarded(|| Ok((key, self.pipelines.compile(&self.device, key.0, key.1))));
        // These are threads of their own: the pool's may all be waiting for the lock that is held here.
        std::thread::scope(|scope| {
            let tasks: Vec<_> = missing.into_iter().map(|key| scope.spawn(move || compile(key))).collect();
            let results = tasks.into_iter().map(|task| task.join().expect("`guarded` catches panics"));
            results.collect::<crate::Result<Vec<_>>>().map(|new| compiled.extend(new))
        })?;
        Ok(keys.map(|key| compiled[&key].clone()).collect())
    }
}
