//! Choosing and opening an adapter.

use std::sync::{Arc, Mutex, OnceLock};

use wgpu::{Backends, DeviceType, Features};

use crate::{GpuError, Result, pipelines::Pipelines, uploads::Uploads};

/// The storage buffers that the pipelines bind.
const STORAGE_BUFFERS: u32 = 8;

/// Which adapters will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adapters {
    /// Only a real GPU.
    Hardware,
    /// A software driver too, if there is nothing better.
    Any,
}

/// A device, with what all its canvases share.
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) limits: wgpu::Limits,
    pub(crate) pipelines: Pipelines,
    pub(crate) uploads: Mutex<Option<Uploads>>,
    is_software: bool,
    /// Why the device was lost, once it is.
    lost: Arc<OnceLock<String>>,
}

/// Looking for adapters loads every driver, software ones too, which takes time and memory. On Linux a real GPU has a
/// device file, so without one there is no need to look.
fn may_have_hardware() -> bool {
    const DEVICES: [&str; 5] = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/kgsl-3d0", "/dev/mali0"];
    !cfg!(target_os = "linux") || DEVICES.iter().any(|path| std::path::Path::new(path).exists())
}

async fn best_adapter(backends: Backends, adapters: Adapters) -> Option<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.backends &= backends;
    descriptor.flags = wgpu::InstanceFlags::empty().with_env();
    let rank = |adapter: &wgpu::Adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    let found = wgpu::Instance::new(descriptor).enumerate_adapters(backends).await;
    found
        .into_iter()
        .filter(|adapter| Gpu::can_use(adapter) && (adapters == Adapters::Any || rank(adapter) < 3))
        .min_by_key(rank)
}

impl Gpu {
    /// The features that make drawing faster. A device may lack them.
    pub const FAST_FEATURES: Features = Features::SHADER_INT64.union(Features::SHADER_INT64_ATOMIC_MIN_MAX);

    /// Whether `adapter` can run the pipelines.
    pub fn can_use(adapter: &wgpu::Adapter) -> bool {
        adapter
            .get_downlevel_capabilities()
            .flags
            .contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
            && adapter.limits().max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS
    }

    /// What to ask of `adapter` for a device that draws as fast and as large as it can.
    pub fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            label: Some("inkcel"),
            required_features: adapter.features() & Self::FAST_FEATURES,
            required_limits: adapter.limits(),
            ..Default::default()
        }
    }

    /// Opens the best of `adapters`. `WGPU_BACKEND` narrows the choice.
    pub async fn open(adapters: Adapters) -> Result<Self> {
        Self::open_with(adapters, Self::FAST_FEATURES).await
    }

    /// [`Self::open`], using no more than `features`.
    pub async fn open_with(adapters: Adapters, features: Features) -> Result<Self> {
        if adapters == Adapters::Hardware && !may_have_hardware() {
            return Err(GpuError::Unavailable("the system has no graphics device".into()));
        }
        // Starting OpenGL is slow, so it is only tried where nothing else is found.
        let adapter = match best_adapter(Backends::PRIMARY, adapters).await {
            None => best_adapter(Backends::SECONDARY, adapters).await,
            found => found,
        };
        let adapter = adapter.ok_or_else(|| {
            GpuError::Unavailable(
                "no Vulkan, Metal, Direct3D 12 or OpenGL driver with compute shaders was found".into(),
            )
        })?;
        let mut descriptor = Self::descriptor(&adapter);
        descriptor.required_features &= features;
        let opened = adapter.request_device(&descriptor).await;
        let (device, queue) =
            opened.map_err(|error| GpuError::Unavailable(format!("{}: {error}", adapter.get_info().name)))?;
        let gpu = Self::on(device, queue)?;
        let lost = gpu.lost.clone();
        gpu.device
            .set_device_lost_callback(move |_, reason| drop(lost.set(format!("the device was lost: {reason}"))));
        Ok(gpu)
    }

    /// Draws with a device that the caller owns. Its callbacks are left alone.
    pub fn on(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        let limits = device.limits();
        if limits.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS
            || limits.max_compute_invocations_per_workgroup < crate::layout::CLUSTER_SIZE
        {
            return Err(GpuError::Unavailable(
                "the device needs compute shaders and eight storage buffers".into(),
            ));
        }
        let pipelines = Pipelines::new(&device);
        let is_software = device.adapter_info().device_type == DeviceType::Cpu;
        Ok(Self {
            is_software,
            device,
            queue,
            limits,
            pipelines,
            uploads: Mutex::default(),
            lost: Arc::default(),
        })
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.device.adapter_info().name
    }

    /// The most bytes that one buffer can give a shader.
    pub(crate) fn most_bytes(&self) -> u64 {
        self.limits
            .max_storage_buffer_binding_size
            .min(self.limits.max_buffer_size)
    }

    /// Whether a driver does the work on the CPU.
    pub fn is_software(&self) -> bool {
        self.is_software
    }

    /// The error of a device that no longer answers.
    pub fn failure(&self) -> GpuError {
        GpuError::Failed(
            self.lost
                .get()
                .map_or("the device stopped answering", String::as_str)
                .into(),
        )
    }
}
