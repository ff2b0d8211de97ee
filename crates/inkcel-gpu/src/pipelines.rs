//! Compute pipelines, each compiled on first use for just the stages that a frame has.

use std::{
    collections::HashMap,
    sync::{Mutex, OnceLock, PoisonError},
};

use wgpu::ComputePipeline;

use crate::{
    Gpu, Result, bindings,
    errors::Verdicts,
    layout::{FEATURES_OF_HULL, FEATURES_OF_PAINT, TARGET_BLEND, TARGET_IDS, TARGET_NEAREST, TARGET_SHADOW},
};

/// What a rasterising pipeline writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Raster {
    Nearest = TARGET_NEAREST,
    Ids = TARGET_IDS,
    Shadow = TARGET_SHADOW,
    Blend = TARGET_BLEND,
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
    /// Whether any faces lie on others in their plane.
    pub lifts: bool,
    pub layers: bool,
    pub lines: bool,
    pub hard_lines: bool,
    pub film: bool,
    pub nearness: bool,
}

#[derive(Clone, Copy)]
enum Module {
    WideRaster,
    Raster,
    Pixels,
    Dabs,
}

impl Module {
    /// wgpu guards each loop with a counter of its own, which costs 2 to 8% of a frame on an H100.
    #[expect(unsafe_code, reason = "leaves out the guards against endless loops")]
    fn create(self, device: &wgpu::Device) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.source().into());
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: every loop ends. Each counts to a whole number, clears a bit in each round, or walks a pixel's list
        // of layers, which has no cycle: a layer takes a new place, and links only to one that was there before it.
        unsafe { device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label: None, source }, checks) }
    }
    fn source(self) -> String {
        let (buffers, passes) = match self {
            Self::WideRaster => (
                include_str!("../wgsl/atomic64.wgsl"),
                include_str!("../wgsl/raster.wgsl"),
            ),
            Self::Raster => (
                include_str!("../wgsl/atomic32.wgsl"),
                include_str!("../wgsl/raster.wgsl"),
            ),
            Self::Pixels => (
                include_str!("../wgsl/plain.wgsl"),
                concat!(include_str!("../wgsl/layers.wgsl"), include_str!("../wgsl/pixels.wgsl")),
            ),
            Self::Dabs => (include_str!("../wgsl/atomic32.wgsl"), include_str!("../wgsl/dabs.wgsl")),
        };
        [
            inkcel_shading::WGSL,
            include_str!("../wgsl/memory.wgsl"),
            buffers,
            passes,
        ]
        .join("\n")
    }
}

impl Kernel {
    /// `variant`, without what this kernel does not look at, so that frames share as many pipelines as they can.
    fn essentials(self, variant: Variant) -> Variant {
        match self {
            Self::Clusters(pass) | Self::Queue(pass) => {
                let cutouts = pass != Raster::Blend && (variant.cutouts || pass == Raster::Shadow && variant.layers);
                let features = variant.features & (FEATURES_OF_HULL | if cutouts { FEATURES_OF_PAINT } else { 0 });
                let sample_shift = if pass == Raster::Shadow {
                    0
                } else {
                    variant.sample_shift
                };
                let film = variant.film && pass != Raster::Shadow;
                Variant {
                    features,
                    sample_shift,
                    cutouts,
                    film,
                    lifts: variant.lifts,
                    ..Variant::default()
                }
            }
            Self::Shade => Variant {
                sample_shift: 0,
                cutouts: false,
                lifts: false,
                hard_lines: false,
                ..variant
            },
            Self::FindLines => Variant {
                hard_lines: variant.hard_lines,
                film: variant.film && variant.hard_lines,
                ..Variant::default()
            },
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
        let bindings = bindings::layout(device);
        let layout = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&bindings)],
            ..Default::default()
        };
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
            let module = if self.wide_atomics && pass == Raster::Nearest {
                Module::WideRaster
            } else {
                Module::Raster
            };
            (
                module,
                vec![
                    ("TARGET", f64::from(pass as u32)),
                    ("HAS_CUTOUTS", variant.cutouts.into()),
                    ("MAY_HAVE_LIFTS", variant.lifts.into()),
                    ("SAMPLE_SHIFT", variant.sample_shift.into()),
                ],
            )
        };
        let flags = [
            ("HAS_LAYERS", variant.layers),
            ("HAS_LINES", variant.lines),
            ("HAS_HARD_LINES", variant.hard_lines),
            ("HAS_NEARNESS", variant.nearness),
        ];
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
        constants.push(("MAY_HAVE_FILM", variant.film.into()));
        let module = self.modules[module as usize].get_or_init(|| module.create(device));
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
        verdicts: &mut Verdicts,
    ) -> Result<Vec<ComputePipeline>> {
        let mut compiled = self.pipelines.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        let keys = kernels.map(|kernel| (kernel, kernel.essentials(variant)));
        let missing: std::collections::HashSet<_> = keys.clone().filter(|key| !compiled.contains_key(key)).collect();
        let compile = |(kernel, variant): (Kernel, Variant)| {
            let mut own = Verdicts::default();
            let pipeline = own.watch(self, |_| Ok(self.pipelines.compile(&self.device, kernel, variant)))?;
            Ok(((kernel, variant), pipeline, own))
        };
        // These are threads of their own: the pool's may all be waiting for the lock that is held here.
        let new: Result<Vec<_>> = std::thread::scope(|scope| {
            let tasks: Vec<_> = missing
                .into_iter()
                .map(|key| scope.spawn(move || compile(key)))
                .collect();
            tasks
                .into_iter()
                .map(|task| task.join().expect("`watch` catches panics"))
                .collect()
        });
        for (key, pipeline, own) in new? {
            compiled.insert(key, pipeline);
            verdicts.append(own);
        }
        Ok(keys.map(|key| compiled[&key].clone()).collect())
    }
}
